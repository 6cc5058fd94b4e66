//! Which of our buildings the reserve stands by.

use fieldcraft_game::{Kind, Unit, UnitId};
use fieldcraft_raster::Point;
use fieldcraft_routes::Route;

use super::roomiest;
use crate::army::bands::{Band, SKIRMISH_REACH, clusters, combined, fight_scale};
use crate::army::squad::Squad;
use crate::army::ways;
use crate::forecast::OPEN_GROUND;
use crate::world::roles::worth;
use crate::world::situation::{Situation, least};

/// The share of the reserve that must be able to get to a position before the enemy does.
const PUNCTUAL_SHARE: f64 = 0.8;
/// What a cell of a scattered squad's walk counts for, against a cell of being late.
const HASTE: f64 = 0.1;
/// What a cell of the enemy's walk counts for to a squad that is beset, against a cell of being late.
const SHELTER: f64 = 0.3;
/// The building that is covered already is kept unless it is this many fights' widths later to reach.
const LOYALTY: f64 = 1.5;
const DUEL_LOYALTY: f64 = 0.6;
/// What a cell of room for its line counts for to a squad with long reach, against a cell of being late.
const ROOM: f64 = 5.0;
/// The most buildings that are weighed as the one to cover.
const MOST_WARDS: usize = 12;
/// How many points of a group's way are looked at for where the enemy could cut it.
const WAYPOINTS: u32 = 6;

/// One of our buildings, with the menace that is nearest to it.
pub(super) struct Ward<'a> {
    pub building: &'a Unit,
    pub enemy: Point,
    /// The enemy's walk to it.
    walk: f64,
    /// The share of our buildings' worth that is more exposed, and so is given up by standing here.
    forfeit: f64,
}

/// The choice of a building, for one squad on one tick.
pub(super) struct Guard<'a> {
    situation: &'a Situation<'a>,
    squad: &'a Squad<'a>,
    menaces: &'a [Point],
    wards: Vec<Ward<'a>>,
    /// Whether the squad expects to win wherever it fights.
    has_edge: bool,
    /// Whether it has no edge, and is apart or has enemies coming from several sides.
    is_beset: bool,
}

impl<'a> Guard<'a> {
    pub fn new(
        situation: &'a Situation<'a>,
        squad: &'a Squad<'a>,
        bands: &[Band],
        menaces: &'a [Point],
    ) -> Self {
        let wards = wards(situation, menaces);
        let has_edge = situation.rules.fog
            || squad.force(situation).odds(&combined(bands), situation.rules, OPEN_GROUND)
                > situation.doctrine.army.attack_odds;
        let coming = bands.iter().filter(|band| {
            band.has_soldiers && wards.iter().any(|ward| band.is_closing_on(ward.building.position))
        });
        let is_beset =
            !has_edge && (coming.count() > 1 || !squad.is_gathered() || squad.is_scattered(situation));
        Self { situation, squad, menaces, wards, has_edge, is_beset }
    }

    /// The building to stand by, which is the `covered` one unless another is clearly better.
    pub fn best(&self, covered: Option<UnitId>) -> Option<&Ward<'a>> {
        let scales = if self.is_even_duel() { DUEL_LOYALTY } else { LOYALTY };
        let loyalty = scales * fight_scale(self.situation);
        least(self.wards.iter(), |ward| {
            self.cost(ward, if covered == Some(ward.building.id) { loyalty } else { 0.0 })
        })
    }

    /// Whether it faces an even fight at long range, which goes to the side that is together and has room for its line.
    fn is_even_duel(&self) -> bool {
        self.squad.reach >= SKIRMISH_REACH && !self.has_edge && self.situation.doctrine.terrain
    }

    fn cost(&self, ward: &Ward, loyalty: f64) -> f64 {
        let Self { situation, squad, .. } = *self;
        let (at, late) = (ward.building.position, lateness(situation, squad, ward) - loyalty);
        if self.is_even_duel() {
            let risk = match squad.is_gathered() {
                true => late.max(0.0) - loyalty,
                false => self.interception(at) + (walk_of_most(situation, squad, at) - loyalty) / 2.0,
            };
            risk - ROOM * situation.survey.analysis().clearance(roomiest(situation, at, at, at).cell())
        } else if self.is_beset {
            // The enemy must come to the safest building from one side.
            late - SHELTER * ward.walk
        } else {
            late.max(0.0)
        }
    }

    /// By how many cells the enemy could be the first at some point of a member's way to `goal`, on average.
    fn interception(&self, goal: Point) -> f64 {
        let Self { situation, squad, menaces, .. } = *self;
        let lead = |group: &Vec<&Unit>| {
            let way = Route::through(ways::shortest(situation, group[0].position, goal, squad.radius), 0.0);
            let walks = (1..=WAYPOINTS).map(|step| way.length * f64::from(step) / f64::from(WAYPOINTS));
            let leads = walks.flat_map(|walk| {
                let at = way.point_at(walk);
                menaces
                    .iter()
                    .map(move |&enemy| walk + 2.0 * squad.reach - situation.survey.distance(enemy, at))
            });
            leads.fold(0.0, f64::max) * group.len() as f64
        };
        let groups = clusters(situation, &squad.members, |unit| unit.position);
        groups.iter().map(lead).sum::<f64>() / squad.members.len() as f64
    }

    /// The buildings that the squad may stand by instead of the `best`, for the sake of a funnel.
    pub fn alternatives(&self, best: &Ward) -> impl Iterator<Item = &Ward<'a>> {
        let can_spare = if self.has_edge { 0.0 } else { self.situation.doctrine.army.forfeit_share };
        let is_free = self.squad.is_gathered() && !self.is_beset;
        let forfeits = if is_free { 0.0..=best.forfeit.max(can_spare) } else { best.forfeit..=best.forfeit };
        self.wards.iter().filter(move |ward| forfeits.contains(&ward.forfeit))
    }
}

/// Our buildings, the most exposed first.
fn wards<'a>(situation: &Situation<'a>, menaces: &[Point]) -> Vec<Ward<'a>> {
    let ward = |building: &'a Unit| {
        let walks = menaces.iter().map(|&enemy| (situation.survey.distance(enemy, building.position), enemy));
        least(walks, |&(walk, _)| walk).map(|(walk, enemy)| Ward { building, enemy, walk, forfeit: 0.0 })
    };
    let mut wards: Vec<Ward> = situation.own_where(Kind::is_building).filter_map(ward).collect();
    wards.sort_by(|a, b| a.walk.total_cmp(&b.walk));
    let all: f64 = wards.iter().map(|ward| worth(situation.kind(ward.building))).sum();
    for index in 1..wards.len() {
        wards[index].forfeit =
            wards[index - 1].forfeit + worth(situation.kind(wards[index - 1].building)) / all;
    }
    let step = wards.len().div_ceil(MOST_WARDS).max(1);
    wards.into_iter().step_by(step).collect()
}

/// By how many cells the enemy would have `ward` in range before most of the squad is there.
fn lateness(situation: &Situation, squad: &Squad, ward: &Ward) -> f64 {
    let (to_walk, warning) =
        (walk_of_most(situation, squad, ward.building.position), ward.walk - fight_scale(situation));
    if squad.is_gathered() {
        (to_walk - squad.extent / 2.0 - warning.max(0.0)).max(0.0)
    } else {
        // A scattered squad needs time to spare, and above all to come together.
        (to_walk + fight_scale(situation) - warning).max(0.0) + HASTE * to_walk
    }
}

/// The walk to `point` within which most of the squad is.
pub(super) fn walk_of_most(situation: &Situation, squad: &Squad, point: Point) -> f64 {
    let sample = squad.members.iter().step_by(squad.members.len().div_ceil(12));
    let mut walks: Vec<f64> = sample.map(|unit| situation.survey.distance(unit.position, point)).collect();
    walks.sort_by(f64::total_cmp);
    walks[(walks.len() as f64 * PUNCTUAL_SHARE) as usize]
}
