//! The router: one structure for a map, which answers every kind of query and follows edits.

use std::fmt;

use fieldcraft_raster::{Cell, Grid, Point};
use fieldcraft_terrain::Analysis;
use serde::{Deserialize, Serialize};

use crate::error::check_finite;
use crate::lattice::Lattice;
use crate::links::Links;
use crate::links::MAX_LINKS;
use crate::mesh::{Guide, Mesh};
use crate::narrows::Charts;
use crate::saved::Saved;
use crate::walls::Walls;
use crate::{Link, LinkId, Options, Query, Route, RouteError, Search};

/// Finds routes on one map, for units of any size.
///
/// ```
/// use fieldcraft_raster::{Grid, Point};
/// use fieldcraft_routes::Router;
///
/// // A wall down column 5, with a door in row 8.
/// let router = Router::new(&Grid::from_fn(12, 10, |cell| cell.x != 5 || cell.y == 8));
/// let route = router.route(Point::new(1.0, 1.0), Point::new(10.0, 1.0))?.expect("the door is open");
/// assert!(route.points.iter().any(|point| point.y >= 7.5));
/// # Ok::<(), fieldcraft_routes::RouteError>(())
/// ```
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Router {
    pub(crate) passable: Grid<bool>,
    pub(crate) walls: Walls,
    pub(crate) mesh: Mesh,
    pub(crate) guide: Guide,
    pub(crate) links: Links,
    /// Added to the radius of every question.
    pub(crate) base_radius: f64,
    pub(crate) charts: Charts,
    /// The cells flipped by each edit since the mesh was built. Replaying them gives the same mesh again.
    pub(crate) edits: Vec<Vec<Cell>>,
    /// Differs between routers that might answer differently.
    pub(crate) fingerprint: u64,
}

impl fmt::Debug for Router {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Router({} by {})", self.passable.width(), self.passable.height())
    }
}

/// Rebuilding is as quick as editing this share of the cells.
const CELLS_PER_EDITED_CELL: usize = 32;

impl Router {
    /// Prepares a map in which `true` is open ground.
    ///
    /// # Panics
    /// If the map is larger than [`fieldcraft_terrain::check_size`] allows.
    pub fn new(passable: &Grid<bool>) -> Self {
        if let Err(error) = check_size(passable) {
            panic!("{error}");
        }
        let walls = Walls::new(passable);
        let (mut mesh, fingerprint) = (Mesh::new(&walls), walls.rows.words().iter().copied().fold(0, mix));
        Self {
            guide: Guide::new(passable, &walls, &mut mesh),
            passable: passable.clone(),
            walls,
            mesh,
            links: Links::default(),
            base_radius: 0.0,
            charts: Charts::default(),
            edits: Vec::new(),
            fingerprint,
        }
    }

    /// Prepares the ground of `analysis` for units of its profile. Any radius in a question adds to the profile's.
    pub fn of(analysis: &Analysis) -> Self {
        Self::new(&analysis.open_ground(analysis.map().bounds())).with_base_radius(analysis.profile().radius)
    }

    /// This router for a point, whatever profile it was made for.
    #[must_use]
    pub fn without_base_radius(self) -> Self {
        self.with_base_radius(0.0)
    }

    pub(crate) fn with_base_radius(self, base_radius: f64) -> Self {
        Self { base_radius, fingerprint: mix(self.fingerprint, base_radius.to_bits()), ..self }
    }

    /// The radius of the profile that [`Router::of`] was given, or else 0.
    pub fn base_radius(&self) -> f64 {
        self.base_radius
    }

    /// What to add to [`Router::base_radius`] for a unit to keep at least `radius` from the walls.
    pub fn beyond_base(&self, radius: f64) -> f64 {
        (radius - self.base_radius).max(0.0)
    }

    /// A radius that is refused stays so.
    pub(crate) fn whole_radius(&self, radius: f64) -> f64 {
        if radius < 0.0 { radius } else { self.base_radius + radius }
    }

    /// The open ground, with every edit made so far.
    pub fn passable(&self) -> &Grid<bool> {
        &self.passable
    }

    /// The shortest route for a point, or `None` if there is none.
    pub fn route(&self, from: Point, to: Point) -> Result<Option<Route>, RouteError> {
        self.find(&Query::new(from, to))
    }

    /// The route that `query` asks for, or `None` if there is none.
    pub fn find(&self, query: &Query) -> Result<Option<Route>, RouteError> {
        Ok(self.search(query)?.finish(self))
    }

    /// Refuses options that no query could use: a bad radius or weight, or costs made for another map.
    pub fn check(&self, options: &Options) -> Result<(), RouteError> {
        options.check(&self.walls)
    }

    /// Starts a query that [`Search::advance`] works on a slice at a time.
    pub fn search(&self, query: &Query) -> Result<Search, RouteError> {
        Search::new(self, query)
    }

    /// Answers each query, in order, on up to `threads` threads. The answers do not depend on their number.
    pub fn find_all(&self, queries: &[Query], threads: usize) -> Vec<Result<Option<Route>, RouteError>> {
        const MOST_THREADS: usize = 256;
        let threads = threads.min(queries.len()).clamp(1, MOST_THREADS);
        // Dealt out in turn, since lists are often sorted by length.
        let share = |first: usize| -> Vec<_> {
            queries.iter().skip(first).step_by(threads).map(|query| self.find(query)).collect()
        };
        if threads == 1 {
            return share(0);
        }
        std::thread::scope(|scope| {
            let spawn = |first| std::thread::Builder::new().spawn_scoped(scope, move || share(first));
            let workers: Vec<_> = (1..threads).map(spawn).collect();
            let mut shares = vec![share(0).into_iter()];
            for (first, worker) in (1..).zip(workers) {
                let answers = match worker {
                    Ok(worker) => worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
                    Err(_) => share(first),
                };
                shares.push(answers.into_iter());
            }
            (0..queries.len()).filter_map(|index| shares[index % threads].next()).collect()
        })
    }

    /// Whether a point can get from `from` to `to`, by links if need be.
    pub fn connected(&self, from: Point, to: Point) -> bool {
        let (walls, radius) = (&self.walls, self.base_radius);
        walls.fits(from, radius)
            && self.mesh.reach(walls, from, radius, &self.links.hops(walls, radius)).includes(to)
    }

    /// Whether a unit of `radius` can stand at `at`. It may touch a wall, but not be where two meet at a corner.
    pub fn fits(&self, at: Point, radius: f64) -> bool {
        self.walls.fits(at, self.whole_radius(radius))
    }

    /// Whether a unit of `radius` can walk straight from `from` to `to`.
    pub fn is_clear(&self, from: Point, to: Point, radius: f64) -> bool {
        self.walls.is_clear(from, to, self.whole_radius(radius))
    }

    /// `near` itself if a unit of `radius` fits there, or else the nearest spot where it does.
    ///
    /// Spots are cell centres, or cell corners for a unit that needs an even number of cells to pass.
    pub fn nearest_fit(&self, near: Point, radius: f64) -> Option<Point> {
        if self.fits(near, radius) {
            return Some(near);
        }
        let options = Options::default().radius(radius).nearest();
        self.standing_points("point", near, &options).ok().filter(|_| radius >= 0.0)?.first().copied()
    }

    /// Whether a route can still be walked, and its links still taken.
    pub fn is_valid(&self, route: &Route) -> bool {
        let walkable = |walk: &[Point]| {
            walk.iter().all(|&point| self.walls.fits(point, route.radius))
                && walk.windows(2).all(|leg| self.walls.is_clear(leg[0], leg[1], route.radius))
        };
        route.jumps.iter().all(|jump| self.links.open.contains_key(&jump.link)) && route.walks().all(walkable)
    }

    /// Opens (`true`) or closes (`false`) cells. Those off the map are ignored. Queries are right at once.
    ///
    /// An edit costs in proportion to the ground round it. One of over 1/32 of the map is a [`Router::refresh`].
    pub fn edit(&mut self, cells: impl IntoIterator<Item = (Cell, bool)>) {
        let mut flipped = Vec::new();
        for (cell, open) in cells {
            if self.passable.get(cell).is_some_and(|&was| was != open) {
                self.passable[cell] = open;
                self.walls.set(cell, !open);
                self.fingerprint = mix(self.fingerprint, (cell.x as u64) << 32 | cell.y as u64);
                flipped.push(cell);
            }
        }
        if flipped.is_empty() {
            return;
        }
        self.charts = Charts::default();
        self.edits.push(flipped);
        let flipped = &self.edits[self.edits.len() - 1];
        if flipped.len() * CELLS_PER_EDITED_CELL > self.passable.values().len() {
            self.refresh();
        } else {
            self.mesh.edit(&self.walls, flipped);
            self.guide.edit(&self.passable, &self.mesh, flipped);
        }
    }

    /// Builds the router again for the map as it now is. It then answers exactly as a new one would, and as quickly.
    pub fn refresh(&mut self) {
        if !std::mem::take(&mut self.edits).is_empty() {
            (self.mesh, self.charts) = (Mesh::new(&self.walls), Charts::default());
            self.guide = Guide::new(&self.passable, &self.walls, &mut self.mesh);
            self.fingerprint = mix(self.fingerprint, u64::MAX);
        }
    }

    /// Adds a teleporter, ferry or drop. Both ends must be on open ground.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, RouteError> {
        link.check()?;
        self.standing_points("link's entrance", link.from, &Options::default())?;
        self.standing_points("link's exit", link.to, &Options::default())?;
        if self.links.open.len() >= MAX_LINKS {
            return Err(RouteError::TooManyLinks { most: MAX_LINKS });
        }
        let id = LinkId(self.links.issued);
        self.links.issued += 1;
        self.links.open.insert(id, link);
        let numbers = [link.from.x, link.from.y, link.to.x, link.to.y, link.cost];
        self.fingerprint = numbers.map(f64::to_bits).into_iter().fold(self.fingerprint, mix);
        Ok(id)
    }

    /// Removes a link, and says whether it was there.
    pub fn remove_link(&mut self, id: LinkId) -> bool {
        self.fingerprint = mix(self.fingerprint, id.0);
        self.links.open.remove(&id).is_some()
    }

    /// Where a unit that is asked to stand at `at` may do so: there, or on any of the spots that are equally near.
    pub(crate) fn standing_points(
        &self,
        what: &'static str,
        at: Point,
        options: &Options,
    ) -> Result<Vec<Point>, RouteError> {
        check_finite(what, at)?;
        let radius = self.whole_radius(options.radius);
        if self.walls.fits(at, radius) {
            Ok(vec![at])
        } else if options.nearest {
            Ok(Lattice::new(radius).nearest(&self.walls, at, i32::MAX, |_| true))
        } else if !self.walls.encloses(at, 0.0) {
            Err(RouteError::OffMap { what, at, width: self.passable.width(), height: self.passable.height() })
        } else if self.walls.fits(at, 0.0) {
            Err(RouteError::TooTight { what, at, radius })
        } else {
            Err(RouteError::InWall { what, at })
        }
    }
}

/// Refuses a map that is too large. One with no cells is harmless here.
pub(crate) fn check_size(passable: &Grid<bool>) -> Result<(), fieldcraft_terrain::TerrainError> {
    fieldcraft_terrain::check_size(passable.width().max(1), passable.height().max(1))
}

fn mix(hash: u64, value: u64) -> u64 {
    (hash.rotate_left(29) ^ value).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}
