//! The line that ends the cases, as `0 0` does in `cases{ n=1..9 m=1..9 } until 0 0`.

use crate::base::text::tokens;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct ClosingLine {
    /// At least one.
    pub tokens: Vec<Box<[u8]>>,
    /// The cases have decimals, so a solution reads the closing line's tokens as numbers.
    pub is_numeric: bool,
    /// A case starts with `line` or `a[*]`, so a solution reads a whole line and compares that.
    pub is_read_as_line: bool,
}

impl ClosingLine {
    /// As it is written, without its line end.
    pub fn text(&self) -> Vec<u8> {
        self.tokens.join(&b' ')
    }

    /// How many bytes of a case [`ClosingLine::is_start_of`] needs to see.
    pub fn lookahead(&self) -> usize {
        // A decimal may have more places than the closing line shows.
        self.tokens.iter().map(|token| token.len() + 32).sum()
    }

    /// Whether a solution that is about to read `text` would take it for the closing line and stop.
    /// A solution reads tokens, whatever their lines, and `0.00` is `0` to it. No case may start so.
    pub fn is_start_of(&self, text: &[u8]) -> bool {
        self.may_be_start_of(text) && tokens(text).nth(self.tokens.len() - 1).is_some()
    }

    /// The same, but also if `text` has too few tokens and those that follow it could make it so.
    pub fn may_be_start_of(&self, text: &[u8]) -> bool {
        if self.is_read_as_line {
            let line = text.split(|&byte| byte == b'\n').next().unwrap_or_default();
            return tokens(line).eq(self.tokens.iter().map(|token| &token[..]));
        }
        self.tokens.iter().zip(tokens(text)).all(|(own, token)| match self.is_numeric {
            true => without_final_zeros(token) == without_final_zeros(own),
            false => *token == **own,
        })
    }
}

/// `1.50` becomes `1.5` and `1.00` becomes `1`, but `100` stays.
fn without_final_zeros(token: &[u8]) -> &[u8] {
    let end = token.iter().rposition(|&byte| byte != b'0').map_or(0, |at| at + 1);
    let short = &token[..end];
    if token.contains(&b'.') { short.strip_suffix(b".").unwrap_or(short) } else { token }
}
