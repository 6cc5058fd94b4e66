//! A map and its analysis as the page draws them: facts as JSON, and a few bytes for each cell.

use std::collections::BTreeMap;

use fieldcraft::command::desire_aims;
use fieldcraft::formats::{Report, pictures};
use fieldcraft::game::{Ground, Rules, UnitId};
use fieldcraft::harness::replay::Replay;
use fieldcraft::opponent::Origin;
use fieldcraft::terrain::{Analysis, Going, Map};
use fieldcraft::{Cell, Grid};
use serde_json::{Value, json};

use crate::packet::pack;

/// A map with a longer side is sent with only every second, third or later cell.
const LONGEST_PLANE: usize = 2048;

pub type Planes = Vec<(&'static str, Vec<u8>)>;

/// Picks the cells that the page is sent.
#[derive(Clone, Copy)]
pub struct Sampler {
    width: usize,
    height: usize,
    step: usize,
}

impl Sampler {
    pub fn of(map: &Map) -> Self {
        let (width, height) = (map.width(), map.height());
        Self { width, height, step: width.max(height).div_ceil(LONGEST_PLANE).max(1) }
    }

    pub fn columns(self) -> usize {
        self.width.div_ceil(self.step)
    }

    pub fn rows(self) -> usize {
        self.height.div_ceil(self.step)
    }

    pub fn plane<const BYTES: usize>(self, value: impl Fn(Cell) -> [u8; BYTES]) -> Vec<u8> {
        let mut values = Vec::with_capacity(self.columns() * self.rows());
        for y in (0..self.height as i32).step_by(self.step) {
            values.extend((0..self.width as i32).step_by(self.step).map(|x| value(Cell::new(x, y))));
        }
        values.into_flattened()
    }
}

/// The land alone. `going` is 0 where unrestricted, 1 where restricted, 2 where severely restricted though
/// it looks open, and 3 where it also looks shut.
fn land(map: &Map, going: &Grid<Going>) -> (Value, Planes) {
    let sampler = Sampler::of(map);
    let colours = pictures::land_colours(map);
    let shut: Vec<bool> = map.kind_names().iter().map(|kind| pictures::looks_impassable(kind)).collect();
    let class = |cell: Cell| match going[cell] {
        Going::Unrestricted => 0,
        Going::Restricted => 1,
        Going::SeverelyRestricted => 2 + u8::from(shut[usize::from(map.kinds()[cell])]),
    };
    let kind = |name: &String| json!({"name": name, "colour": pictures::kind_colour(name).to_string()});
    let kinds: Vec<Value> = map.kind_names().iter().map(kind).collect();
    let facts = json!({"width": map.width(), "height": map.height(), "step": sampler.step, "kinds": kinds});
    let planes = vec![
        ("colours", sampler.plane(|cell| colours[cell].rgba())),
        ("going", sampler.plane(|cell| [class(cell)])),
        ("kinds", sampler.plane(|cell| [map.kinds()[cell]])),
    ];
    (facts, planes)
}

/// The land and its analysis, with `extra` fields. `places` holds each cell's place id plus 1, or 0.
pub fn terrain(analysis: &Analysis, mut extra: Value) -> (Value, Planes) {
    let map = analysis.map();
    let (land, mut planes) = land(map, &analysis.trafficability().going);
    let id_at = |cell| analysis.place_at(cell).map_or(0, |id| id.0 + 1).to_le_bytes();
    planes.push(("places", Sampler::of(map).plane(id_at)));
    extra["land"] = land;
    extra["analysis"] = json!(Report::new(analysis));
    extra["tints"] =
        pictures::place_tints(analysis).into_iter().map(|(id, tint)| json!([id, tint.rgba()])).collect();
    extra["objects"] = map.objects().map(|(_, object)| json!(object)).collect();
    (extra, planes)
}

/// A replay and its land, which is that of `played_on` if the sizes agree.
pub fn replay(replay: &Replay, played_on: Option<&Analysis>) -> Vec<u8> {
    #[derive(serde::Serialize)]
    struct Reply<'a> {
        land: Value,
        replay: &'a Replay,
        origins: BTreeMap<UnitId, Origin>,
        aims: Vec<(&'a str, &'a str)>,
    }
    let (land, planes) =
        match played_on.map(Analysis::map).filter(|map| map.bounds() == replay.ground.bounds()) {
            Some(map) => land(map, &going(&replay.ground, &replay.rules)),
            None => game_land(&replay.ground, &replay.rules),
        };
    pack(&Reply { land, replay, origins: replay.origins(), aims: desire_aims().collect() }, &planes)
}

/// The land of a game. Its terrains are drawn as swamp or water, by its speed.
pub fn game_land(ground: &Grid<Ground>, rules: &Rules) -> (Value, Planes) {
    let names = ["ground", "swamp", "water", "wall"].map(String::from).to_vec();
    let going = going(ground, rules);
    let kind = |cell: Cell| if ground[cell] == Ground::Wall { 3 } else { going[cell] as u8 };
    let kinds = Grid::from_fn(ground.width(), ground.height(), kind);
    let map = Map::from_kinds(kinds, names).unwrap_or_else(|_| Map::from_passable(&ground.map(|_| true)));
    land(&map, &going)
}

fn going(ground: &Grid<Ground>, rules: &Rules) -> Grid<Going> {
    ground.map(|&ground| match rules.walking_speed(ground) {
        _ if ground == Ground::Unknown => Going::Unrestricted,
        0.0 => Going::SeverelyRestricted,
        ..1.0 => Going::Restricted,
        _ => Going::Unrestricted,
    })
}
