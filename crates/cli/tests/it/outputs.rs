//! No output replaces an input.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use tempfile::TempDir;

use crate::fieldcraft;

const TILED_MAP: &str = r#"<map orientation="orthogonal" width="2" height="1" tilewidth="8" tileheight="8">
  <tileset firstgid="1" source="art/tiles.json"/>
  <imagelayer name="Sky"><image source="sky.png"/></imagelayer>
  <layer name="Walls" width="2" height="1"><data encoding="csv">1,0</data></layer></map>"#;
const TILESET: &str = r#"{"type": "tileset", "name": "tiles", "tilewidth": 8, "tileheight": 8, "tilecount": 1,
  "columns": 1, "image": "tiles.png", "imagewidth": 8, "imageheight": 8}"#;
const MISSION: &str = "three-passes --from 14,40 --to 112,40";
const GAME: &str = "--game 4 --ticks 5 --player idle";

struct Project(TempDir);

impl Project {
    fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        fs::create_dir(project.path("art")).unwrap();
        let field =
            format!("type octile\nheight 100\nwidth 100\nmap\n{}", (".".repeat(100) + "\n").repeat(100));
        let files = [
            ("level.tmx", TILED_MAP),
            ("art/tiles.json", TILESET),
            ("art/tiles.png", "a drawing"),
            ("sky.png", "a drawing"),
            ("field.map", &field),
            ("objects.json", r#"{"version": 1, "blockers": [{"rect": [2, 1, 1, 1]}]}"#),
            ("sketch.geojson", r#"{"type": "FeatureCollection", "features": []}"#),
            ("doctrine.toml", "version = 1\n"),
            ("enemies.svg", "[]"),
            ("orders.svg", include_str!("../../../../docs/examples/orders.toml")),
        ];
        files.iter().for_each(|(name, text)| fs::write(project.path(name), text).unwrap());
        fs::write(project.path("rules.toml"), project.run("rules").get_output().stdout.clone()).unwrap();
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn run(&self, line: &str) -> assert_cmd::assert::Assert {
        fieldcraft().current_dir(&self.0).args(line.split(' ')).assert()
    }

    fn contents(&self) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
        let entries = ["", "art"].into_iter().flat_map(|folder| self.path(folder).read_dir().unwrap());
        entries.map(|entry| entry.unwrap().path()).map(|path| (path.clone(), fs::read(path).ok())).collect()
    }

    fn assert_refuses(&self, line: &str, cause: &str) {
        let before = self.contents();
        let said = String::from_utf8(self.run(line).code(2).get_output().stderr.clone()).unwrap();
        assert!(said.contains(cause), "{line}: {said}");
        assert!(self.contents() == before, "{line} changed a file");
    }
}

#[test]
fn no_command_replaces_one_of_its_inputs_or_writes_anything_else() {
    let project = Project::new();
    project.run("analyze three-passes -o drawn.png").success();
    for line in [
        "analyze drawn.png --threshold 128 -o drawn.png".to_owned(),
        "analyze river --objects objects.json -o new.svg -o objects.json".to_owned(),
        "analyze river --obstacles sketch.geojson -o art/../sketch.geojson".to_owned(),
        "analyze level.tmx --layer Walls -o art/tiles.json".to_owned(),
        "analyze level.tmx --layer Walls -o art/tiles.png".to_owned(),
        "analyze level.tmx --layer Walls -o sky.png".to_owned(),
        format!("route {MISSION} --enemies enemies.svg -o enemies.svg"),
        format!("brief {MISSION} --enemies enemies.svg -o new.svg -o ./enemies.svg"),
        format!("tactics avenues {MISSION} --enemies enemies.svg -o enemies.svg"),
        "orders three-passes orders.svg -o orders.svg".to_owned(),
        "coach three-passes orders.svg --reference orders.svg -o orders.svg".to_owned(),
        "demo --opponent doctrine.toml -o doctrine.toml".to_owned(),
        format!("play {GAME} --player doctrine.toml:massing=off --replay doctrine.toml"),
        format!("play {GAME} --player idle --map field.map --replay field.map"),
        format!("play {GAME} --player idle --rules rules.toml --replay rules.toml"),
        format!("host {GAME} --port 0 --wait 1 --player doctrine.toml --replay doctrine.toml"),
        format!("tournament {GAME} --player doctrine.toml --results doctrine.toml"),
    ] {
        project.assert_refuses(&line, "would replace the input");
    }
}

#[test]
#[cfg(unix)]
fn an_input_is_known_through_links() {
    let project = Project::new();
    std::os::unix::fs::symlink("objects.json", project.path("soft.json")).unwrap();
    std::os::unix::fs::symlink(".", project.path("here")).unwrap();
    fs::hard_link(project.path("objects.json"), project.path("hard.json")).unwrap();
    for alias in ["soft.json", "hard.json", "here/objects.json"] {
        for (input, output) in [(alias, "objects.json"), ("objects.json", alias)] {
            project.assert_refuses(&format!("analyze river --objects {input} -o {output}"), "would replace");
        }
    }
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let project = Project::new();
    let mut permissions = project.path("objects.json").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(project.path("objects.json"), permissions).unwrap();
    project.assert_refuses("analyze river -o objects.json", "read-only");
}

#[test]
fn a_file_that_is_no_input_is_replaced() {
    let project = Project::new();
    fs::write(project.path("idle"), "old").unwrap();
    project.run(&format!("play {GAME} --player idle --replay idle")).success();
    project.run("explain idle").success();
}
