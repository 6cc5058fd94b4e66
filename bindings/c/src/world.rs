//! What a map's reader and options said beyond its cells: the game's coordinates, and notes for the user.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use fieldcraft::formats::MeshSpace;

use crate::boundary::FcStatus::{FcNone, FcOk};
use crate::boundary::{FcPoint, FcStatus, Outcome, guard, required};
use crate::map::FcMap;

/// The note at `index`, or NULL past the last. Notes say what the reader took from custom and not from an option,
/// such as which layer blocks. Show them to the user. The text lasts until the map is freed.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_note(map: Option<&FcMap>, index: usize) -> *const c_char {
    map.and_then(|map| map.notes.get(index)).map_or(ptr::null(), |note| note.as_ptr())
}

/// Gives a position in cells in the world that the options `cell_size`, `origin` and `y_up` describe.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_to_world(
    map: Option<&FcMap>,
    cells: FcPoint,
    world: Option<&mut MaybeUninit<FcPoint>>,
) -> FcStatus {
    guard(|| {
        required("world", world)?.write(required("map", map)?.frame.to_world(cells.into()).into());
        Ok(FcOk)
    })
}

/// The reverse of `fc_map_to_world`.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_to_cells(
    map: Option<&FcMap>,
    world: FcPoint,
    cells: Option<&mut MaybeUninit<FcPoint>>,
) -> FcStatus {
    guard(|| {
        required("cells", cells)?.write(required("map", map)?.frame.to_cells(world.into()).into());
        Ok(FcOk)
    })
}

/// A position in the coordinates of a navigation mesh.
#[repr(C)]
pub struct FcMeshPoint {
    pub x: f64,
    pub y: f64,
    pub z: f64,
}

fn space(map: Option<&FcMap>) -> Outcome<&MeshSpace> {
    Ok(required("map", map)?.mesh.as_ref().ok_or("the map was not made from a mesh")?)
}

/// Gives the point of the mesh at a position in cells.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_to_mesh(
    map: Option<&FcMap>,
    cells: FcPoint,
    point: Option<&mut MaybeUninit<FcMeshPoint>>,
) -> FcStatus {
    guard(|| {
        let [x, y, z] = space(map)?.to_mesh(cells.into());
        required("point", point)?.write(FcMeshPoint { x, y, z });
        Ok(FcOk)
    })
}

/// Gives where a unit at a point of the mesh stands, in cells, or `FC_NONE` off the mesh. By the mesh's rim that is an
/// open cell close by.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_from_mesh(
    map: Option<&FcMap>,
    point: FcMeshPoint,
    cells: Option<&mut MaybeUninit<FcPoint>>,
) -> FcStatus {
    guard(|| {
        let Some(found) = space(map)?.to_cells([point.x, point.y, point.z]) else { return Ok(FcNone) };
        required("cells", cells)?.write(found.into());
        Ok(FcOk)
    })
}
