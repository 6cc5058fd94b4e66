//! Choosing gates with the table: by reading it, or, where its way is too narrow, by A* with it as the estimate.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::{End, Trip, node_on};
use crate::astar::{Budget, NO_NODE, Paused, key_and_node, queue_entry};
use crate::mesh::Mesh;
use crate::mesh::patch::Face;
use crate::mesh::table::{Table, least};

/// The table's way does not suit this unit.
pub(super) struct TooNarrow;

/// A detour round a narrow passage is taken without a search while the way stays within this share of the least.
const TOLERANCE: f32 = 1.002;

/// A node that an end can walk to.
#[derive(Clone, Copy, Debug)]
struct Exit {
    face: Face,
    place: usize,
    row: usize,
    distance: f32,
}

fn exits(mesh: &Mesh, table: &Table, end: &End) -> Vec<Exit> {
    let mut exits = Vec::with_capacity(end.patch(mesh).nodes.len());
    end.for_each_node(mesh, |face, place, _, distance| {
        exits.push(Exit { face, place, row: table.first_row(face.gate()) + place, distance });
    });
    exits
}

/// The faces of the shortest way, or `None` if no way through a gate beats the one through none.
pub(super) fn look_up(mesh: &Mesh, table: &Table, trip: &Trip) -> Result<Option<Vec<Face>>, TooNarrow> {
    let [starts, goals] = trip.ends.each_ref().map(|end| exits(mesh, table, end));
    let through = |start: &Exit, goal: &Exit| start.distance + table.row(goal.row)[start.row] + goal.distance;
    let least_via =
        |goal: &Exit| starts.iter().fold(f32::INFINITY, |best, start| least(best, through(start, goal)));
    let mut best = (trip.without_gates, None);
    for goal in &goals {
        let length = least_via(goal);
        if length < best.0 {
            best = (length, Some(goal));
        }
    }
    let (length, Some(goal)) = best else { return Ok(None) };
    let start = starts.iter().find(|start| through(start, goal) == length).ok_or(TooNarrow)?;
    if start.row == goal.row && start.face == goal.face {
        return Ok(None);
    }
    let to_goal = table.row(goal.row);
    let mut faces = Vec::with_capacity(32);
    let mut here = *start;
    while here.row != goal.row && faces.len() < table.row_count() {
        faces.push(here.face);
        let (patch, entrance) = mesh.door(here.face.opposite());
        let steps = patch.distances_from(patch.doors[entrance].nodes().start + here.place);
        let mut best = (f32::INFINITY, here);
        for (exit, door) in patch.doors.iter().enumerate() {
            if patch.squared_width(entrance, exit) >= trip.least_squared_width {
                let first_row = table.first_row(door.face.gate());
                for (place, (&step, &onward)) in
                    steps[door.nodes()].iter().zip(&to_goal[first_row..]).enumerate()
                {
                    if step + onward < best.0 {
                        best = (
                            step + onward,
                            Exit { face: door.face, place, row: first_row + place, distance: step },
                        );
                    }
                }
            }
        }
        if here.distance + best.0 + goal.distance > length * TOLERANCE {
            return Err(TooNarrow);
        }
        here = Exit { distance: here.distance + best.1.distance, ..best.1 };
    }
    faces.push(here.face);
    if here.face == goal.face.opposite() { Ok(Some(faces)) } else { Err(TooNarrow) }
}

#[derive(Clone, Copy, Debug)]
struct Label {
    cost: f32,
    /// The table's distance to the goal, or NaN until it is needed.
    estimate: f32,
    parent: u32,
}

/// A* towards the goal. Passages only ever close for a wider unit, so the table never overestimates.
#[derive(Clone, Debug)]
pub(super) struct Guided {
    goals: Vec<Exit>,
    /// By row of the table.
    labels: Vec<Label>,
    queue: BinaryHeap<Reverse<u64>>,
    best_length: f32,
    last_node: Option<u32>,
}

impl Guided {
    pub fn new(mesh: &Mesh, table: &Table, trip: &Trip) -> Self {
        let mut search = Self {
            goals: exits(mesh, table, &trip.ends[1]),
            labels: vec![
                Label { cost: f32::INFINITY, estimate: f32::NAN, parent: NO_NODE };
                table.row_count()
            ],
            queue: BinaryHeap::with_capacity(128),
            best_length: trip.without_gates,
            last_node: None,
        };
        for start in exits(mesh, table, &trip.ends[0]) {
            search.offer(table, node_on(start.face, start.place), start.row, start.distance, NO_NODE);
        }
        search
    }

    #[inline]
    fn offer(&mut self, table: &Table, node: u32, row: usize, cost: f32, parent: u32) {
        let label = &mut self.labels[row];
        if cost < label.cost {
            if label.estimate.is_nan() {
                let via = |goal: &Exit| table.row(goal.row)[row] + goal.distance;
                label.estimate = self.goals.iter().fold(f32::INFINITY, |best, goal| least(best, via(goal)));
            }
            (label.cost, label.parent) = (cost, parent);
            self.queue.push(queue_entry(cost + label.estimate, node));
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
            let row = row_of(node);
            let Label { cost, estimate, .. } = self.labels[row];
            if cost + estimate < key {
                continue;
            }
            for goal in &self.goals {
                if goal.row == row && cost + goal.distance < self.best_length {
                    (self.best_length, self.last_node) = (cost + goal.distance, Some(node));
                }
            }
            super::for_each_step(mesh, node, trip.least_squared_width, |_, face, place, _, step| {
                self.offer(
                    table,
                    node_on(face, place),
                    table.first_row(face.gate()) + place,
                    cost + step,
                    node,
                );
            });
        }
        let parent = |&node: &u32| Some(self.labels[row_of(node)].parent).filter(|&parent| parent != NO_NODE);
        let mut nodes: Vec<u32> = std::iter::successors(self.last_node, parent).collect();
        nodes.reverse();
        Ok(self.last_node.map(|_| nodes))
    }
}
