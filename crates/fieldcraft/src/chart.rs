//! Draws a build order.

use fieldcraft_formats::draw::Timeline;
use fieldcraft_game::Tick;
use fieldcraft_schedule::Report;

/// The most marks on the time axis.
const MOST_MARKS: f64 = 12.0;

/// A row of bars for each thing that `report` makes, and below them how many gather each resource.
pub fn chart(report: &Report) -> Timeline {
    let (length, per_unit) = (f64::from(report.makespan), report.ticks_per_second.unwrap_or(1.0));
    let round_numbers: &[f64] = match report.ticks_per_second {
        Some(_) => &[1.0, 5.0, 10.0, 15.0, 30.0, 60.0, 120.0, 300.0],
        None => &[1.0, 2.0, 5.0],
    };
    let steps = std::iter::successors(Some(per_unit), |scale| Some(scale * 10.0))
        .flat_map(|scale| round_numbers.iter().map(move |number| number * scale));
    let step = steps.into_iter().find(|step| length / step <= MOST_MARKS).unwrap_or(length);
    let marks = (0..=(length / step) as u32).map(|index| f64::from(index) * step);
    let marks = marks.map(|tick| (tick, report.clock(tick.ceil() as Tick))).collect();

    let mut chart = Timeline::new(report.summary(), length, marks);
    for step in &report.steps {
        let label = if step.count > 1 { format!("×{}", step.count) } else { String::new() };
        chart.bar(&step.make, step.start.into(), step.end.into(), label);
    }
    let last_payment = report.steps.last().map(|step| step.start);
    let ends = report.shifts.iter().skip(1).map(|shift| shift.start).chain(last_payment);
    let stretches = report.shifts.iter().zip(ends).map(|(shift, end)| {
        (f64::from(shift.start), f64::from(end), shift.gatherers.iter().copied().map(f64::from).collect())
    });
    chart.stack("Gatherers", report.resources.clone(), stretches.collect());
    chart
}
