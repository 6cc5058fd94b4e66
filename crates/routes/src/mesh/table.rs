//! The distance between every two nodes.
//!
//! Gates are taken out of the graph one by one, fewest neighbours first, and their neighbours joined up. Put back in
//! the opposite order, each node's row is the least of a few rows that are already done, which vectorises.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use super::crossings::Crossings;
use super::patch::Patch;
use super::slices::Pace;
use super::{DoorAt, Mesh};

/// The table is left out if it would have more entries than this for each cell of the map, or more rows than that.
const MOST_ENTRIES_PER_CELL: usize = 12;
const MOST_ROWS: usize = 4096;
/// Rows are copied into their columns this many at a time, which fills whole cache lines.
const BATCH: usize = 16;

#[derive(Clone, Debug)]
pub(super) struct Table {
    /// The row of each gate's first node. Its others follow.
    first_rows: Vec<u32>,
    rows: usize,
    distances: Vec<f32>,
    pub crossings: Crossings,
}

/// A gate, and the neighbours that it had when it was taken out.
struct Elimination {
    gate: usize,
    neighbours: Vec<u32>,
}

pub(super) fn most_rows(cells: usize) -> usize {
    (cells * MOST_ENTRIES_PER_CELL).isqrt().min(MOST_ROWS)
}

/// The number of nodes on each gate.
pub(super) fn rows_by_gate(mesh: &Mesh) -> impl Iterator<Item = usize> {
    let nodes = |door: DoorAt| mesh.patches[door.patch as usize].doors[door.door as usize].nodes().len();
    mesh.faces.iter().step_by(2).map(move |door| door.map_or(0, nodes))
}

impl Table {
    /// The mesh must be unedited, so that every gate is in use. Its nodes are told their rows.
    pub async fn new(mesh: &mut Mesh, cells: usize, pace: &mut Pace) -> Option<Self> {
        let counts: Vec<usize> = rows_by_gate(mesh).collect();
        let rows: usize = counts.iter().sum();
        if rows > most_rows(cells) {
            return None;
        }
        let order = elimination_order(mesh, pace).await;
        let mut table = Self {
            first_rows: vec![0; counts.len()],
            rows,
            distances: Vec::with_capacity(rows * rows),
            crossings: Crossings::default(),
        };
        for filled in 1..=rows {
            table.distances.resize(filled * rows, f32::INFINITY);
            pace.spend(rows / 8).await;
        }
        let mut next_row = rows;
        for step in &order {
            next_row -= counts[step.gate];
            table.first_rows[step.gate] = next_row as u32;
        }
        for patch in &mut mesh.patches {
            table.add_patch(Arc::make_mut(patch));
            pace.spend(patch.nodes.len().pow(2) / 2).await;
        }
        table.crossings = Crossings::new(mesh, rows, pace).await;
        let rows_of = |table: &Self, gate: usize| table.first_row(gate)..table.first_row(gate) + counts[gate];
        let mut earlier_rows = Vec::with_capacity(order.len());
        for step in &order {
            let mut earlier: Vec<usize> =
                step.neighbours.iter().flat_map(|&gate| rows_of(&table, gate as usize)).collect();
            earlier.sort_unstable();
            let own = rows_of(&table, step.gate);
            earlier.extend(own.clone());
            table.take_out(own.len(), &earlier);
            pace.spend(own.len() * earlier.len().pow(2) / 16).await;
            earlier_rows.push((own, earlier));
        }
        let mut edges = Vec::new();
        for (own, earlier) in earlier_rows.into_iter().rev() {
            for node in own {
                table.put_back(node, &earlier, &mut edges);
                pace.spend(node / 4).await;
            }
        }
        Some(table)
    }

    /// Gives its memory back a little at a time.
    pub async fn scrap(mut self, pace: &mut Pace) {
        const ENTRIES: usize = 1 << 17;
        while !self.distances.is_empty() {
            self.distances.truncate(self.distances.len().saturating_sub(ENTRIES));
            self.distances.shrink_to_fit();
            pace.rest().await;
        }
    }

    #[inline]
    pub fn first_row(&self, gate: usize) -> usize {
        self.first_rows[gate] as usize
    }

    pub fn row_count(&self) -> usize {
        self.rows
    }

    #[inline]
    pub fn row(&self, row: usize) -> &[f32] {
        &self.distances[row * self.rows..][..self.rows]
    }

    fn add_patch(&mut self, patch: &mut Patch) {
        for stop in &mut patch.stops {
            let gate = patch.doors[usize::from(stop.door)].face.gate();
            stop.row = self.first_rows[gate] as u16 + u16::from(stop.place);
        }
        for (node, stop) in patch.stops.iter().enumerate() {
            for (&distance, other) in patch.distances_from(node).iter().zip(&patch.stops) {
                let (row, column) = (stop.row.max(other.row), stop.row.min(other.row));
                let entry = &mut self.distances[usize::from(row) * self.rows + usize::from(column)];
                *entry = least(*entry, distance);
            }
        }
    }

    /// Joins up the neighbours of the last `count` of `rows`, below the diagonal only.
    fn take_out(&mut self, count: usize, rows: &[usize]) {
        let mut edges = Vec::with_capacity(rows.len());
        for last in (rows.len() - count..rows.len()).rev() {
            edges.clear();
            edges.extend(rows[..last].iter().map(|&column| (column, self.row(rows[last])[column])));
            for (index, &(row, first)) in edges.iter().enumerate().filter(|(_, edge)| edge.1.is_finite()) {
                let row = &mut self.distances[row * self.rows..][..self.rows];
                for &(column, second) in &edges[..index] {
                    row[column] = least(row[column], first + second);
                }
            }
        }
    }

    /// Completes the row of `node` as far as the diagonal. Every earlier row must be that far.
    fn put_back(&mut self, node: usize, neighbours: &[usize], edges: &mut Vec<(u32, usize)>) {
        let (rows, mirrored) = (self.rows, node / BATCH * BATCH);
        let (done, rest) = self.distances.split_at_mut(node * rows);
        edges.clear();
        let earlier = neighbours.iter().take_while(|&&row| row < node);
        edges.extend(earlier.filter(|&&row| rest[row].is_finite()).map(|&row| (rest[row].to_bits(), row)));
        let row = &mut rest[..node];
        row.fill(f32::INFINITY);
        // Nearest first, since an edge that is no better than a way through a nearer neighbour adds nothing.
        while let Some(&(bits, neighbour)) = edges.iter().min() {
            let step = f32::from_bits(bits);
            for (entry, &onward) in row.iter_mut().zip(&done[neighbour * rows..][..mirrored]) {
                *entry = least(*entry, step + onward);
            }
            for (column, entry) in row.iter_mut().enumerate().skip(mirrored) {
                *entry = least(*entry, step + done[column.max(neighbour) * rows + column.min(neighbour)]);
            }
            edges.retain(|&(bits, other)| f32::from_bits(bits) < row[other]);
        }
        rest[node] = 0.0;
        if node + 1 == (mirrored + BATCH).min(rows) {
            self.mirror(mirrored, node + 1);
        }
    }

    /// Copies the rows `first..end` into their columns.
    fn mirror(&mut self, first: usize, end: usize) {
        for column in 0..end - 1 {
            let (above, below) = self.distances.split_at_mut((column + 1) * self.rows);
            let first = first.max(column + 1);
            let sources = below[(first - column - 1) * self.rows + column..].iter().step_by(self.rows);
            for (entry, &distance) in above[column * self.rows..][first..end].iter_mut().zip(sources) {
                *entry = distance;
            }
        }
    }
}

/// Unlike `f32::min`, this is one instruction.
#[inline]
pub(super) fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

async fn elimination_order(mesh: &Mesh, pace: &mut Pace) -> Vec<Elimination> {
    let mut neighbours = vec![Vec::new(); mesh.faces.len() / 2];
    let join = |own: &mut Vec<u32>, gate: usize, others: &[u32]| {
        for &other in others {
            if other as usize != gate && !own.contains(&other) {
                own.push(other);
            }
        }
    };
    for patch in &mesh.patches {
        let gates: Vec<u32> = patch.doors.iter().map(|door| door.face.gate() as u32).collect();
        gates.iter().for_each(|&gate| join(&mut neighbours[gate as usize], gate as usize, &gates));
    }
    let mut queue: BinaryHeap<_> =
        neighbours.iter().enumerate().map(|(gate, own)| Reverse((own.len(), gate))).collect();
    let mut taken = vec![false; neighbours.len()];
    let mut order = Vec::with_capacity(neighbours.len());
    while let Some(Reverse((degree, gate))) = queue.pop() {
        if taken[gate] || degree != neighbours[gate].len() {
            continue;
        }
        taken[gate] = true;
        let others = std::mem::take(&mut neighbours[gate]);
        for other in others.iter().map(|&other| other as usize) {
            neighbours[other].retain(|&kept| kept as usize != gate);
            join(&mut neighbours[other], other, &others);
            queue.push(Reverse((neighbours[other].len(), other)));
        }
        pace.spend(40 + others.len().pow(2)).await;
        order.push(Elimination { gate, neighbours: others });
    }
    order
}
