//! Queries and edits against Detour, which `tools/detour` runs and times.

use std::io::Write;
use std::process::{Command, Stdio};

use fieldcraft::raster::Rect;
use fieldcraft::{Cell, Grid};

/// One command's CPU seconds, and the length of its route if it asked for one and got there.
pub type Reply = (f64, Option<f64>);

pub fn route([from, to]: [Cell; 2]) -> String {
    format!("route {}.5 {}.5 {}.5 {}.5", from.x, from.y, to.x, to.y)
}

pub fn block(Rect { x, y, width, height }: Rect) -> String {
    format!("block {x} {y} {width} {height}")
}

/// `build` is `solo` for one mesh, which answers quickest, or `tiled` for the tile cache. `None` if Recast cannot build it.
pub fn run(build: &str, map: &Grid<bool>, commands: impl Iterator<Item = String>) -> Option<Vec<Reply>> {
    let mut input = format!("{build} {} {} 0\n", map.width(), map.height());
    input.extend(map.values().iter().map(|&open| if open { "0 " } else { "-1 " }));
    input.extend(commands.map(|command| command + "\n"));
    let mut detour = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/detour"));
    let mut child =
        detour.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("run tools/detour/build.sh");
    child.stdin.take().expect("a pipe").write_all(input.as_bytes()).expect("Detour listens");
    let output = child.wait_with_output().expect("Detour ends");
    let reply = |line: &str| {
        let (seconds, length) = line.split_once(' ').expect("two numbers");
        (seconds.parse().expect("a time"), length.parse().ok().filter(|&length: &f64| length >= 0.0))
    };
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).lines().map(reply).collect())
}
