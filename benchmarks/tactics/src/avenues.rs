//! Are the avenues the passes that a map was built with, and do they differ on real maps?

use fieldcraft_raster::Point;
use fieldcraft_tactics::avenues;

use crate::fixtures::{Field, force};
use crate::judges::{obstacle_sizes, separations};
use crate::{Run, maps};

type Ways = Vec<Vec<Point>>;

fn ours(field: &Field, from: Point, to: Point, most: usize) -> Ways {
    let found = avenues(&field.ground(), from, to, &force(20), most).expect("good input");
    found.into_iter().map(|avenue| avenue.points).collect()
}

/// The baseline: the shortest routes that each call at one chokepoint, less those of equal length.
fn by_chokepoint(field: &Field, from: Point, to: Point, most: usize) -> Ways {
    let leg = |from, to| field.router.route(from, to).ok()?;
    let via = |stop: Point| {
        let (out, on) = (leg(from, stop)?, leg(stop, to)?);
        Some((out.length + on.length, [out.points, on.points].concat()))
    };
    let mut ways: Vec<_> =
        field.analysis.chokepoints().iter().filter_map(|at| via(at.centre.centre())).collect();
    ways.sort_by(|a, b| a.0.total_cmp(&b.0));
    ways.dedup_by(|a, b| a.0 - b.0 < 1e-6);
    ways.into_iter().take(most).map(|way| way.1).collect()
}

pub fn passes(run: &mut Run) {
    println!("| Passes | Maps | Exactly those avenues | Baseline |\n|---|---|---|---|");
    for k in 1..=4 {
        let mut right = [0; 2];
        for _ in 0..run.trials(250) {
            let ridge = run.dice.passes(k);
            for (right, method) in right.iter_mut().zip([ours, by_chokepoint]) {
                let ways = method(&ridge.field, ridge.from, ridge.to, 8);
                let mut taken: Vec<_> = ways.iter().map(|way| ridge.taken_by(way)).collect();
                taken.sort_unstable();
                *right += usize::from(taken.into_iter().eq((0..k as usize).map(Some)));
            }
        }
        println!("| {k} | {} | {} | {} |", run.trials(250), right[0], right[1]);
    }
}

pub fn distinct(run: &mut Run) {
    println!(
        "| Maps | Queries | Avenues a query | Pairs | Parted by nothing | By specks alone | Baseline's pairs alike |"
    );
    println!("|---|---|---|---|---|---|---|");
    for family in ["sc1", "broodwar", "dao", "wc3", "bg", "city"] {
        let (mut queries, mut found) = (0, 0);
        let mut scales: [Vec<f64>; 2] = Default::default();
        for (_, passable) in maps(family) {
            let (field, sizes) = (Field::new(&passable), obstacle_sizes(&passable));
            for _ in 0..run.trials(10) {
                let apart = passable.width().min(passable.height()) as f64 / 3.0;
                let Some(route) = run.dice.journey(&field, None, apart, 0.4) else { continue };
                let ways =
                    [ours, by_chokepoint].map(|method| method(&field, route.points[0], route.end(), 5));
                (queries, found) = (queries + 1, found + ways[0].len());
                for (scales, ways) in scales.iter_mut().zip(&ways) {
                    let sizes = separations(ways, &sizes).into_iter();
                    scales.extend(sizes.map(|size| f64::from(size) / field.analysis.scale()));
                }
            }
        }
        let up_to = |method: usize, most: f64| scales[method].iter().filter(|&&size| size <= most).count();
        println!(
            "| {family} | {queries} | {:.1} | {} | {} | {} | {:.0}% |",
            found as f64 / f64::from(queries),
            scales[0].len(),
            up_to(0, 0.0),
            up_to(0, 1.5) - up_to(0, 0.0),
            100.0 * up_to(1, 1.5) as f64 / scales[1].len() as f64,
        );
    }
}
