//! Maps, their places and chokepoints, and edits.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use fieldcraft::Battlefield;
use fieldcraft::formats::{LoadedMap, MeshSpace, ReadOptions, Report, Tiling, read_map, read_mesh};
use fieldcraft::raster::{Frame, Rect};
use fieldcraft::terrain::{Analysis, Edit, Map, PlaceKind, Profile, Settings, Shape};
use serde::Deserialize;

use crate::boundary::FcStatus::{FcNone, FcOk};
use crate::boundary::{FcBuffer, FcCell, FcStatus, Outcome, grid, guard, items, json, required, text};

/// An analysed map with its routes and known enemies.
pub struct FcMap {
    pub(crate) field: Battlefield,
    pub(crate) frame: Frame,
    pub(crate) notes: Vec<CString>,
    pub(crate) mesh: Option<MeshSpace>,
    tiling: Option<Tiling>,
}

/// A connected piece of passable ground.
#[repr(C)]
pub struct FcPlace {
    pub id: u32,
    /// Whether it is a passage much longer than it is wide, and not an open region.
    pub is_corridor: bool,
    /// The number of its cells.
    pub area: usize,
    pub centre: FcCell,
    /// Two places can be walked between exactly if they have the same number here.
    pub component: u32,
}

/// A narrowing on the way from one place to another.
#[repr(C)]
pub struct FcChokepoint {
    pub id: u32,
    pub centre: FcCell,
    /// The impassable cells on either side.
    pub ends: [FcCell; 2],
    pub width: f64,
    /// The ids of the places that it joins, which may be the same.
    pub places: [u32; 2],
}

/// A rectangle of cells, from its top left one.
#[repr(C)]
pub struct FcRect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Options {
    profile: serde_json::Value,
    settings: Option<Settings>,
    kinds: Option<Vec<String>>,
    read: ReadOptions,
}

impl Options {
    unsafe fn from_c(options: *const c_char) -> Outcome<Self> {
        if options.is_null() { Ok(Self::default()) } else { unsafe { json("options", options) } }
    }

    /// `profile` and `settings` serve where the options give none.
    fn analyse(self, map: Map, (profile, settings): (Profile, Settings)) -> Outcome<FcMap> {
        let frame = self.read.frame(map.height(), None)?;
        let profile = match self.profile {
            serde_json::Value::Null => profile,
            serde_json::Value::String(name) => Profile::named(&name)?,
            other => serde::Deserialize::deserialize(fieldcraft::text::Lenient::new(other))
                .map_err(|error| format!("profile: {error}"))?,
        };
        let field = Battlefield::new(Analysis::new(map, &profile, &self.settings.unwrap_or(settings))?);
        Ok(FcMap { field, frame, notes: Vec::new(), mesh: None, tiling: None })
    }

    fn analyse_loaded(self, loaded: LoadedMap) -> Outcome<FcMap> {
        let notes = loaded.notes.iter().map(|note| CString::new(note.replace('\0', " ")));
        let (notes, frame, tiling) = (notes.collect::<Result<_, _>>()?, loaded.frame, loaded.tiling);
        let kept = loaded.profile_and_settings();
        Ok(FcMap { notes, frame, tiling, mesh: loaded.mesh, ..self.analyse(loaded.map, kept)? })
    }
}

/// Analyses `width` times `height` cells, given row by row from the top, of which those that are not 0 are
/// passable. `options` is JSON or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_map_new(
    cells: *const u8,
    width: usize,
    height: usize,
    options: *const c_char,
    map: Option<&mut MaybeUninit<Box<FcMap>>>,
) -> FcStatus {
    guard(|| {
        let (cells, mut options) =
            unsafe { (grid("cells", cells, width, height)?, Options::from_c(options)?) };
        let ground = match options.kinds.take() {
            Some(names) => Map::from_kinds(cells, names)?,
            None => Map::from_passable(&cells.map(|&cell| cell != 0)),
        };
        required("map", map)?.write(Box::new(options.analyse(ground, Default::default())?));
        Ok(FcOk)
    })
}

/// Analyses the map file at `path`, or the bundled map of that name. `options` is JSON or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_map_read(
    path: *const c_char,
    options: *const c_char,
    map: Option<&mut MaybeUninit<Box<FcMap>>>,
) -> FcStatus {
    guard(|| {
        let (path, options) = unsafe { (text("path", path)?, Options::from_c(options)?) };
        let loaded = read_map(path, &options.read)?;
        required("map", map)?.write(Box::new(options.analyse_loaded(loaded)?));
        Ok(FcOk)
    })
}

/// Analyses a navigation mesh. `vertices` holds x, y and z for each vertex, and `triangles` three indices for each
/// triangle. `options` is JSON or NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_map_new_mesh(
    vertices: *const f32,
    vertex_count: usize,
    triangles: *const u32,
    triangle_count: usize,
    options: *const c_char,
    map: Option<&mut MaybeUninit<Box<FcMap>>>,
) -> FcStatus {
    guard(|| {
        let vertices = unsafe { items("vertices", vertices.cast::<[f32; 3]>(), vertex_count) }?;
        let triangles = unsafe { items("triangles", triangles.cast::<[u32; 3]>(), triangle_count) }?;
        let (vertices, options): (Vec<_>, _) =
            (vertices.iter().map(|vertex| vertex.map(f64::from)).collect(), unsafe {
                Options::from_c(options)
            }?);
        let loaded = read_mesh(&vertices, triangles, &options.read)?;
        required("map", map)?.write(Box::new(options.analyse_loaded(loaded)?));
        Ok(FcOk)
    })
}

/// Frees a map, or does nothing with NULL.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_free(map: Option<Box<FcMap>>) {
    drop(map);
}

/// The number of columns, or 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_width(map: Option<&FcMap>) -> usize {
    map.map_or(0, |map| map.field.analysis().width())
}

/// The number of rows, or 0 for NULL.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_height(map: Option<&FcMap>) -> usize {
    map.map_or(0, |map| map.field.analysis().height())
}

/// Gives the place at `index` in order of id, or `FC_NONE` past the last.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_place(
    map: Option<&FcMap>,
    index: usize,
    place: Option<&mut MaybeUninit<FcPlace>>,
) -> FcStatus {
    guard(|| {
        let Some(found) = required("map", map)?.field.analysis().places().get(index) else {
            return Ok(FcNone);
        };
        required("place", place)?.write(FcPlace {
            id: found.id.0,
            is_corridor: found.kind == PlaceKind::Corridor,
            area: found.area,
            centre: found.centre.into(),
            component: found.component,
        });
        Ok(FcOk)
    })
}

/// Gives the chokepoint at `index` in order of id, or `FC_NONE` past the last.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_chokepoint(
    map: Option<&FcMap>,
    index: usize,
    chokepoint: Option<&mut MaybeUninit<FcChokepoint>>,
) -> FcStatus {
    guard(|| {
        let Some(found) = required("map", map)?.field.analysis().chokepoints().get(index) else {
            return Ok(FcNone);
        };
        required("chokepoint", chokepoint)?.write(FcChokepoint {
            id: found.id.0,
            centre: found.centre.into(),
            ends: found.ends.map(FcCell::from),
            width: found.width,
            places: found.places.map(|place| place.0),
        });
        Ok(FcOk)
    })
}

/// Gives the id of the place that holds `cell`, or `FC_NONE` if it is impassable or off the map.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_place_at(
    map: Option<&FcMap>,
    cell: FcCell,
    id: Option<&mut MaybeUninit<u32>>,
) -> FcStatus {
    guard(|| {
        let Some(place) = required("map", map)?.field.analysis().place_at(cell.into()) else {
            return Ok(FcNone);
        };
        required("id", id)?.write(place.0);
        Ok(FcOk)
    })
}

/// Gives the whole analysis as the JSON of `fieldcraft analyze --outlines`, in world coordinates.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_report(map: Option<&FcMap>, json: Option<&mut MaybeUninit<FcBuffer>>) -> FcStatus {
    guard(|| {
        let map = required("map", map)?;
        let report =
            Report::new(map.field.analysis()).in_frame(map.frame).with_tiling(map.tiling).with_outlines(true);
        required("json", json)?.write(FcBuffer::json(&report.on_mesh(map.mesh.is_some()))?);
        Ok(FcOk)
    })
}

/// Makes a rectangle open ground or wall. Places and routes follow at once.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_set_passable(map: Option<&mut FcMap>, rect: FcRect, passable: bool) -> FcStatus {
    guard(|| {
        let shape = Shape::Rect(Rect::new(rect.x, rect.y, rect.width, rect.height));
        required("map", map)?.field.edit(&if passable { Edit::Free(shape) } else { Edit::Block(shape) })?;
        Ok(FcOk)
    })
}

/// Makes any edit, given as JSON. Unless `changes` is NULL, it gets JSON that lists the cells, places and
/// chokepoints affected.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_map_edit(
    map: Option<&mut FcMap>,
    edit: *const c_char,
    changes: Option<&mut MaybeUninit<FcBuffer>>,
) -> FcStatus {
    guard(|| {
        let changed = required("map", map)?.field.edit(&unsafe { json("edit", edit) }?)?;
        if let Some(changes) = changes {
            changes.write(FcBuffer::json(&changed)?);
        }
        Ok(FcOk)
    })
}
