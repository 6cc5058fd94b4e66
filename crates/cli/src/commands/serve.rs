//! `fieldcraft serve`

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
use etcetera::{BaseStrategy, choose_base_strategy};
use fieldcraft::formats::Project;
use fieldcraft_viewer::{Opening, Server};

use crate::map_args::{self, MapFlags};
use crate::{Exit, output, replay_file};

const DEFAULT_MAP: &str = "highlands";
const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];
const EXAMPLES: &str = "Examples:
  fieldcraft serve
  fieldcraft serve three-passes --port 8080
  fieldcraft serve level.tmx --layer Cliffs
  fieldcraft serve game.replay";

/// Open the map table: a local page to play the AI, and for terrain, routes, sketched orders, the coach and replays
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A map, a bundled map's name, a project or a replay [default: a new game, with highlands in the other tabs]
    #[arg(value_name = "MAP|REPLAY")]
    file: Option<PathBuf>,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long)]
    port: Option<u16>,
    /// The folder that work is kept in as it is done [default: fieldcraft/table in the user's data folder]
    #[arg(long, value_name = "FOLDER")]
    keep: Option<PathBuf>,
    #[command(flatten)]
    flags: MapFlags,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let replay = args.file.as_deref().filter(|file| is_replay(file)).map(replay_file::read).transpose()?;
    let file = args.file.as_deref().filter(|_| replay.is_none());
    let map = args.flags.load(file.unwrap_or(Path::new(DEFAULT_MAP)))?;
    let analysis = args.flags.analyse(&map)?;
    let usual = || choose_base_strategy().map(|folders| folders.data_dir().join("fieldcraft").join("table"));
    let folder =
        args.keep.clone().map_or_else(usual, Ok).context("name a folder for the work with --keep")?;
    let opening = Opening::new(map, analysis).keeping_work_in(&folder);
    let opening = match replay {
        Some(replay) => opening.with_replay(replay),
        None if file.is_none() => opening.inviting_a_game(),
        None => opening,
    };
    let port = args.port.unwrap_or(0);
    let server = Server::bind(port, opening).with_context(|| format!("cannot listen on port {port}"))?;
    output::print(format_args!("The map table is at http://{}/ (Ctrl-C stops it)", server.address()))?;
    output::note(format_args!("Work is kept in {}", folder.display()));
    server.run()
}

/// A pipe is left unopened, since looking at it would eat the start of a map.
fn is_replay(path: &Path) -> bool {
    let (mut magic, extension) = ([0; 2], map_args::extension(path));
    let is_read = path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok();
    (is_read && magic == GZIP_MAGIC && extension != Project::EXTENSION) || extension == "replay"
}
