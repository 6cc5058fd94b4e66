//! Weighs forces: the forecast of a fight, the enemy as groups and forts, and each "fight or leave?" as a [`Verdict`].
//!
//! Nothing here gives an order or keeps a state. What fights have taught is kept by the world.

mod census;
mod contact;
mod enemy;
mod force;
mod forecast;
pub(crate) mod learning;
mod opposition;
mod race;
mod siege;
mod squad;
pub(crate) mod targets;
mod threats;
mod verdict;

pub(crate) use self::contact::Contact;
pub(crate) use self::enemy::{Enemy, EnemyGroup, combined, is_on_their_ground};
pub(crate) use self::force::{Force, odds_at_equal_cost};
pub(crate) use self::forecast::share_on_the_move;
pub(crate) use self::opposition::{Errand, Opposition, funnel_between, odds_at};
pub(crate) use self::race::would_lose_race;
pub(crate) use self::siege::{places_round, should_capture};
pub(crate) use self::squad::{Squad, clusters};
pub(crate) use self::threats::Threat;
pub(crate) use self::verdict::{Term, Verdict};
