//! An edit of four by four cells and the query after it, against `hierarchical_pathfinding` and Detour's tile cache.

use std::hint::black_box;

use fieldcraft::raster::Rect;
use support::timed;

use crate::detour;
use crate::maps::{Case, Dice, square};
use crate::peers::Hierarchy;
use crate::report::Row;

/// Each square is closed for one query and put back for the next. None covers an end of its query.
pub fn measure(case: &Case, row: &mut Row) {
    let mut dice = Dice::new();
    let mut steps: Vec<(Vec<_>, _)> = Vec::new();
    for pair in case.sample.chunks_exact(2) {
        let squares = std::iter::repeat_with(|| square(&case.map, dice.open_cell(&case.mainland), 4));
        let cells =
            { squares }.find(|cells| !pair[0].iter().any(|end| cells.contains(end))).expect("endless");
        steps.push((cells.iter().map(|&cell| (cell, false)).collect(), pair[0]));
        steps.push((cells.iter().map(|&cell| (cell, case.map[cell])).collect(), pair[1]));
    }
    let (mut router, mut hierarchy) = (case.router.clone(), Hierarchy::new(&case.map));
    let ((), ours) = timed(|| {
        for (cells, [from, to]) in &steps {
            router.edit(cells.iter().copied());
            black_box(router.route(from.centre(), to.centre()).expect("open ends"));
        }
    });
    let ((), theirs) = timed(|| {
        for (cells, ends) in &steps {
            hierarchy.edit(cells);
            black_box(hierarchy.route(*ends));
        }
    });
    let commands = steps.iter().enumerate().flat_map(|(number, (cells, ends))| {
        let square = Rect::around(cells.iter().map(|&(cell, _)| cell));
        [if number % 2 == 0 { detour::block(square) } else { "unblock".into() }, detour::route(*ends)]
    });
    if let Some(replies) = detour::run("tiled", &case.map, commands) {
        row.speed("x tile cache", replies.iter().map(|reply| reply.0).sum::<f64>() / ours);
    }
    row.speed("edit and query us", ours * 1e6 / steps.len() as f64);
    row.speed("x hierarchical", theirs / ours);
}
