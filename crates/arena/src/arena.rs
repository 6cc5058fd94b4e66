//! One game in progress: its state, its tick, and what players and scenarios may ask of it.

use fieldcraft_game::{
    Action, Aim, Ground, Kind, KindId, Observation, PlayerId, Rules, Start, TeamId, Tick, Unit, UnitId,
    UpgradeId,
};
use fieldcraft_raster::{Grid, Point};
use serde::{Deserialize, Serialize};

use crate::combat::Missile;
use crate::gathering::ENDLESS;
use crate::generate::Relief;
use crate::objects::{Object, Objects, Stepped};
use crate::outcome::Presence;
use crate::rule_book::Score;
use crate::setup::MAX_TICKS;
use crate::sight::{Explored, Lookout};
use crate::stock::Stock;
use crate::territory::Borders;
use crate::{Blueprint, MAX_PLAYERS, Outcome, RuleBook, Setup, SetupError, Shot, Terrain, generate};

/// The pace of a game whose rules do not say.
const TICKS_PER_SECOND: u32 = 8;

/// A game in progress. It can be cloned, or saved with serde and resumed to the same end.
///
/// Methods that take a [`PlayerId`] panic if the game has no such player.
#[derive(Clone, Debug)]
pub struct Arena(pub(crate) World);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct World {
    pub rules: Rules,
    pub score: Score,
    pub ticks_per_second: u32,
    pub sheep_turn_time: Tick,
    pub patch_holds: u32,
    pub seed: u64,
    pub terrain: Terrain,
    pub tick: Tick,
    pub sides: Vec<Side>,
    pub neutrals_made: u32,
    pub objects: Objects,
    /// By team; empty without fog.
    pub explored: Vec<Explored>,
    pub shots: Vec<Shot>,
    pub bound: Option<u64>,
    pub outcome: Option<Outcome>,
    #[serde(default)]
    pub missiles: Vec<Missile>,
    #[serde(default)]
    pub borders: Borders,
    /// The rules as each player's upgrades have left them.
    #[serde(skip)]
    pub upgraded: Vec<Rules>,
    #[serde(skip)]
    pub lookout: Lookout,
}

/// What belongs to one player.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Side {
    pub team: TeamId,
    pub stock: Stock,
    pub upgrades: Vec<UpgradeId>,
    pub score: u64,
    pub last_scored: Tick,
    pub illegal_orders: u64,
    pub objects_made: u32,
    /// The most that it has ever had on the map.
    pub best_presence: Presence,
}

impl Arena {
    /// The game that `setup` describes, at tick 0.
    pub fn new(setup: &Setup) -> Result<Self, SetupError> {
        let mut world = match Blueprint::of(setup)? {
            Some(blueprint) => World::of_blueprint(setup, &blueprint)?,
            None if setup.rule_book.is_none() && !(1..Blueprint::GAME).contains(&setup.game) => {
                return Err(SetupError::NoSuchGame { game: setup.game, games: Blueprint::GAME.into() });
            }
            None => World::of_book(setup, &setup.rule_book.clone().unwrap_or_default())?,
        };
        for piece in setup.pieces.iter().flatten() {
            world.place(&piece.kind, piece.owner, piece.at, piece.count)?;
        }
        world.update_sight();
        if !setup.has_blueprint() {
            world.bound = world.gathering_bound();
        }
        Ok(Self(world))
    }

    /// What `player` knows of the game and the ground so far.
    pub fn start(&self, player: PlayerId) -> Start {
        let World { rules, terrain, sides, explored, .. } = &self.0;
        let explored = explored.get(sides[player.0].team.0);
        let ground = Grid::from_fn(terrain.width(), terrain.height(), |cell| match explored {
            Some(explored) if !explored.knows(cell) => Ground::Unknown,
            _ => terrain.ground_at(cell),
        });
        let mut start = Start::new(rules.clone(), ground, player, sides.len());
        start.teams = self.teams();
        start
    }

    /// What `player` sees now. `revealed` holds the cells first seen in the last tick, and `reports` is empty.
    pub fn observe(&self, player: PlayerId) -> Observation {
        let world = &self.0;
        let side = &world.sides[player.0];
        let mut observation = Observation::default();
        observation.tick = world.tick;
        observation.stock.clone_from(&side.stock.amounts);
        observation.upgrades.clone_from(&side.upgrades);
        observation.units.reserve(world.objects.list.len().min(512));
        for object in world.objects.list.iter().filter(|object| world.shows(object, player)) {
            let mut unit = object.unit.clone();
            if world.team_of(object) == Some(side.team) {
                unit.activity = unit.activity.or_else(|| object.aim.clone());
            } else if !matches!(object.action(), Some(Action::Gather { .. } | Action::SwitchMode { .. })) {
                // Where an enemy is going, or what it is making, cannot be seen.
                unit.activity = None;
            }
            observation.units.push(unit);
        }
        if let Some(explored) = world.explored.get(side.team.0) {
            observation.revealed =
                explored.news.iter().map(|&cell| (cell, world.terrain.ground_at(cell))).collect();
        }
        observation.territory = world.borders.news(side.team);
        if world.rules.population_cap.is_some() || world.rules.kinds.iter().any(|kind| kind.housing > 0) {
            observation.population = world.holdings(player).population(world.rules_of(player));
        }
        observation
    }

    /// Plays one tick with the steps submitted so far. It does nothing once the game is over.
    pub fn advance(&mut self) {
        let world = &mut self.0;
        if world.outcome.is_some() {
            return;
        }
        world.explored.iter_mut().for_each(|explored| explored.news.clear());
        world.borders.forget_news();
        world.move_all();
        world.carry_guests();
        world.fire();
        world.recover();
        world.decay();
        world.tend();
        world.gather();
        world.unload();
        world.earn_income();
        world.produce();
        world.objects.change_actors(|object| {
            object.unit.cooldown = object.unit.cooldown.saturating_sub(1);
            (object.stepped, object.appeared) = (Stepped::default(), None);
        });
        world.tick += 1;
        world.update_sight();
        world.outcome = world.judge();
    }

    /// How many ticks have been played.
    pub fn tick(&self) -> Tick {
        self.0.tick
    }

    /// How many ticks make a second of real time.
    pub fn ticks_per_second(&self) -> u32 {
        self.0.ticks_per_second
    }

    /// How the game ended, if it has.
    pub fn outcome(&self) -> Option<&Outcome> {
        self.0.outcome.as_ref()
    }

    /// The rules in force, in cells.
    pub fn rules(&self) -> &Rules {
        &self.0.rules
    }

    /// The whole map, whatever the fog.
    pub fn terrain(&self) -> &Terrain {
        &self.0.terrain
    }

    /// Each player's team.
    pub fn teams(&self) -> Vec<TeamId> {
        self.0.sides.iter().map(|side| side.team).collect()
    }

    /// Every object in order of id, whatever the fog.
    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.0.objects.list.iter().map(|object| &object.unit)
    }

    /// The object called `id`, whatever the fog.
    pub fn unit(&self, id: UnitId) -> Option<&Unit> {
        self.0.objects.get(id).map(|object| &object.unit)
    }

    /// What `player` can spend of the first resource, which in games 1 to 4 is the only one.
    pub fn stock(&self, player: PlayerId) -> u32 {
        self.stocks(player)[0]
    }

    /// What `player` can spend of each resource.
    pub fn stocks(&self, player: PlayerId) -> &[u32] {
        &self.0.sides[player.0].stock.amounts
    }

    /// Each player's score: minerals unloaded in game 1, buildings destroyed in game 2, the cost of what it
    /// destroyed in games 3 and 5, and units destroyed in game 4.
    pub fn scores(&self) -> Vec<u64> {
        self.0.sides.iter().map(|side| side.score).collect()
    }

    /// How many illegal steps each player has submitted.
    pub fn illegal_orders(&self) -> Vec<u64> {
        self.0.sides.iter().map(|side| side.illegal_orders).collect()
    }

    /// The shots fired in the last tick.
    pub fn shots(&self) -> &[Shot] {
        &self.0.shots
    }

    /// In a gathering game, a score that no play from the start can beat.
    pub fn bound(&self) -> Option<u64> {
        self.0.bound
    }

    /// Puts `count` objects of the kind called `kind` on the map: at `at` if there is room, and else on the
    /// nearest free spots. Either all are placed or none is.
    pub fn place(
        &mut self,
        kind: &str,
        owner: Option<PlayerId>,
        at: Point,
        count: u32,
    ) -> Result<Vec<UnitId>, SetupError> {
        let ids = self.0.place(kind, owner, at, count)?;
        self.0.update_sight();
        Ok(ids)
    }

    /// Destroys an object, for nobody's score, and says whether there was one.
    pub fn remove(&mut self, id: UnitId) -> bool {
        let existed = self.0.destroy(id).is_some();
        self.0.update_sight();
        existed
    }

    /// Sets what a patch holds or a worker carries, and says whether there is such an object. An empty patch
    /// disappears.
    pub fn set_amount(&mut self, id: UnitId, amount: u32) -> bool {
        let Some(index) = self.0.objects.index_of(id) else { return false };
        let unit = &mut self.0.objects.list[index].unit;
        unit.amount = amount;
        if amount == 0 && self.0.rules.kind(unit.kind).deposit.is_some() {
            self.remove(id);
        }
        true
    }

    /// Sets what `player` can spend of every resource.
    pub fn set_stock(&mut self, player: PlayerId, amount: u32) {
        self.0.sides[player.0].stock = Stock::new(vec![amount; self.0.rules.resources.len()]);
    }
}

impl World {
    /// A game of a rule book, with its own start unless the setup has pieces.
    fn of_book(setup: &Setup, book: &RuleBook) -> Result<Self, SetupError> {
        let game = book.game(setup.game)?;
        let rules = book.rules(game, setup.cover)?;
        let [width, height] = game.tiles.map(|tiles| usize::from(tiles) * 2);
        let terrain = match &setup.terrain {
            Some(terrain) => terrain.clone(),
            None => check_size(width, height).map(|()| {
                generate::terrain(game.tiles, game.hills.then_some(Relief::PLAIN), &[], setup.seed)
            })?,
        };
        let mut world = Self::empty(setup, rules, terrain, &[game.stock])?;
        (world.score, world.ticks_per_second) = (game.score, book.ticks_per_second);
        world.sheep_turn_time = book.sheep_turn_time;
        world.patch_holds = game.patch_holds.unwrap_or(ENDLESS).max(1);
        if setup.pieces.is_none() {
            world.deploy(game, book.tiles_per_sheep)?;
        }
        Ok(world)
    }

    /// A game with nothing on the map. What the setup says overrides the rest.
    pub fn empty(
        setup: &Setup,
        mut rules: Rules,
        terrain: Terrain,
        stock: &[u32],
    ) -> Result<Self, SetupError> {
        rules.fog = setup.fog.unwrap_or(rules.fog);
        rules.time_limit = setup.time_limit.or(rules.time_limit);
        check_time_limit(&rules)?;
        check_teams(&setup.teams)?;
        let (width, height) = (terrain.width(), terrain.height());
        check_size(width, height)?;
        if terrain.terrains_used() > rules.terrains.len() {
            let cause = format!(
                "the map has {} terrains, but the rules have {}",
                terrain.terrains_used(),
                rules.terrains.len()
            );
            return Err(SetupError::OutOfRange(cause));
        }
        let amount = |resource: usize| setup.stock.or(stock.get(resource).copied()).unwrap_or(0);
        let stock = Stock::new((0..rules.resources.len()).map(amount).collect());
        let teams = setup.teams.iter().map(|team| team.0 + 1).max().unwrap_or(0);
        let upgrades: Vec<UpgradeId> = rules.all_upgrades().map(|(id, _)| id).collect();
        let has_territory =
            rules.kinds.iter().chain(&rules.upgraded(&upgrades).kinds).any(|it| it.territory > 0.0);
        let ticks_per_second =
            rules.ticks_per_second.map_or(TICKS_PER_SECOND, |pace| (pace.round() as u32).max(1));
        let mut world = Self {
            score: if rules.aim == Aim::Gather { Score::Minerals } else { Score::Cost },
            ticks_per_second,
            sheep_turn_time: ticks_per_second.saturating_mul(2),
            patch_holds: ENDLESS,
            seed: setup.seed,
            tick: 0,
            sides: setup
                .teams
                .iter()
                .map(|&team| Side { team, stock: stock.clone(), ..Side::default() })
                .collect(),
            neutrals_made: 0,
            objects: Objects::default(),
            explored: vec![Explored::new(width, height); if rules.fog { teams } else { 0 }],
            shots: Vec::new(),
            bound: None,
            outcome: None,
            missiles: Vec::new(),
            borders: Borders::new(&terrain, if has_territory { teams } else { 0 }),
            upgraded: Vec::new(),
            lookout: Lookout::default(),
            rules,
            terrain,
        };
        world.derive();
        Ok(world)
    }

    /// Works out all that is not saved.
    pub fn derive(&mut self) {
        self.objects.index(&self.rules, self.terrain.width(), self.terrain.height());
        self.upgraded = self.sides.iter().map(|side| self.rules.upgraded(&side.upgrades)).collect();
        self.survey_borders();
    }

    #[inline]
    pub fn rules_of(&self, player: PlayerId) -> &Rules {
        &self.upgraded[player.0]
    }

    /// The numbers of `object`, with its owner's upgrades.
    #[inline]
    pub fn kind_of(&self, object: &Object) -> &Kind {
        object.unit.owner.map_or(&self.rules, |owner| self.rules_of(owner)).kind(object.unit.kind)
    }

    #[inline]
    pub fn team_of(&self, object: &Object) -> Option<TeamId> {
        object.unit.owner.map(|owner| self.sides[owner.0].team)
    }

    /// Whether `player` is told of `object`.
    #[inline]
    pub fn shows(&self, object: &Object, player: PlayerId) -> bool {
        let is_in_sight = !self.rules.fog || object.seen_by & (1 << self.sides[player.0].team.0) != 0;
        object.unit.owner == Some(player) || (is_in_sight && !object.unit.absent)
    }

    /// Adds an object on a free spot. Each owner has its own series of ids, which so tell nothing of the others.
    pub fn spawn(&mut self, kind: KindId, owner: Option<PlayerId>, at: Point) -> UnitId {
        let series = self.sides.len() as u64 + 1;
        let made = owner.map_or(&mut self.neutrals_made, |owner| &mut self.sides[owner.0].objects_made);
        let id = UnitId(u64::from(*made) * series + owner.map_or(series - 1, |owner| owner.0 as u64));
        *made += 1;
        let rules = owner.map_or(&self.rules, |owner| self.rules_of(owner));
        let mut object = Object::new(id, kind, rules.kind(kind), owner, at);
        if owner.is_none() && object.unit.amount == ENDLESS {
            object.unit.amount = self.patch_holds;
        }
        self.objects.insert(object);
        id
    }

    /// Takes an object out of the game. Those inside are let out, and a site goes with its worker.
    pub fn destroy(&mut self, id: UnitId) -> Option<Object> {
        self.turn_out_guests(id);
        let object = self.objects.remove(id)?;
        if let Some(index) = object.builder.and_then(|builder| self.objects.index_of(builder)) {
            self.objects.put_on_map(index, object.unit.position);
            self.objects.list[index].unit.activity = None;
        }
        if object.unit.absent {
            let site =
                self.objects.list.iter().find(|site| site.builder == Some(id)).map(|site| site.unit.id);
            site.and_then(|site| self.objects.remove(site));
        }
        Some(object)
    }
}

pub(crate) fn check_time_limit(rules: &Rules) -> Result<(), SetupError> {
    if rules.time_limit.is_some_and(|limit| (1..=MAX_TICKS).contains(&limit)) {
        return Ok(());
    }
    Err(SetupError::OutOfRange(format!("the time limit must be from 1 to {MAX_TICKS} ticks")))
}

pub(crate) fn check_teams(teams: &[TeamId]) -> Result<(), SetupError> {
    let players = teams.len();
    if !(1..=MAX_PLAYERS).contains(&players) {
        return Err(SetupError::Players(format!("a game takes 1 to {MAX_PLAYERS} players, not {players}")));
    }
    match teams.iter().find(|team| team.0 >= players) {
        Some(team) => {
            Err(SetupError::Players(format!("there is no team {team}; they are 0 to {}", players - 1)))
        }
        None => Ok(()),
    }
}

pub(crate) fn check_size(width: usize, height: usize) -> Result<(), SetupError> {
    let most = Terrain::MAX_SIDE;
    if [width, height].iter().all(|side| (1..=most).contains(side)) {
        return Ok(());
    }
    Err(SetupError::OutOfRange(format!(
        "the map is {width} by {height} cells, but each side must be from 1 to {most}"
    )))
}
