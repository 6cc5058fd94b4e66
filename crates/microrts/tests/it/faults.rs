use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use crate::{GAME, turns};

#[test]
fn a_fault_names_its_line_and_cause() {
    let cases = [
        ("budget", "fudge", "line 1: expected budget, utt, preGameAnalysis, getAction or gameOver"),
        ("utt", "preGameAnalysis", "line 3: a state came before the rules"),
        ("{\"moveConflict", "<rts.", "line 3: this is XML"),
        ("\"cost\": 9", "\"cost\": -9", "line 3: bad rules: invalid value"),
        ("[\"Digger\"]", "[\"Tank\"]", "line 3: the rules have no unit type \"Tank\""),
        ("000000000100", "00000000010", "line 5: bad terrain: 11 values"),
        ("\"width\": 6", "\"width\": 6000", "line 5: the map is 6000 by 2"),
        ("\"x\": 5", "\"x\": 6", "line 5: unit 4 is off the map, at (6, 1)"),
        ("\"x\": 3", "\"x\": 1", "line 5: units 5000000000 and 3 are both at (1, 0)"),
        ("\"ID\": 4", "\"ID\": 3", "line 5: two units have the id 3"),
        ("getAction 0", "getAction 2", "line 6: expected player 0 or 1, but found \"2\""),
        ("\"parameter\": 3", "\"parameter\": 4", "line 9: unit 3 acts in direction 4"),
    ];
    for (good, bad, message) in cases {
        let error = turns(&GAME.replacen(good, bad, 1)).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
}

#[test]
fn no_mutation_panics() {
    let splinters = ["", "-", "0", "9", "65535", "4294967295", "e99", "\n", "\"", "}", "true"];
    let mut dice = Pcg32::seed_from_u64(1);
    let mut accepted = 0;
    for _ in 0..3000 {
        let mut below = |bound: usize| dice.next_u32() as usize % bound;
        let mut text = GAME.to_owned();
        let at = below(text.len() - 1);
        text.replace_range(at..at + below(2), splinters[below(splinters.len())]);
        for turn in turns(&text).unwrap_or_default() {
            assert_eq!(turn.start().rules.check(), Ok(()));
            assert!(turn.reply(&[]).starts_with('['));
            accepted += 1;
        }
    }
    assert!(accepted > 0);
}
