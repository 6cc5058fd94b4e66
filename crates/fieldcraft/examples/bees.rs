//! A whole game plugged into the AI: bees must destroy a wasps' nest. This engine carries out orders itself.

use std::collections::BTreeMap;

use fieldcraft::command::{Doctrine, General, Topic};
use fieldcraft::game::*;
use fieldcraft::{Grid, Point};

/// Kinds refer to each other by their place in the list.
const RULES: &str = r#"
resources = ["nectar"]
kinds = [
  { name = "hive", hit_points = 50, depot = true },
  { name = "forager", hit_points = 2, speed = 0.5, cost = [4], build_time = 20, made_by = [0], gathering = { load = 1, load_time = 10 } },
  { name = "comb", hit_points = 20, cost = [10], build_time = 40, made_by = [1] },
  { name = "guard", hit_points = 6, speed = 0.5, cost = [6], build_time = 30, made_by = [2], weapon = { min_damage = 1, max_damage = 1, cooldown = 5, range = 1.0 } },
  { name = "flower", hit_points = 1, deposit = { resource = 0, slots = 4 } },
]"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules: Rules = toml::from_str(RULES)?;
    let mut world = Observation::default();
    world.stock = vec![8];
    let (bees, wasps) = (Some(PlayerId(0)), Some(PlayerId(1)));
    let nest = spawn(&rules, &mut world, KindId(0), wasps, Point::new(44.0, 10.0));
    for (kind, owner, x) in [(0, bees, 6.0), (1, bees, 5.0), (4, None, 2.0)] {
        spawn(&rules, &mut world, KindId(kind), owner, Point::new(x, 10.0));
    }
    let start = Start::new(rules.clone(), Grid::from_fn(48, 20, |_| Ground::Open), PlayerId(0), 2);
    let mut general = General::new(start, Doctrine::default())?;

    let mut tasks = BTreeMap::new();
    while world.unit(nest).is_some() && world.tick < 2000 {
        tasks.extend(general.decide(&world).into_iter().map(|order| (order.unit, (order.task, 0))));
        world.reports.clear();
        tasks.retain(|&id, (task, age)| {
            let status = carry_out(&rules, &mut world, id, task, age).unwrap_or(Status::Running);
            world.reports.push(Report::new(id, status));
            matches!(status, Status::Running | Status::Paid)
        });
        world.units.retain(|unit| unit.hit_points > 0);
        world.tick += 1;
    }
    let story =
        general.take_journal().into_iter().filter(|it| matches!(it.topic, Topic::Goal | Topic::Squad));
    story.for_each(|entry| println!("{:>5}  {entry}", entry.tick));
    world.unit(nest).map_or(Ok(()), |_| Err("the nest still stands".into()))
}

fn spawn(rules: &Rules, world: &mut Observation, kind: KindId, owner: Option<PlayerId>, at: Point) -> UnitId {
    let id = UnitId(world.units.last().map_or(0, |last| last.id.0 + 1));
    world.units.push_mut(Unit::new(id, kind, owner, at, rules.kind(kind).hit_points)).amount = 500;
    id
}

/// One tick of one order. `None` while the unit is on its way, or waits for nectar.
fn carry_out(
    rules: &Rules,
    world: &mut Observation,
    id: UnitId,
    task: &Task,
    age: &mut Tick,
) -> Option<Status> {
    let unit = world.units.iter().position(|unit| unit.id == id)?;
    let Unit { position, owner, kind, .. } = world.units[unit];
    let goal = match *task {
        Task::Go { ref route, .. } => *route.last()?,
        Task::Build { site: at, .. } | Task::Hold { post: at, .. } => at,
        Task::Gather { deposit: other } | Task::Attack { target: other } => world.unit(other)?.position,
        _ => position,
    };
    world.units[unit].position = position.towards(goal, rules.kind(kind).speed);
    for other in world.units.iter_mut().filter(|other| other.owner.is_some() && other.owner != owner) {
        let stings = world.tick.is_multiple_of(5) && other.position.distance(position) <= 2.0;
        other.hit_points =
            other.hit_points.saturating_sub(u32::from(stings && rules.kind(kind).weapon.is_some()));
    }
    (position.distance(goal) <= 1.0).then_some(())?;
    match *task {
        Task::Build { kind: new, .. } | Task::Train { kind: new } => {
            if *age == 0 {
                world.stock[0] = world.stock[0].checked_sub(rules.kind(new).cost[0])?;
            }
            *age += 1;
            if *age < rules.kind(new).build_time {
                return Some(Status::Paid);
            }
            spawn(rules, world, new, owner, goal);
            return Some(Status::Done);
        }
        Task::Gather { .. } => world.stock[0] += u32::from(world.tick.is_multiple_of(20)),
        Task::Go { .. } | Task::Stop => return Some(Status::Done),
        _ => {}
    }
    None
}
