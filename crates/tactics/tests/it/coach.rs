use fieldcraft_tactics::{Fault, Group, Mirror, Orders, Problem, ResolvedGroup, Task};

use crate::fixtures::{Dice, at};
use crate::planted::{mirrored, planted, renamed_and_reversed};

fn problem(name: &str) -> Problem {
    Problem::bundled().into_iter().find(|problem| problem.name == name).unwrap()
}

fn faults(problem: &Problem, orders: &Orders) -> Vec<Fault> {
    problem.coach(orders).unwrap().findings.iter().map(|finding| finding.fault).collect()
}

#[test]
fn a_renamed_mirrored_or_shaky_copy_of_a_reference_has_no_fault() {
    let mut dice = Dice::new(7);
    assert_eq!(Problem::bundled().len(), 5);
    for problem in Problem::bundled() {
        assert_eq!(
            serde_json::from_str::<Problem>(&serde_json::to_string(&problem).unwrap()).unwrap(),
            problem
        );
        for (index, reference) in problem.references.iter().enumerate() {
            let mut shaky = reference.clone();
            for point in shaky.groups.iter_mut().flat_map(|group| &mut group.axis) {
                *point = *point + at(dice.roll(-2..3), dice.roll(-2..3));
            }
            let renamed = renamed_and_reversed(reference);
            for copy in [reference, &renamed, &mirrored(reference), &mirrored(&renamed), &shaky] {
                let critique = problem.coach(copy).unwrap();
                assert!(critique.findings.is_empty(), "{}: {critique}", problem.name);
                assert_eq!((critique.reference, critique.pairings.len()), (index, reference.groups.len()));
            }
        }
    }
    let citadel = problem("the-citadel");
    assert_eq!(citadel.coach(&mirrored(&citadel.references[0])).unwrap().mirror, Mirror::NorthSouth);
}

#[test]
fn every_planted_fault_is_found_whichever_side_it_is_played_on() {
    for mut problem in Problem::bundled() {
        for reference in std::mem::take(&mut problem.references) {
            problem.references = vec![reference.clone()];
            for index in 0..reference.groups.len() {
                for (fault, orders) in planted(&reference, index) {
                    let orders =
                        if index % 2 == 0 { orders } else { mirrored(&renamed_and_reversed(&orders)) };
                    let found = faults(&problem, &orders);
                    assert!(
                        found.contains(&fault),
                        "{}, group {index}: {fault:?} is not in {found:?}",
                        problem.name
                    );
                }
            }
        }
    }
}

#[test]
fn faults_of_axis_sequence_and_foresight_are_found_and_nothing_else() {
    let found = |name: &str, change: &dyn Fn(&mut Orders)| {
        let problem = problem(name);
        let mut orders = problem.references[0].clone();
        change(&mut orders);
        faults(&problem, &orders)
    };
    assert_eq!(found("the-funnel", &|orders| orders.groups[0].axis.clear()), [Fault::ExitIntoFunnel]);
    assert_eq!(found("the-citadel", &|orders| orders.groups[1].axis.clear()), [Fault::ExitIntoFunnel]);
    assert_eq!(found("massed-fires", &|orders| orders.groups[1].axis.clear()), [Fault::DifferentAxis]);
    assert_eq!(
        found("massed-fires", &|orders| orders.groups.iter_mut().for_each(|group| group.with = None)),
        [Fault::PiecemealArrival]
    );
    assert_eq!(
        found("the-citadel", &|orders| orders.groups[0].in_position_at = Some(80.0)),
        [Fault::OutOfSequence]
    );
    assert_eq!(
        found("two-passes", &|orders| drop(orders.contingencies.remove(0))),
        [Fault::MissingContingency]
    );
    let add = |orders: &mut Orders, objective| {
        orders.groups[3].units -= 1;
        orders.groups.push(Group::new("spare", 1, Task::Hold, objective));
    };
    assert_eq!(found("hold-the-valley", &|orders| add(orders, at(5, 5))), [Fault::ExtraGroup]);
    assert_eq!(found("hold-the-valley", &|orders| add(orders, at(22, 26))), []);
}

#[test]
fn mutated_problems_never_panic() {
    let (text, mut dice) = (include_str!("../../problems/the-funnel.toml"), Dice::new(8));
    let orders = problem("the-funnel").references.remove(0);
    let mut coached = 0;
    for _ in 0..150 {
        let mut bytes = text.as_bytes().to_vec();
        let place = if dice.roll(0..2) == 0 { dice.roll(0..520) } else { dice.roll(0..bytes.len() as i32) };
        bytes[place as usize] = b"#.09-\n e"[dice.roll(0..8) as usize];
        let problem = Problem::from_toml(std::str::from_utf8(&bytes).unwrap());
        coached += usize::from(problem.and_then(|problem| problem.coach(&orders)).is_ok());
    }
    assert!((1..150).contains(&coached));
}

#[test]
fn the_north_track_does_not_excuse_a_walk_through_the_guns() {
    let problem = problem("the-funnel");
    let mut orders = problem.references[0].clone();
    orders.groups[0].axis = vec![at(20, 10), at(37, 3), at(50, 4), at(52, 24), at(70, 25)];
    let critique = problem.coach(&orders).unwrap();
    assert!(
        critique.findings[0].fault == Fault::NeedlessFire && critique.findings[0].what.contains("3 guns"),
        "{critique}"
    );
}

/// The oracle is the cells under fire and the length of each way, which know nothing of the references' structure.
#[test]
fn generated_plans_that_draw_more_fire_or_take_far_longer_are_objected_to() {
    let (mut dice, mut exposed) = (Dice::new(21), 0);
    for problem in Problem::bundled() {
        let (setting, mut bad) = (problem.setting().unwrap(), 0);
        let (ground, reference) = (setting.ground(), &problem.references[0]);
        let under_fire = |group: &ResolvedGroup| {
            let onward = if group.task == Task::Seize { &group.onward[..] } else { &[] };
            ground.layers().exposure(&[&group.points, onward].concat()).under_fire
        };
        let good = problem.coach(reference).unwrap().plan;
        let most_fire = good.groups.iter().map(under_fire).fold(0.0, f64::max);
        for round in 0..40 {
            let (mut orders, index) = (reference.clone(), round % reference.groups.len());
            let guns =
                problem.enemies.iter().map(|enemy| enemy.at).cycle().nth(round).filter(|_| round % 4 > 0);
            let axis = &mut orders.groups[index].axis;
            axis.extend([dice.open_cell(ground.analysis().passable())].into_iter().chain(guns));
            axis.push(dice.open_cell(ground.analysis().passable()));
            let critique = problem.coach(&orders).unwrap();
            let group = &critique.plan.groups[index];
            let has = |faults: &[Fault]| critique.findings.iter().any(|it| faults.contains(&it.fault));
            if under_fire(group) > 3.0 * (most_fire + problem.arms.range) {
                exposed += 1;
                assert!(has(&[Fault::NeedlessFire, Fault::ExitIntoFunnel]), "{}: {critique}", problem.name);
            }
            if under_fire(group) > 2.0 * most_fire + problem.arms.range
                || group.earliest > 2.0 * good.groups[index].arrive
            {
                bad += 1;
                assert!(!critique.findings.is_empty(), "{}: {}", problem.name, orders.to_toml());
            }
        }
        assert!(bad >= 5, "{} had only {bad} bad plans", problem.name);
    }
    assert!(exposed >= 5, "{exposed}");
}
