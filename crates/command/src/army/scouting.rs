//! The commander of the scouts, who visit the ground that has gone longest unseen and keep out of fights.

use fieldcraft_game::{Aim, Ground, Stance, Task, Tick, Unit, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::bands::Band;
use super::squad::go;
use super::ways;
use crate::Topic;
use crate::motivations::{Desire, Motivations, Urge};
use crate::roster::Owner;
use crate::staff::Staff;
use crate::world::roles::worth;
use crate::world::situation::{Situation, least};

/// After this long, news of a sector is worth no more than none.
const STALE_BEATS: f64 = 30.0;
/// The wait between losing a scout and sending the next.
const MOURNING_BEATS: f64 = 6.0;
/// The most units that fan out to find the last of the enemy, and the units that the army needs for each.
const MOST_HUNTERS: usize = 6;
const UNITS_PER_HUNTER: usize = 3;
/// How much more a sector is worth for lying at the far side of the map while the enemy is still to be found.
const FAR_SIDE_WORTH: f64 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Scouting {
    last_out: Option<Tick>,
    /// Whether an enemy building was ever known, so that knowing of none means that the enemy is nearly beaten.
    found_enemy: bool,
    /// Lookouts that a scout failed to reach or was chased from, the latest last.
    shunned: Vec<Point>,
    /// Where each scout was last sent.
    errands: Vec<(UnitId, Point)>,
}

impl Scouting {
    pub fn urge(&self, situation: &Situation) -> Urge {
        if !situation.rules.fog || situation.rules.aim == Aim::Gather {
            return Urge::new(0.0, "nothing is hidden");
        }
        if situation.enemy_home().is_none() {
            return Urge::new(1.0, "the enemy has not been found");
        }
        let (stale, all) = (situation.memory.sectors())
            .fold((0.0, 0.0), |(stale, all), (_, seen)| (stale + staleness(situation, seen), all + 1.0));
        Urge::new(stale / all, format!("{:.0}% of the map is unseen or out of date", 100.0 * stale / all))
    }

    /// Keeps as many scouts out as are wanted: one to explore, or several if the army is `hunting`.
    pub fn command(
        &mut self,
        situation: &Situation,
        bands: &[Band],
        motivations: &Motivations,
        hunting: bool,
        staff: &mut Staff,
    ) {
        self.found_enemy |= situation.enemies_where(|kind| kind.is_building()).next().is_some();
        let fans_out = hunting && self.found_enemy;
        let hunters =
            if fans_out { (situation.soldiers().count() / UNITS_PER_HUNTER).min(MOST_HUNTERS) } else { 0 };
        let wanted = hunters.max(usize::from(motivations.wants(Desire::Explore)));
        let mut scouts: Vec<UnitId> = staff.roster.held_by(Owner::Scouting).collect();
        scouts.drain(wanted.min(scouts.len())..).for_each(|scout| staff.roster.release(scout));
        if scouts.len() < wanted {
            scouts.extend(self.recruit(situation, fans_out, staff));
        }
        self.errands.retain(|(scout, _)| scouts.contains(scout));
        for scout in scouts.into_iter().filter_map(|id| situation.unit(id)) {
            self.last_out = Some(situation.tick);
            self.lead(situation, scout, bands, staff);
        }
    }

    fn lead(&mut self, situation: &Situation, scout: &Unit, bands: &[Band], staff: &mut Staff) {
        let errand = self.errands.iter().position(|&(id, _)| id == scout.id);
        let is_danger = |band: &&Band| {
            band.has_soldiers
                && band.seen == situation.tick
                && band.covers(&[scout.position], band.reach / 2.0 + 2.0)
        };
        if let Some(band) = bands.iter().find(is_danger) {
            if let Some(errand) = errand {
                let lookout = self.errands.remove(errand).1;
                self.shun(lookout);
                let away = ways::shortest(situation, scout.position, situation.home, 0.0);
                let refuge = fieldcraft_routes::Route::through(away, 0.0).point_at(2.0 * band.reach);
                staff.roster.order(scout.id, go(vec![refuge], Stance::Press));
                staff
                    .record(Topic::Scouting, "Pulls a scout back", "it has met soldiers")
                    .about([scout.id])
                    .at(band.centre);
                return;
            }
        } else if let Some(errand) = errand.filter(|&errand| is_done(situation, self.errands[errand].1)) {
            self.errands.remove(errand);
            staff.roster.order(scout.id, Task::Stop);
        }
        if staff.roster.task(scout.id).is_some_and(|task| *task != Task::Stop) {
            return;
        }
        if let Some(errand) = self.errands.iter().position(|&(id, _)| id == scout.id) {
            let lookout = self.errands.remove(errand).1;
            self.shun(lookout);
        }
        let guarded = bands.iter().filter(|band| band.has_soldiers).map(|band| band.centre);
        let taken = self.errands.iter().map(|&(_, lookout)| lookout);
        let avoided: Vec<Point> = self.shunned.iter().copied().chain(taken).chain(guarded).collect();
        if let Some(lookout) = stalest_sector(situation, scout.position, &avoided) {
            self.errands.push((scout.id, lookout));
            staff.roster.order(scout.id, go(vec![lookout], Stance::Press));
        }
    }

    fn shun(&mut self, lookout: Point) {
        const REMEMBERED: usize = 8;
        self.shunned.drain(..self.shunned.len().saturating_sub(REMEMBERED - 1));
        self.shunned.push(lookout);
    }

    fn recruit(&self, situation: &Situation, fans_out: bool, staff: &mut Staff) -> Option<UnitId> {
        if !fans_out && self.last_out.is_some_and(|then| !situation.has_passed(MOURNING_BEATS, then)) {
            return None;
        }
        let is_free = |unit: &&Unit| match staff.roster.owner(unit.id) {
            Some(Owner::Reserve) => true,
            Some(Owner::Squad(_)) => fans_out,
            _ => false,
        };
        let soldiers: Vec<&Unit> = situation.soldiers().filter(is_free).collect();
        let cheapest =
            least(soldiers.iter(), |unit| worth(situation.kind(unit)) / situation.kind(unit).speed);
        let soldier = cheapest.filter(|_| soldiers.len() >= UNITS_PER_HUNTER).map(|unit| unit.id);
        let spare = situation.doctrine.army.scout_from_gatherers.saturating_sub(1) as usize;
        let scout = staff.roster.held_by(Owner::Gathering).nth(spare).filter(|_| !fans_out).or(soldier)?;
        staff.roster.lease(scout, Owner::Scouting);
        let why =
            if fans_out { "the last of the enemy is still to be found" } else { "much of the map is unseen" };
        staff.record(Topic::Scouting, "Sends a scout", why).about([scout]);
        Some(scout)
    }
}

/// Whether `lookout` has come into view.
fn is_done(situation: &Situation, lookout: Point) -> bool {
    situation.memory.last_seen(lookout) == Some(situation.tick)
}

/// From 0 for ground in sight to 1 for ground never seen.
fn staleness(situation: &Situation, seen: Option<Tick>) -> f64 {
    let age =
        |then: Tick| f64::from(situation.tick.saturating_sub(then)) / f64::from(situation.ticks(STALE_BEATS));
    seen.map_or(1.0, |then| 0.9 * age(then) / age(then).max(1.0))
}

/// The reachable sector that best repays the walk from `from`, if possible well away from the `avoided` points.
pub(super) fn stalest_sector(situation: &Situation, from: Point, avoided: &[Point]) -> Option<Point> {
    let router = situation.survey.router();
    let start = router.nearest_fit(from, 0.0)?;
    let diagonal = 2.0 * situation.map_centre().length();
    let far_side = situation.enemy_home().is_none().then(|| situation.opposite_home());
    let berth = super::bands::fight_scale(situation);
    let is_open =
        |at: Point| situation.survey.ground().get(at.cell()).is_some_and(|ground| *ground != Ground::Wall);
    let sectors = (situation.memory.sectors())
        .filter(|&(at, seen)| seen != Some(situation.tick) && is_open(at) && router.connected(start, at));
    let cost = |&(at, seen): &(Point, Option<Tick>)| {
        let is_avoided = avoided.iter().any(|point| point.distance(at) <= berth);
        let astray = far_side
            .filter(|_| seen.is_none())
            .map_or(0.0, |far| FAR_SIDE_WORTH * (at.distance(far) / diagonal - 1.0));
        0.4 * at.distance(from) / diagonal + astray - staleness(situation, seen)
            + f64::from(u8::from(is_avoided))
    };
    least(sectors, cost).map(|(at, _)| at)
}
