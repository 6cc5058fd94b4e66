//! Makes patches from loose triangles, and remakes those that an edit touches.

use std::sync::Arc;

use fieldcraft_raster::{Cell, Point, polygon_cells};

use super::corner::Corner;
use super::delaunay::{Edge, after, before};
use super::partition::{Branch, partition};
use super::patch::{Face, NO_TILE, Patch, Tile};
use super::slices::{Pace, at_once};
use super::{DoorAt, Mesh, Owner, SIGNPOST_SPACING, UNSORTED};
use crate::walls::Walls;

impl Mesh {
    /// Follows a change of `cells`, which `walls` already shows.
    pub fn edit(&mut self, walls: &Walls, cells: &[Cell]) {
        let corners_of = |cell: &Cell| {
            [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(dx, dy)| Corner::new(cell.x + dx, cell.y + dy))
        };
        let mut corners: Vec<Corner> = cells.iter().flat_map(corners_of).collect();
        corners.sort_unstable();
        corners.dedup();
        let mut loose = Vec::new();
        // Adding first keeps the holes that removals leave small.
        for on_outline in [true, false] {
            for &corner in corners.iter().filter(|corner| corner.is_on_outline(&walls.rows) == on_outline) {
                let triangle = self.delaunay.locate(corner, self.signpost(corner.x.into(), corner.y.into()));
                match (self.delaunay.edge_from(corner, triangle), on_outline) {
                    (None, false) => continue,
                    (None, true) => self.delaunay.insert(corner, triangle),
                    (Some(spoke), false) => self.delaunay.remove(spoke),
                    (Some(spoke), true) => {
                        self.delaunay.changed = self.delaunay.spokes(spoke).map(Edge::triangle).collect()
                    }
                }
                loose.extend_from_slice(&self.delaunay.changed);
            }
        }
        loose.sort_unstable();
        loose.dedup();
        loose.iter().for_each(|&triangle| self.post_signs(triangle));
        self.owners.resize(self.delaunay.triangles.len(), Owner::WALL);
        for index in 0..loose.len() {
            let owner = self.owners[loose[index] as usize];
            if owner.is_open() {
                loose.extend(self.dissolve(owner.patch));
            }
        }
        loose.sort_unstable();
        loose.dedup();
        at_once(self.add_patches(walls, loose, &mut Pace::default()));
        self.bottlenecks.take();
    }

    /// Points the signposts that lie in `triangle` to it.
    fn post_signs(&mut self, triangle: u32) {
        let corners = self.delaunay.triangles[triangle as usize].corners;
        let spans_a_sign = |along: fn(Corner) -> i16| {
            let [a, b, c] = corners.map(|corner| i32::from(along(corner)));
            a.max(b).max(c).div_euclid(SIGNPOST_SPACING) * SIGNPOST_SPACING >= a.min(b).min(c)
        };
        if !self.delaunay.is_removed(triangle)
            && spans_a_sign(|corner| corner.x)
            && spans_a_sign(|corner| corner.y)
        {
            let in_signs = |corner: Corner| {
                Point::new(corner.x.into(), corner.y.into()) * (1.0 / f64::from(SIGNPOST_SPACING))
            };
            for sign in polygon_cells(&[corners.map(in_signs).to_vec()], self.signposts.bounds()) {
                self.signposts[sign] = triangle;
            }
        }
    }

    /// Removes a patch, and returns its triangles.
    fn dissolve(&mut self, index: u32) -> Vec<u32> {
        let patch = std::mem::take(&mut self.patches[index as usize]);
        for door in &patch.doors {
            self.faces[door.face.0 as usize] = None;
            if self.faces[door.face.opposite().0 as usize].is_none() {
                self.spare_gates.push(door.face.gate() as u32);
            }
        }
        for &triangle in &patch.triangles {
            self.owners[triangle as usize] = Owner::WALL;
        }
        self.spare_patches.push(index);
        patch.triangles.clone()
    }

    /// Gives a patch to each of `triangles` that is on open ground. None of them may have one.
    pub(super) async fn add_patches(&mut self, walls: &Walls, mut triangles: Vec<u32>, pace: &mut Pace) {
        triangles.retain(|&triangle| {
            !self.delaunay.is_removed(triangle) && self.is_on_open_ground(walls, triangle)
        });
        for (&triangle, tile) in triangles.iter().zip(0..) {
            self.owners[triangle as usize] = Owner { patch: UNSORTED, tile };
        }
        pace.spend(triangles.len()).await;
        for tree in partition(&self.delaunay, &self.owners, &triangles, pace).await {
            self.add_patch(&tree);
            pace.spend(400 + 8 * tree.len()).await;
        }
    }

    /// No triangle crosses the outline, so the cell under its centroid tells.
    fn is_on_open_ground(&self, walls: &Walls, triangle: u32) -> bool {
        let corners = self.delaunay.triangles[triangle as usize].corners;
        let cell = |along: fn(Corner) -> i16| {
            corners.map(|corner| i32::from(along(corner))).iter().sum::<i32>().div_euclid(3)
        };
        !walls.rows.get(cell(|corner| corner.x), cell(|corner| corner.y))
    }

    fn add_patch(&mut self, tree: &[Branch]) {
        let index = self.spare_patches.pop().unwrap_or(self.patches.len() as u32);
        let mut patch = Patch::default();
        patch.tiles = self.lay_tiles(index, tree);
        patch.triangles = tree.iter().map(|branch| branch.edge.triangle()).collect();
        for (tile, branch) in tree.iter().enumerate() {
            for (side, edge) in
                [branch.edge, branch.edge.next(), branch.edge.previous()].into_iter().enumerate()
            {
                let beyond = self.owners[self.delaunay.twin(edge).triangle() as usize];
                if beyond.is_open() && patch.tiles[tile].next[side] == NO_TILE {
                    let other = self.patches.get(beyond.patch as usize).map(Arc::as_ref);
                    let other = if beyond.patch == index { Some(&patch) } else { other };
                    let waiting =
                        other.and_then(|other| waiting_face(other, beyond.tile, self.delaunay.start(edge)));
                    let face = waiting.unwrap_or_else(|| self.new_gate());
                    self.faces[face.0 as usize] =
                        Some(DoorAt { patch: index, door: patch.doors.len() as u32 });
                    patch.add_door(face, tile, side);
                }
            }
        }
        patch.survey();
        match self.patches.get_mut(index as usize) {
            Some(slot) => *slot = patch.into(),
            None => self.patches.push(patch.into()),
        }
    }

    fn lay_tiles(&mut self, patch: u32, tree: &[Branch]) -> Vec<Tile> {
        let mut tiles: Vec<Tile> = Vec::with_capacity(tree.len());
        for (index, branch) in tree.iter().enumerate() {
            let (triangle, first) = (branch.edge.triangle() as usize, branch.edge.side());
            self.owners[triangle] = Owner { patch, tile: index as u32 };
            let corners = [first, after(first), before(first)]
                .map(|side| self.delaunay.triangles[triangle].corners[side]);
            let mut tile = Tile { corners, next: [NO_TILE; 3], entry: [0; 3], doors_beyond: [0; 3] };
            if index > 0 {
                let twin = self.delaunay.twin(branch.edge);
                let parent = self.owners[twin.triangle() as usize].tile as usize;
                let side = (twin.side() + 3 - tree[parent].edge.side()) % 3;
                tiles[parent].next[side] = index as u8;
                (tile.next[0], tile.entry[0]) = (parent as u8, side as u8);
            }
            tiles.push(tile);
        }
        tiles
    }

    fn new_gate(&mut self) -> Face {
        let gate = self.spare_gates.pop().unwrap_or(self.faces.len() as u32 / 2);
        self.faces.resize(self.faces.len().max(2 * gate as usize + 2), None);
        Face(2 * gate)
    }
}

/// The free face of the gate that a `tile` of `patch` already has on its side ending at `end`.
fn waiting_face(patch: &Patch, tile: u32, end: Corner) -> Option<Face> {
    let ends_there = |side: u8| patch.tiles[tile as usize].ends(side.into())[1] == end;
    let door = patch.doors.iter().find(|door| u32::from(door.tile) == tile && ends_there(door.side))?;
    Some(door.face.opposite())
}
