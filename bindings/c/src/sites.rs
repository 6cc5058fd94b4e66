//! Ramps and bases.

use std::mem::MaybeUninit;

use fieldcraft::tactics::expansions;

use crate::boundary::FcStatus::{FcNone, FcOk};
use crate::boundary::{FcCell, FcPoint, FcStatus, guard, required};
use crate::map::FcMap;

/// A way up from one level of ground to another.
#[repr(C)]
pub struct FcRamp {
    /// The level cells in the middle of its upper and lower edges.
    pub top: FcCell,
    pub bottom: FcCell,
    pub width: f64,
    pub rise: f64,
}

/// One base, as a player who starts somewhere sees it.
#[repr(C)]
pub struct FcExpansion {
    pub centre: FcPoint,
    pub is_start: bool,
    /// The shortest walk to it, or infinity.
    pub walk: f64,
    /// The id of the last chokepoint that an attacker passes, or -1.
    pub way_in: i64,
    /// That chokepoint's centre, or else the base's.
    pub entrance: FcPoint,
    /// The index of the ramp there, or -1.
    pub ramp: i64,
}

/// Gives the ramp at `index`, or `FC_NONE` past the last. A map with no heights has none.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_ramp(
    map: Option<&FcMap>,
    index: usize,
    ramp: Option<&mut MaybeUninit<FcRamp>>,
) -> FcStatus {
    guard(|| {
        let Some(found) = required("map", map)?.field.analysis().ramps().get(index) else {
            return Ok(FcNone);
        };
        let (top, bottom) = (found.top.into(), found.bottom.into());
        required("ramp", ramp)?.write(FcRamp { top, bottom, width: found.width, rise: found.rise });
        Ok(FcOk)
    })
}

/// Writes up to `capacity` bases, the nearest on foot from `from` first. `count` gets the number that the map has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_map_expansions(
    map: Option<&FcMap>,
    from: FcPoint,
    bases: *mut FcExpansion,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> FcStatus {
    guard(|| {
        required("bases", (capacity == 0 || !bases.is_null()).then_some(()))?;
        let (count, all) =
            (required("count", count)?, expansions(&required("map", map)?.field.ground(), from.into())?);
        for (index, found) in all.iter().take(capacity).enumerate() {
            let base = FcExpansion {
                centre: found.centre.into(),
                is_start: found.start,
                walk: found.walk.unwrap_or(f64::INFINITY),
                way_in: found.way_in.map_or(-1, |id| id.0.into()),
                entrance: found.entrance.unwrap_or(found.centre).into(),
                ramp: found.ramp.map_or(-1, |index| index as i64),
            };
            unsafe { bases.add(index).write(base) };
        }
        count.write(all.len());
        Ok(FcOk)
    })
}
