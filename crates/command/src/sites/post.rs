//! Where a squad waits: before the building that the enemy would reach first, and at a funnel if there is one.

use fieldcraft_game::UnitId;
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::ambush::{self, Ambush};
use super::assets::{Asset, Choice};
use super::room::roomiest;
use crate::judge::{Enemy, EnemyGroup, Squad};
use crate::pick::{centre_of, least, nearest};
use crate::world::situation::Situation;
use crate::world::ways;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Post {
    /// The middle of the line.
    pub anchor: Point,
    /// Where the enemy is expected to come under fire.
    pub focus: Point,
    /// Whether that is the mouth of a chokepoint.
    pub funnel: bool,
    /// Places that cover the mouth, hidden ones if there are any.
    pub hides: Vec<Point>,
    /// Ground that the enemy can fire from without coming through. The line keeps out of its reach.
    pub far_side: Vec<Point>,
    /// The building that it covers.
    pub asset: Option<UnitId>,
    pub why: String,
}

impl Post {
    /// A line through `anchor` that faces `towards`.
    pub fn facing(situation: &Situation, anchor: Point, towards: Point, why: impl Into<String>) -> Self {
        let focus = anchor.towards(towards, situation.spans(2.0)).cell().centre();
        let (anchor, why) = (anchor.cell().centre(), why.into());
        Self { anchor, focus, funnel: false, hides: Vec::new(), far_side: Vec::new(), asset: None, why }
    }

    /// The best post against some of the enemy's `groups`, for a squad that may have a `present` one.
    pub fn choose(
        situation: &Situation,
        squad: &Squad,
        groups: &[EnemyGroup],
        present: Option<&Self>,
    ) -> Self {
        let menaces = menaces(situation, squad, groups);
        let choice = Choice::new(situation, squad, groups, &menaces);
        let Some(asset) = choice.best(present.and_then(|present| present.asset)) else {
            let enemy = nearest(squad.centre, menaces.iter().copied(), |&at| at).unwrap_or(squad.centre);
            let anchor = present.map_or_else(|| middle(situation, squad), |present| present.anchor);
            return Self::facing(situation, anchor, enemy, "it has nothing to guard but itself");
        };
        let manned = present.filter(|present| present.funnel).map(|present| present.focus);
        let affordable = choice.alternatives(asset).filter(|_| situation.doctrine.terrain);
        let mut ambushes =
            affordable.filter_map(|it| Some((it, ambush::on_way_to(situation, squad, it, manned)?)));
        // A line that moves from one funnel to another is caught on the way.
        let first = ambushes.next();
        let kept =
            manned.and_then(|mouth| first.iter().cloned().chain(ambushes).find(|it| it.1.mouth == mouth));
        kept.or(first).map_or_else(|| Self::before(situation, squad, asset), Self::in_ambush)
    }

    fn before(situation: &Situation, squad: &Squad, asset: &Asset) -> Self {
        let (enemy, building, roles) = (asset.enemy, asset.building, situation.roles);
        let road = ways::shortest(situation, building.position, enemy, squad.radius);
        let clear = situation.kind(building).footprint.radius() + squad.crowd_radius / 2.0 + 2.0 * roles.body;
        let ahead = clear.min(ways::length(&road) / 3.0);
        let why = format!("the enemy's way to {} leads past it", building.position.cell());
        let towards = ways::point_at(&road, ahead + 1.5 * roles.span);
        let anchor = roomiest(situation, ways::point_at(&road, ahead), building.position, towards);
        Self { asset: Some(building.id), ..Self::facing(situation, anchor, towards, why) }
    }

    fn in_ambush((asset, ambush): (&Asset, Ambush)) -> Self {
        let Ambush { anchor, mouth, hides, far_side, abreast } = ambush;
        let why = format!(
            "the enemy's way to {} narrows there to {abreast} abreast",
            asset.building.position.cell()
        );
        Self { anchor, focus: mouth, funnel: true, hides, far_side, asset: Some(asset.building.id), why }
    }

    /// Where a squad that is too weak for `raiders` gathers: under our guns if it can, and else out of their way.
    pub fn sheltered(situation: &Situation, squad: &Squad, enemy: &Enemy, raiders: &EnemyGroup) -> Self {
        let (settings, roles) = (&situation.doctrine.posts, situation.roles);
        let safe = raiders.reach + situation.spans(settings.shelter_spans);
        let buildings = situation.own_where(|kind| kind.is_building()).map(|building| {
            let behind = situation.kind(building).footprint.radius() + squad.crowd_radius;
            building.position.towards(raiders.centre, -behind)
        });
        let away =
            squad.centre.towards(raiders.centre, -(safe - raiders.distance_from(squad.centre)).max(0.0));
        let cost = |&at: &Point| {
            let is_covered = enemy.own_forts.iter().any(|fort| fort.at.distance(at) <= fort.reach);
            let passes = (safe - ways::distance_to(&[squad.centre, at], raiders.centre)).max(0.0);
            let cover = if is_covered { settings.fort_spans * roles.span } else { 0.0 };
            settings.haste_weight * (at.distance(squad.centre) + at.distance(situation.home)) + passes / 2.0
                - raiders.distance_from(at).min(safe)
                - cover
        };
        let spot = least(buildings.chain([away]), cost).unwrap_or(squad.centre);
        let anchor = situation.survey.router().nearest_fit(spot, squad.radius).unwrap_or(squad.centre);
        Self::facing(situation, anchor, raiders.centre, "it is too weak to meet the raiders yet")
    }

    /// Whether moving from `other` to this would change little.
    pub fn is_much_like(&self, other: &Self, slack: f64) -> bool {
        self.funnel == other.funnel
            && self.anchor.distance(other.anchor).max(self.focus.distance(other.focus) / 2.0) <= slack
    }
}

fn middle(situation: &Situation, squad: &Squad) -> Point {
    let mean = centre_of(squad.members.iter().map(|unit| unit.position)).unwrap_or(squad.centre);
    situation.survey.router().nearest_fit(mean, squad.radius).unwrap_or(squad.centre)
}

/// The points from which an attack may come. Never empty.
fn menaces(situation: &Situation, squad: &Squad, groups: &[EnemyGroup]) -> Vec<Point> {
    let (settings, strongest) =
        (&situation.doctrine.posts, groups.iter().map(|it| it.worth).fold(0.0, f64::max));
    let least_worth =
        (settings.menace_share * squad.force(situation).worth(situation.rules)).max(strongest / 3.0);
    let counts = |group: &&EnemyGroup| {
        group.has_soldiers
            && group.worth >= least_worth
            && group.spread(situation.tick) < situation.spans(settings.menace_spans)
    };
    let points: Vec<Point> = groups.iter().filter(counts).map(|group| group.centre).collect();
    if points.is_empty() { vec![situation.enemy_home().unwrap_or(situation.opposite_home())] } else { points }
}
