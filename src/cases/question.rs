//! A schema together with a query on its cases, for `query`, `stats` and `slice --where`.

use std::io::{self, Read};
use std::sync::Mutex;

use super::built_in::Confirmed;
use crate::base::error::Error;
use crate::base::sync::lock;
use crate::input::{Decoded, Source, open_failure};
use crate::problems::Problem;
use crate::schema::{Query, Schema};
use crate::solve::{Options, Tuning};

pub(crate) struct Question {
    pub schema: Schema,
    pub query: Query,
    /// A built-in problem allows more layouts than its schema states. So the problem's own framer
    /// checks the lines, and the schema then reads the tokens whatever their lines.
    pub built_in: Option<Problem>,
}

impl Question {
    /// Gives `work` the input as the schema is to read it, and the options for that.
    pub(super) fn with_source<T>(
        &self,
        source: &dyn Source,
        options: &Options,
        tuning: &Tuning,
        work: impl FnOnce(&dyn Source, &Options) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let Some(problem) = self.built_in else { return work(source, options) };
        let input = Decoded::open(source).map_err(open_failure)?;
        let text = Mutex::new(Confirmed::new(problem, input, options, tuning));
        let result =
            work(&ConfirmedSource { source, text: &text }, &options.clone().strict_lines(false));
        lock(&text).explain(result)
    }
}

/// Reads through [`Confirmed`], and leaves interrupts to the original source.
struct ConfirmedSource<'a, R> {
    source: &'a dyn Source,
    text: &'a Mutex<Confirmed<R>>,
}

impl<R: Read + Send> Source for ConfirmedSource<'_, R> {
    fn read(&self, buffer: &mut [u8]) -> io::Result<usize> {
        lock(self.text).read(buffer)
    }

    fn offset(&self) -> Option<u64> {
        None
    }

    fn read_at(&self, _: &mut [u8], _: u64) -> io::Result<usize> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn expect_more(&self) {
        self.source.expect_more();
    }

    fn allow_interrupt(&self) -> bool {
        self.source.allow_interrupt()
    }

    fn interrupt(&self) {
        self.source.interrupt();
    }
}
