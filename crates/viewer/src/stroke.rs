//! The cells under a brush.

use anyhow::ensure;
use fieldcraft::raster::{Rect, line_cells};
use fieldcraft::{Cell, Grid, Point};
use serde::Deserialize;

const LARGEST_BRUSH: f64 = 64.0;
const MOST_STROKE_POINTS: usize = 1000;

/// A stretch of one brush stroke.
#[derive(Deserialize)]
pub struct Stroke {
    points: Vec<Point>,
    /// In cells.
    radius: f64,
    pub kind: String,
    /// Whether it carries on from the last stretch, and so is undone with it.
    pub continues: bool,
    /// The revision of the terrain that the page holds.
    pub since: Option<u64>,
}

impl Stroke {
    pub fn cells(&self, bounds: Rect) -> anyhow::Result<Vec<Cell>> {
        ensure!(
            (0.0..=LARGEST_BRUSH).contains(&self.radius),
            "a brush's radius is from 0 to {LARGEST_BRUSH}"
        );
        ensure!(self.points.len() <= MOST_STROKE_POINTS, "a stroke has at most {MOST_STROKE_POINTS} points");
        let reach = self.radius as i32;
        let tip: Vec<Cell> = Rect::new(0, 0, 1, 1)
            .grown(reach)
            .cells()
            .filter(|cell| cell.centre().length() <= self.radius)
            .collect();
        // After its first dab, the brush reaches new cells only with its rim.
        let rim: Vec<Cell> =
            tip.iter().copied().filter(|cell| cell.centre().length() > self.radius - 1.5).collect();
        let within = |point: &Point| bounds.grown(1).contains(point.cell());
        ensure!(self.points.iter().all(within), "the stroke leaves the map");
        let area = Rect::around(self.points.iter().map(|point| point.cell())).grown(reach + 1);
        let mut painted = Grid::filled(area.width as usize, area.height as usize, false);
        for (index, &from) in self.points.iter().enumerate() {
            let path = line_cells(from, *self.points.get(index + 1).unwrap_or(&from), bounds.grown(reach));
            for (step, at) in path.into_iter().enumerate() {
                let dab = if step == 0 { &tip } else { &rim };
                for offset in dab {
                    painted[at.offset(offset.x - area.x, offset.y - area.y)] = true;
                }
            }
        }
        Ok(area
            .cells()
            .zip(painted.values())
            .filter_map(|(cell, &is_painted)| is_painted.then_some(cell))
            .collect())
    }
}
