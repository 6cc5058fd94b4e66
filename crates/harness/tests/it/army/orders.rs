use fieldcraft_tactics::Orders;

use super::*;

fn give(battle: &mut Battle, groups: &str) {
    let orders = Orders::from_toml(&format!("version = 1\n{groups}")).unwrap();
    battle.0.brain_mut(BLUE).unwrap().give_orders(orders).unwrap();
}

/// An AI that does nothing of its own accord.
fn obedient(setup: &Setup) -> Battle {
    Battle::new(setup, "fieldcraft:motivations=off")
}

fn attack_on_the_pass(groups: &str) -> Battle {
    let troops = [pass_guard(18), vec![(BLUE, 24, "tank", [15.0, 48.0])]].concat();
    let mut battle = obedient(&setup(2, (120, 96), three_passes, &troops));
    give(&mut battle, groups);
    battle.order_red(hold_posts);
    battle.play_to(1500);
    battle
}

#[test]
fn three_groups_lose_by_one_pass_and_win_on_three_axes_with_a_common_hour() {
    let shortest = attack_on_the_pass(
        r#"groups = [
            { name = "north", units = 8, task = "seize", objective = [80, 48] },
            { name = "centre", units = 8, task = "seize", objective = [80, 48] },
            { name = "south", units = 8, task = "seize", objective = [80, 48] },
        ]"#,
    );
    assert_eq!(shortest.winner(), Some(RED), "{}", shortest.journal());
    let converging = attack_on_the_pass(
        r#"groups = [
            { name = "north", units = 8, task = "seize", objective = [80, 48], axis = [[40, 20], [58, 14], [80, 22]] },
            { name = "centre", units = 8, task = "seize", objective = [80, 48], with = "north" },
            { name = "south", units = 8, task = "seize", objective = [80, 48], axis = [[40, 76], [58, 81], [80, 74]], with = "north" },
        ]"#,
    );
    assert_eq!(converging.winner(), Some(BLUE), "{}", converging.journal());
    assert_eq!(
        converging.decisions("charge").iter().map(|note| note.tick).collect::<Vec<_>>(),
        [converging.decisions("charge")[0].tick; 3]
    );
}

const DETOUR: &str = r#"
    groups = [{ name = "main", units = 6, task = "seize", objective = [100, 48] }]
    contingencies = [{ group = "main", if_held = [66, 48], axis = [[40, 20], [58, 14], [90, 14]] }]"#;

#[test]
fn a_contingency_applies_once_the_enemy_is_found_and_not_before() {
    for (is_held, pass) in [(false, 48.0), (true, 14.0)] {
        let troops = [(BLUE, 6, "tank", [8.0, 48.0]), (RED, 1, "control_centre", [100.0, 48.0])];
        let mut battle = obedient(&setup(2, (120, 96), three_passes, &troops));
        give(&mut battle, DETOUR);
        battle.play_to(40);
        if is_held {
            battle.place((RED, 8, "tank", [68.0, 48.0]));
        }
        assert!(
            battle.play_until(600, |battle| battle.tanks(BLUE).iter().any(|tank| tank.position.x > 58.0))
        );
        assert!(
            battle.tanks(BLUE).iter().all(|tank| (tank.position.y - pass).abs() < 16.0),
            "{}",
            battle.journal()
        );
        assert_eq!(battle.has_decided("contingency"), is_held);
        battle.play_to(1500);
        assert_eq!(battle.winner(), Some(BLUE), "{}", battle.journal());
    }
}

#[test]
fn a_supporting_group_takes_the_objective_when_the_main_one_is_lost() {
    let troops = [
        (BLUE, 2, "tank", [8.0, 8.0]),
        (BLUE, 4, "tank", [8.0, 32.0]),
        (RED, 1, "tank", [70.0, 20.0]),
        (RED, 1, "control_centre", [114.0, 6.0]),
    ];
    let mut battle = obedient(&setup(2, (120, 40), |_| false, &troops));
    give(
        &mut battle,
        r#"groups = [
            { name = "main", units = 2, at = [8, 8], task = "seize", objective = [70, 20] },
            { name = "cover", units = 4, at = [8, 32], task = "feint", supports = "main" },
        ]"#,
    );
    battle.play_to(20);
    let main: Vec<_> =
        battle.tanks(BLUE).iter().filter(|tank| tank.position.y < 20.0).map(|tank| tank.id).collect();
    assert!(main.into_iter().all(|tank| battle.0.arena_mut().remove(tank)));
    assert!(battle.play_until(900, |battle| battle.has_decided("end")), "{}", battle.journal());
    battle.assert_decided("take_over");
    assert!(battle.tanks(RED).is_empty());
}

#[test]
fn standing_tasks_are_taken_up_by_their_hour_and_kept() {
    let troops = [(BLUE, 12, "tank", [10.0, 48.0]), (RED, 1, "control_centre", [110.0, 88.0])];
    let mut battle = obedient(&setup(2, (120, 96), three_passes, &troops));
    give(
        &mut battle,
        r#"groups = [
            { name = "guard", units = 4, task = "hold", objective = [30, 10], in_position_at = 400 },
            { name = "eyes", units = 2, task = "screen", objective = [58, 81] },
            { name = "trap", units = 6, task = "ambush", objective = [58, 48] },
        ]"#,
    );
    let near = |battle: &Battle, at: [f64; 2], distance: f64| {
        battle.tanks(BLUE).iter().filter(|tank| tank.position.distance(at.into()) < distance).count()
    };
    battle.play_to(200);
    assert_eq!(near(&battle, [30.0, 10.0], 6.0), 0);
    battle.play_to(400);
    assert_eq!((near(&battle, [30.0, 10.0], 6.0), near(&battle, [58.0, 48.0], 18.0)), (4, 6));
    battle.place((RED, 1, "tank", [72.0, 81.0]));
    battle.play_to(430);
    battle.assert_decided("warn");
}

#[test]
fn orders_off_the_map_are_refused() {
    let mut battle = obedient(&setup(2, (40, 40), |_| false, &[(BLUE, 1, "tank", [8.0, 8.0])]));
    let text = "version = 1\ngroups = [{ name = \"far\", units = 1, task = \"hold\", objective = [400, 8] }]";
    let error = battle.0.brain_mut(BLUE).unwrap().give_orders(Orders::from_toml(text).unwrap()).unwrap_err();
    assert!(error.to_string().contains("off the map"), "{error}");
}

#[test]
fn groups_keep_the_members_that_they_name_however_they_are_mixed() {
    let mut battle = obedient(&setup(
        2,
        (120, 96),
        |_| false,
        &[(BLUE, 8, "tank", [60.0, 48.0]), (RED, 1, "tank", [3.0, 3.0])],
    ));
    let ids: Vec<u64> = battle.tanks(BLUE).iter().map(|unit| unit.id.0).collect();
    let [odd, even] = [0, 1].map(|first| ids.iter().skip(first).step_by(2).copied().collect::<Vec<_>>());
    let orders = |east: u32| {
        format!(
            r#"groups = [
                {{ name = "odd", units = 4, members = {odd:?}, task = "hold", objective = [60, 80] }},
                {{ name = "even", units = 4, members = {even:?}, task = "hold", objective = [{east}, 20] }},
            ]"#
        )
    };
    give(&mut battle, &orders(60));
    battle.play_to(20);
    give(&mut battle, &orders(100));
    battle.play_to(600);
    for unit in battle.tanks(BLUE) {
        let post = if odd.contains(&unit.id.0) { [60.0, 80.0] } else { [100.0, 20.0] };
        assert!(unit.position.distance(post.into()) < 10.0, "{unit:?}\n{}", battle.journal());
    }
    assert_eq!(battle.journal().matches("Orders odd").count(), 1, "an unchanged group goes on undisturbed");
}

#[test]
fn a_group_under_fire_leaves_when_its_orders_lead_away() {
    for task in ["withdraw", "hold", "seize", "screen"] {
        let troops = [(BLUE, 10, "tank", [50.0, 48.0]), (RED, 8, "tank", [70.0, 48.0])];
        let mut battle = obedient(&setup(2, (120, 96), |_| false, &troops));
        give(
            &mut battle,
            r#"groups = [{ name = "main", units = 10, task = "seize", objective = [70, 48] }]"#,
        );
        battle.order_red(|unit| Task::Hold { post: unit.position, leash: 0.0 });
        assert!(battle.play_until(400, |it| it.0.arena().shots().len() > 2));
        give(
            &mut battle,
            &format!(r#"groups = [{{ name = "main", units = 10, task = "{task}", objective = [8, 48] }}]"#),
        );
        let has_left = |it: &Battle| it.tanks(BLUE).iter().all(|unit| unit.position.x < 40.0);
        assert!(battle.play_until(700, has_left), "{task}\n{}", battle.journal());
        assert!(
            battle.count(BLUE, "tank") >= 7 && battle.count(RED, "tank") >= 5,
            "{task}\n{}",
            battle.journal()
        );
    }
}
