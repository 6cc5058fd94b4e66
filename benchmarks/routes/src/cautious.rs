//! Cautious routes among 20 enemies, against weighted A* on the grid.

use fieldcraft_raster::{Cell, Grid, Point};
use fieldcraft_routes::sight::{Enemy, Layers, SightMap};
use fieldcraft_routes::{Personality, Query, Route, Router};
use support::timed;

use crate::maps::{Case, Dice};
use crate::peers;
use crate::queries::RADII;
use crate::report::Row;

const WEIGHTS: Personality = Personality::CAUTIOUS;

pub fn measure(case: &Case, row: &mut Row) {
    let (mut dice, mut layers) = (Dice::new(), Layers::new(SightMap::new(&case.map)));
    for id in 0..20 {
        let enemy = Enemy::new(dice.open_cell(&case.map).centre(), 40.0, 20.0);
        layers.set_enemy(id, enemy).expect("an enemy on the map");
    }
    let (costs, preparation) = timed(|| layers.cost_map());
    let rates = layers.seen_by().zip(layers.fired_on_by(), |&seen, &fire| {
        1 + u32::from(seen > 0) * WEIGHTS.seen as u32 + u32::from(fire > 0) * WEIGHTS.fire as u32
    });
    let router = Router::new(&case.map);
    let find = |[from, to]: &[Cell; 2]| {
        let query = Query::new(from.centre(), to.centre()).costs(&costs, WEIGHTS);
        router.find(&query).expect("open ends").expect("a route")
    };
    let search = |&ends: &[Cell; 2]| peers::grid_astar(&case.map, ends, |cell| rates[cell]).expect("a route");
    let (routes, ours) = timed(|| case.sample.iter().map(find).collect::<Vec<_>>());
    let (walks, theirs) = timed(|| case.sample.iter().map(search).collect::<Vec<_>>());
    let cost = |points: &[Point]| costs.measure(&Route::through(points.to_vec(), 0.0), WEIGHTS).cost;
    let ratio = |(route, walk): (&Route, &Vec<Cell>)| {
        assert!(
            route.points.windows(2).all(|leg| crate::clearance::leg_is_clear(&case.map, leg[0], leg[1], 0.0))
        );
        cost(&route.points) / cost(&smoothed(case, walk, 0.0, cost))
    };
    row.speed("cost map ms", preparation * 1e3);
    row.speed("cautious us", ours * 1e6 / routes.len() as f64);
    row.speed("x weighted A*", theirs / ours);
    row.quality("cost", &routes.iter().zip(&walks).map(ratio).collect::<Vec<_>>());

    for radius in RADII {
        let fits = Grid::from_fn(case.map.width(), case.map.height(), |cell| {
            case.map[cell] && case.router.is_clear(cell.centre(), cell.centre(), radius)
        });
        let ratio = |&ends @ [from, to]: &[Cell; 2]| {
            let walk =
                (fits[from] && fits[to]).then(|| peers::grid_astar(&fits, ends, |cell| rates[cell]))??;
            let query = Query::new(from.centre(), to.centre()).radius(radius).costs(&costs, WEIGHTS);
            let route = case.router.find(&query).expect("ends that fit")?;
            Some(cost(&route.points) / cost(&smoothed(case, &walk, radius, cost)))
        };
        row.quality(
            &format!("cost at radius {radius}"),
            &case.sample.iter().filter_map(ratio).collect::<Vec<_>>(),
        );
    }

    // The first query with a radius also finds the gaps that a disc of that size only just fits.
    let query = |[from, to]: &[Cell; 2]| {
        Query::new(from.centre(), to.centre()).radius(RADII[0]).nearest().costs(&costs, WEIGHTS)
    };
    let pass = || timed(|| case.sample.iter().map(|ends| router.find(&query(ends))).collect::<Vec<_>>()).1;
    let (first, second) = (pass(), pass());
    row.speed("first cautious discs / point", first / ours);
    row.speed("cautious discs again / point", second / ours);
}

/// From each point kept, goes straight to the last point of the walk that is in sight and no dearer to reach so.
fn smoothed(case: &Case, walk: &[Cell], radius: f64, cost: impl Fn(&[Point]) -> f64) -> Vec<Point> {
    let points: Vec<Point> = walk.iter().map(|cell| cell.centre()).collect();
    let mut cost_to = vec![0.0];
    points.windows(2).for_each(|leg| cost_to.push(cost_to[cost_to.len() - 1] + cost(leg)));
    let next = |&from: &usize| {
        let can_skip = |&to: &usize| {
            case.router.is_clear(points[from], points[to], radius)
                && cost(&[points[from], points[to]]) <= cost_to[to] - cost_to[from] + 1e-3
        };
        (from + 1..points.len()).rfind(can_skip)
    };
    std::iter::successors(Some(0), next).map(|index| points[index]).collect()
}
