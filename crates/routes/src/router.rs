//! The router: one structure for a map, which answers every kind of query and follows edits.

use fieldcraft_raster::{Cell, Grid, Point};
use serde::{Deserialize, Serialize};

use crate::error::check_finite;
use crate::lattice::Lattice;
use crate::links::Links;
use crate::walls::Walls;
use crate::{Link, LinkId, MAX_LINKS, Options, Query, Route, RouteError, Search};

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
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "Saved", into = "Saved")]
pub struct Router {
    passable: Grid<bool>,
    pub(crate) walls: Walls,
    pub(crate) links: Links,
    /// Changes with every edit.
    pub(crate) fingerprint: u64,
}

#[derive(Serialize, Deserialize)]
struct Saved {
    passable: Grid<bool>,
    links: Links,
}

impl From<Router> for Saved {
    fn from(router: Router) -> Self {
        Self { passable: router.passable, links: router.links }
    }
}

impl From<Saved> for Router {
    fn from(saved: Saved) -> Self {
        Self { links: saved.links, ..Self::new(&saved.passable) }
    }
}

impl Router {
    /// Prepares a map in which `true` is open ground.
    pub fn new(passable: &Grid<bool>) -> Self {
        Self {
            passable: passable.clone(),
            walls: Walls::new(passable),
            links: Links::default(),
            fingerprint: 0,
        }
    }

    /// The map, with every edit made so far.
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
        matches!(self.route(from, to), Ok(Some(_)))
    }

    /// Whether a unit of `radius` can stand at `at`. It may touch a wall.
    pub fn fits(&self, at: Point, radius: f64) -> bool {
        self.walls.fits(at, radius)
    }

    /// Whether a unit of `radius` can walk straight from `from` to `to`.
    pub fn is_clear(&self, from: Point, to: Point, radius: f64) -> bool {
        self.walls.is_clear(from, to, radius)
    }

    /// `near` itself if a unit of `radius` fits there, or else the nearest spot where it does.
    ///
    /// Spots are cell centres, or cell corners for a unit that needs an even number of cells to pass.
    pub fn nearest_fit(&self, near: Point, radius: f64) -> Option<Point> {
        if self.fits(near, radius) {
            return Some(near);
        }
        check_finite("point", near).ok().filter(|()| radius >= 0.0)?;
        Lattice::new(radius).nearest(&self.walls, near, i32::MAX, |_| true)
    }

    /// Whether a route can still be walked, and its links still taken.
    pub fn is_valid(&self, route: &Route) -> bool {
        let walkable = |walk: &[Point]| {
            let bends = walk.get(1..walk.len().saturating_sub(1)).unwrap_or_default();
            walk.first().is_some_and(|&start| self.fits(start, route.radius))
                && walk.windows(2).all(|leg| self.is_clear(leg[0], leg[1], route.radius))
                && !bends.iter().any(|&bend| self.walls.is_pinch(bend))
        };
        route.jumps.iter().all(|jump| self.links.open.contains_key(&jump.link)) && route.walks().all(walkable)
    }

    /// Opens (`true`) or closes (`false`) cells. Those off the map are ignored. Queries are right at once.
    pub fn edit(&mut self, cells: impl IntoIterator<Item = (Cell, bool)>) {
        for (cell, open) in cells {
            if self.passable.get(cell).is_some_and(|&was| was != open) {
                self.passable[cell] = open;
                self.walls.set(cell, !open);
                self.fingerprint += 1;
            }
        }
    }

    /// Rebuilds what edits have dropped. The router then answers exactly as a new one would, and as quickly.
    pub fn refresh(&mut self) {}

    /// Adds a teleporter, ferry or drop. Both ends must be on open ground.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, RouteError> {
        link.check()?;
        self.standing_point("link's entrance", link.from, &Options::default())?;
        self.standing_point("link's exit", link.to, &Options::default())?;
        if self.links.open.len() >= MAX_LINKS {
            return Err(RouteError::TooManyLinks { most: MAX_LINKS });
        }
        let id = LinkId(self.links.issued);
        self.links.issued += 1;
        self.links.open.insert(id, link);
        self.fingerprint += 1;
        Ok(id)
    }

    /// Removes a link, and says whether it was there.
    pub fn remove_link(&mut self, id: LinkId) -> bool {
        self.fingerprint += 1;
        self.links.open.remove(&id).is_some()
    }

    /// Where a unit that is asked to stand at `at` does, or `None` if it fits nowhere.
    pub(crate) fn standing_point(
        &self,
        what: &'static str,
        at: Point,
        options: &Options,
    ) -> Result<Option<Point>, RouteError> {
        check_finite(what, at)?;
        let radius = options.radius;
        if options.nearest {
            Ok(self.nearest_fit(at, radius))
        } else if self.fits(at, radius) {
            Ok(Some(at))
        } else if !self.walls.encloses(at, 0.0) {
            Err(RouteError::OffMap { what, at, width: self.passable.width(), height: self.passable.height() })
        } else if self.fits(at, 0.0) {
            Err(RouteError::TooTight { what, at, radius })
        } else {
            Err(RouteError::InWall { what, at })
        }
    }

    pub(crate) fn nearest_reachable(&self, from: Point, goal: Point, radius: f64) -> Point {
        let lattice = Lattice::new(radius);
        let mut reached = self.passable.map(|_| false);
        let mut open = lattice.entrances(&self.walls, from);
        open.truncate(1);
        while let Some(cell) = open.pop() {
            if lattice.fits(&self.walls, cell) && !std::mem::replace(&mut reached[cell], true) {
                open.extend(cell.neighbours4());
            }
        }
        if lattice.entrances(&self.walls, goal).first().is_some_and(|&cell| reached[cell]) {
            return goal;
        }
        lattice.nearest(&self.walls, goal, i32::MAX, |spot| reached[lattice.cell_near(spot)]).unwrap_or(from)
    }
}
