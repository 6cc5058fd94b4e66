//! A game's own influence maps.

use std::mem::MaybeUninit;

use fieldcraft::Grid;
use fieldcraft::routes::{Disc, Influence};

use crate::boundary::FcStatus::{FcNone, FcOk};
use crate::boundary::{FcCell, FcPoint, FcStatus, Outcome, guard, items, required};

/// A number for each cell of a map, such as the damage that a unit would take there.
pub struct FcInfluence(pub(crate) Influence);

/// What one unit or tower adds to an influence: `amount` within `radius`, falling to nothing over `fade` more cells.
#[repr(C)]
pub struct FcDisc {
    pub centre: FcPoint,
    pub radius: f64,
    pub amount: f64,
    pub fade: f64,
}

/// An influence, and how many cells a unit would walk to avoid one cell in which it is 1.
#[repr(C)]
pub struct FcWeight {
    pub influence: *const FcInfluence,
    pub weight: f64,
}

fn disc(given: Option<&FcDisc>) -> Outcome<Disc> {
    let given = required("disc", given)?;
    Ok(Disc::new(given.centre.into(), given.radius, given.amount).fading(given.fade))
}

/// Makes an influence of `width` times `height` values, given row by row from the top, or all 0 if `values` is NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_influence_new(
    values: *const f32,
    width: usize,
    height: usize,
    influence: Option<&mut MaybeUninit<Box<FcInfluence>>>,
) -> FcStatus {
    guard(|| {
        fieldcraft::terrain::check_size(width, height)?;
        let made = if values.is_null() {
            Influence::new(width, height)?
        } else {
            Influence::from_grid(&Grid::from_vec(
                width,
                height,
                unsafe { items("values", values, width * height) }?.to_vec(),
            )?)?
        };
        required("influence", influence)?.write(Box::new(FcInfluence(made)));
        Ok(FcOk)
    })
}

/// Frees an influence, or does nothing with NULL.
#[unsafe(no_mangle)]
pub extern "C" fn fc_influence_free(influence: Option<Box<FcInfluence>>) {
    drop(influence);
}

/// Adds a disc, in time that follows its area.
#[unsafe(no_mangle)]
pub extern "C" fn fc_influence_add_disc(
    influence: Option<&mut FcInfluence>,
    added: Option<&FcDisc>,
) -> FcStatus {
    guard(|| Ok(required("influence", influence)?.0.add(disc(added)?).map(|()| FcOk)?))
}

/// Takes away just what `fc_influence_add_disc` added for this disc.
#[unsafe(no_mangle)]
pub extern "C" fn fc_influence_remove_disc(
    influence: Option<&mut FcInfluence>,
    removed: Option<&FcDisc>,
) -> FcStatus {
    guard(|| Ok(required("influence", influence)?.0.remove(disc(removed)?).map(|()| FcOk)?))
}

/// Gives the value of a cell, or `FC_NONE` off the map.
#[unsafe(no_mangle)]
pub extern "C" fn fc_influence_at(
    influence: Option<&FcInfluence>,
    cell: FcCell,
    value: Option<&mut MaybeUninit<f64>>,
) -> FcStatus {
    guard(|| {
        let Some(&found) = required("influence", influence)?.0.values().get(cell.into()) else {
            return Ok(FcNone);
        };
        required("value", value)?.write(found);
        Ok(FcOk)
    })
}
