//! Shows what programs read and wrote, briefly and without letting it control the terminal.
//!
//! Text is styled with ANSI codes. Whoever prints it strips them unless they are wanted.

use std::io;
use std::ops::Range;
use std::time::Duration;

use anstyle::{AnsiColor, Style};

use super::verdict::Failure;
use crate::base::escape::Escaped;
use crate::process::{Data, Dialogue, Ending, ErrorTail, Execution, Limits};

pub(crate) const GOOD: Style = AnsiColor::Green.on_default();
pub(crate) const BAD: Style = AnsiColor::Red.on_default();
pub(crate) const DOUBTFUL: Style = AnsiColor::Yellow.on_default();

/// Text is shown whole up to this many lines, of this many bytes.
const MAX_LINES: u64 = 20;
const MAX_WIDTH: usize = 160;

/// A text under a title.
pub(crate) struct Section {
    pub text: String,
    /// Whether a part was left out.
    pub is_abridged: bool,
}

/// `marked` is a line, from 0, that is shown in this style however long the text is.
pub(crate) fn section(
    title: &str,
    data: &Data,
    marked: Option<(u64, Style)>,
) -> io::Result<Section> {
    if data.is_empty() {
        return Ok(Section { text: format!("{title}: none\n"), is_abridged: false });
    }
    let count = count_lines(data)?;
    let wanted = match marked.map_or(0, |(line, _)| line) {
        _ if count <= MAX_LINES => [0..count, 0..0, 0..0],
        line => [0..MAX_LINES / 2, line.saturating_sub(1)..line + 2, count - MAX_LINES / 4..count],
    };
    let (mut text, mut next, mut is_abridged) = (format!("{title}:\n"), 0, count > MAX_LINES);
    for (number, line) in read_lines(data, &wanted)? {
        if number > next {
            text += &format!("... {} more lines ...\n", number - next);
        }
        let style = marked.filter(|(line, _)| *line == number).map_or(Style::new(), |mark| mark.1);
        text += &format!("{style}{}{style:#}\n", shown_line(&line));
        (next, is_abridged) = (number + 1, is_abridged || line.len() > MAX_WIDTH);
    }
    Ok(Section { text, is_abridged })
}

/// The paragraphs that show the trusted answer and what the program wrote.
pub(crate) fn outputs(failure: &Failure, answer: Option<&Data>) -> io::Result<Vec<String>> {
    let mut paragraphs = Vec::from_iter(failure.dialogue.as_ref().map(dialogue_section));
    if failure.dialogue.is_none() || !failure.stdout.is_empty() {
        if let Some(answer) = answer {
            let marked = failure.answer_line.map(|line| (line, GOOD));
            paragraphs.push(section("expected", answer, marked)?.text);
        }
        let title =
            if failure.dialogue.is_some() { "the interactor's output file" } else { "output" };
        let marked = failure.output_line.or(failure.answer_line).map(|line| (line, BAD));
        paragraphs.push(section(title, &failure.stdout, marked)?.text);
    }
    paragraphs.extend(error_section("standard error", &failure.stderr));
    paragraphs.extend_from_slice(&failure.remarks);
    Ok(paragraphs)
}

pub(super) fn dialogue_section(dialogue: &Dialogue) -> String {
    match dialogue.is_empty() {
        true => "dialogue: none\n".into(),
        false => format!("dialogue (> the program, < the interactor):\n{dialogue}\n"),
    }
}

/// The end of a program's standard error, if it wrote any.
pub(crate) fn error_section(title: &str, stderr: &ErrorTail) -> Option<String> {
    let ErrorTail { bytes, total_len } = stderr;
    let lines: Vec<_> = bytes.split_inclusive(|&byte| byte == b'\n').collect();
    let lines = &lines[lines.len().saturating_sub(MAX_LINES as usize)..];
    let is_whole = lines.iter().map(|line| line.len() as u64).sum::<u64>() == *total_len;
    let part = if is_whole { String::new() } else { format!(", a part of {total_len} bytes") };
    let shown: String = lines.iter().map(|line| shown_line(without_end(line)) + "\n").collect();
    (*total_len > 0).then(|| format!("{title}{part}:\n{shown}"))
}

/// The last line need not end in a line break.
pub(crate) fn count_lines(data: &Data) -> io::Result<u64> {
    let (mut breaks, mut has_open_line) = (0, false);
    data.for_each_part(|bytes| {
        breaks += memchr::memchr_iter(b'\n', bytes).count() as u64;
        has_open_line = !bytes.ends_with(b"\n");
    })?;
    Ok(breaks + u64::from(has_open_line))
}

/// The `wanted` lines, each with its number from 0. A long line loses its middle.
fn read_lines(data: &Data, wanted: &[Range<u64>]) -> io::Result<Vec<(u64, Vec<u8>)>> {
    let mut number = 0;
    let mut lines: Vec<(u64, Vec<u8>)> = Vec::new();
    data.for_each_part(|bytes| {
        let last = number + memchr::memchr_iter(b'\n', bytes).count() as u64;
        if wanted.iter().any(|range| range.start <= last && number < range.end) {
            for (part, number) in bytes.split_inclusive(|&byte| byte == b'\n').zip(number..) {
                match lines.last_mut() {
                    Some((open, line)) if *open == number => {
                        line.extend_from_slice(part);
                        if line.len() > 2 * MAX_WIDTH {
                            line.drain(MAX_WIDTH..line.len() - MAX_WIDTH);
                        }
                    }
                    _ if wanted.iter().any(|range| range.contains(&number)) => {
                        lines.push((number, part.to_vec()));
                    }
                    _ => {}
                }
            }
        }
        number = last;
    })?;
    lines.iter_mut().for_each(|(_, line)| line.truncate(without_end(line).len()));
    Ok(lines)
}

fn without_end(line: &[u8]) -> &[u8] {
    line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line)
}

/// One line, short and safe for a terminal.
pub(crate) fn shown_line(line: &[u8]) -> String {
    let escaped = |part: &[u8]| {
        let part = String::from_utf8_lossy(part);
        part.split('\t').map(|field| Escaped(field).to_string()).collect::<Vec<_>>().join("\t")
    };
    if line.len() <= MAX_WIDTH {
        return escaped(line);
    }
    let (head, tail) = (&line[..MAX_WIDTH * 3 / 8], &line[line.len() - MAX_WIDTH / 8..]);
    // Half a number would be taken for a whole one, so the cuts go at spaces unless those are far.
    let head =
        &head[..memchr::memrchr(b' ', head).filter(|&at| at > MAX_WIDTH / 8).unwrap_or(head.len())];
    let tail = &tail[memchr::memchr(b' ', tail).map_or(0, |at| at + 1)..];
    format!("{} ... {}", escaped(head), escaped(tail))
}

/// How a run ended, for a run that did not end well.
pub(crate) fn ending(Execution { ending, usage, .. }: &Execution, limits: Limits) -> String {
    match ending {
        Ending::Exited(code) => format!("exit status {code}"),
        Ending::Crashed(crash) => crash.to_string(),
        Ending::Flooded => format!("more than {} bytes on standard output", limits.output),
        Ending::OutOfMemory => {
            format!("more than {} of memory", mebibytes(limits.memory.unwrap_or_default()))
        }
        Ending::TimedOut | Ending::Cancelled => {
            // A run may be given more than the limit, so its own times are worded apart from that.
            let times = usage.cpu_time.map(|cpu| {
                format!("; ended after {}, with {} of CPU time", time(usage.wall_time), time(cpu))
            });
            format!("still running after {:?}{}", limits.time, times.unwrap_or_default())
        }
    }
}

pub(crate) fn time(time: Duration) -> String {
    match time.as_millis() {
        milliseconds @ ..1000 => format!("{milliseconds} ms"),
        _ => format!("{:.2} s", time.as_secs_f64()),
    }
}

pub(crate) fn mebibytes(bytes: u64) -> String {
    format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20))
}
