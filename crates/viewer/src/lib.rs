//! The map table: a browser page that shows what the AI sees, and takes orders as sketches.
//!
//! A [`Server`] sends the page and answers its calls. [`standalone_page`] makes one file that needs no
//! server. The server holds each open page's map and battle; the page holds the user's sketch. This crate has
//! no algorithms of its own, and opens no file.

mod battle;
mod calls;
mod coach;
mod http;
mod packet;
mod page;
mod planes;
mod sent;
mod server;
mod study;
mod table;

use fieldcraft::formats::LoadedMap;
use fieldcraft::harness::replay::Replay;
use fieldcraft::terrain::Analysis;

pub use page::standalone_page;
pub use server::Server;

/// What a newly opened page shows.
#[derive(Clone, Debug)]
pub struct Opening {
    map: LoadedMap,
    analysis: Analysis,
    replay: Option<Replay>,
}

impl Opening {
    /// Opens on `map`, of which `analysis` must be the analysis.
    pub fn new(map: LoadedMap, analysis: Analysis) -> Self {
        Self { map, analysis, replay: None }
    }

    /// Opens on `replay`, with the map behind the other tabs.
    #[must_use]
    pub fn with_replay(self, replay: Replay) -> Self {
        Self { replay: Some(replay), ..self }
    }
}
