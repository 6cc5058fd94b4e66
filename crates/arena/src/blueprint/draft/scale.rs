//! Scales a drafted game's lengths, times, prices and hit points, and rounds its figures for people to read.

use fieldcraft_game::{ArmourRule, Footprint, Kind, Stat, Tick, Weapon};

use super::{Blueprint, Stuff};

#[derive(Clone, Copy)]
pub(super) struct Scale {
    pub length: f64,
    pub time: f64,
    pub price: f64,
    pub health: f64,
}

/// Multiplies `value`, and keeps three or four digits.
fn real(value: &mut f64, factor: f64) {
    let exact = *value * factor;
    let shift =
        [1.0, 1e1, 1e2, 1e3, 1e4, 1e5].into_iter().find(|shift| exact * shift >= 200.0).unwrap_or(1e6);
    *value = (exact * shift).round() / shift;
}

/// Multiplies `value`, which stays above 0 if it was.
fn whole(value: &mut u32, factor: f64) {
    *value = ((f64::from(*value) * factor).round() as u32).max((*value).min(1));
}

impl Scale {
    pub fn apply(self, blueprint: &mut Blueprint) {
        let Blueprint { start, map, rules, .. } = blueprint;
        let armour_scale = if let ArmourRule::Subtract { least } = &mut rules.armour_rule {
            real(least, self.health);
            self.health
        } else {
            1.0
        };
        for kind in &mut rules.kinds {
            self.body(kind);
            self.economy(kind);
            self.fighting(kind);
            kind.armour.iter_mut().for_each(|armour| real(armour, armour_scale));
        }
        for upgrade in &mut rules.upgrades {
            self.prices(&mut upgrade.cost);
            self.ticks(&mut upgrade.research_time);
            let armours = upgrade.changes.iter_mut().filter(|change| change.stat == Stat::Armour);
            armours.for_each(|change| real(&mut change.add, armour_scale));
        }
        rules.time_limit.iter_mut().for_each(|limit| self.ticks(limit));
        rules.ticks_per_second = rules.ticks_per_second.map(|pace| (pace * self.time).round());
        self.prices(&mut start.stock);

        map.cells = map.cells.map(|cells| (f64::from(cells) * self.length / 2.0).ceil() as u16 * 2);
        let hills = map.hills.iter_mut().flat_map(|it| [&mut it.valley, &mut it.ridge, &mut it.pass]);
        hills.chain([&mut map.clearing]).for_each(|length| real(length, self.length));
        map.lane = (map.lane * self.length).ceil();
        for clumps in &mut map.clumps {
            clumps.distance.iter_mut().for_each(|distance| real(distance, self.length));
            if let Stuff::Terrain(_) = clumps.of {
                whole(&mut clumps.size, self.length * self.length);
            }
        }
    }

    fn ticks(self, ticks: &mut Tick) {
        whole(ticks, self.time);
    }

    fn prices(self, amounts: &mut [u32]) {
        amounts.iter_mut().for_each(|amount| whole(amount, self.price));
    }

    /// Buildings stay a whole number of cells across, and discs an exact binary fraction.
    fn body(self, kind: &mut Kind) {
        match &mut kind.footprint {
            Footprint::Rectangle { width, height } => {
                [width, height].into_iter().for_each(|side| *side = (*side * self.length).round().max(1.0));
            }
            Footprint::Circle { radius } => *radius *= self.length,
            _ => {}
        }
        let lengths = [&mut kind.sight, &mut kind.reach, &mut kind.territory];
        lengths.into_iter().for_each(|length| real(length, self.length));
        real(&mut kind.speed, self.length / self.time);
        whole(&mut kind.hit_points, self.health);
    }

    fn economy(self, kind: &mut Kind) {
        self.prices(&mut kind.cost);
        self.ticks(&mut kind.build_time);
        kind.income.iter_mut().for_each(|income| real(income, self.price / self.time));
        kind.deposit.iter_mut().for_each(|deposit| self.prices(deposit.amount.as_mut_slice()));
        if let Some(gathering) = &mut kind.gathering {
            whole(&mut gathering.load, self.price);
            self.ticks(&mut gathering.unload_time);
            gathering.rates.iter_mut().for_each(|entry| real(&mut entry.rate, self.price / self.time));
        }
        if let Some(repair) = &mut kind.repair {
            self.prices(&mut repair.cost);
            self.ticks(&mut repair.time);
        }
    }

    fn fighting(self, kind: &mut Kind) {
        let pace = self.health / self.time;
        real(&mut kind.regeneration, pace);
        kind.garrison.iter_mut().for_each(|garrison| real(&mut garrison.healing, pace));
        for ability in kind.healing.iter_mut().chain(&mut kind.capturing) {
            real(&mut ability.rate, pace);
            real(&mut ability.range, self.length);
        }
        if let Some(capture) = &mut kind.capture_points {
            real(&mut capture.points, self.health);
            real(&mut capture.regeneration, pace);
        }
        kind.modes.iter_mut().for_each(|mode| self.ticks(&mut mode.switch_time));
        let in_modes = kind.modes.iter_mut().flat_map(|mode| &mut mode.weapon);
        kind.weapon.iter_mut().chain(&mut kind.other_weapons).chain(in_modes).for_each(|it| self.weapon(it));
    }

    fn weapon(self, weapon: &mut Weapon) {
        let lengths = [&mut weapon.min_range, &mut weapon.range, &mut weapon.splash];
        lengths.into_iter().for_each(|length| real(length, self.length));
        [&mut weapon.cooldown, &mut weapon.delay].into_iter().for_each(|ticks| self.ticks(ticks));
        [&mut weapon.min_damage, &mut weapon.max_damage].into_iter().for_each(|it| whole(it, self.health));
        weapon.damage.iter_mut().for_each(|damage| real(damage, self.health));
    }
}
