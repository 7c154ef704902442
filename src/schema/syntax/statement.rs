//! Parses a whole text, its statements and their blocks.

use super::ast::{Ast, Body, CountAst, FieldAst, IfAst, Part, Statement, Subject};
use super::lexer::Lexeme;
use super::parser::{MAX_NESTING, Parser, too_deep, unclosed};
use crate::schema::mistake::{Mistake, Span};

pub(super) const BLOCKS: [&str; 4] = ["repeat", "tree", "graph", "cases"];

pub(crate) fn parse(source: &str) -> Result<Vec<Statement<'_>>, Mistake> {
    let mut parser = Parser::new(source, 0)?;
    let statements = parser.statements()?;
    let span = parser.peek().span;
    match parser.peek().lexeme {
        Lexeme::End => Ok(statements),
        Lexeme::Symbol("|") => Err(Mistake::new(span, "alternatives must be inside a block")
            .help(r#"as in repeat(q){ 1 x=1..9 | 2 }; one token is x=0..1 or x=word("a", "b")"#)),
        _ => Err(Mistake::new(span, "this `}` closes nothing")),
    }
}

/// One expression and nothing else, from the byte `start` on.
pub(crate) fn parse_expression(source: &str, start: usize) -> Result<Ast<'_>, Mistake> {
    let mut parser = Parser::new(source, start)?;
    let ast = parser.expression()?;
    parser.expect_end("join conditions with `and`").map(|()| ast)
}

/// `EXPR` or `NAME=EXPR`, with commas between, from the byte `start` on.
pub(crate) fn parse_fields(source: &str, start: usize) -> Result<Vec<FieldAst<'_>>, Mistake> {
    let (mut parser, mut fields) = (Parser::new(source, start)?, Vec::new());
    while fields.is_empty() || parser.accept(",") {
        let mut name = None;
        if parser.ahead(1).is("=") {
            name = Some(parser.name()?);
            parser.advance();
        }
        fields.push(FieldAst { name, value: parser.expression()? });
    }
    parser.expect_end("commas separate the fields, as in n, sum(a)").map(|()| fields)
}

impl<'a> Parser<'a> {
    fn expect_end(&mut self, help: &str) -> Result<(), Mistake> {
        if self.peek().lexeme == Lexeme::LineEnd {
            self.advance();
        }
        match self.peek().lexeme {
            Lexeme::End => Ok(()),
            Lexeme::Symbol("=") => Err(self.expected("nothing more").help("to compare, write ==")),
            _ => Err(self.expected("nothing more").help(help)),
        }
    }

    /// Up to a `|`, a `}` or the end.
    fn statements(&mut self) -> Result<Vec<Statement<'a>>, Mistake> {
        let mut statements = Vec::new();
        loop {
            match self.peek().lexeme {
                Lexeme::LineEnd => _ = self.advance(),
                _ if self.is_at_line_end() => return Ok(statements),
                _ => statements.push(self.statement()?),
            }
        }
    }

    fn statement(&mut self) -> Result<Statement<'a>, Mistake> {
        let start = self.peek().span;
        let (subject, span) = if self.is_at_block() {
            self.block()?
        } else if self.is_at_keyword("if") && !self.is_within_line {
            let choice = self.branches(false)?;
            let span = choice.span;
            (Subject::If(choice), span)
        } else {
            let parts = self.parts()?;
            let span = if parts.is_empty() { start } else { self.since(start) };
            (Subject::Line(parts), span)
        };
        if self.is_at("where") && self.ahead(1).is("=") {
            self.name()?;
        }
        let condition = if self.accept("where") { Some(self.condition()?) } else { None };
        Ok(Statement { subject, condition, span })
    }

    fn condition(&mut self) -> Result<Ast<'a>, Mistake> {
        let condition = self.expression()?;
        if self.is_at_line_end() {
            return Ok(condition);
        }
        let help = match self.peek().lexeme {
            Lexeme::Symbol("=") => "to compare, write ==",
            Lexeme::Symbol(",") | Lexeme::Name("where") => "join conditions with `and`",
            Lexeme::Name("in") => "write LO<=x<=HI",
            Lexeme::Name("for") => "a named index ranges by itself: a[i=1..n]=1..n where a[i]!=i",
            Lexeme::Name(_) if condition.name().is_some() && !self.is_at_definition() => {
                "a condition compares values, or is a call such as sorted(a)"
            }
            _ => "a condition runs to the end of its line; start the next one with `;`",
        };
        Err(self.expected("the end of the condition").help(help))
    }

    pub fn is_at_block(&self) -> bool {
        BLOCKS.iter().any(|word| self.is_at_keyword(word))
    }

    /// Before `=` or `[`, the word is taken for a name.
    pub fn is_at_keyword(&self, word: &str) -> bool {
        self.is_at(word) && !self.is_at_definition()
    }

    pub fn is_at_definition(&self) -> bool {
        let next = self.ahead(1);
        matches!(self.peek().lexeme, Lexeme::Name(_)) && (next.is("=") || next.is("["))
    }

    fn block(&mut self) -> Result<(Subject<'a>, Span), Mistake> {
        let word = self.name()?;
        let has_brackets = self.is_at("(");
        if word.text == "cases" {
            if has_brackets && self.ahead(2).is("=") {
                return Err(Mistake::new(self.ahead(1).span, "the count is an item of its own")
                    .help("write t=1..100; cases(t){ ... }"));
            }
            let count = has_brackets.then(|| self.bracketed(")", Self::expression)).transpose()?;
            let span = self.since(word.span);
            let body = self
                .required_body(false, "write cases{ ... }, or cases(t){ ... } if t counts them")?;
            let until = self.accept_past_line_ends("until").then(|| self.until()).transpose()?;
            return Ok((Subject::Cases { count, body, until }, span));
        }
        if word.text == "repeat" {
            let help = "write repeat(n){ ... }, or cases{ ... } to read until the end of the file";
            let (count, body, span) = self.rounds(word.span, false, help)?;
            return Ok((Subject::Repeat(count, body), span));
        }
        if !has_brackets {
            return Err(self.expected("`(`").help("write tree(1..n) or graph(1..n, m)"));
        }
        let arguments = self.arguments()?;
        let span = self.since(word.span);
        let body = self.body(true)?.unwrap_or_else(|| vec![Vec::new()]);
        Ok((Subject::Graph { is_tree: word.text == "tree", arguments, body }, span))
    }

    /// What follows `repeat` or `inline`, and the span from that `word` to the closing bracket.
    pub fn rounds(
        &mut self,
        word: Span,
        is_within_line: bool,
        help: &str,
    ) -> Result<(CountAst<'a>, Body<'a>, Span), Mistake> {
        if !self.is_at("(") {
            return Err(self.expected("`(`").help(help));
        }
        let count = self.bracketed(")", Self::count)?;
        let span = self.since(word);
        Ok((count, self.required_body(is_within_line, help)?, span))
    }

    /// From `if` to the end of its last block.
    pub fn branches(&mut self, is_within_line: bool) -> Result<IfAst<'a>, Mistake> {
        let (word, help) =
            (self.advance(), "write if(n>1){ ... } else { ... }; a guarantee follows `where`");
        if !self.is_at("(") {
            return Err(self.expected("`(`").help(help));
        }
        let condition = self.bracketed(")", Self::expression)?;
        let span = self.since(word);
        let mut branches = self.required_body(is_within_line, help)?;
        if !self.accept_past_line_ends("else") {
            branches.push(Vec::new());
        } else if self.is_at("if") {
            let inner = self.nested_block(|parser| parser.branches(is_within_line))?;
            let span = inner.span;
            let subject = if is_within_line {
                Subject::Line(vec![Part::If(inner)])
            } else {
                Subject::If(inner)
            };
            branches.push(vec![Statement { subject, condition: None, span }]);
        } else {
            branches.extend(self.required_body(is_within_line, help)?);
        }
        if branches.len() > 2 {
            return Err(Mistake::new(span, "an `if` has no alternatives")
                .help("put them in a block of their own: repeat(1){ 1 x=1..9 | 2 }"));
        }
        Ok(IfAst { condition, branches, span })
    }

    fn required_body(&mut self, is_within_line: bool, help: &str) -> Result<Body<'a>, Mistake> {
        self.body(is_within_line)?.ok_or_else(|| self.expected("`{`").help(help))
    }

    /// Parses one level deeper in the blocks.
    fn nested_block<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<T, Mistake>,
    ) -> Result<T, Mistake> {
        if self.open_blocks == MAX_NESTING {
            return Err(too_deep(self.last_span()));
        }
        self.open_blocks += 1;
        let inner = parse(self)?;
        self.open_blocks -= 1;
        Ok(inner)
    }

    fn body(&mut self, is_within_line: bool) -> Result<Option<Body<'a>>, Mistake> {
        if !self.accept_past_line_ends("{") {
            return Ok(None);
        }
        let opening = self.last_span();
        let outside = std::mem::replace(&mut self.is_within_line, is_within_line);
        let alternatives = self.nested_block(|parser| {
            let mut alternatives = vec![parser.statements()?];
            while parser.accept("|") {
                alternatives.push(parser.statements()?);
            }
            Ok(alternatives)
        })?;
        self.is_within_line = outside;
        if self.accept("}") { Ok(Some(alternatives)) } else { Err(unclosed(opening)) }
    }

    fn until(&mut self) -> Result<Vec<Ast<'a>>, Mistake> {
        let mut tokens = Vec::new();
        while tokens.is_empty() || !(self.is_at_line_end() || self.is_at("where")) {
            let help = r#"write the closing line, as in until 0 0 or until "END"; cases{ ... } alone reads to the end of the file"#;
            tokens.push(
                self.fixed_token()?.ok_or_else(|| self.expected("a fixed token").help(help))?,
            );
        }
        Ok(tokens)
    }
}
