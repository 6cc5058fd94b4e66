//! The plugin in an app with no window.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_fieldcraft::fieldcraft::command::{Doctrine, Instruction};
use bevy_fieldcraft::fieldcraft::game::{Ground, PlayerId, Start, Task};
use bevy_fieldcraft::fieldcraft::opponent::Opponent;
use bevy_fieldcraft::fieldcraft::{Grid, terrain, text};
use bevy_fieldcraft::*;
use bevy_math::{Vec2, Vec3};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;

/// Two rooms of cells two units wide, with doors at z = 9 and z = 33 in the wall at x = 141.
fn two_doors() -> Map {
    let passable =
        Grid::from_fn(41, 21, |cell| cell.x != 20 || (3..6).contains(&cell.y) || (15..18).contains(&cell.y));
    let layout = Layout { plane: Plane::Xz, cell_size: 2.0, origin: Vec2::new(100.0, 0.0) };
    Map::new(terrain::analyze(&passable), layout).unwrap()
}

fn app() -> App {
    let mut app = App::new();
    app.add_plugins(FieldcraftPlugin::in_schedule(Update)).insert_resource(two_doors());
    app
}

fn gate(app: &mut App, z: f32) -> Entity {
    app.world_mut().spawn((Obstacle { size: Vec2::new(2.0, 6.0) }, Transform::from_xyz(141.0, 0.0, z))).id()
}

fn taken<M: Message>(app: &mut App) -> Vec<M> {
    app.update();
    app.world_mut().resource_mut::<Messages<M>>().drain().collect()
}

#[test]
fn a_route_follows_obstacles_as_they_come_move_and_go() {
    let mut app = app();
    let destination = Destination { nearest: false, ..Destination::new(Vec3::new(170.0, 0.0, 9.0)) };
    let walker = app.world_mut().spawn((destination, Transform::from_xyz(110.0, 3.0, 9.0))).id();
    let goes_south = |app: &mut App| {
        app.update();
        app.world().get::<Route>(walker).map(|route| route.points().any(|point| point.z > 25.0))
    };
    assert_eq!(goes_south(&mut app), Some(false));
    let first = gate(&mut app, 9.0);
    assert_eq!(goes_south(&mut app), Some(true));
    app.world_mut().get_mut::<Transform>(first).unwrap().translation.z = 33.0;
    assert_eq!(goes_south(&mut app), Some(false));
    let second = gate(&mut app, 9.0);
    assert!(goes_south(&mut app).is_none() && app.world().get::<NoRoute>(walker).is_some());
    app.insert_resource(two_doors());
    assert!(goes_south(&mut app).is_none(), "a new map takes in the obstacles that stand");
    app.world_mut().despawn(second);
    assert_eq!(goes_south(&mut app), Some(false));

    let mut route = app.world_mut().get_mut::<Route>(walker).unwrap();
    let halfway = route.advance(Vec3::new(110.0, 3.0, 9.0), 30.0);
    assert_eq!(
        (halfway, route.advance(halfway, 99.0)),
        (Vec3::new(140.0, 3.0, 9.0), Vec3::new(170.0, 3.0, 9.0))
    );
    assert!(goes_south(&mut app).is_none() && app.world().get::<Destination>(walker).is_none());
}

fn village(app: &mut App) -> [Entity; 3] {
    let rules = text::from_toml(
        r#"resources = ["gold"]
        kinds = [
          { name = "hall", hit_points = 50, depot = true },
          { name = "serf", hit_points = 2, speed = 0.5, gathering = { load = 1, load_time = 10 } },
          { name = "mine", hit_points = 1, deposit = { resource = 0, slots = 4 } },
        ]"#,
    );
    let start = Start::new(rules.unwrap(), Grid::filled(41, 21, Ground::Open), PlayerId(0), 2);
    let commander = Commander::new(Opponent::new(&Doctrine::default(), start).unwrap(), vec![0]);
    let [_, serf, mine] =
        [(0, Some(0), 116.0), (1, Some(0), 112.0), (2, None, 106.0)].map(|(kind, owner, x)| {
            let mut piece = Piece::new(kind, owner, 1);
            piece.unit.amount = if owner.is_none() { 500 } else { 0 };
            app.world_mut().spawn((piece, Transform::from_xyz(x, 0.0, 20.0))).id()
        });
    [app.world_mut().spawn(commander).id(), serf, mine]
}

#[test]
fn a_commander_orders_by_entity_once_a_fixed_step_and_resumes() {
    let mut app = App::new();
    app.add_plugins((TimePlugin, FieldcraftPlugin::default())).insert_resource(two_doors());
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(1.0 / 32.0)));
    let [commander, serf, mine] = village(&mut app);
    let orders: Vec<Order> = (0..3).flat_map(|_| taken(&mut app)).collect();
    assert!(
        matches!(orders[0].task, Task::Gather { .. })
            && (orders[0].unit, orders[0].target) == (serf, Some(mine))
    );
    let played = app.world().get::<Commander>(commander).unwrap();
    let resumed = Commander::new(Opponent::resume(&played.opponent.save()).unwrap(), vec![0]);
    assert_eq!((played.seen.tick, resumed.seen.tick), (4, 4));
}

#[test]
fn what_is_hidden_or_reserved_gets_no_order() {
    for hides in [true, false] {
        let mut app = app();
        let [commander, serf, mine] = village(&mut app);
        app.world_mut().get_mut::<Piece>(mine).unwrap().hidden_from = hides.into();
        let id = bevy_fieldcraft::fieldcraft::game::UnitId(77);
        app.world_mut().get_mut::<Piece>(serf).unwrap().unit.id = id;
        let reservation = Instruction::ReserveUnits { units: if hides { vec![] } else { vec![id] } };
        app.world_mut()
            .get_mut::<Commander>(commander)
            .unwrap()
            .opponent
            .brain_mut()
            .instruct(reservation)
            .unwrap();
        assert!(taken::<Order>(&mut app).iter().all(|order| order.target != Some(mine)));
    }
}

#[test]
fn bad_input_is_a_refusal_and_no_panic() {
    let mut app = app();
    village(&mut app);
    let world = app.world_mut();
    world.spawn((Obstacle { size: Vec2::NAN }, Transform::default()));
    world.spawn((Destination::new(Vec3::INFINITY), Transform::from_xyz(110.0, 0.0, 9.0)));
    world.spawn((Piece::new(9, None, 1), Transform::from_xyz(110.0, 0.0, 9.0)));
    let causes: Vec<String> = taken::<Refusal>(&mut app).into_iter().map(|refusal| refusal.cause).collect();
    let is_told =
        ["obstacle", "goal", "no kind 9"].iter().zip(&causes).all(|(word, cause)| cause.contains(word));
    assert!(causes.len() == 3 && is_told, "{causes:?}");
}

#[cfg(feature = "gizmos")]
#[test]
fn gizmos_draw_the_chokepoints_that_there_are_now() {
    use bevy_gizmos::{GizmoAsset, GizmoPlugin};

    let mut app = app();
    app.add_plugins((
        TaskPoolPlugin::default(),
        TimePlugin,
        bevy_asset::AssetPlugin::default(),
        GizmoPlugin,
        FieldcraftGizmosPlugin,
    ));
    let line_ends = |app: &mut App| {
        (0..2).for_each(|_| app.update());
        let drawn = app
            .world_mut()
            .query::<&bevy_gizmos::retained::Gizmo>()
            .single(app.world())
            .unwrap()
            .handle
            .clone();
        app.world().resource::<bevy_asset::Assets<GizmoAsset>>().get(&drawn).unwrap().list_positions.clone()
    };
    assert_eq!(line_ends(&mut app).len(), 4);
    gate(&mut app, 33.0);
    assert_eq!(line_ends(&mut app), [Vec3::new(141.0, 0.0, 5.0), Vec3::new(141.0, 0.0, 13.0)]);
}
