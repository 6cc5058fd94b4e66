//! The page's files, embedded in the binary: served one by one, or joined into a single document.

use std::io::Write;

use base64::prelude::{BASE64_STANDARD, Engine};
use fieldcraft::harness::replay::Replay;
use fieldcraft::tactics::Brief;
use fieldcraft::terrain::Analysis;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Map, Value, json};

use crate::packet::pack;
use crate::planes;

macro_rules! modules {
    ($($path:literal),* $(,)?) => { [$(($path, include_str!(concat!("../page/", $path)))),*] };
}

const DOCUMENT: &str = include_str!("../page/index.html");
const STYLE: &str = include_str!("../page/style.css");
/// No two may share a file name, since a single document has no folders.
const MODULES: &[(&str, &str)] = &modules![
    "board.js",
    "brush.js",
    "dom.js",
    "draw/backdrop.js",
    "draw/features.js",
    "draw/land.js",
    "draw/palette.js",
    "draw/pen.js",
    "draw/symbols.js",
    "draw/units.js",
    "geometry.js",
    "gestures.js",
    "history.js",
    "inspect.js",
    "main.js",
    "opener.js",
    "packet.js",
    "play/card.js",
    "play/delegation.js",
    "play/game.js",
    "play/hand.js",
    "play/lobby.js",
    "play/minimap.js",
    "play/scene.js",
    "play/selection.js",
    "play/shroud.js",
    "play/sprites.js",
    "reading.js",
    "replay/desires.js",
    "replay/fog.js",
    "replay/plans.js",
    "replay/recording.js",
    "replay/why.js",
    "server.js",
    "settings.js",
    "shell.js",
    "situation.js",
    "sketch/battle.js",
    "sketch/contingencies.js",
    "sketch/dispatches.js",
    "sketch/easel.js",
    "sketch/forces.js",
    "sketch/form.js",
    "sketch/sketch.js",
    "standalone.js",
    "status.js",
    "table.js",
    "tabs/briefing.js",
    "tabs/coach.js",
    "tabs/command.js",
    "tabs/play.js",
    "tabs/replay.js",
    "tabs/routes.js",
    "tabs/terrain.js",
    "view.js",
    "words.js",
];
const STYLE_LINK: &str = r#"<link rel="stylesheet" href="style.css" />"#;
const MAIN_SCRIPT: &str = r#"<script type="module" src="main.js"></script>"#;
const IMPORT: &str = " from \".";
/// A stand-alone page loads nothing from outside itself.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline' data:; style-src 'unsafe-inline'; img-src data:";

/// The content type and the text of the file at `path`.
pub fn file(path: &str) -> Option<(&'static str, &'static str)> {
    match path.strip_prefix('/')? {
        "" => Some(("text/html; charset=utf-8", DOCUMENT)),
        "style.css" => Some(("text/css; charset=utf-8", STYLE)),
        path => MODULES
            .iter()
            .find(|module| module.0 == path)
            .map(|module| ("text/javascript; charset=utf-8", module.1)),
    }
}

/// One HTML file that needs no server and no network: `brief` on the map of `analysis`, and `replay`.
///
/// `title` and the paragraphs of `story` are plain text.
pub fn standalone_page(
    title: &str,
    story: &[String],
    analysis: &Analysis,
    brief: &Brief,
    replay: &Replay,
) -> String {
    let (facts, planes) = planes::terrain(analysis, json!({"name": title, "story": story, "brief": brief}));
    let imports: Map<String, Value> =
        MODULES.iter().map(|&(path, source)| (bare_name(path), data_url(source).into())).collect();
    let scripts = [
        format!(
            r#"<script type="text/plain" id="briefing-data">{}</script>"#,
            squeezed(&pack(&facts, &planes))
        ),
        format!(
            r#"<script type="text/plain" id="replay-data">{}</script>"#,
            squeezed(&planes::replay(replay, Some(analysis)))
        ),
        format!(r#"<script type="importmap">{}</script>"#, json!({"imports": imports})),
        format!(r#"<script type="module">import "{}";</script>"#, bare_name("standalone.js")),
    ];
    let head = format!(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\" />\n<style>\n{STYLE}</style>"
    );
    DOCUMENT.replacen(STYLE_LINK, &head, 1).replacen(MAIN_SCRIPT, &scripts.join("\n"), 1)
}

fn bare_name(path: &str) -> String {
    format!("page/{}", path.rsplit('/').next().unwrap_or(path))
}

/// A module in a `data:` URL has no folder, so its relative imports become names in the import map.
fn data_url(source: &str) -> String {
    let rewritten = |line: &str| match line.split_once(IMPORT) {
        Some((names, path)) => format!("{names} from \"{}\n", bare_name(path)),
        None => format!("{line}\n"),
    };
    format!(
        "data:text/javascript;base64,{}",
        BASE64_STANDARD.encode(source.lines().map(rewritten).collect::<String>())
    )
}

/// Base 64 has no character that could end a script element.
fn squeezed(packet: &[u8]) -> String {
    let mut packer = GzEncoder::new(Vec::new(), Compression::default());
    BASE64_STANDARD.encode(
        packer.write_all(packet).and_then(|()| packer.finish()).expect("writing to memory cannot fail"),
    )
}
