//! The mechanics of an ordinary RTS, on game 5's figures.

use fieldcraft_arena::{Blueprint, Terrain};
use fieldcraft_game::{Ground, GroundSpeed, Kind, MakerFate, Need, Population, Rules, Scaling, TeamId};
use fieldcraft_raster::Cell;

use crate::*;

/// An open field under game 5's rules as `change` leaves them, with a town centre for blue at (10.5, 10.5).
fn town_with(change: impl FnOnce(&mut Rules)) -> (Scene, UnitId) {
    let (mut setup, mut blueprint) = (field(5, false), Blueprint::default());
    change(blueprint.rules_mut());
    (setup.blueprint, setup.stock) = (Some(blueprint.into()), Some(1000));
    let mut scene = Scene::new(&setup);
    let centre = scene.put("town_centre", BLUE, 10.5, 10.5);
    (scene, centre)
}

fn town() -> (Scene, UnitId) {
    town_with(|_| {})
}

fn kind<'a>(rules: &'a mut Rules, name: &str) -> &'a mut Kind {
    rules.kinds.iter_mut().find(|kind| kind.name == name).unwrap()
}

impl Scene {
    fn build(&mut self, builder: UnitId, kind: &str, x: f64, y: f64) -> Result<UnitId, Reason> {
        let (kind, at) = (self.kind(kind), Point::new(x, y));
        self.attempt(builder, Action::Produce { kind, at: Some(at) })?;
        Ok(self.0.units().find(|unit| unit.kind == kind && unit.position == at).unwrap().id)
    }

    fn train(&mut self, maker: UnitId, kind: &str, count: u32) -> Result<(), Reason> {
        self.attempt(maker, Action::ProduceMany { kind: self.kind(kind), count })
    }

    fn research(&mut self, researcher: UnitId, name: &str) -> Result<(), Reason> {
        let upgrade = self.0.rules().all_upgrades().find(|(_, upgrade)| upgrade.name == name).unwrap().0;
        self.attempt(researcher, Action::Research { upgrade })
    }

    fn count(&self, kind: &str) -> usize {
        self.0.units().filter(|unit| unit.kind == self.kind(kind) && !unit.unfinished).count()
    }

    fn ticks_until(&mut self, is_done: impl Fn(&Self) -> bool) -> Tick {
        (1..5000).find(|_| (self.run(1), is_done(self)).1).expect("it happens")
    }

    fn health(&self, id: UnitId) -> u32 {
        self.0.unit(id).map_or(0, |unit| unit.hit_points)
    }
}

#[test]
fn a_load_fills_at_its_deposits_rate_and_goes_only_to_a_depot_that_takes_it() {
    let (mut scene, _) = town();
    let (tree, berries) = (scene.put("tree", None, 30.5, 10.5), scene.put("berries", None, 33.0, 10.0));
    let villager = scene.put("villager", BLUE, 32.0, 10.0);
    scene.put("granary", BLUE, 32.0, 7.5);
    scene.order(villager, Action::Gather { deposit: tree });
    assert_eq!(scene.ticks_until(|scene| scene.unit(villager).activity.is_none()), 108);
    assert_eq!((scene.unit(villager).amount, scene.unit(villager).carrying), (15, Some(1)));
    assert_eq!(scene.unit(tree).amount, 185);
    scene.order(villager, Action::Gather { deposit: berries });
    scene.run(50);
    assert_eq!(scene.0.stocks(BLUE), [1008, 1000, 1000, 1000], "the wood is dropped, and the food handed in");
}

#[test]
fn unloading_takes_its_time_and_some_gatherers_need_no_depot() {
    let (mut scene, _) = town_with(|rules| {
        kind(rules, "villager").gathering.as_mut().unwrap().unload_time = 6;
        kind(rules, "archer").gathering.as_mut().unwrap().straight_to_stock = true;
        kind(rules, "house").income = vec![0.0, 0.0, 0.0, 0.25];
    });
    let villager = scene.put("villager", BLUE, 14.0, 10.0);
    scene.0.set_amount(villager, 5);
    assert_eq!(scene.ticks_until(|scene| scene.0.stock(BLUE) == 1005), 7);
    let (quarry, archer) = (scene.put("quarry", None, 40.0, 30.0), scene.put("archer", BLUE, 42.0, 30.0));
    scene.put("house", BLUE, 20.0, 20.0);
    scene.order(archer, Action::Gather { deposit: quarry });
    scene.run(1000);
    assert_eq!(scene.0.stocks(BLUE), [1005, 1000, 1080, 1250]);
}

#[test]
fn game_is_killed_first_and_then_lies_still() {
    let (mut scene, _) = town();
    let (deer, villager) = (scene.put("deer", None, 30.0, 10.0), scene.put("villager", BLUE, 31.0, 10.0));
    assert_eq!(scene.attempt(villager, Action::Gather { deposit: deer }), Err(Reason::BadTarget));
    scene.order(villager, Action::Attack { target: deer });
    assert_eq!(scene.ticks_until(|scene| scene.health(deer) == 0), 31);
    assert_eq!(scene.attempt(villager, Action::Attack { target: deer }), Err(Reason::BadTarget));
    scene.order(villager, Action::Gather { deposit: deer });
    scene.run(200);
    assert_eq!((scene.unit(deer).position, scene.unit(deer).amount), (Point::new(30.0, 10.0), 135));
}

#[test]
fn a_field_is_walked_on_never_runs_out_and_yields_only_to_its_owner() {
    let (mut scene, _) = town();
    let (villager, thief) = (scene.put("villager", BLUE, 30.0, 10.0), scene.put("villager", RED, 31.0, 12.0));
    let field = scene.build(villager, "field", 30.5, 10.5).unwrap();
    scene.run(120);
    assert_eq!(scene.attempt(thief, Action::Gather { deposit: field }), Err(Reason::BadTarget));
    assert_eq!(scene.build(villager, "house", 32.0, 10.0), Err(Reason::SiteBlocked));
    scene.order(villager, Action::Gather { deposit: field });
    scene.run(50);
    assert_eq!((scene.unit(villager).amount, scene.unit(field).amount), (6, u32::MAX));
}

#[test]
fn a_crew_builds_as_fast_as_the_rules_say_and_friends_are_moved_off_the_site() {
    let (mut scene, _) = town();
    let crew = [19.0, 20.0, 21.0].map(|x| scene.put("villager", BLUE, x, 20.0));
    let house = scene.build(crew[0], "house", 20.0, 20.0).unwrap();
    crew[1..].iter().for_each(|&builder| scene.order(builder, Action::Repair { target: house }));
    let ticks = scene.ticks_until(|scene| !scene.unit(house).unfinished);
    assert_eq!(ticks, (160.0 / 3.0_f64.powf(0.7)).ceil() as Tick);
    assert_eq!(scene.health(house), 450);
    assert_eq!(scene.0.observe(BLUE).population, Some(Population::new(3, 30)));
    for builder in crew.map(|builder| scene.unit(builder)) {
        let offset = builder.position - Point::new(20.0, 20.0);
        assert!(offset.x.abs().max(offset.y.abs()) >= 1.875 && builder.activity.is_none());
    }
}

#[test]
fn a_maker_is_busy_freed_or_used_up() {
    for (fate, is_left) in [(MakerFate::Freed, true), (MakerFate::UsedUp, false)] {
        let (mut scene, _) = town_with(|rules| kind(rules, "house").maker = fate);
        let builder = scene.put("villager", BLUE, 18.0, 20.0);
        let house = scene.build(builder, "house", 20.0, 20.0).unwrap();
        scene.run(80);
        assert_eq!(scene.unit(house).progress, 0.5);
        assert_eq!(scene.0.unit(builder).is_some_and(|it| !it.absent && it.activity.is_none()), is_left);
        assert_eq!(scene.ticks_until(|scene| !scene.unit(house).unfinished), 80);
    }
    let (mut scene, centre) = town_with(|rules| {
        let (house, villager) = (rules.kind_named("house").unwrap(), rules.kind_named("villager").unwrap());
        (kind(rules, "barracks").maker, kind(rules, "barracks").made_by) = (MakerFate::UsedUp, vec![house]);
        (kind(rules, "scout").maker, kind(rules, "scout").made_by) = (MakerFate::UsedUp, vec![villager]);
        (kind(rules, "scout").siblings, kind(rules, "spearman").maker) = (1, MakerFate::Freed);
    });
    let (house, villager) = (scene.put("house", BLUE, 20.0, 20.0), scene.put("villager", BLUE, 30.0, 20.0));
    scene.order(house, Action::Produce { kind: scene.kind("barracks"), at: None });
    scene.order(villager, Action::Produce { kind: scene.kind("scout"), at: None });
    scene.train(centre, "spearman", 2).unwrap();
    assert!(scene.unit(centre).activity.is_none());
    scene.run(400);
    assert_eq!(
        [scene.unit(house).kind, scene.unit(villager).kind],
        ["barracks", "scout"].map(|it| scene.kind(it))
    );
    assert_eq!(["house", "villager", "scout", "spearman"].map(|name| scene.count(name)), [0, 0, 2, 2]);
}

#[test]
fn a_queue_gives_one_at_a_time_and_a_batch_all_at_once() {
    let (mut scene, centre) = town_with(|rules| kind(rules, "spearman").batch = Some(Scaling::new(9, 0.5)));
    assert_eq!(scene.train(centre, "villager", 6), Err(Reason::Unable));
    scene.train(centre, "villager", 3).unwrap();
    assert_eq!((scene.0.stock(BLUE), scene.0.observe(BLUE).population.unwrap().used), (850, 3));
    assert_eq!([1, 2, 3].map(|count| scene.ticks_until(|scene| scene.count("villager") == count)), [64; 3]);
    scene.train(centre, "spearman", 9).unwrap();
    assert_eq!((scene.ticks_until(|scene| scene.count("spearman") > 0), scene.count("spearman")), (288, 9));
    assert_eq!(scene.train(centre, "spearman", 9), Err(Reason::NoRoom), "12 of 20 are housed");
}

#[test]
fn phases_count_buildings_open_kinds_and_change_numbers() {
    let (mut scene, centre) = town_with(|rules| {
        rules.upgrades[2].requires = vec![Need::Without(UpgradeId(3))];
        rules.upgrades[3].requires = vec![Need::Without(UpgradeId(2))];
    });
    let villager = scene.put("villager", BLUE, 30.0, 30.0);
    let [store, granary, ..] = [("storehouse", 20.0), ("granary", 24.0), ("house", 28.0)]
        .map(|(name, x)| scene.put(name, BLUE, x, 3.0));
    assert_eq!(scene.research(centre, "town_phase"), Err(Reason::NeedsMissing));
    assert_eq!(scene.build(villager, "forge", 32.5, 30.5), Err(Reason::NeedsMissing));
    let house = scene.put("house", BLUE, 32.0, 3.0);
    scene.research(centre, "town_phase").unwrap();
    scene.research(store, "axes").unwrap();
    assert_eq!(scene.research(granary, "ploughs"), Err(Reason::NeedsMissing), "it must choose one");
    scene.run(320);
    let forge = scene.build(villager, "forge", 32.5, 30.5).unwrap();
    scene.run(320);
    scene.research(forge, "masonry").unwrap();
    let tree = scene.put("tree", None, 28.5, 30.5);
    scene.order(villager, Action::Gather { deposit: tree });
    assert_eq!(scene.ticks_until(|scene| scene.unit(villager).amount == 15), 86);
    scene.run(320);
    assert_eq!(scene.health(house), 563);
}

#[test]
fn sites_keep_to_territory_spacing_limits_and_what_they_stand_on() {
    let (mut scene, _) = town_with(|rules| {
        kind(rules, "tower").limit.as_mut().unwrap().most = 2;
        kind(rules, "granary").site.on = vec![rules.kind_named("quarry").unwrap()];
    });
    let [near, far, third] =
        [(24.0, 20.0), (58.0, 40.0), (40.0, 20.0)].map(|(x, y)| scene.put("villager", BLUE, x, y));
    assert_eq!(scene.build(far, "house", 60.0, 40.0), Err(Reason::BadSite));
    scene.build(far, "storehouse", 60.0, 40.0).unwrap();
    scene.put("tower", BLUE, 20.5, 20.5);
    assert_eq!(scene.build(near, "tower", 25.5, 20.5), Err(Reason::BadSite));
    scene.build(third, "tower", 41.5, 20.5).unwrap();
    assert_eq!(scene.build(near, "tower", 25.5, 20.5), Err(Reason::NoRoom));
    assert_eq!(scene.build(near, "granary", 26.0, 20.0), Err(Reason::BadSite));
    scene.put("quarry", None, 26.0, 20.0);
    scene.build(near, "granary", 26.0, 20.0).unwrap();
}

#[test]
fn an_unseen_border_is_not_told_until_it_is_seen() {
    let cell = Cell::new(45, 10);
    let told = |scene: &Scene| scene.0.observe(BLUE).territory.iter().rfind(|it| it.0 == cell).map(|it| it.1);
    let ((mut scene, _), (mut alone, _)) = (town(), town());
    scene.put("town_centre", RED, 58.5, 10.5);
    assert_eq!(told(&scene), Some(Some(BLUE)));
    for _ in 0..20 {
        assert_eq!(scene.0.observe(BLUE), alone.0.observe(BLUE));
        scene.run(1);
        alone.run(1);
    }
    scene.put("villager", BLUE, 40.0, 10.0);
    assert!(scene.ticks_until(|scene| told(scene) == Some(Some(RED))) <= 8);
}

#[test]
fn armour_bonuses_and_misses_give_the_seams_damage() {
    for (attacker, target) in
        [("spearman", "knight"), ("archer", "ram"), ("archer", "griffin"), ("ram", "house")]
    {
        let (mut scene, _) = town_with(|rules| kind(rules, target).hit_points = 1_000_000);
        let (shooter, victim) = (scene.put(attacker, BLUE, 30.0, 30.0), scene.kind(target));
        let rules = scene.0.rules().clone();
        let (shooter_kind, victim) = (rules.kind(scene.kind(attacker)), rules.kind(victim));
        let x = 30.25 + shooter_kind.footprint.half_size().x + victim.footprint.half_size().x;
        let target = scene.put(target, RED, x, 30.0);
        scene.put("barracks", RED, 55.0, 40.0);
        scene.order(shooter, Action::Attack { target });
        scene.run(9600);
        let expected = rules.best_weapon(shooter_kind, None, victim).unwrap().1 * 9600.0;
        let lost = f64::from(1_000_000 - scene.health(target));
        assert!((lost / expected - 1.0).abs() < 0.03, "{attacker}: {lost} for {expected}");
    }
}

#[test]
fn the_best_weapon_in_range_is_used_on_what_it_can_hit_and_lands_after_its_delay() {
    let (mut scene, _) = town_with(|rules| {
        let mut javelin = fieldcraft_game::Weapon::new(1, 8, 5.0);
        (javelin.delay, javelin.spares) = (3, kind(rules, "griffin").classes[..1].to_vec());
        kind(rules, "spearman").other_weapons.push(javelin);
    });
    let spearman = scene.put("spearman", BLUE, 30.0, 30.0);
    let [near, far, griffin] = [("villager", 31.0), ("villager", 34.0), ("griffin", 30.0)]
        .map(|(it, x)| scene.put(it, RED, x, 30.0));
    assert_eq!(scene.attempt(spearman, Action::Attack { target: griffin }), Err(Reason::BadTarget));
    scene.order(spearman, Action::Attack { target: far });
    assert_eq!(scene.ticks_until(|scene| scene.health(far) == 34), 4);
    scene.order(spearman, Action::Attack { target: near });
    scene.run(5);
    assert_eq!(scene.health(near), 28);
}

#[test]
fn a_garrison_hides_heals_and_arms_its_host_and_comes_out_when_it_falls() {
    let (mut scene, _) = town_with(|rules| kind(rules, "tower").garrison.as_mut().unwrap().capacity = 2);
    let tower = scene.put("tower", BLUE, 30.5, 30.5);
    let guests = [29.75, 30.5, 31.25].map(|y| scene.put("villager", BLUE, 29.0, y));
    let raider = scene.put("archer", RED, 24.0, 30.0);
    scene.order(raider, Action::Attack { target: guests[0] });
    scene.ticks_until(|scene| scene.health(guests[0]) < 35);
    let entered = guests.map(|guest| scene.attempt(guest, Action::Enter { host: tower }));
    assert_eq!(entered, [Ok(()), Ok(()), Err(Reason::NoRoom)]);
    scene.order(tower, Action::Attack { target: raider });
    scene.run(1);
    assert_eq!(scene.health(raider), (50.0_f64 - 14.0 * 0.9 * 1.6).ceil() as u32);
    assert!(scene.0.observe(RED).unit(guests[0]).is_none());
    assert_eq!(scene.attempt(guests[0], go(5.0, 5.0)), Err(Reason::Busy));
    scene.order(tower, Action::Stop);
    scene.run(200);
    scene.order(guests[1], Action::Leave);
    assert_eq!(guests.map(|guest| scene.unit(guest).inside), [Some(tower), None, None]);
    scene.0.remove(tower);
    assert_eq!((scene.unit(guests[0]).absent, scene.health(guests[0])), (false, 35));
}

#[test]
fn healers_and_menders_work_until_the_target_is_whole_and_repair_is_paid_for() {
    let (mut scene, _) = town_with(|rules| kind(rules, "house").repair.as_mut().unwrap().cost = vec![0, 45]);
    let (house, villager) = (scene.put("house", BLUE, 30.0, 30.0), scene.put("villager", BLUE, 32.0, 30.0));
    let (healer, ram) = (scene.put("healer", BLUE, 36.0, 30.0), scene.put("ram", RED, 27.5, 30.0));
    let swordsman = scene.put("swordsman", RED, 33.0, 30.0);
    scene.order(ram, Action::Attack { target: house });
    scene.order(swordsman, Action::Attack { target: villager });
    scene.run(1);
    [ram, swordsman].into_iter().for_each(|enemy| scene.order(enemy, Action::Stop));
    assert_eq!(scene.attempt(healer, Action::Heal { target: house }), Err(Reason::BadTarget));
    scene.order(healer, Action::Heal { target: villager });
    scene.order(villager, Action::Repair { target: house });
    assert_eq!(scene.ticks_until(|scene| scene.unit(healer).activity.is_none()), 22);
    assert_eq!(scene.ticks_until(|scene| scene.unit(villager).activity.is_none()) + 22, 79);
    assert_eq!([scene.health(house), scene.health(villager)], [450, 35]);
    assert!((988..=989).contains(&scene.0.stocks(BLUE)[1]));
}

#[test]
fn capturing_the_last_stronghold_wins() {
    let (mut scene, _) = town();
    let barracks = scene.put("barracks", RED, 40.0, 30.0);
    scene.put("house", RED, 55.0, 40.0);
    for y in 28..32 {
        let swordsman = scene.put("swordsman", BLUE, 43.0, y.into());
        scene.order(swordsman, Action::Capture { target: barracks });
    }
    let ticks = scene.ticks_until(|scene| scene.unit(barracks).owner == Some(BLUE));
    assert_eq!(ticks, 1091, "1200 points, at 1.6 a tick less 0.5");
    assert_eq!(scene.0.outcome().map(|it| (it.winner, it.conquest)), Some((Some(TeamId(0)), true)));
    let resumed: Arena = serde_json::from_str(&serde_json::to_string(&scene.0).unwrap()).unwrap();
    assert_eq!(resumed.state_hash(), scene.0.state_hash());
}

#[test]
fn terrain_slows_or_bars_each_kind_as_the_rules_say_and_fliers_pass_over_all() {
    let (mut setup, mut blueprint) = (field(5, false), Blueprint::default());
    let speeds =
        [(Ground::Open, 0.0), (Ground::Terrain(1), 1.0)].map(|(on, share)| GroundSpeed::new(on, share));
    kind(blueprint.rules_mut(), "ram").movement.speeds = speeds.to_vec();
    setup.blueprint = Some(blueprint.into());
    setup.terrain = Some(Terrain::try_from(vec!["....aaaa....bbbbbbbb..##....".to_owned(); 12]).unwrap());
    let mut scene = Scene::new(&setup);
    let units = [("villager", 1.0, 1.0), ("ram", 14.0, 5.0), ("griffin", 1.0, 9.0)];
    let units = units.map(|(name, x, y)| scene.put(name, BLUE, x, y));
    scene.put("tree", None, 9.5, 9.5);
    units.into_iter().for_each(|unit| scene.order(unit, go(26.0, scene.unit(unit).position.y)));
    assert_eq!(scene.ticks_until(|scene| scene.unit(units[0]).position.x >= 7.5), 10 + 32);
    scene.run(100);
    assert_eq!(units.map(|unit| scene.unit(unit).position.x.floor()), [11.0, 18.0, 26.0]);
}

#[test]
fn two_crowds_of_friends_pass_in_a_gap_and_then_spread_out_but_enemies_block() {
    let mut setup = Setup::scenario(5, &Grid::from_fn(64, 48, |cell| cell.x != 30 || cell.y == 24));
    setup.fog = Some(false);
    let mut scene = Scene::new(&setup);
    let crowds =
        [15.0, 45.0].map(|x| scene.0.place("spearman", Some(BLUE), Point::new(x, 24.0), 100).unwrap());
    let mut routes: Vec<(UnitId, Vec<f64>)> = crowds[0].iter().map(|&it| (it, vec![45.0, 25.0])).collect();
    routes.extend(crowds[1].iter().map(|&unit| (unit, vec![15.0, 35.0])));
    while routes.iter().any(|(_, stops)| !stops.is_empty()) {
        assert!(scene.0.tick() < 100);
        for (unit, stops) in &mut routes {
            if let Some(x) = scene.unit(*unit).activity.is_none().then(|| stops.pop()).flatten() {
                scene.order(*unit, go(x, 24.0));
            }
        }
        scene.run(1);
    }
    scene.run(1200);
    let spots: Vec<Point> = crowds[0].iter().map(|&unit| scene.unit(unit).position).collect();
    let is_alone = |at: &&Point| spots.iter().filter(|other| other.distance(**at) < 0.5).count() == 1;
    assert!(spots.iter().all(|at| at.x > 38.0) && spots.iter().filter(is_alone).count() > 90);
    let (guard, walker) = (scene.put("spearman", RED, 30.0, 24.0), scene.put("scout", BLUE, 27.0, 24.0));
    scene.order(walker, go(34.0, 24.0));
    scene.run(40);
    assert!(scene.unit(walker).position.x < scene.unit(guard).position.x);
}

#[test]
fn what_decays_goes_to_whoever_has_an_anchor_by_it_or_else_to_nobody() {
    let (mut scene, _) = town_with(|rules| kind(rules, "house").capture_points.as_mut().unwrap().decay = 5.5);
    scene.put("barracks", RED, 58.0, 10.0);
    let [kept, taken, lost] = [(BLUE, 20.0, 10.0), (RED, 20.0, 20.0), (RED, 55.0, 40.0)]
        .map(|(owner, x, y)| scene.put("house", owner, x, y));
    let ticks = scene.ticks_until(|scene| scene.unit(taken).owner == Some(BLUE));
    assert_eq!(ticks, 90, "450 points, at 5.5 a tick less 0.5");
    scene.run(200);
    assert_eq!([kept, taken, lost].map(|id| scene.unit(id).owner), [Some(BLUE), Some(BLUE), None]);
    assert_eq!([kept, taken].map(|id| scene.unit(id).captured), [0.0; 2]);
}
