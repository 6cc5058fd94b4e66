//! Where each resource of a generated game comes from, where it is taken, and what houses the people.

use fieldcraft_game::{Deposit, Footprint, GatherRate, Gathering, Kind, KindId, Territory};

use super::{Clumps, Draft, HALL, Stuff, WORKER};

/// One sort of wild deposit.
#[derive(Clone, Copy)]
struct Source {
    name: &'static str,
    side: f64,
    slots: u32,
    /// How many make a clump.
    clump: u32,
    /// How far the clump at home is.
    distance: [f64; 2],
}

const FOREST: Source = Source { name: "tree", side: 2.0, slots: 4, clump: 20, distance: [13.0, 16.0] };
const PATCHES: Source = Source { name: "patch", side: 2.0, slots: 5, clump: 4, distance: [9.0, 12.0] };
const MINE: Source = Source { name: "mine", side: 4.0, slots: 14, clump: 1, distance: [9.0, 13.0] };

impl Draft {
    pub(super) fn economy(&mut self) {
        let mut gathering = Gathering::new(self.dice.pick(&[8, 10, 15, 25]), 0);
        gathering.straight_to_stock = self.dice.chance(0.2);
        gathering.unload_time = self.dice.pick(&[0, 0, 0, 8]);
        let carries = !gathering.straight_to_stock;
        self.kind(WORKER).gathering = Some(gathering);
        self.kind(HALL).depot = carries;
        let farmed = (self.rules.population_cap.is_some() && self.dice.chance(0.35))
            .then(|| self.dice.below(self.wild));
        for resource in 0..self.wild {
            self.wild_resource(resource, farmed == Some(resource));
        }
        for resource in self.wild..self.rules.resources.len() {
            if self.dice.chance(0.65) { self.well(resource) } else { self.mint(resource) }
        }
        if self.rules.kind(WORKER).weapon.is_some() && self.dice.chance(0.3) {
            self.herd();
        }
        if carries {
            self.depots();
        }
        if self.rules.population_cap.is_some() && self.dice.chance(0.75) {
            let room = self.dice.pick(&[5, 8, 10]);
            let mut house = self.new_building("house", 2.0, 7.0 * f64::from(room));
            (house.housing, self.kind(HALL).housing) = (room, self.dice.pick(&[10, 12, 15]));
            self.add(house);
        }
    }

    /// What one player's share of the map holds of `resource`: enough to fill the population several times.
    fn wealth(&self, resource: usize) -> u32 {
        let total =
            if self.rules.population_cap.is_some() { 6000 + 600 * self.size } else { 400 * self.size };
        match (self.wild, resource) {
            (1, _) => total,
            (_, 0) => total * 2 / 3,
            (_, 1) => total / 2,
            _ => total / 4,
        }
    }

    /// Makes deposits richer where the map would not pay for plenty of everything, and a whole army of any one unit.
    pub(super) fn provide(&mut self) {
        for resource in 0..self.wild {
            let price = |cost: &[u32]| cost.get(resource).copied().unwrap_or(0);
            let kinds = self.rules.kinds.iter();
            let armies =
                kinds.clone().filter(|it| it.is_mobile()).map(|it| price(&it.cost) / it.population.max(1));
            let need = armies.max().unwrap_or(0) * self.size.max(60)
                + kinds.map(|kind| 4 * price(&kind.cost)).sum::<u32>()
                + self.rules.upgrades.iter().map(|upgrade| price(&upgrade.cost)).sum::<u32>();
            let (enough, wealth) = (need.max(self.wealth(resource)), self.wealth(resource));
            let deposits = self.rules.kinds.iter_mut().flat_map(|kind| &mut kind.deposit);
            let amounts =
                deposits.filter(|deposit| deposit.resource == resource).flat_map(|it| &mut it.amount);
            amounts.for_each(|amount| {
                *amount = (u64::from(*amount) * u64::from(enough) / u64::from(wealth)) as u32
            });
        }
    }

    fn wild_resource(&mut self, resource: usize, is_farmed: bool) {
        let has_forest = self.map.clumps.iter().any(|clumps| clumps.size == FOREST.clump);
        let source = self.dice.pick(&[PATCHES, MINE, FOREST][..if has_forest || is_farmed { 2 } else { 3 }]);
        let at_home = if self.wild == 1 && !is_farmed { 2 } else { 1 };
        let afield = if is_farmed { 1 } else { 2 };
        let wealth = if is_farmed { self.wealth(resource) / 8 } else { self.wealth(resource) };
        let mut kind = Kind::new(format!("{}_{}", self.rules.resources[resource], source.name));
        kind.footprint = Footprint::Rectangle { width: source.side, height: source.side };
        let mut deposit = Deposit::new(resource, source.slots);
        deposit.amount = Some(wealth / (source.clump * (at_home + afield)));
        deposit.crowding = self.dice.pick(&[0.0, 0.0, 0.0, 0.04]);
        let of = Stuff::Kind(self.add_deposit(kind, deposit, 1.0));
        self.at_home(Clumps { of, count: at_home, size: source.clump, distance: source.distance });
        self.map.clumps.push(Clumps { of, count: afield, size: source.clump, distance: self.afield() });
        if is_farmed {
            let mut field = self.new_building("field", 3.0, 60.0);
            (field.walkable, field.capture_points) = (self.dice.chance(0.6), None);
            let mut deposit = Deposit::new(resource, self.dice.pick(&[2, 3, 5]));
            deposit.amount = self.dice.chance(0.3).then_some(900);
            self.add_deposit(field, deposit, 0.85);
        }
    }

    /// A resource that is gathered from a building that stands on a vent.
    fn well(&mut self, resource: usize) {
        let mut vent = Kind::new("vent");
        vent.footprint = Footprint::Rectangle { width: 3.0, height: 3.0 };
        let vent = self.add(vent);
        let mut well = self.new_building("well", 3.0, 90.0);
        (well.site.on, well.site.territory, well.capture_points) = (vec![vent], Territory::Anywhere, None);
        self.add_deposit(well, Deposit::new(resource, 6), 1.0);
        self.at_home(Clumps { of: Stuff::Kind(vent), count: 1, size: 1, distance: [9.0, 13.0] });
        self.map.clumps.push(Clumps { of: Stuff::Kind(vent), count: 1, size: 1, distance: self.afield() });
    }

    /// A resource that a building earns by itself.
    fn mint(&mut self, resource: usize) {
        let mut mint = self.new_building("mint", 3.0, 140.0);
        mint.income = vec![0.0; resource + 1];
        mint.income[resource] = self.dice.between(0.2, 0.35);
        self.add(mint);
    }

    fn herd(&mut self) {
        let mut game = Kind::new("game");
        (game.footprint, game.hit_points, game.speed) = (Footprint::Circle { radius: 0.375 }, 10, 0.06);
        let mut deposit = Deposit::new(0, 4);
        deposit.amount = Some(160);
        let of = Stuff::Kind(self.add_deposit(game, deposit, 1.4));
        self.map.clumps.push(Clumps { of, count: 1, size: 4, distance: [12.0, 20.0] });
    }

    /// One depot for everything, or one for the first resource and another for the rest.
    fn depots(&mut self) {
        let resources = self.rules.resources.len();
        let shares = match resources > 1 && self.dice.chance(0.4) {
            true => vec![("barn", vec![0]), ("yard", (1..resources).collect())],
            false => vec![("depot", Vec::new())],
        };
        for (name, depot_for) in shares {
            let mut depot = self.new_building(name, 3.0, 80.0);
            (depot.depot, depot.depot_for) = (true, depot_for);
            if self.has_territory {
                depot.site.territory = Territory::OwnOrNeutral;
            }
            self.add(depot);
        }
    }

    /// Clumps at home are placed before those afield, while there is room.
    fn at_home(&mut self, clumps: Clumps) {
        let first_afield = self.map.clumps.partition_point(|it| it.distance[0] < self.afield()[0]);
        self.map.clumps.insert(first_afield, clumps);
    }

    /// Adds a deposit that workers gather at about `pace` times the game's usual rate.
    fn add_deposit(&mut self, mut kind: Kind, deposit: Deposit, pace: f64) -> KindId {
        kind.deposit = Some(deposit);
        let id = self.add(kind);
        let rate = pace * self.by_haste(0.2, 0.14) * self.dice.between(0.85, 1.2);
        if let Some(gathering) = &mut self.kind(WORKER).gathering {
            let share = if gathering.straight_to_stock { 0.65 } else { 1.0 };
            gathering.rates.push(GatherRate::new(id, rate * share));
        }
        id
    }
}
