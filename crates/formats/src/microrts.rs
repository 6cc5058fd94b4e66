//! Reads a microRTS map: its walls, its resources, and each player's first base as a start location.

use std::collections::BTreeMap;

use fieldcraft_raster::{Grid, Rect};
use fieldcraft_terrain::{Map, Object, ObjectKind, check_size};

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
    let cells = passable_cells(&terrain.text, width * height).map_err(|cause| terrain.fault(cause))?;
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

/// Either a 0 (free) or 1 (wall) for each cell, or runs: `A` (free) or `B` (wall), each with an optional count.
fn passable_cells(text: &str, count: usize) -> Result<Vec<bool>, String> {
    let text: String = text.to_ascii_uppercase().split_whitespace().collect();
    let in_runs = text.starts_with(['A', 'B']);
    let mut cells = Vec::new();
    let mut rest = text.as_str();
    while let Some(symbol) = rest.chars().next() {
        if !matches!((symbol, in_runs), ('0' | '1', false) | ('A' | 'B', true)) {
            return Err(format!(
                "{symbol:?} at cell {} of the terrain is neither free nor wall",
                cells.len() + 1
            ));
        }
        rest = &rest[1..];
        let digits = if in_runs { rest.bytes().take_while(u8::is_ascii_digit).count() } else { 0 };
        let run = if digits == 0 { 1 } else { rest[..digits].parse().unwrap_or(usize::MAX) };
        if run > count - cells.len() {
            return Err(format!(
                "the terrain has more than the {count} cells that the width and height give"
            ));
        }
        cells.resize(cells.len() + run, matches!(symbol, '0' | 'A'));
        rest = &rest[digits..];
    }
    Ok(cells)
}
