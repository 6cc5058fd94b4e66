//! What a map's reader and options said beyond its cells: the game's coordinates, and notes for the user.

use std::ffi::c_char;
use std::mem::MaybeUninit;
use std::ptr;

use crate::boundary::FcStatus::FcOk;
use crate::boundary::{FcPoint, FcStatus, guard, required};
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
