//! Game 5 and the generated games: their files, their maps, and that each can be played and won.

use std::collections::BTreeSet;

use fieldcraft_arena::{Blueprint, RuleBook, Terrain};
use fieldcraft_game::{Footprint, Holdings, Kind, MakerFate, Need, Rules, TeamId};
use fieldcraft_raster::{Cell, Connectivity, label_components};

use crate::*;

/// Game 5 on a few maps, and so many generated games.
fn setups(generated: u64) -> impl Iterator<Item = Setup> {
    (0..6).map(|seed| Setup::new(5, seed)).chain((0..generated).map(|seed| Setup::generated(seed, seed + 1)))
}

fn title(setup: &Setup) -> String {
    format!("rules seed {:?}, seed {}", setup.rules_seed, setup.seed)
}

/// The objects that blue's widest walker can get within reach of, with all that never moves in its way.
fn within_reach(arena: &Arena) -> Vec<&Unit> {
    let rules = arena.rules();
    let walkers = rules.kinds.iter().filter(|kind| kind.is_mobile() && !kind.movement.flies);
    let side = walkers.map(|kind| 2.0 * kind.footprint.radius()).fold(1.0, f64::max).ceil() as i32;
    let mut open = arena.terrain().ground().map(|&ground| rules.walking_speed(ground) > 0.0);
    let cells_of = |unit: &Unit, margin: i32| {
        let half = rules.kind(unit.kind).footprint.half_size() - Point::new(0.01, 0.01);
        let (low, high) = ((unit.position - half).cell(), (unit.position + half).cell());
        let right = margin.min(1);
        (low.y - margin..=high.y + right)
            .flat_map(move |y| (low.x - margin..=high.x + right).map(move |x| Cell::new(x, y)))
    };
    for unit in arena.units().filter(|unit| !rules.kind(unit.kind).is_mobile()) {
        cells_of(unit, 0).for_each(|cell| open[cell] = false);
    }
    // The cells that are the top left of a free square in which the walker fits.
    let fits =
        |cell: Cell| (0..side * side).all(|it| open.get(cell.offset(it % side, it / side)) == Some(&true));
    let pieces =
        label_components(&Grid::from_fn(open.width(), open.height(), fits), Connectivity::Four).labels;
    let pieces_by =
        |unit| cells_of(unit, side).filter_map(|cell| pieces.get(cell).copied()).filter(|&it| it > 0);
    let home = pieces_by(arena.units().next().unwrap()).next().unwrap();
    arena.units().filter(|&unit| pieces_by(unit).any(|piece| piece == home)).collect()
}

/// The kinds and upgrades that blue can come by, given the kinds that it can reach on the map.
fn obtainable(arena: &Arena, wild: &BTreeSet<KindId>) -> (BTreeSet<KindId>, BTreeSet<UpgradeId>) {
    let rules = arena.rules();
    let start: Vec<KindId> =
        arena.units().filter(|unit| unit.owner == Some(BLUE)).map(|unit| unit.kind).collect();
    let (mut made, mut done) = (BTreeSet::new(), BTreeSet::new());
    for _ in 0..rules.kinds.len() + rules.upgrades.len() {
        let owned: BTreeSet<KindId> = start.iter().chain(&made).copied().collect();
        let has = |resource: usize| {
            owned.iter().any(|&own| {
                let mut deposits = wild.iter().chain(&owned).filter(|&&it| rules.gather_rate(own, it) > 0.0);
                let is_taken = rules.kind(own).gathering.as_ref().is_some_and(|it| it.straight_to_stock)
                    || owned.iter().any(|&depot| rules.kind(depot).accepts(resource));
                rules.kind(own).income.get(resource).is_some_and(|&income| income > 0.0)
                    || (is_taken
                        && deposits.any(|&it| rules.kind(it).deposit.as_ref().unwrap().resource == resource))
            })
        };
        let can_pay = |cost: &[u32]| cost.iter().enumerate().all(|(resource, &it)| it == 0 || has(resource));
        let mut holdings = Holdings::new(rules, &Vec::from_iter(done.iter().copied()));
        start.iter().chain(&made).chain(&made).chain(&made).for_each(|&kind| holdings.add(rules, kind));
        for (id, kind) in rules.all_kinds() {
            let has_site = kind.site.on.is_empty() || kind.site.on.iter().any(|it| wild.contains(it));
            let has_maker = kind.made_by.iter().any(|maker| owned.contains(maker));
            made.extend(
                (has_site && has_maker && can_pay(&kind.cost) && holdings.may_make(rules, id)).then_some(id),
            );
        }
        // Of two upgrades that shut each other out, either can be had.
        for (id, upgrade) in rules.all_upgrades().filter(|(id, _)| !done.contains(id)).collect::<Vec<_>>() {
            let rivals = |it: &UpgradeId| upgrade.requires.contains(&Need::Without(*it));
            let mut holdings =
                Holdings::new(rules, &Vec::from_iter(done.iter().copied().filter(|it| !rivals(it))));
            start.iter().chain(&made).chain(&made).chain(&made).for_each(|&kind| holdings.add(rules, kind));
            let has_researcher = upgrade.researchers().any(|kind| owned.contains(&kind));
            done.extend(
                (has_researcher && can_pay(&upgrade.cost) && holdings.may_research(rules, id)).then_some(id),
            );
        }
    }
    (made, done)
}

#[test]
fn every_game_is_fair_and_can_be_grown_and_won() {
    for setup in setups(200) {
        let (arena, title) = (Arena::new(&setup).unwrap(), title(&setup));
        let (rules, reached) = (arena.rules(), within_reach(&arena));
        let ground = arena.terrain().ground();
        let corner = Point::new(ground.width() as f64 - 1.0, ground.height() as f64 - 1.0);
        let census = |place: &dyn Fn(&Unit) -> (Point, Option<usize>)| {
            let entry = |unit: &Unit| (unit.kind, unit.amount, place(unit).1, place(unit).0.to_string());
            arena.units().map(entry).collect::<BTreeSet<_>>()
        };
        let as_it_is = census(&|unit| (unit.position, unit.owner.map(|it| it.0)));
        assert!(
            as_it_is == census(&|unit| (corner - unit.position, unit.owner.map(|it| 1 - it.0))),
            "{title}"
        );
        assert!(ground.values().iter().eq(ground.values().iter().rev()), "{title}");
        assert!(arena.units().filter(|it| it.owner.is_some()).all(|it| reached.contains(&it)), "{title}");

        let wild = reached.iter().filter(|unit| unit.owner.is_none()).map(|unit| unit.kind).collect();
        let (made, done) = obtainable(&arena, &wild);
        assert_eq!(done.len(), rules.upgrades.len(), "{title}");
        for (id, kind) in rules.all_kinds() {
            let is_there = reached.iter().any(|unit| unit.kind == id);
            assert!(
                if kind.made_by.is_empty() { is_there } else { made.contains(&id) },
                "{title}: {}",
                kind.name
            );
        }

        // Half the population, of one kind of soldier, takes any vital thing in a tenth of the time, and survives.
        let room = rules.population_cap.unwrap_or(60) / 2;
        let wins = |&soldier: &KindId, target: &Kind| {
            let kind = rules.kind(soldier);
            let count =
                f64::from((room / kind.population.max(1)).min(kind.limit.map_or(u32::MAX, |it| it.most)));
            let rate = |from, to| rules.best_weapon(from, None, to).map_or(0.0, |(_, rate)| rate);
            let time = f64::from(target.hit_points)
                / (count * rate(kind, target) / 2.0 - target.regeneration).max(0.0);
            kind.is_mobile()
                && time < f64::from(rules.time_limit.unwrap()) / 10.0
                && rate(target, kind) * time < count * f64::from(kind.hit_points) / 2.0
        };
        let owned = rules.all_kinds().filter(|(id, _)| made.contains(id) || id.0 == 0).map(|(_, kind)| kind);
        for target in owned.filter(|kind| rules.aim.is_vital(kind)) {
            assert!(made.iter().any(|soldier| wins(soldier, target)), "{title}: {}", target.name);
        }

        // Each side's half of the map pays for two of everything, and for that army.
        for resource in 0..rules.resources.len() {
            let yields = |kind: &Kind| kind.deposit.as_ref().is_some_and(|it| it.resource == resource);
            let earns = |kind: &Kind| kind.income.get(resource).is_some_and(|&income| income > 0.0);
            let deposits = arena.units().filter(|it| wild.contains(&it.kind) && yields(rules.kind(it.kind)));
            let supply = deposits.map(|unit| u64::from(unit.amount)).sum::<u64>() / 2;
            let price = |cost: &[u32]| u64::from(cost.get(resource).copied().unwrap_or(0));
            let army =
                |it: &Kind| price(&it.cost) * u64::from(room / it.population.max(1) / (1 + it.siblings));
            let need = rules.kinds.iter().map(|kind| 2 * price(&kind.cost)).sum::<u64>()
                + rules.upgrades.iter().map(|upgrade| price(&upgrade.cost)).sum::<u64>()
                + rules.kinds.iter().filter(|kind| kind.is_mobile()).map(army).max().unwrap();
            let is_renewed = made.iter().any(|&kind| yields(rules.kind(kind)) || earns(rules.kind(kind)));
            assert!(need > 0 && (is_renewed || supply >= need), "{title}: {supply} for {need} of {resource}");
        }

        let first = arena.observe(BLUE);
        assert!(first.population.is_none_or(|population| population.free() > 0), "{title}");
        assert!(first.units.iter().any(|unit| rules.kind(unit.kind).deposit.is_some()), "{title}");
    }
}

#[test]
fn generated_games_differ_in_every_way() {
    let games: Vec<Rules> = (0..200).map(|seed| Blueprint::generated(seed).rules().clone()).collect();
    let spread = |measure: &dyn Fn(&Kind) -> f64| {
        let values = games.iter().map(|rules| measure(rules.kind(rules.kind_named("worker").unwrap())));
        values.clone().fold(0.0, f64::max) / values.fold(f64::MAX, f64::min)
    };
    assert!(spread(&|worker| worker.footprint.radius()) >= 10.0);
    assert!(spread(&|worker| worker.build_time.into()) >= 10.0);
    assert!(spread(&|worker| worker.cost[0].into()) >= 10.0);
    assert_eq!(BTreeSet::from_iter(games.iter().map(|rules| rules.resources.len())), (1..=5).collect());
    let mechanics: [&dyn Fn(&Kind) -> bool; 22] = [
        &|kind| kind.housing > 0,
        &|kind| !kind.depot_for.is_empty(),
        &|kind| !kind.income.is_empty(),
        &|kind| kind.gathering.as_ref().is_some_and(|it| it.straight_to_stock),
        &|kind| kind.deposit.is_some() && kind.is_mobile(),
        &|kind| kind.walkable,
        &|kind| !kind.site.on.is_empty(),
        &|kind| kind.crew.is_some(),
        &|kind| kind.maker == MakerFate::Freed,
        &|kind| kind.maker == MakerFate::UsedUp,
        &|kind| kind.batch.is_some(),
        &|kind| kind.queue > 0,
        &|kind| kind.siblings > 0,
        &|kind| kind.limit.is_some(),
        &|kind| !kind.requires.is_empty(),
        &|kind| kind.weapons_in(None).any(|weapon| !weapon.bonuses.is_empty()),
        &|kind| kind.healing.is_some(),
        &|kind| kind.capturing.is_some(),
        &|kind| kind.garrison.is_some(),
        &|kind| kind.movement.flies,
        &|kind| !kind.modes.is_empty(),
        &|kind| kind.territory > 0.0,
    ];
    for (index, has_it) in mechanics.iter().enumerate() {
        let count = games.iter().filter(|rules| rules.kinds.iter().any(has_it)).count();
        assert!((5..190).contains(&count), "mechanic {index} is in {count} games");
    }
}

#[test]
fn any_map_and_teams_get_homes_with_their_deposits() {
    let passable = Grid::from_fn(200, 160, |cell| cell.x != 90 || (70..90).contains(&cell.y));
    for (teams, terrain) in [(&[0, 1, 0, 1][..], None), (&[0, 1, 2], Some(Terrain::from_grid(&passable)))] {
        let mut setup = Setup::new(5, 3);
        (setup.teams, setup.terrain) = (teams.iter().copied().map(TeamId).collect(), terrain);
        let arena = Arena::new(&setup).unwrap();
        let reached = within_reach(&arena);
        let centres: Vec<_> =
            reached.iter().filter(|unit| arena.rules().kind(unit.kind).territory > 0.0).collect();
        assert_eq!(centres.len(), teams.len());
        for (centre, name) in
            centres.iter().flat_map(|it| ["berries", "tree", "quarry", "metal_mine"].map(|name| (it, name)))
        {
            let is_near = |unit: &&Unit| unit.position.distance(centre.position) < 30.0;
            assert!(
                reached
                    .iter()
                    .copied()
                    .filter(is_near)
                    .any(|unit| arena.rules().kind(unit.kind).name == name)
            );
        }
    }
}

/// Plays `ticks` of random steps, most of them on what is near, so that many are legal.
fn bustle(arena: &mut Arena, random: &mut Random, ticks: Tick, mut check: impl FnMut(&Arena)) {
    let (kinds, upgrades) = (arena.rules().kinds.len(), arena.rules().upgrades.len());
    for _ in 0..ticks {
        for player in [BLUE, RED] {
            let seen = arena.observe(player).units;
            let mut steps = Vec::new();
            for unit in seen.iter().filter(|unit| unit.owner == Some(player)) {
                let others = (0..6).map(|_| &seen[random.below(seen.len())]).filter(|it| it.id != unit.id);
                let distance = |it: &&Unit| it.position.distance(unit.position);
                let other = others.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(unit);
                let (target, kind) = (other.id, KindId(random.below(kinds + 1)));
                let size = arena.rules().kind(unit.kind).footprint.radius();
                let action = match random.below(24) {
                    0 => Action::Move { to: other.position },
                    1 | 2 => Action::Attack { target },
                    3 => Action::Gather { deposit: target },
                    4 => Action::Produce { kind, at: Some(random.near(unit.position, 8.0 * size)) },
                    5 => Action::ProduceMany { kind, count: random.below(4) as u32 },
                    6 => Action::Research { upgrade: UpgradeId(random.below(upgrades + 1)) },
                    7 => Action::Repair { target },
                    8 => Action::Heal { target },
                    9 => Action::Capture { target },
                    10 => Action::Enter { host: target },
                    11 => Action::Leave,
                    _ => continue,
                };
                steps.push(Step::new(unit.id, action));
            }
            arena.submit(player, &steps);
        }
        arena.advance();
        check(arena);
    }
}

/// One of every kind that a player can have for each side, jumbled together by blue's home.
fn jumble(mut setup: Setup) -> Arena {
    setup.stock = Some(20_000);
    let mut arena = Arena::new(&setup).unwrap();
    let (home, rules) = (arena.units().next().unwrap().position, arena.rules().clone());
    for kind in rules.kinds.iter().filter(|kind| !kind.made_by.is_empty() && kind.site.on.is_empty()) {
        for owner in [BLUE, RED] {
            arena.place(&kind.name, Some(owner), home, 1).unwrap();
        }
    }
    arena
}

#[test]
fn random_play_keeps_sight_exact_and_bodies_apart_and_resumes_to_the_same_end() {
    for setup in setups(24).skip(5) {
        let (title, mut arena) = (title(&setup), jumble(setup));
        bustle(&mut arena, &mut Random(3), 300, |arena| {
            let seen = arena.observe(BLUE);
            if arena.tick() % 25 != 0 || arena.rules().walls_block_sight {
                return;
            }
            let rules = arena.rules().upgraded(&seen.upgrades);
            let footprint = |unit: &Unit| -> Footprint { rules.kind(unit.kind).footprint };
            let gap = |a: &Unit, b: &Unit| footprint(a).gap(a.position, footprint(b), b.position);
            let eyes: Vec<&Unit> = arena.units().filter(|it| it.owner == Some(BLUE) && !it.absent).collect();
            let is_seen = |unit: &&Unit| {
                let is_in_sight =
                    !rules.fog || eyes.iter().any(|eye| gap(eye, unit) <= rules.kind(eye.kind).sight);
                unit.owner == Some(BLUE) || (is_in_sight && !unit.absent)
            };
            assert!(
                arena.units().filter(is_seen).map(|it| it.id).eq(seen.units.iter().map(|it| it.id)),
                "{title}"
            );
            let walks =
                |unit: &&&Unit| rules.kind(unit.kind).is_mobile() && !rules.kind(unit.kind).movement.flies;
            let is_solid =
                |unit: &&Unit| !rules.kind(unit.kind).is_mobile() && !rules.kind(unit.kind).walkable;
            for walker in eyes.iter().filter(walks) {
                assert!(arena.units().filter(is_solid).all(|solid| gap(walker, solid) > -1e-9), "{title}");
            }
        });
        let mut resumed: Arena = serde_json::from_str(&serde_json::to_string(&arena).unwrap()).unwrap();
        let [first, second] = [&mut arena, &mut resumed].map(|arena| {
            bustle(arena, &mut Random(4), 100, |_| {});
            serde_json::to_string(arena).unwrap()
        });
        assert!(first == second, "{title}");
    }
}

/// A change to these changes every result recorded for game 5 or a generated game.
#[test]
fn blueprints_play_to_known_hashes() {
    let hashes = [Setup::new(5, 7), Setup::generated(7, 7)].map(|setup| {
        let mut arena = jumble(setup);
        bustle(&mut arena, &mut Random(7), 300, |_| {});
        format!("{:016x}", arena.state_hash())
    });
    assert_eq!(hashes, ["37cccf8662fc6b54", "ea5c6b865968e1db"]);
}

#[test]
fn a_blueprint_reads_back_as_it_is_written_and_as_windows_saves_it() {
    for blueprint in (0..30).map(Blueprint::generated).chain([Blueprint::default()]) {
        assert_eq!(Blueprint::from_toml(&blueprint.to_toml().unwrap()), Ok(blueprint));
    }
    let text =
        Blueprint::BUILT_IN.replace('\n', "  \r\n").replace("_by = [\"barracks\"]", "_By = [\"Barracks\"]");
    assert_eq!(Blueprint::from_toml(&format!("\u{feff}{text}\r\n\r\n")), Ok(Blueprint::default()));
}

#[test]
fn the_version_1_sample_opens() {
    let mut setup = Setup::new(5, 1);
    setup.read_rules(include_str!("../samples/blueprint-1.toml")).unwrap();
    let arena = Arena::new(&setup).unwrap();
    let count = |name| arena.units().filter(|unit| arena.rules().kind(unit.kind).name == name).count();
    assert_eq!((count("hall"), count("serf"), arena.stock(RED)), (2, 8, 100));
    assert!(arena.units().any(|unit| unit.amount == 200));
}

#[test]
fn faults_in_a_blueprint_are_named_with_their_lines() {
    let line_of = |text: &str| Blueprint::BUILT_IN.lines().position(|line| line.contains(text)).unwrap() + 1;
    for (good, bad, message) in [
        ("speed = 0.42", "sped = 0.42", format!("line {}", line_of("speed = 0.42"))),
        (
            "\"temple\"]",
            "\"shrine\"]",
            format!("line {}: none of the kinds is called \"shrine\"", line_of("\"temple\"]")),
        ),
        ("name = \"knight\"", "name = \"scout\"", "more than one of the kinds".into()),
        ("speed = 0.42", "speed = nan", "kind \"knight\": speed is NaN".into()),
        ("stat = \"territory\", add = 8", "stat = \"sight\", add = 80", "once upgraded".into()),
        ("version = 1", "version = 2\nnews = 1", "version is 2".into()),
    ] {
        let error =
            Blueprint::from_toml(&Blueprint::BUILT_IN.replacen(good, bad, 1)).unwrap_err().to_string();
        assert!(error.contains(&message), "{error}");
    }
    let mut setup = Setup::generated(1, 1);
    setup.game = 3;
    assert!(Arena::new(&setup).is_err());
    (setup.game, setup.rules_seed, setup.rule_book) = (5, None, Some(RuleBook::default()));
    assert!(Arena::new(&setup).is_err());
}

#[test]
fn mutated_blueprints_and_their_saves_never_panic() {
    let (mut random, small) = (Random(11), Blueprint::BUILT_IN.replace("[192, 192]", "[64, 48]"));
    let games = (0..200).filter_map(|seed| {
        let mut setup = Setup::new(5, seed);
        setup.blueprint = Some(Blueprint::from_toml(&mutated(&small, &mut random)).ok()?.into());
        setup.terrain = Some(Terrain::from_grid(&Grid::filled(64, 48, true)));
        bustle(&mut Arena::new(&setup).ok()?, &mut random, 20, |_| {});
        Some(())
    });
    assert!(games.count() > 80);

    let mut setup = Setup::scenario(5, &Grid::filled(16, 12, true));
    setup.stock = Some(5000);
    let mut arena = Arena::new(&setup).unwrap();
    for (kind, owner, count) in
        [("barracks", BLUE, 1), ("tower", RED, 1), ("archer", RED, 4), ("spearman", BLUE, 4)]
    {
        arena.place(kind, Some(owner), Point::new(5.0, 5.0), count).unwrap();
    }
    bustle(&mut arena, &mut random, 40, |_| {});
    let text = serde_json::to_string(&arena).unwrap();
    let games = (0..600).filter_map(|_| {
        bustle(&mut serde_json::from_str(&mutated(&text, &mut random)).ok()?, &mut random, 20, |_| {});
        Some(())
    });
    assert!(games.count() > 200);
}
