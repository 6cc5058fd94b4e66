//! What each cell is used for, and which are kept clear.

use fieldcraft_game::{Footprint, KindId, Unit};
use fieldcraft_raster::{Grid, Point, Rect, line_cells};

use crate::world::roles::is_farm;
use crate::world::situation::Situation;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Use {
    Free,
    /// Beside a depot, and kept for the fields that it serves.
    Yard,
    /// Gatherers pass here.
    Lane,
    /// Walkable, but a field or a unit that will not make way is here, or the ground is unseen or unfit.
    KeepClear,
    Wall,
    Occupied,
}

/// The use of every cell, as one who is to build a `building` sees it. `plots` are the buildings that are ordered.
pub(super) fn survey(situation: &Situation, building: KindId, plots: &[(KindId, Point)]) -> Grid<Use> {
    let rules = situation.rules;
    let mut land = situation.survey.ground().map(|&ground| match () {
        () if rules.may_build_on(building, ground) => Use::Free,
        () if rules.walking_speed(ground) > 0.0 => Use::KeepClear,
        () => Use::Wall,
    });
    let bounds = land.bounds();
    let mut mark = |cells: Rect, new: Use| {
        cells.intersection(bounds).cells().for_each(|cell| land[cell] = land[cell].max(new))
    };
    let near_enough = situation.roles.gatherer.map_or(0.0, |id| rules.kind(id).speed * situation.roles.beat);
    for depot in situation.own_where(|kind| kind.depot) {
        let kind = situation.kind(depot);
        let takes =
            |it: &fieldcraft_game::Kind| it.deposit.as_ref().is_some_and(|it| kind.accepts(it.resource));
        let worked =
            situation.deposits.iter().filter(|it| it.position.distance(depot.position) <= near_enough);
        for deposit in worked.filter(|it| takes(situation.kind(it)) && !situation.kind(it).is_mobile()) {
            line_cells(depot.position, deposit.position, bounds)
                .into_iter()
                .for_each(|cell| mark(Rect::of_cell(cell), Use::Lane));
        }
        let farms = rules.kinds.iter().filter(|it| is_farm(it) && it.site.on.is_empty() && takes(it));
        let yard = farms.map(|it| 2.0 * it.footprint.half_size().x + 1.0).fold(0.0, f64::max);
        mark(covered(kind.footprint, depot.position).grown(yard as i32), Use::Yard);
    }
    for unit in obstacles(situation) {
        mark(Rect::of_cell(unit.position.cell()).grown(1), Use::KeepClear);
    }
    let remembered = situation
        .enemies_where(|kind| !kind.is_mobile())
        .map(|seen| &seen.unit)
        .chain(situation.deposits.iter());
    let fixtures =
        situation.observation.units.iter().chain(remembered).map(|unit| (unit.kind, unit.position));
    for (kind, at) in fixtures.chain(plots.iter().copied()).map(|(kind, at)| (rules.kind(kind), at)) {
        if !kind.is_mobile() {
            mark(covered(kind.footprint, at), if kind.walkable { Use::KeepClear } else { Use::Occupied });
        }
    }
    land
}

/// The cells that a footprint touches when it is centred on `at`.
pub(super) fn covered(footprint: Footprint, at: Point) -> Rect {
    let half = footprint.half_size() - Point::new(0.01, 0.01);
    let (first, last) = ((at - half).cell(), (at + half).cell());
    Rect::new(first.x, first.y, last.x - first.x + 1, last.y - first.y + 1)
}

/// The units in sight that will not make way for a builder: neutral ones, and those that are dug in.
pub(super) fn obstacles<'a>(situation: &Situation<'a>) -> impl Iterator<Item = &'a Unit> {
    situation.observation.units.iter().filter(|unit| {
        let kind = situation.kind(unit);
        kind.is_mobile()
            && (unit.owner.is_none() && !situation.rules.friends_pass || kind.speed_in(unit.mode) == 0.0)
    })
}

/// Whether territory and its distance from its like would let `kind` stand at `at`.
pub(crate) fn is_lawful(situation: &Situation, kind: KindId, at: Point) -> bool {
    let (site, footprint) = (&situation.rules.kind(kind).site, situation.rules.kind(kind).footprint);
    let holder = situation.survey.territory().get(at.cell()).copied().flatten();
    let is_too_near = |unit: &Unit| {
        site.apart.as_ref().is_some_and(|it| {
            it.kinds.contains(&unit.kind)
                && footprint.gap(at, situation.kind(unit).footprint, unit.position) < it.gap
        })
    };
    site.territory.allows(situation.player, holder)
        && !situation.limits.forbids(at)
        && (site.apart.is_none() || !situation.own.iter().any(|unit| is_too_near(unit)))
}
