//! Why a game cannot start or go on.

use std::io;
use std::path::PathBuf;

use crate::VERSION;

/// Why a game of 0 A.D. cannot start or go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The engine's program was not found.
    #[error("0 A.D. is not installed: {0}. Install version {VERSION}, which is `0ad` in Debian 12")]
    Missing(String),
    /// The engine is of another version.
    #[error("0 A.D. {VERSION} is needed, but {} says it is {found:?}", .program.display())]
    Version {
        /// The program that was asked.
        program: PathBuf,
        /// Its answer.
        found: String,
    },
    /// A field of the [`Setup`](crate::Setup) is not one that the game offers.
    #[error("{0}")]
    Setup(String),
    /// The engine has died, hangs, or has answered with something else than was asked for.
    #[error("0 A.D. failed: {0}")]
    Engine(String),
    /// The person has closed the game's window, or has left the game for the menu.
    #[error("the game was left")]
    Left,
    /// The system refused something.
    #[error("cannot {action}: {cause}")]
    System {
        /// What was tried.
        action: String,
        /// Why it failed.
        cause: io::Error,
    },
}

/// For `map_err`.
pub(crate) fn cannot(action: impl Into<String>) -> impl FnOnce(io::Error) -> Error {
    |cause| Error::System { action: action.into(), cause }
}
