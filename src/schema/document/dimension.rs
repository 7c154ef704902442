//! Dimensions: what one count counts.
//!
//! In `n=1..9; a[n]=0..5; tree(1..n); v=1..n`, the dimension of `n` has a *position* for each
//! element of `a` and vertex of the tree. The endpoints and `v` are *references* to positions.
//! Removing a position removes it from all these lists, lowers `n`, and renumbers the references.

use std::ops::Range;

use super::{Choice, DimensionId, Document, Field, ListId};

pub(crate) struct Dimension {
    pub count: Choice,
    /// How many positions there are.
    pub len: usize,
    /// How many positions go if the count falls by one: 2 for `a[2*n]`.
    pub step: usize,
    /// How many positions can go before the count is at its lower bound.
    pub spare: usize,
    pub references: Vec<Reference>,
    pub axis: Axis,
    dependents: Vec<Dependent>,
}

/// Under `where n%k==0`, the `n` elements of an array are a table with rows of `k`. Only whole rows
/// and columns can be removed from it, so those are its two dimensions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Axis {
    /// Not a table.
    Plain,
    /// The count is `n`.
    Rows { width: usize },
    /// The count is `k`, and `total` is `n`.
    Columns { total: Choice, height: usize },
}

/// A choice whose value stands for a position of a dimension.
#[derive(Clone, Copy)]
pub(crate) struct Reference {
    pub choice: Choice,
    pub position: usize,
    /// The innermost list that holds the choice but not the count, and the element of it.
    pub container: Option<(ListId, usize)>,
    /// The position of that element, if it is in this dimension, as in a parent array.
    pub from: Option<usize>,
}

/// A list whose length depends on a count, or a graph whose number of vertices does.
#[derive(Clone, Copy)]
pub(crate) struct Dependent {
    pub list: ListId,
    pub len: usize,
    pub(super) dependency: Dependency,
}

/// How a length depends on the choice `count`.
#[derive(Clone, Copy)]
pub(super) struct Dependency {
    pub count: Choice,
    /// By how much the length falls if `count` falls by one. At least 1.
    pub step: usize,
    pub alignment: Alignment,
}

/// Which positions a list's elements have, if it has fewer than its dimension.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Alignment {
    /// The last element is at the last position: `a[n]`, `p[i=2..n]`.
    End,
    /// The first element is at the first position: `a[i]` in the round `i` of `n`.
    Start,
    /// The positions are the vertices of the graph whose edges are the list.
    Vertices,
}

impl Dependency {
    /// As that of `a[n]` on `n`.
    pub fn direct(count: Choice) -> Dependency {
        Dependency { count, step: 1, alignment: Alignment::End }
    }
}

/// A graph can have far more vertices than the input has choices. With this many more, they are left
/// to the passes that lower values.
const MAX_UNWRITTEN: usize = 1 << 20;

impl Document<'_> {
    /// In the order of their counts, so that editing one does not move those before it.
    pub fn dimensions(&self) -> &[Dimension] {
        self.dimensions.get_or_init(|| find(self))
    }

    /// How many positions a dimension has. An edit may have removed it, and then it has none.
    pub fn len_of(&self, id: DimensionId) -> usize {
        self.dimensions().get(id).map_or(0, |dimension| dimension.len)
    }

    /// The characters of the string whose own length is the count of `dimension`.
    pub fn string(&self, dimension: &Dimension) -> Option<Range<Choice>> {
        let is_string = matches!(self.domain(dimension.count).field, Field::Length(_));
        is_string.then(|| self.lists[dimension.dependents[0].list].all_choices())
    }

    /// The dimension that `choice` is the count of.
    pub fn counted_by(&self, choice: Choice) -> Option<&Dimension> {
        let all = self.dimensions();
        all.binary_search_by_key(&choice, |dimension| dimension.count).ok().map(|at| &all[at])
    }
}

fn find(document: &Document<'_>) -> Vec<Dimension> {
    let mut dependents = document.dependents.clone();
    dependents.sort_by_key(|dependent| (dependent.dependency.count, dependent.list));
    let by_count = dependents.chunk_by(|a, b| a.dependency.count == b.dependency.count);
    let mut all: Vec<_> =
        by_count.filter_map(|dependents| Dimension::new(document, dependents)).collect();
    let mut columns = Vec::new();
    for &[total, width] in &document.divisions {
        let place = |choice| all.binary_search_by_key(&choice, |one: &Dimension| one.count);
        if let (Ok(rows), Err(_)) = (place(total), place(width)) {
            columns.extend(all[rows].split_into_table(document, width));
        }
    }
    all.extend(columns);
    all.sort_by_key(|dimension| dimension.count);

    let counted_by =
        |all: &[Dimension], choice| all.binary_search_by_key(&choice, |one| one.count).ok();
    for choice in document.choices() {
        let Some(upper_bound) = document.domain(choice).upper_bound else { continue };
        // In `r=1..n l=1..r`, both are positions.
        let owner = counted_by(&all, upper_bound.choice)
            .or_else(|| counted_by(&all, document.domain(upper_bound.choice).upper_bound?.choice));
        let position = document.values[choice]
            .checked_sub(upper_bound.first)
            .and_then(|at| at.try_into().ok());
        if let (Some(owner), Some(position), None) = (owner, position, counted_by(&all, choice)) {
            let dimension = &mut all[owner];
            if matches!(dimension.axis, Axis::Rows { width: 2.. }) {
                continue;
            }
            let container = document.element_of(choice);
            let container =
                container.filter(|&(list, _)| document.lists[list].start.choice > dimension.count);
            let from = container
                .filter(|&(list, _)| document.lists[list].graph.is_none())
                .and_then(|(list, element)| dimension.position_of(list, element));
            dimension.references.push(Reference { choice, position, container, from });
        }
    }
    all
}

impl Dimension {
    fn new(document: &Document<'_>, dependents: &[Dependent]) -> Option<Dimension> {
        let count = dependents[0].dependency.count;
        let step = dependents.iter().map(|dependent| dependent.dependency.step).min()?;
        let lens = dependents
            .iter()
            .filter(|dependent| dependent.dependency.step == step)
            .map(|dependent| dependent.len);
        let mut len = lens.max()?;
        // The first vertex has no element in `p[n-1]`.
        if step == 1 && document.values[count] == len as i128 + 1 {
            len = len.saturating_add(1);
        }
        // With `a[k-2]` empty, the elements of `b[2*k]` would have no position to be at.
        if len == 0 && dependents.iter().any(|dependent| dependent.len > 0) {
            return None;
        }
        let above_bound = document.values[count].abs_diff(document.domain(count).low);
        let spare = above_bound.saturating_mul(step as u128).min(len as u128) as usize;
        let (dependents, references) = (dependents.to_vec(), Vec::new());
        (len <= document.element_count + MAX_UNWRITTEN).then_some(Dimension {
            count,
            len,
            step,
            spare,
            dependents,
            references,
            axis: Axis::Plain,
        })
    }

    /// Makes this the dimension of a table's rows, and returns that of its columns.
    fn split_into_table(&mut self, document: &Document<'_>, count: Choice) -> Option<Dimension> {
        let width = usize::try_from(document.values[count]).ok().filter(|&width| width > 0)?;
        let is_whole = |dependent: &Dependent| {
            dependent.dependency.alignment == Alignment::End
                && dependent.len as i128 == document.values[self.count]
        };
        let height = self.len / width;
        if self.axis != Axis::Plain || height == 0 || !self.dependents.iter().all(is_whole) {
            return None;
        }
        let above_bound = document.values[count].abs_diff(document.domain(count).low.max(1));
        let columns = Dimension {
            count,
            len: width,
            step: 1,
            spare: (self.spare / height).min(above_bound as usize),
            dependents: self.dependents.clone(),
            references: Vec::new(),
            axis: Axis::Columns { total: self.count, height },
        };
        (self.len, self.spare, self.axis) = (height, self.spare / width, Axis::Rows { width });
        Some(columns)
    }

    /// The position of an element of one of its lists.
    pub fn position(&self, dependent: &Dependent, element: usize) -> usize {
        match (self.axis, dependent.dependency.alignment) {
            (Axis::Rows { width }, _) => element / width,
            (Axis::Columns { .. }, _) => element % self.len,
            _ if dependent.dependency.step != self.step => {
                (element as u128 * self.len as u128 / dependent.len as u128) as usize
            }
            (_, Alignment::End) => self.len - dependent.len + element,
            (_, Alignment::Start | Alignment::Vertices) => element,
        }
    }

    pub fn position_of(&self, list: ListId, element: usize) -> Option<usize> {
        let later =
            &self.dependents[self.dependents.partition_point(|dependent| dependent.list < list)..];
        let mut own = later.iter().take_while(|dependent| dependent.list == list);
        own.find(|dependent| dependent.dependency.alignment != Alignment::Vertices)
            .map(|own| self.position(own, element))
    }

    /// The lists whose elements are at its positions.
    pub fn lists(&self) -> impl Iterator<Item = &Dependent> {
        self.dependents
            .iter()
            .filter(|dependent| dependent.dependency.alignment != Alignment::Vertices)
    }

    /// The edge lists of the graphs whose vertices are its positions.
    pub fn graphs(&self) -> impl Iterator<Item = ListId> {
        let graphs = self
            .dependents
            .iter()
            .filter(|dependent| dependent.dependency.alignment == Alignment::Vertices);
        graphs.map(|dependent| dependent.list)
    }

    /// Whether some of its own elements refer to its positions.
    pub fn refers_to_itself(&self) -> bool {
        self.references.iter().any(|reference| reference.from.is_some())
    }
}
