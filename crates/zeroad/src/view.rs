//! What the player knows, kept in step with the [`News`].
//!
//! Invariant: units are numbered in the order in which the player first sees them, and by position within a turn, so
//! an id says nothing of what was made in the fog.

use std::collections::BTreeMap;

use fieldcraft_game::{
    Action, Activity, Observation, PlayerId, Population, Rules, Tick, Unit, UnitId, UpgradeId,
};
use fieldcraft_raster::Point;

use crate::catalogue::TICKS_PER_SECOND;
use crate::land::{Land, LandChanges, player_id};
use crate::news::{EngineOrder, Entity, EntityNews, Key, Making, News, Sighting, State};
use crate::rules::RuleBook;

#[derive(Debug)]
pub(crate) struct View {
    pub book: RuleBook,
    /// The rules with our upgrades applied.
    pub upgraded: Rules,
    pub player: PlayerId,
    pub tick: Tick,
    pub stock: Vec<u32>,
    pub population: Population,
    pub upgrades: Vec<UpgradeId>,
    pub land: Land,
    /// Since the last observation.
    pub land_changes: LandChanges,
    trained_as: BTreeMap<String, String>,
    ids: BTreeMap<Key, UnitId>,
    /// By id, all that has ever been seen.
    known: Vec<Known>,
}

/// A unit as it was last seen.
#[derive(Debug)]
pub(crate) struct Known {
    pub unit: Unit,
    pub presence: Presence,
    pub sighting: Sighting,
    mirage: Option<Entity>,
    /// The tick at which its velocity was worked out.
    moved: Tick,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Presence {
    InSight,
    Remembered,
    Destroyed,
}

impl Known {
    /// The id under which the player's commands name it.
    pub fn entity(&self) -> Entity {
        self.mirage.filter(|_| self.presence != Presence::InSight).unwrap_or(self.sighting.entity)
    }

    pub fn has_order(&self, order: EngineOrder) -> bool {
        self.sighting.orders.iter().any(|it| it.0 == order)
    }

    pub fn has_order_on(&self, order: EngineOrder, target: &Self) -> bool {
        self.sighting.orders.contains(&(order, target.sighting.key))
    }
}

impl View {
    pub fn new(book: RuleBook, player: PlayerId, size: usize) -> Self {
        Self {
            upgraded: book.rules.clone(),
            book,
            player,
            tick: 0,
            stock: Vec::new(),
            population: Population::default(),
            upgrades: Vec::new(),
            land: Land::unknown(size),
            land_changes: LandChanges::default(),
            trained_as: BTreeMap::new(),
            ids: BTreeMap::new(),
            known: Vec::new(),
        }
    }

    pub fn learn(&mut self, tick: Tick, news: News) {
        self.tick = tick;
        self.stock = news.stock;
        if let Some(research) = news.research {
            self.upgrades = research.done.iter().filter_map(|name| self.book.upgrade_named(name)).collect();
            self.upgrades.sort_unstable();
            self.upgraded = self.book.rules.upgraded(&self.upgrades);
            self.trained_as = research.trained_as;
        }
        if let Some(land) = &news.land {
            self.land.learn(land, &mut self.land_changes);
        }
        self.learn_of_entities(news.entities);
        self.see(news.disclosed, Presence::Remembered);
        for (key, mirage) in news.mirages {
            self.by_key(key).into_iter().for_each(|known| known.mirage = Some(mirage));
        }
        // The engine counts a batch's room only once work on it begins.
        let waiting = self.own().filter_map(|known| known.sighting.making.as_ref()).filter(|it| !it.begun);
        let room_for =
            |it: &Making| it.count * self.upgraded.kind(self.book.kind_of(&it.name, None)).population;
        let used = news.population.0.round() as u32 + waiting.map(room_for).sum::<u32>();
        self.population = Population::new(used, news.population.1.round() as u32);
    }

    fn learn_of_entities(&mut self, news: EntityNews) {
        for (keys, presence) in [(news.hidden, Presence::Remembered), (news.destroyed, Presence::Destroyed)] {
            for key in keys {
                self.by_key(key).into_iter().for_each(|known| known.presence = presence);
            }
        }
        for &[key, x, z] in news.moved.as_chunks().0 {
            let (position, tick) = (self.land.point(x, z), self.tick);
            if let Some(known) = self.by_key(key as Key) {
                known.unit.velocity = position - known.unit.position;
                (known.unit.position, known.moved) = (position, tick);
            }
        }
        for &[key, amount] in news.amounts.as_chunks().0 {
            self.by_key(key).into_iter().for_each(|known| known.unit.amount = amount);
        }
        self.see(news.seen, Presence::InSight);
    }

    fn see(&mut self, mut sightings: Vec<Sighting>, presence: Presence) {
        sightings.sort_by(|a, b| (a.x, a.z, &a.template).cmp(&(b.x, b.z, &b.template)));
        let mut count = self.known.len() as u64;
        for sighting in &sightings {
            self.ids.entry(sighting.key).or_insert_with(|| {
                count += 1;
                UnitId(count - 1)
            });
        }
        for sighting in sightings {
            let id = self.ids[&sighting.key];
            let mut unit = unit_of(id, &sighting, &self.book, &self.land);
            unit.inside = sighting.inside.and_then(|host| self.id_of(host));
            let before = self.get(id);
            let mirage = before.filter(|it| it.sighting.entity == sighting.entity).and_then(|it| it.mirage);
            let before = before.filter(|it| it.presence == Presence::InSight).map(|it| &it.unit);
            if let Some(before) = before.filter(|it| !it.absent && !unit.absent) {
                unit.velocity = unit.position - before.position;
            }
            unit.activity = self.activity(&sighting, before.and_then(|it| it.activity.as_ref()));
            let known = Known { unit, presence, sighting, mirage, moved: self.tick };
            match self.known.get_mut(id.0 as usize) {
                Some(place) => *place = known,
                None => self.known.push(known),
            }
        }
    }

    fn activity(&self, sighting: &Sighting, before: Option<&Activity>) -> Option<Activity> {
        let target = sighting.orders.first().and_then(|order| self.id_of(order.1));
        let action = match (&sighting.making, sighting.state) {
            (Some(making), _) => production(making, &self.book)?,
            (None, State::Gathering) => Action::Gather { deposit: target? },
            (None, State::Attacking) => Action::Attack { target: target? },
            (None, State::Capturing) => Action::Capture { target: target? },
            (None, State::Repairing) => Action::Repair { target: target? },
            (None, State::Healing) => Action::Heal { target: target? },
            (None, State::Walking | State::Other) => return None,
        };
        let started = before.filter(|it| it.action == action).map_or(self.tick, |it| it.started);
        // The engine works on a queue once a second.
        let ends =
            sighting.making.as_ref().map(|it| (it.seconds_left.ceil().max(1.0) * TICKS_PER_SECOND) as Tick);
        Some(Activity::new(action, started, ends.map(|left| self.tick + left)))
    }

    fn by_key(&mut self, key: Key) -> Option<&mut Known> {
        self.known.get_mut(self.ids.get(&key)?.0 as usize)
    }

    pub fn id_of(&self, key: Key) -> Option<UnitId> {
        self.ids.get(&key).copied()
    }

    pub fn get(&self, id: UnitId) -> Option<&Known> {
        self.known.get(usize::try_from(id.0).ok()?)
    }

    pub fn with_presence(&self, presence: Presence) -> impl Iterator<Item = &Known> {
        self.known.iter().filter(move |known| known.presence == presence)
    }

    pub fn owns(&self, known: &Known) -> bool {
        known.presence == Presence::InSight && known.unit.owner == Some(self.player)
    }

    pub fn own(&self) -> impl Iterator<Item = &Known> {
        self.known.iter().filter(|known| self.owns(known))
    }

    /// The name under which a trainer now offers `template`.
    pub fn trained_as<'a>(&'a self, template: &'a str) -> &'a str {
        self.trained_as.get(template).map_or(template, String::as_str)
    }

    /// All but the reports and the changes to the land.
    pub fn observation(&self) -> Observation {
        let mut observation = Observation::default();
        observation.tick = self.tick;
        observation.stock.clone_from(&self.stock);
        observation.upgrades.clone_from(&self.upgrades);
        observation.population = Some(self.population);
        let now = |known: &Known| {
            let mut unit = known.unit.clone();
            if known.moved != self.tick {
                unit.velocity = Point::default();
            }
            if let Some(host) = unit.inside.and_then(|host| self.get(host)) {
                unit.position = host.unit.position;
            }
            unit
        };
        observation.units = self.with_presence(Presence::InSight).map(now).collect();
        observation
    }
}

/// All of a unit that one sighting tells, and that names no other unit.
pub(crate) fn unit_of(id: UnitId, sighting: &Sighting, book: &RuleBook, land: &Land) -> Unit {
    let kind = book.kind_of(&sighting.template, sighting.stranger_radius);
    let position = land.point(sighting.x, sighting.z);
    let mut unit = Unit::new(id, kind, player_id(sighting.owner), position, sighting.hit_points);
    unit.amount = sighting.amount;
    unit.carrying =
        sighting.carrying.as_ref().and_then(|name| book.rules.resources.iter().position(|it| it == name));
    unit.unfinished = sighting.progress.is_some();
    unit.progress = sighting.progress.unwrap_or(0.0).clamp(0.0, 1.0);
    // The engine's shares are sums of floats.
    unit.captured = if sighting.captured < 1e-6 { 0.0 } else { sighting.captured.min(1.0) };
    unit.absent = sighting.absent;
    unit
}

pub(crate) fn production(making: &Making, book: &RuleBook) -> Option<Action> {
    Some(match making.count {
        0 => Action::Research { upgrade: book.upgrade_named(&making.name)? },
        1 => Action::Produce { kind: book.kind_of(&making.name, None), at: None },
        count => Action::ProduceMany { kind: book.kind_of(&making.name, None), count },
    })
}
