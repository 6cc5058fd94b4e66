//! The steps across each patch, laid out so that following the table reads one short run of memory at each gate.

use std::ops::Range;

use super::Mesh;
use super::patch::{Face, Patch};
use super::slices::Pace;

/// A node of the table, and the face that it is passed by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Crossing(u16);

impl Crossing {
    /// Leaving `patch` by one of its nodes.
    #[inline]
    pub fn out_of(patch: &Patch, node: usize) -> Self {
        let stop = patch.stops[node];
        Self(2 * stop.row + (patch.doors[usize::from(stop.door)].face.0 % 2) as u16)
    }

    #[inline]
    pub fn row(self) -> usize {
        usize::from(self.0 / 2)
    }

    #[inline]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// The way across a patch to a node on another door.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub length: f32,
    pub exit: Crossing,
    /// Of its narrowest edge. A disc too wide for the greatest value here is left to the search.
    pub squared_width: u16,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Crossings {
    /// For each crossing, its face and the steps that can follow it.
    onward: Vec<(Face, Range<u32>)>,
    steps: Vec<Step>,
}

impl Crossings {
    /// The nodes must know their rows, of which there are `rows`.
    pub async fn new(mesh: &Mesh, rows: usize, pace: &mut Pace) -> Self {
        let mut onward = vec![(Face(0), 0..0); 2 * rows];
        let mut steps = Vec::with_capacity(mesh.patches.iter().map(|patch| patch.nodes.len().pow(2)).sum());
        for patch in &mesh.patches {
            pace.spend(patch.nodes.len().pow(2)).await;
            for (node, stop) in patch.stops.iter().enumerate() {
                let (entrance, first) = (usize::from(stop.door), steps.len() as u32);
                for (exit, door) in patch.doors.iter().enumerate().filter(|&(exit, _)| exit != entrance) {
                    let squared_width = patch.squared_width(entrance, exit).try_into().unwrap_or(u16::MAX);
                    steps.extend(door.nodes().map(|next| Step {
                        length: patch.distances_from(node)[next],
                        exit: Crossing::out_of(patch, next),
                        squared_width,
                    }));
                }
                onward[usize::from(Crossing::out_of(patch, node).opposite().0)] =
                    (patch.doors[entrance].face.opposite(), first..steps.len() as u32);
            }
        }
        steps.shrink_to_fit();
        Self { onward, steps }
    }

    #[inline]
    pub fn face_and_steps(&self, crossing: Crossing) -> (Face, &[Step]) {
        let (face, steps) = &self.onward[usize::from(crossing.0)];
        (*face, &self.steps[steps.start as usize..steps.end as usize])
    }
}
