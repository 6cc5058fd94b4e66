use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::*;

fn deepest_overlap(agents: &[Agent]) -> f64 {
    let pairs = agents.iter().enumerate().flat_map(|(index, a)| agents[..index].iter().map(move |b| (a, b)));
    pairs.map(|(a, b)| a.radius + b.radius - a.position.distance(b.position)).fold(0.0, f64::max)
}

/// Walks each agent at its goal for `steps`, and returns the deepest overlap on the way.
fn walk(agents: &mut [Agent], goals: &[Point], steps: usize) -> f64 {
    let mut avoidance = Avoidance::default();
    let mut deepest = 0.0_f64;
    for _ in 0..steps {
        agents.iter_mut().zip(goals).for_each(|(agent, &goal)| agent.head_for(goal));
        avoidance.step(agents, None);
        deepest = deepest.max(deepest_overlap(agents));
    }
    deepest
}

#[test]
fn two_ranks_walk_through_each_other() {
    let starts =
        (0..24).map(|index| Point::new(if index < 12 { -10.0 } else { 10.0 }, f64::from(index % 12) * 2.0));
    let mut agents: Vec<Agent> = starts.map(|start| Agent::new(start, 0.5, 0.25)).collect();
    let goals: Vec<Point> =
        agents.iter().map(|agent| Point::new(-agent.position.x, agent.position.y)).collect();
    assert!(walk(&mut agents, &goals, 110) < 0.02);
    assert!(agents.iter().zip(goals).all(|(agent, goal)| agent.position.distance(goal) < 0.01));
}

#[test]
fn a_ring_of_agents_swaps_sides() {
    let on_ring = |index: i32| f64::from(index) * std::f64::consts::TAU / 32.0;
    let goals: Vec<Point> =
        (0..32).map(on_ring).map(|angle| Point::new(angle.cos(), angle.sin()) * 15.0).collect();
    let mut agents: Vec<Agent> = goals.iter().map(|&goal| Agent::new(goal * -1.0, 0.5, 0.25)).collect();
    let overlap = walk(&mut agents, &goals, 400);
    assert!(overlap < 0.2, "{overlap}");
    assert!(agents.iter().zip(goals).all(|(agent, goal)| agent.position.distance(goal) < 0.01));
}

#[test]
fn a_fixed_disc_is_walked_round() {
    let goals = [Point::new(10.0, 0.0), Point::new(5.0, 0.0)];
    let mut agents = [Agent::new(Point::default(), 0.5, 0.25), Agent::new(goals[1], 2.0, 0.0)];
    assert!(walk(&mut agents, &goals, 100) < 1e-6);
    assert!(agents[0].position.distance(goals[0]) < 0.01);
    assert_eq!(agents[1].position, goals[1]);
}

#[test]
fn agents_on_one_spot_part() {
    let mut agents = [Agent::new(Point::default(), 0.5, 0.25); 6];
    let mut avoidance = Avoidance::default();
    (0..60).for_each(|_| avoidance.step(&mut agents, None));
    assert!(deepest_overlap(&agents) < 0.01, "{agents:?}");
}

#[test]
fn nobody_is_pushed_into_a_wall_or_exceeds_its_speed() {
    let mut random = Pcg32::seed_from_u64(4);
    let passable = Grid::from_fn(20, 20, |_| !random.next_u32().is_multiple_of(5));
    let starts = passable.cells().filter(|&cell| passable[cell]).step_by(4);
    let mut agents: Vec<Agent> = starts.map(|cell| Agent::new(cell.centre(), 0.4, 0.6)).collect();
    let mut avoidance = Avoidance::default();
    for step in 0..200 {
        let goal = Point::new(f64::from(step / 40 * 7 % 25), f64::from(step / 40 * 11 % 25));
        agents.iter_mut().for_each(|agent| agent.head_for(goal));
        avoidance.step(&mut agents, Some(&passable));
        for agent in &agents {
            assert!(agent.velocity.length() < 0.6 + 1e-6);
            for (dx, dy) in [(0.39, 0.0), (0.0, 0.39), (0.27, 0.27), (0.27, -0.27)] {
                for rim in [agent.position + Point::new(dx, dy), agent.position - Point::new(dx, dy)] {
                    assert_eq!(passable.get(rim.cell()), Some(&true), "{agent:?}");
                }
            }
        }
    }
}

#[test]
fn an_agent_with_bad_numbers_stands_still_and_disturbs_nobody() {
    let mut walker = Agent::new(Point::default(), 0.5, 1.0);
    walker.head_for(Point::new(9.0, 0.0));
    let lost = Agent { position: Point::new(f64::NAN, 0.0), ..walker };
    let agents = [walker, lost, Agent { radius: -1.0, ..walker }];
    let rest = Point::default();
    assert_eq!(Avoidance::default().velocities(&agents, None), [Point::new(1.0, 0.0), rest, rest]);
    assert!(Avoidance::default().velocities(&[], None).is_empty());
}

#[test]
fn a_crowd_files_through_a_door() {
    for (door, most_steps) in [(2, 400), (3, 300), (5, 200)] {
        let passable = Grid::from_fn(60, 30, |cell| cell.x != 20 || (14..14 + door).contains(&cell.y));
        let middle = Point::new(20.5, 13.5 + f64::from(door) / 2.0);
        let starts = (0..40).map(|index| Cell::new(4 + index / 8 * 2, 8 + index % 8 * 2).centre());
        let mut agents: Vec<Agent> = starts.map(|start| Agent::new(start, 0.5, 0.25)).collect();
        let mut avoidance = Avoidance::default();
        let steps = (0..2000).find(|_| {
            for agent in &mut agents {
                let is_through = agent.position.x > 19.5;
                agent.head_for(if is_through { Point::new(58.0, agent.position.y) } else { middle });
            }
            avoidance.step(&mut agents, Some(&passable));
            agents.iter().all(|agent| agent.position.x > 21.0)
        });
        assert!(steps.is_some_and(|steps| steps <= most_steps), "door of {door}: {steps:?}");
    }
}
