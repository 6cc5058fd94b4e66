//! `fieldcraft serve`

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Context;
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

/// Open the map table: a local page for terrain, routes, sketched orders, the coach and replays
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A map, a bundled map's name or a replay
    #[arg(value_name = "MAP|REPLAY", default_value = DEFAULT_MAP)]
    file: PathBuf,
    /// The port on 127.0.0.1 [default: any free one]
    #[arg(long)]
    port: Option<u16>,
    #[command(flatten)]
    flags: MapFlags,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let replay = is_replay(&args.file).then(|| replay_file::read(&args.file)).transpose()?;
    let map = args.flags.load(if replay.is_some() { Path::new(DEFAULT_MAP) } else { &args.file })?;
    let analysis = args.flags.analyse(&map)?;
    let mut opening = Opening::new(map, analysis);
    if let Some(replay) = replay {
        opening = opening.with_replay(replay);
    }
    let port = args.port.unwrap_or(0);
    let server = Server::bind(port, opening).with_context(|| format!("cannot listen on port {port}"))?;
    output::print(format_args!("The map table is at http://{}/ (Ctrl-C stops it)", server.address()))?;
    server.run()
}

/// A pipe is left unopened, since looking at it would eat the start of a map.
fn is_replay(path: &Path) -> bool {
    let mut magic = [0; 2];
    let is_read = path.is_file() && File::open(path).and_then(|mut file| file.read_exact(&mut magic)).is_ok();
    (is_read && magic == GZIP_MAGIC) || map_args::extension(path) == "replay"
}
