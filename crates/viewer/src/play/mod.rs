//! A game in the arena between a person and the AI, stepped by the page.
//!
//! The person's commands become orders at the `desk`. What they hand over is led by their `aide`, which is the same AI
//! as their opponent. The page is sent only their `knowledge`, and the land to draw under its fog.

mod aide;
mod desk;
mod frame;
mod knowledge;

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use fieldcraft::arena::{Setup, Terrain};
use fieldcraft::game::{Engine, KindId, Observation, Outcome, PlayerId, TeamId, Tick, UnitId};
use fieldcraft::harness::matches::Match;
use fieldcraft::harness::players::PlayerSpec;
use fieldcraft::harness::replay::Replay;
use fieldcraft::opponent::archive::Format;
use fieldcraft::{Grid, Point};
use serde::{Deserialize, Serialize};

use aide::{Aide, Intent};
use desk::{Desk, Request};
use knowledge::Knowledge;

const FORMAT: Format = Format::of_save("fieldcraft-game", "saved game");
const PERSON: PlayerId = PlayerId(0);
const OURS: TeamId = TeamId(0);
const THEIRS: TeamId = TeamId(1);
const MOST_TICKS_A_CALL: Tick = 400;
const MOST_COMMANDS_A_CALL: usize = 256;
const MOST_ARMY: u32 = 200;
const LONGEST_SIDE: usize = 512;

/// Who plays what.
#[derive(Deserialize)]
pub struct Lineup {
    game: u8,
    seed: u64,
    /// Built-in players, who are one team.
    opponents: Vec<String>,
    ally: Option<String>,
    /// The text of a doctrine file, by which the players called `file` think.
    doctrine: Option<String>,
    /// The soldiers that each player starts with, beyond the game's.
    army: u32,
    is_on_open_map: bool,
}

/// What the person has done since the last call, and how far to play on.
#[derive(Deserialize)]
pub struct Turn {
    ticks: Tick,
    commands: Vec<Command>,
    /// A building that they are about to place.
    preview: Option<(KindId, Point)>,
}

#[derive(Deserialize)]
#[serde(tag = "to", rename_all = "snake_case")]
enum Command {
    /// With `queued`, it comes after the orders that the units have.
    Units {
        units: Vec<UnitId>,
        request: Request,
        queued: bool,
    },
    Hand {
        units: Vec<UnitId>,
        intent: Intent,
    },
    Economy {
        is_handed: bool,
    },
    Remember {
        key: u8,
        units: Vec<UnitId>,
    },
    Resign,
}

#[derive(Serialize, Deserialize)]
pub struct Game {
    game: Match,
    knowledge: Knowledge,
    desk: Desk,
    aide: Aide,
    #[serde(default)]
    control_groups: BTreeMap<u8, Vec<UnitId>>,
    has_resigned: bool,
    #[serde(skip)]
    told: frame::Told,
}

impl Lineup {
    fn player(&self, name: &str) -> anyhow::Result<PlayerSpec> {
        Ok(match &self.doctrine {
            Some(text) if name == "file" => {
                PlayerSpec::with_doctrine("your doctrine", &fieldcraft::command::Doctrine::from_toml(text)?)
            }
            _ => PlayerSpec::built_in(name)?,
        })
    }
}

impl Game {
    pub const EXTENSION: &str = "game";

    pub fn begin(lineup: &Lineup, open_map: &Grid<bool>) -> anyhow::Result<Self> {
        ensure!([3, 5].contains(&lineup.game), "a person can play games 3 and 5");
        ensure!((1..=3).contains(&lineup.opponents.len()), "there are 1 to 3 opponents");
        ensure!(lineup.army <= MOST_ARMY, "a starting army has at most {MOST_ARMY} soldiers");
        let (mut setup, mut players) =
            (Setup::new(lineup.game, lineup.seed), vec![PlayerSpec::external("you")]);
        setup.teams = vec![OURS];
        let opponents = lineup.opponents.iter().map(|name| (name, THEIRS));
        for (name, team) in opponents.chain(lineup.ally.iter().map(|name| (name, OURS))) {
            players.push(lineup.player(name)?);
            setup.teams.push(team);
        }
        if lineup.is_on_open_map {
            let side = open_map.width().max(open_map.height());
            ensure!(side <= LONGEST_SIDE, "a map to play on has at most {LONGEST_SIDE} cells a side");
            setup.terrain = Some(Terrain::from_grid(open_map));
        }
        let mut game = Match::new(&setup, &players)?;
        let aide = Aide::new(game.engine().start(PERSON))?;
        for player in (0..players.len()).map(PlayerId).filter(|_| lineup.army > 0) {
            raise_army(&mut game, &aide, player, lineup.army)?;
        }
        game.record();
        let knowledge = Knowledge::new(game.arena());
        Ok(Self {
            game,
            knowledge,
            desk: Desk::default(),
            aide,
            control_groups: BTreeMap::new(),
            has_resigned: false,
            told: Default::default(),
        })
    }

    /// Gives the work that is left to make a file of the game as it now stands.
    pub fn snapshot(&self) -> impl FnOnce() -> Vec<u8> + Send + use<> {
        FORMAT.snapshot(self)
    }

    pub fn resume(bytes: &[u8]) -> anyhow::Result<Self> {
        Ok(FORMAT.open(bytes)?.content()?)
    }

    pub fn is_over(&self) -> bool {
        self.outcome().is_some()
    }

    fn outcome(&self) -> Option<Outcome> {
        if self.has_resigned {
            Some(Outcome::by_conquest(Some(THEIRS)))
        } else {
            self.game.engine().outcome()
        }
    }

    /// Takes the person's commands, plays on, and says how things then stand. A command that fails stops no other.
    pub fn play(&mut self, turn: Turn) -> anyhow::Result<Vec<u8>> {
        ensure!(
            turn.commands.len() <= MOST_COMMANDS_A_CALL,
            "a call has at most {MOST_COMMANDS_A_CALL} commands"
        );
        let mut seen = self.game.arena().observe(PERSON);
        for command in turn.commands {
            if let Err(error) = self.obey(command, &seen) {
                self.desk.complaints.push(error.to_string());
            }
        }
        let mut shots = Vec::new();
        for _ in 0..turn.ticks.min(MOST_TICKS_A_CALL) {
            if self.is_over() {
                break;
            }
            self.step();
            seen = self.game.arena().observe(PERSON);
            self.knowledge.take_in(self.game.arena(), &seen);
            let fired = self.game.arena().shots().iter();
            shots = fired.filter_map(|shot| Some([seen.unit(shot.shooter)?.position, shot.at])).collect();
        }
        let site_fault =
            turn.preview.map(|(kind, at)| self.knowledge.site_fault(self.game.arena(), &seen, kind, at));
        Ok(self.frame(&seen, serde_json::json!({"shots": shots, "site_fault": site_fault}), Vec::new()))
    }

    fn obey(&mut self, command: Command, seen: &Observation) -> anyhow::Result<()> {
        let own = |units: Vec<UnitId>| -> Vec<_> {
            units
                .into_iter()
                .filter_map(|id| seen.unit(id))
                .filter(|unit| unit.owner == Some(PERSON))
                .collect()
        };
        let arena = self.game.arena();
        match command {
            Command::Units { units, request, queued } => {
                let ordered =
                    self.desk.take(&own(units), &request, queued, (arena, seen, &self.knowledge))?;
                self.aide.give_back(&ordered);
            }
            Command::Hand { units, intent } => self.desk.forget(self.aide.take_group(&own(units), intent)?),
            Command::Economy { is_handed } => {
                self.aide.runs_economy = is_handed;
                let workers =
                    seen.units.iter().filter(|unit| self.aide.is_worker(arena.rules().kind(unit.kind)));
                self.desk.forget(workers.filter(|_| is_handed).map(|unit| unit.id));
            }
            Command::Remember { key, units } => drop(self.control_groups.insert(key, units)),
            Command::Resign => self.has_resigned |= !self.game.is_over(),
        }
        Ok(())
    }

    fn step(&mut self) {
        let Self { game, desk, aide, knowledge, .. } = self;
        let (rules, teams) = (aide.rules(), game.arena().teams());
        game.step_with(|_, seen| {
            let mut orders = desk.orders(&rules, &teams, seen, knowledge);
            orders.extend(aide.orders(seen, desk));
            orders
        });
    }

    /// The whole game, with the aide's reasons as the person's journal.
    pub fn replay(&self) -> anyhow::Result<Replay> {
        ensure!(self.is_over(), "the replay would show what the fog hides: finish the game, or resign");
        let mut replay = self.game.replay().context("the game was not recorded")?;
        replay.sides[PERSON.0].journal.clone_from(&self.aide.journal);
        replay.winner = self.outcome().and_then(|outcome| outcome.winner);
        Ok(replay)
    }
}

/// Stands `count` of the cheapest soldier by the player's base.
fn raise_army(game: &mut Match, aide: &Aide, player: PlayerId, count: u32) -> anyhow::Result<()> {
    let (arena, rules) = (game.arena(), game.arena().rules());
    let soldiers = rules.kinds.iter().filter(|kind| {
        kind.is_mobile() && kind.weapon.is_some() && !kind.made_by.is_empty() && !aide.is_worker(kind)
    });
    let soldier =
        soldiers.min_by_key(|kind| kind.cost.iter().sum::<u32>()).context("the game has no soldiers")?;
    let base = arena.units().find(|unit| unit.owner == Some(player) && rules.kind(unit.kind).depot);
    let (name, base) = (soldier.name.clone(), base.context("a player has no base")?.position);
    Ok(game.arena_mut().place(&name, Some(player), base, count).map(drop)?)
}
