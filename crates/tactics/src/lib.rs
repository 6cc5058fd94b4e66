//! Answers a commander's questions about a map.
//!
//! Every question is asked of a [`Ground`]: the places, the router and the known enemies. Every answer is
//! plain data that carries its reason and prints as a sentence. This crate knows nothing about any engine.

mod ambush;
mod attack;
mod avenues;
mod brief;
mod coach;
mod column;
mod corridors;
mod error;
mod expansions;
mod explore;
mod follower;
mod formation;
mod ground;
mod islands;
mod key_terrain;
mod layout;
mod orders;
mod polyline;
mod queues;
mod rehearsal;
mod retime;
mod setting;
mod timetable;
mod wall_off;
mod words;

pub use ambush::{Ambush, ambush_at, ambushes};
pub use attack::{Attack, AttackGroup, plan_attack, plan_staggered_attack};
pub use avenues::{Avenue, avenues};
pub use brief::{Brief, BriefOptions, brief};
pub use coach::{Critique, Fault, Finding, Mirror, Pairing, Problem, coach};
pub use corridors::{Echelon, MobilityCorridor, mobility_corridors};
pub use error::TacticsError;
pub use expansions::{Expansion, expansions};
pub use explore::{Lookout, Tour, TourRule, next_lookout, tour};
pub use fieldcraft_routes::march::Force;
pub use follower::{Advice, Follower, FollowerReason};
pub use ground::{Arms, Ground};
pub use key_terrain::{KeyTerrain, WeakSpot, key_terrain, weak_spots};
pub use layout::{City, CityRules, Road, lay_roads, site_cities};
pub use orders::{Contingency, EnemyPost, Forces, Group, Orders, ResolvedGroup, ResolvedOrders, Task};
pub use rehearsal::rehearse;
pub use retime::retime;
pub use setting::Setting;
pub use wall_off::{WallOff, WallRules, wall_off};
