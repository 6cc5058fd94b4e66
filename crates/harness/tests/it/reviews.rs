//! What a review says of generated rules, against what the AI then does by them.

use fieldcraft_arena::Setup;
use fieldcraft_command::{Opening, review};
use fieldcraft_game::PlayerId;
use fieldcraft_harness::matches::Match;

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
