//! Whether runs that all passed have shown anything.
//!
//! Two programs that print nothing agree on every input, for instance if both write to a file.

use std::hash::{DefaultHasher, Hasher};
use std::io;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::process::{Data, Dialogue, Execution};

/// Why passing every run does not make a program right.
#[derive(Clone, Copy)]
pub(crate) enum Doubt {
    /// Every trusted answer was empty.
    NoAnswers,
    /// Every trusted answer had fewer tokens than its input had cases.
    FewAnswers,
    /// Each input of several cases had such an answer, and the same output as its first case alone.
    FirstCaseOnly,
    /// The program never read any of several inputs, and always printed the same.
    InputUnread,
    /// The interactor accepted a program that never wrote anything, without a word of its own.
    NoDialogue,
    /// The interactor may have left its verdict to a checker, and there is none.
    UnreadInteractorFile,
}

/// What one program's runs have shown, in any order.
#[derive(Default)]
pub(super) struct Evidence {
    has_compared: AtomicBool,
    has_answer: AtomicBool,
    has_answer_for_each_case: AtomicBool,
    has_several_cases: AtomicBool,
    has_answer_for_later_cases: AtomicBool,
    has_read_input: AtomicBool,
    has_interacted: AtomicBool,
    has_dialogue: AtomicBool,
    has_unread_file: AtomicBool,
    /// The inputs and outputs of the runs that did not read their input.
    inputs: Variety,
    outputs: Variety,
}

impl Evidence {
    pub fn add_run(&self, input: &Data, execution: &Execution) -> io::Result<()> {
        if self.has_read_input.fetch_or(execution.has_read_input, Relaxed)
            || execution.has_read_input
        {
            return Ok(());
        }
        self.inputs.add(input)?;
        self.outputs.add(&execution.stdout)
    }

    pub fn add_dialogue(&self, dialogue: &Dialogue) {
        self.has_interacted.store(true, Relaxed);
        self.has_dialogue.fetch_or(!dialogue.is_empty(), Relaxed);
    }

    pub fn add_unread_interactor_file(&self) {
        self.has_unread_file.store(true, Relaxed);
    }

    /// Counting the `cases` reads the whole input, so it is done only while it matters.
    ///
    /// An answer may have fewer tokens than there are cases and still depend on all of them, as a
    /// total does. `ignores_later_cases` tells the two apart.
    pub fn add_answer<E>(
        &self,
        tokens: u64,
        cases: impl FnOnce() -> u64,
        ignores_later_cases: impl FnOnce() -> Result<bool, E>,
    ) -> Result<(), E> {
        self.has_compared.store(true, Relaxed);
        let needs_later_cases = !self.has_answer_for_later_cases.load(Relaxed);
        if tokens == 0 || (!needs_later_cases && self.has_answer_for_each_case.load(Relaxed)) {
            return Ok(());
        }
        let cases = cases();
        self.has_answer.store(true, Relaxed);
        self.has_answer_for_each_case.fetch_or(tokens >= cases, Relaxed);
        if cases > 1 && needs_later_cases {
            let has_answer = tokens >= cases || !ignores_later_cases()?;
            self.has_answer_for_later_cases.fetch_or(has_answer, Relaxed);
            self.has_several_cases.store(true, Relaxed);
        }
        Ok(())
    }

    pub fn doubt(&self) -> Option<Doubt> {
        if self.has_unread_file.load(Relaxed) {
            return Some(Doubt::UnreadInteractorFile);
        }
        if self.has_interacted.load(Relaxed) {
            return (!self.has_dialogue.load(Relaxed)).then_some(Doubt::NoDialogue);
        }
        if self.has_compared.load(Relaxed) && !self.has_answer_for_each_case.load(Relaxed) {
            let has_answer = self.has_answer.load(Relaxed);
            return Some(if has_answer { Doubt::FewAnswers } else { Doubt::NoAnswers });
        }
        if self.has_several_cases.load(Relaxed) && !self.has_answer_for_later_cases.load(Relaxed) {
            return Some(Doubt::FirstCaseOnly);
        }
        // A program that maps its input does not seem to read it, but then its outputs vary.
        let is_constant = self.inputs.has_varied() && !self.outputs.has_varied();
        (is_constant && !self.has_read_input.load(Relaxed)).then_some(Doubt::InputUnread)
    }
}

/// Tells whether some texts were all the same, without keeping them.
#[derive(Default)]
pub(crate) struct Variety {
    first_hash: OnceLock<u64>,
    has_varied: AtomicBool,
}

impl Variety {
    pub fn add(&self, text: &Data) -> io::Result<()> {
        if !self.has_varied() {
            let hash = hash(text)?;
            self.has_varied.fetch_or(*self.first_hash.get_or_init(|| hash) != hash, Relaxed);
        }
        Ok(())
    }

    pub fn has_varied(&self) -> bool {
        self.has_varied.load(Relaxed)
    }
}

pub(crate) fn hash(text: &Data) -> io::Result<u64> {
    let mut hasher = DefaultHasher::new();
    text.for_each_part(|bytes| hasher.write(bytes)).map(|()| hasher.finish())
}
