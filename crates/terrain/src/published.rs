//! The two published methods. Each divides the ground into zones, whose borders become the cuts of a layout.
//!
//! Both work on the map with a ring of wall around it, and count every obstacle, however small.

mod hull_voronoi;
mod skeleton;
mod visual_routines;

use std::collections::BTreeMap;

use fieldcraft_raster::routines::{and_not, edge, labelcc, link, read, thin};
use fieldcraft_raster::{Cell, DisjointSets, Grid, Point, Rect, spread};

use crate::bits::Bits;
use crate::field::Field;
use crate::layout::{Border, Cut, Gap, Layout, Mark, nearest_wall, width_between};
use crate::{Method, Skeleton};

/// What a method makes of the ringed map.
struct Zones {
    /// Zone numbers from 1 on the cells that the method claims, and 0 elsewhere.
    seeds: Grid<u32>,
    /// Zones from this number on are corridors.
    first_corridor: u32,
    skeleton: Skeleton,
}

pub(crate) fn lay_out(method: Method, passable: &Grid<bool>, field: &Field) -> (Layout, Skeleton) {
    let is_wall = |cell: Cell| passable.get(cell.offset(-1, -1)) != Some(&true);
    let walls = Grid::from_fn(passable.width() + 2, passable.height() + 2, is_wall);
    let Zones { seeds, first_corridor, skeleton } = match method {
        Method::HullVoronoi => hull_voronoi::zones(&walls, field.scale()),
        _ => visual_routines::zones(&walls),
    };
    let mut zones = seeds.crop(Rect { x: 1, y: 1, ..passable.bounds() });
    claim_the_rest(&mut zones, passable);
    let with_specks = Field::new(passable, &Bits::new(passable), Some(0.0));
    let layout =
        Layout { cuts: frontiers(&zones, &with_specks), marks: marks(&zones, first_corridor, field) };
    (layout, without_ring(skeleton))
}

/// The curves along which the nearest obstacle changes identity.
fn voronoi_diagram(walls: &Grid<bool>) -> Grid<bool> {
    thin(&and_not(&edge(&read(&labelcc(walls), &link(walls))), walls))
}

/// Gives each unclaimed passable cell to the zone that is nearest on foot.
fn claim_the_rest(zones: &mut Grid<u32>, passable: &Grid<bool>) {
    let claimed: Vec<Cell> = zones.cells().filter(|&cell| zones[cell] > 0).collect();
    let claim = |cell: Cell, from: Cell| {
        let is_free = passable.get(cell) == Some(&true) && zones[cell] == 0;
        if is_free {
            zones[cell] = zones[from];
        }
        is_free
    };
    spread(claimed, Cell::neighbours4, claim).for_each(drop);
}

/// One cut for each unbroken line between two zones, seated where it is most open.
fn frontiers(zones: &Grid<u32>, field: &Field) -> Vec<Cut> {
    let (mut borders, mut lines, mut at_corner) = (Vec::new(), DisjointSets::default(), BTreeMap::new());
    for border in zones.cells().flat_map(|cell| [true, false].map(|on_top| Border { cell, on_top })) {
        let [a, b] = border.sides().map(|side| zones.get(side).copied().unwrap_or(0));
        if a != b && a.min(b) > 0 {
            let member = lines.add();
            borders.push(border);
            for corner in border.corners() {
                lines.join(member, *at_corner.entry((corner, a.min(b), a.max(b))).or_insert(member));
            }
        }
    }
    let (numbers, count) = lines.numbered();
    let mut lines = vec![Vec::new(); count];
    borders.into_iter().zip(numbers).for_each(|(border, number)| lines[number as usize].push(border));
    let cut = |line: Vec<Border>| {
        let lower_side = |border: &Border| field.rank(border.sides()[0]).min(field.rank(border.cell));
        let seat = field.cell_of(line.iter().map(lower_side).max()?);
        Some(Cut::new(seat, gap_of(&line, seat, field), seat.centre(), line.into()))
    };
    let mut cuts: Vec<Cut> = lines.into_iter().filter_map(cut).collect();
    cuts.sort_by_key(Cut::key);
    cuts
}

/// The gap at `seat` or, if no two walls face each other there, between the walls at the line's two ends.
fn gap_of(line: &[Border], seat: Cell, field: &Field) -> Gap {
    let gap = Gap::at(field, seat);
    if gap.is_narrowing {
        return gap;
    }
    let farthest_from = |from: Cell| {
        let squared_gap = |cell: &Cell| (cell.x - from.x).pow(2) + (cell.y - from.y).pow(2);
        line.iter().flat_map(|border| border.sides()).max_by_key(squared_gap).unwrap_or(from)
    };
    let first = farthest_from(seat);
    let [a, b] = [first, farthest_from(first)].map(|end| nearest_wall(field, end));
    Gap { ends: [a.min(b), a.max(b)], width: width_between(a, b), ..gap }
}

/// A mark on the most open cell of each corridor.
fn marks(zones: &Grid<u32>, first_corridor: u32, field: &Field) -> Vec<Mark> {
    let mut peaks = BTreeMap::new();
    for cell in zones.cells().filter(|&cell| zones[cell] >= first_corridor) {
        let peak = peaks.entry(zones[cell]).or_default();
        *peak = field.rank(cell).max(*peak);
    }
    let mark = |peak| Mark {
        cell: field.cell_of(peak),
        off_centre: 0,
        most_squared_clearance: peak.squared_clearance(),
    };
    let mut marks: Vec<Mark> = peaks.into_values().map(mark).collect();
    marks.sort_unstable();
    marks
}

fn without_ring(mut skeleton: Skeleton) -> Skeleton {
    let cells = skeleton.nodes.iter_mut().chain(skeleton.edges.iter_mut().flat_map(|edge| &mut edge.points));
    cells.for_each(|cell| *cell = cell.offset(-1, -1));
    skeleton.hulls.iter_mut().flatten().for_each(|corner| *corner = *corner - Point::new(1.0, 1.0));
    skeleton
}
