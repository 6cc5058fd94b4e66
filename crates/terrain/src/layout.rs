//! What a method hands to the partition: cuts across the ground, and marks on the corridors between them.

use std::ops::Range;
use std::sync::Arc;

use fieldcraft_raster::{Cell, Point, Rect, line_cells};

use crate::field::{Field, Rank};

/// A second wall is looked for up to this many clearances away.
const SEARCH_PER_CLEARANCE: f64 = 2.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Layout {
    /// Sorted by `Cut::key`, no two alike.
    pub cuts: Vec<Cut>,
    /// Sorted.
    pub marks: Vec<Mark>,
}

/// The cuts that are now seated in `area`, and the marks that now lie there.
#[derive(Clone, Debug, Default)]
pub(crate) struct Redrawing {
    pub area: Rect,
    pub layout: Layout,
}

/// The items of `sorted`, which is in order of `cell`, that stand in `area`.
pub(crate) fn within<T>(sorted: &[T], cell: fn(&T) -> Cell, area: Rect) -> impl Iterator<Item = &T> {
    sorted[band(sorted, |item| cell(item).x, area.x..area.right(), 0)]
        .iter()
        .filter(move |item| area.contains(cell(item)))
}

/// Puts `new` in place of those items.
pub(crate) fn replace_within<T: Clone>(
    sorted: &mut Vec<T>,
    cell: fn(&T) -> Cell,
    area: Rect,
    mut new: Vec<T>,
) {
    let columns = band(sorted, |item| cell(item).x, area.x..area.right(), 0);
    new.extend(sorted[columns.clone()].iter().filter(|item| !area.contains(cell(item))).cloned());
    new.sort_by_key(cell);
    sorted.splice(columns, new);
}

/// The stretch of `sorted` whose `position`s on one axis are within `reach` of `span`.
pub(crate) fn band<T>(
    sorted: &[T],
    position: impl Fn(&T) -> i32,
    span: Range<i32>,
    reach: i32,
) -> Range<usize> {
    let [start, end] = [span.start - reach, span.end + reach]
        .map(|edge| sorted.partition_point(|item| position(item) < edge));
    start..end
}

/// The border between a cell and the one above it or left of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Border {
    pub cell: Cell,
    pub on_top: bool,
}

impl Border {
    pub fn sides(self) -> [Cell; 2] {
        [if self.on_top { self.cell.offset(0, -1) } else { self.cell.offset(-1, 0) }, self.cell]
    }

    /// Its two ends. A corner is named by the cell below and right of it.
    pub fn corners(self) -> [Cell; 2] {
        [self.cell, if self.on_top { self.cell.offset(1, 0) } else { self.cell.offset(0, 1) }]
    }
}

/// A line of borders that no place reaches across. It ends at walls or at other cuts.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Cut {
    /// The cell that the gap was measured from.
    pub seat: Cell,
    /// Whether it is a chokepoint even with one place on both sides.
    pub door: bool,
    pub gap: Gap,
    pub opening: Opening,
    /// Its chokepoint is centred as near here as the ground allows.
    pub middle: Point,
    pub borders: Arc<[Border]>,
    /// Holds the cells on both sides of every border.
    pub bounds: Rect,
}

impl Cut {
    pub fn new(seat: Cell, gap: Gap, middle: Point, borders: Arc<[Border]>) -> Self {
        let bounds = Rect::around(borders.iter().flat_map(|border| border.sides()));
        Self { seat, door: false, gap, opening: Opening::clear(gap.width), middle, borders, bounds }
    }

    /// The straight cut from wall to wall of the `gap` at `seat`.
    pub fn across(field: &Field, seat: Cell, gap: Gap) -> Self {
        let Rect { width, height, .. } = field.bounds();
        // The cells on the line itself go to the side away from the middle of the map.
        let corner = |end: Cell| end.offset(i32::from(2 * seat.x < width), i32::from(2 * seat.y < height));
        let [from, to] = gap.ends.map(|end| corner(end).centre());
        let corners = line_cells(from, to, field.bounds().grown(2));
        let border = |step: &[Cell]| Border { cell: step[0].min(step[1]), on_top: step[0].y == step[1].y };
        let middle = (gap.ends[0].centre() + gap.ends[1].centre()) * 0.5;
        Self::new(seat, gap, middle, corners.windows(2).map(border).collect())
    }

    pub fn key(&self) -> (Cell, Option<Border>) {
        (self.seat, self.borders.first().copied())
    }
}

/// Says that the place that holds `cell` is a corridor, unless it is too open for one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Mark {
    pub cell: Cell,
    /// Cells from the middle of the corridor.
    pub off_centre: u32,
    pub most_squared_clearance: u32,
}

/// The room that specks leave in a gap, as [`Chokepoint`](crate::Chokepoint) reports it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Opening {
    pub width: f64,
    pub frontage: f64,
}

impl Opening {
    pub fn clear(width: f64) -> Self {
        Self { width, frontage: width }
    }
}

/// The walls on either side of a cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gap {
    pub ends: [Cell; 2],
    pub width: f64,
    /// False if no wall near the seat faces the nearest one, so that the second end is merely across the way.
    pub is_narrowing: bool,
    /// The cells that were read to find it.
    pub footprint: Rect,
}

impl Gap {
    /// The nearest wall to `seat`, and the nearest that lies over 120° from it.
    pub fn at(field: &Field, seat: Cell) -> Self {
        let clearance = field.clearance(seat);
        let first = nearest_wall(field, seat);
        let beyond =
            ray(first, seat).find(|&cell| field.squared(cell) == 0).expect("outside the map is wall");
        let limit = SEARCH_PER_CLEARANCE * clearance + 3.0;
        let radius = seat.centre().distance(beyond.centre()).min(limit) as i32;
        let second = nearest_opposite(field, seat, first, radius).unwrap_or(beyond);
        let is_narrowing = seat.centre().distance(second.centre()) <= limit;
        let footprint = Rect::of_cell(seat).grown(limit as i32).union(Rect::of_cell(beyond));
        Self {
            ends: [first.min(second), first.max(second)],
            width: width_between(first, second),
            is_narrowing,
            footprint,
        }
    }

    /// Whether it is a narrowing, and tighter than `other` by more than `margin` cells.
    pub fn pinches(self, other: Self, margin: f64) -> bool {
        self.is_narrowing && self.width + margin < other.width
    }
}

pub(crate) fn width_between(a: Cell, b: Cell) -> f64 {
    (a.centre().distance(b.centre()) - 1.0).max(1.0)
}

pub(crate) fn nearest_wall(field: &Field, seat: Cell) -> Cell {
    let squared = field.squared(seat) as i32;
    let on_circle = (0..=squared.isqrt()).filter_map(|dy| {
        let dx = f64::from(squared - dy * dy).sqrt() as i32;
        (dx * dx + dy * dy == squared).then_some([(dx, dy), (-dx, dy), (dx, -dy), (-dx, -dy)])
    });
    let walls =
        on_circle.flatten().map(|(dx, dy)| seat.offset(dx, dy)).filter(|&cell| field.squared(cell) == 0);
    walls.max_by_key(|&cell| field.rank(cell)).expect("a wall lies at exactly the clearance")
}

/// The cells beyond `through` on the line from `from`, which is another cell, without end.
pub(crate) fn ray(from: Cell, through: Cell) -> impl Iterator<Item = Cell> {
    let (dx, dy) = (through.x - from.x, through.y - from.y);
    let longer = dx.abs().max(dy.abs());
    let scaled = move |delta: i32, step: i32| (2 * delta * step + delta.signum() * longer) / (2 * longer);
    (1..).map(move |step| through.offset(scaled(dx, step), scaled(dy, step)))
}

fn nearest_opposite(field: &Field, seat: Cell, first: Cell, radius: i32) -> Option<Cell> {
    let from_seat = |cell: Cell| (i64::from(cell.x - seat.x), i64::from(cell.y - seat.y));
    let (first_x, first_y) = from_seat(first);
    let area = Rect::of_cell(seat).grown(radius).intersection(field.bounds().grown(1));
    let mut best: Option<(i64, i64, Rank)> = None;
    // Rows are read outwards from the spot across from `first`, and only as far as the best wall so far.
    let across = (2 * seat.y - first.y).clamp(area.y, area.bottom() - 1);
    for y in (across..area.bottom()).chain((area.y..across).rev()) {
        let down = i64::from(y - seat.y);
        let squared_reach = best.map_or(i64::from(radius).pow(2), |best| -best.0 - down * down);
        if squared_reach < 0 {
            continue;
        }
        let reach = (squared_reach as f64).sqrt() as i32;
        let (mut x, mut end) = (area.x.max(seat.x - reach), area.right().min(seat.x + reach + 1));
        // Half of the ground is on the side of `first`.
        match (-down * first_y).checked_div(first_x).map(|edge| seat.x + edge as i32) {
            Some(edge) if first_x > 0 => end = end.min(edge + 1),
            Some(edge) => x = x.max(edge),
            None if down * first_y >= 0 => continue,
            None => {}
        }
        let row = field.ringed_row(y);
        while x < end {
            let squared = row[(x + 1) as usize];
            if squared == 0 {
                let cell = Cell::new(x, y);
                let (dx, dy) = from_seat(cell);
                let (dot, distance) = (dx * first_x + dy * first_y, dx * dx + dy * dy);
                if dot < 0 && 4 * dot * dot > distance * (first_x * first_x + first_y * first_y) {
                    best = best.max(Some((-distance, -dot, field.rank(cell))));
                }
            }
            // No wall is nearer than the clearance.
            x += ((squared as f32).sqrt() as i32).max(1);
        }
    }
    best.map(|(_, _, rank)| field.cell_of(rank))
}
