//! A mistake in a schema, shown as a compiler would show it.

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// Bytes of a schema's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    /// From the start of this one to the end of `last`.
    pub fn to(self, last: Span) -> Span {
        Span { start: self.start, end: last.end }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Mistake {
    pub span: Span,
    pub message: String,
    /// The likely cause, or what to write instead.
    pub help: Option<String>,
}

impl Mistake {
    pub fn new(span: Span, message: impl Into<String>) -> Mistake {
        Mistake { span, message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Mistake {
        Mistake { help: Some(help.into()), ..self }
    }

    /// The message, the line with carets, and the help. The caller puts `error: ` in front.
    pub fn render(&self, source: &str, path: Option<&str>) -> String {
        let marked = AnnotationKind::Primary.span(self.span.start..self.span.end);
        let snippet = Snippet::source(source).path(path.unwrap_or("schema")).annotation(marked);
        let report = Level::ERROR.no_name().primary_title(&self.message).element(snippet);
        let help = self.help.iter().map(|help| Level::HELP.message(help));
        Renderer::plain().render(&[report.elements(help)])
    }
}
