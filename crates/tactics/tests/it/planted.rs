//! Faulty and faultless copies of a reference solution. The benchmark uses them too.

use fieldcraft_raster::Point;
use fieldcraft_tactics::{Fault, Group, Orders, Task};

use crate::fixtures::at;

pub fn renamed_and_reversed(orders: &Orders) -> Orders {
    let mut copy = orders.clone();
    let names = copy
        .groups
        .iter_mut()
        .flat_map(|group| [&mut group.name].into_iter().chain(&mut group.with).chain(&mut group.supports));
    for name in names.chain(copy.contingencies.iter_mut().map(|case| &mut case.group)) {
        *name = name.chars().rev().collect();
    }
    copy.groups.reverse();
    copy
}

pub fn mirrored(orders: &Orders) -> Orders {
    orders.transformed(|point| Point::new(point.x, 50.0 - point.y))
}

/// Each fault that can be planted in the group at `index` of any orders, with the finding that it should bring.
pub fn planted(reference: &Orders, index: usize) -> Vec<(Fault, Orders)> {
    let group = &reference.groups[index];
    let with = |change: &dyn Fn(&mut Group)| {
        let mut orders = reference.clone();
        change(&mut orders.groups[index]);
        orders
    };
    let guards = matches!(group.task, Task::Screen | Task::Ambush);
    let mut faults = vec![
        (
            Fault::WrongTask,
            with(&|group| group.task = if group.task == Task::Hold { Task::Feint } else { Task::Hold }),
        ),
        (Fault::WrongStrength, with(&|group| group.units = 2 * group.units + 1)),
        (Fault::TooManyUnits, with(&|group| group.units += 1)),
        (Fault::MissedHour, with(&|group| group.in_position_at = Some(1.0))),
        (
            if guards { Fault::AvenueUnwatched } else { Fault::WrongObjective },
            with(&|group| group.objective = Some(at(3, 3))),
        ),
    ];
    if group.with.is_some() || group.supports.is_some() {
        faults.push((
            Fault::PiecemealArrival,
            with(&|group| (group.with, group.in_position_at) = (None, Some(300.0))),
        ));
    }
    if guards {
        faults.push((Fault::Late, with(&|group| group.in_position_at = Some(300.0))));
    }
    let mut without = reference.clone();
    without.groups.remove(index);
    without.contingencies.retain(|case| case.group != group.name);
    if without.check().is_ok() {
        faults.push((if guards { Fault::AvenueUnwatched } else { Fault::MissingGroup }, without));
    }
    faults
}
