//! A mesh with a table of distances. On a map with too many obstacles for a table it leaves out the small ones.

use std::cmp::Reverse;
use std::sync::Arc;

use fieldcraft_raster::{Connectivity, Grid, LabelledRuns};

use super::Mesh;
use super::slices::Pace;
use super::table::{Table, most_rows};
use crate::walls::Walls;

/// An obstacle of fewer cells than this is always left out, if any is.
pub(super) const LEAST_AREA: usize = 20;
/// About how many rows of the table an obstacle takes, and a second guess for when those are too few.
const ROWS_PER_OBSTACLE: [usize; 2] = [10, 40];

#[derive(Debug)]
pub(super) struct Chart {
    pub mesh: Mesh,
    pub walls: Walls,
}

impl Chart {
    /// With all the obstacles of `passable`, if the table has room for them.
    pub async fn whole(passable: &Grid<bool>, pace: &mut Pace) -> Option<Arc<Self>> {
        let walls = Walls::new(passable);
        pace.rest().await;
        let mut mesh = Mesh::build(&walls, pace).await;
        mesh.table = Table::new(&mut mesh, passable.values().len(), pace).await;
        let chart = Self { mesh, walls };
        if chart.mesh.table.is_some() {
            return Some(Arc::new(chart));
        }
        chart.scrap(pace).await;
        None
    }

    /// Freeing a whole chart takes as long as many slices.
    pub async fn scrap(mut self, pace: &mut Pace) {
        while self.mesh.patches.pop().is_some() {
            pace.spend(50).await;
        }
        if let Some(table) = self.mesh.table.take() {
            table.scrap(pace).await;
        }
    }

    /// With as many of the largest as it has room for. `None` if that would be all of them, or too few.
    pub async fn sifted(mut passable: Grid<bool>, pace: &mut Pace) -> Option<Arc<Self>> {
        let obstacles = LabelledRuns::of(&passable, false, Connectivity::Eight);
        pace.rest().await;
        let areas = obstacles.areas();
        let mut largest = areas.clone();
        largest.sort_unstable_by_key(|&area| Reverse(area));
        for rows in ROWS_PER_OBSTACLE {
            let most = most_rows(passable.values().len()) / rows;
            let least = largest.get(most).map_or(0, |area| area + 1).max(LEAST_AREA);
            if largest.last().is_some_and(|&smallest| smallest < least) {
                for (run, _) in obstacles.iter().filter(|&(_, obstacle)| areas[obstacle as usize] < least) {
                    passable.row_mut(run.y as usize)[run.rect().columns()].fill(true);
                }
                pace.rest().await;
                if let chart @ Some(_) = Self::whole(&passable, pace).await {
                    return chart;
                }
            }
        }
        None
    }
}
