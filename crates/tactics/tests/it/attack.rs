use fieldcraft_raster::{Grid, Point};
use fieldcraft_tactics::{Attack, avenues, plan_attack, plan_staggered_attack, rehearse, retime};

use crate::fixtures::*;
use crate::judges::staging_errors;

fn attack(field: &Field, units: u32, hour: Option<f64>) -> Attack {
    let ways = avenues(&field.ground(), at(10, 40), at(85, 40), &force(units), 5).unwrap();
    plan_attack(&field.ground(), &ways, &force(units), arms(), hour).unwrap()
}

#[test]
fn the_force_is_split_by_width_and_staged_together_out_of_range_and_sight() {
    let field = three_passes();
    let attack = attack(&field, 24, None);
    assert_eq!(attack.groups.iter().map(|group| group.units).collect::<Vec<_>>(), [12, 6, 6]);
    assert_eq!(attack.groups.iter().map(|group| group.depart).fold(f64::INFINITY, f64::min), 0.0);
    assert!(attack.groups[0].depart > 10.0);
    for group in &attack.groups {
        assert_eq!(group.arrive, attack.time);
        assert!(group.concealed && (12.0..20.0).contains(&group.staging.distance(at(85, 40))), "{group}");
        field.assert_walkable(&[&group.points[..], &group.assault].concat());
    }
}

#[test]
fn an_hour_is_kept_if_it_can_be_and_reported_if_not() {
    let field = three_passes();
    let (soonest, late, early) =
        (attack(&field, 24, None), attack(&field, 24, Some(500.0)), attack(&field, 24, Some(5.0)));
    assert_eq!((late.time, late.missed_hour, late.earliest), (500.0, None, soonest.time));
    assert_eq!((early.time, early.missed_hour), (soonest.time, Some(5.0)));
}

#[test]
fn groups_stage_out_of_the_view_of_known_enemies() {
    let field = three_passes().with_enemy(at(68, 40));
    assert!(attack(&field, 24, None).groups.iter().all(|group| !field.layers.seen(group.staging.cell())));
}

#[test]
fn few_units_make_few_groups() {
    for units in 1..5 {
        let groups = attack(&three_passes(), units, None).groups;
        assert!(groups.iter().all(|group| group.units > 0));
        assert_eq!(groups.iter().map(|group| group.units).sum::<u32>(), units);
    }
}

#[test]
fn walked_with_avoidance_each_group_is_staged_within_a_tenth_of_its_time() {
    let mut dice = Dice::new(3);
    for round in 0..12 {
        let k = 1 + round % 4;
        let passes: Vec<_> = (0..k).map(|pass| (pass * 80 / k + dice.roll(3..10), dice.roll(2..9))).collect();
        let field = Field::new(&ridge(140, 80, dice.roll(2..12), &passes));
        let units = dice.roll(8..48) as u32;
        let ways = avenues(&field.ground(), at(12, 40), at(128, 40), &force(units), 5).unwrap();
        let attack = plan_staggered_attack(&field.ground(), &ways, &force(units), arms(), None).unwrap();
        for (group, staged) in
            attack.groups.iter().zip(rehearse(&field.ground(), &attack, &force(units)).unwrap())
        {
            let error = (staged.unwrap() - group.arrive) / (group.arrive - group.depart);
            assert!(error.abs() <= 0.1, "round {round}: {group} was staged at {staged:?}");
        }
    }
}

#[test]
fn rehearsing_mends_a_timetable_made_for_units_half_as_fast_again() {
    let (field, mut slow) = (three_passes(), force(12));
    slow.speed /= 1.5;
    let hasty = attack(&field, 12, None);
    let mended = retime(&field.ground(), &hasty, &slow, Some(hasty.time)).unwrap();
    assert_eq!(mended.missed_hour, Some(hasty.time));
    for (group, staged) in mended.groups.iter().zip(rehearse(&field.ground(), &mended, &slow).unwrap()) {
        assert!((staged.unwrap() - mended.time).abs() <= 0.03 * (group.arrive - group.depart), "{group}");
    }
    assert_eq!(retime(&field.ground(), &hasty, &slow, Some(900.0)).unwrap().time, 900.0);
}

/// The worst error of any group in a walk of the staggered plan, as a share of its march.
fn worst_error(field: &Field, from: Point, to: Point, units: u32) -> f64 {
    staging_errors(field, from, to, units).iter().map(|group| group.planned).fold(0.0, f64::max)
}

#[test]
fn a_hairpin_in_the_open_counts_as_a_narrow_passage() {
    let field = Field::new(&Grid::from_fn(100, 90, |cell| cell.x != 50 || cell.y < 30));
    let error = worst_error(&field, at(38, 75), at(62, 85), 60);
    assert!(error <= 0.1, "{error}");
}

#[test]
fn a_staggered_plan_differs_only_in_its_times_and_lets_units_out_in_order() {
    let field = three_passes();
    let ways = avenues(&field.ground(), at(10, 40), at(85, 40), &force(48), 5).unwrap();
    let staggered = plan_staggered_attack(&field.ground(), &ways, &force(48), arms(), None).unwrap();
    for (group, at_once) in staggered.groups.iter().zip(attack(&field, 48, None).groups) {
        assert_eq!((group.units, &group.points), (at_once.units, &at_once.points));
        assert_eq!(at_once.sets_out(at_once.units - 1, 0.0), at_once.depart);
        let times: Vec<f64> = (0..group.units).map(|place| group.sets_out(place, 0.0)).collect();
        assert!(times.is_sorted() && group.pass_time > 0.0, "{times:?}");
        assert!((group.depart..group.depart + group.interval).contains(&times[0]), "{times:?}");
        assert_eq!(times[times.len() - 1], group.depart + group.pass_time);
    }
}
