//! Fires every ready weapon, lands all the shots together and removes the dead.

use fieldcraft_game::{Action, Footprint, PlayerId, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::arena::World;
use crate::dice::{Dice, Purpose};
use crate::movement::GRAIN;
use crate::objects::Object;

const POINT: Footprint = Footprint::Circle { radius: 0.0 };

/// One shot that was fired.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shot {
    /// Who fired it.
    pub shooter: UnitId,
    /// Where it landed.
    pub at: Point,
}

struct Hit {
    victim: UnitId,
    damage: u32,
    by: PlayerId,
}

impl World {
    pub fn fire(&mut self) {
        self.shots.clear();
        let mut hits = Vec::new();
        for index in 0..self.objects.list.len() {
            let shooter = &self.objects.list[index];
            if shooter.unit.cooldown == 0
                && let Some((shot, cooldown)) = self.shoot(shooter, &mut hits)
            {
                self.objects.list[index].unit.cooldown = cooldown;
                self.shots.push(shot);
            }
        }
        for Hit { victim, damage, by } in hits {
            let Some(index) = self.objects.index_of(victim) else { continue };
            let hit_points = &mut self.objects.list[index].unit.hit_points;
            *hit_points = hit_points.saturating_sub(damage);
            if *hit_points == 0
                && let Some(dead) = self.destroy(victim)
            {
                self.score_kill(&dead, by);
            }
        }
    }

    /// Fires if `shooter` has its target in range, and gives the shot and the wait until the next.
    fn shoot(&self, shooter: &Object, hits: &mut Vec<Hit>) -> Option<(Shot, u32)> {
        let (aim, by) = (shooter.aim.as_ref()?, shooter.unit.owner?);
        let weapon = self.kind_of(shooter).weapon_in(shooter.unit.mode)?;
        let (target, footprint, at) = match aim.action {
            Action::Attack { target } => {
                let object = self.objects.get(target).filter(|object| !object.unit.absent)?;
                (Some(target), object.footprint, object.unit.position)
            }
            Action::AttackGround { at } => (None, POINT, at),
            _ => return None,
        };
        let upgrades = self.sides[by.0].upgrades.iter().map(|upgrade| &self.rules.upgrades[upgrade.0]);
        let upgrades = upgrades.filter(|upgrade| upgrade.applies_to.contains(&shooter.unit.kind));
        let range = upgrades.clone().fold(weapon.range, |range, upgrade| range + upgrade.range);
        // Units that touch may measure a hair under 0.
        if !(weapon.min_range..=range).contains(&shooter.gap_to(footprint, at).max(0.0))
            || (self.rules.walls_block_fire && !self.terrain.is_clear_line(shooter.unit.position, at))
        {
            return None;
        }
        let mut dice =
            Dice::new(self.seed, Purpose::Damage).about(shooter.unit.id.0 << 32 | u64::from(self.tick));
        let roll = (dice.roll() % (u64::from(weapon.max_damage - weapon.min_damage) + 1)) as u32;
        let damage =
            upgrades.fold(weapon.min_damage + roll, |damage, upgrade| damage.saturating_add(upgrade.damage));
        if weapon.splash > 0.0 {
            hits.extend(self.splashed(at, weapon.splash).into_iter().map(|victim| Hit {
                victim,
                damage,
                by,
            }));
        } else {
            hits.extend(target.map(|victim| Hit { victim, damage, by }));
        }
        Some((Shot { shooter: shooter.unit.id, at }, weapon.cooldown))
    }

    /// Every player's object that a splash of `radius` round `at` touches.
    fn splashed(&self, at: Point, radius: f64) -> Vec<UnitId> {
        let mut victims = Vec::new();
        self.objects.any_within(POINT, at, radius + GRAIN, |object| {
            if object.unit.owner.is_some() && object.gap_to(POINT, at) <= radius {
                victims.push(object.unit.id);
            }
            false
        });
        victims.sort_unstable();
        victims.dedup();
        victims
    }

    /// Ends each attack whose target has died or left its player's sight.
    pub fn drop_lost_targets(&mut self) {
        for index in 0..self.objects.list.len() {
            let shooter = &self.objects.list[index];
            if let (Some(aim), Some(owner)) = (&shooter.aim, shooter.unit.owner)
                && let Action::Attack { target } = aim.action
                && !self.objects.get(target).is_some_and(|target| self.shows(target, owner))
            {
                self.objects.list[index].aim = None;
            }
        }
    }
}
