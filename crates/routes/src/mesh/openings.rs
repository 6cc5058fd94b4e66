//! Where a chart's walls have been opened since it was drawn, and how much a route could gain by that.

use std::sync::Arc;

use fieldcraft_raster::{Cell, Point, Rect};

use super::chart::Chart;
use super::gate_search::End;

/// An opening in one face of a wall is only a dent up to this many cells a side.
const DEEPEST_DENT: i32 = 4;
/// With more dents or breaches than this, they are not worth keeping up.
const MOST_DENTS: usize = 1 << 14;
const MOST_BREACHES: usize = 48;
/// A breach with more stretches of open rim than this is measured from as the crow flies.
const MOST_MOUTHS: usize = 6;

/// No two of them touch.
#[derive(Clone, Debug, Default)]
pub(super) struct Openings {
    /// No route gains much by these.
    dents: Vec<Rect>,
    breaches: Vec<Breach>,
    /// A square table over `breaches`.
    between: Vec<f64>,
}

/// An opening that goes right through a wall, or deeply into it.
#[derive(Clone, Debug)]
struct Breach {
    area: Rect,
    /// A point on each stretch of its open rim.
    mouths: Vec<End>,
    /// From the nearest of them to each node of the table.
    by_row: Arc<[f32]>,
}

pub(super) struct TooMany;

impl Openings {
    pub fn add(&mut self, chart: &Chart, opened: impl Iterator<Item = Cell>) -> Result<(), TooMany> {
        let (mut grown, known) = (Vec::new(), self.breaches.len());
        for cell in opened.filter(|cell| chart.walls.rows.get(cell.x, cell.y)) {
            let (mut opening, mut before) = (Rect::of_cell(cell), Rect::default());
            while opening != before {
                before = opening;
                let touches = |other: &mut Rect| other.overlaps(before.grown(1));
                let breaches = self.breaches.extract_if(.., |other| touches(&mut other.area));
                let others = grown.extract_if(.., touches).chain(self.dents.extract_if(.., touches));
                opening = others.chain(breaches.map(|other| other.area)).fold(opening, Rect::union);
            }
            grown.push(opening);
            if self.dents.len() + grown.len() > MOST_DENTS {
                return Err(TooMany);
            }
        }
        let kept = self.breaches.len();
        for area in grown {
            match mouths_of(chart, area) {
                None => self.dents.push(area),
                Some(_) if self.breaches.len() == MOST_BREACHES => return Err(TooMany),
                Some(mouths) => self.breaches.push(Breach::new(chart, area, &mouths)),
            }
        }
        if kept < known.max(self.breaches.len()) {
            let pairs = self.breaches.iter().flat_map(|from| self.breaches.iter().map(move |to| (from, to)));
            self.between = pairs.map(|(from, to)| to.least_from_breach(chart, from)).collect();
        }
        Ok(())
    }

    /// No route between the `ends` that passes any breach is much shorter than this.
    pub fn least_by_breaches(&self, chart: &Chart, [from, to]: &[End; 2]) -> f64 {
        let mut open: Vec<(usize, f64)> =
            self.breaches.iter().map(|breach| breach.least_from(chart, from)).enumerate().collect();
        let mut least = f64::INFINITY;
        while let Some(nearest) = (0..open.len()).min_by(|&a, &b| open[a].1.total_cmp(&open[b].1)) {
            let (index, walked) = open.swap_remove(nearest);
            least = least.min(walked + self.breaches[index].least_from(chart, to));
            for (other, known) in &mut open {
                *known = known.min(walked + self.between[index * self.breaches.len() + *other]);
            }
        }
        least
    }
}

impl Breach {
    fn new(chart: &Chart, area: Rect, mouths: &[Point]) -> Self {
        let mouths = if mouths.len() > MOST_MOUTHS { &[] } else { mouths };
        let mouths: Vec<End> = mouths.iter().filter_map(|&at| End::on(chart, at)).collect();
        Self { area, by_row: End::distances_by_row(&mouths, chart).into(), mouths }
    }

    /// How far a mouth may be from the rest of its stretch.
    fn slack(&self) -> f64 {
        f64::from(self.area.width + self.area.height) / 2.0
    }

    fn least_from(&self, chart: &Chart, end: &End) -> f64 {
        let straight = gap(end.at(), self.area);
        if self.mouths.is_empty() || self.mouths.iter().any(|mouth| mouth.shares_patch(end)) {
            return straight;
        }
        straight.max(end.least_through(chart, &self.by_row) - self.slack())
    }

    fn least_from_breach(&self, chart: &Chart, other: &Self) -> f64 {
        let by_mouths = other.mouths.iter().map(|mouth| self.least_from(chart, mouth)).reduce(f64::min);
        (by_mouths.unwrap_or_else(|| gap(other.area.centre(), self.area)) - other.slack()).max(0.0)
    }
}

fn gap(at: Point, rect: Rect) -> f64 {
    let outside = |offset: f64, cells: i32| (offset.abs() - f64::from(cells) / 2.0).max(0.0);
    let offset = at - rect.centre();
    Point::new(outside(offset.x, rect.width), outside(offset.y, rect.height)).length()
}

/// The middle of each stretch of open ground round `opening`, or `None` if it is only a dent.
fn mouths_of(chart: &Chart, opening: Rect) -> Option<Vec<Point>> {
    let [left, top, right, bottom] = [opening.x - 1, opening.y - 1, opening.right(), opening.bottom()];
    let rim = (left..right).map(|x| (x, top)).chain((top..bottom).map(|y| (right, y)));
    let rim = rim
        .chain((left + 1..=right).rev().map(|x| (x, bottom)))
        .chain((top + 1..=bottom).rev().map(|y| (left, y)));
    let mut rim: Vec<Cell> = rim.map(|(x, y)| Cell::new(x, y)).collect();
    let is_wall = |cell: &Cell| chart.walls.rows.get(cell.x, cell.y);
    let first_wall = rim.iter().position(is_wall).unwrap_or(0);
    rim.rotate_left(first_wall);
    let stretches = rim.split(is_wall).filter(|stretch| !stretch.is_empty());
    let mouths: Vec<Point> = stretches.map(|stretch| stretch[stretch.len() / 2].centre()).collect();
    let is_dent = mouths.len() <= usize::from(opening.width.max(opening.height) <= DEEPEST_DENT);
    (!is_dent).then_some(mouths)
}
