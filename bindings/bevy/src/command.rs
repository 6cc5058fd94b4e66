//! The AI: pieces and reports in, orders out.

use std::collections::BTreeMap;

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::Vec3;
use bevy_transform::helper::TransformHelper;
use bevy_transform::prelude::*;
use fieldcraft::Point;
use fieldcraft::game::{self, KindId, Observation, PlayerId, Status, Task, Unit, UnitId};
use fieldcraft::opponent::Opponent;

use crate::map::position;
use crate::{Map, Refusal};

/// A unit, building or deposit that commanders are told of.
#[derive(Component, Clone, Debug)]
#[require(Transform)]
pub struct Piece {
    /// Keep its hit points and the like up to date. The plugin sets its position, and an id if that is 0.
    pub unit: Unit,
    /// Bit N is set while fog hides it from player N.
    pub hidden_from: u32,
}

impl Piece {
    /// One of the rules' `kind`, in sight of all. A wild deposit has no `owner`.
    pub fn new(kind: usize, owner: Option<usize>, hit_points: u32) -> Self {
        let unit = Unit::new(UnitId(0), KindId(kind), owner.map(PlayerId), Point::default(), hit_points);
        Self { unit, hidden_from: 0 }
    }
}

/// The last id that a [`Piece`] was given. Keep it in a saved game, so that none is used twice.
#[derive(Resource, Clone, Copy, Debug, Default)]
pub struct LastUnitId(pub u64);

/// The AI on one side. It decides once a tick.
#[derive(Component)]
pub struct Commander {
    /// For its journal, instructions, replay and save.
    pub opponent: Opponent,
    /// Keep its `stock` and `upgrades` up to date, and add to `revealed` and `territory`. The plugin counts its `tick`
    /// and fills in its units and reports.
    pub seen: Observation,
}

impl Commander {
    /// Has `opponent` play on from the last tick that it decided, with this `stock`.
    pub fn new(opponent: Opponent, stock: Vec<u32>) -> Self {
        let mut seen = Observation::default();
        (seen.tick, seen.stock) = (opponent.last_tick().map_or(0, |tick| tick + 1), stock);
        Self { opponent, seen }
    }
}

/// A task for one piece, which stands until it is done, fails or is replaced.
#[derive(Message, Clone, Debug)]
pub struct Order {
    /// Who is to do it.
    pub unit: Entity,
    /// What is to be done, in cells.
    pub task: Task,
    /// The piece that the task names, if it names one that is still there.
    pub target: Option<Entity>,
    /// The task's route, site or post in the world.
    pub points: Vec<Vec3>,
}

/// How a piece's order stands. Write one each tick while it is under way, and one when it ends.
#[derive(Message, Clone, Copy, Debug)]
pub struct Report {
    /// Whose order.
    pub unit: Entity,
    /// How it stands.
    pub status: Status,
}

#[derive(SystemParam)]
pub(crate) struct Post<'w, 's> {
    reports: MessageReader<'w, 's, Report>,
    orders: MessageWriter<'w, Order>,
    refusals: MessageWriter<'w, Refusal>,
}

pub(crate) fn decide(
    map: Res<Map>,
    mut last_id: ResMut<LastUnitId>,
    mut commanders: Query<(Entity, &mut Commander)>,
    mut pieces: Query<(Entity, &mut Piece)>,
    transforms: TransformHelper,
    mut post: Post,
) {
    last_id.0 = pieces.iter().map(|(_, piece)| piece.unit.id.0).fold(last_id.0, u64::max);
    let mut entities = BTreeMap::new();
    for (entity, mut piece) in &mut pieces {
        let unit = &mut piece.bypass_change_detection().unit;
        if unit.id == UnitId(0) {
            last_id.0 += 1;
            unit.id = UnitId(last_id.0);
        }
        unit.position = map.to_cells(position(&transforms, entity).unwrap_or(Vec3::NAN));
        entities.insert(unit.id, entity);
    }
    // Only the latest report on each order counts.
    let reports: BTreeMap<_, _> = (post.reports.read())
        .filter_map(|report| {
            pieces.get(report.unit).ok().map(|(_, it)| (it.unit.id, (it.unit.owner, report.status)))
        })
        .collect();
    for (entity, mut commander) in &mut commanders {
        let Commander { opponent, seen } = &mut *commander;
        let (player, mut observation) = (opponent.start().player, seen.clone());
        let is_seen =
            |piece: &&Piece| piece.hidden_from.checked_shr(player.0 as u32).is_none_or(|bits| bits & 1 == 0);
        observation.units =
            pieces.iter().map(|(_, piece)| piece).filter(is_seen).map(|it| it.unit.clone()).collect();
        let own = reports.iter().filter(|(_, (owner, _))| *owner == Some(player));
        observation.reports = own.map(|(&unit, &(_, status))| game::Report::new(unit, status)).collect();
        seen.tick = seen.tick.saturating_add(1);
        match opponent.decide(observation) {
            Ok(orders) => {
                (seen.revealed, seen.territory) = Default::default();
                post.orders
                    .write_batch(orders.into_iter().filter_map(|order| in_world(order, &entities, &map)));
            }
            Err(error) => _ = post.refusals.write(Refusal::new(entity, error)),
        }
    }
}

fn in_world(order: game::Order, entities: &BTreeMap<UnitId, Entity>, map: &Map) -> Option<Order> {
    let (target, points) = match &order.task {
        Task::Go { route, .. } => (None, &route[..]),
        Task::Build { site: at, .. } | Task::Hold { post: at, .. } => (None, std::slice::from_ref(at)),
        Task::Gather { deposit: other } | Task::Garrison { host: other } => (Some(other), &[][..]),
        Task::Attack { target }
        | Task::Repair { target }
        | Task::Heal { target }
        | Task::Capture { target } => (Some(target), &[][..]),
        _ => (None, &[][..]),
    };
    Some(Order {
        unit: *entities.get(&order.unit)?,
        target: target.and_then(|id| entities.get(id)).copied(),
        points: points.iter().map(|&point| map.to_world(point)).collect(),
        task: order.task,
    })
}
