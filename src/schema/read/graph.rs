//! Reads the ends of a tree's or a graph's edges. Only strict reading checks their values.

use super::edges::Defect;
use super::explain::Label;
use super::pass::{Flow, Halt, Pass};
use super::tape::Place;
use crate::base::error::Position;
use crate::base::number::Interval;
use crate::schema::{EvalError, Graph, GraphOptions, State};

impl<'a> Pass<'_, 'a> {
    /// Returns the number of edges.
    pub fn begin_graph(&mut self, graph: &'a Graph, state: &State<'a>) -> Flow<u64> {
        let failed = |error| self.failed(graph.span, error, state);
        let (low, high) = match &graph.edges {
            Some(_) if !self.plan.is_strict => (0, 0),
            _ => state.range(&graph.vertices).map_err(failed)?,
        };
        let to_connect = high.saturating_sub(low);
        let count = graph.edges.as_ref().map_or(Ok(to_connect), |edges| state.number(edges));
        let (count, written) = (count.map_err(failed)?, || self.source(graph.span));
        let why = match graph.edges {
            None if count < 0 => format!("`{}` has no vertex", written()),
            _ if count < 0 => return Err(failed(EvalError::NegativeCount)),
            _ if graph.options.connected && count < to_connect => format!(
                "`{}` has too few edges, {count}, to connect the vertices {low}..{high}",
                written()
            ),
            _ => {
                if self.plan.is_strict {
                    self.cursor.edges.start(graph.options, Interval::new(low, high), count);
                }
                return Ok(count.try_into().unwrap_or(u64::MAX));
            }
        };
        Err(self.fault_in_line(why))
    }

    #[inline(always)]
    pub fn endpoint(&mut self, graph: &'a Graph, end: usize) -> Flow {
        let label = Label::Vertex(end);
        self.seek(label)?;
        if !self.plan.is_strict {
            return self.skip_number(label);
        }
        let vertices = self.cursor.edges.vertices();
        let to = match self.value(0, false) {
            Ok(value) if vertices.contains(value) => value,
            found => return Err(self.wrong_number(label, found, vertices, 0)),
        };
        let from = std::mem::replace(&mut self.cursor.last_vertex, to);
        if end == 1 {
            if !is_allowed(graph.options, from, to) {
                let position =
                    Position { column: 1, ..self.tape.position(Place::Token(self.cursor.token)) };
                let what = if from == to { "is a loop" } else { "has its greater end first" };
                return Err(self.fault(position, format!("the edge {from} {to} {what}")));
            }
            self.cursor.edges.push(from, to).map_err(|error| self.failed_aggregate(error))?;
        }
        self.cursor.token += 1;
        Ok(())
    }

    pub fn end_graph(&mut self) -> Flow {
        match self.plan.is_strict.then(|| self.cursor.edges.defect()) {
            None | Some(Ok(None)) => Ok(()),
            Some(Ok(Some(defect))) => Err(self.defective(defect)),
            Some(Err(error)) => Err(self.failed_aggregate(error)),
        }
    }

    /// Each edge is one line, and the last one has just been read.
    #[cold]
    fn defective(&self, defect: Defect) -> Halt {
        let edges = &self.cursor.edges;
        let line = |edge: usize| self.last_line() + 1 + edge as u64 - edges.len() as u64;
        let (edge, what) = match defect {
            Defect::Repeat { edge, earlier } => {
                (edge, format!("repeats the one on line {}", line(earlier)))
            }
            Defect::Cycle { edge } => (edge, "closes a cycle".into()),
            Defect::OddCycle { edge } => {
                (edge, "closes a cycle of odd length, so the graph is not bipartite".into())
            }
            Defect::ParentOfRoot { edge } => (edge, "gives the root a parent".into()),
            Defect::SecondParent { edge, earlier } => {
                (edge, format!("gives its child another parent than line {} does", line(earlier)))
            }
            Defect::Apart([first, second]) => {
                let why = format!("the graph is not connected: no path joins {first} and {second}");
                return self.fault_in_line(why);
            }
        };
        let [from, to] = edges.labels(edge);
        self.fault(Position { line: line(edge), column: 1 }, format!("the edge {from} {to} {what}"))
    }
}

/// Whether the options allow this edge, whatever the others are.
#[inline(always)]
pub(super) fn is_allowed(options: GraphOptions, from: i128, to: i128) -> bool {
    match from == to {
        true => options.loops && !options.acyclic && !options.bipartite,
        false => from < to || !options.ordered,
    }
}
