//! Does the coach find planted faults, and leave faultless copies alone?

use fieldcraft_tactics::{Orders, Problem};

use crate::Run;
use crate::planted::{mirrored, planted, renamed_and_reversed};

fn disguises(orders: &Orders) -> [Orders; 4] {
    let renamed = renamed_and_reversed(orders);
    [orders.clone(), mirrored(orders), mirrored(&renamed), renamed]
}

pub fn run(_: &mut Run) {
    println!("| Problem | Faults planted | Found | Faultless copies | Accused | Baseline accuses |");
    println!("|---|---|---|---|---|---|");
    for mut problem in Problem::bundled() {
        let [mut faults, mut found, mut copies, mut accused, mut differing] = [0; 5];
        for reference in std::mem::take(&mut problem.references) {
            problem.references = vec![reference.clone()];
            let findings = |orders: &Orders| problem.coach(orders).expect("good orders").findings;
            for copy in disguises(&reference) {
                copies += 1;
                accused += usize::from(!findings(&copy).is_empty());
                differing += usize::from(copy != reference);
            }
            for (fault, orders) in (0..reference.groups.len()).flat_map(|group| planted(&reference, group)) {
                for copy in disguises(&orders) {
                    faults += 1;
                    found += usize::from(findings(&copy).iter().any(|finding| finding.fault == fault));
                }
            }
        }
        println!("| {} | {faults} | {found} | {copies} | {accused} | {differing} |", problem.name);
    }
}
