//! The clearance field: the squared distance from each cell to the nearest wall that is not a speck.
//!
//! Cells are ranked by clearance, and among equals by nearness to the middle of the map. No two cells share a
//! rank, so the field has no plateaus; and no direction is favoured, so a mirrored map has a mirrored answer.

use fieldcraft_raster::{Cell, Grid, Rect, squared_clearance};

use crate::bits::{Bits, Run};
use crate::specks::{self, Obstacles};

const LEAST_SCALE: f64 = 2.0;
/// Squared clearances below this are counted in a histogram to find the median.
const HISTOGRAM_BINS: usize = 4096;

/// A cell's place in the order of clearance. Walls rank below all ground.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Rank(u64);

impl Rank {
    pub fn squared_clearance(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn clearance(self) -> f64 {
        f64::from(self.squared_clearance()).sqrt()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Field {
    /// The map with a ring of wall around it, so cell (x, y) is at (x + 1, y + 1).
    ringed: Grid<u32>,
    bounds: Rect,
    scale: f64,
}

impl Field {
    /// Measures the field. Without a `scale`, it takes the median clearance, with and then without specks.
    pub fn new(passable: &Grid<bool>, bits: &Bits, scale: Option<f64>) -> Self {
        let bounds = passable.bounds();
        let obstacles = Obstacles::find(bits, bounds);
        let mut field = Self { ringed: Grid::filled(0, 0, 0), bounds, scale: LEAST_SCALE };
        let mut ignored = None;
        let mut measure_without = |field: &mut Self, specks: Vec<Run>| {
            if ignored.as_ref() != Some(&specks) {
                // Freed first, so that two fields are never held at once.
                field.ringed = Grid::filled(0, 0, 0);
                field.ringed = squared_clearance(&ground(passable, &specks, bounds.grown(1)));
                ignored = Some(specks);
            }
        };
        field.scale = scale.unwrap_or_else(|| {
            measure_without(&mut field, Vec::new());
            let first_guess = field.median(bits);
            measure_without(&mut field, obstacles.specks(first_guess).collect());
            field.median(bits)
        });
        let specks = obstacles.specks(field.scale).collect();
        measure_without(&mut field, specks);
        field
    }

    pub fn scale(&self) -> f64 {
        self.scale
    }

    pub fn bounds(&self) -> Rect {
        self.bounds
    }

    /// 0 on walls and off the map.
    #[inline]
    pub fn squared(&self, cell: Cell) -> u32 {
        self.ringed.get(Cell::new(cell.x.wrapping_add(1), cell.y.wrapping_add(1))).copied().unwrap_or(0)
    }

    pub fn clearance(&self, cell: Cell) -> f64 {
        f64::from(self.squared(cell)).sqrt()
    }

    /// Row `y`, from column −1 to one past the last. The rows just off the map are there too.
    #[inline]
    pub fn ringed_row(&self, y: i32) -> &[u32] {
        self.ringed.row((y + 1) as usize)
    }

    #[inline]
    pub fn along(&self, run: Run) -> &[u32] {
        &self.ringed_row(run.y)[(run.start + 1) as usize..(run.end + 1) as usize]
    }

    #[inline]
    pub fn rank(&self, cell: Cell) -> Rank {
        self.rank_with(cell, self.squared(cell))
    }

    #[inline]
    fn rank_with(&self, cell: Cell, squared: u32) -> Rank {
        let (row, column) = (centrality(cell.y, self.bounds.height), centrality(cell.x, self.bounds.width));
        Rank(u64::from(squared) << 32 | u64::from(row) << 16 | u64::from(column))
    }

    /// The ranks of `Cell::neighbours8` of a cell of the map. One behind two touching walls ranks lowest.
    #[inline]
    pub fn ranks_around(&self, cell: Cell) -> [Rank; 8] {
        let [above, level, below] =
            [-1, 0, 1].map(|dy| &self.ringed_row(cell.y + dy)[cell.x as usize..][..3]);
        let (up, right, down, left) = (above[1], level[2], below[1], level[0]);
        let corner = |squared: u32, sides: u32| if sides == 0 { 0 } else { squared };
        let at = |dx: i32, dy: i32, squared: u32| self.rank_with(cell.offset(dx, dy), squared);
        [
            at(0, -1, up),
            at(1, -1, corner(above[2], up | right)),
            at(1, 0, right),
            at(1, 1, corner(below[2], down | right)),
            at(0, 1, down),
            at(-1, 1, corner(below[0], down | left)),
            at(-1, 0, left),
            at(-1, -1, corner(above[0], up | left)),
        ]
    }

    /// The cells from `start` up to a peak, always stepping to the highest neighbour.
    pub fn ascent(&self, start: Cell) -> impl Iterator<Item = (Cell, Rank)> {
        std::iter::successors(Some((start, self.rank(start))), |&(cell, rank)| {
            let highest = self.ranks_around(cell).into_iter().fold(rank, Rank::max);
            (highest > rank).then(|| (self.cell_of(highest), highest))
        })
    }

    #[inline]
    pub fn cell_of(&self, rank: Rank) -> Cell {
        let (column, row) = (rank.0 as u16, (rank.0 >> 16) as u16);
        Cell::new(position_of(column, self.bounds.width), position_of(row, self.bounds.height))
    }

    /// Follows a change of passability within `touched`. Returns the bounds of the cells whose clearance changed.
    pub fn update(&mut self, passable: &Grid<bool>, bits: &Bits, touched: Rect) -> Rect {
        // A speck can come or go only within its own length of the change.
        let margin = specks::longest_side(self.scale) + 1;
        let near = touched.grown(margin).intersection(self.bounds);
        let obstacles = Obstacles::find(bits, near.grown(margin).intersection(self.bounds));
        let ground = ground(passable, &obstacles.specks(self.scale).collect::<Vec<_>>(), near);
        let mut flipped = Rect::default();
        for (row, y) in (near.y..near.bottom()).enumerate() {
            let old = &mut self.ringed.row_mut(y as usize + 1)[near.x as usize + 1..];
            for (x, (squared, &open)) in (near.x..).zip(old.iter_mut().zip(ground.row(row))) {
                if open != (*squared > 0) {
                    flipped = flipped.union(Rect::new(x, y, 1, 1));
                    *squared = u32::from(open);
                }
            }
        }
        if flipped.is_empty() { flipped } else { flipped.union(self.remeasure(self.influence_of(flipped))) }
    }

    /// A rectangle of all cells that are no farther from `source` than from their nearest wall.
    fn influence_of(&self, source: Rect) -> Rect {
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
    fn remeasure(&mut self, area: Rect) -> Rect {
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

    /// The median clearance of the passable cells, or the least scale if that is more.
    fn median(&self, passable: &Bits) -> f64 {
        let visit_all = |visit: &mut dyn FnMut(&[u32])| {
            for y in 0..self.bounds.height {
                passable.visit_runs(y, self.bounds.columns(), true, None, |run| visit(self.along(run)));
            }
        };
        let mut counts = [0_u32; HISTOGRAM_BINS];
        visit_all(&mut |values| {
            values.iter().for_each(|&value| counts[(value as usize).min(HISTOGRAM_BINS - 1)] += 1)
        });
        let mut skip = counts.iter().sum::<u32>() / 2;
        for (squared, &count) in (0_u32..).zip(&counts[..HISTOGRAM_BINS - 1]) {
            if count > skip {
                return f64::from(squared).sqrt().max(LEAST_SCALE);
            }
            skip -= count;
        }
        let mut large = Vec::with_capacity(counts[HISTOGRAM_BINS - 1] as usize);
        visit_all(&mut |values| {
            large.extend(values.iter().filter(|&&value| value as usize >= HISTOGRAM_BINS - 1))
        });
        if large.is_empty() {
            return LEAST_SCALE;
        }
        let (_, &mut median, _): (_, &mut u32, _) = large.select_nth_unstable(skip as usize);
        f64::from(median).sqrt()
    }
}

/// The cells of `window` that are passable or under `specks`. The window may reach off the map.
fn ground(passable: &Grid<bool>, specks: &[Run], window: Rect) -> Grid<bool> {
    let mut ground = Grid::filled(window.width as usize, window.height as usize, false);
    let local = |rect: Rect| Rect { x: rect.x - window.x, y: rect.y - window.y, ..rect };
    let on_map = window.intersection(passable.bounds());
    for (from, to) in on_map.rows().zip(local(on_map).rows()) {
        ground.row_mut(to)[local(on_map).columns()].copy_from_slice(&passable.row(from)[on_map.columns()]);
    }
    for speck in specks.iter().filter(|speck| speck.rect().overlaps(window)) {
        let part = local(speck.rect().intersection(window));
        ground.row_mut(part.y as usize)[part.columns()].fill(true);
    }
    ground
}

/// Rises towards the middle of an axis. The quarter-cell shift tells the two halves apart.
#[inline]
pub(crate) fn centrality(position: i32, length: i32) -> u16 {
    !((4 * position - 2 * length + 3).unsigned_abs() as u16)
}

/// The inverse of [`centrality`].
#[inline]
fn position_of(centrality: u16, length: i32) -> i32 {
    let (offset, middle) = (i32::from(!centrality), 2 * length - 3);
    if (middle + offset) & 3 == 0 { (middle + offset) >> 2 } else { (middle - offset) >> 2 }
}
