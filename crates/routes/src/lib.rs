//! Routes, travel times, sight and threat layers, flow fields and local avoidance.
//!
//! Start with [`Router`]. A [`Query`] adds a radius and soft costs, and the answer is a [`Route`].

pub mod avoidance;
pub mod march;
pub mod sight;

mod astar;
mod bits;
mod blocks;
mod cheapest;
mod corridor;
mod costs;
mod error;
mod flow;
mod influence;
mod itinerary;
mod journey;
mod lattice;
mod links;
mod mesh;
mod narrows;
mod query;
mod queue;
mod refuge;
mod route;
mod router;
mod saved;
mod search;
mod straighten;
mod threading;
mod walk;
mod walls;
mod zones;

pub use costs::{CostMap, Layer, Measures, Personality};
pub use error::RouteError;
pub use flow::FlowField;
pub use influence::{Disc, Influence};
pub use itinerary::Itinerary;
pub use links::{Link, LinkId};
pub use query::{Options, Query};
pub use refuge::Refuge;
pub use route::{Jump, Route};
pub use router::Router;
pub use search::{Progress, Search};
