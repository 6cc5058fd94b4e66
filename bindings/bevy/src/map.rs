//! The map, where it lies in the world, and the obstacles that it follows.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::prelude::*;
use bevy_math::{Vec2, Vec3, Vec3Swizzles};
use bevy_transform::helper::TransformHelper;
use bevy_transform::prelude::*;
use fieldcraft::raster::{Frame, FrameError, Rect};
use fieldcraft::terrain::{Analysis, Changes, Edit, Object, ObjectId, ObjectKind, TerrainError};
use fieldcraft::{Battlefield, Point};

use crate::Refusal;

/// The plane that the game is played in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Plane {
    /// A 2D game. The map's first row has the greatest y.
    #[default]
    Xy,
    /// A 3D game with y up. The map's first row has the least z.
    Xz,
}

/// Where a map lies in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layout {
    /// The plane.
    pub plane: Plane,
    /// The side of a cell.
    pub cell_size: f32,
    /// The map's corner of least coordinates.
    pub origin: Vec2,
}

impl Default for Layout {
    fn default() -> Self {
        Self { plane: Plane::Xy, cell_size: 1.0, origin: Vec2::ZERO }
    }
}

/// The ground, with its places and routes.
#[derive(Resource)]
pub struct Map {
    field: Battlefield,
    plane: Plane,
    frame: Frame,
    obstacles: EntityHashMap<(ObjectId, Rect)>,
    /// Whether it has yet to take in the obstacles that were there before it.
    is_new: bool,
}

impl Map {
    /// The ground of `analysis`, laid out in the world.
    pub fn new(analysis: Analysis, Layout { plane, cell_size, origin }: Layout) -> Result<Self, FrameError> {
        let origin = Point::new(origin.x.into(), origin.y.into());
        let frame = Frame::new(cell_size.into(), origin, plane == Plane::Xy, analysis.height())?;
        Ok(Self {
            field: Battlefield::new(analysis),
            plane,
            frame,
            obstacles: EntityHashMap::default(),
            is_new: true,
        })
    }

    /// Places, chokepoints, routes and tactics, in cells.
    pub fn field(&self) -> &Battlefield {
        &self.field
    }

    /// The same, for edits of your own and to say where enemies are.
    pub fn field_mut(&mut self) -> &mut Battlefield {
        &mut self.field
    }

    /// The point of the map under a point of the world.
    pub fn to_cells(&self, at: Vec3) -> Point {
        let flat = if self.plane == Plane::Xy { at.xy() } else { at.xz() };
        self.frame.to_cells(Point::new(flat.x.into(), flat.y.into()))
    }

    /// A point of the map in the world, on its plane.
    pub fn to_world(&self, at: Point) -> Vec3 {
        let Point { x, y } = self.frame.to_world(at);
        if self.plane == Plane::Xy {
            Vec3::new(x as f32, y as f32, 0.0)
        } else {
            Vec3::new(x as f32, 0.0, y as f32)
        }
    }

    /// The side of a cell.
    pub fn cell_size(&self) -> f32 {
        self.frame.length_to_world(1.0) as f32
    }

    /// A vector of length 1 out of its plane.
    pub(crate) fn up(&self) -> Vec3 {
        if self.plane == Plane::Xy { Vec3::Z } else { Vec3::Y }
    }

    /// The cells whose centres an obstacle covers, or else the one that it is in. `None` if that is no place.
    fn cells_under(&self, at: Vec3, size: Vec2) -> Option<Rect> {
        let (centre, half) = (self.to_cells(at), size / self.cell_size() / 2.0);
        let span = |middle: f64, half: f32| {
            let [first, last] = [(middle - f64::from(half)).ceil(), (middle + f64::from(half)).ceil() - 1.0];
            if first <= last {
                (first as i32, (last - first + 1.0) as i32)
            } else {
                (middle.round() as i32, 1)
            }
        };
        let ((x, width), (y, height)) = (span(centre.x, half.x), span(centre.y, half.y));
        (at.is_finite() && size.is_finite() && size.min_element() >= 0.0)
            .then(|| Rect::new(x, y, width, height))
    }

    fn place(&mut self, entity: Entity, rect: Rect) -> Result<Changes, TerrainError> {
        self.lift(entity);
        let id = self.field.analysis().map().next_object_id();
        let changes = self.field.edit(&Edit::AddObject(Object::new(ObjectKind::Blocker, rect)))?;
        self.obstacles.insert(entity, (id, rect));
        Ok(changes)
    }

    fn lift(&mut self, entity: Entity) {
        // The game may have removed the object itself.
        self.obstacles.remove(&entity).and_then(|(id, _)| self.field.edit(&Edit::RemoveObject(id)).ok());
    }
}

/// Closes the ground under its entity, for as long as that has it.
#[derive(Component, Clone, Copy, Debug)]
#[require(Transform)]
pub struct Obstacle {
    /// The sides of an upright box round the entity.
    pub size: Vec2,
}

type HasMoved = Or<(Changed<Obstacle>, Changed<Transform>, Changed<GlobalTransform>)>;

/// `GlobalTransform` is a frame behind, and is at the origin for an entity that has just been spawned.
pub(crate) fn position(transforms: &TransformHelper, entity: Entity) -> Option<Vec3> {
    transforms.compute_global_transform(entity).ok().map(|transform| transform.translation())
}

pub(crate) fn follow_obstacles(
    mut map: ResMut<Map>,
    all: Query<(Entity, &Obstacle)>,
    moved: Query<(Entity, &Obstacle), HasMoved>,
    transforms: TransformHelper,
    mut refusals: MessageWriter<Refusal>,
) {
    let is_new = std::mem::take(&mut map.bypass_change_detection().is_new);
    let stale: Vec<_> = if is_new { all.iter().collect() } else { moved.iter().collect() };
    for (entity, obstacle) in stale {
        let Some(rect) = position(&transforms, entity).and_then(|at| map.cells_under(at, obstacle.size))
        else {
            refusals
                .write(Refusal::new(entity, "an obstacle needs a finite position and a size of 0 or more"));
            continue;
        };
        let rect = rect.intersection(map.field.analysis().map().bounds());
        if rect.is_empty() && map.obstacles.contains_key(&entity) {
            map.lift(entity);
        } else if !rect.is_empty() && map.obstacles.get(&entity).is_none_or(|&(_, old)| old != rect) {
            refusals.write_batch(map.place(entity, rect).err().map(|error| Refusal::new(entity, error)));
        }
    }
}

pub(crate) fn clear_obstacle(removal: On<Remove, Obstacle>, map: Option<ResMut<Map>>) {
    map.into_iter().for_each(|mut map| map.lift(removal.entity));
}
