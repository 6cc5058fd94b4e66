use fieldcraft_raster::{Grid, Point};
use fieldcraft_tactics::{ambush_at, ambushes, avenues, key_terrain, weak_spots};
use fieldcraft_terrain::{Analysis, ChokepointId, PlaceId};

use crate::fixtures::*;

#[test]
fn the_one_door_behind_three_passes_is_the_key_terrain() {
    let outer = ridge(120, 60, 2, &[(5, 3), (28, 3), (52, 3)]);
    let field = Field::new(&Grid::from_fn(120, 60, |cell| {
        outer[cell] && (cell.x != 90 || (24..36).contains(&cell.y))
    }));
    let key = key_terrain(&field.ground(), at(110, 30), &[at(10, 30)]).unwrap();
    assert_eq!((key.sealed, key.chokepoints.len(), key.width), (true, 1, 12.0));
    assert_eq!(
        key_terrain(&field.ground(), at(75, 30), &[at(10, 30), at(110, 30)]).unwrap().chokepoints.len(),
        4
    );
    assert!(!key_terrain(&field.ground(), at(110, 30), &[at(105, 20)]).unwrap().sealed);
}

fn is_cut_off(analysis: &Analysis, [home, threat]: [PlaceId; 2], held: &[ChokepointId]) -> bool {
    let mut sets = fieldcraft_raster::DisjointSets::new(analysis.places().len());
    for open in analysis.chokepoints().iter().filter(|chokepoint| !held.contains(&chokepoint.id)) {
        sets.join(open.places[0].0, open.places[1].0);
    }
    sets.find(home.0) != sets.find(threat.0)
}

/// Whether `held` and some `more` chokepoints of later ids cut the two places apart.
fn can_cut(analysis: &Analysis, ends: [PlaceId; 2], held: &[ChokepointId], more: usize) -> bool {
    let mut later =
        analysis.chokepoints().iter().map(|chokepoint| chokepoint.id).filter(|id| Some(id) > held.last());
    if more == 0 {
        is_cut_off(analysis, ends, held)
    } else {
        later.any(|id| can_cut(analysis, ends, &[held, &[id]].concat(), more - 1))
    }
}

#[test]
fn key_terrain_seals_and_no_fewer_chokepoints_would() {
    let mut dice = Dice::new(4);
    let mut checked = 0;
    for _ in 0..40 {
        let passable = dice.town(64, 26);
        let field = Field::new(&passable);
        let points = [dice.open_cell(&passable), dice.open_cell(&passable)];
        let ends = points.map(|point| field.analysis.place_at(point.cell()).unwrap());
        let key = key_terrain(&field.ground(), points[0], &points[1..]).unwrap();
        assert_eq!(is_cut_off(&field.analysis, ends, &key.chokepoints), key.sealed);
        if (1..=4).contains(&key.chokepoints.len()) {
            assert!(!can_cut(&field.analysis, ends, &[], key.chokepoints.len() - 1));
            checked += 1;
        }
    }
    assert!(checked > 10);
}

#[test]
fn the_unguarded_pass_is_the_weak_spot() {
    let field = three_passes().with_enemy(at(55, 10)).with_enemy(at(55, 40)).with_enemy(at(55, 38));
    let ways = avenues(&field.ground(), at(10, 40), at(90, 40), &force(10), 5).unwrap();
    let spots = weak_spots(&field.ground(), &ways);
    assert_eq!(spots.iter().map(|spot| spot.guns).collect::<Vec<_>>(), [0, 1, 2]);
    assert!(spots[0].at.y > 60.0 && spots[0].fire == 0.0);
}

#[test]
fn posts_can_hit_the_mouth_from_the_far_side_unseen() {
    let field = Field::new(&ridge(100, 80, 4, &[(20, 3), (55, 10)]));
    let ways = avenues(&field.ground(), at(10, 40), at(90, 40), &force(12), 5).unwrap();
    let found = ambushes(&field.ground(), &ways, &force(12), 10.0).unwrap();
    assert_eq!(found.len(), 2);
    assert!(found[0].centre.y < 30.0, "the narrow pass is the better funnel");
    let sight = field.layers.sight();
    for ambush in &found {
        assert!(ambush.hidden && ambush.posts.len() >= 2);
        for (index, &post) in ambush.posts.iter().enumerate() {
            assert!(
                post.x > 51.0 && post.distance(ambush.centre) <= 10.0 && sight.can_see(post, ambush.centre)
            );
            assert!(ambush.posts[..index].iter().all(|other| other.distance(post) >= 2.0));
        }
    }
    let approach: Vec<Point> =
        (4..20).map(|back| found[0].centre.towards(at(10, 40), f64::from(back))).collect();
    assert!(found[0].posts.iter().all(|&post| approach.iter().all(|&eye| !sight.can_see(eye, post))));
    let reversed =
        ambush_at(&field.ground(), found[0].chokepoint, at(90, 40), &force(12), 10.0).unwrap().unwrap();
    assert!(reversed.posts.iter().all(|post| post.x < 50.0));
}

#[test]
fn a_gorge_is_a_funnel_at_its_exit_alone() {
    let field = Field::new(&ridge(120, 60, 30, &[(28, 5)]));
    for (from, to) in [(at(10, 30), at(110, 30)), (at(110, 30), at(10, 30))] {
        let ways = avenues(&field.ground(), from, to, &force(12), 5).unwrap();
        assert_eq!(ways[0].chokepoints.len(), 2);
        let found = ambushes(&field.ground(), &ways, &force(12), 10.0).unwrap();
        assert_eq!(
            found.iter().map(|ambush| ambush.chokepoint).collect::<Vec<_>>(),
            ways[0].chokepoints[1..]
        );
    }
}
