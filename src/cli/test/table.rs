//! Prints the results of `test`, as a table or as JSON lines.

use std::path::Path;

use anstyle::Style;
use serde_json::Value;

use super::run::{Cell, Grade, Results, Row};
use crate::base::escape::Escaped;
use crate::base::text::counted;
use crate::cli::input_path::InputPath;
use crate::cli::judging::wording::usage_fields;
use crate::judge::show::{BAD, DOUBTFUL, GOOD, mebibytes, time};

/// This many failures are shown with their inputs and outputs. The others get a line each.
const DETAILED: usize = 3;

/// The table, the reason for each failure, and the totals if `is_whole`.
pub(super) fn text(results: &Results, is_whole: bool) -> String {
    let mut paragraphs = vec![table(results)];
    let (mut detailed, mut brief) = (0, String::new());
    for Row { input, cells } in &results.rows {
        // Among several solutions, the table is enough to show which one fails where.
        let Some(cell) = cells.first().filter(|cell| cell.is_about_test || results.is_single())
        else {
            continue;
        };
        let Cell { grade: Grade::Failed, verdict, message, details, .. } = cell else { continue };
        let line = format!("{}: {BAD}{verdict}{BAD:#}: {message}\n", InputPath(input));
        if !details.is_empty() && detailed < DETAILED {
            detailed += 1;
            paragraphs.extend([line, details.clone()]);
        } else {
            brief += &line;
        }
    }
    paragraphs.extend((!brief.is_empty()).then_some(brief));
    if is_whole {
        paragraphs
            .push((0..results.solutions.len()).map(|column| total(results, column)).collect());
    }
    paragraphs.join("\n")
}

/// An error for each cause that has left runs without a verdict, which names the first such test.
pub(super) fn unjudged(results: &Results) -> Vec<String> {
    let mut causes: Vec<(&Cell, Vec<&Path>)> = Vec::new();
    for Row { input, cells } in &results.rows {
        for cell in cells.iter().filter(|it| matches!(it.grade, Grade::Unjudged | Grade::Error)) {
            match causes.iter_mut().find(|(first, _)| first.message == cell.message) {
                Some((_, inputs)) if inputs.last() == Some(&&**input) => {}
                Some((_, inputs)) => inputs.push(input),
                None => causes.push((cell, vec![input])),
            }
        }
    }
    let error = |(index, (cell, inputs)): (usize, (&Cell, Vec<&Path>))| {
        let tests = match inputs.len() {
            1 => format!("{} is", InputPath(inputs[0])),
            count => format!("{} and {} more are", InputPath(inputs[0]), count - 1),
        };
        let details = if index < DETAILED { &cell.details[..] } else { "" };
        format!("{tests} unjudged: {}\n\n{details}", cell.message)
    };
    causes.into_iter().enumerate().map(error).collect()
}

fn style(grade: Grade) -> Style {
    match grade {
        Grade::Passed => GOOD,
        Grade::Failed => BAD,
        Grade::Unjudged | Grade::Error => DOUBTFUL,
    }
}

/// A row for each test. Each solution has three columns: its verdict, CPU time and peak memory.
fn table(results: &Results) -> String {
    let plain = |text: String| (text, Style::new());
    let mut header = vec![plain("test".into())];
    for solution in &results.solutions {
        header.extend(
            [Escaped(&solution.text).to_string(), "CPU".into(), "memory".into()].map(plain),
        );
    }
    let mut lines = vec![header];
    for Row { input, cells } in &results.rows {
        let mut line = vec![plain(InputPath(input).to_string())];
        for Cell { grade, verdict, usage, .. } in cells {
            let cpu_time = usage.and_then(|usage| usage.cpu_time).map(time);
            let memory = usage.and_then(|usage| usage.peak_memory).map(mebibytes);
            line.push((verdict.to_string(), style(*grade)));
            line.extend([cpu_time, memory].map(|figure| plain(figure.unwrap_or("-".into()))));
        }
        lines.push(line);
    }
    let width = |column: usize| {
        let fields = lines.iter().filter_map(|line| line.get(column));
        fields.map(|(text, _)| text.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<_> = (0..lines[0].len()).map(width).collect();
    let mut table = String::new();
    for line in &lines {
        for (column, ((text, style), &width)) in line.iter().zip(&widths).enumerate() {
            table += &match column {
                0 => format!("{text:width$}"),
                _ if column % 3 == 1 => format!("   {style}{text:width$}{style:#}"),
                _ => format!("  {text:>width$}"),
            };
        }
        table.push('\n');
    }
    table
}

/// `sol.cpp: passed 1 of 3 tests; wrong answer on 2`.
fn total(results: &Results, column: usize) -> String {
    let cells: Vec<_> = results.rows.iter().map(|row| &row.cells[column]).collect();
    let count = |verdict| cells.iter().filter(|cell| cell.verdict == verdict).count();
    let style = style(cells.iter().map(|cell| cell.grade).max().unwrap_or(Grade::Passed));
    let (name, all) =
        (Escaped(&results.solutions[column].text), counted(cells.len() as u64, "test"));
    let mut line = format!("{name}: {style}passed {} of {all}{style:#}", count("ok"));
    let mut named = vec!["ok"];
    for cell in &cells {
        if !named.contains(&cell.verdict) {
            named.push(cell.verdict);
            line += &format!("; {} on {}", cell.verdict, count(cell.verdict));
        }
    }
    line + "\n"
}

/// An object for each run.
pub(super) fn json_lines(results: &Results) -> String {
    let mut text = String::new();
    for Row { input, cells } in &results.rows {
        for (cell, solution) in cells.iter().zip(&results.solutions) {
            let fields = [
                ("test", input.to_string_lossy().into()),
                ("solution", solution.text.as_str().into()),
                ("verdict", cell.verdict.into()),
                ("message", (!cell.message.is_empty()).then_some(cell.message.as_str()).into()),
            ];
            let object: Value = fields.into_iter().chain(usage_fields(cell.usage)).collect();
            text += &format!("{object}\n");
        }
    }
    text
}
