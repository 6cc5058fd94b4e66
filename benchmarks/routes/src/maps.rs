//! The maps, and the queries asked on them.

use std::path::{Path, PathBuf};

use fieldcraft_formats::{movingai, read_scenarios};
use fieldcraft_raster::{Cell, Connectivity, Grid, label_components};
use fieldcraft_routes::Router;
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

pub struct Case {
    pub name: String,
    pub map: Grid<bool>,
    pub router: Router,
    /// The largest connected area, which is all that `polyanya` is given.
    pub mainland: Grid<bool>,
    /// Every scenario.
    pub all: Vec<[Cell; 2]>,
    /// Evenly spaced scenarios on the mainland, shuffled.
    pub sample: Vec<[Cell; 2]>,
}

pub fn files() -> Vec<PathBuf> {
    let family = |name: &str| support::corpus_files(&format!("maps/movingai/{name}"), "map");
    ["sc1", "dao", "bg", "city", "wc3"].into_iter().flat_map(family).collect()
}

impl Case {
    pub fn read(file: &Path, sample: usize) -> Self {
        let scenarios = read_scenarios(file.with_extension("map.scen")).expect("a scenario file");
        let all = scenarios.iter().map(|scenario| [scenario.from, scenario.to]).collect();
        let name = file.file_stem().expect("a file name").to_string_lossy();
        Self::new(&name, movingai::passable(file).expect("a map"), all, sample)
    }

    /// Two maps of 512 by 512 cells with 4,000 trees of one to three cells a side: scattered, and in 40 clumps. Then the
    /// real ones that `forests.py` has written.
    pub fn forests(sample: usize) -> impl Iterator<Item = Self> {
        let (mut dice, field) = (Dice(Pcg32::seed_from_u64(2)), Grid::filled(512, 512, true));
        let clumps: Vec<Cell> = (0..40).map(|_| dice.open_cell(&field)).collect();
        let in_a_clump = |dice: &mut Dice, map: &Grid<bool>| loop {
            let middle = clumps[dice.below(clumps.len())];
            // The sum of two throws thins each clump out towards its edge.
            let mut aside = || (dice.below(25) + dice.below(25)) as i32 - 24;
            let cell = middle.offset(aside(), aside());
            if map.get(cell) == Some(&true) {
                break cell;
            }
        };
        let planted =
            [("scattered".into(), scattered_forest(512)), ("clumped".into(), forest(512, in_a_clump))];
        let folder = Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/forests"));
        let mut real: Vec<_> =
            folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
        if real.is_empty() {
            println!("The real forests are left out: run benchmarks/routes/forests.py.");
        }
        real.sort();
        let real = real.into_iter().filter(|file| file.extension().is_some_and(|found| found == "map")).map(
            |file| {
                (
                    file.file_stem().expect("a name").to_string_lossy().into_owned(),
                    movingai::passable(&file).expect("a map"),
                )
            },
        );
        planted
            .into_iter()
            .chain(real)
            .map(move |(name, map)| Self::with_random_ends(&format!("{name} forest"), map, sample))
    }

    fn with_random_ends(name: &str, map: Grid<bool>, sample: usize) -> Self {
        let mut dice = Dice(Pcg32::seed_from_u64(3));
        let all = (0..1000).map(|_| [dice.open_cell(&map), dice.open_cell(&map)]).collect();
        Self::new(name, map, all, sample)
    }

    fn new(name: &str, map: Grid<bool>, all: Vec<[Cell; 2]>, size: usize) -> Self {
        let pieces = label_components(&map, Connectivity::Four);
        let areas = pieces.areas();
        let largest = (1..areas.len() as u32).max_by_key(|&piece| areas[piece as usize]);
        let mainland = pieces.labels.map(|&piece| Some(piece) == largest);
        let usable: Vec<_> =
            all.iter().filter(|[from, to]| from != to && mainland[*from] && mainland[*to]).collect();
        let size = size.min(usable.len());
        let mut sample: Vec<_> = (0..size).map(|index| *usable[index * usable.len() / size]).collect();
        let mut dice = Dice::new();
        (1..size).rev().for_each(|index| sample.swap(index, dice.below(index + 1)));
        Self { name: name.to_owned(), router: Router::new(&map), map, mainland, all, sample }
    }
}

pub fn scattered_forest(side: usize) -> Grid<bool> {
    forest(side, Dice::open_cell)
}

/// With 4,000 trees to 512 by 512 cells.
fn forest(side: usize, site: impl Fn(&mut Dice, &Grid<bool>) -> Cell) -> Grid<bool> {
    let (mut dice, mut map) = (Dice::new(), Grid::filled(side, side, true));
    for _ in 0..4000 * side * side / (512 * 512) {
        let (corner, side) = (site(&mut dice, &map), 1 + dice.below(3) as i32);
        for cell in square(&map, corner, side) {
            map[cell] = false;
        }
    }
    map
}

/// The cells of a square that lie on the map.
pub fn square(map: &Grid<bool>, corner: Cell, side: i32) -> Vec<Cell> {
    let cells = (0..side * side).map(|index| corner.offset(index % side, index / side));
    cells.filter(|&cell| map.contains(cell)).collect()
}

pub struct Dice(Pcg32);

impl Dice {
    pub fn new() -> Self {
        Self(Pcg32::seed_from_u64(1))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    pub fn open_cell(&mut self, map: &Grid<bool>) -> Cell {
        loop {
            let cell = Cell::new(self.below(map.width()) as i32, self.below(map.height()) as i32);
            if map[cell] {
                return cell;
            }
        }
    }
}
