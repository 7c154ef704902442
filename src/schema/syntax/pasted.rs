//! Corrects text that was pasted from a statement, such as `10^{18}` or `1 ≤ n ≤ 2·10⁵`.

use crate::schema::mistake::Span;

/// A longer correction would be no help.
const MAX_LEN: usize = 160;

/// Each comes before those that it starts with.
const SIGNS: [(&[&str], &str); 9] = [
    (&["\\cdot", "\\times", "·", "⋅", "×", "∗"], "*"),
    (&["\\left", "\\right", "\\,", "\\!", "{,}"], ""),
    (&["\\leqslant", "\\leq", "\\le", "≤", "⩽"], "<="),
    (&["\\geqslant", "\\geq", "\\ge", "≥", "⩾"], ">="),
    (&["\\neq", "\\ne", "≠"], "!="),
    (&["\\lt"], "<"),
    (&["\\gt"], ">"),
    (&["\\ldots", "\\dots"], ".."),
    (&["−", "–", "—"], "-"),
];

const SUPERSCRIPTS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// The line around a mistake, in the language's own notation. `None` if that is how it stands.
pub(crate) fn corrected(source: &str, mistake: Span) -> Option<String> {
    let line = line_around(source, mistake.start).trim();
    if line.len() > MAX_LEN {
        return None;
    }
    // Quoted text stays as it is.
    let parts = line.split('"').enumerate();
    let parts = parts.map(|(at, part)| if at % 2 == 0 { plain(part) } else { part.to_owned() });
    let plain = parts.collect::<Vec<_>>().join("\"");
    Some(bounds_as_items(&plain).unwrap_or(plain)).filter(|corrected| corrected != line)
}

/// Braces end a line too, unless they are LaTeX's.
fn line_around(source: &str, at: usize) -> &str {
    let (mut start, mut depth) = (0, 0);
    for (end, byte) in source.bytes().enumerate() {
        match byte {
            b'{' if source[..end].ends_with(['^', '_']) || source[end..].starts_with("{,}") => {
                depth += 1
            }
            b'}' if depth > 0 => depth -= 1,
            b'{' | b'}' | b';' | b'#' | b'\n' | b'\r' if end >= at => return &source[start..end],
            b'{' | b'}' | b';' | b'\n' | b'\r' => start = end + 1,
            _ => {}
        }
    }
    &source[start..]
}

fn plain(text: &str) -> String {
    // A `$` by itself is more likely the shell's.
    let is_math = text.matches('$').count().is_multiple_of(2);
    let mut text = if is_math { text.replace('$', "") } else { text.to_owned() };
    for (spellings, sign) in SIGNS {
        for spelling in spellings {
            let parts: Vec<&str> = text.split(spelling).collect();
            let join =
                |all: String, part: &&str| format!("{}{sign}{}", all.trim_end(), part.trim_start());
            text = parts[1..].iter().fold(parts[0].to_owned(), join);
        }
    }
    for mark in ["^{", "_{"] {
        while let Some((before, rest)) = text.split_once(mark)
            && let Some((inside, after)) = rest.split_once('}')
        {
            let is_simple = inside.bytes().all(|byte| byte.is_ascii_alphanumeric());
            let (open, close) = if is_simple { ("", "") } else { ("(", ")") };
            text = format!("{before}{}{open}{inside}{close}{after}", &mark[..1]);
        }
    }
    let (mut result, mut is_raised) = (String::new(), false);
    for character in text.chars() {
        let digit = SUPERSCRIPTS.iter().position(|&raised| raised == character);
        result.extend((digit.is_some() && !is_raised).then_some('^'));
        result.push(digit.map_or(character, |digit| char::from(b'0' + digit as u8)));
        is_raised = digit.is_some();
    }
    result
}

/// `1<=n<=9, 0<=m<=n` becomes `n=1..9 m=0..n`. `None` if `text` is anything but such chains.
fn bounds_as_items(text: &str) -> Option<String> {
    let text: String = text.replace(" and ", ",").split_whitespace().collect();
    let text = text.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(&text);
    // A comma may also stand between two names, or within a number.
    let mut chains: Vec<String> = Vec::new();
    for piece in text.split(',') {
        match chains.last_mut() {
            Some(last) if last.matches('<').count() < 2 || !piece.contains('<') => {
                *last += &format!(",{piece}")
            }
            _ => chains.push(piece.to_owned()),
        }
    }
    let items = chains.iter().map(|chain| chain_as_items(chain));
    Some(items.collect::<Option<Vec<_>>>()?.join(" "))
}

/// `1<=k<=n<=100` becomes `k=1..100 n=k..100`, and `0<=a_i<10` becomes `a[n]=0..10-1`.
fn chain_as_items(chain: &str) -> Option<String> {
    let links: Vec<&str> = chain.split('<').collect();
    let [low, middle @ .., high] = &links[..] else { return None };
    // In `a[m]=1<=a_i<=9` the item has been named already.
    let (named, low) = low.split_once('=').map_or((None, *low), |(name, low)| (Some(name), low));
    let is_bound = |text: &str| !text.contains(['"', '>', '=']) && !text.contains("..");
    let is_link = |link: &&str| is_bound(link.strip_prefix('=').unwrap_or(link));
    if middle.is_empty() || !is_bound(low) || !links[1..].iter().all(is_link) {
        return None;
    }
    let high = high.strip_prefix('=').map_or_else(|| format!("{high}-1"), String::from);
    let (mut low, high, mut items) = (low.replace(',', ""), high.replace(',', ""), Vec::new());
    for link in middle {
        let names = link.trim_start_matches('=');
        low += if names == *link { "+1" } else { "" };
        for name in names.split(',') {
            let string = name.strip_prefix('|').and_then(|rest| rest.strip_suffix('|'));
            items.push(match (named, string, name.split_once('_')) {
                (Some(named), ..) => format!("{named}={low}..{high}"),
                (_, Some(name), _) => format!("{name}=string({low}..{high}, \"a-z\")"),
                (.., Some((name, "i" | "j"))) => format!("{name}[n]={low}..{high}"),
                _ => format!("{name}={low}..{high}"),
            });
        }
        low = names.rsplit(',').next()?.to_owned();
    }
    (named.is_none() || items.len() == 1).then(|| items.join(" "))
}
