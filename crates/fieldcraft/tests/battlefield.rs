//! A battlefield that has followed many changes answers as one that is made afresh.

use fieldcraft::raster::Rect;
use fieldcraft::routes::sight::Enemy;
use fieldcraft::routes::{Personality, Route};
use fieldcraft::terrain::{Analysis, Edit, Map, Object, ObjectKind, Profile, Settings, Shape};
use fieldcraft::{Battlefield, Grid, Point};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

#[test]
fn layers_and_costs_follow_edits_and_enemies() {
    for seed in 0..8 {
        let mut dice = Pcg32::seed_from_u64(seed);
        let mut below = |limit: u32| (dice.next_u32() % limit) as i32;
        let (mut map, profile) =
            (Map::from_passable(&Grid::filled(90, 70, true)), Profile::built_in("infantry").unwrap());
        if seed % 4 == 3 {
            map.set_heights(Grid::from_fn(90, 70, |cell| (cell.x / 30) as f32 / 4.0)).unwrap();
        }
        let mut field = Battlefield::new(Analysis::new(map, &profile, &Settings::default()).unwrap());
        let mut enemies = Vec::new();
        for step in 0..40 {
            let rect = Rect::new(below(90), below(70), 1 + below(6), 1 + below(6));
            let edit = match below(9) {
                0 | 1 => Edit::Block(Shape::Rect(rect)),
                2 => Edit::Free(Shape::Rect(rect.grown(6))),
                3 => Edit::Paint(Shape::Rect(rect), "forest".into()),
                4 => Edit::Hide(Shape::Rect(rect)),
                5 => Edit::Uncover(Shape::Rect(rect.grown(9))),
                6 => Edit::Reveal(rect.grown(3).cells().map(|cell| (cell, cell.x % 5 > 0)).collect()),
                _ => Edit::AddObject(Object::new(ObjectKind::Blocker, rect)),
            };
            field.edit(&edit).unwrap();
            enemies.truncate(below(6) as usize);
            enemies.extend(
                (below(2) == 0)
                    .then(|| Enemy::new(Point::new(below(90).into(), below(70).into()), 11.0, 6.0)),
            );
            field.set_enemies(&enemies).unwrap();

            let mut fresh = Battlefield::new(field.analysis().clone());
            fresh.set_enemies(&enemies).unwrap();
            let state = |field: &Battlefield| {
                let rows = (0..70).map(|y| {
                    Route::through(vec![Point::new(0.0, y.into()), Point::new(89.0, y.into())], 0.0)
                });
                let measures: Vec<_> =
                    rows.map(|row| field.costs().map(|it| it.measure(&row, Personality::CAUTIOUS))).collect();
                (measures, field.layers().seen_by().clone(), field.layers().fired_on_by().clone())
            };
            assert!(state(&field) == state(&fresh), "seed {seed}, step {step}: {edit:?}");
        }
        let before = field.layers().version();
        let off_the_map = [0.0, 1000.0].map(|x| Enemy::new(Point::new(x, 5.0), 5.0, 5.0));
        assert!(field.set_enemies(&off_the_map).is_err() && field.layers().version() == before);
    }
}
