//! Who would stand against a force on its way or at its goal, and on how wide a front.

use fieldcraft_raster::Point;
use fieldcraft_terrain::Chokepoint;

use super::contact::Contact;
use super::enemy::{Enemy, EnemyGroup, combined};
use super::force::Force;
use super::forecast::OPEN_GROUND;
use crate::pick::least;
use crate::world::situation::Situation;
use crate::world::ways;

/// Why a force goes somewhere.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Errand {
    /// To raze buildings. Every enemy counts, since one that cannot come to help is free to raze ours.
    Raze,
    Fight,
    /// To fight on our own ground, by the shortest way.
    Defend,
}

/// What stands in the way of a force on one route.
pub(crate) struct Opposition<'a> {
    pub odds: f64,
    pub strongest: Option<&'a EnemyGroup>,
    /// Whether it holds a funnel on the route.
    pub at_funnel: bool,
}

impl<'a> Opposition<'a> {
    pub fn on(situation: &Situation, force: &Force, route: &[Point], enemy: &'a Enemy) -> Self {
        let (from, roles) = (route[0], situation.roles);
        let slack = |group: &EnemyGroup| if group.is_closing_on(from) { roles.span } else { roles.body };
        let met: Vec<&EnemyGroup> = enemy.groups.iter().filter(|it| it.covers(route, slack(it))).collect();
        let strongest = least(met.iter().copied(), |group| -group.worth);
        let funnels = strongest.into_iter().flat_map(|group| funnels_held(situation, group, from));
        let passed = funnels.filter(|gate| ways::passes(route, gate, roles.body));
        let width = passed.map(|gate| gate.frontage).reduce(f64::min);
        let forts = enemy.forts_covering(situation, route[route.len() - 1], force);
        let odds = force.odds_through(&combined(met).with(&forts), situation, width.unwrap_or(OPEN_GROUND));
        Self { odds, strongest, at_funnel: width.is_some() }
    }
}

/// The odds of `force` if it walks from `from` to `to` on `errand`, once all who could be there in time are counted.
pub(crate) fn odds_at(
    situation: &Situation,
    force: &Force,
    (from, to): (Point, Point),
    errand: Errand,
    enemy: &Enemy,
) -> f64 {
    let (survey, settings) = (situation.survey, &situation.doctrine.attack);
    let (walk, span) = (survey.distance(from, to), situation.roles.span);
    let mut defenders = enemy.forts_covering(situation, to, force);
    let is_abroad = to.distance(situation.home) > settings.abroad_spans * span;
    let at_large = match errand {
        // Whoever would defend a place has shown himself by the time that we stand in it.
        Errand::Raze if walk <= settings.present_spans * span => situation.doctrine.defence.vanguard_share,
        Errand::Raze => 1.0,
        Errand::Fight if is_abroad => 1.0,
        _ if situation.can_grow() && walk > span => situation.doctrine.defence.vanguard_share,
        _ => 0.0,
    };
    defenders.merge(&enemy.unplaced, at_large);
    if errand == Errand::Raze {
        let speed = force.kinds().map(|(kind, _)| situation.rules.kind(kind).speed).fold(f64::MAX, f64::min);
        defenders.merge(&enemy.recruits, (walk + settings.fight_spans * span) / speed);
    }
    let (mut there, mut helpers) = (Vec::new(), Vec::new());
    for group in enemy.groups.iter().filter(|it| it.has_soldiers || it.centre.distance(to) <= walk + span) {
        let theirs = survey.distance(group.centre, to);
        let head_start = group.spread(situation.tick) + settings.fight_spans * span;
        if theirs <= settings.present_spans * span
            || theirs <= walk && survey.distance(from, group.centre) + theirs <= walk + span
        {
            there.push(group);
        } else if group.has_soldiers && (errand == Errand::Raze || theirs - head_start <= walk) {
            helpers.push(group);
        }
    }
    helpers.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    there.iter().for_each(|group| defenders.merge(&group.force, 1.0));
    for (rank, group) in helpers.iter().enumerate() {
        let is_sure =
            rank == 0 || group.seen < situation.tick || errand == Errand::Defend || !situation.can_grow();
        defenders.merge(&group.force.packed(), if is_sure { 1.0 } else { settings.helper_share });
    }
    let strongest = least(there.into_iter(), |group| -group.worth);
    let frontage = strongest.map_or(OPEN_GROUND, |group| frontage(situation, group, (from, to), errand));
    force.odds_through(&defenders, situation, frontage)
}

/// The width on which attackers can get at `group`: if it holds a funnel on their way, that of the funnel, or with
/// `massing` that of every way into its place.
fn frontage(situation: &Situation, group: &EnemyGroup, (from, to): (Point, Point), errand: Errand) -> f64 {
    let held =
        funnels_held(situation, group, from).filter(|gate| ways::is_on_the_way(situation, gate, from, to));
    match held.map(|gate| gate.frontage).reduce(f64::min) {
        Some(width) if situation.doctrine.massing && errand != Errand::Defend => {
            ways::entrances_width(situation, group.centre).max(width)
        }
        Some(width) => width,
        None => OPEN_GROUND,
    }
}

/// The chokepoints whose mouths `group` covers from the side away from `from`.
fn funnels_held<'a>(
    situation: &Situation<'a>,
    group: &EnemyGroup,
    from: Point,
) -> impl Iterator<Item = &'a Chokepoint> {
    let (survey, settings) = (situation.survey, &situation.doctrine.posts);
    let gates =
        if situation.doctrine.terrain && group.has_soldiers { survey.analysis().chokepoints() } else { &[] };
    let reach = settings.holding_reaches * group.reach + situation.roles.body;
    gates.iter().filter(move |gate| {
        let mouth = gate.centre.centre();
        let near = group.positions.iter().filter(|at| at.distance(mouth) <= reach);
        near.count() as f64 >= settings.holding_share * group.positions.len() as f64
            && survey.distance(from, mouth) < survey.distance(from, group.centre)
    })
}

/// Whether most of the enemy in `contact` is beyond a chokepoint no wider than `width`, for someone at `from`.
pub(crate) fn funnel_between(situation: &Situation, from: Point, contact: &Contact, width: f64) -> bool {
    let strongest = least(contact.groups.iter(), |group| -group.worth).filter(|_| situation.doctrine.terrain);
    strongest.is_some_and(|group| {
        let mut gates = situation.survey.analysis().chokepoints().iter();
        gates.any(|gate| gate.frontage <= width && ways::is_on_the_way(situation, gate, from, group.centre))
    })
}
