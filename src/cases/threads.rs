//! Reads a schema's input on several threads, as `solve` reads a built-in problem's.
//!
//! ```text
//! read -> cut (in order) -> tokenize -> edges (in order) -> whole cases -> write (in order)
//! ```
//!
//! A worker takes one block through all the stages. In the stage *edges*, the input's one main
//! reader ends the case that is open, and begins the one that the block ends in. Between those it
//! only finds where the block's whole cases end, from the lines and the counts. The worker then
//! reads those by itself, while the next block has its turn.

use std::io::{self, Write};

use crate::base::error::{Cause, Error};
use crate::input::{SharedInput, Source, open_failure};
use crate::schema::read::{Plan, Reader, Sink, Tape, TapeCutter};
use crate::solve::{Notice, Ordered, Outputs, Tuning, Workers, share_blocks};
use crate::tokenize::{Block, Filled};

/// An input starts in blocks of this size, so that a small one needs no large buffers.
const FIRST_BLOCK: usize = 4096;

/// Takes the cases that a reader finds, through a [`Sink`] that may write to the block's output.
pub(super) trait Consumer: Send {
    fn with_sink<R>(&mut self, output: &mut Output<'_>, work: impl FnOnce(&mut dyn Sink) -> R)
    -> R;
}

/// The output for one block.
pub(super) struct Output<'o> {
    /// Text that is written when the block is done.
    pub text: &'o mut Vec<u8>,
    /// For text that is too long to keep. A write waits until the earlier blocks have been written.
    pub writer: &'o mut dyn Write,
    limit: usize,
}

impl Output<'_> {
    #[inline(always)]
    pub fn flush_if_full(&mut self) -> io::Result<()> {
        if self.text.len() >= self.limit {
            let written = self.writer.write_all(self.text);
            self.text.clear();
            written?;
        }
        Ok(())
    }
}

/// Makes a consumer for the whole cases of one worker's blocks.
pub(super) type NewConsumer<'r, C> = &'r (dyn Fn() -> C + Sync);

/// Returns the number of cases. Without `new_consumer`, `consumer` gets them all. `threads` is asked
/// how many to use only if the input turns out to be large.
pub(super) fn read_shared<C: Consumer>(
    plan: &Plan<'_>,
    source: &dyn Source,
    (consumer, new_consumer): (&mut C, Option<NewConsumer<'_, C>>),
    outputs: Outputs<'_>,
    tuning: &Tuning,
    threads: &dyn Fn() -> usize,
) -> Result<u64, Error> {
    let mut input = SharedInput::open(source).map_err(open_failure)?;
    let (framing, mut reader) = (plan.for_framing(), Reader::new(plan));
    let mut pipeline = Pipeline {
        plans: [plan, &framing],
        tuning: *tuning,
        new_consumer: new_consumer.filter(|_| plan.has_independent_cases()),
        cutter: Ordered::new(TapeCutter::new(plan.syntax)),
        main: Ordered::new(Some((&mut reader, consumer))),
        outputs: Ordered::new(outputs),
    };
    let tape = Tape::new(plan.syntax, tuning.block.min(FIRST_BLOCK));
    let (mut worker, mut ticket) = (Worker { tape, text: Vec::new(), whole_cases: None }, 0);
    let (mut bytes_read, mut count) = (0usize, None);
    loop {
        if bytes_read >= tuning.small_input && count.is_none() {
            source.expect_more();
            if let threads @ 2.. = *count.insert(threads())
                && source.allow_interrupt()
            {
                pipeline.tuning = tuning.for_threads(threads);
                drop(worker);
                share_blocks(&pipeline, source, input, threads, ticket, pipeline.new_worker())?;
                break;
            }
        }
        let limit = if bytes_read < FIRST_BLOCK { FIRST_BLOCK } else { usize::MAX };
        let filled = worker.tape.block_for(tuning.block.min(limit)).fill(&mut input);
        bytes_read = bytes_read.saturating_add(filled.len);
        if pipeline.process(ticket, filled, &mut worker).unwrap_or(Ok(true))? {
            break;
        }
        ticket += 1;
    }
    drop(pipeline);
    Ok(reader.cases())
}

struct Pipeline<'r, 'a, 'o, C> {
    /// For the consumer, and for finding the ends of cases.
    plans: [&'a Plan<'a>; 2],
    tuning: Tuning,
    new_consumer: Option<NewConsumer<'r, C>>,
    cutter: Ordered<TapeCutter>,
    /// `None` once the input has ended or failed.
    main: Ordered<Option<(&'r mut Reader<'a>, &'r mut C)>>,
    outputs: Ordered<Outputs<'o>>,
}

struct Worker<'a, C> {
    tape: Tape,
    text: Vec<u8>,
    whole_cases: Option<WholeCases<'a, C>>,
}

/// What a worker needs to find and read the whole cases of its block by itself.
struct WholeCases<'a, C> {
    framer: Reader<'a>,
    reader: Reader<'a>,
    consumer: C,
}

impl<'a, C: Consumer> Workers for Pipeline<'_, 'a, '_, C> {
    type Worker = Worker<'a, C>;

    fn new_worker(&self) -> Worker<'a, C> {
        let [reader, framer] = self.plans.map(Reader::new);
        let whole_cases =
            self.new_consumer.map(|new| WholeCases { framer, reader, consumer: new() });
        Worker {
            tape: Tape::new(self.plans[0].syntax, self.tuning.block),
            text: Vec::new(),
            whole_cases,
        }
    }

    fn block<'w>(&self, worker: &'w mut Worker<'a, C>) -> &'w mut Block {
        worker.tape.block_for(self.tuning.block)
    }

    fn process(
        &self,
        ticket: u64,
        filled: Filled,
        worker: &mut Worker<'a, C>,
    ) -> Option<Result<bool, Error>> {
        let Worker { tape, text, whole_cases } = worker;
        tape.classify(filled.len);
        self.cutter.enter(ticket, |cutter| cutter.cut(tape, filled))?;
        tape.tokenize(0);

        let writer = &mut InTurn { outputs: &self.outputs, ticket };
        let output = &mut Output { text, writer, limit: self.tuning.output };
        let (share, mut ended, title) = self.main.enter(ticket, |main| {
            let (reader, consumer) = main.take()?;
            let (share, ended) = consumer.with_sink(output, |sink| match whole_cases {
                Some(whole_cases) => reader.read_edges(
                    tape,
                    sink,
                    [&mut whole_cases.framer, &mut whole_cases.reader],
                ),
                None => (None, reader.read(tape, sink)),
            });
            let title = reader.take_title();
            *main = matches!(ended, Ok(false)).then_some((reader, consumer));
            Some((share, ended, title))
        })??;
        if let (Some(share), Some(WholeCases { reader, consumer, .. })) = (share, whole_cases) {
            ended =
                consumer.with_sink(output, |sink| reader.read_share(tape, &share, sink)).and(ended);
        }

        self.outputs.enter(ticket, |Outputs { writer, notify }| {
            title.map(Notice::title).into_iter().for_each(notify);
            let written = writer.write_all(text).and_then(|()| writer.flush());
            text.clear();
            let ended = written.map_err(|error| Cause::Write(error).into()).and(ended);
            if !matches!(ended, Ok(false)) {
                self.close();
            }
            ended
        })
    }

    fn close(&self) {
        self.outputs.close();
        self.main.close();
        self.cutter.close();
    }
}

/// Writes for a block that is not done yet.
struct InTurn<'p, 'o> {
    outputs: &'p Ordered<Outputs<'o>>,
    ticket: u64,
}

impl Write for InTurn<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // If the stage has closed, an earlier block has failed, and nobody sees this error.
        let written = self.outputs.during(self.ticket, |outputs| outputs.writer.write(bytes));
        written.unwrap_or_else(|| Err(io::ErrorKind::BrokenPipe.into()))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
