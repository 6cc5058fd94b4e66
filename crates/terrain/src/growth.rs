//! Says when a map has outgrown the ground on which its scale was measured.

use crate::{Edit, Map};

/// As fog lifts, the scale is measured again when the ground has grown by one part in this many.
const PARTS: usize = 16;

/// Each measure needs more ground than the last by a fixed share, so a whole game takes few of them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Growth {
    /// The number of passable cells when the scale was measured.
    pub measured_on: usize,
    foggy: bool,
}

impl Growth {
    pub fn new(map: &Map, measured_on: usize) -> Self {
        Self { measured_on, foggy: has_fog(map) }
    }

    /// Follows an edit that left `ground` passable cells. If this is true, the caller must measure again.
    pub fn outgrows(&mut self, map: &Map, edit: &Edit, ground: usize) -> bool {
        let lifts_fog = self.foggy && matches!(edit, Edit::Uncover(_) | Edit::Reveal(_));
        if lifts_fog || matches!(edit, Edit::Hide(_)) {
            self.foggy = has_fog(map);
        }
        let allowed = match (lifts_fog, self.foggy) {
            (true, true) => self.measured_on / PARTS,
            (true, false) => 0,
            (false, _) => self.measured_on,
        };
        let outgrown = ground > self.measured_on.saturating_add(allowed);
        if outgrown {
            self.measured_on = ground;
        }
        outgrown
    }
}

fn has_fog(map: &Map) -> bool {
    // Folding a chunk vectorises, where `contains` would not.
    let any_set = |cells: &[bool]| cells.iter().fold(false, |any, &set| any | set);
    map.unknown().is_some_and(|unknown| unknown.values().chunks(1024).any(any_set))
}
