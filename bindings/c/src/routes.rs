//! Routes, and the enemies that they may avoid.

use std::ffi::c_char;
use std::mem::{self, MaybeUninit};
use std::ptr;

use fieldcraft::routes::sight::Enemy;
use fieldcraft::routes::{Personality, Query};

use crate::boundary::FcStatus::{FcNone, FcOk};
use crate::boundary::{FcPoint, FcStatus, guard, items, required, text};
use crate::map::FcMap;

/// Who travels. All zeros ask for the quickest route for a point.
#[repr(C)]
pub struct FcRouteOptions {
    /// The unit's radius.
    pub radius: f64,
    /// Whether to get as near as possible, where an end is blocked or the goal is cut off.
    pub nearest: bool,
    /// "direct", or "cautious" to keep out of the enemies' sight and fire. NULL is "direct".
    pub personality: *const c_char,
}

/// A way to walk straight from point to point, for `fc_route_free`.
#[repr(C)]
pub struct FcRoute {
    pub points: *mut FcPoint,
    pub point_count: usize,
    pub length: f64,
    /// False if it stops as near to the goal as it can get.
    pub reaches_goal: bool,
}

/// A known enemy, with how far it sees and shoots.
#[repr(C)]
pub struct FcEnemy {
    pub at: FcPoint,
    pub sight: f64,
    pub range: f64,
}

/// Finds a route, or gives `FC_NONE`. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_map_route(
    map: Option<&FcMap>,
    from: FcPoint,
    to: FcPoint,
    options: Option<&FcRouteOptions>,
    route: Option<&mut MaybeUninit<FcRoute>>,
) -> FcStatus {
    guard(|| {
        let (field, route) = (&required("map", map)?.field, required("route", route)?);
        let options =
            options.unwrap_or(&FcRouteOptions { radius: 0.0, nearest: false, personality: ptr::null() });
        let name = if options.personality.is_null() {
            "direct"
        } else {
            unsafe { text("personality", options.personality) }?
        };
        let personality =
            Personality::named(name).ok_or_else(|| format!("there is no personality {name:?}"))?;
        let mut query = Query::new(from.into(), to.into()).radius(options.radius);
        if options.nearest {
            query = query.nearest();
        }
        if let Some(costs) = field.costs() {
            query = query.costs(costs, personality);
        }
        let Some(found) = field.router().find(&query)? else { return Ok(FcNone) };
        let points: Box<[FcPoint]> = found.points.into_iter().map(FcPoint::from).collect();
        route.write(FcRoute {
            point_count: points.len(),
            points: Box::into_raw(points).cast(),
            length: found.length,
            reaches_goal: found.reaches_goal,
        });
        Ok(FcOk)
    })
}

/// Frees a route's points and zeroes them. NULL or a zeroed route is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_route_free(route: Option<&mut FcRoute>) {
    if let Some(route) = route.filter(|route| !route.points.is_null()) {
        let (points, count) = (mem::take(&mut route.points), mem::take(&mut route.point_count));
        drop(unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(points, count)) });
    }
}

/// Replaces the enemies that routes and briefings know of.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_map_set_enemies(
    map: Option<&mut FcMap>,
    enemies: *const FcEnemy,
    count: usize,
) -> FcStatus {
    guard(|| {
        let enemies = unsafe { items("enemies", enemies, count) }?.iter();
        let enemies: Vec<_> =
            enemies.map(|enemy| Enemy::new(enemy.at.into(), enemy.sight, enemy.range)).collect();
        required("map", map)?.field.set_enemies(&enemies)?;
        Ok(FcOk)
    })
}
