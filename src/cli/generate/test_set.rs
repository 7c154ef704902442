//! `gen --output-dir`: a numbered set of inputs, with their answers.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;

use sha2::{Digest, Sha256};

use super::Arguments;
use crate::base::escape::{Escaped, Explained};
use crate::base::rng::Rng;
use crate::cli::bounds::Loaded;
use crate::cli::eprint_line;
use crate::process::{
    BuildMode, Data, DataWriter, Ending, Limits, OnSignal, Program, Stdin, Supervisor,
};
use crate::schema::generate::{Amount, GenerateError, Generator, Profile};
use crate::solve::Options;

const DEFAULT_COUNT: u64 = 30;

/// After this many duplicates in a row, one is accepted: the schema probably has no other inputs.
const MAX_REPEATS: u32 = 50;

pub(super) fn write(arguments: &Arguments, loaded: &Loaded, folder: &Path) -> Result<(), String> {
    let brute = arguments.brute.as_ref().map(|command| Brute::build(&command.words)).transpose()?;
    let cannot_write = |path: &Path, error: io::Error| {
        format!("{}: cannot write: {}", Escaped(path.display()), Explained(&error))
    };
    let before = last_number(folder).map_err(|error| cannot_write(folder, error))?;
    let last = before + arguments.count.unwrap_or(DEFAULT_COUNT);
    let width = last.to_string().len().max(2);
    let path = |number: u64, ending: &str| folder.join(format!("{number:0width$}.{ending}"));

    let mut inputs = Inputs::new(arguments, loaded);
    // The number of the last test whose answer has been saved.
    let mut answered = before;
    for number in before + 1..=last {
        let input = inputs.next().map_err(|error| arguments.describe(error, &loaded.schema))?;
        let [input_path, answer_path] = ["in", "ans"].map(|ending| path(number, ending));
        save(&input, &input_path).map_err(|error| cannot_write(&input_path, error))?;
        let answer = match (&brute, loaded.built_in) {
            (Some(brute), _) => brute.answer(&input),
            (None, Some(bounds)) => solve(bounds.problem, bounds.counted, &input),
            (None, None) => continue,
        };
        let answer = answer.map_err(|why| format!("{}: {why}", Escaped(input_path.display())))?;
        // Empty answers are believed only once another shows that the brute force prints at all.
        // Left in the folder, they would make a right solution fail.
        if brute.is_some() && answer.is_empty() && answered == before {
            continue;
        }
        for earlier in (answered + 1..number).map(|number| path(number, "ans")) {
            File::create_new(&earlier).map_err(|error| cannot_write(&earlier, error))?;
        }
        save(&answer, &answer_path).map_err(|error| cannot_write(&answer_path, error))?;
        answered = number;
    }
    if let Some(Brute { program, .. }) = brute.filter(|_| answered == before) {
        for input in (before + 1..=last).map(|number| path(number, "in")) {
            fs::remove_file(&input).map_err(|error| {
                format!("{}: cannot remove: {}", Escaped(input.display()), Explained(&error))
            })?;
        }
        return Err(format!(
            "every answer of the brute force {program} is empty, so no test is kept; does it write \
             to a file, as with freopen?"
        ));
    }
    let [first, last] = [before + 1, last].map(|number| path(number, "in"));
    eprint_line(format_args!("wrote {} to {}", Escaped(first.display()), Escaped(last.display())));
    Ok(())
}

/// The file gets its name only when it is whole. A part of one would later be taken for a test, and
/// a right solution would fail on it.
fn save(text: &Data, path: &Path) -> io::Result<()> {
    // Unlike a plain temporary file, this one gets the user's usual permissions.
    let folder = path.parent().unwrap_or(path);
    let mut partial = tempfile::Builder::new().make_in(folder, |it| File::create_new(it))?;
    text.write_to(partial.as_file_mut())?;
    partial.persist(path).map(drop).map_err(|failure| failure.error)
}

/// The greatest number that names a file in `folder`, which is made if it is missing. New tests come
/// after it, so that none replaces a file or seems to have an old one as its answer.
fn last_number(folder: &Path) -> io::Result<u64> {
    fs::create_dir_all(folder)?;
    let mut last = 0;
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        let number = path.file_stem().and_then(|stem| stem.to_str()?.parse::<u32>().ok());
        last = last.max(number.unwrap_or(0));
    }
    Ok(last.into())
}

/// The corners and worst cases, and then random inputs of all sizes.
struct Inputs<'a> {
    generator: Generator<'a>,
    corners: std::vec::IntoIter<Profile>,
    random: Profile,
    seed: u64,
    drawn: u64,
    /// The hashes of the inputs so far that are short enough to be in memory.
    seen: HashSet<[u8; 32]>,
}

impl<'a> Inputs<'a> {
    fn new(arguments: &Arguments, loaded: &'a Loaded) -> Inputs<'a> {
        let usual_cases = loaded.built_in.and_then(|bounds| bounds.usual_cases());
        let cases = arguments.cases.or(usual_cases.map(|cases| cases.low));
        let generator = Generator::new(&loaded.schema, cases.map(Amount::Cases));
        let shape = loaded.shape(arguments.shape);
        let corners = if shape.is_none() { generator.corners() } else { Vec::new() };
        Inputs {
            generator,
            corners: corners.into_iter(),
            random: Profile { shape, ..Profile::default() },
            seed: arguments.seed(),
            drawn: 0,
            seen: HashSet::new(),
        }
    }

    fn next(&mut self) -> Result<Data, GenerateError> {
        let mut repeats = 0;
        loop {
            let (corner, mut text) = (self.corners.next(), DataWriter::new());
            self.drawn += 1;
            let rng = Rng::new(self.seed, self.drawn);
            match self.generator.write(rng, &corner.unwrap_or(self.random), &mut text) {
                // The conditions may leave no input in this corner, and still allow others.
                Err(GenerateError::Schema(error)) if corner.is_some() && !self.seen.is_empty() => {
                    eprint_line(format_args!("note: a corner is left out: {}", error.message));
                    continue;
                }
                written => written?,
            };
            let input = text.finish().map_err(GenerateError::Io)?;
            let is_new = |bytes| self.seen.insert(Sha256::digest(bytes).into());
            if input.as_bytes().is_none_or(is_new) || repeats == MAX_REPEATS {
                return Ok(input);
            }
            repeats += 1;
        }
    }
}

struct Brute {
    program: Program,
    supervisor: Supervisor,
}

impl Brute {
    fn build(words: &[OsString]) -> Result<Brute, String> {
        let supervisor = Supervisor::new(OnSignal::Exit)?;
        let program = Program::build(words, BuildMode::Solution, &supervisor);
        Ok(Brute { program: program.map_err(|error| error.to_string())?, supervisor })
    }

    /// It has no time limit, since a test's answer is worked out only once. Its standard error is
    /// passed on as it comes.
    fn answer(&self, input: &Data) -> Result<Data, String> {
        let Brute { program, supervisor } = self;
        let mut answer = DataWriter::new();
        let run =
            supervisor.stream(program, Stdin::Data(input), Limits::NONE, &|| false, &mut answer);
        supervisor.kill_orphans();
        let run = run.map_err(|error| error.to_string())?;
        let why = match run.ending {
            Ending::Exited(0) => return answer.finish().map_err(|error| error.to_string()),
            Ending::Exited(code) => format!("exit status {code}"),
            Ending::Crashed(crash) => crash.to_string(),
            _ => "it was stopped".into(),
        };
        Err(format!("the brute force {program} failed: {why}"))
    }
}

fn solve(problem: crate::Problem, counted: bool, input: &Data) -> Result<Data, String> {
    let mut answer = DataWriter::new();
    let reader = input.reader().map_err(|error| error.to_string())?;
    let solved = crate::solve(problem, reader, &mut answer, &Options::new().counted(counted));
    solved.map_err(|error| error.to_string())?;
    answer.finish().map_err(|error| error.to_string())
}
