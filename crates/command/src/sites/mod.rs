//! Where to build, fortify, post a squad and look from.

mod ambush;
mod assets;
mod bad;
mod building;
pub(crate) mod defences;
pub(crate) mod formation;
mod land;
pub(crate) mod lookout;
mod post;
mod room;
mod ways_round;

pub(crate) use self::bad::BadSites;
pub(crate) use self::building::{is_stood_on, site_for};
pub(crate) use self::land::is_lawful;
pub(crate) use self::post::Post;
pub(crate) use self::room::{fallback, refuge, roomiest};
