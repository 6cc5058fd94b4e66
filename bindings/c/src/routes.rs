//! Routes and refuges, and the enemies that they may avoid.

use std::ffi::c_char;
use std::mem::{self, MaybeUninit};
use std::ptr;

use fieldcraft::Battlefield;
use fieldcraft::routes::sight::Enemy;
use fieldcraft::routes::{Options, Personality, Query};

use crate::boundary::FcStatus::{FcNone, FcOk};
use crate::boundary::{FcPoint, FcStatus, Outcome, guard, items, required, text};
use crate::influence::FcWeight;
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

/// A spot to fall back to.
#[repr(C)]
pub struct FcRefuge {
    pub at: FcPoint,
    /// What a cell's walk costs there beyond its length.
    pub hazard: f64,
    /// The length of the shortest walk to it.
    pub walk: f64,
}

/// The pointers in `given` and `weights` must be NULL or valid.
unsafe fn options_of(
    field: &Battlefield,
    given: Option<&FcRouteOptions>,
    weights: &[FcWeight],
) -> Outcome<Options> {
    let given = given.unwrap_or(&FcRouteOptions { radius: 0.0, nearest: false, personality: ptr::null() });
    let name = if given.personality.is_null() {
        "direct"
    } else {
        unsafe { text("personality", given.personality) }?
    };
    let personality = Personality::named(name).ok_or_else(|| format!("there is no personality {name:?}"))?;
    let mut options = Options::default().radius(given.radius);
    if given.nearest {
        options = options.nearest();
    }
    if let Some(costs) = field.costs() {
        options = options.costs(costs, personality);
    }
    weights.iter().try_fold(options, |options, it| {
        Ok(options
            .influence(&required("a weight's influence", unsafe { it.influence.as_ref() })?.0, it.weight))
    })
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
    unsafe { fc_map_route_weighing(map, from, to, options, ptr::null(), 0, route) }
}

/// As `fc_map_route`, for a unit that also pays for `count` influences.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_map_route_weighing(
    map: Option<&FcMap>,
    from: FcPoint,
    to: FcPoint,
    options: Option<&FcRouteOptions>,
    weights: *const FcWeight,
    count: usize,
    route: Option<&mut MaybeUninit<FcRoute>>,
) -> FcStatus {
    guard(|| {
        let (field, route) = (&required("map", map)?.field, required("route", route)?);
        let options = unsafe { options_of(field, options, items("weights", weights, count)?) }?;
        let query = Query::new(from.into(), to.into()).with(options);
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

/// Finds the spot within `walk` cells of walking where the personality's hazards and `count` influences are least.
/// Up to `tolerated` counts as none, and of equally safe spots it takes the cheapest to reach. `options` may be NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_map_safest_spot(
    map: Option<&FcMap>,
    from: FcPoint,
    walk: f64,
    tolerated: f64,
    options: Option<&FcRouteOptions>,
    weights: *const FcWeight,
    count: usize,
    refuge: Option<&mut MaybeUninit<FcRefuge>>,
) -> FcStatus {
    guard(|| {
        let (field, refuge) = (&required("map", map)?.field, required("refuge", refuge)?);
        let options = unsafe { options_of(field, options, items("weights", weights, count)?) }?;
        let Some(found) = field.router().safest_spot(from.into(), walk, tolerated, &options)? else {
            return Ok(FcNone);
        };
        refuge.write(FcRefuge { at: found.at.into(), hazard: found.hazard, walk: found.walk });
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
