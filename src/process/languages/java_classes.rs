//! Finds the class names that compiling and starting a Java source file need.

use std::path::Path;

#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Classes {
    /// The parts of the package's name.
    pub package: Vec<String>,
    /// The public top-level class.
    pub public: Option<String>,
    /// The top-level class that has `main`, with its package. Of several, the public one is
    /// preferred, then `Main`, then the one that the file is named after, and then the first.
    pub main: Option<String>,
}

impl Classes {
    pub fn of(source: &str, path: &Path) -> Classes {
        let (tokens, mut startable) = (tokens(source), Vec::new());
        let (mut classes, mut class) = (Classes::default(), "");
        let (mut depth, mut is_public) = (0, false);
        for (index, pair) in tokens.windows(2).enumerate() {
            match (depth, pair[0], pair[1]) {
                (_, "{", _) => depth += 1,
                (_, "}", _) => depth -= 1,
                (0, "package", _) => {
                    let name = tokens[index + 1..].iter().take_while(|&&token| token != ";");
                    classes.package =
                        name.filter(|part| is_name(part)).map(|&part| part.into()).collect();
                }
                (0, "public", _) => is_public = true,
                (0, "class" | "enum" | "interface" | "record", name) if is_name(name) => {
                    class = name;
                    if std::mem::take(&mut is_public) {
                        classes.public = Some(name.into());
                    }
                }
                (1, "void", "main") if takes_only_arguments(&tokens[index + 2..]) => {
                    startable.push(class)
                }
                _ => {}
            }
        }
        let file_name = path.file_stem().and_then(|name| name.to_str());
        let preferred = [classes.public.as_deref(), Some("Main"), file_name].into_iter().flatten();
        let main =
            preferred.chain(startable.first().copied()).find(|name| startable.contains(name));
        classes.main = main.map(|main| [&classes.package[..], &[main.into()]].concat().join("."));
        classes
    }
}

/// Whether `tokens` start with the parameters of a `main` that Java can call: none, or the strings.
fn takes_only_arguments(tokens: &[&str]) -> bool {
    let list: Vec<_> = tokens.iter().copied().take_while(|&token| token != "{").collect();
    list.starts_with(&["(", ")"]) || list.contains(&"String")
}

fn is_name(token: &str) -> bool {
    token.starts_with(is_name_character)
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The names and the single punctuation marks, without comments and quoted text.
fn tokens(mut text: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = text.chars().next() {
        let quote = ["\"\"\"", "\"", "'"].into_iter().find(|quote| text.starts_with(quote));
        text = if let Some(quote) = quote {
            after_quote(&text[quote.len()..], quote)
        } else if let Some(comment) = text.strip_prefix("//") {
            comment.trim_start_matches(|character| !matches!(character, '\n' | '\r'))
        } else if let Some(comment) = text.strip_prefix("/*") {
            comment.split_once("*/").map_or("", |(_, rest)| rest)
        } else {
            let name_len = text.len() - text.trim_start_matches(is_name_character).len();
            let (token, rest) = text.split_at(name_len.max(first.len_utf8()));
            tokens.extend((!first.is_whitespace()).then_some(token));
            rest
        };
    }
    tokens
}

fn after_quote<'a>(text: &'a str, quote: &str) -> &'a str {
    let mut characters = text.chars();
    loop {
        if let Some(rest) = characters.as_str().strip_prefix(quote) {
            return rest;
        }
        match characters.next() {
            Some('\\') => _ = characters.next(),
            Some(_) => {}
            None => return "",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_public_class_and_the_main_class_are_found() {
        for (source, public, main) in [
            ("public final class A { public static void main(String[] a) {} }", "A", "A"),
            ("class Io { void f() {} } class B { static void main() {} }", "", "B"),
            ("class T { void main() {} } public class C { void main() {} }", "C", "C"),
            ("package a.b; public class D { public class E {} void main() {} }", "D", "a.b.D"),
            ("// public class X {\n/* class Y { */ class F { void main() {} }", "", "F"),
            (r#"class G { char c = '{'; String s = "\"{\\"; void main() {} }"#, "", "G"),
            ("class T { void main(int n) {} } class I { void main(String... a) {} }", "", "I"),
            ("class T { void main() {} } class Main { void main() {} }", "", "Main"),
            ("class T { void main() {} } class Sum { void main() {} }", "", "Sum"),
            ("public class H { class I { void main() {} } } \"", "H", ""),
        ] {
            let name = |name: &str| (!name.is_empty()).then(|| name.to_owned());
            let classes = Classes::of(source, "src/Sum.java".as_ref());
            assert_eq!((classes.public, classes.main), (name(public), name(main)));
        }
    }
}
