//! A project: one file for a map and all the work that was done on it at the map table.

use std::io::{Read, Write};

use base64::prelude::{BASE64_STANDARD, Engine};
use fieldcraft_raster::{Frame, Point};
use fieldcraft_terrain::{Map, Profile, Settings};
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::files::Source;
use crate::{LoadedMap, MapError, Tiling};

const FORMAT: &str = "fieldcraft-project";
const VERSION: u32 = 1;
const MAX_UNPACKED_MIB: u64 = 1024;

/// What a project holds beside its map. Its profile and settings serve where no others are given.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Project {
    /// Who moves.
    pub profile: Profile,
    /// How places are found. With no scale, it is measured on the map.
    pub settings: Settings,
    /// The file of a picture that the map is traced from.
    pub picture: Option<Vec<u8>>,
    /// The enemies, forces and orders, as the map table's page lays them out.
    pub sketch: Value,
}

#[derive(Deserialize)]
struct Label {
    format: String,
    version: u32,
}

#[derive(Serialize, Deserialize)]
struct Stored<M = Map> {
    format: String,
    version: u32,
    name: String,
    profile: Profile,
    settings: Settings,
    world: World,
    tiling: Option<Tiling>,
    sketch: Value,
    /// In base 64.
    picture: Option<String>,
    map: M,
}

#[derive(Serialize, Deserialize)]
struct World {
    cell_size: f64,
    origin: Point,
    y_up: bool,
}

impl Project {
    /// The extension of a project's file.
    pub const EXTENSION: &str = "fieldcraft";

    /// The file of this project with `loaded` as its map. [`read_map`](crate::read_map) opens it.
    pub fn to_bytes(&self, loaded: &LoadedMap) -> Vec<u8> {
        let [top, bottom] =
            [0.0, loaded.map.height() as f64].map(|row| loaded.frame.to_world(Point::new(-0.5, row - 0.5)));
        let y_up = loaded.frame.y_up();
        let stored = Stored {
            format: FORMAT.into(),
            version: VERSION,
            name: loaded.name.clone(),
            profile: self.profile.clone(),
            settings: self.settings,
            world: World {
                cell_size: loaded.frame.length_to_world(1.0),
                origin: if y_up { bottom } else { top },
                y_up,
            },
            tiling: loaded.tiling,
            sketch: self.sketch.clone(),
            picture: self.picture.as_ref().map(|bytes| BASE64_STANDARD.encode(bytes)),
            map: &loaded.map,
        };
        let json = serde_json::to_vec(&stored).expect("a project has only keys that JSON can hold");
        let mut packer = GzEncoder::new(Vec::new(), Compression::fast());
        packer.write_all(&json).and_then(|()| packer.finish()).expect("writing to memory cannot fail")
    }
}

pub(crate) fn read(source: &Source) -> Result<LoadedMap, MapError> {
    let mut json = Vec::new();
    let mut unpacker = GzDecoder::new(&source.bytes[..]).take((MAX_UNPACKED_MIB << 20) + 1);
    unpacker.read_to_end(&mut json).map_err(|error| unsound(source, error))?;
    if json.len() as u64 > MAX_UNPACKED_MIB << 20 {
        return Err(unsound(source, format_args!("it unpacks to over {MAX_UNPACKED_MIB} MiB")));
    }
    let Label { format, version } = parse(source, &json)?;
    if format != FORMAT {
        return Err(unsound(source, format_args!("its format is {format:?}")));
    }
    if version > VERSION {
        let cause = format!("the project has version {version}, but this release reads only up to {VERSION}");
        return Err(source.fault(cause));
    }
    let Stored { name, profile, settings, world, tiling, sketch, picture, map, .. }: Stored =
        parse(source, &json)?;
    let frame = Frame::new(world.cell_size, world.origin, world.y_up, map.height());
    let picture = picture.map(|text| BASE64_STANDARD.decode(text)).transpose();
    let picture = picture.map_err(|error| unsound(source, error))?;
    Ok(LoadedMap {
        name,
        frame: frame.map_err(|error| unsound(source, error))?,
        tiling,
        project: Some(Project { profile, settings, picture, sketch }),
        ..LoadedMap::of(map)
    })
}

fn parse<T: DeserializeOwned>(source: &Source, json: &[u8]) -> Result<T, MapError> {
    serde_json::from_slice(json).map_err(|error| unsound(source, error))
}

fn unsound(source: &Source, cause: impl std::fmt::Display) -> MapError {
    source.fault(format_args!("not a sound project: {cause}"))
}
