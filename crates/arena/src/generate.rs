//! Seeded maps of valleys, parted by ridges and joined by passes that narrow like funnels.
//!
//! Ridges follow the warped Voronoi borders of a few sites. Every map is connected for a unit one tile wide,
//! and a half turn leaves it unchanged.

use std::collections::BTreeMap;

use fieldcraft_raster::{Cell, Grid, Point};

use crate::dice::{Dice, Purpose};
use crate::terrain::{Shape, Terrain};

const TILES_PER_VALLEY: f64 = 330.0;
/// How far ridges wander from straight, and the length of their bends, in tiles.
const WARP: f64 = 2.5;
const WAVELENGTH: f64 = 9.0;
/// The least and greatest half width of a ridge and of a pass, in tiles.
const RIDGE: (f64, f64) = (1.4, 3.0);
const PASS: (f64, f64) = (1.0, 1.6);
/// How much a pass widens for each tile from its neck.
const FLARE: f64 = 0.3;
const PASS_HALF_LENGTH: f64 = 5.0;
/// A ridge of fewer tiles has no room for a pass.
const SHORTEST_BREACHED_RIDGE: f64 = 26.0;
/// The share of open tiles that may be cut off, and so filled in, before a draft is thrown away.
const MOST_CUT_OFF: f64 = 0.03;
const DRAFTS: u64 = 64;

/// The size of the landforms, as multiples of those in games 1 to 3.
#[derive(Clone, Copy)]
pub(crate) struct Relief {
    /// The distance across a valley.
    pub valley: f64,
    /// The thickness of ridges and the length of their bends.
    pub ridge: f64,
    /// The width of passes.
    pub pass: f64,
}

impl Relief {
    pub const PLAIN: Self = Self { valley: 1.0, ridge: 1.0, pass: 1.0 };
}

/// The map of `tiles` for `seed`, at two cells to a tile. No hill is within a radius of a point of `clearings`.
pub(crate) fn terrain(
    tiles: [u16; 2],
    relief: Option<Relief>,
    clearings: &[(Point, f64)],
    seed: u64,
) -> Terrain {
    let (width, height) = (usize::from(tiles[0]), usize::from(tiles[1]));
    let dice = Dice::new(seed, Purpose::Hills);
    let cleared = |mut hills: Grid<bool>| {
        for tile in hills.cells() {
            let middle = tile.centre() * 2.0 + Point::new(0.5, 0.5);
            if clearings.iter().any(|&(centre, radius)| middle.distance(centre) <= radius) {
                mark(&mut hills, tile, false);
            }
        }
        hills
    };
    let hills = relief.and_then(|relief| {
        (0..DRAFTS).find_map(|attempt| connected(cleared(draft(width, height, relief, dice.about(attempt)))))
    });
    let hills = hills.unwrap_or_else(|| Grid::filled(width, height, false));
    Terrain { shapes: Grid::from_fn(width * 2, height * 2, |cell| cell_shape(&hills, cell)) }
}

fn draft(width: usize, height: usize, relief: Relief, mut dice: Dice) -> Grid<bool> {
    let far_corner = Point::new(width as f64 - 1.0, height as f64 - 1.0);
    let valleys = ((width * height) as f64 / (TILES_PER_VALLEY * relief.valley * relief.valley)) as usize;
    let sites = sites(far_corner, valleys.div_ceil(2).clamp(2, 64), &mut dice);
    let ridges = ridges(width, height, &sites, relief.ridge, dice);
    let mut hills = Grid::filled(width, height, false);
    let mut passes = Vec::new();
    for (&(a, b), ridge) in &ridges {
        // Sites come in mirrored pairs. Only one of two mirrored ridges is drawn, and copied below.
        if (a, b) > ((a ^ 1).min(b ^ 1), (a ^ 1).max(b ^ 1)) {
            continue;
        }
        let fate = dice.below(100);
        if fate < 8 {
            continue;
        }
        ridge.iter().for_each(|&tile| mark(&mut hills, tile, true));
        if fate < 88 && ridge.len() as f64 >= SHORTEST_BREACHED_RIDGE * relief.ridge * relief.pass {
            let across = (sites[b] - sites[a]).direction();
            let mut along = ridge.clone();
            along.sort_by(|p, q| across.cross(p.centre()).total_cmp(&across.cross(q.centre())));
            let neck = along[(along.len() as f64 * dice.between(0.35, 0.65)) as usize].centre();
            passes.push((neck, across, dice.between(PASS.0, PASS.1) * relief.pass));
        }
    }
    for tile in hills.cells() {
        let is_in_pass = |&(neck, across, half_width): &(Point, Point, f64)| {
            let offset = tile.centre() - neck;
            let from_neck = across.dot(offset).abs();
            from_neck <= PASS_HALF_LENGTH * relief.ridge
                && across.cross(offset).abs() <= half_width + FLARE * from_neck
        };
        if passes.iter().any(is_in_pass) {
            mark(&mut hills, tile, false);
        }
    }
    hills
}

/// Sets a tile and its mirror image.
fn mark(hills: &mut Grid<bool>, tile: Cell, is_hill: bool) {
    let mirror = Cell::new(hills.width() as i32 - 1 - tile.x, hills.height() as i32 - 1 - tile.y);
    hills[tile] = is_hill;
    hills[mirror] = is_hill;
}

/// Well-spaced valley centres, each followed by its mirror image.
fn sites(far_corner: Point, pairs: usize, dice: &mut Dice) -> Vec<Point> {
    let mut sites: Vec<Point> = Vec::new();
    for _ in 0..pairs {
        let room = |site: &Point| {
            sites.iter().map(|other| other.distance(*site)).fold(site.distance(far_corner - *site), f64::min)
        };
        let tries = [(); 12].map(|()| {
            Point::new(dice.between(0.1, 0.9) * far_corner.x, dice.between(0.1, 0.9) * far_corner.y)
        });
        let site = tries.into_iter().max_by(|a, b| room(a).total_cmp(&room(b))).unwrap_or_default();
        sites.extend([site, far_corner - site]);
    }
    sites
}

/// The tiles near the border of each two neighbouring valleys.
fn ridges(
    width: usize,
    height: usize,
    sites: &[Point],
    scale: f64,
    dice: Dice,
) -> BTreeMap<(usize, usize), Vec<Cell>> {
    let far_corner = Point::new(width as f64 - 1.0, height as f64 - 1.0);
    let mut ridges = BTreeMap::<_, Vec<Cell>>::new();
    for tile in Grid::filled(width, height, ()).cells() {
        let noises = |layer| {
            [tile.centre(), far_corner - tile.centre()].map(|at| noise(dice.about(layer), at * (1.0 / scale)))
        };
        let ([x, mirror_x], [y, mirror_y], [thick, mirror_thick]) = (noises(0), noises(1), noises(2));
        let at = tile.centre() + Point::new(x - mirror_x, y - mirror_y) * (WARP * scale);
        let squared = |site: usize| (sites[site] - at).dot(sites[site] - at);
        let home = (0..sites.len()).min_by(|&a, &b| squared(a).total_cmp(&squared(b))).unwrap_or(0);
        let to_border =
            |other: usize| (squared(other) - squared(home)) / (2.0 * sites[other].distance(sites[home]));
        let others = (0..sites.len()).filter(|&other| other != home);
        let neighbour = others.min_by(|&a, &b| to_border(a).total_cmp(&to_border(b))).unwrap_or(0);
        if to_border(neighbour) < scale * (RIDGE.0 + (RIDGE.1 - RIDGE.0) * (thick + mirror_thick) / 2.0) {
            ridges.entry((home.min(neighbour), home.max(neighbour))).or_default().push(tile);
        }
    }
    ridges
}

/// Smooth noise from 0 to 1.
pub(crate) fn noise(dice: Dice, at: Point) -> f64 {
    let at = at * (1.0 / WAVELENGTH);
    let (x, y) = (at.x as u64, at.y as u64);
    let value = |x: u64, y: u64| dice.about(x << 32 | y).between(0.0, 1.0);
    let blend = |a: f64, b: f64, t: f64| a + (b - a) * t * t * (3.0 - 2.0 * t);
    let row = |y| blend(value(x, y), value(x + 1, y), at.x - x as f64);
    blend(row(y), row(y + 1), at.y - y as f64)
}

/// `hills` with its small pockets filled, or `None` if much of it is cut off.
fn connected(hills: Grid<bool>) -> Option<Grid<bool>> {
    let open = hills.map(|&is_hill| !is_hill);
    let main = largest_piece(&open);
    let open_count = open.values().iter().filter(|&&is_open| is_open).count();
    let mut filled = hills.map(|_| true);
    main.iter().for_each(|&tile| filled[tile] = false);
    (main.len() as f64 >= open_count as f64 * (1.0 - MOST_CUT_OFF)).then_some(filled)
}

/// The cells of the largest edge-connected piece of `mask`.
pub(crate) fn largest_piece(mask: &Grid<bool>) -> Vec<Cell> {
    let mut left = mask.clone();
    let mut largest = Vec::new();
    for first in mask.cells() {
        let mut claim = |cell: &Cell| left.get_mut(*cell).is_some_and(std::mem::take);
        if !claim(&first) {
            continue;
        }
        let (mut piece, mut next) = (vec![first], 0);
        while let Some(&cell) = piece.get(next) {
            piece.extend(cell.neighbours4().into_iter().filter(&mut claim));
            next += 1;
        }
        if piece.len() > largest.len() {
            largest = piece;
        }
    }
    largest
}

/// One cell of a tile. Outer corners become half hills and spurs go, which only ever widens the way.
fn cell_shape(hills: &Grid<bool>, cell: Cell) -> Shape {
    let tile = Cell::new(cell.x / 2, cell.y / 2);
    if !hills[tile] {
        return Shape::Open;
    }
    let half = match tile.neighbours4().map(|next| hills.get(next).copied().unwrap_or(true)) {
        [true, false, false, true] => Shape::NorthWest,
        [true, true, false, false] => Shape::NorthEast,
        [false, true, true, false] => Shape::SouthEast,
        [false, false, true, true] => Shape::SouthWest,
        sides if sides.iter().filter(|&&is_hill| is_hill).count() < 2 => return Shape::Open,
        _ => return Shape::Hill,
    };
    let offset = Point::new(f64::from(cell.x % 2) - 0.5, f64::from(cell.y % 2) - 0.5);
    match (half.covers(offset), half.covers(offset * -1.0)) {
        (true, _) => Shape::Hill,
        (_, true) => Shape::Open,
        _ => half,
    }
}
