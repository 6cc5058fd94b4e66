//! Tools for a game's developer: what the AI makes of the rules, a replay of its game, and its reasons.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use fieldcraft::command::{Opening, review};
use fieldcraft::game::TeamId;
use fieldcraft::opponent::explain::{Question, explain};
use fieldcraft::opponent::replay::Replay;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::boundary::FcStatus::FcOk;
use crate::boundary::{self, FcBuffer, FcStatus, Outcome, guard, items, required};
use crate::player::FcPlayer;

/// `pointer` must be NULL or point at text that ends in a NUL.
unsafe fn json_or_default<T: DeserializeOwned + Default>(name: &str, pointer: *const c_char) -> Outcome<T> {
    if pointer.is_null() { Ok(T::default()) } else { unsafe { boundary::json(name, pointer) } }
}

pub(crate) fn tell(
    answer: &(impl Serialize + ToString),
    json: Option<&mut MaybeUninit<FcBuffer>>,
    text: Option<&mut MaybeUninit<FcBuffer>>,
) -> Outcome {
    if let Some(json) = json {
        json.write(FcBuffer::json(answer)?);
    }
    if let Some(text) = text {
        text.write(FcBuffer::new(answer.to_string()));
    }
    Ok(FcOk)
}

/// Tells what the AI makes of `rules`, which are JSON. `opening` is NULL or JSON, such as
/// `{"have": {"hall": 1, "serf": 4}, "stock": [50]}`. `json` gets what `fieldcraft check --json` prints, and `text` the
/// report. Either may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_check_rules(
    rules: *const c_char,
    opening: *const c_char,
    json: Option<&mut MaybeUninit<FcBuffer>>,
    text: Option<&mut MaybeUninit<FcBuffer>>,
) -> FcStatus {
    guard(|| {
        let opening: Opening = unsafe { json_or_default("opening", opening) }?;
        tell(&review(&unsafe { boundary::json("rules", rules) }?, &opening)?, json, text)
    })
}

/// Records the game from now on, as this player sees it, with its reasons.
#[unsafe(no_mangle)]
pub extern "C" fn fc_player_record(player: Option<&mut FcPlayer>) -> FcStatus {
    guard(|| {
        required("player", player)?.opponent.record();
        Ok(FcOk)
    })
}

/// Gives the bytes of a replay file, for `fieldcraft serve` and `explain`. `winner` is a team, or -1 for none.
#[unsafe(no_mangle)]
pub extern "C" fn fc_player_replay(
    player: Option<&FcPlayer>,
    winner: i32,
    replay: Option<&mut MaybeUninit<FcBuffer>>,
) -> FcStatus {
    guard(|| {
        let recorded =
            required("player", player)?.opponent.replay(usize::try_from(winner).ok().map(TeamId))?;
        required("replay", replay)?.write(FcBuffer::new(recorded.to_bytes()));
        Ok(FcOk)
    })
}

/// Answers "why?" from the `length` bytes of a replay. `question` is NULL for the whole story, or JSON such as
/// `{"tick": 900}` or `{"unit": 7}`. `json` and `text` get what `fieldcraft explain` prints. Either may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_explain(
    replay: *const c_char,
    length: usize,
    question: *const c_char,
    json: Option<&mut MaybeUninit<FcBuffer>>,
    text: Option<&mut MaybeUninit<FcBuffer>>,
) -> FcStatus {
    guard(|| {
        let question: Question = unsafe { json_or_default("question", question) }?;
        let replay = Replay::from_bytes(unsafe { items("replay", replay.cast(), length) }?)?;
        tell(&explain(&replay, &question)?, json, text)
    })
}
