use fieldcraft_raster::{Grid, Point};
use fieldcraft_tactics::{Echelon, TacticsError, avenues, mobility_corridors};

use crate::fixtures::*;

#[test]
fn a_ridge_with_k_passes_has_exactly_those_k_avenues() {
    let mut dice = Dice::new(1);
    for round in 0..120 {
        let ridge = dice.passes(1 + round % 4);
        let found = avenues(&ridge.field.ground(), ridge.from, ridge.to, &force(10), 8).unwrap();
        let mut taken = Vec::new();
        for avenue in &found {
            ridge.field.assert_walkable(&avenue.points);
            assert_eq!((avenue.points[0], avenue.points[avenue.points.len() - 1]), (ridge.from, ridge.to));
            let pass = ridge.taken_by(&avenue.points).unwrap();
            taken.push(pass);
            assert!(
                (avenue.bottleneck - ridge.widths[pass]).abs() <= 1.0,
                "{round}: {avenue} {:?}",
                ridge.widths
            );
        }
        taken.sort_unstable();
        assert_eq!(taken, (0..ridge.widths.len()).collect::<Vec<_>>(), "round {round}");
        assert!(found.is_sorted_by(|a, b| a.length <= b.length + 1e-9));
    }
}

#[test]
fn a_ring_has_two_avenues_though_it_has_no_chokepoint() {
    let ring = Grid::from_fn(60, 60, |cell| !((8..52).contains(&cell.x) && (8..52).contains(&cell.y)));
    assert_eq!(avenues(&Field::new(&ring).ground(), at(3, 25), at(56, 25), &force(5), 5).unwrap().len(), 2);
}

#[test]
fn pebbles_make_no_avenues() {
    let field = Field::new(&Grid::from_fn(80, 80, |cell| cell.x % 13 != 6 || cell.y % 11 != 5));
    assert_eq!(avenues(&field.ground(), at(3, 25), at(76, 55), &force(5), 5).unwrap().len(), 1);
}

#[test]
fn any_two_avenues_in_a_town_enclose_a_building() {
    let mut dice = Dice::new(2);
    let mut pairs = 0;
    for _ in 0..12 {
        let passable = dice.town(80, 22);
        let field = Field::new(&passable);
        let (from, to) = (dice.open_cell(&passable), dice.open_cell(&passable));
        let found = avenues(&field.ground(), from, to, &force(10), 5).unwrap();
        assert_eq!(found.is_empty(), !field.router.connected(from, to));
        for (index, avenue) in found.iter().enumerate() {
            field.assert_walkable(&avenue.points);
            for other in &found[..index] {
                let ring: Vec<Point> =
                    avenue.points.iter().chain(other.points.iter().rev()).copied().collect();
                let enclosed = fieldcraft_raster::polygon_cells(&[ring], passable.bounds());
                assert!(enclosed.into_iter().filter(|&cell| !passable[cell]).count() >= 4);
                pairs += 1;
            }
        }
    }
    assert!(pairs > 20);
}

#[test]
fn a_platoon_takes_only_the_pass_that_admits_its_frontage() {
    let (field, mut platoon) = (three_passes(), force(30));
    platoon.frontage = Echelon::Platoon.frontage(platoon.spacing);
    let found = avenues(&field.ground(), at(10, 10), at(90, 10), &platoon, 5).unwrap();
    assert_eq!(
        found.iter().map(|way| (way.bottleneck, way.echelon)).collect::<Vec<_>>(),
        [(8.0, Echelon::Platoon)]
    );
    assert_eq!(mobility_corridors(&field.ground(), &platoon).unwrap().len(), 1);
    assert_eq!(mobility_corridors(&field.ground(), &force(30)).unwrap().len(), 3);
}

#[test]
fn a_watched_pass_ranks_below_a_slightly_longer_one() {
    let field = three_passes().with_enemy(at(55, 40));
    let found = avenues(&field.ground(), at(10, 40), at(90, 40), &force(10), 5).unwrap();
    assert_eq!(found[0].under_fire, 0.0);
    assert!(found[2].under_fire > 10.0 && found[2].length < found[0].length);
}

#[test]
fn no_way_is_an_answer_and_a_point_off_the_map_is_an_error() {
    let field = Field::new(&ridge(40, 20, 2, &[]));
    assert_eq!(avenues(&field.ground(), at(1, 1), at(38, 1), &force(5), 5), Ok(Vec::new()));
    for bad in [at(40, 1), Point::new(f64::NAN, 1.0)] {
        assert!(matches!(
            avenues(&field.ground(), at(1, 1), bad, &force(5), 5),
            Err(TacticsError::OffMap { .. })
        ));
    }
}
