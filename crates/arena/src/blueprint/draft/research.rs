//! The tiers and upgrades of a generated game.

use fieldcraft_game::{Change, KindId, Need, Stat, Upgrade, UpgradeId};

use super::{Draft, HALL, WORKER};

impl Draft {
    /// Up to two more tiers. Each opens with a phase, with a building, or with either.
    pub(super) fn tiers(&mut self) {
        for tier in 1..self.dice.pick(&[1, 2, 2, 3, 3]) {
            let (worth, before) = (self.by_haste(160.0, 280.0) * tier as f64, self.tiers[tier - 1].clone());
            let (has_phase, has_building) = self.dice.pick(&[(true, false), (false, true), (true, true)]);
            let mut keys = Vec::new();
            if has_phase {
                let mut phase = self.new_upgrade(&format!("age_{}", tier + 1), HALL, worth);
                phase.requires = before.clone();
                if self.dice.chance(0.5) {
                    phase
                        .requires
                        .push(Need::Count { class: self.class("building"), count: 1 + tier as u32 });
                }
                keys.push(Need::Upgrade(self.add_upgrade(phase)));
            }
            if has_building {
                let mut building = self.new_building(["library", "observatory"][tier - 1], 3.0, worth * 0.8);
                building.requires = before;
                keys.push(Need::Kind(self.add(building)));
            }
            self.tiers.push(if keys.len() > 1 && self.dice.chance(0.6) {
                vec![Need::Any(keys)]
            } else {
                keys
            });
        }
    }

    pub(super) fn upgrades(&mut self) {
        let armour = self.armour(&[1.0])[0];
        let mut choices = [
            ("tools", Stat::GatherRate, 1.25, 0.0),
            ("boots", Stat::Speed, 1.15, 0.0),
            ("arms", Stat::Damage, 1.2, 0.0),
            ("plate", Stat::Armour, 1.0, armour),
            ("vigour", Stat::HitPoints, 1.2, 0.0),
            ("drill", Stat::BuildTime, 0.75, 0.0),
            ("thrift", Stat::Cost, 0.85, 0.0),
        ];
        self.dice.shuffle(&mut choices);
        let mut added = Vec::new();
        for &(name, stat, times, add) in &choices[..self.dice.below(6)] {
            let mut change = Change::new(stat, times, add);
            let researcher = if stat == Stat::GatherRate {
                change.kinds.push(WORKER);
                HALL
            } else {
                change.classes.push(self.class("soldier"));
                self.dice.pick(&self.trainers)
            };
            let mut upgrade = self.new_upgrade(name, researcher, self.by_haste(160.0, 280.0));
            upgrade.requires = self.tiers[self.dice.below(self.tiers.len())].clone();
            upgrade.changes.push(change);
            added.push(self.add_upgrade(upgrade));
        }
        if let [.., one, other] = added[..] {
            match self.dice.below(4) {
                0 => {
                    self.rules.upgrades[one.0].requires.push(Need::Without(other));
                    self.rules.upgrades[other.0].requires.push(Need::Without(one));
                }
                1 => self.rules.upgrades[other.0].needs.push(one),
                _ => {}
            }
        }
    }

    fn new_upgrade(&mut self, name: &str, researcher: KindId, worth: f64) -> Upgrade {
        let mut upgrade = Upgrade::new(name, researcher);
        upgrade.cost = self.price(worth, self.rules.resources.len());
        upgrade.research_time = (worth * self.dice.between(0.7, 1.2)) as u32;
        upgrade
    }

    fn add_upgrade(&mut self, upgrade: Upgrade) -> UpgradeId {
        self.rules.upgrades.push(upgrade);
        UpgradeId(self.rules.upgrades.len() - 1)
    }
}
