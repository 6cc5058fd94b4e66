use fieldcraft_raster::{Grid, Point};
use fieldcraft_tactics::{Follower, FollowerReason, TourRule, next_lookout, tour};

use crate::fixtures::*;
use crate::walks::{Conduct, trial};

#[test]
fn a_scout_sees_all_that_it_can_reach_without_walking_through_walls() {
    let mut dice = Dice::new(10);
    let mut walked = [0.0; 2];
    for _ in 0..4 {
        let passable = dice.town(90, 25);
        let (field, from) = (Field::new(&passable), dice.open_cell(&passable));
        let whole = tour(&passable, from, 12.0, 1.0, TourRule::BestLookout).unwrap();
        assert_eq!(whole.share, 1.0);
        field.assert_walkable(&whole.points);
        for (total, rule) in walked.iter_mut().zip([TourRule::BestLookout, TourRule::NearestFrontier]) {
            *total += tour(&passable, from, 12.0, 0.95, rule).unwrap().length;
        }
    }
    assert!(walked[0] < walked[1], "{walked:?}");
}

#[test]
fn a_wide_unknown_is_preferred_to_a_nearer_scrap() {
    let passable = Grid::filled(60, 40, true);
    let explored = Grid::from_fn(60, 40, |cell| cell.x < 40 && cell.centre() != at(15, 20));
    assert_eq!(next_lookout(&passable, &explored, at(20, 20), 10.0).unwrap().unwrap().at.x, 39.0);
    assert_eq!(next_lookout(&passable, &passable, at(20, 20), 10.0), Ok(None));
}

#[test]
fn a_door_is_preferred_to_a_nearer_sliver_of_fog_with_a_longer_edge() {
    let passable = Grid::from_fn(60, 40, |cell| cell.x != 40 || (18..22).contains(&cell.y));
    let explored =
        Grid::from_fn(60, 40, |cell| cell.x <= 40 && !(cell.x == 15 && (18..23).contains(&cell.y)));
    assert_eq!(next_lookout(&passable, &explored, at(25, 20), 20.0).unwrap().unwrap().at.x, 40.0);
}

#[test]
fn a_scout_beside_a_wall_makes_for_the_open() {
    let passable = Grid::filled(80, 60, true);
    let explored = Grid::from_fn(80, 60, |cell| cell.x < 30);
    let lookout = next_lookout(&passable, &explored, at(20, 0), 12.0).unwrap().unwrap();
    assert!(lookout.at.y >= 8.0, "{lookout}");
}

#[test]
fn the_follower_keeps_up_on_foot_and_waits_unseen_where_it_can() {
    let mut dice = Dice::new(11);
    let mut hidden_waits = 0;
    for _ in 0..25 {
        let passable = dice.town(70, 30);
        let field =
            (0..4).fold(Field::new(&passable), |field, _| field.with_enemy(dice.open_cell(&passable)));
        let (from, to) = (dice.open_cell(&passable), dice.open_cell(&passable));
        let Some(route) = field.router.find(&fieldcraft_routes::Query::new(from, to).radius(0.3)).unwrap()
        else {
            continue;
        };
        let mut follower = Follower::new(2.0, 10.0).unwrap();
        let mut me = from;
        for step in 0..route.length as usize + 25 {
            let leader = route.point_at(step as f64);
            let advice = follower.advise(&field.ground(), me, leader, 0.0).unwrap();
            assert_eq!(advice.points[0], me);
            field.assert_walkable(&advice.points);
            me = fieldcraft_routes::Route::through(advice.points, 0.0).point_at(1.5);
            assert!(field.router.route(me, leader).unwrap().unwrap().length <= 11.0);
        }
        assert_eq!(follower.advise(&field.ground(), me, to, 0.0).unwrap().points, [me]);
        let is_near = |spot: Point| {
            spot.distance(to) < 9.0
                && field.router.route(spot, to).unwrap().is_some_and(|way| way.length < 9.0)
        };
        if passable.cells().any(|cell| passable[cell] && !field.layers.seen(cell) && is_near(cell.centre())) {
            assert!(!field.layers.seen(me.cell()));
            hidden_waits += 1;
        }
    }
    assert!(hidden_waits > 10);
}

#[test]
fn the_follower_walks_out_of_a_pocket_and_keeps_off_unexplored_ground() {
    let mut field = Field::new(&ridge(100, 80, 4, &[(76, 2)]));
    let fog = field.router.passable().cells().filter(|cell| cell.y > 5);
    fog.for_each(|cell| field.layers.set_explored(cell, false));
    let mut follower = Follower::new(2.0, 8.0).unwrap();
    let me =
        *follower.trail(&field.ground(), &[at(54, 5); 200], at(46, 5), 1.0, 0.4).unwrap().last().unwrap();
    assert!(me.x > 51.0 && me.distance(at(54, 5)) <= 8.5 && field.layers.is_explored(me.cell()), "{me}");

    let walled = Field::new(&ridge(100, 80, 4, &[]));
    assert_eq!(
        follower.advise(&walled.ground(), at(5, 5), at(90, 5), 0.4).unwrap().reason,
        FollowerReason::CutOff
    );
}

#[test]
fn the_follower_is_in_view_a_tenth_as_long_as_a_plain_one() {
    let (mut dice, mut tally) = (Dice::new(12), [Conduct::default(); 2]);
    for _ in 0..9 {
        let mut field = Field::new(&dice.town(120, 30));
        (0..10).for_each(|_| trial(&mut field, &mut dice, 5, 20.0, 1.5, &mut tally));
    }
    let [ours, plain] = tally;
    assert_eq!((ours.stuck, ours.teleports), (0, 0));
    assert!(plain.in_view > 200 && 10 * ours.in_view <= plain.in_view, "{tally:?}");
}
