//! Choosing gates with the table: by reading it, or, where its way is too narrow, by A* with it as the estimate.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{End, Trip, for_each_step, node_on};
use crate::astar::{Budget, NO_NODE, Paused};
use crate::mesh::Mesh;
use crate::mesh::chart::Chart;
use crate::mesh::crossings::{Crossing, Step};
use crate::mesh::patch::{Face, MOST_DOORS, Patch};
use crate::mesh::table::{Table, least};
use crate::queue::{key_and_node, queue_entry};

/// The table's way does not suit this unit.
pub(super) struct TooNarrow;

/// A detour round a narrow passage is taken without a search while the way stays within this share of the least.
const TOLERANCE: f32 = 1.02;
/// Estimates are multiplied by this, so that the search does not try every node of every gate.
const GREED: f32 = 1.05;

/// The least of `values`, none of which is negative, and its index. It takes no branch that depends on them.
#[inline]
fn least_and_index(values: impl Iterator<Item = f32>) -> (f32, usize) {
    let packed = values.zip(0..).map(|(value, index)| queue_entry(value, index).0);
    let (value, index) = key_and_node(Reverse(packed.fold(queue_entry(f32::INFINITY, 0).0, u64::min)));
    (value, index as usize)
}

/// How far `end` is, by each node of its patch, from the node whose row is `distances`.
#[inline]
fn by_each_exit(patch: &Patch, end: &End, distances: &[f32]) -> impl Iterator<Item = f32> {
    patch.stops.iter().zip(&end.distances).map(|(stop, &walk)| walk + distances[usize::from(stop.row)])
}

impl End {
    /// From the nearest of `ends` to each node of the table.
    pub fn distances_by_row(ends: &[Self], Chart { mesh, .. }: &Chart) -> Vec<f32> {
        let table = mesh.table.as_ref().expect("a chart has a table");
        let mut distances = vec![f32::INFINITY; table.row_count()];
        for (stop, walk) in ends.iter().flat_map(|end| end.patch(mesh).stops.iter().zip(end.distances)) {
            for (distance, onward) in distances.iter_mut().zip(table.row(stop.row.into())) {
                *distance = least(*distance, walk + onward);
            }
        }
        distances
    }

    /// How far it is from where the `distances` by row were measured, by way of any gate.
    pub fn least_through(&self, chart: &Chart, distances: &[f32]) -> f64 {
        by_each_exit(self.patch(&chart.mesh), self, distances).fold(f32::INFINITY, least).into()
    }
}

/// Reads one entry for each pair of doors. Nothing waits on these reads, so their cache misses overlap.
fn fetch_entries(table: &Table, first: &Patch, last: &Patch) {
    let mut bits = 0;
    for door in &last.doors {
        let distances = table.row(last.stops[door.middle_node()].row.into());
        for exit in &first.doors {
            bits ^= distances[usize::from(first.stops[exit.middle_node()].row)].to_bits();
        }
    }
    std::hint::black_box(bits);
}

/// The length of the shortest way through any gate, and its nodes in the start's patch and in the goal's.
fn best_exits(mesh: &Mesh, table: &Table, [from, to]: &[End; 2]) -> (f32, [usize; 2]) {
    let (first, last) = (from.patch(mesh), to.patch(mesh));
    fetch_entries(table, first, last);
    let ways_to = |node: usize| by_each_exit(first, from, table.row(last.stops[node].row.into()));
    let mut best = (f32::INFINITY, 0);
    let arrive = |node: usize, best: &mut (f32, usize)| {
        let arrival = ways_to(node).fold(f32::INFINITY, least);
        if arrival + to.distances[node] < best.0 {
            *best = (arrival + to.distances[node], node);
        }
        arrival
    };
    let mut middles = [(0, f32::INFINITY); MOST_DOORS];
    for (door, middle) in last.doors.iter().zip(&mut middles) {
        let node = door.middle_node();
        if to.distances[node].is_finite() {
            *middle = (node, arrive(node, &mut best));
        }
    }
    // A node is nearer than its door's middle by at most the gap between them, which spares reading most rows.
    for (node, stop) in last.stops.iter().enumerate() {
        let (middle, arrival) = middles[usize::from(stop.door)];
        let gap = last.nodes[node].distance(last.nodes[middle]) as f32;
        if node != middle && arrival - gap + to.distances[node] < best.0 {
            arrive(node, &mut best);
        }
    }
    let exit = if best.0.is_finite() { least_and_index(ways_to(best.1)).1 } else { 0 };
    (best.0, [exit, best.1])
}

/// The faces of the shortest way, or `None` if no way through a gate beats the one through none.
pub(super) fn look_up(mesh: &Mesh, table: &Table, trip: &Trip) -> Result<Option<Vec<Face>>, TooNarrow> {
    let (length, [start, goal]) = best_exits(mesh, table, &trip.ends);
    if length >= trip.without_gates {
        return Ok(None);
    }
    let mut here = Crossing::out_of(trip.ends[0].patch(mesh), start);
    let last = Crossing::out_of(trip.ends[1].patch(mesh), goal).opposite();
    if here == last.opposite() {
        return Ok(None);
    }
    let to_goal = table.row(last.row());
    let mut allowance = length * TOLERANCE - trip.ends[0].distances[start] - trip.ends[1].distances[goal];
    let mut faces = Vec::with_capacity(32);
    loop {
        let (face, steps) = table.crossings.face_and_steps(here);
        faces.push(face);
        if here.row() == last.row() || faces.len() > table.row_count() {
            return if here == last { Ok(Some(faces)) } else { Err(TooNarrow) };
        }
        let rest_by = |step: &Step| step.length + to_goal[step.exit.row()];
        let fits = |step: &Step| u32::from(step.squared_width) >= trip.least_squared_width;
        let (mut rest, mut next) = least_and_index(steps.iter().map(rest_by));
        if trip.least_squared_width > 1 && !steps.get(next).is_some_and(fits) {
            (rest, next) = least_and_index(
                steps.iter().map(|step| if fits(step) { rest_by(step) } else { f32::INFINITY }),
            );
        }
        if rest > allowance {
            return Err(TooNarrow);
        }
        allowance -= steps[next].length;
        here = steps[next].exit;
    }
}

#[derive(Clone, Copy, Debug)]
struct Label {
    cost: f32,
    /// The table's distance to the goal, or NaN until it is needed.
    estimate: f32,
    parent: u32,
}

/// A* towards the goal, with the table's distance for a point as the estimate.
#[derive(Clone, Debug)]
pub(super) struct Guided {
    /// The row of the node on each door that is nearest to the goal, and its distance.
    beacons: Vec<(usize, f32)>,
    /// By row of the table.
    labels: Vec<Label>,
    queue: BinaryHeap<Reverse<u64>>,
    best_length: f32,
    last_node: Option<u32>,
}

impl Guided {
    pub fn new(mesh: &Mesh, table: &Table, trip: &Trip) -> Self {
        let [from, to] = &trip.ends;
        let last = to.patch(mesh);
        let beacons = last.doors.iter().map(|door| {
            let (distance, place) = least_and_index(to.distances[door.nodes()].iter().copied());
            (table.first_row(door.face.gate()) + place, distance)
        });
        let unseen = Label { cost: f32::INFINITY, estimate: f32::NAN, parent: NO_NODE };
        let mut search = Self {
            beacons: beacons.filter(|(_, distance)| distance.is_finite()).collect(),
            labels: vec![unseen; table.row_count()],
            queue: BinaryHeap::with_capacity(256),
            best_length: trip.without_gates,
            last_node: None,
        };
        from.for_each_node(mesh, |face, place, _, distance| {
            search.offer(table, face, place, distance, NO_NODE)
        });
        search
    }

    #[inline]
    fn offer(&mut self, table: &Table, face: Face, place: usize, cost: f32, parent: u32) {
        let row = table.first_row(face.gate()) + place;
        let label = &mut self.labels[row];
        if cost < label.cost {
            if label.estimate.is_nan() {
                let ways = self.beacons.iter().map(|&(beacon, distance)| table.row(beacon)[row] + distance);
                label.estimate = ways.fold(f32::INFINITY, least) * GREED;
            }
            (label.cost, label.parent) = (cost, parent);
            self.queue.push(queue_entry(cost + label.estimate, node_on(face, place)));
        }
    }

    pub fn advance(
        &mut self,
        mesh: &Mesh,
        trip: &Trip,
        budget: &mut Budget,
    ) -> Result<Option<Vec<u32>>, Paused> {
        let table = mesh.table.as_ref().expect("a guided search is made from a table");
        let row_of = |node: u32| {
            let ([face, _], place) = super::faces_and_place(node);
            table.first_row(face.gate()) + place
        };
        while let Some((key, node)) = self.queue.peek().copied().map(key_and_node)
            && key < self.best_length
        {
            budget.spend(1)?;
            self.queue.pop();
            let label = &mut self.labels[row_of(node)];
            // No cost is under 0, so the node is never opened again.
            let (cost, parent) = (std::mem::replace(&mut label.cost, -1.0), label.parent);
            if cost < 0.0 {
                continue;
            }
            let length = cost + trip.ends[1].distance_to(mesh, node);
            if length < self.best_length {
                (self.best_length, self.last_node) = (length, Some(node));
            }
            for_each_step(mesh, node, parent, trip.least_squared_width, |_, face, place, _, step| {
                self.offer(table, face, place, cost + step, node);
            });
        }
        let parent = |&node: &u32| Some(self.labels[row_of(node)].parent).filter(|&parent| parent != NO_NODE);
        let mut nodes: Vec<u32> = std::iter::successors(self.last_node, parent).collect();
        nodes.reverse();
        Ok(self.last_node.map(|_| nodes))
    }
}
