//! Matches, tournaments and replays on an engine that is not the arena.

use std::borrow::Cow;
use std::io;
use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};

use fieldcraft_game::{
    Engine, Ground, Kind, KindId, Observation, Order, Outcome, Overview, PlayerId, Rules, Scoreboard,
    Setting, Start, Task, TeamId, Tick, Unit, UnitId, Weapon,
};
use fieldcraft_harness::matches::{Match, MatchError, PlayError};
use fieldcraft_harness::players::PlayerSpec;
use fieldcraft_harness::replay::Replay;
use fieldcraft_harness::tournament::{GameSetup, Log, Standings, Tournament, play_all};
use fieldcraft_raster::{Grid, Point};
use serde::Serialize;

use crate::games::players;

const HIT_POINTS: u32 = 10;

/// One knight a side. An order to attack takes a hit point each advance, and the engine's own AI one in two.
#[derive(Clone, Default, Serialize)]
struct Joust {
    seed: u64,
    /// The seed on which the engine dies at tick 9.
    dies_on: Option<u64>,
    /// Holds other games back until that has happened.
    #[serde(skip)]
    death: Option<Channel>,
}

type Channel = (Sender<()>, Arc<Mutex<Receiver<()>>>);

struct Lists {
    setup: Joust,
    native: Vec<bool>,
    attacking: [bool; 2],
    world: Observation,
}

impl Lists {
    fn new(setup: &Joust, players: &[PlayerSpec]) -> Self {
        let knight = |side: usize| {
            let at = Point::new(4.0 + side as f64, 4.0);
            Unit::new(UnitId(side as u64), KindId(0), Some(PlayerId(side)), at, HIT_POINTS)
        };
        let mut world = Observation::default();
        world.units = vec![knight(0), knight(1)];
        let native = players.iter().map(PlayerSpec::is_native).collect();
        Self { setup: setup.clone(), native, attacking: [false; 2], world }
    }
}

impl Drop for Lists {
    fn drop(&mut self) {
        match &self.setup.death {
            Some((died, _)) if self.setup.dies_on == Some(self.setup.seed) => died.send(()).unwrap(),
            Some((_, death)) => death.lock().unwrap().recv().unwrap(),
            None => {}
        }
    }
}

impl Engine for Lists {
    type Error = io::Error;

    fn setting(&self) -> Setting {
        let (mut rules, mut knight) = (Rules::default(), Kind::new("knight"));
        (knight.hit_points, knight.speed, knight.sight) = (HIT_POINTS, 0.5, 8.0);
        knight.weapon = Some(Weapon::new(1, 3, 1.0));
        rules.kinds.push(knight);
        let ground = Grid::from_fn(10, 10, |_| Ground::Open);
        Setting::new("joust", self.setup.seed, rules, ground, vec![TeamId(0), TeamId(1)])
    }

    fn start(&self, player: PlayerId) -> Start {
        assert!(!self.native[player.0]);
        let Setting { rules, ground, .. } = self.setting();
        Start::new(rules, ground, player, 2)
    }

    fn observe(&mut self, player: PlayerId) -> io::Result<Observation> {
        assert!(!self.native[player.0]);
        Ok(self.world.clone())
    }

    fn submit(&mut self, player: PlayerId, orders: &[Order]) {
        assert!(!self.native[player.0]);
        self.attacking[player.0] |= orders.iter().any(|order| order.task != Task::Stop);
    }

    fn advance(&mut self) -> io::Result<()> {
        if self.world.tick == 9 && self.setup.dies_on == Some(self.setup.seed) {
            return Err(io::Error::other("the engine has died"));
        }
        self.world.tick += 3;
        for side in 0..2 {
            let hits = self.attacking[side] || self.native[side] && self.world.tick.is_multiple_of(2);
            self.world.units[1 - side].hit_points -= u32::from(hits);
        }
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        let loser = self.world.units.iter().position(|knight| knight.hit_points == 0)?;
        Some(Outcome::by_conquest(Some(TeamId(1 - loser))))
    }

    fn scoreboard(&self) -> Scoreboard {
        Scoreboard::new(self.world.tick)
    }

    fn overview(&mut self) -> io::Result<Overview<'_>> {
        let mut overview = Overview::new(self.world.tick, &self.world.units, Vec::new());
        let watchers = (0..2).filter(|&side| !self.native[side]);
        overview.views = watchers.map(|side| (PlayerId(side), Cow::Borrowed(&self.world))).collect();
        Ok(overview)
    }
}

impl GameSetup for Joust {
    type Engine = Lists;

    fn for_round(&self, offset: u64, _: usize) -> Self {
        Self { seed: self.seed + offset, ..self.clone() }
    }

    fn begin(&self, players: &[PlayerSpec]) -> Result<Match<Lists>, MatchError> {
        Match::with_engine(Lists::new(self, players), players)
    }
}

fn against_the_engine(player: PlayerSpec) -> Vec<PlayerSpec> {
    vec![player, PlayerSpec::native("house knight")]
}

#[test]
fn a_player_beats_an_engines_own_ai_and_the_game_is_recorded() {
    let mut game = Joust::default().begin(&against_the_engine(PlayerSpec::external("mine"))).unwrap();
    game.try_record().unwrap();
    while !game.is_over() {
        game.try_step_with(|_, _| vec![Order::new(UnitId(0), Task::Attack { target: UnitId(1) })]).unwrap();
    }
    let result = game.result();
    assert!(result.to_string().starts_with("joust, seed 0: mine won by conquest after 30 ticks"), "{result}");
    assert_eq!(serde_json::to_value(&result).unwrap()["engine"], "joust");
    let replay = Replay::from_bytes(&game.replay().unwrap().to_bytes()).unwrap();
    let hit_points = |tick: Tick| -> Vec<u32> {
        replay.frame(tick, Some(PlayerId(0))).units.iter().map(|unit| unit.hit_points).collect()
    };
    assert_eq!([0, 7, 30].map(hit_points), [[10, 10], [9, 8], [5, 0]]);
    assert_eq!((replay.winner, replay.sides[1].fogged), (Some(TeamId(0)), false));
}

#[test]
fn an_engine_that_dies_or_talks_nonsense_leaves_the_game_so_far() {
    let specs = against_the_engine(players(&["fieldcraft"]).remove(0));
    let mut game = Joust { dies_on: Some(0), ..Joust::default() }.begin(&specs).unwrap();
    game.try_record().unwrap();
    assert!(matches!(game.try_run(), Err(PlayError::Engine(_))));
    assert_eq!((game.replay().unwrap().ticks, game.result().winner), (9, None));

    let mut game = Joust::default().begin(&specs).unwrap();
    game.engine_mut().world.units[1].kind = KindId(7);
    let error = game.try_step().unwrap_err().to_string();
    assert!(error.starts_with("player 0 was given a bad observation: unit 1: there is no kind 7"), "{error}");
}

#[test]
fn a_tournament_swaps_sides_with_an_engines_own_ai_and_resumes() {
    let tournament = Tournament::new(Joust::default(), against_the_engine(players(&["idle"]).remove(0)), 2);
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut log = Log::open(file.path()).unwrap();
    play_all(tournament.jobs(), NonZeroUsize::MIN, |job, record| {
        log.add(job, &record).map_err(Box::<dyn std::error::Error>::from)
    })
    .unwrap();
    let log = Log::open(file.path()).unwrap();
    let records: Vec<_> = tournament.jobs().map(|job| log.find(&job).unwrap()).collect();
    assert!(records.iter().map(|record| record.result.winner.unwrap().0).eq([1, 0, 1, 0]));
    assert_eq!(Standings::of(&records).players[1].tally.conquests, 4);
}

#[test]
fn a_game_that_ends_after_another_has_failed_is_still_handed_over() {
    let (died, death) = mpsc::channel();
    let setup = Joust { seed: 0, dies_on: Some(1), death: Some((died, Arc::new(death.into()))) };
    let tournament = Tournament::new(setup, against_the_engine(players(&["idle"]).remove(0)), 2);
    let (jobs, mut seeds) = (tournament.jobs().step_by(2), Vec::new());
    let outcome = play_all(jobs, 2.try_into().unwrap(), |_, record| {
        seeds.push(record.result.seed);
        Ok(())
    });
    assert_eq!((outcome, seeds), (Err(MatchError::Engine("the engine has died".into())), vec![0]));
}
