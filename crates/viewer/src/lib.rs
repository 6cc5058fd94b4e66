//! The map table: a browser page that shows what the AI sees, and takes orders as sketches.
//!
//! A [`Server`] sends the page and answers its calls. [`standalone_page`] makes one file that needs no
//! server. The server holds each open page's map, battle and game, and keeps them in a folder if it is given one.
//! This crate has no algorithms of its own.

mod battle;
mod calls;
mod coach;
mod http;
mod packet;
mod page;
mod planes;
mod play;
mod seats;
mod sent;
mod server;
mod shelf;
mod sketch;
mod stroke;
mod study;
mod table;

use std::path::{Path, PathBuf};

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
    invites: bool,
    folder: Option<PathBuf>,
}

impl Opening {
    /// Opens on `map`, of which `analysis` must be the analysis.
    pub fn new(map: LoadedMap, analysis: Analysis) -> Self {
        Self { map, analysis, replay: None, invites: false, folder: None }
    }

    /// Opens on `replay`, with the map behind the other tabs.
    #[must_use]
    pub fn with_replay(self, replay: Replay) -> Self {
        Self { replay: Some(replay), ..self }
    }

    /// Opens on the form for a new game.
    #[must_use]
    pub fn inviting_a_game(self) -> Self {
        Self { invites: true, ..self }
    }

    /// Keeps each page's work in `folder` as it is done, so that it outlasts the server.
    #[must_use]
    pub fn keeping_work_in(self, folder: &Path) -> Self {
        Self { folder: Some(folder.to_owned()), ..self }
    }

    /// Tells this opening from others, so that work on one never hides another.
    fn fingerprint(&self) -> String {
        let sketch = self.map.project.as_ref().map(|project| &project.sketch);
        let settings = self.analysis.settings();
        let given = (settings.method, settings.scale.filter(|_| settings.measured_on.is_none()));
        let all = (&self.map.name, &self.map.map, self.analysis.profile(), given, sketch);
        shelf::fingerprint(&serde_json::to_vec(&all).expect("a map has only keys that JSON can hold"))
    }
}
