use fieldcraft_game::{Ability, ClassId, Footprint, Kind, Upgrade, UpgradeId};

use super::*;

const SWORD: KindId = KindId(0);
const BOW: KindId = KindId(1);
const MORTAR: KindId = KindId(2);
const CANNON: KindId = KindId(3);

fn rules() -> Rules {
    let kind = |name: &str, damage: u32, range: f64, splash: f64| {
        let (mut kind, mut weapon) = (Kind::new(name), Weapon::new(damage, 10, range));
        weapon.splash = splash;
        (kind.cost, kind.speed, kind.hit_points, kind.weapon) = (vec![10], 0.1, 20, Some(weapon));
        kind.footprint = Footprint::Circle { radius: 0.5 };
        kind
    };
    let mut sharper = Upgrade::default();
    (sharper.applies_to, sharper.damage) = (vec![BOW], 5);
    let mut rules = Rules::default();
    rules.kinds = vec![
        kind("sword", 5, 0.0, 0.0),
        kind("bow", 5, 8.0, 0.0),
        kind("mortar", 5, 8.0, 1.5),
        kind("cannon", 500, 8.0, 0.0),
    ];
    rules.upgrades = vec![sharper];
    rules
}

fn force(kind: KindId, count: f64) -> Vec<Block> {
    vec![Block { kind, mode: None, count, heads: count, firepower: 1.0 }]
}

fn odds(sides: [&[Block]; 2], rules: [&Rules; 2], kites: bool, frontage: f64) -> f64 {
    let mut skills = Skills::default();
    (skills.kites, skills.focuses_fire) = (kites, true);
    Forecast { rules, skills, settings: &ForecastSettings::default() }.odds(sides, frontage)
}

fn open_odds(ours: &[Block], theirs: &[Block]) -> f64 {
    odds([ours, theirs], [&rules(); 2], true, OPEN_GROUND)
}

#[test]
fn like_forces_in_the_open_follow_the_square_law() {
    for (ours, theirs) in [(20.0, 20.0), (30.0, 20.0), (20.0, 40.0), (60.0, 50.0)] {
        let odds = open_odds(&force(BOW, ours), &force(BOW, theirs));
        assert!((odds / (ours / theirs) - 1.0).abs() < 0.1, "{ours} against {theirs}: {odds}");
    }
}

#[test]
fn swapping_sides_inverts_the_odds_and_more_units_never_hurt() {
    for (ours, theirs) in [(SWORD, BOW), (BOW, MORTAR), (MORTAR, SWORD), (SWORD, SWORD)] {
        let mut last = 0.0;
        for count in [1.0, 3.0, 9.0, 27.0, 81.0] {
            let (ours, theirs) = (force(ours, count), force(theirs, 12.0));
            let odds = open_odds(&ours, &theirs);
            assert!((odds * open_odds(&theirs, &ours) - 1.0).abs() < 1e-6);
            assert!(odds >= last, "{odds} after {last}");
            last = odds;
        }
    }
}

#[test]
fn a_funnel_turns_a_win_into_a_loss() {
    let (column, ambush) = (force(BOW, 45.0), force(BOW, 30.0));
    assert!(open_odds(&column, &ambush) > 1.3);
    assert!(odds([&column, &ambush], [&rules(); 2], true, 2.0) < 0.9);
}

#[test]
fn range_splash_and_upgrades_count() {
    let bows = force(BOW, 10.0);
    assert!(open_odds(&bows, &force(SWORD, 10.0)) > 1.5);
    assert!(open_odds(&force(MORTAR, 10.0), &bows) > 1.3);
    assert!(odds([&bows, &bows], [&rules().upgraded(&[UpgradeId(0)]), &rules()], true, OPEN_GROUND) > 1.3);
}

#[test]
fn overkill_is_wasted() {
    // One shot kills where a bow needs four, so by the square law a cannon is worth two bows and not ten.
    let odds = open_odds(&force(CANNON, 20.0), &force(BOW, 20.0));
    assert!((1.8..2.3).contains(&odds), "{odds}");
}

#[test]
fn an_empty_side_loses() {
    assert_eq!(open_odds(&force(BOW, 1.0), &[]), GREATEST_ODDS);
    assert_eq!(open_odds(&[], &force(BOW, 1.0)), 1.0 / GREATEST_ODDS);
}

#[test]
fn range_counts_for_more_only_where_the_engine_kites_and_units_fire_on_the_move() {
    let mut rooted = rules();
    rooted.kinds[BOW.0].weapon.as_mut().unwrap().delay = 10;
    let (bows, swords) = (force(BOW, 10.0), force(SWORD, 40.0));
    assert!(odds([&bows, &swords], [&rooted; 2], true, OPEN_GROUND) < 1.0);
    assert!(odds([&bows, &swords], [&rules(); 2], false, OPEN_GROUND) < 1.0);
    assert!(open_odds(&bows, &swords) > 1.0);
}

#[test]
fn armour_healers_and_what_cannot_be_hit_count() {
    let (mut changed, swords) = (rules(), force(SWORD, 10.0));
    changed.kinds[SWORD.0].armour = vec![3.0];
    assert!(odds([&swords, &swords], [&changed, &rules()], false, OPEN_GROUND) > 1.3);

    let (mut changed, with_healers) = (rules(), [force(SWORD, 10.0), force(MORTAR, 5.0)].concat());
    (changed.kinds[MORTAR.0].weapon, changed.kinds[MORTAR.0].healing) = (None, Some(Ability::new(0.5, 4.0)));
    assert!(odds([&with_healers, &swords], [&changed; 2], false, OPEN_GROUND) > 1.2);

    let mut changed = rules();
    changed.kinds[BOW.0].classes = vec![ClassId(0)];
    changed.kinds[SWORD.0].weapon.as_mut().unwrap().spares = vec![ClassId(0)];
    assert_eq!(
        odds([&force(BOW, 1.0), &force(SWORD, 50.0)], [&changed; 2], false, OPEN_GROUND),
        GREATEST_ODDS
    );
}

#[test]
fn a_garrison_adds_to_a_tower() {
    let mut changed = rules();
    (changed.kinds[BOW.0].speed, changed.kinds[BOW.0].hit_points) = (0.0, 400);
    let against = |firepower| {
        let tower = [Block { kind: BOW, mode: None, count: 1.0, heads: 1.0, firepower }];
        odds([&force(SWORD, 12.0), &tower], [&changed; 2], false, OPEN_GROUND)
    };
    assert!(against(1.0) > 1.0 && against(4.0) < 1.0, "{} {}", against(1.0), against(4.0));
}
