//! Builds trees and graphs in time and memory that are linear in their edges.
//!
//! A graph is a spanning tree, if it needs one, and then edges that its shape proposes. Those
//! that the options forbid are rejected. If too few are left for that to be quick, the rest come
//! from a list of all unused pairs.

use std::collections::HashSet;

use super::sequence::{self, FastHash};
use super::shape::{Shape, sequence_shapes};
use super::tree::Tree;
use crate::base::number::Interval;
use crate::base::rng::Rng;
use crate::schema::GraphOptions;

/// The vertices that edges touch are numbered in 32 bits.
pub(crate) const MAX_EDGES: u64 = (u32::MAX / 2) as u64;

/// An upper bound on the memory that an edge takes while its graph is built.
pub(crate) const BYTES_PER_EDGE: u64 = 80;

/// After this many rejections in a row, a shape has no more edges to offer.
const MAX_REJECTIONS: u32 = 32;

/// Where the edges that are not in the spanning tree go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Placement {
    Anywhere,
    /// Between vertices whose numbers are at most this far apart, which keeps distances long.
    Near(u32),
    /// From one of this many vertices.
    Hubs(u32),
    /// Between an even and an odd vertex.
    Bipartite,
    /// Within runs of this many vertices.
    Components(u32),
    /// Among the first vertices, this many.
    Clique(u32),
    /// One closes the spanning path, and the others are its chords.
    Cycle,
}

pub(crate) struct EdgeList {
    pub edges: Vec<[u32; 2]>,
    /// The label of each vertex that `edges` may name.
    pub labels: Vec<i128>,
}

/// A graph that can exist: the caller has checked its number of edges.
pub(crate) struct GraphRequest {
    pub labels: Interval<i128>,
    pub edges: u32,
    pub options: GraphOptions,
    pub shape: Option<Shape>,
    /// Whether labels, edges and endpoints may stay in the order in which they were built.
    pub may_keep_order: bool,
}

struct GraphBuilder {
    vertices: u32,
    options: GraphOptions,
    edges: Vec<[u32; 2]>,
    used: HashSet<u64, FastHash>,
    /// For a bipartite graph, each vertex's colour. Otherwise it is empty.
    colours: Vec<bool>,
}

impl GraphOptions {
    pub(in crate::schema::generate) fn allows_loops(self) -> bool {
        self.loops && !self.acyclic && !self.bipartite
    }

    /// Whether `u v` and `v u` are different edges that may both be there.
    pub(in crate::schema::generate) fn has_both_directions(self) -> bool {
        self.directed && !self.acyclic && !self.ordered
    }
}

impl GraphRequest {
    pub fn build(&self, rng: &mut Rng) -> EdgeList {
        let GraphRequest { options, shape, .. } = *self;
        let all = self.labels.high.abs_diff(self.labels.low).saturating_add(1);
        // The edges can touch at most twice as many vertices. Any others are isolated, and take no
        // memory.
        let mut vertices = all.min((2 * u128::from(self.edges)).max(1)) as u32;
        let extra = Placement::choose(shape, vertices, self.edges, rng);
        let is_forest = options.acyclic && !options.directed;
        let has_tree = match shape {
            _ if options.connected || is_forest => true,
            Some(Shape::Path | Shape::Star | Shape::Caterpillar | Shape::Binary) => true,
            _ if matches!(extra, Placement::Components(_) | Placement::Clique(_)) => false,
            _ => extra == Placement::Cycle || shape.is_none() && rng.one_in(2),
        };
        if extra == Placement::Cycle
            && !options.acyclic
            && !options.connected
            && self.edges >= 3 + u32::from(options.bipartite)
        {
            vertices = vertices.min(self.edges);
        } else if has_tree && !matches!(extra, Placement::Components(_)) {
            vertices = vertices.min(self.edges + 1);
        }

        let edges = Vec::with_capacity(self.edges.max(vertices) as usize);
        let mut builder = GraphBuilder {
            vertices,
            options,
            edges,
            used: HashSet::default(),
            colours: Vec::new(),
        };
        if has_tree {
            builder.add_tree(shape, extra, self.edges, rng);
        } else if options.bipartite {
            builder.colour_at_random(self.edges, rng);
        }
        if builder.edges.len() < self.edges as usize {
            // Loops and repeats are rare among random edges, so some graphs get them on purpose.
            let is_mixed = shape.is_none() && extra == Placement::Anywhere;
            let odd_in_16 = if is_mixed { rng.pick(&[0, 0, 1, 4]) } else { 0 };
            builder.add_extra(extra, self.edges as usize, odd_in_16, rng);
        }
        let mut graph = EdgeList {
            edges: builder.edges,
            labels: sequence::increasing(self.labels, vertices.into(), rng),
        };
        self.shuffle(&mut graph, rng);
        graph
    }

    fn shuffle(&self, EdgeList { edges, labels }: &mut EdgeList, rng: &mut Rng) {
        // Some bugs need a long path in order, as a union-find without ranks does.
        let keeps_order = self.may_keep_order && rng.one_in(4);
        let [keeps_labels, keeps_edges, keeps_ends] =
            [(); 3].map(|()| keeps_order && !rng.one_in(4));
        let GraphOptions { directed, ordered, rooted, .. } = self.options;
        // As built, each parent comes before its children.
        if !(keeps_labels || rooted && ordered) {
            // Solutions start at the first vertex, so it is often the root.
            let fixed = usize::from(rooted || self.may_keep_order && rng.one_in(3));
            rng.shuffle(&mut labels[fixed..]);
        }
        if !keeps_edges {
            rng.shuffle(edges);
        }
        if ordered {
            edges
                .iter_mut()
                .for_each(|edge| edge.sort_unstable_by_key(|&end| labels[end as usize]));
        } else if !(directed || rooted || keeps_ends) {
            edges.iter_mut().for_each(|edge| *edge = either_way(*edge, rng));
        }
    }
}

impl Placement {
    fn choose(shape: Option<Shape>, vertices: u32, edges: u32, rng: &mut Rng) -> Placement {
        let few = 2 + rng.skewed(vertices.isqrt().into()) as u32;
        // A component must be larger than the mean degree, or it could not hold its edges.
        let degree = (2 * u64::from(edges) / u64::from(vertices)) as u32;
        let components =
            Placement::Components(degree.saturating_add(few).min(vertices.div_ceil(2)));
        let clique = Placement::Clique(vertices.min((2 * edges).isqrt() + 2));
        match shape {
            Some(Shape::Path) => Placement::Near(degree.saturating_add(2)),
            Some(Shape::Star) => Placement::Hubs(degree.saturating_add(1)),
            Some(Shape::Dense) => clique,
            Some(Shape::Cycle) => Placement::Cycle,
            Some(Shape::Components) => components,
            Some(Shape::Random | Shape::Sparse | Shape::Caterpillar | Shape::Binary)
            | Some(sequence_shapes!()) => Placement::Anywhere,
            None => rng.weighted(&[
                (6, Placement::Anywhere),
                (2, Placement::Near(degree.saturating_add(few))),
                (1, Placement::Hubs(few)),
                (1, Placement::Bipartite),
                (2, components),
                (1, clique),
                (2, Placement::Cycle),
            ]),
        }
    }

    /// The second vertex may be past the last.
    #[inline]
    fn propose(self, vertices: u32, rng: &mut Rng) -> [u32; 2] {
        let mut below = |count: u32| rng.below(count.into()) as u32;
        let from = below(vertices);
        match self {
            Placement::Anywhere | Placement::Cycle => [from, below(vertices)],
            Placement::Near(radius) => [from, from.saturating_add(1 + below(radius))],
            Placement::Hubs(hubs) => [from, below(hubs)],
            Placement::Bipartite => [from, below(vertices) & !1 | !from & 1],
            Placement::Components(size) => [from, (from - from % size).saturating_add(below(size))],
            Placement::Clique(size) => [from % size, below(size)],
        }
    }
}

impl GraphBuilder {
    /// Adds a spanning tree, or `limit` of its edges.
    fn add_tree(&mut self, shape: Option<Shape>, extra: Placement, limit: u32, rng: &mut Rng) {
        let is_only_tree = limit < self.vertices;
        let tree = match extra {
            _ if is_only_tree && self.options.connected => Tree::choose(shape, self.vertices, rng),
            Placement::Cycle | Placement::Bipartite => Tree::Path,
            _ => Tree::choose(shape, self.vertices, rng),
        };
        self.edges.extend(tree.edges(self.vertices, rng));
        if self.options.bipartite && !self.colour_by_depth(limit) {
            // A tree with many leaves has too few vertices of one colour for the other edges.
            self.edges = Tree::Path.edges(self.vertices, rng).collect();
            self.colour_by_depth(limit);
        }
        if self.edges.len() > limit as usize {
            rng.shuffle(&mut self.edges);
            self.edges.truncate(limit as usize);
        }
        if self.options.directed && extra != Placement::Cycle && shape.is_none() && rng.one_in(2) {
            // Otherwise the root would always reach every vertex.
            let mut order: Vec<u32> = (0..self.vertices).collect();
            rng.shuffle(&mut order);
            for edge in &mut self.edges {
                let [from, to] = edge.map(|vertex| order[vertex as usize]);
                *edge = [from.min(to), from.max(to)];
            }
            for (&vertex, colour) in order.iter().zip(self.colours.clone()) {
                self.colours[vertex as usize] = colour;
            }
        }
    }

    /// Colours the spanning tree, and says whether that leaves room for `edges`.
    fn colour_by_depth(&mut self, edges: u32) -> bool {
        self.colours = vec![false; self.vertices as usize];
        for &[parent, child] in &self.edges {
            self.colours[child as usize] = !self.colours[parent as usize];
        }
        self.has_room(self.colours.iter().filter(|&&colour| colour).count() as u64, edges)
    }

    fn colour_at_random(&mut self, edges: u32, rng: &mut Rng) {
        let half = u64::from(self.vertices / 2);
        let few = Some(rng.skewed(half.into()) as u64).filter(|&few| self.has_room(few, edges));
        let count = few.filter(|_| rng.one_in(2)).unwrap_or(half);
        self.colours = (0..self.vertices).map(|vertex| u64::from(vertex) < count).collect();
        rng.shuffle(&mut self.colours);
    }

    /// Whether a bipartite graph with `count` vertices of one colour can have that many edges.
    fn has_room(&self, count: u64, edges: u32) -> bool {
        let pairs = count * (u64::from(self.vertices) - count);
        let directions = 1 + u64::from(self.options.has_both_directions());
        pairs * directions >= u64::from(edges) || self.options.multi && pairs > 0
    }

    /// Adds edges until there are `total`. Of every 16, `odd_in_16` are tried as a loop or a repeat.
    fn add_extra(&mut self, extra: Placement, total: usize, odd_in_16: u64, rng: &mut Rng) {
        if !self.options.multi {
            self.used.reserve(total);
            for at in 0..self.edges.len() {
                self.used.insert(self.key(self.edges[at]));
            }
        }
        if extra == Placement::Cycle {
            self.add([self.vertices - 1, 0]);
        }
        let mut rejections = 0;
        while self.edges.len() < total && rejections < MAX_REJECTIONS {
            let mut edge = either_way(extra.propose(self.vertices, rng), rng);
            if odd_in_16 > 0 && !self.edges.is_empty() && rng.below(16) < odd_in_16 {
                let earlier = either_way(rng.pick(&self.edges), rng);
                edge = rng.pick(&[earlier, [edge[0]; 2]]);
            }
            rejections = if self.add(edge) { 0 } else { rejections + 1 };
        }
        if self.edges.len() < total {
            self.add_anywhere(total, rng);
        }
    }

    fn add_anywhere(&mut self, total: usize, rng: &mut Rng) {
        // Each edge joins a vertex of the first list to one of the second.
        let [starts, ends] = [false, true].map(|colour| -> Vec<u32> {
            let fits =
                |&vertex: &u32| self.colours.get(vertex as usize).is_none_or(|&own| own == colour);
            (0..self.vertices).filter(fits).collect()
        });
        let pairs = starts.len() as u64 * ends.len() as u64;
        if self.options.multi || pairs / 4 >= total as u64 {
            while self.edges.len() < total {
                self.add(either_way([rng.pick(&starts), rng.pick(&ends)], rng));
            }
            return;
        }
        let is_listed = |&[from, to]: &[u32; 2]| self.options.bipartite || from <= to;
        let pairs = starts.iter().flat_map(|&from| ends.iter().map(move |&to| [from, to]));
        let mut unused = Vec::new();
        for [from, to] in pairs.filter(is_listed) {
            let directions = 1 + usize::from(self.options.has_both_directions() && from != to);
            let edges = [[from.min(to), from.max(to)], [from.max(to), from.min(to)]]
                .into_iter()
                .take(directions);
            unused.extend(
                edges.filter(|&edge| self.allows(edge) && !self.used.contains(&self.key(edge))),
            );
        }
        rng.shuffle(&mut unused);
        self.edges.extend(&unused[..total - self.edges.len()]);
    }

    /// Adds the edge if the options allow it.
    #[inline]
    fn add(&mut self, [from, to]: [u32; 2]) -> bool {
        // The numbers of the vertices are a topological order.
        let edge = if self.options.acyclic { [from.min(to), from.max(to)] } else { [from, to] };
        let is_added =
            self.allows(edge) && (self.options.multi || self.used.insert(self.key(edge)));
        if is_added {
            self.edges.push(edge);
        }
        is_added
    }

    fn allows(&self, [from, to]: [u32; 2]) -> bool {
        let colour = |vertex: u32| self.colours.get(vertex as usize);
        from.max(to) < self.vertices
            && (from != to || self.options.allows_loops())
            && (!self.options.bipartite || colour(from) != colour(to))
    }

    /// Equal for edges that repeat each other.
    fn key(&self, [from, to]: [u32; 2]) -> u64 {
        let (from, to) = if self.options.has_both_directions() {
            (from, to)
        } else {
            (from.min(to), from.max(to))
        };
        u64::from(from) << 32 | u64::from(to)
    }
}

#[inline(always)]
fn either_way(edge: [u32; 2], rng: &mut Rng) -> [u32; 2] {
    let first = (rng.word() & 1) as usize;
    [edge[first], edge[1 - first]]
}
