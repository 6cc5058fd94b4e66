//! Finds a site for a building that the rules allow, and that blocks no route and no gatherer's lane.
//!
//! Around a site runs a belt as wide as the widest unit. If walls cut into that belt in at most one stretch, and
//! nothing else does, then whatever crossed the site can go round it. Where that leaves only exposed sites or none,
//! a building of one cell is squeezed in wherever a longer way round remains.

use fieldcraft_game::{Ground, Kind, KindId, Territory, Unit};
use fieldcraft_raster::{Cell, Grid, Point, Rect};

use super::bad::BadSites;
use super::defences;
use super::land::{self, Use, covered};
use super::ways_round::{Neighbours, corners, has_detour, leaves_way_round};
use crate::pick::least;
use crate::world::roles::{is_gatherer, is_tower};
use crate::world::situation::Situation;

/// How far a site is first sought from where it is wanted, in building widths with their belts.
const SEARCH_WIDTHS: i32 = 5;
/// The bodies from a deposit within which a site near such a builder would put new units in his way.
const DEPOSIT_BERTH: f64 = 2.5;
/// The most sites that are tried among crowded buildings.
const MOST_SQUEEZES: usize = 24;

/// Whether a unit that will not make way is on the plot of a `kind` at `site`. The next site then avoids it.
pub(crate) fn is_stood_on(situation: &Situation, kind: KindId, site: Point) -> bool {
    let plot = covered(situation.rules.kind(kind).footprint, site).grown(1);
    land::obstacles(situation).any(|unit| plot.contains(unit.position.cell()))
}

/// A site for `kind`, wanted `near` a point and with a `builder` at another. `plots` are the buildings that are ordered.
pub(crate) fn site_for(
    situation: &Situation,
    kind: KindId,
    (near, builder): (Point, Point),
    plots: &[(KindId, Point)],
    bad_sites: &BadSites,
) -> Option<Point> {
    if bad_sites.bars(kind, near, 0.0) {
        return None;
    }
    if Some(kind) == situation.roles.wall {
        let is_free = |at: &Point| plots.iter().all(|it| it.1 != *at) && !bad_sites.any_within(*at, 0.0);
        if let Some(piece) = defences::for_wall(situation, kind).into_iter().find(is_free) {
            return Some(piece);
        }
    }
    let near = if is_tower(situation.rules.kind(kind)) && near == situation.home {
        defences::for_tower(situation, kind)
    } else {
        near
    };
    let search = Search::new(situation, kind, (near, builder), plots, bad_sites);
    let building = search.building;
    if !building.site.on.is_empty() {
        return search.on_ground();
    }
    let reach = SEARCH_WIDTHS * (covered(building.footprint, near).width + search.belt);
    let is_for_a_patch = building.depot && near != situation.home;
    let reaches = [reach, 2 * reach, 4 * reach].into_iter().take(if is_for_a_patch { 1 } else { 3 });
    let mut windows =
        reaches.map(|reach| Rect::of_cell(near.cell()).grown(reach).intersection(search.land.bounds()));
    let worst = match () {
        () if building.walkable || building.depot => Use::Lane,
        () if building.deposit.is_some() => Use::Yard,
        () => Use::Free,
    };
    // Where own ground has run out, a longer walk for gatherers is the lesser evil.
    let is_desperate = worst < Use::Lane && building.site.territory == Territory::Own;
    let haul = search.longest_haul();
    (windows.clone().find_map(|window| search.within(window, worst, haul)))
        .or_else(|| search.within(windows.next_back().filter(|_| is_desperate)?, Use::Lane, haul))
}

struct Search<'a> {
    situation: &'a Situation<'a>,
    kind: KindId,
    building: &'a Kind,
    near: Point,
    builder: Point,
    plots: &'a [(KindId, Point)],
    bad_sites: &'a BadSites,
    land: Grid<Use>,
    belt: i32,
    /// The units that the rules want it on, beside or apart from, with those that are ordered.
    neighbours: Vec<Unit>,
}

impl<'a> Search<'a> {
    fn new(
        situation: &'a Situation<'a>,
        kind: KindId,
        (near, builder): (Point, Point),
        plots: &'a [(KindId, Point)],
        bad_sites: &'a BadSites,
    ) -> Self {
        let building = situation.rules.kind(kind);
        let spacings = building.site.beside.iter().chain(&building.site.apart);
        let named: Vec<KindId> =
            spacings.flat_map(|it| &it.kinds).chain(&building.site.on).copied().collect();
        let ordered = plots.iter().map(|&(kind, at)| {
            let mut unit = Unit::new(Default::default(), kind, Some(situation.player), at, 1);
            unit.unfinished = true;
            unit
        });
        let known = situation
            .own
            .iter()
            .copied()
            .chain(situation.deposits.iter())
            .filter(|it| named.contains(&it.kind));
        let (land, belt) =
            (land::survey(situation, kind, plots), ((2.0 * situation.roles.widest).ceil() as i32).max(1));
        let neighbours = known.cloned().chain(ordered).collect();
        Self { situation, kind, building, near, builder, plots, bad_sites, land, belt, neighbours }
    }

    /// The centre of a building whose middle cell, or the one before the middle, is `cell`. It lies square on the cells.
    fn centre(&self, cell: Cell) -> Point {
        let half = self.building.footprint.half_size();
        let shift = |half: f64| if (2.0 * half).ceil() % 2.0 == 0.0 { 0.5 } else { 0.0 };
        cell.centre() + Point::new(shift(half.x), shift(half.y))
    }

    fn is_allowed(&self, at: Point) -> bool {
        let (situation, wanted) = (self.situation, self.building.site.territory);
        let is_held = |cell| {
            situation.survey.territory().get(cell).is_some_and(|&it| wanted.allows(situation.player, it))
        };
        (wanted == Territory::Anywhere || corners(Rect::of_cell(at.cell()).grown(1)).into_iter().all(is_held))
            && !self.bad_sites.any_within(at, self.building.footprint.radius())
            && situation
                .limits
                .forbidden_areas
                .iter()
                .all(|&(centre, radius)| centre.distance(at) > radius + self.building.footprint.radius())
            && situation.survey.joins(self.near, at)
            && situation.rules.suits_neighbours(self.kind, at, situation.player, self.neighbours.iter())
    }

    /// The longest walk from a patch at which another drop-off point is worth having.
    fn longest_haul(&self) -> f64 {
        let Self { situation, building, near, .. } = *self;
        if !building.depot || near == situation.home || situation.roles.is_maker[self.kind.0] {
            return f64::INFINITY;
        }
        let standing = situation.own.iter().map(|unit| (unit.kind, unit.position));
        let alike = standing.chain(self.plots.iter().copied()).filter(|it| it.0 == self.kind);
        let walk = alike.map(|(_, at)| situation.survey.distance(at, near)).fold(f64::INFINITY, f64::min);
        situation.doctrine.building.haul_share * walk
    }

    /// The nearest free one of what it must stand on.
    fn on_ground(&self) -> Option<Point> {
        let situation = self.situation;
        let built = situation.own.iter().copied().chain(situation.memory.enemies().map(|seen| &seen.unit));
        let built = built.filter(|unit| !situation.kind(unit).is_mobile()).map(|unit| unit.position);
        let taken: Vec<Point> = built.chain(self.plots.iter().map(|&(_, at)| at)).collect();
        let grounds = self
            .neighbours
            .iter()
            .filter(|it| it.owner.is_none() && self.building.site.on.contains(&it.kind));
        let free = grounds
            .map(|it| it.position)
            .filter(|&at| taken.iter().all(|it| it.distance(at) > 0.5) && self.is_allowed(at));
        least(free, |at| at.distance(self.near))
    }

    /// What counts against each site. A field is wanted by a depot that takes its crop.
    fn remoteness(&self) -> impl Fn(Point) -> f64 {
        let (situation, building) = (self.situation, self.building);
        let takes_crop = |kind: &Kind| building.deposit.as_ref().is_some_and(|it| kind.accepts(it.resource));
        let barns: Vec<&Unit> =
            situation.own.iter().copied().filter(|unit| takes_crop(situation.kind(unit))).collect();
        let enemy =
            situation.enemy_home().filter(|_| !building.depot && !is_tower(building)).unwrap_or(self.near);
        let is_short_handed = !building.depot
            && situation.own_where(is_gatherer).count()
                < (situation.doctrine.economy.few_gatherer_units as usize);
        let deposits: Vec<Point> =
            situation.deposits.iter().filter(|_| is_short_handed).map(|it| it.position).collect();
        move |at: Point| {
            let gaps = barns
                .iter()
                .map(|barn| building.footprint.gap(at, situation.kind(barn).footprint, barn.position));
            if let Some(gap) = gaps.reduce(f64::min) {
                return gap + situation.doctrine.building.exposure_weight / 3.0 * at.distance(self.near);
            }
            let berth = DEPOSIT_BERTH * situation.roles.body;
            let crowding = if deposits.iter().any(|it| it.distance(at) < berth) { berth } else { 0.0 };
            let walk = if is_short_handed {
                situation.doctrine.building.walk_weight * at.distance(self.builder)
            } else {
                0.0
            };
            at.distance(self.near) + crowding + walk
                - situation.doctrine.building.exposure_weight * at.distance(enemy)
        }
    }

    /// The best site in `window` on land whose use is no more than `worst`, at a walk of no more than `haul`.
    fn within(&self, window: Rect, worst: Use, haul: f64) -> Option<Point> {
        let (situation, building, land) = (self.situation, self.building, &self.land);
        let remoteness = self.remoteness();
        let ranked = |fits: &dyn Fn(Cell) -> bool| {
            let mut sites: Vec<(f64, Cell)> = window
                .cells()
                .filter(|&cell| fits(cell))
                .map(|cell| (remoteness(self.centre(cell)), cell))
                .collect();
            sites.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            sites.into_iter().map(|(_, cell)| cell)
        };
        let is_clear = |cell: Cell| land.get(cell).is_some_and(|&used| used <= worst);
        let plot = |cell| covered(building.footprint, self.centre(cell));
        let sites: Vec<Cell> =
            ranked(&|cell| is_clear(cell) && corners(plot(cell)).into_iter().all(is_clear)).collect();
        let is_handy = |at: Point| {
            haul.is_infinite()
                || at.distance(self.near) <= haul && situation.survey.distance(at, self.near) <= haul
        };
        let first_good = |neighbours| {
            sites.iter().copied().find(|&cell| {
                plot(cell).cells().all(is_clear)
                    && (building.walkable || leaves_way_round(land, plot(cell), self.belt, neighbours))
                    && self.is_allowed(self.centre(cell))
                    && is_handy(self.centre(cell))
            })
        };
        let squeezed_in = || {
            let fits =
                |cell: Cell| situation.survey.ground()[cell] == Ground::Open && land[cell] != Use::Occupied;
            ranked(&fits)
                .take(MOST_SQUEEZES)
                .find(|&cell| has_detour(land, cell, window) && self.is_allowed(cell.centre()))
        };
        let is_one_cell = self.belt == 1 && plot(self.near.cell()).cells().count() == 1;
        // Wide units that appear between their maker and a wall can be shut in.
        let makes_wide_units = self.belt > 1
            && situation
                .roles
                .soldiers
                .iter()
                .any(|&it| situation.rules.kind(it).made_by.contains(&self.kind));
        let choices = [Neighbours::Spur, Neighbours::Walls, Neighbours::Any];
        // Own ground runs out, so what nobody need walk round stands wall to wall.
        let is_packed = building.site.territory == Territory::Own && building.housing > 0 && !building.depot;
        let fussiness = if is_packed { 1 } else { 2 + usize::from(makes_wide_units) };
        let roomy = choices.into_iter().skip(choices.len() - fussiness).find_map(first_good);
        let enemy =
            situation.enemy_home().filter(|_| !building.depot && !is_tower(building)).unwrap_or(self.near);
        let is_sheltered =
            |cell: &Cell| !is_one_cell || cell.centre().distance(enemy) >= self.near.distance(enemy) - 1.0;
        roomy
            .filter(is_sheltered)
            .or_else(|| is_one_cell.then(squeezed_in)?)
            .or(roomy)
            .map(|cell| self.centre(cell))
    }
}
