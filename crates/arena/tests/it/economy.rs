use crate::*;

fn mine_with_five_workers() -> (Scene, UnitId, [UnitId; 5]) {
    let mut scene = Scene::new(&field(3, false));
    let deposit = scene.put("minerals", None, 20.0, 20.0);
    let spots = [(21.5, 20.0), (18.5, 20.0), (20.0, 21.5), (20.0, 18.5), (21.0, 21.0)];
    let workers = spots.map(|(x, y)| scene.put("worker", BLUE, x, y));
    workers.iter().for_each(|&worker| scene.order(worker, Action::Gather { deposit }));
    (scene, deposit, workers)
}

#[test]
fn four_mine_at_once_and_the_fifth_waits() {
    let (mut scene, deposit, workers) = mine_with_five_workers();
    scene.run(39);
    assert_eq!(workers.map(|id| scene.unit(id).amount), [9, 9, 9, 9, 0]);
    scene.order(workers[0], Action::Gather { deposit });
    scene.run(5);
    assert_eq!(workers.map(|id| scene.unit(id).amount), [10, 10, 10, 10, 1]);
    assert_eq!(scene.unit(deposit).amount, 1500 - 41);
    assert_eq!(scene.attempt(workers[0], Action::Gather { deposit }), Err(Reason::Unable));
}

#[test]
fn a_patch_gives_exactly_what_it_holds_and_disappears() {
    let (mut scene, deposit, workers) = mine_with_five_workers();
    scene.0.set_amount(deposit, 6);
    scene.run(8);
    assert_eq!(workers.map(|id| scene.unit(id).amount), [2, 2, 1, 1, 0]);
    assert!(scene.0.unit(deposit).is_none() && workers.iter().all(|&id| scene.unit(id).activity.is_none()));
}

#[test]
fn a_load_is_handed_in_within_reach_of_a_centre() {
    let mut scene = Scene::new(&field(1, false));
    scene.put("control_centre", BLUE, 10.0, 10.0);
    let worker = scene.put("worker", BLUE, 15.5, 10.0);
    scene.0.set_amount(worker, 10);
    scene.order(worker, go(14.5, 10.0));
    scene.run(1);
    assert_eq!(scene.0.scores(), [0]);
    scene.run(1);
    assert_eq!((scene.0.scores(), scene.0.stock(BLUE)), (vec![10], 10));
}

fn begin_barracks() -> (Scene, UnitId, UnitId) {
    let mut scene = Scene::new(&field(3, false));
    let worker = scene.put("worker", BLUE, 25.5, 20.0);
    let build = |kind, x| Action::Produce { kind, at: Some(Point::new(x, 20.0)) };
    let barracks = scene.kind("barracks");
    assert_eq!(scene.attempt(worker, build(barracks, 30.0)), Err(Reason::NeedsMissing));
    scene.put("control_centre", BLUE, 18.0, 20.0);
    assert_eq!(scene.attempt(worker, build(barracks, 30.0)), Err(Reason::CannotPay));
    scene.0.set_stock(BLUE, 500);
    assert_eq!(scene.attempt(worker, build(barracks, 31.0)), Err(Reason::OutOfReach));
    assert_eq!(scene.attempt(worker, build(barracks, 24.0)), Err(Reason::SiteBlocked));
    scene.order(worker, build(barracks, 30.0));
    let site = scene.0.units().find(|unit| unit.unfinished).unwrap().id;
    (scene, worker, site)
}

#[test]
fn a_builder_is_away_until_the_building_stands_and_it_then_trains_one_at_a_time() {
    let (mut scene, worker, site) = begin_barracks();
    let train = Action::Produce { kind: scene.kind("marine"), at: None };
    scene.run(239);
    assert_eq!(
        [scene.attempt(worker, Action::Stop), scene.attempt(site, train.clone())],
        [Err(Reason::Busy); 2]
    );
    scene.run(1);
    assert!(!scene.unit(worker).absent && !scene.unit(site).unfinished);
    assert_eq!(scene.unit(worker).position, Point::new(25.625, 16.625), "the top left corner");
    scene.order(site, train.clone());
    scene.run(79);
    assert_eq!(scene.attempt(site, train), Err(Reason::Busy));
    assert_eq!(scene.0.units().count(), 3);
    scene.run(1);
    assert_eq!((scene.0.units().count(), scene.0.stock(BLUE)), (4, 50));
}

#[test]
fn a_destroyed_site_lets_its_worker_out_and_a_removed_worker_takes_its_site() {
    let (mut scene, worker, site) = begin_barracks();
    let mut other = Scene(scene.0.clone());
    scene.0.remove(site);
    scene.run(1);
    scene.order(worker, go(40.0, 20.0));
    other.0.remove(worker);
    assert!(other.0.unit(site).is_none());
}

#[test]
fn research_exists_under_cover_and_adds_damage() {
    assert!(Arena::new(&field(3, false)).unwrap().rules().upgrades.is_empty());
    let mut setup = field(3, false);
    (setup.cover, setup.stock) = (true, Some(1000));
    let mut scene = Scene::new(&setup);
    let academies = [scene.put("academy", BLUE, 10.0, 10.0), scene.put("academy", BLUE, 20.0, 10.0)];
    let (marine, target) = (scene.put("marine", BLUE, 40.0, 30.0), scene.put("barracks", RED, 48.0, 30.0));
    let research = |index| Action::Research { upgrade: UpgradeId(index) };
    assert_eq!(scene.attempt(academies[0], research(1)), Err(Reason::NeedsMissing));
    scene.order(academies[0], research(0));
    assert_eq!(scene.attempt(academies[1], research(0)), Err(Reason::Unable));
    scene.run(320);
    assert_eq!(scene.0.observe(BLUE).upgrades, [UpgradeId(0)]);
    scene.order(marine, Action::Attack { target });
    scene.run(160);
    assert!((141..=180).contains(&(1000 - scene.unit(target).hit_points)));
}

#[test]
fn the_bound_fills_the_nearest_patches_first() {
    // Walks of 80, 120 and 160 points cost 8, 10 and 12 worker-ticks a mineral: 4800 + 4800 + 800.
    let mut setup = field(1, false);
    let piece = |kind, owner, x, y| fieldcraft_arena::Piece::new(kind, owner, Point::new(x, y), 1);
    let mut pieces = vec![piece("control_centre", Some(BLUE), 30.0, 20.0)];
    pieces
        .extend([(46.125, 20.0), (8.875, 20.0), (30.0, 46.125)].map(|(x, y)| piece("minerals", None, x, y)));
    for step in 0..10 {
        pieces.extend([15.75, 24.25].map(|y| piece("worker", Some(BLUE), 26.5 + 0.75 * f64::from(step), y)));
    }
    setup.pieces = Some(pieces);
    assert_eq!(Arena::new(&setup).unwrap().bound(), Some(10_400));
}

#[test]
fn the_bound_walks_round_hills() {
    let mut setup = field(1, true);
    let piece = |kind, owner, x, y| fieldcraft_arena::Piece::new(kind, owner, Point::new(x, y), 1);
    setup.pieces = Some(vec![
        piece("control_centre", Some(BLUE), 20.0, 20.0),
        piece("worker", Some(BLUE), 24.25, 20.0),
        piece("minerals", None, 40.0, 20.0),
    ]);
    let walk = 5.625f64.hypot(15.625) + 1.0 + 9.5f64.hypot(19.5) - 2.25;
    let expected = 4800.0 / (4.0 + 0.2 * (walk / 0.5).ceil());
    assert_eq!(Arena::new(&setup).unwrap().bound(), Some(expected as u64));
}
