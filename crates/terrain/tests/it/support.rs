//! Maps to test on: read from files, built from rectangles, or random.

use std::path::Path;

use fieldcraft_raster::{Cell, Grid, Rect};
use fieldcraft_terrain::{Analysis, Map, Method, Profile, Settings};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

pub fn read_map(path: &Path) -> Grid<bool> {
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    let rows: Vec<&str> = text.lines().skip(4).collect();
    let passable = rows.iter().flat_map(|row| row.chars()).map(|symbol| ".GS".contains(symbol));
    Grid::from_vec(rows[0].len(), rows.len(), passable.collect()).unwrap()
}

/// Solid rock with these rectangles dug out.
pub fn dug(width: usize, height: usize, rooms: &[[i32; 4]]) -> Grid<bool> {
    Grid::from_fn(width, height, |cell| rooms.iter().any(|&room| Rect::from(room).contains(cell)))
}

/// An open field with these rectangles built on it.
pub fn walled(width: usize, height: usize, walls: &[[i32; 4]]) -> Grid<bool> {
    dug(width, height, walls).map(|wall| !wall)
}

pub fn with_method(passable: &Grid<bool>, method: Method) -> Analysis {
    let mut settings = Settings::default();
    settings.method = method;
    Analysis::new(Map::from_passable(passable), &Profile::default(), &settings).unwrap()
}

pub fn with_defaults(map: Map) -> Analysis {
    Analysis::new(map, &Profile::default(), &Settings::default()).unwrap()
}

pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: i32) -> i32 {
        (self.0.next_u32() % limit as u32) as i32
    }

    pub fn cell(&mut self, area: Rect) -> Cell {
        Cell::new(area.x + self.below(area.width), area.y + self.below(area.height))
    }

    /// It may reach off `area`.
    pub fn rect(&mut self, area: Rect, longest: i32) -> Rect {
        let Cell { x, y } = self.cell(area);
        Rect::new(x - 1, y - 1, 2 + self.below(longest), 2 + self.below(longest))
    }

    /// Rooms and passages, or a field of boulders, with a varying amount of noise.
    pub fn map(&mut self, longest: i32) -> Grid<bool> {
        let background = self.below(2) == 0;
        let mut grid =
            Grid::filled(1 + self.below(longest) as usize, 1 + self.below(longest) as usize, background);
        let bounds = grid.bounds();
        for _ in 0..self.below(30) {
            let mut rect = self.rect(bounds, longest / 3);
            let shape = self.below(4);
            match shape {
                0 => rect.width = 1 + self.below(5),
                1 => rect.height = 1 + self.below(5),
                _ => {}
            }
            let round = |cell: &Cell| cell.centre().distance(rect.centre()) < f64::from(rect.width) / 2.0;
            for cell in rect.intersection(bounds).cells().filter(|cell| shape < 3 || round(cell)) {
                grid[cell] = !background;
            }
        }
        for _ in 0..bounds.area() / [4, 30, 300, 100_000][self.below(4) as usize] {
            grid[self.cell(bounds)] ^= true;
        }
        grid
    }
}
