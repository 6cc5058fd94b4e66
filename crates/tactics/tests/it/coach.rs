use fieldcraft_tactics::{Fault, Group, Mirror, Orders, Problem, Task};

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
