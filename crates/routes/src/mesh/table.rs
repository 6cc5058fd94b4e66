//! The distance between every two nodes.
//!
//! Gates are taken out of the graph one by one, fewest neighbours first, and their neighbours joined up. Put back in
//! the opposite order, each node's row is the least of a few rows that are already done, which vectorises.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use super::Mesh;
use super::patch::Face;

/// The table is left out if it would have more entries than this for each cell of the map, or more rows than that.
const MOST_ENTRIES_PER_CELL: usize = 12;
const MOST_ROWS: usize = 4096;

#[derive(Clone, Debug)]
pub(super) struct Table {
    /// The row of each gate's first node. Its others follow.
    first_rows: Vec<u32>,
    rows: usize,
    distances: Vec<f32>,
}

/// A gate, and the neighbours that it had when it was taken out.
struct Elimination {
    gate: usize,
    neighbours: Vec<u32>,
}

impl Table {
    /// The mesh must be unedited, so that every gate is in use.
    pub fn new(mesh: &Mesh, cells: usize) -> Option<Self> {
        let node_count = |gate: usize| {
            let (patch, door) = mesh.door(Face(2 * gate as u32));
            patch.doors[door].nodes().len()
        };
        let counts: Vec<usize> = (0..mesh.faces.len() / 2).map(node_count).collect();
        let rows: usize = counts.iter().sum();
        if rows > MOST_ROWS || rows * rows > cells * MOST_ENTRIES_PER_CELL {
            return None;
        }
        let order = elimination_order(mesh);
        let mut table =
            Self { first_rows: vec![0; counts.len()], rows, distances: vec![f32::INFINITY; rows * rows] };
        let mut next_row = rows;
        for step in &order {
            next_row -= counts[step.gate];
            table.first_rows[step.gate] = next_row as u32;
        }
        table.add_patches(mesh);
        let rows_of = |table: &Self, gate: usize| table.first_row(gate)..table.first_row(gate) + counts[gate];
        let mut earlier_rows = Vec::with_capacity(order.len());
        for step in &order {
            let mut earlier: Vec<usize> =
                step.neighbours.iter().flat_map(|&gate| rows_of(&table, gate as usize)).collect();
            earlier.sort_unstable();
            let own = rows_of(&table, step.gate);
            earlier.extend(own.clone());
            table.take_out(own.len(), &earlier);
            earlier_rows.push((own, earlier));
        }
        for (own, earlier) in earlier_rows.into_iter().rev() {
            table.put_back(own, &earlier);
        }
        Some(table)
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

    fn add_patches(&mut self, mesh: &Mesh) {
        for patch in &mesh.patches {
            let doors = patch.doors.iter();
            let rows: Vec<usize> = doors
                .flat_map(|door| (self.first_row(door.face.gate())..).take(door.nodes().len()))
                .collect();
            for (node, &row) in rows.iter().enumerate() {
                for (&distance, &column) in patch.distances_from(node).iter().zip(&rows) {
                    let entry = &mut self.distances[row * self.rows + column];
                    *entry = entry.min(distance);
                }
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

    /// Completes the rows and columns of `own`, which end `rows`, as far as the diagonal.
    fn put_back(&mut self, own: Range<usize>, rows: &[usize]) {
        let mut edges = Vec::with_capacity(rows.len());
        for node in own {
            let (done, rest) = self.distances.split_at_mut(node * self.rows);
            let earlier_row = |row: usize| &done[row * self.rows..][..node];
            edges.clear();
            edges.extend(rows.iter().take_while(|&&row| row < node).map(|&row| (row, rest[row])));
            edges.sort_unstable_by(|a, b| a.1.total_cmp(&b.1).then(a.0.cmp(&b.0)));
            let row = &mut rest[..node];
            row.fill(f32::INFINITY);
            for &(neighbour, step) in &edges {
                // An edge that is no better than a way through a nearer neighbour adds nothing.
                if step < row[neighbour] {
                    for (entry, &onward) in row.iter_mut().zip(earlier_row(neighbour)) {
                        *entry = least(*entry, step + onward);
                    }
                }
            }
            for (earlier, &distance) in done.chunks_exact_mut(self.rows).zip(&*row) {
                earlier[node] = distance;
            }
            rest[node] = 0.0;
        }
    }
}

/// Unlike `f32::min`, this is one instruction.
#[inline]
pub(super) fn least(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

fn elimination_order(mesh: &Mesh) -> Vec<Elimination> {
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
        order.push(Elimination { gate, neighbours: others });
    }
    order
}
