//! Routes as components.

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::helper::TransformHelper;
use bevy_transform::prelude::*;
use fieldcraft::routes::{self, Personality, Query as RouteQuery};

use crate::map::position;
use crate::{Map, Refusal};

/// Asks for a [`Route`] from where its entity is. Both go when the route has been walked.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
pub struct Destination {
    /// The goal.
    pub at: Vec3,
    /// How far to keep from walls.
    pub radius: f32,
    /// Whether to get as near as possible, where an end is blocked or the goal is cut off.
    pub nearest: bool,
    /// How it weighs slow ground and the enemies that the map knows of.
    pub personality: Personality,
}

impl Destination {
    /// As near to `at` as a point can get, by the quickest way.
    pub fn new(at: Vec3) -> Self {
        Self { at, radius: 0.0, nearest: true, personality: Personality::DIRECT }
    }
}

/// The way to a [`Destination`].
#[derive(Component, Clone, Debug)]
pub struct Route {
    /// The points that are still to be passed, the next one last.
    ahead: Vec<Vec3>,
    found: routes::Route,
    /// A vector of length 1 out of the map's plane.
    up: Vec3,
}

impl Route {
    /// The points that are still to be passed, in order.
    pub fn points(&self) -> impl Iterator<Item = Vec3> {
        self.ahead.iter().rev().copied()
    }

    /// False if it stops as near to the goal as it can get.
    pub fn reaches_goal(&self) -> bool {
        self.found.reaches_goal
    }

    /// Where a unit at `from` is after `distance` more of the way. It keeps its height, or in 2D its depth.
    pub fn advance(&mut self, from: Vec3, mut distance: f32) -> Vec3 {
        let height = self.up * from.dot(self.up);
        let mut at = from - height;
        while let Some(&next) = self.ahead.last() {
            if at.distance(next) > distance {
                return at.move_towards(next, distance) + height;
            }
            (distance, at) = (distance - at.distance(next), next);
            self.ahead.pop();
        }
        at + height
    }

    /// Whether its end has been reached.
    pub fn is_walked(&self) -> bool {
        self.ahead.is_empty()
    }
}

/// There is no way to its entity's [`Destination`]. It is tried again whenever the map changes.
#[derive(Component, Clone, Copy, Debug)]
pub struct NoRoute;

type IsCalledOff = (Or<(With<Route>, With<NoRoute>)>, Without<Destination>);

pub(crate) fn find(
    mut commands: Commands,
    map: Res<Map>,
    travellers: Query<(Entity, Ref<Destination>, Option<&Route>)>,
    settled: Query<Entity, IsCalledOff>,
    transforms: TransformHelper,
    mut refusals: MessageWriter<Refusal>,
) {
    settled.iter().for_each(|entity| _ = commands.entity(entity).remove::<(Route, NoRoute)>());
    for (entity, destination, route) in &travellers {
        let holds = |route: &Route| route.found.reaches_goal && map.field().router().is_valid(&route.found);
        if !destination.is_changed() && route.is_some_and(Route::is_walked) {
            commands.entity(entity).remove::<(Route, Destination)>();
        } else if destination.is_changed() || map.is_changed() && !route.is_some_and(holds) {
            let from = position(&transforms, entity).unwrap_or(Vec3::NAN);
            let found = route_to(&map, from, &destination);
            match found.map_err(|error| refusals.write(Refusal::new(entity, error))) {
                Ok(Some(route)) => commands.entity(entity).remove::<NoRoute>().insert(route),
                _ => commands.entity(entity).remove::<Route>().insert(NoRoute),
            };
        }
    }
}

fn route_to(map: &Map, from: Vec3, destination: &Destination) -> Result<Option<Route>, routes::RouteError> {
    let radius = (destination.radius / map.cell_size()).into();
    let mut query = RouteQuery::new(map.to_cells(from), map.to_cells(destination.at)).radius(radius);
    if destination.nearest {
        query = query.nearest();
    }
    if let Some(costs) = map.field().costs() {
        query = query.costs(costs, destination.personality);
    }
    Ok(map.field().router().find(&query)?.map(|found| Route {
        ahead: found.points.iter().rev().map(|&point| map.to_world(point)).collect(),
        up: map.up(),
        found,
    }))
}
