//! Agents sorted into square buckets, so that the neighbours of one lie in a few short slices.

use fieldcraft_raster::Point;

use super::Agent;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Disc {
    pub position: Point,
    pub radius: f64,
    pub index: usize,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Buckets {
    origin: Point,
    per_cell: f64,
    columns: usize,
    rows: usize,
    /// Where each bucket starts in `discs`, row by row, and where the last one ends.
    starts: Vec<usize>,
    discs: Vec<Disc>,
}

impl Buckets {
    /// Sorts the sound agents into buckets at least `side` wide, and wider if they would outnumber the agents.
    pub fn fill(&mut self, agents: &[Agent], side: f64) {
        let sound = || agents.iter().enumerate().filter(|(_, agent)| agent.is_sound());
        let first = sound().next().map_or(Point::default(), |(_, agent)| agent.position);
        let (low, high) = sound().fold((first, first), |(low, high), (_, Agent { position, .. })| {
            let low = Point::new(low.x.min(position.x), low.y.min(position.y));
            (low, Point::new(high.x.max(position.x), high.y.max(position.y)))
        });
        let extent = high - low;
        let most_across = 3.0 * (agents.len() as f64).sqrt() + 1.0;
        self.origin = low;
        self.per_cell = 1.0 / side.max(extent.x.max(extent.y) / most_across).max(1e-9);
        self.columns = (extent.x * self.per_cell) as usize + 1;
        self.rows = (extent.y * self.per_cell) as usize + 1;

        self.starts.clear();
        self.starts.resize(self.columns * self.rows + 1, 0);
        for (_, agent) in sound() {
            let bucket = self.bucket_of(agent.position);
            self.starts[bucket] += 1;
        }
        let mut total = 0;
        for start in &mut self.starts {
            total += *start;
            *start = total;
        }
        self.discs.resize(total, Disc::default());
        for (index, agent) in sound().rev() {
            let bucket = self.bucket_of(agent.position);
            self.starts[bucket] -= 1;
            self.discs[self.starts[bucket]] = Disc { position: agent.position, radius: agent.radius, index };
        }
    }

    /// Slices that between them hold every disc whose centre is within `reach` of `centre`.
    pub fn rows_near(&self, centre: Point, reach: f64) -> impl Iterator<Item = &[Disc]> {
        let (left, top) = self.column_and_row(centre - Point::new(reach, reach));
        let (right, bottom) = self.column_and_row(centre + Point::new(reach, reach));
        (top..=bottom).map(move |row| {
            &self.discs[self.starts[row * self.columns + left]..self.starts[row * self.columns + right + 1]]
        })
    }

    fn column_and_row(&self, point: Point) -> (usize, usize) {
        let scaled = (point - self.origin) * self.per_cell;
        ((scaled.x as usize).min(self.columns - 1), (scaled.y as usize).min(self.rows - 1))
    }

    fn bucket_of(&self, point: Point) -> usize {
        let (column, row) = self.column_and_row(point);
        row * self.columns + column
    }
}
