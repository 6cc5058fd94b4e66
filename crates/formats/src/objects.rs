//! Reads a JSON file of start locations, resources and removable blockers.

use fieldcraft_raster::Rect;
use fieldcraft_terrain::{Map, Object, ObjectKind};
use serde::Deserialize;

use crate::MapError;
use crate::files::Text;

const VERSION: u32 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ObjectsFile {
    version: Option<u32>,
    #[serde(rename = "name")]
    _name: Option<String>,
    width: Option<usize>,
    height: Option<usize>,
    #[serde(default)]
    start_locations: Vec<Entry>,
    #[serde(default)]
    resources: Vec<Entry>,
    #[serde(default)]
    minerals: Vec<Entry>,
    #[serde(default)]
    geysers: Vec<Entry>,
    #[serde(default, alias = "blockers")]
    neutrals: Vec<Entry>,
}

#[derive(Deserialize)]
struct Entry {
    rect: Rect,
    #[serde(default)]
    amount: u32,
    kind: Option<String>,
}

pub fn add(source: &Text, map: &mut Map) -> Result<(), MapError> {
    let file: ObjectsFile = source.json()?;
    if let Some(version) = file.version.filter(|&version| version != VERSION) {
        return Err(source.fault(format_args!("this is version {version}, and only {VERSION} is known")));
    }
    let size = (map.width(), map.height());
    let (width, height) = (file.width.unwrap_or(size.0), file.height.unwrap_or(size.1));
    if (width, height) != size {
        let (map_width, map_height) = size;
        let cause =
            format!("the objects are for a map of {width} by {height}, not {map_width} by {map_height}");
        return Err(source.fault(cause));
    }
    let lists = [
        (file.start_locations, ObjectKind::Start, "start"),
        (file.resources, ObjectKind::Resource, "resource"),
        (file.minerals, ObjectKind::Resource, "mineral"),
        (file.geysers, ObjectKind::Resource, "geyser"),
        (file.neutrals, ObjectKind::Blocker, "blocker"),
    ];
    for (entries, kind, name) in lists {
        for (entry, number) in entries.into_iter().zip(1..) {
            let object = Object::new(kind, entry.rect).with_amount(entry.amount);
            map.add_object(object.named(entry.kind.as_deref().unwrap_or(name)))
                .map_err(|error| source.fault(format_args!("{name} {number}: {error}")))?;
        }
    }
    Ok(())
}
