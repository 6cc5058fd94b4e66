//! Every call that the page can make, and the tables that the calls act on.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, anyhow, ensure};
use fieldcraft::formats::{ReadOptions, bundled, parse_map};
use fieldcraft::game::Tick;
use fieldcraft::harness::replay::Replay;
use fieldcraft::routes::Personality;
use fieldcraft::tactics::{Orders, Task};
use fieldcraft::terrain::{Method, Profile};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::battle::{Battle, Scenario};
use crate::packet::{Blobs, MAX_TEXT_BYTES, pack, unpack};
use crate::sent::Sent;
use crate::study::Study;
use crate::table::{Stroke, Table};
use crate::{Opening, coach, planes};

/// With more pages open than this, the one that has been quiet longest loses its table.
const MOST_TABLES: usize = 16;

#[derive(Deserialize)]
struct Request {
    /// The page's own name for its table.
    table: String,
    call: Call,
}

#[derive(Deserialize)]
#[serde(tag = "name", rename_all = "snake_case")]
enum Call {
    Start,
    Terrain,
    /// `file` and the files that `options` names are among the call's blobs, or it is a bundled map.
    Open {
        file: String,
        options: Box<ReadOptions>,
    },
    Settings {
        profile: String,
        method: Method,
    },
    Paint(Stroke),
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
}

struct Seat {
    table: Table,
    sent: Sent,
    battle: Option<Battle>,
}

pub struct Tables {
    opening: Opening,
    /// The most lately used comes last.
    seats: Mutex<VecDeque<(String, Arc<Mutex<Seat>>)>>,
}

impl Tables {
    pub fn new(opening: Opening) -> Self {
        Self { opening, seats: Mutex::default() }
    }

    /// A refusal is an answer like any other, for the page to show.
    pub fn answer(&self, request: &[u8]) -> Vec<u8> {
        self.try_answer(request).unwrap_or_else(|error| reply(&json!({"error": format!("{error:#}")})))
    }

    fn try_answer(&self, request: &[u8]) -> anyhow::Result<Vec<u8>> {
        let (request, blobs): (Request, _) = unpack(request)?;
        let seat = self.seat(request.table, matches!(request.call, Call::Start))?;
        let mut seat = seat.lock().unwrap_or_else(PoisonError::into_inner);
        seat.answer(request.call, &blobs, &self.opening)
    }

    fn seat(&self, name: String, is_new: bool) -> anyhow::Result<Arc<Mutex<Seat>>> {
        let mut seats = self.seats.lock().unwrap_or_else(PoisonError::into_inner);
        let known = seats.iter().position(|(known, _)| *known == name).and_then(|index| seats.remove(index));
        let seat = match known {
            Some((_, seat)) => seat,
            None if is_new => {
                let table = Table::new(&self.opening.map, self.opening.analysis.clone());
                Arc::new(Mutex::new(Seat { table, sent: Sent::default(), battle: None }))
            }
            None => return Err(anyhow!("the server no longer holds this page's map: reload the page")),
        };
        seats.push_back((name, Arc::clone(&seat)));
        if seats.len() > MOST_TABLES {
            seats.pop_front();
        }
        Ok(seat)
    }
}

impl Seat {
    fn answer(&mut self, call: Call, blobs: &Blobs, opening: &Opening) -> anyhow::Result<Vec<u8>> {
        let Self { table, sent, battle } = self;
        const NO_BATTLE: &str = "no battle has begun";
        match call {
            Call::Start => Ok(choices(opening)),
            Call::Terrain => Ok(table.describe(sent, None)),
            Call::Open { file, options } => {
                *table = table.reopened(&parse_map(file, blobs, &options)?)?;
                *battle = None;
                Ok(table.describe(sent, None))
            }
            Call::Settings { profile, method } => table
                .reanalyse(&profile_named(&profile, opening)?, method)
                .map(|()| table.describe(sent, None)),
            Call::Paint(stroke) => table.paint(&stroke).map(|()| table.describe(sent, stroke.since)),
            Call::Undo => table.undo().map(|()| table.describe(sent, None)),
            Call::Redo => table.redo().map(|()| table.describe(sent, None)),
            Call::Export { extension } => table.export(&extension).map(download),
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
            Call::OpenReplay => match opening.replay.as_ref().filter(|_| blobs.is_empty()) {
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
        }
    }
}

fn reply(body: &impl Serialize) -> Vec<u8> {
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

fn read_orders(bytes: &[u8]) -> anyhow::Result<Orders> {
    ensure!(bytes.len() <= MAX_TEXT_BYTES, "orders may be at most {} MiB", MAX_TEXT_BYTES >> 20);
    let text = &*fieldcraft::text::decode(bytes)?;
    let orders = if text.trim_start().starts_with('{') {
        fieldcraft::text::from_json(text)?
    } else {
        Orders::from_toml(text)?
    };
    orders.check()?;
    Ok(orders)
}

/// The profile that the server was started with may come from a file.
fn profile_named(name: &str, opening: &Opening) -> anyhow::Result<Profile> {
    let given = Some(opening.analysis.profile()).filter(|profile| profile.name == name);
    given
        .cloned()
        .or_else(|| Profile::built_in(name))
        .with_context(|| format!("there is no profile {name:?}"))
}

fn choices(opening: &Opening) -> Vec<u8> {
    let given = opening.analysis.profile().name.as_str();
    let mut profiles: Vec<&str> = Profile::built_in_names().collect();
    profiles.extend(Some(given).filter(|given| !profiles.contains(given)));
    reply(&json!({
        "maps": bundled::names().collect::<Vec<_>>(),
        "profiles": profiles,
        "methods": Method::ALL,
        "tasks": Task::ALL,
        "personalities": Personality::NAMED,
        "problems": coach::names(),
        "replay": opening.replay.is_some(),
    }))
}
