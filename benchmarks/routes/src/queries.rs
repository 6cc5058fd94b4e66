//! Queries and set-up at uniform cost.

use std::hint::black_box;

use fieldcraft_routes::{Query, Router};
use support::{best_of, timed};

use crate::maps::Case;
use crate::report::Row;
use crate::{detour, peers};

pub const RADII: [f64; 2] = [1.5, 4.0];

/// Microseconds a query. Each is asked once of a new router, as a peer's are of its new mesh.
fn microseconds(case: &Case, queries: &[Query]) -> f64 {
    microseconds_of(&Router::new(&case.map), queries)
}

fn microseconds_of(router: &Router, queries: &[Query]) -> f64 {
    let ((), seconds) = timed(|| queries.iter().for_each(|query| drop(black_box(router.find(query)))));
    seconds * 1e6 / queries.len() as f64
}

/// A new router that has had one cell closed and opened again, and so only has its guide to go by.
fn edited(case: &Case) -> Router {
    let mut router = Router::new(&case.map);
    [false, true].into_iter().for_each(|open| router.edit([(case.sample[0][0], open)]));
    router
}

pub fn against_peers(case: &Case, row: &mut Row) {
    let queries: Vec<_> =
        case.sample.iter().map(|[from, to]| Query::new(from.centre(), to.centre())).collect();
    let ours = microseconds(case, &queries);
    let after_edit = microseconds_of(&edited(case), &queries);
    let mesh = peers::navigation_mesh(&case.mainland);
    let (optima, polyanya) =
        timed(|| case.sample.iter().map(|&ends| peers::polyanya(&mesh, ends)).collect::<Vec<_>>());
    let astar =
        timed(|| case.sample.iter().filter_map(|&ends| peers::grid_astar(&case.map, ends, |_| 1)).count()).1;
    let ratio = |(query, optimum): (&Query, Option<f64>)| {
        Some(case.router.find(query).expect("open ends").expect("a route").length / optimum?)
    };
    row.speed("query us", ours);
    row.speed("x polyanya", polyanya * 1e6 / queries.len() as f64 / ours);
    row.speed("x polyanya after an edit", polyanya * 1e6 / queries.len() as f64 / after_edit);
    if let Some(replies) = detour::run("solo", &case.map, case.sample.iter().map(|&ends| detour::route(ends)))
    {
        row.speed(
            "x Detour",
            replies.iter().map(|reply| reply.0).sum::<f64>() * 1e6 / queries.len() as f64 / ours,
        );
        let lengths = replies.iter().zip(&optima).filter_map(|(reply, optimum)| Some(reply.1? / (*optimum)?));
        row.quality("Detour's length", &lengths.collect::<Vec<_>>());
    }
    row.speed("x A*", astar * 1e6 / queries.len() as f64 / ours);
    row.quality("length", &queries.iter().zip(optima).filter_map(ratio).collect::<Vec<_>>());
}

pub fn setup(case: &Case, row: &mut Row) {
    let analysis = best_of(2, || fieldcraft_terrain::analyze(&case.map));
    let router = best_of(2, || Router::new(&case.map));
    let polyanya = best_of(2, || peers::navigation_mesh(&case.mainland));
    row.speed("analysis ms", analysis * 1e3);
    row.speed("router ms", router * 1e3);
    row.speed("set-up / polyanya's", (analysis + router) / polyanya);
}

/// Each end moves to where the disc fits. Pairs with no route are left out, since those answers are the quickest.
pub fn with_radius(case: &Case, row: &mut Row) {
    for radius in RADII {
        let fit = |cell: fieldcraft_raster::Cell| case.router.nearest_fit(cell.centre(), radius);
        let mut points: Vec<_> =
            case.sample.iter().filter_map(|&[from, to]| Some(Query::new(fit(from)?, fit(to)?))).collect();
        points.retain(|query| {
            case.router.find(&query.clone().radius(radius)).expect("ends that fit").is_some()
        });
        if !points.is_empty() {
            let discs: Vec<_> = points.iter().map(|query| query.clone().radius(radius)).collect();
            row.speed(
                &format!("radius {radius} / point"),
                microseconds(case, &discs) / microseconds(case, &points),
            );
        }
    }
}
