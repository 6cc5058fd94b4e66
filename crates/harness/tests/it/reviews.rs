//! What a review says of generated rules, against what the AI then does by them.

use fieldcraft_arena::Setup;
use fieldcraft_command::{Opening, Review, review};
use fieldcraft_game::PlayerId;
use fieldcraft_harness::matches::Match;
use serde_json::{Value, json};

use crate::games::players;

#[test]
fn the_ai_makes_nothing_that_its_review_says_it_never_will() {
    for seed in 1..5 {
        let mut setup = Setup::new(5, seed);
        (setup.rules_seed, setup.time_limit) = (Some(seed), Some(2500));
        let mut game = Match::new(&setup, &players(&["fieldcraft", "idle"])).unwrap();
        let rules = game.arena().rules().clone();
        let own = |game: &Match| -> Vec<_> {
            game.arena().units().filter(|it| it.owner == Some(PlayerId(0))).cloned().collect()
        };
        let (first, mut opening) = (own(&game), Opening::default());
        first
            .iter()
            .for_each(|unit| *opening.have.entry(rules.kind(unit.kind).name.clone()).or_default() += 1);
        opening.stock = game.arena().stocks(PlayerId(0)).to_vec();
        let review = review(&rules, &opening).unwrap();
        assert!(review.build_order.is_some(), "seed {seed}: {review}");
        game.run();
        let made: Vec<_> =
            own(&game).into_iter().filter(|unit| first.iter().all(|old| old.id != unit.id)).collect();
        assert!(
            made.len() > 5 && made.iter().all(|unit| review.kinds[unit.kind.0].never.is_none()),
            "seed {seed}: {review}"
        );
    }
}

/// A hall with room for `housing`, serfs and a mine, and then `more` kinds.
fn review_with(housing: u32, more: &[Value]) -> Review {
    let mut kinds = vec![
        json!({"name": "hall", "hit_points": 50, "depot": true, "housing": housing}),
        made("serf", 0, json!({"speed": 0.5, "population": 1, "gathering": {"load": 1, "load_time": 10}})),
        json!({"name": "mine", "hit_points": 1, "deposit": {"resource": 0, "slots": 4}}),
    ];
    kinds.extend_from_slice(more);
    let rules = json!({"resources": ["gold"], "classes": ["holy"], "kinds": kinds});
    review(&serde_json::from_value(rules).unwrap(), &Opening::default()).unwrap()
}

fn made(name: &str, maker: usize, mut fields: Value) -> Value {
    let usual = json!({"name": name, "hit_points": 9, "cost": [5], "build_time": 9, "made_by": [maker]});
    fields.as_object_mut().unwrap().extend(usual.as_object().unwrap().clone());
    fields
}

fn soldier(name: &str, mut fields: Value) -> Value {
    (fields["speed"], fields["weapon"]) = (json!(0.5), json!({"damage": [1], "cooldown": 4, "range": 1}));
    made(name, 0, fields)
}

#[test]
fn limits_room_and_sites_are_reasons_too() {
    let shrine = made("shrine", 1, json!({"classes": [0], "limit": {"most": 1}}));
    let monk = soldier("monk", json!({"requires": [{"count": {"class": 0, "count": 2}}]}));
    let (guard, ogre) =
        (soldier("guard", json!({"population": 1})), soldier("ogre", json!({"population": 13})));
    let relic = made("relic", 1, json!({"limit": {"most": 0}}));
    let crypt = made("crypt", 1, json!({"site": {"beside": {"kinds": [7], "gap": 3}}}));
    let camp = made("camp", 1, json!({"site": {"territory": "own"}}));
    let review = review_with(12, &[shrine, monk, guard, ogre, relic, crypt, camp]);
    for (kind, cause) in [(4, "2 of the class holy"), (6, "more room"), (8, "needs relic")] {
        assert!(review.kinds[kind].never.as_ref().is_some_and(|it| it.contains(cause)), "{review}");
    }
    assert!(review.kinds[5].never.is_none() && review.build_order.is_some(), "{review}");
    assert!(review.warnings.iter().any(|it| it.contains("camp must stand")), "{review}");
}
