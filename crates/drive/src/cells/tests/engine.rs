//! A grid game drawn as text. Capitals are ours, small letters the enemy's:
//! `B` base, `K` barracks, `W` worker, `H` heavy, `R` ranged; `$` is a mine, `#` a wall, `~` water and `,` grass.

use fieldcraft_game::{
    Action, Activity, Deposit, Gathering, Ground, Kind, KindId, Observation, Order, PlayerId, Report, Rules,
    Start, Status, Step, Task, Terrain, Tick, Unit, UnitId, Weapon,
};
use fieldcraft_raster::{Cell, Grid, Point};

use crate::cells::stats::{Stats, manhattan};
use crate::{CellDriver, Driver};

pub const US: Option<PlayerId> = Some(PlayerId(0));
pub const THEM: Option<PlayerId> = Some(PlayerId(1));
pub const BARRACKS: KindId = KindId(2);
pub const WORKER: KindId = KindId(3);
pub const HEAVY: KindId = KindId(4);
const MINE_AMOUNT: u32 = 50;

fn rules() -> Rules {
    let kind = |name: &str, cost, hit_points, build_time, maker| {
        let mut kind = Kind::new(name);
        (kind.cost, kind.hit_points, kind.build_time) = (vec![cost], hit_points, build_time);
        (kind.made_by, kind.sight) = (vec![KindId(maker)], 2.0);
        kind
    };
    let armed = |mut kind: Kind, damage, range| {
        let mut weapon = Weapon::new(damage, 5, range);
        weapon.delay = 5;
        (kind.weapon, kind.speed) = (Some(weapon), 0.1);
        kind
    };
    let mut rules = Rules::default();
    rules.resources = vec!["ore".into()];
    rules.terrains = vec![Terrain::new("water", 0.0), Terrain::new("grass", 1.0)];
    rules.kinds = vec![
        Kind::new("$"),
        kind("b", 10, 10, 200, 3),
        kind("k", 5, 4, 100, 3),
        armed(kind("w", 1, 1, 50, 1), 1, 0.0),
        armed(kind("h", 3, 8, 120, 2), 4, 0.0),
        armed(kind("r", 2, 1, 100, 2), 1, 2.0),
    ];
    rules.kinds[0].deposit = Some(Deposit::new(0, 2));
    rules.kinds[1].depot = true;
    let mut gathering = Gathering::new(1, 20);
    gathering.unload_time = 10;
    rules.kinds[3].gathering = Some(gathering);
    rules
}

#[derive(Clone)]
pub struct Game {
    pub start: Start,
    pub driver: CellDriver,
    pub tick: Tick,
    pub stock: u32,
    pub units: Vec<Unit>,
    /// Every report that ended an order.
    pub endings: Vec<Report>,
    /// Whether enemies walk straight at our nearest unit and strike whenever it is in range.
    pub enemy_charges: bool,
    orders: Vec<Order>,
    next_id: u64,
}

impl Game {
    pub fn drawn(picture: &str) -> Self {
        let rows: Vec<&[u8]> = picture.split_whitespace().map(str::as_bytes).collect();
        let symbols = Grid::from_vec(rows[0].len(), rows.len(), rows.concat()).unwrap();
        let ground = symbols.map(|&symbol| match symbol {
            b'#' => Ground::Wall,
            b'~' => Ground::Terrain(0),
            b',' => Ground::Terrain(1),
            _ => Ground::Open,
        });
        let start = Start::new(rules(), ground, PlayerId(0), 2);
        let driver = CellDriver::new(&start);
        let (units, endings, orders) = Default::default();
        let mut game = Self {
            start,
            driver,
            tick: 0,
            stock: 0,
            units,
            endings,
            enemy_charges: false,
            orders,
            next_id: 0,
        };
        for cell in symbols.cells() {
            let symbol = char::from(symbols[cell]);
            if let Some(kind) = game.start.rules.kind_named(&symbol.to_string()) {
                let owner = if symbol.is_uppercase() { US } else { THEM.filter(|_| symbol != '$') };
                game.add(kind, owner, cell.centre());
            }
        }
        game
    }

    /// Hides what our units do not see, having disclosed the start.
    pub fn with_fog(mut self) -> Self {
        self.start.rules.fog = true;
        self.start.disclosed = self.units.iter().filter(|unit| unit.owner != US).cloned().collect();
        self.driver = CellDriver::new(&self.start);
        self
    }

    fn add(&mut self, kind: KindId, owner: Option<PlayerId>, at: Point) {
        let mut unit =
            Unit::new(UnitId(self.next_id), kind, owner, at, self.start.rules.kind(kind).hit_points);
        unit.amount = if owner.is_none() { MINE_AMOUNT } else { 0 };
        self.next_id += 1;
        self.units.push(unit);
    }

    /// The units drawn as `symbol`, in order of id.
    pub fn all(&self, symbol: char) -> Vec<&Unit> {
        let kind = self.start.rules.kind_named(&symbol.to_string());
        self.units
            .iter()
            .filter(|it| Some(it.kind) == kind && (it.owner == US) == symbol.is_uppercase())
            .collect()
    }

    pub fn order(&mut self, unit: UnitId, task: Task) {
        self.orders.push(Order::new(unit, task));
    }

    pub fn order_all(&mut self, symbol: char, task: &Task) {
        for id in self.all(symbol).iter().map(|unit| unit.id).collect::<Vec<_>>() {
            self.order(id, task.clone());
        }
    }

    pub fn statuses(&self) -> Vec<Status> {
        self.endings.iter().map(|report| report.status).collect()
    }

    pub fn run(&mut self, ticks: Tick) {
        for _ in 0..ticks {
            let seen = self.observe();
            let reports = self.driver.review(&seen).into_iter();
            self.endings.extend(reports.filter(|it| !matches!(it.status, Status::Running | Status::Paid)));
            for step in self.driver.act(&seen, &std::mem::take(&mut self.orders)) {
                assert_eq!(seen.unit(step.unit).and_then(|unit| unit.owner), US);
                self.issue(step);
            }
            for index in 0..self.units.len() {
                if let Some(action) = self.charge(&self.units[index]) {
                    self.issue(Step::new(self.units[index].id, action));
                }
            }
            self.advance();
        }
    }

    fn observe(&self) -> Observation {
        let sees =
            |at: Point| self.units.iter().any(|own| own.owner == US && own.position.distance(at) <= 3.0);
        let mut seen = Observation::default();
        (seen.tick, seen.stock) = (self.tick, vec![self.stock]);
        seen.units =
            self.units.iter().filter(|it| !self.start.rules.fog || sees(it.position)).cloned().collect();
        seen
    }

    fn stats(&self, unit: &Unit) -> Stats {
        Stats::of(self.start.rules.kind(unit.kind), None)
    }

    fn charge(&self, unit: &Unit) -> Option<Action> {
        if !self.enemy_charges
            || unit.owner != THEM
            || unit.activity.is_some()
            || !self.stats(unit).is_armed()
        {
            return None;
        }
        let here = unit.position.cell();
        let target = self
            .units
            .iter()
            .filter(|it| it.owner == US)
            .min_by_key(|it| manhattan(here, it.position.cell()))?;
        if self.stats(unit).reaches(here, target.position.cell()) {
            return Some(Action::Attack { target: target.id });
        }
        let free = here.neighbours4().into_iter().filter(|&cell| self.is_free(cell));
        free.min_by_key(|&cell| manhattan(cell, target.position.cell()))
            .map(|to| Action::Move { to: to.centre() })
    }

    fn is_free(&self, cell: Cell) -> bool {
        let takes = |unit: &Unit| match unit.activity.as_ref().map(|activity| &activity.action) {
            Some(Action::Move { to } | Action::Produce { at: Some(to), .. }) if to.cell() == cell => true,
            _ => unit.position.cell() == cell,
        };
        let is_walked = |&ground: &Ground| self.start.rules.walking_speed(ground) > 0.0;
        self.start.ground.get(cell).is_some_and(is_walked) && !self.units.iter().any(takes)
    }

    fn index_of(&self, id: UnitId) -> Option<usize> {
        self.units.iter().position(|unit| unit.id == id)
    }

    fn issue(&mut self, Step { unit: id, mut action, .. }: Step) {
        let index = self.index_of(id).unwrap();
        let (unit, rules) = (self.units[index].clone(), self.start.rules.clone());
        let (stats, gathers) = (self.stats(&unit), rules.kind(unit.kind).gathering.is_some());
        let other = |id| self.units[self.index_of(id).unwrap()].clone();
        let is_beside = |at: Point| manhattan(at.cell(), unit.position.cell()) == 1;
        let (is_legal, ticks) = match action {
            Action::Move { to } => {
                (stats.is_mobile() && is_beside(to) && self.is_free(to.cell()), stats.move_time)
            }
            Action::Attack { target } => {
                let Unit { position: at, owner, .. } = other(target);
                action = Action::AttackGround { at };
                let is_enemy = owner.is_some() && owner != unit.owner;
                (is_enemy && stats.reaches(unit.position.cell(), at.cell()), stats.strike_time)
            }
            Action::Gather { deposit } => {
                let mine = other(deposit);
                (gathers && unit.amount == 0 && mine.owner.is_none() && is_beside(mine.position), 20)
            }
            Action::Unload { depot } => {
                let depot = other(depot);
                (
                    unit.amount > 0
                        && depot.owner == US
                        && rules.kind(depot.kind).depot
                        && is_beside(depot.position),
                    10,
                )
            }
            Action::Produce { kind, at: Some(at) } => {
                let product = rules.kind(kind);
                let has_room = is_beside(at) && self.is_free(at.cell());
                self.stock = self.stock.checked_sub(product.cost[0]).expect("overspent");
                (has_room && product.made_by.contains(&unit.kind), product.build_time)
            }
            _ => (false, 0),
        };
        assert!(is_legal && unit.activity.is_none(), "tick {}: {action:?} by {unit:?}", self.tick);
        self.units[index].activity = Some(Activity::new(action, self.tick, Some(self.tick + ticks)));
    }

    fn advance(&mut self) {
        self.tick += 1;
        let is_due = |unit: &&Unit| unit.activity.as_ref().is_some_and(|it| it.ends == Some(self.tick));
        let mut due: Vec<Unit> = self.units.iter().filter(is_due).cloned().collect();
        due.sort_by_key(|unit| unit.activity.as_ref().map(|activity| activity.started));
        for mut unit in due {
            match unit.activity.take().unwrap().action {
                Action::Move { to } => unit.position = to,
                Action::AttackGround { at } => {
                    let damage = self.stats(&unit).damage as u32;
                    for victim in self.units.iter_mut().filter(|victim| victim.position == at) {
                        victim.hit_points = victim.hit_points.saturating_sub(damage);
                    }
                }
                Action::Gather { deposit } => {
                    for mine in self.units.iter_mut().filter(|mine| mine.id == deposit) {
                        (unit.amount, mine.amount) = (1, mine.amount - 1);
                    }
                }
                Action::Unload { .. } => self.stock += std::mem::take(&mut unit.amount),
                Action::Produce { kind, at } => self.add(kind, unit.owner, at.unwrap()),
                other => unreachable!("{other:?} is never issued"),
            }
            if let Some(index) = self.index_of(unit.id) {
                unit.hit_points = self.units[index].hit_points;
                self.units[index] = unit;
            }
            self.units.retain(|unit| unit.hit_points > 0 && (unit.owner.is_some() || unit.amount > 0));
        }
    }
}
