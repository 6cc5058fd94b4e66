//! Foretells a fight between two forces from the rules and the frontage that the ground allows.
//!
//! Each kind is one block on a line. Blocks close until they are in range, then as many fire as the frontage
//! holds. Shots are whole, so overkill is wasted, and a block's fire falls only as whole units die. A block
//! that outranges another backs away from it between shots.

#[cfg(test)]
mod tests;

use fieldcraft_game::{Kind, KindId, Rules, Unit, UpgradeId, Weapon};

use crate::world::roles::worth;

/// The frontage of open ground, in cells.
pub(crate) const OPEN_GROUND: f64 = 1000.0;
/// The odds given to a fight without loss.
const GREATEST_ODDS: f64 = 10.0;
const GRAZE_SHARE: f64 = 0.01;
const MAX_ROUNDS: usize = 200;
/// Splash rarely covers its whole disc with enemies.
const SPLASH_FILL: f64 = 0.3;
/// The share of its speed at which a unit backs away from a shorter weapon, while its own needs no standing still.
const KITING_SHARE: f64 = 0.9;
/// However well its target backs away, a unit gains on it at this share of its speed, since ground runs out.
const LEAST_CLOSING_SHARE: f64 = 0.1;

#[derive(Clone, Debug)]
struct Block {
    kind: KindId,
    mode: Option<usize>,
    /// Wounded units count by the share of hit points that they have left.
    count: f64,
}

/// The armed units of one side of a fight.
#[derive(Clone, Debug, Default)]
pub(crate) struct Force {
    blocks: Vec<Block>,
    upgrades: Vec<UpgradeId>,
}

impl Force {
    pub fn of<'a>(rules: &Rules, units: impl IntoIterator<Item = &'a Unit>) -> Self {
        let mut force = Self::default();
        for unit in units {
            let kind = rules.kind(unit.kind);
            if kind.weapon_in(unit.mode).is_some() && !unit.unfinished {
                force.add_block(
                    unit.kind,
                    unit.mode,
                    f64::from(unit.hit_points) / f64::from(kind.hit_points.max(1)),
                );
            }
        }
        force
    }

    pub fn with_upgrades(mut self, upgrades: &[UpgradeId]) -> Self {
        self.upgrades = upgrades.to_vec();
        self
    }

    /// Adds `count` fresh units of an armed kind.
    pub fn add(&mut self, kind: KindId, count: f64) {
        self.add_block(kind, None, count);
    }

    fn add_block(&mut self, kind: KindId, mode: Option<usize>, count: f64) {
        match self.blocks.iter_mut().find(|block| (block.kind, block.mode) == (kind, mode)) {
            Some(block) => block.count += count,
            None if count > 0.0 => self.blocks.push(Block { kind, mode, count }),
            None => {}
        }
    }

    pub fn scaled(mut self, factor: f64) -> Self {
        self.blocks.iter_mut().for_each(|block| block.count *= factor);
        self
    }

    /// Adds `share` of every block of `other`.
    pub fn merge(&mut self, other: &Force, share: f64) {
        other.blocks.iter().for_each(|block| self.add_block(block.kind, block.mode, block.count * share));
    }

    /// The same force in the mode in which it marches.
    pub fn packed(&self) -> Self {
        let mut packed = Self::default().with_upgrades(&self.upgrades);
        self.blocks.iter().for_each(|block| packed.add(block.kind, block.count));
        packed
    }

    /// The hit points that it takes off a building in a tick.
    pub fn damage_rate(&self, rules: &Rules) -> f64 {
        self.deploy(rules).iter().map(|line| line.count.ceil() * line.weapon.damage_rate()).sum()
    }

    pub fn worth(&self, rules: &Rules) -> f64 {
        self.blocks
            .iter()
            .map(|block| block.count * worth(rules.kind(block.kind)))
            .fold(0.0, |sum, worth| sum + worth)
    }

    /// How many times larger `enemy` would have to be for an even fight; under 1 if this force loses.
    pub fn odds(&self, enemy: &Force, rules: &Rules, frontage: f64) -> f64 {
        self.odds_on_fronts(enemy, rules, [frontage; 2])
    }

    /// The odds when this force comes out of a passage `width` cells wide, and `enemy` waits in the open beyond.
    pub fn odds_through(&self, enemy: &Force, rules: &Rules, width: f64) -> f64 {
        self.odds_on_fronts(enemy, rules, [width, OPEN_GROUND])
    }

    fn odds_on_fronts(&self, enemy: &Force, rules: &Rules, frontages: [f64; 2]) -> f64 {
        let mut sides = [self.deploy(rules), enemy.deploy(rules)];
        match sides.each_ref().map(Vec::is_empty) {
            [_, true] => return GREATEST_ODDS,
            [true, false] => return 1.0 / GREATEST_ODDS,
            [false, false] => {}
        }
        let before = sides.each_ref().map(|side| standing(side));
        fight(rules, &mut sides, frontages);
        let lost = [0, 1].map(|side| {
            let left = standing(&sides[side]) / before[side];
            (1.0 - left * left).max(1e-6)
        });
        // By the square law, the ratio of strengths follows from the squares of what each side has left.
        (lost[1] / lost[0]).sqrt().clamp(1.0 / GREATEST_ODDS, GREATEST_ODDS)
    }

    fn deploy<'a>(&self, rules: &'a Rules) -> Vec<Line<'a>> {
        let line = |block: &Block| {
            let kind = rules.kind(block.kind);
            let mut weapon = kind.weapon_in(block.mode)?.clone();
            let upgrades = self.upgrades.iter().filter_map(|id| rules.upgrades.get(id.0));
            for upgrade in upgrades.filter(|upgrade| upgrade.applies_to.contains(&block.kind)) {
                weapon.min_damage = weapon.min_damage.saturating_add(upgrade.damage);
                weapon.max_damage = weapon.max_damage.saturating_add(upgrade.damage);
                weapon.range += upgrade.range;
            }
            Some(Line {
                count: block.count,
                advanced: 0.0,
                speed: kind.speed_in(block.mode),
                width: (2.0 * kind.footprint.radius()).max(0.1),
                hit_points: f64::from(kind.hit_points.max(1)),
                worth: worth(kind),
                weapon,
                kind,
            })
        };
        self.blocks.iter().filter(|block| block.count > 0.0).filter_map(line).collect()
    }
}

/// A block in the fight.
#[derive(Clone)]
struct Line<'a> {
    count: f64,
    /// Cells walked towards the enemy.
    advanced: f64,
    speed: f64,
    width: f64,
    hit_points: f64,
    worth: f64,
    weapon: Weapon,
    kind: &'a Kind,
}

impl Line<'_> {
    /// The cells a tick by which this block gains on `target`.
    fn closing_speed(&self, target: &Line) -> f64 {
        if target.weapon.range <= self.weapon.range {
            return self.speed;
        }
        let retreat = KITING_SHARE * share_on_the_move(&target.weapon) * target.speed;
        (self.speed - retreat).max(LEAST_CLOSING_SHARE * self.speed)
    }

    /// The units of `target` that this block kills in a tick.
    fn kill_rate(&self, rules: &Rules, target: &Line, frontage: f64) -> f64 {
        // An ambush keeps near the edge of its range, so fewer ranks of a column in a passage reach it.
        let depth = self.weapon.range / if frontage < OPEN_GROUND { 4.0 } else { 2.0 };
        let ranks = 1.0 + (depth / self.width).floor();
        // A small target also limits how many can get at it.
        let around_target = 3.0 * (target.count.ceil().sqrt() * target.width + self.weapon.range);
        let files = (frontage.min(around_target) / self.width).floor().max(1.0);
        // What cannot hit the foremost block is taken to be busy with another, to little effect.
        let hit = rules
            .damage(&self.weapon, self.weapon.mean_roll(), target.kind)
            .max(GRAZE_SHARE * self.weapon.mean_damage());
        let shots_to_kill = (target.hit_points / hit).ceil() / (1.0 - self.weapon.miss_chance);
        let splash_width = 2.0 * self.weapon.splash / target.width;
        let hit_per_shot = (1.0 + SPLASH_FILL * splash_width * splash_width).min(target.count.ceil());
        self.count.ceil().min(files * ranks) * hit_per_shot
            / (shots_to_kill * f64::from(self.weapon.cooldown.max(1)))
    }
}

/// The share of the time between shots in which a unit with `weapon` is free to move.
pub(crate) fn share_on_the_move(weapon: &Weapon) -> f64 {
    (1.0 - f64::from(weapon.delay) / f64::from(weapon.cooldown.max(1))).max(0.0)
}

fn standing(side: &[Line]) -> f64 {
    side.iter().map(|line| line.count * line.worth).sum()
}

fn fight(rules: &Rules, sides: &mut [Vec<Line>; 2], frontages: [f64; 2]) {
    let apart = sides.iter().flatten().map(|line| line.weapon.range).fold(0.0, f64::max);
    for _ in 0..MAX_ROUNDS {
        let [Some(first), Some(second)] = sides.each_ref().map(|side| foremost(side)) else { return };
        let fronts = [first, second];
        let mut loss_rates = [0.0; 2];
        let mut round = f64::INFINITY;
        let gap = |line: &Line, target: &Line| apart - line.advanced - target.advanced - line.weapon.range;
        for side in 0..2 {
            let target = &sides[1 - side][fronts[1 - side]];
            for line in &sides[side] {
                if gap(line, target) <= 1e-9 {
                    loss_rates[1 - side] += line.kill_rate(rules, target, frontages[side]);
                } else if line.speed > 0.0 {
                    let meets = if gap(target, line) > 1e-9 { target.speed } else { 0.0 };
                    round = round.min((gap(line, target) / (line.closing_speed(target) + meets)).max(1.0));
                }
            }
        }
        for side in 0..2 {
            let count = sides[side][fronts[side]].count;
            round = round.min((count / 8.0).max(0.5).min(count) / loss_rates[side]);
        }
        if !round.is_finite() {
            return;
        }
        let reached = [0, 1].map(|side| sides[side][fronts[side]].clone());
        for side in 0..2 {
            for line in &mut sides[side] {
                let target = &reached[1 - side];
                line.advanced += gap(line, target).max(0.0).min(line.closing_speed(target) * round);
            }
            sides[side][fronts[side]].count -= loss_rates[side] * round;
            sides[side].retain(|line| line.count > 1e-6);
        }
    }
}

/// The block that takes the enemy's fire.
fn foremost(side: &[Line]) -> Option<usize> {
    crate::world::situation::least(0..side.len(), |&index| -side[index].advanced)
}
