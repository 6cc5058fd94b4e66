//! The structure behind every route: triangles, grouped into patches, joined by gates.
//!
//! - `delaunay` triangulates every corner of the walls' outline. A disc can cross an edge exactly when the edge is as
//!   long as the disc is wide, so one triangulation serves every radius.
//! - `partition` cuts the open triangles into `patch`es: tubes and open areas with no obstacle inside. The cuts are
//!   gates, which run from wall to wall and carry a few nodes each.
//! - `spreader` joins a point to the nodes of its patch.
//! - `gate_search` picks the gates of a route, by the `table` of distances where there is one, and otherwise by A*.
//! - The `guide` keeps a second mesh, the `chart`, which has the table and is drawn anew in `slices`. Where it differs from the map, `dodge`
//!   follows its way and steps round what it does not know of. A* is for when that makes the way much longer.
//! - `funnel` pulls the route taut through those gates, and `inflate` lifts it off the walls for a disc.
//! - `exact` checks short routes, where the spacing of the nodes could matter.
//! - `reach` says what is connected to what, for any width.
//! - `ridges` gives the lines down the middle of tight places.
//!
//! Invariant: an edit replaces only the patches that it touches.

mod chart;
mod corner;
mod crossings;
mod delaunay;
mod dodge;
mod edit;
mod exact;
mod funnel;
mod gate_search;
mod guide;
mod inflate;
mod openings;
mod partition;
mod patch;
mod reach;
mod ridges;
mod slices;
mod spreader;
mod table;

use std::sync::{Arc, OnceLock};

use fieldcraft_raster::{Cell, Grid, Point};

use self::corner::Corner;
use self::delaunay::{Delaunay, NOTHING};
pub(crate) use self::gate_search::{GateSearch, Outcome};
pub(crate) use self::guide::Guide;
use self::patch::{Face, Patch};
use self::reach::Bottlenecks;
use self::slices::{Pace, at_once};
use self::table::Table;
use crate::walls::{TOUCH, Walls};

/// The `patch` of a triangle inside a wall.
const WALL: u32 = NOTHING;
/// The `patch` of an open triangle that is waiting for one.
const UNSORTED: u32 = NOTHING - 1;

/// Where a triangle is among the patches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Owner {
    patch: u32,
    tile: u32,
}

impl Owner {
    const WALL: Self = Self { patch: WALL, tile: 0 };

    fn is_open(self) -> bool {
        self.patch != WALL
    }
}

/// A door, by its patch and its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct DoorAt {
    patch: u32,
    door: u32,
}

/// A point on open ground, and the triangle that holds it.
#[derive(Clone, Copy, Debug)]
struct Site {
    at: Point,
    triangle: u32,
    patch: u32,
    tile: u8,
}

/// Cells between the corners that have their triangle noted, to start walks from.
const SIGNPOST_SPACING: i32 = 8;

#[derive(Clone, Debug)]
pub(crate) struct Mesh {
    delaunay: Delaunay,
    owners: Vec<Owner>,
    signposts: Grid<u32>,
    /// Shared with the guide until an edit replaces them.
    patches: Vec<Arc<Patch>>,
    /// The door of each [`Face`]. Both faces of a gate that is out of use have none.
    faces: Vec<Option<DoorAt>>,
    spare_patches: Vec<u32>,
    spare_gates: Vec<u32>,
    table: Option<Table>,
    bottlenecks: OnceLock<Bottlenecks>,
}

/// The square of the narrowest edge that a disc can cross. It is at least 1.
fn least_squared_width(radius: f64) -> u32 {
    let width = (2.0 * radius - TOUCH).max(0.5);
    ((width * width) as u32).saturating_add(1)
}

impl Mesh {
    pub fn new(walls: &Walls) -> Self {
        let mesh = at_once(Self::build(walls, &mut Pace::default()));
        mesh.bottlenecks();
        mesh
    }

    async fn build(walls: &Walls, pace: &mut Pace) -> Self {
        let outline = corner::outline(&walls.rows, walls.width, walls.height);
        let delaunay = Delaunay::new(&outline, walls.width, walls.height, pace).await;
        let mut mesh = Self {
            owners: vec![Owner::WALL; delaunay.triangles.len()],
            signposts: signposts(&delaunay, walls, pace).await,
            delaunay,
            patches: Vec::new(),
            faces: Vec::new(),
            spare_patches: Vec::new(),
            spare_gates: Vec::new(),
            table: None,
            bottlenecks: OnceLock::new(),
        };
        mesh.add_patches(walls, (0..mesh.owners.len() as u32).collect(), pace).await;
        mesh
    }

    fn signpost(&self, x: i32, y: i32) -> u32 {
        let nearest = |value: i32, count: usize| {
            ((value + SIGNPOST_SPACING / 2) / SIGNPOST_SPACING).min(count as i32 - 1)
        };
        self.signposts[Cell::new(nearest(x, self.signposts.width()), nearest(y, self.signposts.height()))]
    }

    /// Finds a point in the triangles, or `None` if it is in a wall. It must be on the map.
    fn site(&self, walls: &Walls, at: Point) -> Option<Site> {
        // Whole multiples of this, counted from the map's corner, make the tests exact.
        const GRAIN: f64 = (1_u64 << 32) as f64;
        let cell = walls.free_cell_at(at)?;
        let grains = |value: f64, index: i32| {
            let within = ((value - f64::from(index) + 0.5) * GRAIN + 0.5) as i64;
            (i64::from(index) << 32) + within.clamp(0, 1 << 32)
        };
        let (x, y) = (grains(at.x, cell.x), grains(at.y, cell.y));
        let triangle = self.delaunay.walk(self.signpost(cell.x, cell.y), |a, b| {
            let (dx, dy) = a.to(b);
            let side = dx * (y - (i64::from(a.y) << 32)) - dy * (x - (i64::from(a.x) << 32));
            // A point on an edge goes with its cell's centre, which keeps it out of the wall.
            let centre_side = || {
                dx * i64::from(2 * (cell.y - i32::from(a.y)) + 1)
                    - dy * i64::from(2 * (cell.x - i32::from(a.x)) + 1)
            };
            side < 0 || (side == 0 && centre_side() < 0)
        });
        let Owner { patch, tile } = self.owners[triangle as usize];
        let at = Point::new(x as f64 / GRAIN - 0.5, y as f64 / GRAIN - 0.5);
        Some(Site { at, triangle, patch, tile: tile as u8 })
    }

    /// The patch that has `face` as a door, and which door.
    #[inline]
    fn door(&self, face: Face) -> (&Patch, usize) {
        let DoorAt { patch, door } = self.faces[face.0 as usize].expect("a gate in use has two faces");
        (&self.patches[patch as usize], door as usize)
    }
}

/// They are found to and fro, so that each walk is short.
async fn signposts(delaunay: &Delaunay, walls: &Walls, pace: &mut Pace) -> Grid<u32> {
    let (columns, rows) = (walls.width / SIGNPOST_SPACING + 1, walls.height / SIGNPOST_SPACING + 1);
    let mut signposts = Grid::filled(columns as usize, rows as usize, 0);
    let mut triangle = 0;
    for row in 0..rows {
        pace.spend(10 * columns as usize).await;
        for step in 0..columns {
            let column = if row % 2 == 0 { step } else { columns - 1 - step };
            triangle =
                delaunay.locate(Corner::new(column * SIGNPOST_SPACING, row * SIGNPOST_SPACING), triangle);
            signposts[Cell::new(column, row)] = triangle;
        }
    }
    signposts
}
