//! Picks the reader for a file, and lays heights, objects and obstacles over what it reads.

use std::path::Path;

use fieldcraft_raster::{Frame, Point};
use fieldcraft_terrain::{Map, ObjectKind, Profile, Settings};

use crate::files::Source;
use crate::{Disk, Files, MapError, ReadOptions, Tiling, movingai, objects, obstacles};

/// A map, and what else its files said.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoadedMap {
    /// The file's name, without folder or extension.
    pub name: String,
    /// The ground and what stands on it.
    pub map: Map,
    /// The middle of each start location, in cells.
    pub starts: Vec<Point>,
    /// Converts between cells and the game's world coordinates.
    pub frame: Frame,
    /// Converts between cells and tiles, for a Tiled map whose cells are not its tiles.
    pub tiling: Option<Tiling>,
    /// Converts between cells and points in space, for a map that was read from a navigation mesh.
    #[cfg(feature = "mesh")]
    pub mesh: Option<crate::MeshSpace>,
    /// The rest of the work, for a map that was read from a project.
    #[cfg(feature = "project")]
    pub project: Option<crate::Project>,
    /// What the reader took from a convention and not from an option. Show these to the user.
    pub notes: Vec<String>,
}

impl LoadedMap {
    pub(crate) fn of(map: Map) -> Self {
        let (name, frame) = (String::new(), Frame::default());
        Self {
            name,
            map,
            starts: Vec::new(),
            frame,
            tiling: None,
            #[cfg(feature = "mesh")]
            mesh: None,
            #[cfg(feature = "project")]
            project: None,
            notes: Vec::new(),
        }
    }

    /// Whether it was read from a mesh, whose heights are in the world's units as its lengths are.
    pub fn is_mesh(&self) -> bool {
        #[cfg(feature = "mesh")]
        return self.mesh.is_some();
        #[cfg(not(feature = "mesh"))]
        false
    }

    /// The profile and settings that a project was saved with. Any other map has the defaults.
    pub fn profile_and_settings(&self) -> (Profile, Settings) {
        #[cfg(feature = "project")]
        if let Some(project) = &self.project {
            return (project.profile.clone(), project.settings);
        }
        Default::default()
    }
}

/// Reads the map file at `path`, or the bundled map of that name if there is no such file.
///
/// ```
/// use fieldcraft_formats::{ReadOptions, read_map};
///
/// let error = read_map("missing.map", &ReadOptions::default()).unwrap_err();
/// assert!(error.to_string().starts_with("missing.map: cannot be read"));
/// ```
pub fn read_map(path: impl AsRef<Path>, options: &ReadOptions) -> Result<LoadedMap, MapError> {
    parse_map(path, &Disk, options)
}

/// Like [`read_map`], but the map and every file that it or `options` names come from `files`.
pub fn parse_map(
    path: impl AsRef<Path>,
    files: &dyn Files,
    options: &ReadOptions,
) -> Result<LoadedMap, MapError> {
    let path = path.as_ref();
    let mut loaded = match Source::open(files, path) {
        Ok(source) => read_source(&source, files, options)?,
        Err(error) => read_bundled(error, options)?,
    };
    if loaded.name.is_empty() {
        loaded.name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    }
    if !loaded.is_mesh() && options.has_frame() {
        let frame = options.frame(loaded.map.height(), loaded.tiling);
        loaded.frame = frame.map_err(|error| MapError::new(&path.display().to_string(), error))?;
    }
    add_images(&mut loaded.map, files, options)?;
    if let Some(path) = &options.objects {
        objects::add(&Source::open(files, path)?.text()?, &mut loaded.map)?;
    }
    for path in &options.obstacles {
        obstacles::add(&Source::open(files, path)?.text()?, &loaded.frame, &mut loaded.map)?;
    }
    let starts = loaded.map.objects().filter(|(_, object)| object.kind == ObjectKind::Start);
    loaded.starts = starts.map(|(_, object)| object.rect.centre()).collect();
    Ok(loaded)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Format {
    MovingAi,
    Png,
    Tiled,
    MicroRts,
    Obj,
    Gltf,
    Project,
}

impl Format {
    /// By the extension, or by how the file begins if the extension says nothing.
    fn of(source: &Source) -> Self {
        const HEAD_BYTES: usize = 1024;
        let extension = Path::new(&source.name).extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("map") => Self::MovingAi,
            Some("png") => Self::Png,
            Some("tmx" | "tmj" | "json") => Self::Tiled,
            Some("obj") => Self::Obj,
            Some("gltf" | "glb") => Self::Gltf,
            Some("fieldcraft") => Self::Project,
            _ if source.bytes.starts_with(b"\x89PNG") => Self::Png,
            extension => {
                let text = source.text().map(|text| text.content).unwrap_or_default();
                let head = text[..text.floor_char_boundary(HEAD_BYTES)].trim_start();
                if head.contains("<map") || head.starts_with('{') {
                    Self::Tiled
                } else if extension == Some("xml") || head.contains("<rts.") {
                    Self::MicroRts
                } else {
                    Self::MovingAi
                }
            }
        }
    }
}

#[cfg_attr(not(all(feature = "png", feature = "tiled", feature = "microrts")), allow(unused_variables))]
fn read_source(source: &Source, files: &dyn Files, options: &ReadOptions) -> Result<LoadedMap, MapError> {
    let format = Format::of(source);
    check_flags(&source.name, Some(format), options)?;
    match format {
        Format::MovingAi => movingai::read(source).map(LoadedMap::of).map_err(|mut error| {
            if error.line == Some(1) && !source.name.to_lowercase().ends_with(".map") {
                error.cause +=
                    "; the formats read are Moving AI (.map), PNG, Tiled (.tmx, .tmj), microRTS (.xml), meshes (.obj, .gltf, .glb) and projects (.fieldcraft)";
            }
            error
        }),
        #[cfg(feature = "png")]
        Format::Png => crate::image::read(source, files, options),
        #[cfg(feature = "tiled")]
        Format::Tiled => crate::tiled::read(source, files, options),
        #[cfg(feature = "microrts")]
        Format::MicroRts => crate::microrts::read(&source.text()?).map(LoadedMap::of),
        #[cfg(feature = "mesh")]
        Format::Obj => crate::mesh::read_obj(source, options),
        #[cfg(feature = "mesh")]
        Format::Gltf => crate::mesh::read_gltf(source, files, options),
        #[cfg(feature = "project")]
        Format::Project => crate::project::read(source),
        #[allow(unreachable_patterns)]
        _ => Err(source.fault("this build leaves out the cargo feature that reads this format")),
    }
}

/// Refuses a flag meant for another format, since ignoring it would hide a mistake.
fn check_flags(name: &str, format: Option<Format>, options: &ReadOptions) -> Result<(), MapError> {
    let flags: [(_, &[Format], _); 3] = [
        (options.png_flag(), &[Format::Png], "PNG maps"),
        (options.tiled_flag(), &[Format::Tiled], "Tiled maps"),
        (options.mesh_flag(), &[Format::Obj, Format::Gltf], "meshes"),
    ];
    for (flag, meant_for, format_name) in flags {
        if let Some(flag) = flag.filter(|_| !format.is_some_and(|format| meant_for.contains(&format))) {
            return Err(MapError::new(name, format_args!("{flag} is only for {format_name}")));
        }
    }
    Ok(())
}

#[cfg(feature = "png")]
fn read_bundled(mut unreadable: MapError, options: &ReadOptions) -> Result<LoadedMap, MapError> {
    if let Some(loaded) = crate::bundled::load(&unreadable.file) {
        return check_flags(&unreadable.file, None, options).map(|()| loaded);
    }
    if !unreadable.file.contains(['.', '/', '\\']) {
        let names: Vec<_> = crate::bundled::names().collect();
        unreadable.cause += &format!("; the bundled maps are {}", names.join(", "));
    }
    Err(unreadable)
}

#[cfg(not(feature = "png"))]
fn read_bundled(unreadable: MapError, _: &ReadOptions) -> Result<LoadedMap, MapError> {
    Err(unreadable)
}

#[cfg(feature = "png")]
use crate::image::add_images;

#[cfg(not(feature = "png"))]
fn add_images(_: &mut Map, _: &dyn Files, options: &ReadOptions) -> Result<(), MapError> {
    match options.heights.as_ref().or(options.buildable.as_ref()).or(options.unknown.as_ref()) {
        Some(path) => {
            Err(MapError::new(&path.display().to_string(), "this build leaves out the `png` feature"))
        }
        None => Ok(()),
    }
}
