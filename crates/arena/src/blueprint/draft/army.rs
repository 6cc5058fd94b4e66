//! The soldiers of a generated game, what counters what, and its defences.

use fieldcraft_game::{Ability, Bonus, Garrison, Kind, KindId, Limit, Mode, Weapon};

use super::{Draft, HALL, REACH, WORKER};

/// One sort of soldier, before the dice vary it.
#[derive(Clone, Copy)]
struct Build {
    name: &'static str,
    worth: f64,
    radius: f64,
    speed: f64,
    range: f64,
    /// Hit points for its worth. What it has more of these, it has less of damage.
    toughness: f64,
    /// Damage for its worth, which is less for speed and range.
    punch: f64,
}

const FOOTMAN: Build = Build {
    name: "footman",
    worth: 70.0,
    radius: 0.375,
    speed: 0.26,
    range: REACH,
    toughness: 1.1,
    punch: 1.0,
};
const SHOOTER: Build = Build { name: "shooter", range: 6.0, toughness: 0.7, punch: 0.5, ..FOOTMAN };
const RIDER: Build = Build { name: "rider", worth: 110.0, radius: 0.5, speed: 0.44, punch: 0.8, ..FOOTMAN };
const BRUTE: Build =
    Build { name: "brute", worth: 170.0, radius: 0.625, speed: 0.22, toughness: 1.4, ..FOOTMAN };
const RAIDER: Build = Build { name: "raider", worth: 110.0, speed: 0.4, range: 4.0, punch: 0.45, ..SHOOTER };
const GUNNER: Build =
    Build { name: "gunner", worth: 160.0, radius: 0.625, speed: 0.2, range: 8.5, punch: 0.35, ..SHOOTER };
const FLIER: Build =
    Build { name: "flier", worth: 170.0, radius: 0.5, speed: 0.45, range: 3.0, punch: 0.4, ..SHOOTER };
const RAM: Build = Build { name: "ram", worth: 190.0, speed: 0.2, toughness: 1.0, punch: 3.5, ..BRUTE };

impl Draft {
    pub(super) fn army(&mut self) {
        let mut builds = vec![FOOTMAN, SHOOTER];
        self.dice.shuffle(&mut builds);
        let mut others = [RIDER, BRUTE, RAIDER, GUNNER];
        self.dice.shuffle(&mut others);
        builds.extend(&others[..self.dice.below(4)]);
        for (rank, &build) in builds.iter().enumerate() {
            // The first two are open from the start, or the second with the next tier.
            let tier = (rank * self.tiers.len() / builds.len()).min(rank);
            let soldier = self.soldier(build, tier);
            let id = self.add(soldier);
            self.soldiers.push(id);
        }
        self.counters();
        self.quirks();
        self.specialists();
        self.defences();
        self.spend_every_resource();
    }

    /// The building that trains a new unit of `tier`: one that there is, or a new one.
    fn trainer(&mut self, tier: usize) -> KindId {
        if self.trainers.is_empty() && self.dice.chance(0.12) {
            self.trainers.push(HALL);
        } else if self.trainers.is_empty() || (self.trainers.len() < 3 && self.dice.chance(0.4)) {
            let (name, worth) =
                (["camp", "academy", "works"][self.trainers.len()], self.by_haste(200.0, 110.0));
            let mut trainer = self.new_building(name, 4.0, worth);
            (trainer.queue, trainer.requires) = (self.queue, self.tiers[tier].clone());
            trainer.needs.extend(self.trainers.first().filter(|_| self.dice.chance(0.5)));
            trainer.classes.extend(self.vital().filter(|_| self.dice.chance(0.6)));
            let id = self.add(trainer);
            self.trainers.push(id);
            return id;
        }
        self.dice.pick(&self.trainers)
    }

    fn soldier(&mut self, build: Build, tier: usize) -> Kind {
        let trainer = self.trainer(tier);
        let mut kind = self.new_unit(build.name, trainer, build.radius);
        let worth = build.worth * self.dice.between(0.8, 1.3);
        let resources = if self.soldiers.is_empty() { self.wild.min(2) } else { self.rules.resources.len() };
        kind.cost = self.price(worth * self.by_haste(1.2, 0.75), resources);
        kind.build_time = (worth * self.by_haste(1.4, 0.8)) as u32;
        kind.requires = self.tiers[tier].clone();
        kind.population *= (worth / 90.0).round().max(1.0) as u32;
        (kind.speed, kind.sight) =
            (build.speed * self.dice.between(0.9, 1.15), self.dice.between(10.0, 12.0));
        // Where growing pays, so does a higher tier.
        let strength = worth * (1.0 + self.by_haste(0.18, 0.05) * tier as f64);
        let toughness = build.toughness * self.dice.between(0.85, 1.2);
        kind.hit_points = (strength * toughness) as u32;
        let range = if build.range > REACH { build.range * self.dice.between(0.8, 1.2) } else { REACH };
        kind.weapon = Some(self.weapon(strength * build.punch / (80.0 * toughness), range));
        kind.classes = vec![self.class("soldier"), self.class(build.name)];
        let points = [(); 3].map(|()| self.dice.pick(&[0.0, 0.0, 1.0, 2.0, 4.0]));
        kind.armour = self.armour(&points);
        kind
    }

    /// A weapon that does `rate` hit points a tick.
    fn weapon(&mut self, rate: f64, range: f64) -> Weapon {
        let cooldown = self.dice.pick(&[10, 10, 14, 20]);
        let mut weapon = Weapon::new(0, cooldown, range);
        weapon.miss_chance = if range > REACH { self.dice.pick(&[0.0, 0.0, 0.2]) } else { 0.0 };
        weapon.delay = if range > REACH { self.dice.pick(&[0, 0, 0, 3]) } else { 0 };
        let hit = rate * f64::from(cooldown) / (1.0 - weapon.miss_chance);
        match self.rules.damage_types.len() {
            0 => {
                (weapon.min_damage, weapon.max_damage) =
                    ((hit * 0.8).round() as u32, (hit * 1.2).round() as u32)
            }
            types => {
                weapon.damage = vec![0.0; types];
                weapon.damage[self.dice.below(types)] = hit;
            }
        }
        weapon
    }

    /// In most games the soldiers stand in a ring, in which each has a bonus against the next.
    fn counters(&mut self) {
        let mut ring = self.soldiers.clone();
        self.dice.shuffle(&mut ring);
        let bonuses = if ring.len() == 2 { 1 } else { ring.len() };
        if self.dice.chance(0.75) {
            for (rank, &soldier) in ring.iter().enumerate().take(bonuses) {
                let name = self.rules.kind(ring[(rank + 1) % ring.len()]).name.clone();
                let bonus = Bonus::new(self.class(&name), self.dice.pick(&[1.5, 2.0, 3.0]));
                self.kind(soldier).weapon.iter_mut().for_each(|weapon| weapon.bonuses.push(bonus.clone()));
            }
        }
    }

    /// The mechanics that one kind of soldier may have.
    fn quirks(&mut self) {
        let (first, last) = (self.soldiers[0], self.soldiers[self.soldiers.len() - 1]);
        if self.dice.chance(0.25) {
            let mut gathering = self.kind(WORKER).gathering.clone();
            gathering.iter_mut().flat_map(|it| &mut it.rates).for_each(|entry| entry.rate *= 0.6);
            self.kind(first).gathering = gathering;
        } else if self.dice.chance(0.2) {
            let kind = self.kind(first);
            (kind.siblings, kind.build_time) = (1, kind.build_time * 2);
            kind.cost.iter_mut().for_each(|amount| *amount *= 2);
        }
        if self.dice.chance(0.25) {
            let soldier = self.dice.pick(&self.soldiers);
            self.kind(soldier).regeneration = f64::from(self.kind(soldier).hit_points) / 800.0;
        }
        if self.soldiers.len() > 2 && self.dice.chance(0.2) {
            let kind = self.kind(last);
            kind.limit = Some(Limit::new(4));
            kind.hit_points = kind.hit_points * 3 / 2;
        }
        for soldier in self.soldiers.clone() {
            let Some(main) = self.kind(soldier).weapon.clone() else { continue };
            if main.range <= REACH {
                let can_capture = self.building.capture_points.is_some();
                self.kind(soldier).capturing = can_capture.then(|| Ability::new(main.damage_rate(), REACH));
                let sidearm = self.dice.chance(0.15).then(|| self.weapon(main.damage_rate() / 3.0, 4.0));
                self.kind(soldier).other_weapons.extend(sidearm);
            } else if self.kind(soldier).name == GUNNER.name {
                self.artillery(soldier, main);
            }
        }
    }

    /// A gunner's shots splash, always or only once it has dug in.
    fn artillery(&mut self, gunner: KindId, main: Weapon) {
        let mut shell = main;
        (shell.splash, shell.min_range) = (1.0, 2.0);
        if self.dice.chance(0.5) {
            self.kind(gunner).weapon = Some(shell);
            return;
        }
        let mut mode = Mode::default();
        shell.range += 1.5;
        (mode.name, mode.weapon, mode.switch_time) = ("dug_in".into(), Some(shell), 20);
        self.kind(gunner).modes.push(mode);
    }

    fn specialists(&mut self) {
        let top = self.tiers.len() - 1;
        if self.dice.chance(0.35) {
            let mut ram = self.soldier(RAM, top);
            let building = self.class("building");
            ram.weapon.iter_mut().for_each(|weapon| weapon.targets = vec![building]);
            self.add(ram);
        }
        if self.dice.chance(0.3) {
            let trainer = self.trainer(top);
            let mut healer = self.new_unit("healer", trainer, 0.375);
            (healer.cost, healer.build_time) = (self.price(110.0, self.rules.resources.len()), 120);
            (healer.hit_points, healer.speed, healer.requires) = (55, 0.26, self.tiers[top].clone());
            healer.healing = Some(Ability::new(self.dice.between(0.3, 0.6), 4.0));
            self.add(healer);
        }
        if self.dice.chance(0.3) {
            let mut flier = self.soldier(FLIER, top);
            flier.movement.flies = true;
            self.add(flier);
            // Every game has a shooter, and that can hit a flier.
            let air = self.class(FLIER.name);
            let weapons = self.rules.kinds.iter_mut().flat_map(|kind| &mut kind.weapon);
            weapons.filter(|it| it.range <= REACH || it.splash > 0.0).for_each(|it| it.spares.push(air));
        }
    }

    fn defences(&mut self) {
        let has_garrisons = self.dice.chance(0.4);
        let garrison = |capacity| {
            let mut garrison = Garrison::new(capacity);
            (garrison.firepower, garrison.healing) = (0.15, 0.04);
            has_garrisons.then_some(garrison)
        };
        self.kind(HALL).garrison = garrison(8);
        if self.dice.chance(self.by_haste(0.8, 0.0)) {
            self.kind(HALL).weapon = Some(self.weapon(self.by_haste(1.2, 0.6), 8.0));
        }
        if self.dice.chance(0.6) {
            let mut tower = self.new_building("tower", 2.0, 150.0);
            (tower.weapon, tower.sight) = (Some(self.weapon(self.by_haste(1.3, 0.8), 8.0)), 12.0);
            tower.garrison = garrison(3);
            tower.limit = self.dice.chance(0.5).then(|| Limit::new(6));
            self.add(tower);
        }
    }

    /// A resource that the dice left out of every soldier's price goes into the last one's.
    fn spend_every_resource(&mut self) {
        let (last, resources) = (self.soldiers[self.soldiers.len() - 1], self.rules.resources.len());
        self.kind(last).cost.resize(resources, 0);
        for resource in 1..resources {
            let takes_it =
                |kind: &Kind| kind.is_mobile() && kind.cost.get(resource).is_some_and(|&it| it > 0);
            if !self.rules.kinds.iter().any(takes_it) {
                self.kind(last).cost[resource] = 15;
            }
        }
    }
}
