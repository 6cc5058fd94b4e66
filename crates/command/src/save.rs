//! How a general is stored. The durable part is what it knew and was told, in a schema that is only ever added to. The
//! cache is all the rest, for the same build; any other drops it and thinks afresh.

mod first;

use fieldcraft_game::{KindId, Observation, PlayerId, Start, Tick, Unit};
use fieldcraft_raster::Grid;
use fieldcraft_tactics::Orders;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser};

use crate::checks::{check_observation, check_start};
use crate::doctrine::Doctrine;
use crate::economy::Goal;
use crate::general::General;
use crate::instruction::Instruction;
use crate::journal::Entry;
use crate::missions::assignment::Request;
use crate::world::memory::Sighting;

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
    /// What brings back all that the host has reserved, forbidden and asked for.
    #[serde(default)]
    instructions: Vec<Instruction>,
    /// How each of our kinds has done against the forecast, and the worth of the soldiers that each side has lost.
    #[serde(default)]
    exchanges: Vec<(KindId, [f64; 2])>,
    #[serde(default)]
    losses: [f64; 2],
}

#[derive(Serialize, Deserialize)]
struct Cache {
    build: String,
    /// JSON, so that another build can pass over it in any format.
    mind: String,
}

impl Durable {
    fn of(general: &General) -> Self {
        let (world, headquarters) = (&general.mind.world, &general.mind.headquarters);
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
            goal: headquarters[0].economy.given_goal().cloned(),
            orders: headquarters[0].army.orders().cloned(),
            journal: headquarters.iter().flat_map(|it| it.board.journal()).cloned().collect(),
            instructions: standing_instructions(general),
            exchanges: world.experience.exchanges.clone().into_iter().collect(),
            losses: world.experience.losses,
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
        (world.experience.exchanges, world.experience.losses) =
            (self.exchanges.into_iter().collect(), self.losses);
        self.instructions.into_iter().try_for_each(|it| general.instruct(it))?;
        general.mind.headquarters[0].board.adopt_journal(self.journal);
        self.goal.map_or(Ok(()), |goal| general.pursue(goal))?;
        self.orders.map_or(Ok(()), |orders| general.give_orders(orders))?;
        Ok(general)
    }
}

fn standing_instructions(general: &General) -> Vec<Instruction> {
    let limits = &general.mind.world.limits;
    let mut instructions = vec![
        Instruction::Run { scope: limits.scope },
        Instruction::ReserveUnits { units: limits.reserved_units.iter().copied().collect() },
        Instruction::ReserveStock { amounts: limits.reserved_stock.clone() },
        Instruction::ForbidKinds { kinds: limits.forbidden_kinds.iter().copied().collect() },
    ];
    instructions
        .extend(limits.forbidden_areas.iter().map(|&(at, radius)| Instruction::ForbidArea { at, radius }));
    instructions.extend(general.mind.headquarters[0].army.assignments.iter().map(|it| match it.request {
        Request { at, holds: true, units, .. } => Instruction::Hold { at, units },
        Request { at, by, units, .. } => Instruction::Attack { at, by, units },
    }));
    instructions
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
        check_start(&durable.start).map_err(de::Error::custom)?;
        let mind = serde_json::from_str(&cache.mind).map_err(de::Error::custom)?;
        Ok(Self { start: durable.start, doctrine: durable.doctrine, mind })
    }
}
