//! A kind's weapons, and how it heals, captures and shelters.

use fieldcraft_game::{Ability, Bonus, CapturePoints, Garrison, KindId, Weapon};

use super::{Draft, ticks};
use crate::catalogue::{Attack, CELL, TICKS_PER_SECOND, Template};

/// The engine's attacks that do damage in a fight. Its others capture, or slaughter livestock.
const WEAPONS: [&str; 2] = ["Ranged", "Melee"];
/// How many times as fast a ruin is captured as a sound building.
const RUIN_CAPTURE: f64 = 10.0;
/// The share of its range at which a weapon's chance to miss is stated.
const USUAL_RANGE: f64 = 2.0 / 3.0;
/// The radius of a person as a target, in metres.
const PERSON: f64 = 1.5;

impl Draft<'_> {
    pub(super) fn describe_arms(&mut self, id: KindId, template: &Template) {
        let mut weapons: Vec<_> = weapons(template).map(|attack| self.weapon(template, attack)).collect();
        let capturing = template.attacks.iter().find(|it| it.capture > 0.0).map(|it| self.capturing(it));
        let healing = template.heal.as_ref().map(|heal| {
            let mut healing = Ability::new(heal.rate / TICKS_PER_SECOND, heal.range / CELL);
            let healable = |it: &Template| {
                it.matches_any(&heal.classes) && it.health.as_ref().is_some_and(|it| it.healable)
            };
            healing.targets = vec![self.class(&format!("healable {}", heal.classes.join(" ")), healable)];
            healing
        });
        let garrison = self.garrison(template);
        let kind = &mut self.rules.kinds[id.0];
        kind.weapon = (!weapons.is_empty()).then(|| weapons.remove(0));
        kind.other_weapons = weapons;
        kind.capturing = capturing;
        kind.healing = healing;
        kind.garrison = garrison;
        kind.capture_points = template.capturable.as_ref().filter(|it| it.points > 0.0).map(|capturable| {
            let mut points = CapturePoints::new(capturable.points);
            points.regeneration = capturable.regeneration.max(0.0) / TICKS_PER_SECOND;
            points.garrison_regeneration = capturable.garrison_regeneration.max(0.0) / TICKS_PER_SECOND;
            points.decay = capturable.decay.max(0.0) / TICKS_PER_SECOND;
            points.wounded = RUIN_CAPTURE;
            points
        });
    }

    fn weapon(&mut self, template: &Template, attack: &Attack) -> Weapon {
        let mut weapon = Weapon::new(0, ticks(attack.repeat_time).max(1), attack.max_range / CELL);
        weapon.damage = self.by_damage_type(&attack.damage, damage_factor(template, attack));
        weapon.delay = ticks(attack.prepare_time);
        weapon.min_range = attack.min_range / CELL;
        weapon.splash = attack.splash / CELL;
        weapon.miss_chance = self.miss_chance(attack, attack.spread);
        weapon.spares = self.classes(&attack.restricted);
        weapon.spares.push(self.class("indestructible", |it| it.health.is_none()));
        for (terms, times) in &attack.bonuses {
            weapon.bonuses.push(Bonus::new(self.class(&terms.join(" "), |it| it.matches_any(terms)), *times));
        }
        weapon
    }

    /// Missiles scatter normally round their aim. The target is the middling one of those that the weapon prefers.
    pub(super) fn miss_chance(&self, attack: &Attack, spread: f64) -> f64 {
        let deviation = spread * attack.max_range * USUAL_RANGE / 100.0;
        if deviation <= 0.0 {
            return 0.0;
        }
        let favourite = attack.preferred.get(..1).unwrap_or_default();
        let mut radii: Vec<_> =
            self.templates.iter().filter(|it| it.matches_any(favourite)).map(|it| it.target_radius).collect();
        radii.sort_by(f64::total_cmp);
        let radius = radii.get(radii.len() / 2).map_or(PERSON, |radius| radius.max(PERSON));
        libm::exp(-radius * radius / (2.0 * deviation * deviation))
    }

    fn capturing(&mut self, attack: &Attack) -> Ability {
        let rate = attack.capture / attack.repeat_time / TICKS_PER_SECOND;
        let mut capturing = Ability::new(rate, attack.max_range / CELL);
        if !attack.restricted.is_empty() {
            let name = format!("!{}", attack.restricted.join("+!"));
            capturing.targets = vec![self.class(&name, |it| !it.matches_any(&attack.restricted))];
        }
        capturing
    }

    fn garrison(&mut self, template: &Template) -> Option<Garrison> {
        let holder = template.garrison.as_ref().filter(|it| !it.classes.is_empty())?;
        let mut garrison = Garrison::new(holder.capacity.round() as u32);
        let name = format!("garrisonable {}", holder.classes.join(" "));
        garrison.admits = vec![self.class(&name, |it| it.garrisonable && it.matches_any(&holder.classes))];
        garrison.healing = holder.healing / TICKS_PER_SECOND;
        if let Some(arrows) = template.arrows.as_ref().filter(|it| it.count > 0.0 && !it.gunners.is_empty()) {
            garrison.firepower = arrows.per_gunner / arrows.count;
            garrison.gunners = self.classes(&arrows.gunners);
        }
        Some(garrison)
    }
}

/// The attacks that are its weapons, the main one first.
pub(super) fn weapons(template: &Template) -> impl Iterator<Item = &Attack> {
    let named = WEAPONS.iter().filter_map(|name| template.attacks.iter().find(|attack| attack.name == *name));
    named.filter(|attack| damage_factor(template, attack) > 0.0 && attack.damage.values().any(|&it| it > 0.0))
}

/// Makes one shot of a whole volley, and keeps the damage a second when the time between shots is rounded to ticks.
pub(super) fn damage_factor(template: &Template, attack: &Attack) -> f64 {
    let rounding =
        f64::from(ticks(attack.repeat_time).max(1)) / (attack.repeat_time * TICKS_PER_SECOND).max(1.0);
    template.arrows.as_ref().map_or(1.0, |arrows| arrows.count) * rounding
}
