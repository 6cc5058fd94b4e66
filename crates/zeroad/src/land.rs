//! The ground as a player knows it, and where the engine's world lies on it.

use fieldcraft_game::{Ground, PlayerId, Terrain};
use fieldcraft_raster::{Cell, Frame, Grid, Point};

use crate::catalogue::CELL;
use crate::news::LandNews;

pub(crate) const DEEP_WATER: Ground = Ground::Terrain(0);
pub(crate) const SHALLOWS: Ground = Ground::Terrain(1);
/// Dry land that is too near water to build on.
pub(crate) const SHORE: Ground = Ground::Terrain(2);

/// In the order of the constants above.
pub(crate) fn terrains() -> Vec<Terrain> {
    vec![Terrain::new("deep water", 0.0), Terrain::new("shallows", 1.0), Terrain::new("shore", 1.0)]
}

/// The seam's name for the engine's `player`, whose 0 is nature.
pub(crate) fn player_id(player: usize) -> Option<PlayerId> {
    player.checked_sub(1).map(PlayerId)
}

#[derive(Debug)]
pub(crate) struct Land {
    pub ground: Grid<Ground>,
    /// From cells to the engine's x and z, in metres.
    pub frame: Frame,
}

/// What one piece of news has changed.
#[derive(Debug, Default)]
pub(crate) struct LandChanges {
    pub revealed: Vec<(Cell, Ground)>,
    pub territory: Vec<(Cell, Option<PlayerId>)>,
}

impl Land {
    pub fn unknown(size: usize) -> Self {
        let frame = Frame::new(CELL, Point::default(), true, size).unwrap_or_default();
        Self { ground: Grid::filled(size, size, Ground::Unknown), frame }
    }

    /// The point at `x` and `z` centimetres.
    pub fn point(&self, x: i64, z: i64) -> Point {
        self.frame.to_cells(Point::new(x as f64 / 100.0, z as f64 / 100.0))
    }

    /// Shores are worked out from known water alone, so that they give away none that is not.
    pub fn learn(&mut self, news: &LandNews, changes: &mut LandChanges) {
        let top = self.ground.height() as i32 - 1;
        let cell_of = |column, row| Cell::new(column, top - row);
        let is_water = |ground: Option<&Ground>| matches!(ground, Some(&(DEEP_WATER | SHALLOWS)));
        for &(column, row, sort) in &news.tiles {
            let cell = cell_of(column, row);
            let ground = match sort {
                0 if cell.neighbours8().iter().any(|&next| is_water(self.ground.get(next))) => SHORE,
                0 => Ground::Open,
                2 => SHALLOWS,
                3 => DEEP_WATER,
                _ => Ground::Wall,
            };
            self.set(cell, ground, changes);
            for next in cell.neighbours8() {
                if is_water(Some(&ground)) && self.ground.get(next) == Some(&Ground::Open) {
                    self.set(next, SHORE, changes);
                }
            }
        }
        for &(column, row, holder) in &news.plots {
            let cells = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, up)| cell_of(column + right, row + up));
            let inside = cells.into_iter().filter(|&cell| self.ground.contains(cell));
            changes.territory.extend(inside.map(|cell| (cell, player_id(holder))));
        }
    }

    fn set(&mut self, cell: Cell, ground: Ground, changes: &mut LandChanges) {
        if let Some(known) = self.ground.get_mut(cell) {
            *known = ground;
            changes.revealed.push((cell, ground));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn land_becomes_shore_only_once_the_water_beside_it_is_known() {
        let (mut land, mut changes) = (Land::unknown(4), LandChanges::default());
        land.learn(&LandNews { tiles: vec![(0, 0, 0)], plots: vec![(2, 2, 1)] }, &mut changes);
        land.learn(&LandNews { tiles: vec![(1, 1, 3), (2, 1, 0), (3, 1, 0)], plots: vec![] }, &mut changes);
        let cell = Cell::new;
        let first = [(cell(0, 3), Ground::Open), (cell(1, 2), DEEP_WATER), (cell(0, 3), SHORE)];
        assert_eq!(
            changes.revealed,
            [&first[..], &[(cell(2, 2), SHORE), (cell(3, 2), Ground::Open)]].concat()
        );
        let ours = [cell(2, 1), cell(3, 1), cell(2, 0), cell(3, 0)].map(|cell| (cell, Some(PlayerId(0))));
        assert_eq!(changes.territory, ours);
        assert_eq!(land.point(200, 200), Point::new(0.0, 3.0));
    }
}
