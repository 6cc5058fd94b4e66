//! How one squad stands to the enemies near it.

use fieldcraft_game::{Kind, Unit, Weapon};
use fieldcraft_raster::Point;

use super::enemy::{Enemy, EnemyGroup, combined, thinned};
use super::force::Force;
use super::squad::Squad;
use crate::pick::least;
use crate::world::situation::Situation;

pub(crate) struct Contact<'a> {
    pub groups: Vec<&'a EnemyGroup>,
    /// The position of each enemy.
    pub marks: Vec<Point>,
    /// The enemy nearest to any member.
    pub foremost: Point,
    /// The longest reach on either side.
    pub reach: f64,
    /// Whether either side has the other in range and in sight.
    pub firing: bool,
    /// Whether most of the enemy is coming on.
    pub closing: bool,
    /// The odds in the open of the members that are near enough to take part, with both sides' forts.
    pub odds: f64,
    /// The same without his forts.
    pub field_odds: f64,
}

/// One group that is near.
struct Meeting<'a> {
    group: &'a EnemyGroup,
    foremost: Point,
    gap: f64,
    firing: bool,
    closing: bool,
}

impl<'a> Contact<'a> {
    pub fn of(situation: &Situation, squad: &Squad, enemy: &'a Enemy) -> Option<Self> {
        Self::with(situation, squad, enemy, enemy.groups.iter())
    }

    /// The contact with some of the enemy's `groups`, as if there were no others.
    pub fn with(
        situation: &Situation,
        squad: &Squad,
        enemy: &Enemy,
        groups: impl Iterator<Item = &'a EnemyGroup>,
    ) -> Option<Self> {
        let (settings, body) = (&situation.doctrine.formation, situation.roles.body);
        let touch = settings.touch_extents * squad.extent;
        let in_touch =
            squad.members.iter().map(|unit| unit.position).filter(|at| at.distance(squad.centre) <= touch);
        let in_touch = thinned(in_touch.collect(), body);
        let meeting = |group: &'a EnemyGroup| {
            let (closing, reach) = (group.is_closing_on(squad.centre), group.reach.max(squad.reach));
            let notice = settings.notice_reaches * reach + 2.0 * body;
            let notice = if closing { notice.max(settings.warning_extents * squad.extent) } else { notice };
            if group.distance_from(squad.centre) > reach + notice + touch {
                return None;
            }
            let pairs = in_touch.iter().map(|&at| (at, group.nearest_to(at)));
            let (ours, theirs) = least(pairs, |(ours, theirs)| ours.distance(*theirs))?;
            let gap = ours.distance(theirs);
            let firing =
                group.seen == situation.tick && gap <= reach + body && situation.can_fire(ours, theirs);
            (firing || gap <= reach + notice && situation.survey.distance(ours, theirs) <= reach + notice)
                .then_some(Meeting { group, foremost: theirs, gap, firing, closing })
        };
        let near: Vec<Meeting> = groups.filter_map(meeting).collect();
        let foremost = least(near.iter(), |it| it.gap)?.foremost;
        let groups: Vec<&EnemyGroup> = near.iter().map(|it| it.group).collect();
        let reach = groups.iter().map(|group| group.reach).fold(squad.reach, f64::max);
        let within = (squad.centre.distance(foremost) + squad.extent).max(2.0 * reach);
        let ours = squad.members.iter().copied().filter(|unit| unit.position.distance(foremost) <= within);
        let ours = Force::of(situation.rules, ours).with(&enemy.own_forts_covering(foremost));
        let (theirs, forts) =
            (combined(groups.iter().copied()), enemy.forts_covering(situation, foremost, &ours));
        let field_odds = ours.odds(&theirs, situation);
        let has_forts = forts.kinds().next().is_some();
        let coming: f64 =
            near.iter().map(|it| if it.closing { it.group.worth } else { -it.group.worth }).sum();
        Some(Self {
            marks: groups.iter().flat_map(|group| &group.positions).copied().collect(),
            foremost,
            reach,
            firing: near.iter().any(|it| it.firing),
            closing: coming > 0.0,
            odds: if has_forts { ours.odds(&theirs.with(&forts), situation) } else { field_odds },
            field_odds,
            groups,
        })
    }

    /// Where those stand whom `kind` can hit, as far as flying decides that.
    pub fn marks_for(&self, situation: &Situation, kind: &Kind) -> impl Iterator<Item = Point> {
        let rules = situation.rules;
        self.groups.iter().flat_map(move |group| {
            let kinds = || group.force.kinds().map(|it| rules.kind(it.0));
            let hits_all =
                || kinds().all(|it| !it.movement.flies || rules.best_weapon(kind, None, it).is_some());
            group.walkers.as_ref().filter(|_| !hits_all()).unwrap_or(&group.positions).iter().copied()
        })
    }

    /// The distance from `point` to the nearest enemy.
    pub fn distance_from(&self, point: Point) -> f64 {
        self.marks.iter().map(|mark| mark.distance(point)).fold(f64::INFINITY, f64::min)
    }

    pub fn has_soldiers(&self) -> bool {
        self.groups.iter().any(|group| group.has_soldiers)
    }

    /// Whether the enemy would catch a squad that ran.
    pub fn outruns(&self, squad: &Squad) -> bool {
        least(self.groups.iter(), |group| -group.worth).is_some_and(|group| group.speed > squad.speed)
    }

    /// The damage a tick that each side is dealing now, ours first, judged by who is reloading.
    pub fn fire(&self, situation: &Situation, squad: &Squad) -> [f64; 2] {
        let rate = |unit: &Unit| {
            situation
                .kind(unit)
                .weapon_in(unit.mode)
                .filter(|_| unit.cooldown > 0)
                .map_or(0.0, Weapon::damage_rate)
        };
        let in_sight =
            situation.memory.enemies().filter(|seen| seen.tick == situation.tick).map(|seen| &seen.unit);
        let theirs =
            in_sight.filter(|unit| unit.position.distance(squad.centre) <= squad.extent + self.reach);
        [squad.members.iter().copied().map(rate).sum(), theirs.map(rate).sum()]
    }
}
