//! Fires every ready weapon, lands all the shots that are due together and removes the dead.

use fieldcraft_game::{Action, Footprint, KindId, PlayerId, Tick, UnitId, Weapon};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::arena::World;
use crate::dice::{Dice, Purpose};
use crate::movement::GRAIN;
use crate::objects::{Body, Object};
use crate::steps::{Reason, is_sane, require};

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

/// A shot on its way. It follows its target, unless it splashes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Missile {
    lands: Tick,
    by: PlayerId,
    /// The shooter's kind and mode, and which of their weapons it was.
    weapon: (KindId, Option<usize>, usize),
    roll: u32,
    /// What its garrison multiplies the damage by.
    factor: f64,
    target: Option<UnitId>,
    at: Point,
}

struct Hit {
    victim: UnitId,
    damage: f64,
    by: PlayerId,
}

impl World {
    pub fn check_shot(&self, player: PlayerId, shooter: &Object, action: &Action) -> Result<(), Reason> {
        require(!shooter.is_switching(), Reason::Busy)?;
        let mut weapons = self.kind_of(shooter).weapons_in(shooter.unit.mode);
        require(weapons.clone().next().is_some(), Reason::Unable)?;
        match *action {
            Action::Attack { target } => {
                let target = self.seen(target, player)?;
                let can_hit = weapons.any(|weapon| weapon.can_hit(self.kind_of(target)));
                require(can_hit && self.is_prey(target, player), Reason::BadTarget)
            }
            Action::AttackGround { at } if weapons.any(|weapon| weapon.splash > 0.0) => {
                require(is_sane(at), Reason::BadPoint)
            }
            _ => Err(Reason::Unable),
        }
    }

    /// Whether `player` may aim at `target`: an enemy, or living game.
    fn is_prey(&self, target: &Object, player: PlayerId) -> bool {
        let is_enemy = self.team_of(target).is_some_and(|team| team != self.sides[player.0].team);
        !target.is_carcass() && (is_enemy || self.is_game(target))
    }

    pub fn is_game(&self, object: &Object) -> bool {
        let kind = self.kind_of(object);
        kind.is_mobile() && kind.deposit.is_some()
    }

    pub fn fire(&mut self) {
        self.shots.clear();
        let ready = self.objects.actors().filter(|(_, object)| object.unit.cooldown == 0);
        let fired: Vec<_> =
            ready.filter_map(|(index, shooter)| Some((index, self.shoot(shooter)?))).collect();
        for (index, (missile, cooldown, hits)) in fired {
            let shooter = &mut self.objects.list[index].unit;
            shooter.cooldown = cooldown;
            self.shots.push(Shot { shooter: shooter.id, at: missile.at });
            self.missiles.extend(hits.then_some(missile));
        }
        let tick = self.tick;
        let due: Vec<Missile> = self.missiles.extract_if(.., |missile| missile.lands <= tick).collect();
        let mut hits = Vec::new();
        due.iter().for_each(|missile| _ = self.land(missile, &mut hits));
        hits.into_iter().for_each(|hit| _ = self.wound(&hit));
    }

    /// The weapon that does most to the target of `shooter`, of those that reach it from `from`, and its index.
    pub fn weapon_for(
        &self,
        shooter: &Object,
        from: Point,
    ) -> Option<(usize, &Weapon, Option<&Object>, Point)> {
        let (target, footprint, at) = match shooter.aim.as_ref()?.action {
            Action::Attack { target } => {
                let object = self.objects.get(target).filter(|object| !object.unit.absent)?;
                (Some(object), object.footprint, object.unit.position)
            }
            Action::AttackGround { at } => (None, POINT, at),
            _ => return None,
        };
        // Units that touch may measure a hair under 0.
        let gap = shooter.footprint.gap(from, footprint, at).max(0.0);
        let weapons = self.kind_of(shooter).weapons_in(shooter.unit.mode).enumerate();
        let in_range = weapons.filter(|(_, weapon)| (weapon.min_range..=weapon.range).contains(&gap));
        let rated = in_range.filter_map(|(index, weapon)| {
            let rate = match target.map(|target| self.kind_of(target)) {
                Some(kind) => weapon.can_hit(kind).then(|| self.rules.damage_rate(weapon, kind)),
                None => (weapon.splash > 0.0).then(|| weapon.damage_rate()),
            };
            Some((rate?, index, weapon))
        });
        let (_, index, weapon) = rated.reduce(|best, next| if next.0 > best.0 { next } else { best })?;
        let is_aloft = shooter.body == Body::Flier || target.is_some_and(|target| target.body == Body::Flier);
        (!self.rules.walls_block_fire || is_aloft || self.terrain.is_clear_line(from, at))
            .then_some((index, weapon, target, at))
    }

    /// Fires if `shooter` has its target in range. Gives the shot, the wait until the next, and whether it hits.
    fn shoot(&self, shooter: &Object) -> Option<(Missile, Tick, bool)> {
        let (index, weapon, target, at) = self.weapon_for(shooter, shooter.unit.position)?;
        let unit = &shooter.unit;
        let mut dice = Dice::new(self.seed, Purpose::Damage).about(unit.id.0 << 32 | u64::from(self.tick));
        let spread = (dice.roll() % (u64::from(weapon.max_damage - weapon.min_damage) + 1)) as u32;
        let garrison = self.kind_of(shooter).garrison.as_ref().filter(|garrison| garrison.firepower > 0.0);
        let missile = Missile {
            lands: self.tick.saturating_add(weapon.delay),
            by: unit.owner?,
            weapon: (unit.kind, unit.mode, index),
            roll: weapon.min_damage + spread,
            factor: garrison
                .map_or(1.0, |it| it.fire_factor(self.guests(unit.id).map(|guest| self.kind_of(guest)))),
            target: target.map(|target| target.unit.id),
            at,
        };
        Some((missile, weapon.cooldown, dice.between(0.0, 1.0) >= weapon.miss_chance))
    }

    fn land(&self, missile: &Missile, hits: &mut Vec<Hit>) -> Option<()> {
        let (kind, mode, index) = missile.weapon;
        let weapon = self.upgraded.get(missile.by.0)?.kinds.get(kind.0)?.weapons_in(mode).nth(index)?;
        let victims = if weapon.splash > 0.0 {
            self.objects.all_within(POINT, missile.at, weapon.splash + GRAIN, |object| {
                (object.unit.owner.is_some() || self.is_game(object))
                    && object.gap_to(POINT, missile.at) <= weapon.splash
            })
        } else {
            missile.target.into_iter().collect()
        };
        for victim in victims.into_iter().filter_map(|id| self.objects.get(id)).filter(|it| !it.unit.absent) {
            let damage =
                self.rules.damage(weapon, missile.roll.into(), self.kind_of(victim)) * missile.factor;
            hits.push(Hit { victim: victim.unit.id, damage: damage.max(0.0), by: missile.by });
        }
        Some(())
    }

    /// Dead game lies where it fell, and everything else is gone.
    fn wound(&mut self, hit: &Hit) -> Option<()> {
        let is_game = self.is_game(self.objects.get(hit.victim)?);
        let victim = self.objects.get_mut(hit.victim).filter(|victim| !victim.is_carcass())?;
        victim.set_health(victim.health() - hit.damage);
        if victim.unit.hit_points > 0 {
            return Some(());
        }
        if is_game && !victim.unit.unfinished {
            (victim.unit.activity, victim.aim) = (None, None);
        } else {
            let dead = self.destroy(hit.victim)?;
            self.score_kill(&dead, hit.by);
        }
        Some(())
    }

    /// Ends each attack whose target has died, changed sides or left its player's sight.
    pub fn drop_lost_targets(&mut self) {
        let is_lost = |(_, shooter): &(usize, &Object)| match (
            shooter.aim.as_ref().map(|aim| &aim.action),
            shooter.unit.owner,
        ) {
            (Some(&Action::Attack { target }), Some(owner)) => {
                !self.objects.get(target).is_some_and(|it| self.shows(it, owner) && self.is_prey(it, owner))
            }
            _ => false,
        };
        let lost: Vec<usize> = self.objects.actors().filter(is_lost).map(|(index, _)| index).collect();
        lost.into_iter().for_each(|index| self.objects.list[index].aim = None);
    }
}
