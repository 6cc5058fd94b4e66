//! Reads a microRTS map: its walls, its resources, and each player's first base as a start location.

use std::collections::BTreeMap;

use fieldcraft_raster::{Grid, Rect};
use fieldcraft_terrain::{Map, Object, ObjectKind, check_size};
use fieldcraft_text::microrts::walls;

use crate::MapError;
use crate::element::Element;
use crate::error::quoted;
use crate::files::Text;

const ROOT: &str = "rts.PhysicalGameState";

pub fn read(source: &Text) -> Result<Map, MapError> {
    let root = Element::from_xml(source)?;
    // A saved game wraps the map.
    let root = root.child(ROOT).unwrap_or(&root);
    root.check_spelling(&["units", "rts.units.unit", "type"], &[])?;
    if !root.tag.eq_ignore_ascii_case(ROOT) {
        return Err(root.fault(format_args!("expected the element {ROOT}, found {}", quoted(&root.tag))));
    }
    let (width, height) = (root.required("width")?, root.required("height")?);
    if width == 0 || height == 0 {
        return Err(root.fault("the map has no cells"));
    }
    check_size(width, height).map_err(|error| root.fault(error))?;
    let terrain = root.child("terrain").ok_or_else(|| root.fault("the map has no terrain"))?;
    let walls = walls(&terrain.text, width * height).map_err(|cause| terrain.fault(cause))?;
    let cells = walls.into_iter().map(|is_wall| !is_wall).collect();
    let mut map =
        Map::from_passable(&Grid::from_vec(width, height, cells).map_err(|error| terrain.fault(error))?);

    let mut starts: BTreeMap<i32, (&Element, Rect)> = BTreeMap::new();
    let is_base = |unit: &Element| unit.keyword("type").as_deref() == Some("base");
    for unit in root.all("units").flat_map(|units| units.all("rts.units.Unit")) {
        let rect = Rect::new(unit.required("x")?, unit.required("y")?, 1, 1);
        let player: i32 = unit.required("player")?;
        if player < 0 {
            let resource = Object::new(ObjectKind::Resource, rect).with_amount(unit.required("resources")?);
            map.add_object(resource.named("resource")).map_err(|error| unit.fault(error))?;
        } else if starts.get(&player).is_none_or(|(first, _)| is_base(unit) && !is_base(first)) {
            starts.insert(player, (unit, rect));
        }
    }
    for (unit, rect) in starts.into_values() {
        map.add_object(Object::new(ObjectKind::Start, rect).named("start"))
            .map_err(|error| unit.fault(error))?;
    }
    Ok(map)
}
