//! How a game stands, as the page draws it. What changes seldom is sent only when it has.

use std::mem;

use fieldcraft::Point;
use fieldcraft::game::{Holdings, KindId, Observation, PlayerId, Unit, UnitId};
use serde::Serialize;
use serde_json::{Value, json};

use super::{Game, PERSON};
use crate::packet::pack;
use crate::planes::{self, Planes};

/// What the page holds already.
#[derive(Default)]
pub struct Told {
    ground: Option<u64>,
    landmarks: Option<u64>,
    upgrades: Option<usize>,
    notes: usize,
}

#[derive(Serialize)]
struct Piece {
    id: UnitId,
    kind: KindId,
    owner: Option<PlayerId>,
    position: Point,
    hit_points: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    unfinished: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    inside: Option<UnitId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<usize>,
    /// The share that is done of what a building makes.
    #[serde(skip_serializing_if = "Option::is_none")]
    done: Option<f64>,
    absent: bool,
    is_active: bool,
}

#[derive(Serialize)]
struct Frame {
    units: Vec<Piece>,
    deposits: Option<Vec<Piece>>,
    #[serde(flatten)]
    rest: Value,
}

impl Game {
    /// All that a page needs which holds nothing of the game.
    pub fn describe(&mut self) -> Vec<u8> {
        self.told = Told::default();
        let (arena, result) = (self.game.arena(), self.game.result());
        let (land, planes) = planes::game_land(&arena.terrain().ground(), arena.rules());
        let workers: Vec<bool> = arena.rules().kinds.iter().map(|kind| self.aide.is_worker(kind)).collect();
        let facts = json!({
            "land": land, "players": result.players, "teams": result.teams, "workers": workers,
            "ticks_per_second": arena.ticks_per_second(), "control_groups": self.control_groups, "shots": [],
        });
        let seen = arena.observe(PERSON);
        self.frame(&seen, facts, planes)
    }

    pub(super) fn frame(&mut self, seen: &Observation, mut rest: Value, mut planes: Planes) -> Vec<u8> {
        rest["outcome"] = json!(self.outcome());
        let Self { game, knowledge, desk, aide, told, .. } = self;
        let rules = game.arena().rules();
        if told.upgrades.replace(seen.upgrades.len()) != Some(seen.upgrades.len()) {
            rest["rules"] = json!(rules.upgraded(&seen.upgrades));
        }
        if told.ground.replace(knowledge.ground_revision) != Some(knowledge.ground_revision) {
            planes.push(("known", knowledge.plane()));
        }
        let holdings = Holdings::observed(rules, PERSON, seen);
        rest["may_make"] = rules.all_kinds().map(|(id, _)| holdings.may_make(rules, id)).collect();
        rest["may_research"] = rules.all_upgrades().map(|(id, _)| holdings.may_research(rules, id)).collect();
        rest["researched"] = json!(seen.upgrades);
        (rest["tick"], rest["stock"]) = (json!(seen.tick), json!(seen.stock));
        (rest["population"], rest["desk"]) = (json!(seen.population), desk.describe());
        (rest["groups"], rest["runs_economy"]) = (aide.groups().into(), aide.runs_economy.into());
        rest["complaints"] = mem::take(&mut desk.complaints).into();
        let notes = aide.journal[mem::replace(&mut told.notes, aide.journal.len())..].iter();
        let notes = notes.filter(|note| !["desire", "plan", "step"].contains(&note.topic.as_str()));
        rest["notes"] = notes.map(|it| json!({"tick": it.tick, "what": it.what, "why": it.why})).collect();

        let piece = |unit: &Unit| Piece {
            id: unit.id,
            kind: unit.kind,
            owner: unit.owner,
            position: unit.position,
            hit_points: unit.hit_points,
            unfinished: unit.unfinished.then_some(unit.progress.max(0.01)),
            inside: unit.inside,
            mode: unit.mode,
            done: unit.activity.as_ref().filter(|_| !rules.kind(unit.kind).is_mobile()).and_then(|it| {
                Some(
                    f64::from(seen.tick.saturating_sub(it.started))
                        / f64::from(it.ends?.saturating_sub(it.started).max(1)),
                )
            }),
            absent: unit.absent,
            is_active: unit.activity.is_some(),
        };
        let is_fixed = |unit: &&Unit| unit.owner.is_none() && !rules.kind(unit.kind).is_mobile();
        let remembered = knowledge.landmarks.values().filter(|unit| seen.unit(unit.id).is_none());
        let units = seen.units.iter().chain(remembered).filter(|unit| !is_fixed(unit)).map(piece).collect();
        let is_stale =
            told.landmarks.replace(knowledge.landmark_revision) != Some(knowledge.landmark_revision);
        let deposits = is_stale.then(|| knowledge.landmarks.values().filter(is_fixed).map(piece).collect());
        pack(&Frame { units, deposits, rest }, &planes)
    }
}
