//! Every call that the page can make.

use anyhow::{Context, ensure};
use fieldcraft::command::Doctrine;
use fieldcraft::formats::{ReadOptions, bundled, parse_map};
use fieldcraft::game::Tick;
use fieldcraft::harness::baselines::Baseline;
use fieldcraft::harness::replay::Replay;
use fieldcraft::routes::Personality;
use fieldcraft::tactics::{Orders, Task};
use fieldcraft::terrain::{Method, Profile};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::battle::{Battle, Scenario};
use crate::packet::{Blobs, MAX_TEXT_BYTES, pack};
use crate::play::{Game, Lineup, Turn};
use crate::seats::{Seat, Seats};
use crate::sketch::Sketch;
use crate::stroke::Stroke;
use crate::study::Study;
use crate::table::Table;
use crate::{coach, planes};

const NO_BATTLE: &str = "no battle has begun";
const NO_GAME: &str = "no game has begun";

#[derive(Deserialize)]
#[serde(tag = "name", rename_all = "snake_case")]
pub enum Call {
    /// `after` names the tables that this browser has worked at, the latest first.
    Start {
        #[serde(default)]
        after: Vec<String>,
    },
    Terrain,
    Picture,
    /// `file`, `picture` and the files that `options` names are among the call's blobs, or it is a bundled map.
    Open {
        file: String,
        options: Box<ReadOptions>,
        picture: Option<String>,
    },
    Settings {
        profile: String,
        method: Method,
        scale: Option<f64>,
    },
    /// The call's blob.
    OpenProfile,
    Paint(Stroke),
    Settle {
        since: Option<u64>,
    },
    Keep {
        sketch: Box<Sketch>,
    },
    Undo,
    Redo,
    Export {
        extension: String,
    },
    Study(Study),
    ReadOrders,
    WriteOrders {
        orders: Orders,
    },
    Resolve(Scenario),
    Begin(Scenario),
    Advance {
        ticks: Tick,
    },
    GiveOrders {
        orders: Orders,
    },
    BattleReplay,
    SaveReplay,
    /// The call's blob, or else the replay that the server was started with.
    OpenReplay,
    Problem {
        problem: String,
    },
    ReadAnswer {
        problem: String,
        orders: Orders,
    },
    Critique {
        problem: String,
        orders: Orders,
    },
    NewGame(Lineup),
    /// The call's blob, or else the game that is under way.
    OpenGame,
    Play(Turn),
    KeepGame,
    KeepRunningGame,
    SaveGame,
    GameReplay,
    SaveGameReplay,
}

impl Seat {
    pub fn answer(&mut self, call: Call, blobs: &Blobs, seats: &Seats) -> anyhow::Result<Vec<u8>> {
        let Self { table, sent, battle, game, .. } = self;
        match call {
            Call::Start { .. } => Ok(self.choices(seats)),
            Call::Terrain => Ok(table.describe(sent, None)),
            Call::Picture => Ok(download(table.picture().to_vec())),
            Call::Open { file, options, picture } => {
                let picture = picture.and_then(|name| blobs.get(&name)).map(|bytes| bytes.to_vec());
                let loaded = parse_map(&file, blobs, &options)?;
                table.open(loaded, picture).context(file)?;
                *battle = None;
                Ok(table.describe(sent, None))
            }
            Call::Settings { profile, method, scale } => {
                let mut settings = table.settings;
                (settings.method, settings.scale) = (method, scale);
                table.reanalyse(profile_named(&profile, table, seats)?, settings)?;
                Ok(table.describe(sent, None))
            }
            Call::OpenProfile => {
                let profile = read_upload(blobs, |bytes| Ok(Profile::from_toml(&text_of(bytes)?)?))?;
                table.reanalyse(profile, table.settings).map(|()| table.describe(sent, None))
            }
            Call::Paint(stroke) => table.paint(&stroke).map(|()| table.describe(sent, stroke.since)),
            Call::Settle { since } => table.settle().map(|()| table.describe(sent, since)),
            Call::Keep { sketch } => {
                table.set_sketch(*sketch);
                self.keep_work(&seats.shelf).map(|()| reply(&json!({})))
            }
            Call::Undo => table.undo().map(|()| table.describe(sent, None)),
            Call::Redo => table.redo().map(|()| table.describe(sent, None)),
            Call::Export { extension } => {
                let lost = if extension == "map" { table.lost_to_moving_ai() } else { Vec::new() };
                Ok(pack(&json!({"lost": lost}), &[("file", table.export(&extension)?)]))
            }
            Call::Study(study) => study.answer(&mut table.field),
            Call::ReadOrders => read_upload(blobs, read_orders).map(|orders| reply(&orders)),
            Call::WriteOrders { orders } => {
                Ok(orders.check().map(|()| download(orders.to_toml().into_bytes()))?)
            }
            Call::Resolve(scenario) => scenario.resolve(&table.field).map(|resolved| reply(&resolved)),
            Call::Begin(scenario) => {
                Ok(reply(&battle.insert(Battle::begin(&scenario, table.analysis().passable())?).advance(0)))
            }
            Call::Advance { ticks } => Ok(reply(&battle.as_mut().context(NO_BATTLE)?.advance(ticks))),
            Call::GiveOrders { orders } => {
                battle.as_mut().context(NO_BATTLE)?.give_orders(orders).map(|()| reply(&json!({})))
            }
            Call::BattleReplay => {
                Ok(planes::replay(&battle.as_ref().context(NO_BATTLE)?.replay()?, Some(table.analysis())))
            }
            Call::SaveReplay => Ok(download(battle.as_ref().context(NO_BATTLE)?.replay()?.to_bytes())),
            Call::OpenReplay => match seats.opening.replay.as_ref().filter(|_| blobs.is_empty()) {
                Some(replay) => Ok(planes::replay(replay, None)),
                None => {
                    Ok(planes::replay(&read_upload(blobs, |bytes| Ok(Replay::from_bytes(bytes)?))?, None))
                }
            },
            Call::Problem { problem } => coach::describe(&problem),
            Call::ReadAnswer { problem, orders } => {
                coach::read(&problem, &orders).map(|reading| reply(&reading))
            }
            Call::Critique { problem, orders } => Ok(reply(&coach::named(&problem)?.coach(&orders)?)),
            Call::NewGame(lineup) => {
                let fresh = Game::begin(&lineup, table.analysis().passable())?;
                self.replace_game(fresh, seats)
            }
            Call::OpenGame if blobs.is_empty() => Ok(game.as_mut().context(NO_GAME)?.describe()),
            Call::OpenGame => self.replace_game(read_upload(blobs, Game::resume)?, seats),
            Call::Play(turn) => game.as_mut().context(NO_GAME)?.play(turn),
            Call::KeepGame => self.keep_game(&seats.shelf).map(|()| reply(&json!({}))),
            Call::KeepRunningGame => self.begin_keeping_game(&seats.shelf).map(|()| reply(&json!({}))),
            Call::SaveGame => Ok(download(game.as_ref().context(NO_GAME)?.snapshot()())),
            Call::GameReplay => Ok(planes::replay(&game.as_ref().context(NO_GAME)?.replay()?, None)),
            Call::SaveGameReplay => Ok(download(game.as_ref().context(NO_GAME)?.replay()?.to_bytes())),
        }
    }

    /// A game that is not over stays on the shelf, if there is room for it.
    fn replace_game(&mut self, game: Game, seats: &Seats) -> anyhow::Result<Vec<u8>> {
        if self.game.as_ref().is_some_and(|old| !old.is_over()) && self.keep_game(&seats.shelf).is_ok() {
            seats.shelf.set_aside(&self.file(Game::EXTENSION))?;
        }
        Ok(self.game.insert(game).describe())
    }

    fn choices(&mut self, seats: &Seats) -> Vec<u8> {
        let given = seats.opening.analysis.profile().name.as_str();
        let mut profiles: Vec<&str> = Profile::built_in_names().collect();
        profiles.extend(Some(given).filter(|given| !profiles.contains(given)));
        reply(&json!({
            "served": seats.fingerprint,
            "greeting": self.greeting.take(),
            "maps": bundled::names().collect::<Vec<_>>(),
            "profiles": profiles,
            "methods": Method::ALL,
            "tasks": Task::ALL,
            "personalities": Personality::NAMED,
            "problems": coach::names(),
            "doctrines": Doctrine::built_in_names().collect::<Vec<_>>(),
            "scripts": Baseline::ALL.iter().map(|script| script.name()).collect::<Vec<_>>(),
            "replay": seats.opening.replay.is_some(),
            "invites": seats.opening.invites,
            "game": self.game.is_some(),
        }))
    }
}

pub fn reply(body: &impl Serialize) -> Vec<u8> {
    pack(body, &[])
}

fn download(file: Vec<u8>) -> Vec<u8> {
    pack(&json!({}), &[("file", file)])
}

/// Reads the call's one blob. An error names it.
fn read_upload<T>(blobs: &Blobs, read: impl FnOnce(&[u8]) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let (name, bytes) = blobs.first_key_value().context("no file was sent")?;
    read(bytes).with_context(|| name.clone())
}

fn text_of(bytes: &[u8]) -> anyhow::Result<String> {
    ensure!(bytes.len() <= MAX_TEXT_BYTES, "such a file may be at most {} MiB", MAX_TEXT_BYTES >> 20);
    Ok(fieldcraft::text::decode(bytes)?.into_owned())
}

fn read_orders(bytes: &[u8]) -> anyhow::Result<Orders> {
    let text = &text_of(bytes)?;
    let orders = if text.trim_start().starts_with('{') {
        fieldcraft::text::from_json(text)?
    } else {
        Orders::from_toml(text)?
    };
    orders.check()?;
    Ok(orders)
}

/// The table's profile, and the one that the server was started with, may come from files.
fn profile_named(name: &str, table: &Table, seats: &Seats) -> anyhow::Result<Profile> {
    let known = [table.analysis(), &seats.opening.analysis].map(|analysis| analysis.profile());
    let known = known.into_iter().find(|profile| profile.name == name).cloned();
    known.or_else(|| Profile::built_in(name)).with_context(|| format!("there is no profile {name:?}"))
}
