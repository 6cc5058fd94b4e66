//! How a general is stored. The durable part is what it knew and was told, in a schema that is only ever added to. The
//! cache is all the rest, for the same build; any other drops it and thinks afresh.

mod first;

use fieldcraft_game::{Observation, PlayerId, Start, Tick, Unit};
use fieldcraft_raster::Grid;
use fieldcraft_tactics::Orders;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::world::memory::Sighting;
use crate::{Doctrine, Entry, General, Goal, check_observation};

const BUILD: &str = env!("FIELDCRAFT_BUILD");

#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(default)]
    durable: Option<Durable>,
    #[serde(default)]
    cache: Option<Cache>,
    /// These two are all that the first release wrote.
    #[serde(default)]
    knowledge: Option<first::Knowledge>,
    #[serde(default)]
    theatres: Vec<first::Theatre>,
}

#[derive(Serialize, Deserialize)]
struct Durable {
    /// With the ground as far as it is known now, and the deposits as those disclosed.
    start: Start,
    doctrine: Doctrine,
    territory: Option<Grid<Option<PlayerId>>>,
    /// Each enemy as it was last seen, when that was, and whether it has since left that place.
    enemies: Vec<(Unit, Tick, bool)>,
    goal: Option<Goal>,
    /// A person's, if they are still to be carried out.
    orders: Option<Orders>,
    /// The entries that nobody has taken.
    journal: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Cache {
    build: String,
    /// JSON, so that another build can pass over it in any format.
    mind: String,
}

impl Durable {
    fn of(general: &General) -> Self {
        let (world, theatres) = (&general.mind.world, &general.mind.theatres);
        let mut start = general.start.clone();
        (start.ground, start.disclosed) =
            (world.survey.ground().clone(), world.deposits.iter().cloned().collect());
        let territory = world.survey.territory();
        Self {
            start,
            doctrine: general.doctrine.clone(),
            territory: territory.values().iter().any(Option::is_some).then(|| territory.clone()),
            enemies: world
                .memory
                .enemies()
                .map(|seen| (seen.unit.clone(), seen.tick, seen.moved_on))
                .collect(),
            goal: theatres[0].economy.given_goal().cloned(),
            orders: theatres[0].army.orders().cloned(),
            journal: theatres.iter().flat_map(|theatre| theatre.staff.journal()).cloned().collect(),
        }
    }

    /// A general that knows all this, and has yet to think.
    fn revive(self) -> Result<General, Box<dyn std::error::Error>> {
        let mut general = General::new(self.start, self.doctrine)?;
        let mut seen = Observation::default();
        seen.stock = vec![0; general.start.rules.resources.len()];
        seen.units = self.enemies.iter().map(|(unit, ..)| unit.clone()).collect();
        seen.territory =
            self.territory.iter().flat_map(|grid| grid.cells().map(|cell| (cell, grid[cell]))).collect();
        check_observation(&general.start, &seen)?;
        let world = &mut general.mind.world;
        world.survey.reveal(&seen);
        let sighting = |(unit, tick, moved_on): &(Unit, Tick, bool)| Sighting {
            moved_on: *moved_on,
            ..Sighting::new(unit, *tick)
        };
        world.memory.recall(self.enemies.iter().map(sighting).collect());
        general.mind.theatres[0].staff.adopt_journal(self.journal);
        self.goal.map_or(Ok(()), |goal| general.pursue(goal))?;
        self.orders.map_or(Ok(()), |orders| general.give_orders(orders))?;
        Ok(general)
    }
}

impl Serialize for General {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cache = Cache {
            build: BUILD.into(),
            mind: serde_json::to_string(&self.mind).map_err(ser::Error::custom)?,
        };
        Stored { durable: Some(Durable::of(self)), cache: Some(cache), knowledge: None, theatres: Vec::new() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for General {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Stored { durable, cache, knowledge, theatres } = Stored::deserialize(deserializer)?;
        let durable = durable.or_else(|| Some(first::migrate(knowledge?, theatres)));
        let durable = durable.ok_or_else(|| de::Error::missing_field("durable"))?;
        let Some(cache) = cache.filter(|cache| cache.build == BUILD) else {
            return durable.revive().map_err(de::Error::custom);
        };
        crate::check_start(&durable.start).map_err(de::Error::custom)?;
        let mind = serde_json::from_str(&cache.mind).map_err(de::Error::custom)?;
        Ok(Self { start: durable.start, doctrine: durable.doctrine, mind })
    }
}
