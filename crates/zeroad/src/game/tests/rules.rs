use fieldcraft_game::{Holdings, UpgradeId};

use super::*;

#[test]
#[ignore = "needs 0 A.D."]
fn every_civilisation_can_house_feed_and_arm_itself() {
    let civs = [
        "athen", "brit", "cart", "gaul", "han", "iber", "kush", "mace", "maur", "pers", "ptol", "rome",
        "sele", "spart",
    ];
    for [civ, enemy_civ] in civs.as_chunks().0 {
        let setup = Setup { civ: civ.to_string(), enemy_civ: enemy_civ.to_string(), ..small_setup() };
        let mut table = Table::new(setup, "");
        let theirs = table.ask("fieldcraft.described.clear(); fieldcraft.catalogue(2, 1)");
        assert_eq!(table.units(Some(US), |kind| kind.name.starts_with("unknown")), [], "{civ}");
        for (civ, rules) in [(civ, table.rules()), (enemy_civ, &RuleBook::new(&theirs).rules)] {
            rules.check().unwrap();
            let makes = |test: &dyn Fn(&Kind) -> bool| {
                rules.kinds.iter().any(|it| !it.made_by.is_empty() && test(it))
            };
            let farmed = |(id, kind): (KindId, &Kind)| {
                !kind.made_by.is_empty() && kind.walkable && rules.gather_rate(kind.made_by[0], id) > 0.0
            };
            assert!(rules.all_kinds().any(farmed), "{civ}");
            assert!(makes(&|it| it.housing > 0 && it.requires.is_empty() && it.made_by.len() > 3), "{civ}");
            assert!(
                makes(&|it| it.weapon.is_some() && it.gathering.is_some() && it.requires.is_empty()),
                "{civ}"
            );
            assert!(
                makes(&|it| it.is_mobile() && it.name.contains("siege") && !it.requires.is_empty()),
                "{civ}"
            );
            assert_eq!(rules.upgrades.iter().filter(|it| it.name.starts_with("phase")).count(), 2, "{civ}");
        }
    }
}

#[test]
#[ignore = "needs 0 A.D."]
fn upgraded_rules_agree_with_the_engine_once_all_is_researched() {
    let mut table = Table::new(Setup { civ: "sele".into(), ..small_setup() }, "");
    let rules = table.rules().clone();
    let mut done: Vec<UpgradeId> = Vec::new();
    let next = |done: &[UpgradeId]| {
        let mut holdings = Holdings::new(&rules, done);
        rules.all_kinds().for_each(|(id, _)| (0..5).for_each(|_| holdings.add(&rules, id)));
        rules.all_upgrades().map(|it| it.0).find(|&id| holdings.may_research(&rules, id))
    };
    while let Some(upgrade) = next(&done) {
        let name = &rules.upgrade(upgrade).name;
        table.run(&format!("QueryPlayerIDInterface(1, IID_TechnologyManager).ResearchTechnology('{name}')"));
        done.push(upgrade);
    }
    // One of a pair is left.
    assert!(
        (1..=3).contains(&(rules.upgrades.len() - done.len())),
        "{} of {}",
        done.len(),
        rules.upgrades.len()
    );
    let now = RuleBook::new(&table.ask("fieldcraft.described.clear(); fieldcraft.catalogue(1, 2)")).rules;
    let mut compared = 0;
    for (id, kind) in rules.all_kinds().filter(|(_, kind)| !kind.made_by.is_empty()) {
        let Some(same) = now.kind_named(&kind.name) else { continue };
        let numbers = |kind: &Kind| {
            let weapon = kind.weapon.iter().flat_map(|it| [it.mean_damage(), it.cooldown.into(), it.range]);
            let gathering = kind
                .gathering
                .iter()
                .flat_map(|it| [it.load.into(), it.rates.iter().map(|it| it.rate).sum()]);
            let whole = kind
                .cost
                .iter()
                .chain([&kind.hit_points, &kind.build_time, &kind.housing])
                .map(|&it| it.into());
            let real = [kind.speed, kind.territory].into_iter().chain(kind.armour.iter().copied());
            weapon.chain(gathering).chain(whole).chain(real).collect::<Vec<f64>>()
        };
        let (ours, engines) = (numbers(&rules.upgraded_kind(id, &done)), numbers(now.kind(same)));
        let close = |(a, b): (&f64, &f64)| (a - b).abs() <= 0.03 * b.abs();
        assert!(ours.iter().zip(&engines).all(close), "{}: {ours:?} against {engines:?}", kind.name);
        compared += 1;
    }
    assert!(compared > 30);
}

#[test]
#[ignore = "needs 0 A.D."]
fn the_engine_takes_every_site_that_the_rules_allow() {
    let mut table = Table::new(Setup { map: "alpine_lakes".into(), ..small_setup() }, "");
    for name in ["structures/athen/house", "structures/athen/field", "structures/athen/barracks"] {
        let (kind, home) = (table.kind(name), table.home());
        // A step that falls in with no grid.
        let sites = (0..10_000)
            .map(|it| home + Point::new(f64::from(it % 100) - 50.0, f64::from(it / 100) - 50.0) * 0.71);
        let sites: Vec<_> = sites.collect();
        let places: Vec<_> = sites.iter().map(|&site| format!("[{}]", table.world(site))).collect();
        let taken: Vec<bool> = table.ask(&format!(
            "[{}].map(([x, z]) => fieldcraft.system(IID_GuiInterface)
               .SetBuildingPlacementPreview(1, {{ template: '{name}', x, z, angle: 0 }}).success)",
            places.join(",")
        ));
        let allowed: Vec<_> = sites.iter().zip(&taken).filter(|(site, _)| table.fits(kind, **site)).collect();
        let refused: Vec<_> = allowed.iter().filter(|(_, taken)| !**taken).collect();
        assert!(
            refused.is_empty(),
            "{name}: {} of {} refused: {:?}",
            refused.len(),
            allowed.len(),
            refused[0]
        );
        let all = taken.iter().filter(|&&taken| taken).count();
        assert!(allowed.len() * 10 > all * 6, "{name}: only {} of the engine's {all} sites", allowed.len());
    }
}

#[test]
#[ignore = "needs 0 A.D."]
fn a_house_that_is_cut_off_decays_as_fast_as_the_rules_say() {
    let mut table = Table::new(small_setup(), "");
    let rules = table.start.rules.clone();
    let kind = |name: &str| rules.kind(rules.kind_named(name).unwrap());
    assert!(kind("structures/gaul/civil_centre").is_anchor() && kind("structures/gaul/house").decays());
    table.run(
        "const house = Engine.AddEntity('structures/athen/house');
        Engine.QueryInterface(house, IID_Position).JumpTo(256, 256);
        Engine.QueryInterface(house, IID_Ownership).SetOwner(1)",
    );
    table.wait(51);
    let points = kind("structures/athen/house").capture_points.as_ref().unwrap();
    let gone = table.units(Some(US), |it| it.name.ends_with("/house"))[0].captured * points.points;
    assert!(
        (gone / (50.0 * (points.decay - points.regeneration)) - 1.0).abs() < 0.15,
        "{gone} of {points:?}"
    );
}
