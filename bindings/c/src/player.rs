//! The AI: observation in, orders out.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use fieldcraft::Grid;
use fieldcraft::game::{PlayerId, Start, TeamId};
use fieldcraft::harness::players::{Opponent, PlayerSpec};
use fieldcraft::tactics::Orders;

use crate::boundary::FcStatus::FcOk;
use crate::boundary::{FcBuffer, FcStatus, Outcome, grid, guard, items, json, required, text};
use crate::observation::{FcDetails, FcObservation, ground};
use crate::orders::{FcOrder, OrderList};

/// The AI on one side of one game.
pub struct FcPlayer {
    pub(crate) opponent: Opponent,
    latest: OrderList,
}

/// What a player knows before the first tick.
#[repr(C)]
pub struct FcStart {
    /// The game's rules, as JSON.
    pub rules: *const c_char,
    /// An `FcGround` for each cell, row by row from the top.
    pub ground: *const u8,
    pub width: usize,
    pub height: usize,
    /// The index of the side that it plays.
    pub player: u32,
    pub player_count: usize,
    /// Each player's team, or NULL if all play for themselves.
    pub teams: *const u32,
}

/// Keeps a wrong count from taking all memory.
const MAX_PLAYERS: usize = 1024;

impl FcStart {
    unsafe fn read(&self) -> Outcome<Start> {
        if self.player_count > MAX_PLAYERS {
            return Err(format!("a game may have at most {MAX_PLAYERS} players").into());
        }
        let codes = unsafe { grid("ground", self.ground, self.width, self.height) }?;
        let cells = codes.values().iter().map(|&code| ground(code.into())).collect::<Outcome<_>>()?;
        let (rules, ground) =
            (unsafe { json("rules", self.rules) }?, Grid::from_vec(self.width, self.height, cells)?);
        let mut start = Start::new(rules, ground, PlayerId(self.player as usize), self.player_count);
        if !self.teams.is_null() {
            let teams = unsafe { items("teams", self.teams, self.player_count) }?;
            start.teams = teams.iter().map(|&team| TeamId(team as usize)).collect();
        }
        Ok(start)
    }
}

fn boxed(opponent: Opponent) -> Box<FcPlayer> {
    Box::new(FcPlayer { opponent, latest: OrderList::default() })
}

/// Makes a player. `name` is as for `fieldcraft play`: "fieldcraft", a doctrine file, "fieldcraft:massing=off".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_player_new(
    name: *const c_char,
    start: Option<&FcStart>,
    player: Option<&mut MaybeUninit<Box<FcPlayer>>>,
) -> FcStatus {
    guard(|| {
        let (name, start) = unsafe { (text("name", name)?, required("start", start)?.read()?) };
        required("player", player)?.write(boxed(Opponent::new(&PlayerSpec::parse(name)?, start)?));
        Ok(FcOk)
    })
}

/// As `fc_player_new`, from a start in JSON, which can also tell of the engine's skills and of disclosed units.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_player_new_json(
    name: *const c_char,
    start: *const c_char,
    player: Option<&mut MaybeUninit<Box<FcPlayer>>>,
) -> FcStatus {
    guard(|| {
        let (name, start) = unsafe { (text("name", name)?, json("start", start)?) };
        required("player", player)?.write(boxed(Opponent::new(&PlayerSpec::parse(name)?, start)?));
        Ok(FcOk)
    })
}

/// Frees a player, or does nothing with NULL.
#[unsafe(no_mangle)]
pub extern "C" fn fc_player_free(player: Option<Box<FcPlayer>>) {
    drop(player);
}

/// Gives the orders that change at this tick. They belong to the player, and last until it next decides or is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_player_decide(
    player: Option<&mut FcPlayer>,
    observation: Option<&FcObservation>,
    orders: Option<&mut MaybeUninit<*const FcOrder>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> FcStatus {
    unsafe { fc_player_decide_in_detail(player, observation, None, orders, count) }
}

/// As `fc_player_decide`, with velocities, building sites, garrisons, population and territory. `details` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_player_decide_in_detail(
    player: Option<&mut FcPlayer>,
    observation: Option<&FcObservation>,
    details: Option<&FcDetails>,
    orders: Option<&mut MaybeUninit<*const FcOrder>>,
    count: Option<&mut MaybeUninit<usize>>,
) -> FcStatus {
    guard(|| {
        let (player, orders, count) =
            (required("player", player)?, required("orders", orders)?, required("count", count)?);
        let mut observation = unsafe { required("observation", observation)?.read() }?;
        details.map_or(Ok(()), |details| unsafe { details.add_to(&mut observation) })?;
        player.latest = OrderList::new(player.opponent.decide(observation)?);
        orders.write(player.latest.orders.as_ptr());
        count.write(player.latest.orders.len());
        Ok(FcOk)
    })
}

/// As `fc_player_decide`, in JSON, which can tell all that an observation holds, actions in progress too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_player_decide_json(
    player: Option<&mut FcPlayer>,
    observation: *const c_char,
    orders: Option<&mut MaybeUninit<FcBuffer>>,
) -> FcStatus {
    guard(|| {
        let (player, orders) = (required("player", player)?, required("orders", orders)?);
        orders.write(FcBuffer::json(&player.opponent.decide(unsafe { json("observation", observation) }?)?)?);
        Ok(FcOk)
    })
}

/// Hands the player a person's orders: the text of an orders file, or the same as JSON.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_player_give_orders(
    player: Option<&mut FcPlayer>,
    orders: *const c_char,
) -> FcStatus {
    guard(|| {
        let given = unsafe { text("orders", orders) }?;
        let is_json = given.trim_start().starts_with('{');
        let orders = if is_json { unsafe { json("orders", orders) }? } else { Orders::from_toml(given)? };
        required("player", player)?.opponent.brain_mut().give_orders(orders)?;
        Ok(FcOk)
    })
}

/// Has the player do as the game says: reserve units or stock, work for a goal, keep off kinds or areas, attack, hold,
/// change its difficulty, or run only its economy or its army. `instruction` is JSON, such as
/// `{"do": "attack", "at": [40, 12], "by": 900}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_player_instruct(
    player: Option<&mut FcPlayer>,
    instruction: *const c_char,
) -> FcStatus {
    guard(|| {
        let instruction = unsafe { json("instruction", instruction) }?;
        required("player", player)?.opponent.brain_mut().instruct(instruction)?;
        Ok(FcOk)
    })
}

/// Takes the decisions made since the last call, with their reasons, as a JSON list.
/// Of over 20,000 that wait to be taken, one entry counts the oldest in their place.
#[unsafe(no_mangle)]
pub extern "C" fn fc_player_take_journal(
    player: Option<&mut FcPlayer>,
    json: Option<&mut MaybeUninit<FcBuffer>>,
) -> FcStatus {
    guard(|| {
        let (player, json) = (required("player", player)?, required("json", json)?);
        json.write(FcBuffer::json(&player.opponent.brain_mut().take_journal())?);
        Ok(FcOk)
    })
}

/// Gives the player's whole state, for a saved game.
#[unsafe(no_mangle)]
pub extern "C" fn fc_player_save(
    player: Option<&FcPlayer>,
    saved: Option<&mut MaybeUninit<FcBuffer>>,
) -> FcStatus {
    guard(|| {
        required("saved", saved)?.write(FcBuffer::new(required("player", player)?.opponent.save()));
        Ok(FcOk)
    })
}

/// Makes a player from the `length` bytes that this release saved. It plays on as the original would have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_player_resume(
    saved: *const c_char,
    length: usize,
    player: Option<&mut MaybeUninit<Box<FcPlayer>>>,
) -> FcStatus {
    guard(|| {
        required("player", player)?
            .write(boxed(Opponent::resume(unsafe { items("saved", saved.cast(), length) }?)?));
        Ok(FcOk)
    })
}
