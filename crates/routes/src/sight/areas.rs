//! Divides the ground into connected areas that are hidden, exposed or under fire.

use std::fmt;

use fieldcraft_raster::{Cell, Grid, Point};
use serde::{Deserialize, Serialize};

use super::Layers;

/// How safe a cell is from the known enemies, safest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cover {
    /// No enemy sees or hits it.
    Hidden,
    /// An enemy sees it, but none can hit it.
    Exposed,
    /// An enemy can hit it.
    UnderFire,
}

impl fmt::Display for Cover {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Hidden => "hidden",
            Self::Exposed => "exposed",
            Self::UnderFire => "under fire",
        })
    }
}

/// One connected piece of ground with the same cover throughout.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Area {
    /// Such as `hidden 2`: the second largest hidden area.
    pub name: String,
    /// What its cells have in common.
    pub cover: Cover,
    /// Its size in cells.
    pub area: usize,
    /// Its cell nearest to its centre of mass.
    pub centre: Cell,
}

/// A division of all passable ground by cover.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Areas {
    areas: Vec<Area>,
    #[serde(skip)]
    index: Grid<Option<u32>>,
}

impl Areas {
    /// Every area, largest first.
    pub fn all(&self) -> &[Area] {
        &self.areas
    }

    /// The area that holds `cell`; `None` on a wall or off the map.
    pub fn at(&self, cell: Cell) -> Option<&Area> {
        self.index.get(cell)?.map(|index| &self.areas[index as usize])
    }
}

impl Layers {
    /// How safe `cell` is.
    pub fn cover(&self, cell: Cell) -> Cover {
        if self.under_fire(cell) {
            Cover::UnderFire
        } else if self.seen(cell) {
            Cover::Exposed
        } else {
            Cover::Hidden
        }
    }

    /// Divides the `passable` cells into named areas.
    pub fn areas(&self, passable: &Grid<bool>) -> Areas {
        let mut pieces = self.pieces(passable);
        pieces.sort_by_key(|cells| std::cmp::Reverse(cells.len()));
        let mut index = passable.map(|_| None);
        let mut named = [0_usize; 3];
        let mut areas = Vec::with_capacity(pieces.len());
        for cells in pieces {
            for &cell in &cells {
                index[cell] = Some(areas.len() as u32);
            }
            let cover = self.cover(cells[0]);
            named[cover as usize] += 1;
            let name = format!("{cover} {}", named[cover as usize]);
            areas.push(Area { name, cover, area: cells.len(), centre: middle(&cells) });
        }
        Areas { areas, index }
    }

    fn pieces(&self, passable: &Grid<bool>) -> Vec<Vec<Cell>> {
        let mut unclaimed = passable.clone();
        let mut pieces = Vec::new();
        for seed in passable.cells() {
            if !std::mem::take(&mut unclaimed[seed]) {
                continue;
            }
            let cover = self.cover(seed);
            let mut cells = vec![seed];
            let mut flooded = 0;
            while let Some(&cell) = cells.get(flooded) {
                flooded += 1;
                for next in cell.neighbours4() {
                    if unclaimed.get(next) == Some(&true) && self.cover(next) == cover {
                        unclaimed[next] = false;
                        cells.push(next);
                    }
                }
            }
            pieces.push(cells);
        }
        pieces
    }
}

fn middle(cells: &[Cell]) -> Cell {
    let sum = cells.iter().fold(Point::default(), |sum, cell| sum + cell.centre());
    let mean = sum * (1.0 / cells.len() as f64);
    let off = |cell: &Cell| cell.centre().distance(mean);
    cells.iter().copied().min_by(|a, b| off(a).total_cmp(&off(b))).unwrap_or_default()
}
