//! The terrain briefing.

use std::mem::MaybeUninit;

use fieldcraft::tactics::{Arms, BriefOptions, brief};

use crate::boundary::{FcBuffer, FcPoint, FcStatus, guard, required};
use crate::map::FcMap;
use crate::study::tell;

/// Units that move and fight together.
#[repr(C)]
pub struct FcForce {
    pub units: u32,
    /// Cells covered in a unit of time.
    pub speed: f64,
    /// From the centre of one unit to that of the next.
    pub spacing: f64,
    /// How far both sides shoot.
    pub range: f64,
    /// How far both sides see.
    pub sight: f64,
}

/// Briefs `force` on an attack: avenues, key terrain, ambushes and a timed plan. `json` gets what
/// `fieldcraft brief --json` prints, and `text` the same as sentences. Either may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn fc_map_brief(
    map: Option<&FcMap>,
    from: FcPoint,
    to: FcPoint,
    force: Option<&FcForce>,
    json: Option<&mut MaybeUninit<FcBuffer>>,
    text: Option<&mut MaybeUninit<FcBuffer>>,
) -> FcStatus {
    guard(|| {
        let (ground, given) = (required("map", map)?.field.ground(), required("force", force)?);
        let (force, arms) =
            (ground.force(given.units, given.speed, given.spacing), Arms::new(given.range, given.sight));
        let brief = brief(&ground, from.into(), to.into(), &force, arms, &BriefOptions::default())?;
        tell(&brief, json, text)
    })
}
