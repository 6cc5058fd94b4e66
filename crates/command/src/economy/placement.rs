//! Finds a site for a building that blocks no route and no gatherer's lane.
//!
//! Around a site runs a belt as wide as the widest unit. If walls cut into that belt in at most one stretch, and
//! nothing else does, then whatever crossed the site can go round it. Where that leaves only exposed sites or none,
//! a building of one cell is squeezed in wherever a longer way round remains.

use std::collections::BTreeSet;

use fieldcraft_game::{Footprint, Ground, Kind, KindId, Tick, Unit};
use fieldcraft_raster::{Cell, Grid, Point, Rect};
use serde::{Deserialize, Serialize};

use super::jobs::Jobs;
use super::opening::LEAST_CREW;
use super::product::Product;
use crate::roles::is_gatherer;
use crate::situation::Situation;
use crate::survey::cells_under;

/// How far a site may be from where it is wanted, in building widths with their belts.
const SEARCH_WIDTHS: i32 = 5;
/// How much a cell nearer the enemy counts against a site, next to a cell further from where it is wanted.
const EXPOSURE_WEIGHT: f64 = 0.3;
/// How much a cell of the builder's walk counts, while gatherers are very few.
const WALK_WEIGHT: f64 = 0.6;
/// The cells from a deposit within which a site near such a builder would put new units in his way.
const DEPOSIT_BERTH: f64 = 2.5;
/// The most sites that are tried among crowded buildings.
const MOST_SQUEEZES: usize = 24;
const SHUN_BEATS: f64 = 12.0;

/// Points at which building has failed of late.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct BadSites {
    since: Vec<(Point, Tick)>,
}

impl BadSites {
    pub fn add(&mut self, situation: &Situation, site: Point) {
        self.since.retain(|&(other, then)| other != site && !situation.has_passed(SHUN_BEATS, then));
        self.since.push((site, situation.tick));
    }

    pub fn forget_old(&mut self, situation: &Situation) {
        self.since.retain(|&(_, then)| !situation.has_passed(SHUN_BEATS, then));
    }

    pub fn any_within(&self, point: Point, radius: f64) -> bool {
        self.since.iter().any(|(site, _)| site.distance(point) <= radius)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Free,
    /// Walkable, but gatherers pass here, a unit that will not make way stands here, or it has not been seen.
    KeepClear,
    Wall,
    Occupied,
}

/// What may cut into the belt round a site.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Neighbours {
    /// The tip of a wall, too short for a unit to be shut in behind it.
    Spur,
    Walls,
    Any,
}

pub(super) fn site_for(
    situation: &Situation,
    kind: KindId,
    (near, builder): (Point, Point),
    jobs: &Jobs,
    bad_sites: &BadSites,
) -> Option<Point> {
    if bad_sites.any_within(near, 0.0) {
        return None;
    }
    let (building, router) = (situation.rules.kind(kind), situation.survey.router());
    let belt = ((2.0 * situation.roles.widest).ceil() as i32).max(1);
    let land = land_use(situation, jobs, building.depot);
    let reach = SEARCH_WIDTHS * (cells_under(building.footprint, near.cell()).width + belt);
    let window = Rect::new(near.cell().x, near.cell().y, 1, 1).grown(reach).intersection(land.bounds());
    let enemy = situation.enemy_home().filter(|_| !building.depot).unwrap_or(near);
    let is_short_handed = !building.depot && situation.own_where(is_gatherer).count() < LEAST_CREW;
    let walk_weight = if is_short_handed { WALK_WEIGHT } else { 0.0 };
    let crowds_deposit = |at: Point| {
        is_short_handed
            && situation.memory.deposits().any(|deposit| deposit.position.distance(at) < DEPOSIT_BERTH)
    };
    let remoteness = |at: Point| {
        let crowding = if crowds_deposit(at) { DEPOSIT_BERTH } else { 0.0 };
        at.distance(near) + crowding + walk_weight * at.distance(builder)
            - EXPOSURE_WEIGHT * at.distance(enemy)
    };
    let mut sites: Vec<(f64, Cell)> = window
        .cells()
        .filter(|&cell| land[cell] == Use::Free)
        .map(|cell| (remoteness(cell.centre()), cell))
        .collect();
    sites.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

    let start = router.nearest_fit(near, 0.0)?;
    let is_good = |cell: Cell, neighbours: Neighbours| {
        let (plot, at) = (cells_under(building.footprint, cell), cell.centre());
        corners(plot).into_iter().chain(plot.cells()).all(|cell| land.get(cell) == Some(&Use::Free))
            && leaves_way_round(&land, plot, belt, neighbours)
            && !bad_sites.any_within(at, building.footprint.radius())
            && router.connected(start, at)
    };
    let first_good = |neighbours| sites.iter().map(|&(_, cell)| cell).find(|&cell| is_good(cell, neighbours));
    let squeezed_in = || {
        let fits =
            |&cell: &Cell| situation.survey.ground()[cell] == Ground::Open && land[cell] != Use::Occupied;
        let mut cells: Vec<Cell> = window.cells().filter(fits).collect();
        cells.sort_by(|a, b| remoteness(a.centre()).total_cmp(&remoteness(b.centre())));
        cells.into_iter().take(MOST_SQUEEZES).find(|&cell| {
            let at = cell.centre();
            has_detour(&land, cell, window) && !bad_sites.any_within(at, 0.5) && router.connected(start, at)
        })
    };
    let is_one_cell = belt == 1 && cells_under(building.footprint, near.cell()).cells().count() == 1;
    // Wide units that appear between their maker and a wall can be shut in.
    let makes_wide_units = belt > 1
        && situation
            .roles
            .soldiers
            .iter()
            .any(|&soldier| situation.rules.kind(soldier).made_by.contains(&kind));
    let choices = [Neighbours::Spur, Neighbours::Walls, Neighbours::Any];
    let roomy = choices.into_iter().skip(usize::from(!makes_wide_units)).find_map(first_good);
    let is_sheltered =
        |cell: &Cell| !is_one_cell || cell.centre().distance(enemy) >= near.distance(enemy) - 1.0;
    roomy.filter(is_sheltered).or_else(|| is_one_cell.then(squeezed_in)?).or(roomy).map(Cell::centre)
}

fn land_use(situation: &Situation, jobs: &Jobs, for_depot: bool) -> Grid<Use> {
    let mut land = situation.survey.ground().map(|ground| match ground {
        Ground::Open => Use::Free,
        Ground::Wall => Use::Wall,
        _ => Use::KeepClear,
    });
    let bounds = land.bounds();
    let mut keep_clear = |cell: Cell| {
        if land[cell] == Use::Free {
            land[cell] = Use::KeepClear;
        }
    };
    let near_enough =
        situation.roles.gatherer.map_or(0.0, |id| situation.rules.kind(id).speed * situation.roles.beat);
    for depot in situation.own_where(|kind| kind.depot).filter(|_| !for_depot) {
        for deposit in situation
            .memory
            .deposits()
            .filter(|deposit| deposit.position.distance(depot.position) <= near_enough)
        {
            for cell in fieldcraft_raster::line_cells(depot.position, deposit.position, bounds) {
                keep_clear(cell);
            }
        }
    }
    for unit in obstacles(situation) {
        Rect::of_cell(unit.position.cell()).grown(1).intersection(bounds).cells().for_each(&mut keep_clear);
    }
    let mut occupy = |footprint: Footprint, at: Point| {
        let half = footprint.half_size() - Point::new(0.01, 0.01);
        let (first, last) = ((at - half).cell(), (at + half).cell());
        let covered = Rect::new(first.x, first.y, last.x - first.x + 1, last.y - first.y + 1);
        covered.intersection(bounds).cells().for_each(|cell| land[cell] = Use::Occupied);
    };
    let remembered =
        situation.enemies_where(Kind::is_building).map(|seen| &seen.unit).chain(situation.memory.deposits());
    for unit in
        situation.observation.units.iter().filter(|unit| situation.kind(unit).is_building()).chain(remembered)
    {
        occupy(situation.kind(unit).footprint, unit.position);
    }
    for job in jobs.iter() {
        if let Some((Product::Kind(kind), site)) = job.work.product().zip(job.site) {
            occupy(situation.rules.kind(kind).footprint, site);
        }
    }
    land
}

/// The units in sight that will not make way for a builder: neutral ones, and those that are dug in.
fn obstacles<'a>(situation: &Situation<'a>) -> impl Iterator<Item = &'a Unit> {
    situation.observation.units.iter().filter(|unit| {
        let kind = situation.kind(unit);
        kind.is_mobile() && (unit.owner.is_none() || kind.speed_in(unit.mode) == 0.0)
    })
}

/// Whether such a unit is on the plot of a `kind` at `site`. The next site then avoids it, and nothing more.
pub(super) fn is_stood_on(situation: &Situation, kind: KindId, site: Point) -> bool {
    let plot = cells_under(situation.rules.kind(kind).footprint, site.cell()).grown(1);
    obstacles(situation).any(|unit| plot.contains(unit.position.cell()))
}

/// Whether a building on `site` has two doors or more, between which a unit can still walk within `window`.
fn has_detour(land: &Grid<Use>, site: Cell, window: Rect) -> bool {
    let is_open = |cell: &Cell| {
        *cell != site && window.contains(*cell) && matches!(land[*cell], Use::Free | Use::KeepClear)
    };
    let doors: Vec<Cell> = site.neighbours4().into_iter().filter(is_open).collect();
    let mut open: Vec<Cell> = doors.first().copied().into_iter().collect();
    let mut reached = BTreeSet::new();
    while let Some(cell) = open.pop() {
        if reached.insert(cell) {
            open.extend(cell.neighbours4().into_iter().filter(is_open));
        }
    }
    doors.len() >= 2 && doors.iter().all(|door| reached.contains(door))
}

fn corners(plot: Rect) -> [Cell; 4] {
    let (right, bottom) = (plot.right() - 1, plot.bottom() - 1);
    [Cell::new(plot.x, plot.y), Cell::new(right, plot.y), Cell::new(right, bottom), Cell::new(plot.x, bottom)]
}

/// Whether the belt round `plot` is open but for one stretch of `neighbours`.
fn leaves_way_round(land: &Grid<Use>, plot: Rect, belt: i32, neighbours: Neighbours) -> bool {
    let (left, top, right, bottom) = (plot.x - belt, plot.y - belt, plot.right(), plot.bottom());
    let mut lap = vec![Rect::new(left, top, belt, belt)];
    lap.extend((plot.x..right).map(|x| Rect::new(x, top, 1, belt)));
    lap.push(Rect::new(right, top, belt, belt));
    lap.extend((plot.y..bottom).map(|y| Rect::new(right, y, belt, 1)));
    lap.push(Rect::new(right, bottom, belt, belt));
    lap.extend((plot.x..right).rev().map(|x| Rect::new(x, bottom, 1, belt)));
    lap.push(Rect::new(left, bottom, belt, belt));
    lap.extend((plot.y..bottom).rev().map(|y| Rect::new(left, y, belt, 1)));

    let use_of = |cell| land.get(cell).copied().unwrap_or(Use::Wall);
    let has_building = || lap.iter().flat_map(|slot| slot.cells()).any(|cell| use_of(cell) == Use::Occupied);
    if neighbours != Neighbours::Any && has_building() {
        return false;
    }
    let closed: Vec<bool> = lap
        .iter()
        .map(|slot| slot.cells().any(|cell| matches!(use_of(cell), Use::Wall | Use::Occupied)))
        .collect();
    let stretches =
        (0..closed.len()).filter(|&slot| closed[slot] && !closed[(slot + 1) % closed.len()]).count();
    let longest = if neighbours == Neighbours::Spur { belt as usize + 1 } else { closed.len() / 2 };
    stretches <= 1 && closed.iter().filter(|&&closed| closed).count() <= longest
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a building may be squeezed in at `S`, among buildings drawn as `B`.
    fn fits(picture: &str) -> bool {
        let rows: Vec<&[u8]> = picture.split_whitespace().map(str::as_bytes).collect();
        let symbols = Grid::from_vec(rows[0].len(), rows.len(), rows.concat()).unwrap();
        let land = symbols.map(|&symbol| if symbol == b'B' { Use::Occupied } else { Use::Free });
        has_detour(&land, symbols.cells().find(|&cell| symbols[cell] == b'S').unwrap(), land.bounds())
    }

    #[test]
    fn a_maker_of_wide_units_may_stand_by_the_tip_of_a_wall_and_not_along_it() {
        let plot = Rect::new(6, 6, 9, 7);
        let allows = |wall: Rect, neighbours| {
            let land = Grid::from_fn(24, 24, |cell| if wall.contains(cell) { Use::Wall } else { Use::Free });
            leaves_way_round(&land, plot, 2, neighbours)
        };
        let (along, tip) = (Rect::new(0, 4, 24, 1), Rect::new(9, 0, 2, 5));
        assert!(allows(along, Neighbours::Walls) && !allows(along, Neighbours::Spur));
        assert!(allows(tip, Neighbours::Spur));
    }

    #[test]
    fn a_squeezed_building_never_takes_the_last_gap_or_a_dead_end() {
        assert!(fits("..... BSB.B ....."));
        assert!(!fits("..... BSBBB ....."));
        assert!(!fits("BBB.. BSB.B ....."));
    }
}
