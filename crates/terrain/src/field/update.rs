//! Mends the field around a local change, so that it equals one measured from scratch.

use fieldcraft_raster::{Cell, Grid, Rect, Run, squared_clearance};

use super::Field;
use super::measure::ground;
use crate::bits::Bits;
use crate::specks::{self, Obstacles};

impl Field {
    /// Follows a change of passability within `touched`. Returns the bounds of the cells whose clearance changed.
    pub fn update(&mut self, passable: &Grid<bool>, bits: &Bits, touched: Rect) -> Rect {
        // An obstacle can become small, or cease to be, only within its own length of the change.
        let (margin, bounds) = (specks::longest_side(self.scale()) + 1, self.bounds);
        let around = |near: Rect| Obstacles::find(bits, near.grown(margin).intersection(bounds));
        let mut near = touched.grown(margin).intersection(bounds);
        let mut obstacles = around(near);
        let with_fences = near.union(self.specks.update(&obstacles, touched));
        if with_fences != near {
            (near, obstacles) = (with_fences, around(with_fences));
        }
        let specks = obstacles.runs_of(&self.specks.among(&obstacles));
        let flipped = self.redraw(near, &ground(passable, &specks, near));
        flipped.union(self.remeasure(self.influence_of(flipped)))
    }

    /// Makes the walls of `area` those of `ground`. Returns the bounds of the cells that flipped.
    pub(super) fn redraw(&mut self, area: Rect, ground: &Grid<bool>) -> Rect {
        let mut flipped = Rect::default();
        for (row, y) in (area.y..area.bottom()).enumerate() {
            let old = &mut self.ringed.row_mut(y as usize + 1)[area.x as usize + 1..];
            for (x, (squared, &open)) in (area.x..).zip(old.iter_mut().zip(ground.row(row))) {
                if open != (*squared > 0) {
                    flipped = flipped.union(Rect::new(x, y, 1, 1));
                    *squared = u32::from(open);
                }
            }
        }
        flipped
    }

    /// A rectangle of all cells that are no farther from `source` than from their nearest wall.
    pub(super) fn influence_of(&self, source: Rect) -> Rect {
        if source.is_empty() {
            return source;
        }
        // Such cells see the source, so they cannot lie beyond a rim that holds none.
        let in_reach = |cell: Cell| {
            let dx = (source.x - cell.x).max(cell.x - source.right() + 1).max(1) - 1;
            let dy = (source.y - cell.y).max(cell.y - source.bottom() + 1).max(1) - 1;
            (dx.max(1) - 1).pow(2) + (dy.max(1) - 1).pow(2) <= self.squared(cell) as i32
        };
        let mut area = source;
        loop {
            let Rect { x, y, width, height } = area.grown(1);
            let rims = [
                Rect::new(x, y, width, 1),
                Rect::new(x, y + height - 1, width, 1),
                Rect::new(x, y, 1, height),
                Rect::new(x + width - 1, y, 1, height),
            ];
            let reached = rims.into_iter().filter_map(|rim| {
                let beyond = |cell: &Cell| self.bounds.contains(*cell) && in_reach(*cell);
                rim.cells().find(beyond).map(Rect::of_cell)
            });
            let grown = reached.fold(area, Rect::union);
            if grown == area {
                return area;
            }
            area = grown;
        }
    }

    /// Measures `area` again from the walls around it. Returns the bounds of the cells that changed.
    pub(super) fn remeasure(&mut self, area: Rect) -> Rect {
        if area.is_empty() {
            return area;
        }
        let mut window = self.needed_for(area, |y| self.along(Run { y, start: area.x, end: area.right() }));
        loop {
            let stored = Rect { x: window.x + 1, y: window.y + 1, ..window };
            let fresh = squared_clearance(&self.ringed.crop(stored).map(|&squared| squared > 0));
            let row = |y: i32| {
                &fresh.row((y - window.y) as usize)[(area.x - window.x) as usize..][..area.width as usize]
            };
            // The window's edge counts as wall, so a disc that reaches it may be too small.
            let needed = self.needed_for(area, row);
            if window.union(needed) != window {
                window =
                    window.union(needed.grown(window.width.max(window.height) / 4).intersection(self.bounds));
                continue;
            }
            let mut changed = Rect::default();
            for y in area.y..area.bottom() {
                let old =
                    &mut self.ringed.row_mut(y as usize + 1)[area.x as usize + 1..][..area.width as usize];
                let differs = |x: &usize| old[*x] != row(y)[*x];
                let ends = [(0..old.len()).find(differs), (0..old.len()).rfind(differs)];
                changed = changed
                    .union(Rect::around(ends.into_iter().flatten().map(|x| Cell::new(area.x + x as i32, y))));
                old.copy_from_slice(row(y));
            }
            return changed;
        }
    }

    /// A part of the map that holds the clearance discs of `area`, whose values `row` gives.
    fn needed_for<'a>(&self, area: Rect, row: impl Fn(i32) -> &'a [u32]) -> Rect {
        const PIECE: usize = 8;
        let mut needed = area;
        for y in area.y..area.bottom() {
            for (x, piece) in (area.x..).step_by(PIECE).zip(row(y).chunks(PIECE)) {
                let radius = f64::from(piece.iter().copied().fold(0, u32::max)).sqrt() as i32 + 1;
                needed = needed.union(Rect::new(x, y, piece.len() as i32, 1).grown(radius));
            }
        }
        needed.intersection(self.bounds)
    }
}
