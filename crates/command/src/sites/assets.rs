//! Which of our buildings a squad stands by.

use fieldcraft_game::{Kind, Unit, UnitId};
use fieldcraft_raster::Point;

use super::room::roomiest;
use crate::judge::{EnemyGroup, Squad, clusters, combined};
use crate::pick::least;
use crate::world::roles::worth;
use crate::world::situation::Situation;
use crate::world::ways;

/// The most buildings that are weighed, the most members whose walks are, and the points looked at on one's way.
const MOST_ASSETS: usize = 8;
const MOST_WALKERS: usize = 12;
const WAYPOINTS: u32 = 6;

/// One of our buildings, with the menace that is nearest to it.
pub(super) struct Asset<'a> {
    pub building: &'a Unit,
    pub enemy: Point,
    /// The enemy's walk to it.
    walk: f64,
    /// The share of our buildings' worth that is more exposed, and so is given up by standing here.
    forfeit: f64,
}

/// The choice of a building, for one squad on one tick.
pub(super) struct Choice<'a> {
    situation: &'a Situation<'a>,
    squad: &'a Squad<'a>,
    menaces: &'a [Point],
    assets: Vec<Asset<'a>>,
    /// Whether the squad expects to win wherever it fights, or cannot tell.
    has_edge: bool,
    is_gathered: bool,
    /// Whether it has no edge, and is apart or has enemies coming from several sides.
    is_beset: bool,
}

impl<'a> Choice<'a> {
    pub fn new(
        situation: &'a Situation<'a>,
        squad: &'a Squad<'a>,
        groups: &[EnemyGroup],
        menaces: &'a [Point],
    ) -> Self {
        let assets = assets(situation, menaces);
        let has_edge = situation.rules.fog
            || squad.force(situation).odds(&combined(groups), situation)
                > situation.doctrine.army.attack_odds;
        let comes = |it: &&EnemyGroup| {
            it.has_soldiers && assets.iter().any(|asset| it.is_closing_on(asset.building.position))
        };
        let is_gathered = squad.is_gathered(situation);
        let is_beset = !has_edge
            && (groups.iter().filter(comes).count() > 1 || !is_gathered || squad.is_scattered(situation));
        Self { situation, squad, menaces, assets, has_edge, is_gathered, is_beset }
    }

    /// The building to stand by, which is the `covered` one unless another is clearly better.
    pub fn best(&self, covered: Option<UnitId>) -> Option<&Asset<'a>> {
        let (situation, settings) = (self.situation, &self.situation.doctrine.posts);
        // An even fight with shots goes to the side that is together and has room for its line.
        let by_line = if self.has_edge || !situation.doctrine.terrain {
            0.0
        } else {
            self.squad.ranged_share(situation)
        };
        least(self.assets.iter(), |asset| {
            let loyalty = if covered == Some(asset.building.id) { situation.roles.span } else { 0.0 };
            let late = self.lateness(asset);
            let kept = late - settings.loyalty_spans * loyalty;
            let plain =
                if self.is_beset { kept - settings.shelter_weight * asset.walk } else { kept.max(0.0) };
            let for_line = || self.cost_to_a_line(asset, late, settings.line_loyalty_spans * loyalty);
            if by_line > 0.0 { plain + by_line * (for_line() - plain) } else { plain }
        })
    }

    fn cost_to_a_line(&self, asset: &Asset, late: f64, loyalty: f64) -> f64 {
        let (situation, squad, at) = (self.situation, self.squad, asset.building.position);
        let risk = match self.is_gathered {
            true => (late - loyalty).max(0.0) - loyalty,
            false => self.interception(at) + (walk_of_most(situation, squad, at) - loyalty) / 2.0,
        };
        let room = situation.survey.analysis().clearance(roomiest(situation, at, at, at).cell());
        risk - situation.doctrine.posts.room_weight * room
    }

    /// By how many cells the enemy could be the first at some point of a member's way to `goal`, on average.
    fn interception(&self, goal: Point) -> f64 {
        let Self { situation, squad, menaces, .. } = *self;
        let lead = |group: &Vec<&Unit>| {
            let way = ways::shortest(situation, group[0].position, goal, squad.radius);
            let walks =
                (1..=WAYPOINTS).map(|step| ways::length(&way) * f64::from(step) / f64::from(WAYPOINTS));
            let leads = walks.flat_map(|walk| {
                let at = ways::point_at(&way, walk);
                menaces
                    .iter()
                    .map(move |&enemy| walk + 2.0 * squad.reach - situation.survey.distance(enemy, at))
            });
            leads.fold(0.0, f64::max) * group.len() as f64
        };
        let groups = clusters(situation, &squad.members, |unit| unit.position);
        groups.iter().take(MOST_WALKERS).map(lead).sum::<f64>() / squad.members.len() as f64
    }

    /// By how many cells the enemy would have `asset` in range before most of the squad is there.
    fn lateness(&self, asset: &Asset) -> f64 {
        let (situation, squad, span) = (self.situation, self.squad, self.situation.roles.span);
        let (to_walk, warning) = (walk_of_most(situation, squad, asset.building.position), asset.walk - span);
        if self.is_gathered {
            (to_walk - squad.extent / 2.0 - warning.max(0.0)).max(0.0)
        } else {
            // A scattered squad needs time to spare, and above all to come together.
            (to_walk + span - warning).max(0.0) + situation.doctrine.posts.haste_weight * to_walk
        }
    }

    /// The buildings that the squad may stand by instead of the `best`, for the sake of a funnel.
    pub fn alternatives(&self, best: &Asset) -> impl Iterator<Item = &Asset<'a>> {
        let can_spare = if self.has_edge { 0.0 } else { self.situation.doctrine.army.forfeit_share };
        let is_free = self.is_gathered && !self.is_beset;
        let forfeits = if is_free { 0.0..=best.forfeit.max(can_spare) } else { best.forfeit..=best.forfeit };
        self.assets.iter().filter(move |asset| forfeits.contains(&asset.forfeit))
    }
}

/// The buildings that make units, or else all, the most exposed first.
fn assets<'a>(situation: &Situation<'a>, menaces: &[Point]) -> Vec<Asset<'a>> {
    let makes = |unit: &&Unit| situation.roles.is_maker[unit.kind.0];
    let all = || situation.own_where(Kind::is_building).filter(|it| !situation.is_forfeit(it));
    let buildings: Vec<&Unit> =
        if all().any(|it| makes(&it)) { all().filter(makes).collect() } else { all().collect() };
    let asset = |&building: &&'a Unit| {
        let walks = menaces.iter().map(|&enemy| (situation.survey.distance(enemy, building.position), enemy));
        least(walks, |&(walk, _)| walk).map(|(walk, enemy)| Asset { building, enemy, walk, forfeit: 0.0 })
    };
    let step = buildings.len().div_ceil(MOST_ASSETS).max(1);
    let mut assets: Vec<Asset> = buildings.iter().step_by(step).filter_map(asset).collect();
    assets.sort_by(|a, b| a.walk.total_cmp(&b.walk));
    let all: f64 = assets.iter().map(|asset| worth(situation.kind(asset.building))).sum();
    for index in 1..assets.len() {
        assets[index].forfeit =
            assets[index - 1].forfeit + worth(situation.kind(assets[index - 1].building)) / all;
    }
    assets
}

/// The walk to `point` within which most of the squad is.
pub(super) fn walk_of_most(situation: &Situation, squad: &Squad, point: Point) -> f64 {
    let from_centre = situation.survey.distance(squad.centre, point) - squad.centre.distance(point);
    let walk = |at: Point| {
        let is_with_the_rest = at.distance(squad.centre) <= squad.extent / 2.0;
        if is_with_the_rest { at.distance(point) + from_centre } else { situation.survey.distance(at, point) }
    };
    let sample = squad.members.iter().step_by(squad.members.len().div_ceil(MOST_WALKERS));
    let mut walks: Vec<f64> = sample.map(|unit| walk(unit.position)).collect();
    walks.sort_by(f64::total_cmp);
    walks[((walks.len() as f64 * situation.doctrine.posts.punctual_share) as usize).min(walks.len() - 1)]
}
