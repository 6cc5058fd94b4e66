//! Line of sight and viewsheds over walls and height.

use fieldcraft_raster::{Cell, Grid, Point, Rect, is_in_sight};

use fieldcraft_terrain::Analysis;

use super::{SightError, check_distance, cliffs, shadows};

/// What stops sight and fire: walls, and optionally the lie of the land.
///
/// ```
/// use fieldcraft_raster::{Cell, Grid, Point};
/// use fieldcraft_routes::sight::SightMap;
///
/// let sight = SightMap::new(&Grid::from_fn(9, 9, |cell| cell != Cell::new(4, 4)));
/// assert!(!sight.can_see(Point::new(1.0, 4.0), Point::new(7.0, 4.0)));
/// assert!(sight.can_see(Point::new(1.0, 4.0), Point::new(7.0, 1.0)));
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct SightMap {
    transparent: Grid<bool>,
    relief: Option<Relief>,
}

#[derive(Clone, Debug, PartialEq)]
struct Relief {
    heights: Grid<f32>,
    eye: f32,
}

/// How far above the ground units look and are seen on a map with heights, in cells.
const EYE_HEIGHT: f32 = 1.0;

impl SightMap {
    /// What stops sight on an analysed map: its heights, and kinds of ground that cannot be crossed, except water and lava.
    ///
    /// Cells of `wall`, `cliff` or `void` that the heights show to be a drop stop sight only by their height.
    pub fn of(analysis: &Analysis) -> Self {
        let map = analysis.map();
        let mut transparent = Self::transparent_kinds(analysis, map.bounds());
        if let Some(heights) = map.heights() {
            let is_bare = cells_of(analysis, map.bounds(), |kind| is_among(&["wall", "cliff", "void"], kind));
            for cell in cliffs::drops(&transparent, heights) {
                transparent[cell] |= is_bare[cell];
            }
        }
        let relief = map.heights().map(|heights| Relief { heights: heights.clone(), eye: EYE_HEIGHT });
        Self { transparent, relief }
    }

    /// The cells of `area` whose kind of ground lets sight through. On a map with no heights, that is all there is to it.
    pub fn transparent_kinds(analysis: &Analysis, area: Rect) -> Grid<bool> {
        let can_be_crossed =
            |kind: &str| analysis.profile().ground(kind).is_ok_and(|ground| ground.speed > 0.0);
        cells_of(analysis, area, |kind| is_among(&["water", "lava"], kind) || can_be_crossed(kind))
    }

    /// Flat ground on which the `false` cells block sight. Usually this is given the passable cells.
    pub fn new(transparent: &Grid<bool>) -> Self {
        Self { transparent: transparent.clone(), relief: None }
    }

    /// Flat ground on which nothing blocks sight.
    pub fn open(width: usize, height: usize) -> Self {
        Self { transparent: Grid::filled(width, height, true), relief: None }
    }

    /// Lets rising ground block sight too. Lookers and targets stand `eye` above it, in the unit of `heights`.
    pub fn with_heights(mut self, heights: Grid<f32>, eye: f32) -> Result<Self, SightError> {
        check_distance("the eye height", f64::from(eye))?;
        let (given, map) = ([heights.width(), heights.height()], [self.width(), self.height()]);
        if given != map {
            return Err(SightError::WrongSize { heights: given, map });
        }
        if let Some(cell) = heights.cells().find(|&cell| !heights[cell].is_finite()) {
            return Err(SightError::BadHeight(cell.centre()));
        }
        self.relief = Some(Relief { heights, eye });
        Ok(self)
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.transparent.width()
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.transparent.height()
    }

    /// The cells that sight passes through.
    pub fn transparent(&self) -> &Grid<bool> {
        &self.transparent
    }

    /// Raises or removes a wall. A cell off the map is ignored.
    pub fn set_transparent(&mut self, cell: Cell, transparent: bool) {
        if let Some(value) = self.transparent.get_mut(cell) {
            *value = transparent;
        }
    }

    /// Whether the cells that hold the two points see each other, at any distance. False off the map.
    pub fn can_see(&self, from: Point, to: Point) -> bool {
        let (Some(from), Some(to)) = (self.cell_at(from), self.cell_at(to)) else { return false };
        is_in_sight(from, to, |cell| !self.transparent[cell])
            && self.relief.as_ref().is_none_or(|relief| relief.is_clear(from, to))
    }

    /// The cells seen from `from` within `radius` cells, the walls that stop the view among them.
    pub fn viewshed(&self, from: Point, radius: f64) -> Vec<Cell> {
        let mut cells = Vec::new();
        self.for_each_visible(from, radius, |cell| cells.push(cell));
        cells
    }

    /// Calls `visit` once for each cell of the [`viewshed`](Self::viewshed), without collecting them.
    pub fn for_each_visible(&self, from: Point, radius: f64, mut visit: impl FnMut(Cell)) {
        let Some(eye) = self.cell_at(from).filter(|_| radius >= 0.0) else { return };
        match &self.relief {
            None => shadows::cast(&self.transparent, eye, radius, visit),
            Some(relief) => shadows::cast(&self.transparent, eye, radius, |cell| {
                if relief.is_clear(eye, cell) {
                    visit(cell);
                }
            }),
        }
    }

    pub(super) fn cell_at(&self, point: Point) -> Option<Cell> {
        Some(point.cell()).filter(|&cell| !(point.x + point.y).is_nan() && self.transparent.contains(cell))
    }
}

fn is_among(names: &[&str], kind: &str) -> bool {
    names.iter().any(|name| kind.eq_ignore_ascii_case(name))
}

fn cells_of(analysis: &Analysis, area: Rect, is_wanted: impl Fn(&str) -> bool) -> Grid<bool> {
    let map = analysis.map();
    let wanted: Vec<bool> = map.kind_names().iter().map(|kind| is_wanted(kind)).collect();
    map.kinds().crop(area).map(|&kind| wanted[usize::from(kind)])
}

impl Relief {
    fn is_clear(&self, from: Cell, to: Cell) -> bool {
        // Always working from the same end keeps rounding from making sight one-way.
        let (from, to) = (from.min(to), from.max(to));
        let start = f64::from(self.heights[from]) + f64::from(self.eye);
        let rise = f64::from(self.heights[to]) - f64::from(self.heights[from]);
        let span = to.centre() - from.centre();
        let climb = span * (rise / span.dot(span));
        is_in_sight(from, to, |cell| {
            f64::from(self.heights[cell]) > start + (cell.centre() - from.centre()).dot(climb)
        })
    }
}
