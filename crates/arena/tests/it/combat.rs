use fieldcraft_game::TeamId;

use crate::*;

#[test]
fn an_attack_repeats_each_cooldown_and_fires_on_the_move() {
    let mut scene = Scene::new(&field(4, false));
    let (marine, target) = (scene.put("marine", BLUE, 5.0, 5.0), scene.put("barracks", RED, 12.0, 12.0));
    scene.order(marine, Action::Attack { target });
    scene.order(marine, go(20.0, 5.0));
    assert_eq!(scene.attempt(marine, go(1.0, 5.0)), Err(Reason::SecondStep));
    let fired: Vec<Tick> = (0..20).filter(|_| (scene.run(1), !scene.0.shots().is_empty()).1).collect();
    assert_eq!(fired, [0, 8, 16]);
    assert_eq!(scene.unit(marine).position.x, 12.5);
    assert!((979..=985).contains(&scene.unit(target).hit_points));
}

#[test]
fn range_is_measured_edge_to_edge() {
    for (x, is_hit) in [(14.0, true), (14.125, false)] {
        let mut scene = Scene::new(&field(4, false));
        let (marine, target) = (scene.put("marine", BLUE, 5.0, 5.0), scene.put("marine", RED, x, 5.0));
        scene.order(marine, Action::Attack { target });
        scene.run(1);
        assert_eq!(scene.unit(target).hit_points < 40, is_hit);
    }
}

#[test]
fn shots_land_together_so_a_duel_can_be_drawn() {
    let mut setup = field(4, false);
    let text = fieldcraft_arena::RuleBook::BUILT_IN.replace("damage = [5, 7]", "damage = [40, 40]");
    setup.rule_book = Some(fieldcraft_arena::RuleBook::from_toml(&text).unwrap());
    let mut scene = Scene::new(&setup);
    let (blue, red) = (scene.put("marine", BLUE, 5.0, 5.0), scene.put("marine", RED, 9.0, 5.0));
    scene.order(blue, Action::Attack { target: red });
    scene.order(red, Action::Attack { target: blue });
    scene.run(1);
    assert_eq!((scene.0.outcome().unwrap().winner, scene.0.scores()), (None, vec![1, 1]));
}

#[test]
fn a_sieged_tank_stands_still_and_splashes_friends_too() {
    let mut scene = Scene::new(&field(4, false));
    let tank = scene.put("tank", BLUE, 5.0, 5.0);
    let (near, target) = (scene.put("tank", RED, 5.0, 9.0), scene.put("marine", RED, 24.0, 5.0));
    let (friend, bystander) = (scene.put("marine", BLUE, 24.0, 7.375), scene.put("marine", RED, 24.0, 2.5));
    scene.order(tank, Action::SwitchMode { mode: Some(0) });
    scene.run(15);
    assert_eq!(scene.attempt(tank, Action::Attack { target }), Err(Reason::Busy));
    scene.run(1);
    assert_eq!(scene.attempt(tank, go(9.0, 5.0)), Err(Reason::Unable));
    scene.order(tank, Action::Attack { target: near });
    scene.run(1);
    assert_eq!(scene.unit(near).hit_points, 150, "it is inside the least range");
    scene.order(tank, Action::Attack { target });
    scene.run(1);
    assert_eq!([target, friend, bystander].map(|id| scene.0.unit(id).is_some()), [false, false, true]);
    assert_eq!(scene.0.scores(), [1, 1]);
}

#[test]
fn siege_is_off_in_game_2_and_needs_a_bay_in_game_3() {
    for (game, reason) in [(2, Reason::Unable), (3, Reason::NeedsMissing)] {
        let mut scene = Scene::new(&field(game, false));
        let tank = scene.put("tank", BLUE, 5.0, 5.0);
        assert_eq!(scene.attempt(tank, Action::SwitchMode { mode: Some(0) }), Err(reason));
        scene.put("mechanisation_bay", BLUE, 20.0, 20.0);
        assert_eq!(scene.attempt(tank, Action::SwitchMode { mode: Some(0) }).is_ok(), game == 3);
    }
}

#[test]
fn hills_stop_shots_only_under_cover() {
    for cover in [false, true] {
        let mut setup = field(4, true);
        setup.cover = cover;
        let mut scene = Scene::new(&setup);
        let (tank, target) = (scene.put("tank", BLUE, 26.0, 5.0), scene.put("tank", RED, 34.0, 5.0));
        scene.put("worker", BLUE, 38.0, 5.0);
        scene.order(tank, Action::Attack { target });
        scene.run(1);
        assert_eq!(scene.unit(target).hit_points == 150, cover);
    }
}

#[test]
fn allies_cannot_be_attacked_and_win_together() {
    let mut setup = field(4, false);
    setup.teams = [0, 1, 1].map(TeamId).to_vec();
    let mut scene = Scene::new(&setup);
    let (victim, tank) = (scene.put("marine", BLUE, 5.0, 5.0), scene.put("tank", RED, 9.0, 5.0));
    let (ally, sheep) = (scene.put("marine", PlayerId(2), 9.0, 9.0), scene.put("sheep", None, 15.0, 9.0));
    for target in [ally, sheep, tank] {
        assert_eq!(scene.attempt(tank, Action::Attack { target }), Err(Reason::BadTarget));
    }
    assert_eq!(scene.0.submit(BLUE, &[Step::new(tank, Action::Stop)])[0].reason, Reason::NotYours);
    scene.order(tank, Action::Attack { target: victim });
    scene.run(30);
    assert_eq!(scene.0.outcome().unwrap().winner, Some(TeamId(1)));
    assert_eq!(scene.0.illegal_orders(), [1, 3, 0]);
}

#[test]
fn a_tie_in_game_2_goes_to_the_earlier_last_kill() {
    let mut setup = field(2, false);
    setup.time_limit = Some(900);
    let mut scene = Scene::new(&setup);
    let mut duels = Vec::new();
    for (owner, enemy, y) in [(BLUE, RED, 8.0), (RED, BLUE, 38.0)] {
        scene.put("academy", enemy, 50.0, y);
        duels.push((scene.put("tank", owner, 5.0, y), scene.put("academy", enemy, 15.0, y)));
    }
    for &(tank, target) in duels.iter().rev() {
        scene.order(tank, Action::Attack { target });
        scene.run(200);
    }
    scene.run(500);
    let outcome = scene.0.outcome().unwrap();
    assert_eq!((scene.0.scores(), outcome.winner, outcome.conquest), (vec![1, 1], Some(TeamId(1)), false));
}
