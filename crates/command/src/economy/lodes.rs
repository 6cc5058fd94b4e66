//! Which deposits can be got at, from which side, and how far their loads must go.

use fieldcraft_game::{Aim, KindId, Unit};
use fieldcraft_raster::{Cell, Point, Rect};

use crate::pick::{least, nearest};
use crate::world::roles::{is_armed, is_gatherer, reach_of, short_walk};
use crate::world::situation::Situation;
use crate::world::survey::cells_under;

/// A deposit that is ours to work.
pub(super) struct Lode<'a> {
    pub unit: &'a Unit,
    /// The nearest depot that takes its loads, or else home.
    depot: Point,
    /// The cells that a gatherer walks with each load, if the way is straight.
    pub gap: f64,
    /// An open point beside it, on the depot's side. A tree within a forest has none.
    pub stand: Option<Point>,
}

impl Lode<'_> {
    /// The cells by which the way from the depot is longer than a straight one, if there is a way.
    pub fn detour(&self, situation: &Situation) -> Option<f64> {
        let (stand, survey) = (self.stand?, situation.survey);
        if survey.router().is_clear(self.depot, stand, 0.0) {
            return Some(0.0);
        }
        let walk = survey.walk(self.depot, stand, 2.0 * situation.roles.body.max(1.0))?;
        Some((walk + stand.distance(self.unit.position) - self.depot.distance(self.unit.position)).max(0.0))
    }
}

/// The kind in whose work a `deposit`'s yield is reckoned: the cheapest gatherer, or else any that can work it.
pub(super) fn usual_gatherer(situation: &Situation, deposit: KindId) -> Option<KindId> {
    let rules = situation.rules;
    let others =
        rules.all_kinds().filter(|(_, kind)| is_gatherer(kind) && !kind.made_by.is_empty()).map(|(id, _)| id);
    situation.roles.gatherer.into_iter().chain(others).find(|&id| rules.gather_rate(id, deposit) > 0.0)
}

/// The lodes of one `resource`, nearest first, to be carried to some `depots`.
pub(super) fn find<'a>(
    situation: &Situation<'a>,
    resource: usize,
    depots: &[(KindId, Point)],
) -> Vec<Lode<'a>> {
    let rules = situation.rules;
    let is_worked = |(id, kind): (KindId, &fieldcraft_game::Kind)| {
        let is_dangerous = kind.weapon.is_some();
        kind.deposit.as_ref().is_some_and(|it| it.resource == resource)
            && !is_dangerous
            && usual_gatherer(situation, id).is_some()
    };
    let is_worked: Vec<bool> = rules.all_kinds().map(is_worked).collect();
    let mut rivals: Vec<Point> =
        situation.enemies_where(|kind| kind.depot).map(|seen| seen.unit.position).collect();
    // A scout may see the enemy's deposits and not his depot.
    let has_enemy = rules.fog && rules.aim != Aim::Gather && situation.enemy_seat().is_none();
    rivals.extend(
        has_enemy
            .then(|| situation.opposite_home())
            .filter(|at| at.distance(situation.home) > situation.spans(2.0)),
    );
    let forts: Vec<&Unit> =
        situation.enemies_where(|kind| kind.is_building() && is_armed(kind)).map(|seen| &seen.unit).collect();
    let gatherer = situation.roles.gatherer.map(|id| rules.kind(id));
    let arms = gatherer.map_or(0.0, |kind| 2.0 * (kind.reach + kind.footprint.radius()));
    let owned = situation.own.iter().copied().filter(|unit| !unit.unfinished);
    let deposits =
        situation.deposits.iter().chain(owned).filter(|unit| {
            is_worked[unit.kind.0] && unit.amount > 0 && !situation.limits.forbids(unit.position)
        });
    let lode = |unit: &'a Unit| {
        let (footprint, at) = (situation.kind(unit).footprint, unit.position);
        let (depot, gap) = match nearest(at, depots.iter(), |(_, at)| *at) {
            Some(&(kind, depot)) => (depot, footprint.gap(at, rules.kind(kind).footprint, depot)),
            None => (situation.home, at.distance(situation.home).max(short_walk(rules))),
        };
        let is_theirs = rivals.iter().any(|rival| 2.0 * rival.distance(at) < depot.distance(at))
            || forts.iter().any(|it| it.position.distance(at) <= reach_of(situation.kind(it), None));
        (!is_theirs).then(|| Lode {
            unit,
            depot,
            gap: (gap - arms).max(0.0),
            stand: stand_by(situation, unit, depot),
        })
    };
    let mut lodes: Vec<Lode> = deposits.filter_map(lode).collect();
    lodes.sort_by(|a, b| a.gap.total_cmp(&b.gap));
    lodes
}

fn stand_by(situation: &Situation, deposit: &Unit, depot: Point) -> Option<Point> {
    let (survey, piece) = (situation.survey, situation.survey.piece_at(depot));
    let plot = cells_under(situation.kind(deposit).footprint, deposit.position.cell());
    let (wide, tall) = (
        Rect::new(plot.x - 1, plot.y, plot.width + 2, plot.height),
        Rect::new(plot.x, plot.y - 1, plot.width, plot.height + 2),
    );
    let is_open = |&cell: &Cell| {
        survey.router().passable().get(cell) == Some(&true) || survey.is_open(situation.rules, cell)
    };
    let open = wide.cells().chain(tall.cells()).filter(is_open).map(Cell::centre);
    least(open.filter(|&at| survey.piece_at(at) == piece), |at| at.distance(depot))
}
