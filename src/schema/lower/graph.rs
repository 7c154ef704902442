//! Lowers `tree` and `graph`.

use super::Lowerer;
use super::block::BlockKind;
use crate::schema::mistake::{Mistake, Span, nearest};
use crate::schema::syntax::{Ast, AstKind, Body};
use crate::schema::{Graph, GraphOptions, Item, Node, Range};

pub(super) const OPTIONS: [&str; 7] =
    ["directed", "loops", "multi", "connected", "acyclic", "ordered", "bipartite"];

const TREE_HELP: &str = "the options of a tree are rooted and ordered, as in tree(1..n, rooted)";

impl<'a> Lowerer<'a> {
    pub fn graph(
        &mut self,
        is_tree: bool,
        arguments: &[Ast<'a>],
        body: &Body<'a>,
        span: Span,
    ) -> Result<Graph, Mistake> {
        let usage = || match is_tree {
            true => Mistake::new(span, "a tree takes the range of its vertices")
                .help("write tree(1..n), or with options tree(1..n, rooted)"),
            false => Mistake::new(
                span,
                "a graph takes the range of its vertices and the number of edges",
            )
            .help("write graph(1..n, m), or with options graph(1..n, m, connected)"),
        };
        let [Ast { kind: AstKind::Range(low, high), .. }, rest @ ..] = arguments else {
            return Err(usage());
        };
        let vertices = Range { low: self.integer(low)?, high: self.integer(high)? };
        let (edges, options) = match rest {
            options if is_tree => (None, tree_options(options)?),
            [edges, options @ ..] if !self.is_option(edges) => {
                (Some(self.integer(edges)?), graph_options(options)?)
            }
            _ => return Err(usage()),
        };
        let ends = self.edge_ends(span);
        let body = self.block(body, BlockKind::Edges, span)?;
        self.define_edge_ends(&ends, &body);
        let is_end = |item: &Item, name| {
            item.variable.is_some_and(|id| self.schema.variables[id].name == name)
                && item.kind.range() == Some(&vertices)
        };
        if let [Node::Line(items), ..] = &body.alternatives[0].nodes[..]
            && let [u, v, ..] = &items[..]
            && is_end(u, "u")
            && is_end(v, "v")
        {
            return Err(Mistake::new(u.span.to(v.span), "an edge's ends are implied").help(
                "list only what follows them; if the line has two more vertices, rename these",
            ));
        }
        Ok(Graph { vertices, edges, options, ends, body, span })
    }

    fn is_option(&self, ast: &Ast<'a>) -> bool {
        ast.name().is_some_and(|name| OPTIONS.contains(&name.text) && self.resolve(name).is_err())
    }
}

fn tree_options(words: &[Ast<'_>]) -> Result<GraphOptions, Mistake> {
    let mut options = GraphOptions { connected: true, acyclic: true, ..GraphOptions::default() };
    for ast in words {
        match ast.name().map_or("", |name| name.text) {
            "rooted" => options.rooted = true,
            "ordered" => options.ordered = true,
            _ => {
                return Err(
                    Mistake::new(ast.span, "this is not an option of a tree").help(TREE_HELP)
                );
            }
        }
    }
    Ok(options)
}

fn graph_options(words: &[Ast<'_>]) -> Result<GraphOptions, Mistake> {
    let mut options = GraphOptions::default();
    for ast in words {
        let word = ast.name().map_or("", |name| name.text);
        *match word {
            "directed" => &mut options.directed,
            "loops" => &mut options.loops,
            "multi" => &mut options.multi,
            "connected" => &mut options.connected,
            "acyclic" => &mut options.acyclic,
            "ordered" => &mut options.ordered,
            "bipartite" => &mut options.bipartite,
            _ => {
                let help = match (word, nearest(word, OPTIONS)) {
                    ("undirected" | "simple", _) => {
                        "a graph is that unless an option says otherwise".into()
                    }
                    ("weighted", _) => "a weight is an item: graph(1..n, m){ w=1..9 }".into(),
                    ("rooted", _) => "write tree(1..n, rooted)".into(),
                    ("dag", _) => "write directed, acyclic".into(),
                    (_, Some(option)) => format!("did you mean `{option}`?"),
                    _ => format!("the options are {}", OPTIONS.join(", ")),
                };
                return Err(Mistake::new(ast.span, "this is not an option of a graph").help(help));
            }
        } = true;
    }
    Ok(options)
}
