//! The sums that follow from the rules of an ordinary RTS, against figures worked by hand.

use fieldcraft_game::{
    ArmourRule, Change, Ground, Holdings, KindId, Observation, Order, PlayerId, Population, Rules, Start,
    Stat, Unit, UnitId, UpgradeId, Weapon,
};
use fieldcraft_raster::Point;
use serde_json::{Value, json};

const SAMPLE: &str = include_str!("../samples/seam-1-town.json");
const HALL: KindId = KindId(0);
const PEASANT: KindId = KindId(1);
const HOUSE: KindId = KindId(2);
const FIELD: KindId = KindId(3);
const TREE: KindId = KindId(4);
const LANCER: KindId = KindId(5);
const DOVE: KindId = KindId(6);
const PUNT: KindId = KindId(7);
const SAWMILL: KindId = KindId(8);
const TOWN: UpgradeId = UpgradeId(0);
const AXES: UpgradeId = UpgradeId(1);

fn part(name: &str) -> Value {
    serde_json::from_str::<Value>(SAMPLE).unwrap()[name].take()
}

fn rules() -> Rules {
    serde_json::from_value(part("start")["rules"].take()).unwrap()
}

fn holding(rules: &Rules, kinds: &[KindId], upgrades: &[UpgradeId]) -> Holdings {
    let mut holdings = Holdings::new(rules, upgrades);
    kinds.iter().for_each(|&kind| holdings.add(rules, kind));
    holdings
}

#[test]
fn the_sample_opens_and_is_written_whole() {
    let start: Start = serde_json::from_value(part("start")).unwrap();
    assert_eq!(start.rules.check(), Ok(()));
    assert!(start.skills.finds_paths && !start.skills.kites);
    assert_eq!(serde_json::from_value::<Start>(json!(start)).unwrap(), start);

    let seen: Observation = serde_json::from_value(part("observation")).unwrap();
    assert_eq!((seen.units[1].inside, seen.units[2].progress), (Some(UnitId(1)), 0.25));
    assert_eq!(serde_json::from_value::<Observation>(json!(seen)).unwrap(), seen);

    let orders: Vec<Order> = serde_json::from_value(part("orders")).unwrap();
    assert_eq!(json!(orders), part("orders"));
}

#[test]
fn a_misspelt_field_of_an_observation_is_an_error() {
    for pointer in ["", "/units/0", "/units/0/activity", "/reports/0", "/population"] {
        let mut seen = part("observation");
        seen.pointer_mut(pointer).unwrap()["hitpoints"] = json!(1);
        let error = serde_json::from_value::<Observation>(seen).unwrap_err();
        assert!(error.to_string().contains("unknown field `hitpoints`"), "{pointer}: {error}");
    }
}

#[test]
fn armour_follows_the_rule_of_the_game() {
    let mut rules = rules();
    let lance = rules.kind(LANCER).weapon.clone().unwrap();
    for (rule, to_peasant, to_lancer) in [
        (ArmourRule::Scale { per_point: 0.5 }, 4.0 + 4.0, (2.0 + 2.0) * 3.0 + 1.0),
        (ArmourRule::Subtract { least: 1.0 }, 7.0 + 4.0, (6.0 + 3.0) * 3.0 + 1.0),
        (ArmourRule::Subtract { least: 10.0 }, 11.0, 10.0 * 3.0 + 1.0),
        (ArmourRule::Percent, 7.92 + 4.0, (7.84 + 3.96) * 3.0 + 1.0),
    ] {
        rules.armour_rule = rule;
        assert!((rules.damage(&lance, 0.0, rules.kind(PEASANT)) - to_peasant).abs() < 1e-9, "{rule:?}");
        assert!((rules.damage(&lance, 0.0, rules.kind(LANCER)) - to_lancer).abs() < 1e-9, "{rule:?}");
    }
    assert_eq!(Rules::default().damage(&Weapon::new(7, 1, 0.0), 7.0, rules.kind(HOUSE)), 7.0);
}

#[test]
fn a_unit_uses_the_weapon_that_can_hit_and_hurts_most() {
    let rules = rules();
    let best = |target| {
        rules.best_weapon(rules.kind(LANCER), None, rules.kind(target)).map(|(it, rate)| (it.range, rate))
    };
    assert_eq!((best(PEASANT), best(DOVE)), (Some((0.0, 4.0)), Some((5.0, 0.5))));
    assert_eq!(rules.best_weapon(rules.kind(PEASANT), None, rules.kind(DOVE)), None);
}

#[test]
fn classes_say_who_is_healed_sheltered_and_counted_as_a_gunner() {
    let rules = rules();
    let [hall, peasant, house, lancer, dove] = [HALL, PEASANT, HOUSE, LANCER, DOVE].map(|id| rules.kind(id));
    assert!(dove.can_heal(lancer) && !dove.can_heal(dove) && !peasant.can_heal(lancer));
    assert!(hall.admits(peasant) && !hall.admits(dove) && !house.admits(peasant));
    assert!(peasant.can_capture(hall) && !peasant.can_capture(house) && !lancer.can_capture(hall));
    assert_eq!(hall.garrison.as_ref().unwrap().fire_factor([peasant, lancer, lancer]), 2.0);
    let points = hall.capture_points.as_ref().unwrap();
    assert_eq!((points.haste(1.0), points.haste(0.0)), (1.0, 10.0));
    assert!(rules.aim.is_vital(peasant) && !rules.aim.is_vital(hall));
}

#[test]
fn income_counts_the_rate_the_walk_and_the_crowd() {
    let rules = rules();
    assert_eq!([FIELD, TREE, HOUSE].map(|deposit| rules.gather_rate(PEASANT, deposit)), [0.25, 0.5, 0.0]);
    assert_eq!(rules.income(PEASANT, TREE, 5.0), 10.0 / (20.0 + 20.0));
    assert_eq!(rules.income(LANCER, TREE, 5.0), 0.0);
    assert_eq!(rules.kind(FIELD).deposit.as_ref().unwrap().efficiency(3), (1.0 + 0.5 + 0.25) / 3.0);
    assert!(rules.kind(HALL).accepts(0) && rules.kind(HOUSE).accepts(1) && !rules.kind(HOUSE).accepts(0));
}

#[test]
fn batches_crews_and_queues_scale_as_stated() {
    let rules = rules();
    assert_eq!([1, 4].map(|count| rules.training_time(PEASANT, count)), [40, 80]);
    assert_eq!([0, 4, 50].map(|builders| rules.building_pace(HOUSE, builders)), [0.0, 2.0, 3.0]);
    assert_eq!(rules.building_pace(HALL, 4), 1.0);
    assert_eq!([PEASANT, LANCER].map(|kind| rules.most_in_one_order(HALL, kind)), [10, 5]);
}

#[test]
fn a_phase_needs_so_many_of_a_class_or_its_alternative() {
    let rules = rules();
    let may = |kinds: &[KindId], upgrades: &[UpgradeId]| {
        holding(&rules, kinds, upgrades).may_research(&rules, TOWN)
    };
    assert!(may(&[HOUSE, HOUSE], &[AXES]) && may(&[SAWMILL], &[]));
    assert!(!may(&[HOUSE], &[]) && !may(&[SAWMILL], &[AXES]) && !may(&[HOUSE, HOUSE], &[TOWN]));
    assert!(!holding(&rules, &[], &[]).may_make(&rules, LANCER));
    assert!(holding(&rules, &[], &[TOWN]).may_make(&rules, LANCER));
}

#[test]
fn what_is_under_way_counts_against_limits_and_room_but_gives_nothing() {
    let rules = rules();
    let seen: Observation = serde_json::from_value(part("observation")).unwrap();
    let mut holdings = Holdings::observed(&rules, PlayerId(0), &seen);
    assert_eq!(holdings.population(&rules), seen.population);
    assert_eq!((holdings.finished(HOUSE), holdings.left_of_limit(&rules, SAWMILL)), (0, 1));
    holdings.add(&rules, HOUSE);
    holdings.begin(&rules, DOVE, 1);
    assert_eq!(holdings.population(&rules), Some(Population::new(6, 15)));
    assert!(!holdings.may_make(&rules, SAWMILL));
    assert_eq!(Holdings::new(&Rules::default(), &[]).population(&Rules::default()), None);
}

#[test]
fn each_kind_has_its_own_ground() {
    let rules = rules();
    let grounds = [Ground::Open, Ground::Terrain(0), Ground::Terrain(1), Ground::Wall];
    let speeds = |kind| grounds.map(|ground| rules.speed_on(kind, ground));
    assert_eq!([PEASANT, DOVE, PUNT].map(speeds), [[1.0, 0.5, 0.0, 0.0], [1.0; 4], [0.0, 0.5, 1.0, 0.0]]);
    let sites = |kind| grounds.map(|ground| rules.may_build_on(kind, ground));
    assert_eq!([HOUSE, SAWMILL].map(sites), [[true, false, false, false], [true, true, false, false]]);
}

#[test]
fn a_site_is_on_beside_and_apart_from_what_its_kind_says() {
    let rules = rules();
    let units = [(HALL, Some(0), 0.0), (HALL, Some(1), 50.0), (TREE, None, 20.0)]
        .map(|(kind, owner, x)| Unit::new(UnitId(0), kind, owner.map(PlayerId), Point::new(x, 0.0), 1));
    let suits = |kind, x| rules.suits_neighbours(kind, Point::new(x, 0.0), PlayerId(0), units.iter());
    assert_eq!([13.9, 14.0, 55.0].map(|x| suits(HALL, x)), [false, true, true]);
    assert_eq!([4.5, 4.6, 46.0].map(|x| suits(FIELD, x)), [true, false, false]);
    assert_eq!([20.0, 21.0].map(|x| suits(SAWMILL, x)), [true, false]);
}

#[test]
fn upgrades_multiply_and_then_add_in_any_order() {
    let rules = rules();
    let upgraded = rules.upgraded(&[AXES, TOWN]);
    assert_eq!(upgraded, rules.upgraded(&[TOWN, AXES]));
    assert_eq!([PEASANT, LANCER, DOVE].map(|kind| upgraded.kind(kind).hit_points), [40, 130, 5]);
    assert_eq!([FIELD, TREE].map(|deposit| upgraded.gather_rate(PEASANT, deposit)), [0.25, 1.0]);
    let damage: Vec<_> = upgraded.kind(LANCER).weapons_in(None).map(Weapon::mean_damage).collect();
    assert_eq!(damage, [20.0, 6.0]);
    assert_eq!(rules.upgraded(&[]), rules);
}

#[test]
fn every_stat_changes_some_number() {
    let stats = "cost build_time hit_points speed sight population housing income load gather_rate slots amount limit \
        repair_time armour damage range cooldown splash miss_chance regeneration healing_rate healing_range \
        capture_rate capture_points capacity firepower territory";
    for name in stats.split(' ') {
        let mut rules = rules();
        let mut change = Change::new(serde_json::from_value::<Stat>(json!(name)).unwrap(), 1.0, 1.0);
        change.kinds = rules.all_kinds().map(|(id, _)| id).collect();
        rules.upgrades[0].changes = vec![change];
        let upgraded = rules.upgraded(&[TOWN]);
        assert_ne!(upgraded, rules, "{name}");
        assert_eq!(upgraded.check(), Ok(()), "{name}");
    }
}

/// The JSON pointer of every number in `value`.
fn numbers(value: &Value, pointer: String, found: &mut Vec<String>) {
    match value {
        Value::Number(_) => found.push(pointer),
        Value::Array(items) => {
            items.iter().enumerate().for_each(|(key, it)| numbers(it, format!("{pointer}/{key}"), found))
        }
        Value::Object(items) => {
            items.iter().for_each(|(key, it)| numbers(it, format!("{pointer}/{key}"), found))
        }
        _ => {}
    }
}

#[test]
fn rules_that_pass_the_check_give_only_real_numbers() {
    let (sample, mut pointers) = (part("start")["rules"].take(), Vec::new());
    numbers(&sample, String::new(), &mut pointers);
    let odd = [json!(0), json!(-1), json!(9), json!(1e30), json!(u32::MAX)];
    let changed = pointers.iter().flat_map(|pointer| {
        odd.iter().filter_map(|number| {
            let mut written = sample.clone();
            *written.pointer_mut(pointer).unwrap() = number.clone();
            serde_json::from_value::<Rules>(written).ok()
        })
    });
    let (sound, refused): (Vec<_>, Vec<_>) = changed.partition(|rules| rules.check().is_ok());
    assert!(sound.len() > 100 && refused.len() > 100);
    for rules in sound.iter().map(|rules| rules.upgraded(&[TOWN, AXES])) {
        let ids: Vec<_> = rules.all_kinds().map(|(id, _)| id).collect();
        let holdings = holding(&rules, &ids, &[]);
        holdings.may_research(&rules, TOWN);
        for (&one, &other) in ids.iter().flat_map(|one| ids.iter().map(move |other| (one, other))) {
            holdings.may_make(&rules, one);
            let damage =
                rules.best_weapon(rules.kind(one), None, rules.kind(other)).map_or(0.0, |best| best.1);
            for sum in [damage, rules.income(one, other, 3.0), rules.building_pace(one, 3)] {
                assert!(sum.is_finite() && sum >= 0.0, "{sum}: {rules:?}");
            }
        }
    }
}
