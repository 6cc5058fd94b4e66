//! The one best-first search. Its caller offers each node's neighbours, so it serves as Dijkstra's search, as A* and as
//! a greedy search, on any graph.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::{Cell, Paged};

/// The cheapest way to a node so far.
#[derive(Clone, Copy, Debug)]
pub struct Label<Node> {
    cost: f64,
    from: Option<Node>,
    is_waiting: bool,
}

/// Where a search keeps its labels: in a hash map, or in a [`Paged`] grid if it visits many cells.
pub trait Labels<Node> {
    /// The label of `node`, if it has been offered.
    fn label(&self, node: Node) -> Option<Label<Node>>;
    /// Replaces it.
    fn set_label(&mut self, node: Node, label: Label<Node>);
}

impl<Node: Copy + Eq + Hash> Labels<Node> for FxHashMap<Node, Label<Node>> {
    fn label(&self, node: Node) -> Option<Label<Node>> {
        self.get(&node).copied()
    }

    fn set_label(&mut self, node: Node, label: Label<Node>) {
        self.insert(node, label);
    }
}

impl Labels<Cell> for Paged<Option<Label<Cell>>> {
    #[inline]
    fn label(&self, cell: Cell) -> Option<Label<Cell>> {
        self.get(cell)
    }

    #[inline]
    fn set_label(&mut self, cell: Cell, label: Label<Cell>) {
        *self.get_mut(cell) = Some(label);
    }
}

/// Hands out the waiting node of least key, and of those the least node. A float that is not negative makes a key by
/// its bits.
#[derive(Clone, Debug)]
pub struct BestFirst<Node, Key, Store = FxHashMap<Node, Label<Node>>> {
    labels: Store,
    queue: BinaryHeap<Reverse<(Key, Node)>>,
}

impl<Node: Copy + Ord + Hash, Key: Ord> Default for BestFirst<Node, Key> {
    fn default() -> Self {
        Self::over(FxHashMap::with_capacity_and_hasher(56, Default::default()))
    }
}

impl<Node: Copy + Ord, Key: Ord, Store: Labels<Node>> BestFirst<Node, Key, Store> {
    /// A search that keeps its `labels`, which must be empty, there.
    pub fn over(labels: Store) -> Self {
        Self { labels, queue: BinaryHeap::with_capacity(32) }
    }

    /// Makes `node` wait its turn if this is the cheapest way to it so far, and says whether it is.
    #[inline]
    pub fn offer(&mut self, node: Node, from: Option<Node>, cost: f64, key: impl FnOnce() -> Key) -> bool {
        let is_cheapest = self.cost(node).is_none_or(|least| cost < least);
        if is_cheapest {
            self.labels.set_label(node, Label { cost, from, is_waiting: true });
            self.queue.push(Reverse((key(), node)));
        }
        is_cheapest
    }

    /// The next node, its cost and its key.
    #[inline]
    pub fn pop(&mut self) -> Option<(Node, f64, Key)> {
        loop {
            let Reverse((key, node)) = self.queue.pop()?;
            if let Some(label) = self.labels.label(node).filter(|label| label.is_waiting) {
                self.labels.set_label(node, Label { is_waiting: false, ..label });
                return Some((node, label.cost, key));
            }
        }
    }

    /// The least cost at which `node` has been offered.
    #[inline]
    pub fn cost(&self, node: Node) -> Option<f64> {
        self.labels.label(node).map(|label| label.cost)
    }

    /// `node`, the node that it is reached from, and so on to a start.
    pub fn way_back(&self, node: Node) -> impl Iterator<Item = Node> {
        std::iter::successors(Some(node), |&node| self.labels.label(node)?.from)
    }

    /// The same nodes from the start on.
    pub fn way_to(&self, node: Node) -> Vec<Node> {
        let mut way: Vec<Node> = self.way_back(node).collect();
        way.reverse();
        way
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn costs_equal_those_of_relaxing_every_edge_until_nothing_changes() {
        let edges =
            |node: usize| (1..4).map(move |k| ((node * 7 + k * k * 5) % 41, ((node * k * 13) % 17) as f64));
        let mut least = [f64::INFINITY; 41];
        least[0] = 0.0;
        for node in (0..41).cycle().take(41 * 41) {
            edges(node).for_each(|(next, length)| least[next] = least[next].min(least[node] + length));
        }
        let mut search = BestFirst::default();
        search.offer(0, None, 0.0, || 0);
        while let Some((node, cost, _)) = search.pop() {
            assert_eq!(cost, std::mem::replace(&mut least[node], f64::INFINITY));
            assert_eq!(search.way_to(node)[0], 0);
            for (next, length) in edges(node) {
                search.offer(next, Some(node), cost + length, || (cost + length).to_bits());
            }
        }
        assert!(least.iter().all(|cost| cost.is_infinite()));
    }
}
