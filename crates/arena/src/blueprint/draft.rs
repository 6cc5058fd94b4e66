//! Draws a whole game from a seed.
//!
//! A game is drafted at about the size of game 5's figures: first its hall and workers, then its economy, tiers,
//! army and upgrades. Last, its lengths, times, prices and hit points are each scaled.
//!
//! Invariant: each thing needs only what was drafted before it, and whatever opens a resource costs only resources
//! that lie on the map. So everything can be had from the start.

use fieldcraft_game::{
    Aim, ArmourRule, CapturePoints, ClassId, Footprint, Kind, KindId, MakerFate, Need, Repair, Rules,
    Scaling, Terrain, Territory, Weapon,
};

use super::{Blueprint, Clumps, Hills, Landscape, Opening, Party, Stuff, VERSION};
use crate::dice::{Dice, Purpose};

mod army;
mod economy;
mod research;
mod scale;

/// The scales, each as often as it is to be drawn. Large lengths and times are rare, because they are slow to play.
const LENGTHS: [f64; 14] = [0.5, 0.5, 0.75, 0.75, 0.75, 1.0, 1.0, 1.0, 1.0, 1.5, 1.5, 2.0, 3.0, 5.0];
const TIMES: [f64; 14] = [0.3, 0.3, 0.4, 0.4, 0.5, 0.5, 0.5, 0.7, 0.7, 1.0, 1.0, 1.5, 2.0, 3.0];
const PRICES: [f64; 5] = [0.4, 1.0, 1.0, 1.0, 4.0];
const HEALTHS: [f64; 5] = [0.5, 1.0, 1.0, 1.0, 5.0];

const HALL: KindId = KindId(0);
const WORKER: KindId = KindId(1);
const REACH: f64 = 0.75;

impl Blueprint {
    /// A game of its own for each `seed`, with maps to suit it. Each can be played and won.
    pub fn generated(seed: u64) -> Self {
        let mut draft = Draft::new(seed);
        let scale = scale::Scale {
            length: draft.dice.pick(&LENGTHS),
            time: draft.dice.pick(&TIMES),
            price: draft.dice.pick(&PRICES),
            health: draft.dice.pick(&HEALTHS),
        };
        draft.frame(scale.length);
        draft.hall_and_worker();
        draft.economy();
        draft.tiers();
        draft.army();
        draft.upgrades();
        draft.provide();
        draft.scenery();
        draft.opening();
        let Draft { start, map, rules, .. } = draft;
        let mut blueprint = Self { version: VERSION, start, map, rules };
        scale.apply(&mut blueprint);
        blueprint
    }

    /// The same game with every length multiplied by `length`, and every time by `time`.
    #[must_use]
    pub fn scaled(mut self, length: f64, time: f64) -> Self {
        scale::Scale { length, time, price: 1.0, health: 1.0 }.apply(&mut self);
        self
    }
}

struct Draft {
    dice: Dice,
    rules: Rules,
    start: Opening,
    map: Landscape,
    /// From 0, where growing pays, to 1, where rushing does: dear workers, cheap soldiers, frail halls, a small map.
    haste: f64,
    /// The population that the game is sized for, whether or not it has a cap.
    size: u32,
    /// How many of the resources, from the first, lie on the map for the taking.
    wild: usize,
    /// What every building and every trainer starts from.
    building: Kind,
    queue: u32,
    batch: Option<Scaling>,
    has_territory: bool,
    /// What opens each tier. The first is open from the start.
    tiers: Vec<Vec<Need>>,
    trainers: Vec<KindId>,
    soldiers: Vec<KindId>,
}

impl Draft {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed, Purpose::Rules);
        let (queue, batch) = dice.pick(&[(0, None), (4, None), (2, None), (0, Some(Scaling::new(5, 0.75)))]);
        Self {
            haste: dice.between(0.0, 1.0),
            size: dice.pick(&[30, 40, 40, 50, 60, 60, 80, 100, 120]),
            has_territory: dice.chance(0.35),
            dice,
            rules: Rules::default(),
            start: Opening::default(),
            map: Landscape::default(),
            wild: 1,
            building: Kind::default(),
            queue,
            batch,
            tiers: vec![Vec::new()],
            trainers: Vec::new(),
            soldiers: Vec::new(),
        }
    }

    /// The value that is `growing` where growing pays most, and `rushing` where rushing does.
    fn by_haste(&self, growing: f64, rushing: f64) -> f64 {
        growing + (rushing - growing) * self.haste
    }

    /// The rules of the whole game, the size of its map, and what its buildings share.
    fn frame(&mut self, length_scale: f64) {
        if length_scale > 2.0 {
            self.size = self.size.min(50);
        }
        let resources = self.dice.pick(&[1, 1, 2, 2, 2, 3, 3, 4, 4, 5]);
        let side = 58.0
            + 4.0 * resources as f64
            + 0.3 * f64::from(self.size)
            + self.by_haste(32.0, 0.0) / length_scale.max(1.0);
        let (dice, rules) = (&mut self.dice, &mut self.rules);
        let stretch = dice.pick(&[1.0, 1.0, 1.15, 0.87]);
        self.map.cells = [side * stretch, side / stretch].map(|cells| cells as u16);
        (self.map.clearing, self.map.lane) = (20.0, 3.0);
        self.map.hills = dice.chance(0.75).then(|| Hills {
            valley: dice.between(36.0, 56.0),
            ridge: dice.between(4.0, 7.0),
            pass: dice.between(7.0, 11.0),
        });

        rules.resources = names(&["amber", "salt", "copper", "oil", "crystal"][..resources]);
        self.wild = if resources > 1 && dice.chance(0.4) { resources - 1 } else { resources };
        rules.damage_types = names(&["blade", "shot", "blast"][..dice.pick(&[0, 2, 3])]);
        rules.armour_rule = dice.pick(&[
            ArmourRule::Percent,
            ArmourRule::Scale { per_point: 0.86 },
            ArmourRule::Subtract { least: 1.0 },
        ]);
        rules.population_cap = dice.chance(0.92).then_some(self.size);
        rules.fog = dice.chance(0.75);
        rules.walls_block_fire = dice.chance(0.25);
        rules.walls_block_sight = rules.fog && rules.walls_block_fire && length_scale <= 1.0;
        rules.friends_pass = self.size > 50 || rules.population_cap.is_none() || dice.chance(0.75);
        rules.ticks_per_second = Some(8.0);
        rules.time_limit = Some(20_000);

        let building = &mut self.building;
        (building.made_by, building.sight) = (vec![WORKER], 6.0);
        match dice.below(8) {
            0 | 1 => {}
            2 => building.maker = MakerFate::Freed,
            3 if self.haste < 0.5 => building.maker = MakerFate::UsedUp,
            _ => building.crew = Some(Scaling::new(dice.pick(&[3, 6, 10]), dice.pick(&[0.5, 0.7, 1.0]))),
        }
        building.site.territory = if self.has_territory { Territory::Own } else { Territory::Anywhere };
        building.repair = dice.chance(0.6).then(|| Repair::new(vec![WORKER], 0));
        building.capture_points = dice.chance(0.2).then(CapturePoints::default);
        self.building.classes = vec![self.class("building")];
        let points = [2.0, 6.0, 0.0].map(|most| self.dice.between(0.0, most).round());
        self.building.armour = self.armour(&points);
    }

    fn hall_and_worker(&mut self) {
        let mut hall = self.new_building("hall", 5.0, 450.0);
        hall.hit_points = self.by_haste(2200.0, 700.0) as u32;
        (hall.sight, hall.queue) = (12.0, self.queue);
        if self.has_territory {
            (hall.territory, hall.site.territory) = (self.dice.between(26.0, 32.0), Territory::OwnOrNeutral);
        }
        if self.dice.chance(0.2) {
            hall.made_by.clear();
        }
        self.rules.aim = match self.dice.below(8) {
            0 => Aim::DestroyAll,
            1..=3 => Aim::DestroyBuildings,
            _ => Aim::DestroyClass(self.class("vital")),
        };
        hall.classes.extend(self.vital());
        self.add(hall);

        let mut worker = self.new_unit("worker", HALL, 0.375);
        worker.cost = vec![self.by_haste(40.0, 75.0) as u32];
        worker.build_time = self.by_haste(50.0, 110.0) as u32;
        (worker.hit_points, worker.speed) = (self.by_haste(50.0, 30.0) as u32, self.dice.between(0.22, 0.32));
        worker.weapon = self.dice.chance(0.7).then(|| Weapon::new(3, 10, REACH));
        self.add(worker);
    }

    /// Marsh and lakes.
    fn scenery(&mut self) {
        for (name, speed) in [("marsh", 0.5), ("water", 0.0)] {
            if self.dice.chance(0.35) {
                let of = Stuff::Terrain(self.rules.terrains.len() as u8);
                self.rules.terrains.push(Terrain::new(name, speed));
                self.map.clumps.push(Clumps { of, count: 1, size: 70, distance: self.afield() });
            }
        }
    }

    fn opening(&mut self) {
        let workers = self.dice.pick(&[3, 4, 5, 6, 8]);
        self.start.units = vec![Party { kind: HALL, count: 1 }, Party { kind: WORKER, count: workers }];
        if self.dice.chance(0.25) {
            self.start.units.push(Party { kind: self.soldiers[0], count: 1 });
        }
        let purse = self.by_haste(100.0, 260.0) as u32;
        self.start.stock =
            (0..self.wild).map(|resource| if resource < 2 { purse } else { purse / 3 }).collect();
    }

    /// The distances from home of what must be gone out for.
    fn afield(&self) -> [f64; 2] {
        [24.0, 0.55 * f64::from(self.map.cells[0].max(self.map.cells[1]))]
    }

    fn add(&mut self, mut kind: Kind) -> KindId {
        if let Some(repair) = &mut kind.repair {
            repair.time = 2 * kind.build_time;
            repair.cost = kind.cost.iter().map(|amount| amount / 4).collect();
        }
        if let Some(capture) = &mut kind.capture_points {
            (capture.points, capture.regeneration, capture.wounded) = (kind.hit_points.into(), 0.25, 2.0);
        }
        self.rules.kinds.push(kind);
        KindId(self.rules.kinds.len() - 1)
    }

    fn kind(&mut self, id: KindId) -> &mut Kind {
        &mut self.rules.kinds[id.0]
    }

    /// The class called `name`, which is added if it is new.
    fn class(&mut self, name: &str) -> ClassId {
        let classes = &mut self.rules.classes;
        ClassId(classes.iter().position(|class| class == name).unwrap_or_else(|| {
            classes.push(name.into());
            classes.len() - 1
        }))
    }

    fn vital(&self) -> Option<ClassId> {
        if let Aim::DestroyClass(class) = self.rules.aim { Some(class) } else { None }
    }

    /// A square building that is worth about `worth` of the wild resources.
    fn new_building(&mut self, name: &str, side: f64, worth: f64) -> Kind {
        let worth = worth * self.dice.between(0.8, 1.25);
        let mut kind = self.building.clone();
        kind.name = name.into();
        kind.footprint = Footprint::Rectangle { width: side, height: side };
        kind.cost = self.price(worth, self.wild.min(2));
        kind.build_time = (worth * if kind.crew.is_some() { 1.8 } else { 1.3 }) as u32;
        kind.hit_points = (worth * self.by_haste(5.0, 3.0)) as u32;
        kind
    }

    fn new_unit(&mut self, name: &str, trainer: KindId, radius: f64) -> Kind {
        let mut kind = Kind::new(name);
        (kind.made_by, kind.batch) = (vec![trainer], self.batch);
        (kind.footprint, kind.sight, kind.reach) = (Footprint::Circle { radius }, 9.0, REACH);
        kind.population = self.rules.population_cap.is_some().into();
        kind
    }

    /// `worth`, split between one or two of the first so many `resources`.
    fn price(&mut self, worth: f64, resources: usize) -> Vec<u32> {
        let (mut cost, share) = (vec![0; resources], self.dice.between(0.5, 0.75));
        cost[self.dice.below(resources.min(2))] += (worth * share) as u32;
        cost[self.dice.below(resources)] += (worth * (1.0 - share)) as u32;
        cost
    }

    /// Armour of so many `points` against each damage type. Ten would stop most of a hit, under any armour rule.
    fn armour(&self, points: &[f64]) -> Vec<f64> {
        let each = match self.rules.armour_rule {
            ArmourRule::Percent => 8.0,
            ArmourRule::Subtract { .. } => 0.5,
            _ => 1.0,
        };
        points.iter().take(self.rules.damage_types.len().max(1)).map(|points| points * each).collect()
    }
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(|&name| name.into()).collect()
}
