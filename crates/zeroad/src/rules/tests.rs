//! A made-up realm, in the engine's terms.

use fieldcraft_game::{Footprint, Holdings, Kind, Need, Territory};
use serde_json::json;

use super::*;

pub(crate) fn realm() -> RuleBook {
    let walks = json!({"speed": 8.0, "clearance": 1.0, "stance": "aggressive"});
    let on = |ground: &str, territories: &[&str]| json!({"type": ground, "territories": territories, "crewExponent": 0.5});
    let sound = json!({"max": 100.0, "healable": true});
    let sling = json!([{
        "name": "Ranged", "damage": {"Stone": 9.0}, "maxRange": 40.0, "repeatTime": 0.9,
        "bonuses": [[["Mounted+!Chief"], 2.0]], "restricted": ["Crop"],
    }]);
    let peasant = |name: &str, promotion: Option<&str>| {
        json!({
            "name": name, "player": 1, "classes": ["Folk", "ConquestCritical"], "cost": [30.0, 0.0], "buildTime": 6.0,
            "population": 1.0, "health": sound, "motion": walks, "sight": 40.0, "attacks": sling, "promotion": promotion,
            "gatherer": {"speed": 2.0, "rates": {"reed.tall": 0.5, "corn.ear": 0.25}, "capacity": 8.0, "reach": 2.0},
            "builder": true, "builds": ["hut", "plot", "quay", "keep", "camp"], "garrisonable": true,
        })
    };
    let reed = |name: &str, slots: u32| {
        json!({
            "name": name, "size": [3.0, 4.0], "blocksMovement": true,
            "supply": {"type": "reed.tall", "amount": 50.0, "slots": slots, "diminishingReturns": 1.0},
        })
    };
    let templates = json!([
        {
            "name": "hall", "player": 1, "classes": ["Hall"], "health": sound, "size": [24.0, 18.0], "housing": 3.0,
            "blocksMovement": true, "dropsite": ["corn"], "trains": ["peasant"], "batchExponent": 0.75,
            "researches": ["age_two_ours", "sickles", "scythes", "never"], "researchTimeFactor": 1.0,
            "garrison": {"capacity": 1.0, "classes": ["Folk"]},
        },
        peasant("peasant", Some("elder")),
        peasant("elder", None),
        {
            "name": "hut", "player": 1, "classes": ["Hamlet"], "cost": [0.0, 40.0], "health": sound, "size": [7.6, 11.6],
            "blocksMovement": true, "placement": on("land", &["own"]), "repairTimeRatio": 2.0,
        },
        {
            "name": "plot", "player": 1, "classes": ["Crop"], "health": sound, "placement": on("land", &["own"]),
            "supply": {"type": "corn.ear", "slots": 4, "diminishingReturns": 0.75},
        },
        {"name": "quay", "player": 1, "health": sound, "placement": on("shore", &["own"]), "trains": ["punt"]},
        {"name": "punt", "player": 1, "health": sound, "motion": walks},
        {"name": "camp", "player": 1, "health": sound, "placement": on("land", &["enemy"])},
        {
            "name": "keep", "player": 1, "classes": ["Keep"], "health": sound, "size": [15.6, 15.6], "category": "Keeps",
            "requiredTechnology": "age_two", "attacks": sling, "arrows": {"count": 4.0},
            "placement": {"type": "land", "territories": ["neutral", "own"], "distanceFrom": "Keep", "minDistance": 99.0},
        },
        {"name": "lancer", "player": 2, "classes": ["Mounted", "Folk"], "health": sound, "motion": walks},
        {"name": "khan", "player": 2, "classes": ["Mounted", "Chief"], "health": sound, "motion": walks},
        {"name": "yurt", "player": 2, "health": sound, "size": [8.0, 8.0], "trains": ["lancer"]},
        reed("reed", 2), reed("rush", 2), reed("cane", 5),
        {
            "name": "goose", "health": sound, "motion": walks,
            "supply": {"type": "corn.ear", "amount": 9.0, "slots": 1, "diminishingReturns": 1.0},
        },
    ]);
    let technologies = json!([
        {
            "name": "age_two_ours", "cost": [60.0, 0.0], "time": 4.0, "countsAs": ["age_two"],
            "requirements": [{"techs": ["age_one"], "entities": [{"class": "Hamlet", "number": 2}]}],
        },
        {
            "name": "sickles", "cost": [10.0, 0.0], "rival": "scythes",
            "modifications": [
                {"path": "ResourceGatherer/Rates/reed.tall", "affects": [["Folk"]], "multiply": 1.5},
                {"path": "ResourceGatherer/Capacities/corn", "affects": [["Folk"]], "add": 2.0},
                {"path": "ResourceGatherer/Capacities/reed", "affects": [["Folk"]], "add": 2.0},
                {"path": "UnitMotion/WalkSpeed", "affects": [["Folk"]], "add": 2.0},
            ],
        },
        {"name": "scythes", "rival": "sickles", "requirements": [{"techs": ["age_two"]}, {"techs": ["never"]}]},
        {"name": "never", "requirements": [{"techs": ["foreign"]}]},
    ]);
    let catalogue = json!({
        "player": 1, "resources": ["corn", "reed"], "populationCap": 50.0, "templates": templates,
        "starting": ["hall"], "technologies": technologies, "researched": ["age_one"], "limits": {"Keeps": 2},
    });
    RuleBook::new(&serde_json::from_value(catalogue).unwrap())
}

fn named<'a>(rules: &'a Rules, name: &str) -> (KindId, &'a Kind) {
    let id = rules.kind_named(name).unwrap();
    (id, rules.kind(id))
}

#[test]
fn only_what_our_orders_can_lead_to_has_makers() {
    let rules = realm().rules;
    rules.check().unwrap();
    let made: Vec<_> =
        rules.kinds.iter().filter(|it| !it.made_by.is_empty()).map(|it| it.name.as_str()).collect();
    assert_eq!(made, ["peasant", "hut", "plot", "keep"]);
    assert_eq!(named(&rules, "hut").1.made_by, ["peasant", "elder"].map(|name| named(&rules, name).0));
    let upgrades: Vec<_> = rules.upgrades.iter().map(|it| it.name.as_str()).collect();
    assert_eq!(upgrades, ["age_two_ours", "sickles", "scythes"]);
}

#[test]
fn phases_pairs_and_limits_become_needs() {
    let rules = realm().rules;
    let ([age, sickles, scythes], (keep, kind)) = ([0, 1, 2].map(UpgradeId), named(&rules, "keep"));
    assert_eq!(kind.requires, [Need::Upgrade(age)]);
    let mut holdings = Holdings::new(&rules, &[]);
    holdings.add(&rules, named(&rules, "hut").0);
    assert!(!holdings.may_research(&rules, age) && !holdings.may_research(&rules, scythes));
    holdings.add(&rules, named(&rules, "hut").0);
    assert!(holdings.may_research(&rules, age));
    assert!(Holdings::new(&rules, &[age]).may_research(&rules, scythes));
    assert!(!Holdings::new(&rules, &[age, sickles]).may_research(&rules, scythes));
    assert_eq!(Holdings::new(&rules, &[age]).left_of_limit(&rules, keep), 2);
    assert_eq!(kind.site.territory, Territory::OwnOrNeutral);
    // 100 m between centres, less two half widths of 8 m.
    assert_eq!(kind.site.apart.as_ref().map(|it| it.gap), Some(21.0));
}

#[test]
fn metres_and_seconds_become_cells_and_ticks() {
    let rules = realm().rules;
    let (peasant, kind) = named(&rules, "peasant");
    assert_eq!((kind.speed, kind.build_time), (0.4, 30));
    assert_eq!(rules.gather_rate(peasant, named(&rules, "reed").0), 0.2);
    assert_eq!(rules.training_time(peasant, 16), 240);
    assert_eq!(rules.building_pace(named(&rules, "hut").0, 9), 3.0);
    assert_eq!(named(&rules, "hut").1.footprint, Footprint::Rectangle { width: 2.0, height: 3.0 });
    // The first hall stands at the map's own angle.
    assert_eq!(named(&rules, "hall").1.footprint, Footprint::Circle { radius: 3.8 });
    assert_eq!(named(&rules, "plot").1.deposit.as_ref().unwrap().efficiency(2), 0.875);
}

#[test]
fn damage_a_second_survives_rounding_and_follows_classes() {
    let rules = realm().rules;
    let a_second = |attacker: &str, target: &str| {
        let weapon = named(&rules, attacker).1.weapon.as_ref().unwrap();
        (rules.damage_rate(weapon, named(&rules, target).1) * 5.0 * 1e6).round() / 1e6
    };
    let targets = ["khan", "lancer", "plot", "reed"];
    assert_eq!(targets.map(|target| a_second("peasant", target)), [10.0, 20.0, 0.0, 0.0]);
    assert_eq!(a_second("keep", "khan"), 40.0);
}

#[test]
fn a_technology_changes_our_kinds_alone_and_a_load_once() {
    let rules = realm().rules.upgraded(&[UpgradeId(1)]);
    let (elder, kind) = named(&rules, "elder");
    assert_eq!((kind.speed, kind.gathering.as_ref().unwrap().load), (0.5, 10));
    assert!((rules.gather_rate(elder, named(&rules, "cane").0) - 0.3).abs() < 1e-9);
    assert_eq!(rules.gather_rate(elder, named(&rules, "plot").0), 0.1);
    assert_eq!(named(&rules, "lancer").1.speed, 0.4);
}

#[test]
fn like_deposits_share_a_kind_and_strangers_have_one() {
    let book = realm();
    let kind = |template, radius| book.rules.kind(book.kind_of(template, radius));
    assert_eq!(book.kind_of("reed", None), book.kind_of("rush", None));
    assert_ne!(book.kind_of("reed", None), book.kind_of("cane", None));
    assert!(kind("resource|goose", None).walkable && kind("resource|goose", None).deposit.is_some());
    assert!(kind("dragon", Some(0.0)).is_mobile());
    assert!((2.5..3.5).contains(&kind("obelisk", Some(10.0)).footprint.radius()));
    assert!(kind("mountain", Some(1e6)).is_building());
    assert_eq!(book.built_deposit_classes, ["Crop"]);
}
