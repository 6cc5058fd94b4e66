//! The game itself: its rules, its map, and how a job is done.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_fieldcraft::fieldcraft::game::{Failure, KindId, PlayerId, Rules, Status, Task};
use bevy_fieldcraft::fieldcraft::{Grid, terrain, text};
use bevy_fieldcraft::{Destination, Layout, Map, Order, Piece, Report, Route};
use bevy_math::Vec3;
use bevy_transform::prelude::*;

pub const BEES: PlayerId = PlayerId(0);
pub const WASPS: PlayerId = PlayerId(1);

const RULES: &str = r#"
resources = ["nectar"]
friends_pass = true
kinds = [
  { name = "hive", hit_points = 50, depot = true },
  { name = "forager", hit_points = 2, speed = 0.5, cost = [4], build_time = 20, made_by = [0], gathering = { load = 1, load_time = 20, straight_to_stock = true } },
  { name = "comb", hit_points = 20, cost = [10], build_time = 40, made_by = [1] },
  { name = "guard", hit_points = 6, speed = 0.5, cost = [6], build_time = 30, made_by = [2], weapon = { damage = [1], cooldown = 5, range = 1.0 } },
  { name = "flower", hit_points = 1, deposit = { resource = 0, slots = 4 } },
]"#;

#[derive(Resource)]
pub struct Book(pub Rules);

#[derive(Resource)]
pub struct Nectar(pub u32);

#[derive(Component)]
pub struct Job {
    pub order: Order,
    pub worked: u32,
}

pub fn meadow() -> Grid<bool> {
    Grid::from_fn(48, 20, |cell| cell.x != 24 || cell.y > 15)
}

pub fn plugin(app: &mut App) {
    app.insert_resource(Book(text::from_toml(RULES).expect("sound rules")))
        .insert_resource(Map::new(terrain::analyze(&meadow()), Layout::default()).expect("a sound layout"))
        .insert_resource(Nectar(8))
        .add_systems(Startup, deploy)
        .add_systems(Last, (walk, work, sting).chain());
}

fn spawn(commands: &mut Commands, rules: &Rules, kind: KindId, owner: Option<PlayerId>, at: Vec3) {
    let mut piece = Piece::new(kind.0, owner.map(|owner| owner.0), rules.kind(kind).hit_points);
    piece.unit.amount = if rules.kind(kind).deposit.is_some() { u32::MAX } else { 0 };
    commands.spawn((piece, Transform::from_translation(at)));
}

fn deploy(mut commands: Commands, rules: Res<Book>) {
    for (kind, owner, x) in
        [(0, Some(BEES), 6.5), (1, Some(BEES), 5.5), (4, None, 2.5), (0, Some(WASPS), 44.5)]
    {
        spawn(&mut commands, &rules.0, KindId(kind), owner, Vec3::new(x, 10.5, 0.0));
    }
}

fn walk(mut walkers: Query<(&mut Transform, &mut Route, &Piece), With<Destination>>, rules: Res<Book>) {
    for (mut transform, mut route, piece) in &mut walkers {
        transform.translation =
            route.advance(transform.translation, rules.0.kind(piece.unit.kind).speed as f32);
    }
}

fn work(
    mut commands: Commands,
    mut workers: Query<(Entity, &mut Job, Has<Destination>)>,
    transforms: Query<&Transform>,
    (rules, mut nectar): (Res<Book>, ResMut<Nectar>),
    mut reports: MessageWriter<Report>,
) -> Result {
    for (unit, mut job, is_walking) in &mut workers {
        let (here, Job { order, worked }) = (transforms.get(unit)?.translation, &mut *job);
        let target = order.target.map(|target| transforms.get(target).map(|it| it.translation));
        let goal = target.and_then(Result::ok).or(order.points.last().copied()).unwrap_or(here);
        let is_there = here.distance(goal) <= 1.5;
        if is_there == is_walking {
            commands.entity(unit).remove::<Destination>().insert_if(Destination::new(goal), || !is_there);
        }
        let status = match order.task {
            _ if target.is_some_and(|target| target.is_err()) => Status::Done,
            _ if !is_there => Status::Running,
            Task::Build { kind, .. } | Task::Train { kind } => {
                let (cost, time) = (rules.0.kind(kind).cost[0], rules.0.kind(kind).build_time);
                match *worked {
                    0 if nectar.0 < cost => Status::Failed(Failure::CannotPay),
                    ticks if ticks < time => {
                        (nectar.0, *worked) = (nectar.0 - if ticks == 0 { cost } else { 0 }, ticks + 1);
                        Status::Paid
                    }
                    _ => {
                        spawn(&mut commands, &rules.0, kind, Some(BEES), goal);
                        Status::Done
                    }
                }
            }
            Task::Gather { .. } => {
                *worked += 1;
                nectar.0 += u32::from(worked.is_multiple_of(20));
                Status::Running
            }
            Task::Hold { .. } | Task::Attack { .. } => Status::Running,
            _ => Status::Done,
        };
        reports.write(Report { unit, status });
        if !matches!(status, Status::Running | Status::Paid) {
            commands.entity(unit).remove::<(Job, Destination)>();
        }
    }
    Ok(())
}

fn sting(
    mut commands: Commands,
    mut pieces: Query<(Entity, &mut Piece, &Transform)>,
    rules: Res<Book>,
    mut tick: Local<u32>,
) {
    *tick += 1;
    let armed = pieces.iter().filter(|(_, piece, _)| rules.0.kind(piece.unit.kind).weapon.is_some());
    let guards: Vec<Vec3> =
        armed.map(|(.., transform)| transform.translation).filter(|_| tick.is_multiple_of(5)).collect();
    for (entity, mut piece, transform) in
        pieces.iter_mut().filter(|(_, piece, _)| piece.unit.owner == Some(WASPS))
    {
        let stings = guards.iter().filter(|guard| guard.distance(transform.translation) <= 2.0).count();
        piece.unit.hit_points = piece.unit.hit_points.saturating_sub(stings as u32);
        if piece.unit.hit_points == 0 {
            commands.entity(entity).despawn();
        }
    }
}
