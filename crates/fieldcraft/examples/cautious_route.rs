//! Compares the direct way past a sentry with the cautious one.

use fieldcraft::routes::sight::{Enemy, Layers, SightMap};
use fieldcraft::routes::{Personality, Query, Router};
use fieldcraft::{Grid, Point};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // A field with a long wall to hide behind.
    let passable = Grid::from_fn(80, 40, |cell| cell.y != 24 || !(15..65).contains(&cell.x));
    let router = Router::new(&passable);

    let (sight, range) = (24.0, 14.0);
    let mut layers = Layers::new(SightMap::new(&passable));
    layers.set_enemy(1, Enemy::new(Point::new(40.0, 12.0), sight, range))?;
    let costs = layers.cost_map();

    for (name, personality) in [("direct", Personality::DIRECT), ("cautious", Personality::CAUTIOUS)] {
        let query = Query::new(Point::new(2.0, 18.0), Point::new(77.0, 18.0)).costs(&costs, personality);
        let route = router.find(&query)?.ok_or("there is no route")?;
        let under_fire = costs.measure(&route, personality).under_fire;
        println!("{name}: {:.0} cells, {under_fire:.0} of them under fire", route.length);
    }
    Ok(())
}
