//! What the tiles and objects of a Tiled map inherit, and what that makes block.

use fieldcraft_formats::{LoadedMap, MapError, parse_map, read_map};
use serde_json::{Value, json};

use crate::{Folder, assert_refused, drawn, options};

fn solid(value: bool) -> String {
    format!(r#"<properties><property name="solid" type="bool" value="{value}"/></properties>"#)
}

fn project() -> Value {
    let class = |name: &str, member: Value| json!({"type": "class", "name": name, "members": [member]});
    json!({"propertyTypes": [
        class("Rock", json!({"name": "solid", "type": "bool", "value": true})),
        class("Ghost", json!({"name": "solid", "type": "bool", "value": false})),
        class("Statue", json!({"name": "body", "type": "class", "propertyType": "Ghost", "value": {"solid": true}})),
        {"type": "enum", "name": "Side", "values": ["a"]},
    ]})
}

/// A map of one tile. The tiles of its second tileset, from 11, are solid, not solid, plain, and of the class Rock.
fn files(inside: &str) -> Folder {
    let size = r#"tilewidth="8" tileheight="8""#;
    let template =
        |object: &str| format!(r#"<template><tileset firstgid="1" source="../set.tsx"/>{object}</template>"#);
    let (yes, no) = (solid(true), solid(false));
    let tilesets = format!(r#"<tileset firstgid="1" {size}/><tileset firstgid="11" source="set.tsx"/>"#);
    let files = [
        ("a.tmx", format!(r#"<map width="1" height="1" {size}>{tilesets}{inside}</map>"#)),
        (
            "set.tsx",
            format!(
                r#"<tileset {size}><tile id="0">{yes}</tile><tile id="1">{no}</tile><tile id="3" type="Rock"/></tileset>"#
            ),
        ),
        ("shut.tx", template(r#"<object gid="1" width="8" height="8"/>"#)),
        ("ajar.tx", template(&format!(r#"<object gid="1" width="8" height="8">{no}</object>"#))),
        ("game.tiled-project", project().to_string()),
    ];
    files.into_iter().map(|(name, text)| (name.to_owned(), text.into_bytes())).collect()
}

fn one_object(attributes: &str, inside: &str) -> String {
    format!(r#"<objectgroup name="things"><object y="8" {attributes}>{inside}</object></objectgroup>"#)
}

fn read(inside: &str, fields: Value) -> Result<LoadedMap, MapError> {
    parse_map("a.tmx", &files(inside), &options(fields))
}

#[test]
fn an_object_comes_before_its_template_its_tile_and_its_class() {
    let physics = |members: &str| {
        format!(
            r#"<properties><property name="physics" type="class" propertytype="Rock">{members}</property></properties>"#
        )
    };
    let cases = [
        (r#"gid="11""#, String::new(), "#"),
        (r#"gid="11""#, solid(false), "."),
        (r#"template="parts/shut.tx""#, String::new(), "#"),
        (r#"template="parts/shut.tx" gid="12""#, String::new(), "."),
        (r#"template="parts/ajar.tx""#, String::new(), "."),
        (r#"template="parts/ajar.tx""#, solid(true), "#"),
        (r#"gid="14""#, String::new(), "#"),
        (r#"gid="14" class="Ghost""#, String::new(), "."),
        (r#"gid="12" type="Rock""#, String::new(), "."),
        (r#"gid="13" type="Statue""#, String::new(), "#"),
        (r#"gid="13""#, physics(""), "#"),
        (r#"gid="13""#, physics(&solid(false)), "."),
    ];
    for (attributes, inside, expected) in cases {
        let loaded = read(&one_object(attributes, &inside), json!({"properties": ["solid"]})).unwrap();
        assert_eq!(drawn(&loaded), expected, "{attributes} {inside}");
    }
}

#[test]
fn members_of_a_class_property_are_read_from_json_too() {
    let map = |is_solid: bool| {
        let physics = json!({"name": "Physics", "type": "class", "value": {"body": {"solid": is_solid}}});
        let layer =
            json!({"type": "objectgroup", "objects": [{"width": 8, "height": 8, "properties": [physics]}]});
        json!({"width": 1.0, "height": 1, "tilewidth": 8, "tileheight": 8, "layers": [layer]}).to_string()
    };
    for wanted in ["solid", "physics.body.solid=true"] {
        assert_eq!(drawn(&crate::read("a.tmj", map(true), json!({"properties": [wanted]})).unwrap()), "#");
    }
    assert_eq!(drawn(&crate::read("a.tmj", map(false), json!({"properties": ["solid"]})).unwrap()), ".");
}

#[test]
fn a_templates_tile_has_the_global_id_that_the_map_gives_it() {
    let door = one_object(r#"template="parts/shut.tx""#, "");
    assert_eq!(drawn(&read(&door, json!({"tiles": [11]})).unwrap()), "#");
    assert_refused(read(&door, json!({"tiles": [1]})), "no layer uses any of the tiles given");
}

#[test]
fn what_is_silent_follows_its_layer() {
    let layer = |name: &str, properties: &str, gid: u32| {
        format!(
            r#"<layer name="{name}" width="1" height="1">{properties}<data encoding="csv">{gid}</data></layer>"#
        )
    };
    let elsewhere = r#"<objectgroup name="Collision"><object gid="11" x="80"/></objectgroup>"#;
    for (gid, expected) in [(13, "#"), (12, ".")] {
        assert_eq!(drawn(&read(&(layer("Collision", "", gid) + elsewhere), json!({})).unwrap()), expected);
        assert_eq!(drawn(&read(&layer("Rocks", &solid(true), gid), json!({})).unwrap()), expected);
        assert_eq!(drawn(&read(&layer("Rocks", "", gid), json!({"layers": ["Rocks"]})).unwrap()), "#");
    }
}

#[test]
fn a_property_that_is_nearly_the_one_picked_gets_a_note() {
    let objects = one_object(r#"gid="12""#, &solid(true).replace("solid", "soild"));
    let notes = read(&objects, json!({"properties": ["solid"]})).unwrap().notes;
    assert_eq!(notes[0], r#"the property "soild" is passed over; is it meant to be "solid"?"#);
}

#[test]
fn the_project_is_the_nearest_one_unless_it_is_named() {
    let rock = files(&one_object(r#"gid="14""#, ""));
    let root = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("tiled-project");
    std::fs::create_dir_all(root.join("maps")).unwrap();
    for (name, bytes) in &rock {
        std::fs::write(root.join(if name.starts_with("game") { "" } else { "maps" }).join(name), bytes)
            .unwrap();
    }
    let loaded = read_map(root.join("maps/a.tmx"), &options(json!({}))).unwrap();
    assert_eq!(drawn(&loaded), "#");
    assert!(loaded.notes[1].contains("game.tiled-project"));

    let mut files = rock;
    files.insert("old.tiled-project".into(), json!({"objectTypesFile": "types.xml"}).to_string().into());
    assert_eq!(drawn(&parse_map("a.tmx", &files, &options(json!({}))).unwrap()), "#");
    let types = r#"<objecttypes><objecttype name="Rock"><property name="solid" default="false"/></objecttype></objecttypes>"#;
    files.insert("types.xml".into(), types.into());
    assert_refused(parse_map("a.tmx", &files, &options(json!({}))), "choose with --project");
    let fields = json!({"project": "old.tiled-project", "properties": ["solid"]});
    assert_eq!(drawn(&parse_map("a.tmx", &files, &options(fields.clone())).unwrap()), ".");

    let endless = project().to_string().replace(r#""propertyType":"Ghost""#, r#""propertyType":"Statue""#);
    files.insert("old.tiled-project".into(), endless.into());
    assert_refused(parse_map("a.tmx", &files, &options(fields)), "\"statue\" holds itself");
}
