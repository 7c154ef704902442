//! Takes the blocks in order: merges their summaries, delivers their answers, and reports their faults.

use super::locate::{Fault, Fragment, Place};
use super::worker::{LostStep, Worker, blame};
use super::{Listener, Notice, NoticeKind, Options, Tuning};
use crate::error::{Cause, Error, Flaw, Hint, Position};
use crate::problem::Solver;
use crate::tokenize::with_chunk;

/// Empties a listener.
pub(crate) type Drain<'a, K> = &'a mut dyn FnMut(&mut K) -> Result<(), Error>;

pub(crate) type Notify<'a> = &'a mut dyn FnMut(Notice);

/// The only owner of state that can spill.
pub(super) struct Committer<S: Solver> {
    open: S::Open,
    /// Of the next block's first byte.
    position: Position,
    open_header: Position,
    first_number: Option<Position>,
    title: Option<Position>,
    has_lost_step: bool,
    is_counted: bool,
    strict_lines: bool,
}

impl<S: Solver> Committer<S> {
    pub fn new(options: &Options, tuning: &Tuning) -> Committer<S> {
        Committer {
            open: S::new_open(tuning.case_memory),
            position: Position::START,
            open_header: Position::START,
            first_number: None,
            title: None,
            has_lost_step: false,
            is_counted: options.counted,
            strict_lines: options.strict_lines,
        }
    }

    /// Commits what comes before the block's whole cases. That gives at most one answer.
    pub fn begin(
        &mut self,
        worker: &Worker<S>,
        listener: &mut impl Listener<S>,
        notify: Notify,
    ) -> Result<(), Error> {
        if let Some(offset) = worker.block.title {
            self.title = Some(self.position_of(worker, Place::Byte(offset)));
        }
        if self.first_number.is_none() && worker.tokens.values.len() > 0 {
            self.first_number = Some(self.position_of(worker, Place::Value(0)));
            if let Some(position) = self.title {
                let text = "skipped a title before the first number".into();
                notify(Notice { kind: NoticeKind::Title, position, text, hint: None });
            }
        }
        match &worker.plan.lead {
            Some(fragment) => self.merge(worker, fragment, &worker.lead, listener, notify),
            None => Ok(()),
        }
    }

    /// Commits the whole cases that are still unsolved and all after them. Says whether the input
    /// has ended.
    pub fn complete<K: Listener<S>>(
        &mut self,
        worker: &mut Worker<S>,
        listener: &mut K,
        drain: Drain<K>,
        notify: Notify,
    ) -> Result<bool, Error> {
        loop {
            worker.solve_whole_cases(listener);
            drain(listener)?;
            if worker.plan.whole.is_empty() {
                break;
            }
        }
        if let Some(lost_step) = worker.lost_step {
            self.lose_step(worker, lost_step, notify)?;
        }
        if let Some(header) = worker.open_header {
            self.open_header = self.position.advanced(header);
        }
        if let Some(fragment) = &worker.plan.trail {
            self.merge(worker, fragment, &worker.trail, listener, notify)?;
        }
        if let Some(fault) = worker.plan.fault.take() {
            return Err(self.error(worker, fault));
        }
        if let Some(title) = self.title
            && worker.plan.is_final
            && self.first_number.is_none()
        {
            let cause = Cause::Input("the input has a title, but no case follows it".into());
            return Err(Error::at(title, None, cause));
        }
        self.position = self.position.advanced(worker.extent);
        Ok(worker.plan.is_final)
    }

    fn merge(
        &mut self,
        worker: &Worker<S>,
        fragment: &Fragment,
        summary: &S::Summary,
        listener: &mut impl Listener<S>,
        notify: Notify,
    ) -> Result<(), Error> {
        let Fragment { case, header, offset, ref values, is_last } = *fragment;
        let mut line_starts = worker.tokens.layout.line_starts(worker.plan.after_break);
        if offset == 0
            && worker.plan.headers_end_lines
            && !line_starts.is_first_on_line(values.start)
        {
            self.lose_step(worker, LostStep { place: Place::OpenHeader, case }, notify)?;
        }
        let merged = with_chunk!(worker.tokens.values, chunk => worker.backend.vectorize(
            #[inline(always)]
            || {
                S::merge(&mut self.open, summary, header, offset, chunk.part(values.clone()))
                    .map(|()| listener.values(header, offset, chunk.part(values.clone())))
            },
        ));
        let answer = merged.and_then(|()| {
            Ok(worker.backend.vectorize(
                #[inline(always)]
                || if is_last { S::finish(&mut self.open, header).map(Some) } else { Ok(None) },
            )?)
        });
        match answer {
            Ok(answer) => answer.iter().for_each(|answer| listener.answer(case, answer)),
            Err(rejection) => return Err(self.error(worker, blame(*rejection, values.start, case))),
        }
        Ok(())
    }

    fn lose_step(
        &mut self,
        worker: &Worker<S>,
        lost: LostStep,
        notify: Notify,
    ) -> Result<(), Error> {
        if std::mem::replace(&mut self.has_lost_step, true) {
            return Ok(());
        }
        let (sign, cause) = match lost.case {
            1 => ("a line ends inside it", "a number may be missing or extra"),
            _ => ("the first one does", "the count in the case before may be wrong"),
        };
        let text = format!("this header does not end its line, though {sign}; {cause}");
        let hint = (!self.is_counted).then_some(Hint::Counted);
        let position = self.position_of(worker, lost.place);
        if self.strict_lines {
            return Err(Error::at(
                position,
                Some(lost.case),
                hint.into_iter().fold(Cause::Input(text), Cause::with_hint),
            ));
        }
        notify(Notice {
            kind: NoticeKind::LostStep,
            position,
            text: format!("case {}: {text}", lost.case),
            hint,
        });
        Ok(())
    }

    fn error(&self, worker: &Worker<S>, Fault { place, case, mut cause }: Fault) -> Error {
        let position = self.position_of(worker, place);
        let is_leading_line = self.first_number.is_none_or(|first| first.line == position.line);
        if is_leading_line && matches!(cause, Cause::Token(flaw, _) if may_be_a_word(flaw)) {
            let line = position.line;
            cause = cause.with_hint(Hint::SkipLines(line));
        }
        Error::at(position, case, cause)
    }

    fn position_of(&self, worker: &Worker<S>, place: Place) -> Position {
        let layout = &worker.tokens.layout;
        match place {
            Place::Value(index) => {
                self.position.advanced(layout.position_of(layout.offset_of(index)))
            }
            Place::Byte(offset) => self.position.advanced(layout.position_of(offset)),
            Place::OpenHeader => self.open_header,
            Place::CaseCount => self.first_number.unwrap_or(Position::START),
        }
    }
}

fn may_be_a_word(flaw: Flaw) -> bool {
    matches!(flaw, Flaw::NotANumber | Flaw::StrayHash | Flaw::NotUtf8 | Flaw::ForeignCharacter(_))
}
