//! Foretells a fight from the rules, the engine's skills and the frontage that the ground allows.
//!
//! Each kind is one block on a line. A block closes on the nearest enemy that it can hurt, and then as many fire as
//! the frontage holds. Shots are whole, so overkill is wasted. Where the engine kites, a block backs away from one
//! that it outranges. Healers make good a part of the losses, and buildings are fought last.

#[cfg(test)]
mod tests;

use fieldcraft_game::{KindId, Rules, Skills, Weapon};

use crate::doctrine::ForecastSettings;
use crate::pick::least;
use crate::world::roles::{reach_of, worth};

/// The frontage of open ground.
pub(crate) const OPEN_GROUND: f64 = f64::INFINITY;
/// The odds given to a fight without loss.
const GREATEST_ODDS: f64 = 10.0;
const MOST_ROUNDS: usize = 200;
/// In one round a block loses no more than this share of its number, or half a unit.
const ROUND_SHARE: f64 = 0.125;
const SLIVER: f64 = 1e-6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub kind: KindId,
    pub mode: Option<usize>,
    /// Wounded units count by the share of hit points that they have left.
    pub count: f64,
    /// How many there are, wounded or not.
    pub heads: f64,
    /// What its rate of fire is multiplied by.
    pub firepower: f64,
}

impl Block {
    pub fn scaled(self, factor: f64) -> Self {
        Self { count: self.count * factor, heads: self.heads * factor, ..self }
    }
}

pub(super) struct Forecast<'a> {
    /// Ours, and the enemy's.
    pub rules: [&'a Rules; 2],
    pub skills: Skills,
    pub settings: &'a ForecastSettings,
}

/// A block in the fight.
struct Line {
    count: f64,
    first_count: f64,
    first_heads: f64,
    /// Cells walked towards the enemy.
    advanced: f64,
    speed: f64,
    width: f64,
    hit_points: f64,
    worth: f64,
    healing: f64,
    /// Against each of the enemy's lines.
    shots: Vec<Option<Shot>>,
}

#[derive(Clone, Copy)]
struct Shot {
    range: f64,
    min_range: f64,
    /// The units that one shooter kills in a tick, and how many one shot can hit.
    kills: f64,
    spread: f64,
    mobility: f64,
}

/// The share of the time between shots in which a unit with `weapon` is free to move.
pub(crate) fn share_on_the_move(weapon: &Weapon) -> f64 {
    (1.0 - f64::from(weapon.delay) / f64::from(weapon.cooldown.max(1))).max(0.0)
}

impl Forecast<'_> {
    /// How many times larger the second side would have to be for an even fight. The first has only `frontage` cells.
    pub fn odds(&self, blocks: [&[Block]; 2], frontage: f64) -> f64 {
        let mut sides = [0, 1].map(|side| self.deploy(side, blocks));
        let is_armed = |lines: &Vec<Line>| lines.iter().flat_map(|line| &line.shots).any(Option::is_some);
        match sides.each_ref().map(is_armed) {
            [false, _] if !blocks[1].is_empty() && (is_armed(&sides[1]) || blocks[0].is_empty()) => {
                return 1.0 / GREATEST_ODDS;
            }
            [_, false] => return GREATEST_ODDS,
            _ => {}
        }
        // What can hurt nobody here, as a ram in the field, neither wins a fight nor draws fire.
        for line in
            sides.iter_mut().flatten().filter(|it| it.healing == 0.0 && it.shots.iter().all(Option::is_none))
        {
            line.count = 0.0;
        }
        let standing = |lines: &Vec<Line>| lines.iter().map(|line| line.count * line.worth).sum::<f64>();
        let before = sides.each_ref().map(standing);
        self.fight(&mut sides, [frontage, OPEN_GROUND]);
        let lost = [0, 1].map(|side| (1.0 - (standing(&sides[side]) / before[side]).powi(2)).max(SLIVER));
        // By the square law, the ratio of strengths follows from the squares of what each side has left.
        (lost[1] / lost[0]).sqrt().clamp(1.0 / GREATEST_ODDS, GREATEST_ODDS)
    }

    fn deploy(&self, side: usize, blocks: [&[Block]; 2]) -> Vec<Line> {
        let rules = self.rules[side];
        let line = |block: &Block| {
            let kind = rules.kind(block.kind);
            // An engine that kites also digs guns in as the enemy comes.
            let longest = least(0..kind.modes.len(), |&mode| -reach_of(kind, Some(mode)));
            let dug_in = longest.filter(|&mode| {
                self.skills.kites
                    && kind.modes[mode].needs.is_empty()
                    && reach_of(kind, Some(mode)) > reach_of(kind, None)
            });
            let mode = block.mode.or(dug_in);
            let shot = |other: &Block| {
                let target = self.rules[1 - side].kind(other.kind);
                let (weapon, _) = rules.best_weapon(kind, mode, target)?;
                let hit = rules.damage(weapon, weapon.mean_roll(), target);
                let shots = (f64::from(target.hit_points.max(1)) / hit).ceil() / (1.0 - weapon.miss_chance);
                let splash_width = weapon.splash / target.footprint.radius().max(SLIVER);
                Some(Shot {
                    range: weapon.range,
                    min_range: weapon.min_range,
                    kills: block.firepower / (shots * f64::from(weapon.cooldown.max(1))),
                    spread: 1.0 + self.settings.splash_fill_share * splash_width * splash_width,
                    mobility: if kind.speed_in(mode) > 0.0 { share_on_the_move(weapon) } else { 0.0 },
                })
            };
            Line {
                count: block.count,
                first_count: block.count,
                first_heads: block.heads,
                advanced: 0.0,
                speed: kind.speed_in(block.mode),
                width: (2.0 * kind.footprint.radius()).max(SLIVER),
                hit_points: f64::from(kind.hit_points.max(1)),
                worth: worth(kind),
                healing: kind.healing.as_ref().map_or(0.0, |healing| healing.rate),
                shots: blocks[1 - side].iter().map(shot).collect(),
            }
        };
        blocks[side].iter().map(line).collect()
    }

    fn fight(&self, sides: &mut [Vec<Line>; 2], frontages: [f64; 2]) {
        let shots = sides.iter().flatten().flat_map(|line| line.shots.iter().flatten());
        let apart = shots.map(|shot| shot.range).fold(0.0, f64::max);
        // For each line, the units that it loses and the cells that it gains in a tick.
        let mut rates = sides.each_ref().map(|lines| vec![(0.0, 0.0); lines.len()]);
        // Nobody changes target until a line has moved or fallen.
        let (mut targets, mut has_changed) = ([Vec::new(), Vec::new()], true);
        for _ in 0..MOST_ROUNDS {
            rates.iter_mut().for_each(|rates| rates.fill((0.0, 0.0)));
            let mut round = f64::INFINITY;
            for side in 0..2 {
                let foes = &sides[1 - side];
                if has_changed {
                    let standing = sides[side].iter().enumerate().filter(|it| it.1.count > SLIVER);
                    targets[side].clear();
                    targets[side].extend(
                        standing.filter_map(|(index, line)| {
                            Some((index, self.target(index, line, foes, apart)?))
                        }),
                    );
                }
                for &(index, (chosen, shot)) in &targets[side] {
                    let line = &sides[side][index];
                    let (target, reply) = (&foes[chosen], foes[chosen].shots[index]);
                    let gap = apart - line.advanced - target.advanced;
                    if gap <= shot.range + SLIVER {
                        // What backs away is not always within reach, even once it is caught.
                        let pace = self.closing_speed((line, shot), (target, reply)) / line.speed.max(SLIVER);
                        let in_reach = 1.0 - self.settings.evasion_share.min(1.0) * (1.0 - pace).max(0.0);
                        rates[1 - side][chosen].0 +=
                            in_reach * self.kill_rate(line, (shot, gap), target, frontages[side]);
                    } else if line.speed > 0.0 {
                        rates[side][index].1 = self.closing_speed((line, shot), (target, reply));
                    }
                }
            }
            for (side, targets) in targets.iter().enumerate() {
                for &(index, (chosen, shot)) in targets.iter().filter(|it| rates[side][it.0].1 > 0.0) {
                    let gap = apart - sides[side][index].advanced - sides[1 - side][chosen].advanced;
                    let closing = rates[side][index].1 + rates[1 - side][chosen].1;
                    round = round.min(((gap - shot.range) / closing).max(1.0));
                }
            }
            for (lines, rates) in sides.iter().zip(&mut rates) {
                self.heal(lines, rates);
                for (line, (loss, _)) in lines.iter().zip(&*rates).filter(|it| it.1.0 > 0.0) {
                    round = round.min((ROUND_SHARE * line.count).max(0.5).min(line.count) / loss);
                }
            }
            if !round.is_finite() {
                return;
            }
            has_changed = false;
            for (line, (loss, gain)) in sides.iter_mut().flatten().zip(rates.iter().flatten()) {
                (line.count, line.advanced) =
                    ((line.count - loss * round).max(0.0), line.advanced + gain * round);
                has_changed |= *gain > 0.0 || *loss > 0.0 && line.count <= SLIVER;
            }
        }
    }

    /// The nearest line that `line` can hurt. Of several in range, focused fire takes the most dangerous for its life.
    fn target(&self, index: usize, line: &Line, foes: &[Line], apart: f64) -> Option<(usize, Shot)> {
        let choices = line.shots.iter().enumerate().filter(|it| foes[it.0].count > SLIVER);
        let choices = choices.filter_map(|(other, shot)| Some((other, (*shot)?)));
        let rank = |&(other, shot): &(usize, Shot)| {
            let (foe, gap) = (&foes[other], apart - line.advanced - foes[other].advanced);
            let last = if foe.speed == 0.0 && line.speed > 0.0 { apart * 2.0 + 1.0 } else { 0.0 };
            let danger = foe.shots[index].map_or(0.0, |reply| reply.kills) * shot.kills;
            last + if gap <= shot.range + SLIVER && self.skills.focuses_fire { -danger } else { gap.max(0.0) }
        };
        least(choices, rank)
    }

    /// The cells a tick by which a line gains on its target.
    fn closing_speed(&self, (line, shot): (&Line, Shot), (target, reply): (&Line, Option<Shot>)) -> f64 {
        let backing = reply.filter(|reply| self.skills.kites && reply.range > shot.range);
        let retreat = backing.map_or(0.0, |reply| self.settings.kiting_share * reply.mobility * target.speed);
        (line.speed - retreat).max(self.settings.least_closing_share * line.speed).max(SLIVER)
    }

    /// The units of `target` that `line` kills in a tick, across a gap.
    fn kill_rate(&self, line: &Line, (shot, gap): (Shot, f64), target: &Line, frontage: f64) -> f64 {
        let settings = self.settings;
        let depth_share =
            if frontage < OPEN_GROUND { settings.funnel_depth_share } else { settings.depth_share };
        let ranks = 1.0 + (depth_share * shot.range / line.width).floor();
        // A small target also limits how many can get at it.
        let girth = settings.girth_ratio * (target.count.ceil().sqrt() * target.width + shot.range);
        let crowding = if self.rules[0].friends_pass { settings.passing_ratio } else { 1.0 };
        let files = (crowding * frontage.min(girth) / line.width).floor().max(1.0);
        // Fire that is not focused leaves the wounded standing.
        let scatter =
            if self.skills.focuses_fire { settings.focused_scatter_share } else { settings.scatter_share };
        let standing = line.count.ceil() + scatter * (line.first_count - line.count).min(line.count);
        let shooters = line.first_heads * standing / line.first_count.ceil();
        let clear = if gap < shot.min_range { settings.too_close_share } else { 1.0 };
        shooters.min(files * ranks) * shot.spread.min(target.count.ceil()) * shot.kills * clear
    }

    fn heal(&self, lines: &[Line], rates: &mut [(f64, f64)]) {
        let healing: f64 = lines.iter().map(|line| line.count * line.healing).sum();
        let harm: f64 = lines.iter().zip(&*rates).map(|(line, rate)| rate.0 * line.hit_points).sum();
        if healing > 0.0 && harm > 0.0 {
            let kept = 1.0 - (self.settings.healing_share * healing / harm).min(1.0 - ROUND_SHARE);
            rates.iter_mut().for_each(|rate| rate.0 *= kept);
        }
    }
}
