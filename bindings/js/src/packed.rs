//! Units and reports as `lib/packed.js` lays them out, which has checked each number. -1 stands for nothing.

use fieldcraft::Point;
use fieldcraft::game::{Failure, KindId, Observation, PlayerId, Report, Status, Unit, UnitId};

const UNIT: usize = 17;
const STATUSES: [Status; 10] = [
    Status::Running,
    Status::Paid,
    Status::Done,
    Status::Failed(Failure::NoRoute),
    Status::Failed(Failure::Stuck),
    Status::Failed(Failure::SiteBlocked),
    Status::Failed(Failure::TargetLost),
    Status::Failed(Failure::CannotPay),
    Status::Failed(Failure::NoRoom),
    Status::Failed(Failure::NotAllowed),
];

fn unit(numbers: &[f64; UNIT]) -> Unit {
    let [id, kind, owner, x, y, hit_points, amount, cooldown, unfinished, absent, rest @ ..] = *numbers;
    let [across, down, mode, carrying, progress, captured, inside] = rest;
    let index = |number: f64| (number >= 0.0).then_some(number as usize);
    let (id, kind) = (UnitId(id as u64), KindId(kind as usize));
    let mut unit = Unit::new(id, kind, index(owner).map(PlayerId), Point::new(x, y), hit_points as u32);
    (unit.amount, unit.cooldown, unit.velocity) = (amount as u32, cooldown as u32, Point::new(across, down));
    (unit.unfinished, unit.absent) = (unfinished != 0.0, absent != 0.0);
    (unit.mode, unit.carrying, unit.progress, unit.captured) =
        (index(mode), index(carrying), progress, captured);
    unit.inside = (inside >= 0.0).then_some(UnitId(inside as u64));
    unit
}

pub fn add_to(observation: &mut Observation, numbers: &[f64], units: usize) {
    let (units, reports) = numbers.split_at(units * UNIT);
    observation.units.extend(units.as_chunks().0.iter().map(unit));
    let report = |&[unit, status]: &[f64; 2]| Report::new(UnitId(unit as u64), STATUSES[status as usize]);
    observation.reports.extend(reports.as_chunks().0.iter().map(report));
}
