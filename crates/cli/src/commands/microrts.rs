//! `fieldcraft microrts`

use std::fs::{self, File};
use std::io::ErrorKind;
use std::net::Ipv4Addr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use fieldcraft::harness::microrts::{DEFAULT_PORT, GameReport, News, Server};

use super::host::positive;
use crate::interrupt::Interrupt;
use crate::{Exit, input, output, replay_file};

/// Play the microRTS engine: listen on 127.0.0.1 and play one game per connection until stopped
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fieldcraft microrts                            wait for the engine's SocketAI
  fieldcraft microrts --player bold --replays games
  tools/microrts/match.sh                        get the engine, start this command and play a match")]
pub struct Args {
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = DEFAULT_PORT)]
    port: u16,
    /// A built-in name or a doctrine file, with optional overrides, as for `play`
    #[arg(long, default_value = "fieldcraft")]
    player: String,
    /// Write each game to this folder as game-N.replay, numbered after those that are there
    #[arg(long, value_name = "FOLDER")]
    replays: Option<PathBuf>,
    /// Hang up on an engine that is silent for this long
    #[arg(long, default_value = "600", value_parser = positive, value_name = "SECONDS")]
    patience: f64,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let player = input::player(&args.player)?;
    if let Some(folder) = &args.replays {
        fs::create_dir_all(folder).with_context(|| format!("cannot make the folder {}", folder.display()))?;
    }
    let server = Server::bind((Ipv4Addr::LOCALHOST, args.port), player)
        .with_context(|| format!("cannot listen on {}:{}", Ipv4Addr::LOCALHOST, args.port))?
        .with_patience(Duration::from_secs_f64(args.patience))
        .recording(args.replays.is_some());
    let interrupt = Interrupt::catch()?;
    output::note(format_args!("listening on {}", server.address()?));
    server.serve_until(&interrupt.flag, |news| match news {
        News::Game(report) => announce(&report, args.replays.as_deref()),
        News::Fault(cause) => output::note(format_args!("fieldcraft: {cause}")),
        _ => {}
    });
    interrupt.obey()?;
    Ok(Exit::Done)
}

fn announce(report: &GameReport, folder: Option<&Path>) {
    let saved = folder.zip(report.replay.as_ref()).map(|(folder, replay)| {
        let path = claim_name(folder)?;
        replay_file::write(&path, replay).map(|()| path)
    });
    match saved {
        None => output::note(report),
        Some(Ok(path)) => output::note(format_args!("{report}: {}", path.display())),
        Some(Err(error)) => output::note(format_args!("{report}\nfieldcraft: {error:#}")),
    }
}

/// Makes the first numbered file that does not exist yet, so that no game overwrites another.
fn claim_name(folder: &Path) -> anyhow::Result<PathBuf> {
    let mut number = 1u64;
    loop {
        let path = folder.join(format!("game-{number:03}.replay"));
        match File::create_new(&path) {
            Ok(_) => return Ok(path),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => number += 1,
            Err(error) => return Err(error).with_context(|| format!("cannot write {}", path.display())),
        }
    }
}
