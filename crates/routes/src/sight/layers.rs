//! The layers that change in play: being seen, fields of fire, explored ground; and the view from each cell.

use std::collections::BTreeMap;

use fieldcraft_raster::{Cell, Grid, Point, Rect};
use fieldcraft_terrain::MAX_SIDE;
use serde::{Deserialize, Serialize};

use super::{SightError, SightMap, check_distance};

/// A known or estimated enemy. Distances are in cells.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Enemy {
    /// Where it is, or is thought to be.
    pub at: Point,
    /// How far it sees.
    pub sight: f64,
    /// How far it shoots; 0 if it is unarmed.
    pub range: f64,
    /// It cannot hit anything nearer than this.
    #[serde(default)]
    pub min_range: f64,
    /// How far from `at` it may really be.
    #[serde(default)]
    pub uncertainty: f64,
}

impl Enemy {
    /// An enemy known to stand at `at`.
    pub fn new(at: Point, sight: f64, range: f64) -> Self {
        Self { at, sight, range, min_range: 0.0, uncertainty: 0.0 }
    }

    /// A square that holds every cell which it might see or hit.
    pub fn reach(&self) -> Rect {
        let cells = self.sight.max(self.range) + self.uncertainty + 2.0;
        Rect::of_cell(self.at.cell()).grown(cells.min(MAX_SIDE as f64) as i32)
    }

    fn snapped(self) -> Self {
        Self { at: self.at.cell().centre(), ..self }
    }
}

/// How many cells of a walk lie on each layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Exposure {
    /// Walked in an enemy's view.
    pub seen: f64,
    /// Walked in an enemy's field of fire.
    pub under_fire: f64,
    /// Walked on unexplored ground.
    pub unexplored: f64,
}

/// An enemy and the cells it was counted on, kept so that it can be taken off them again.
#[derive(Clone, Debug)]
struct Footprint {
    enemy: Enemy,
    seen: Vec<Cell>,
    fired_on: Vec<Cell>,
}

/// What one side knows of who sees and hits each cell. Moving an enemy costs one viewshed.
#[derive(Clone, Debug)]
pub struct Layers {
    sight: SightMap,
    footprints: BTreeMap<u64, Footprint>,
    seen_by: Grid<u16>,
    fired_on_by: Grid<u16>,
    explored: Grid<bool>,
    view: Option<Grid<f32>>,
    version: u64,
}

/// The view is sampled this many times along one radius of sight.
const VIEW_SAMPLES_PER_RADIUS: f64 = 6.0;

impl Layers {
    /// No enemies, and every cell explored.
    pub fn new(sight: SightMap) -> Self {
        let (width, height) = (sight.width(), sight.height());
        Self {
            sight,
            footprints: BTreeMap::new(),
            seen_by: Grid::filled(width, height, 0),
            fired_on_by: Grid::filled(width, height, 0),
            explored: Grid::filled(width, height, true),
            view: None,
            version: 0,
        }
    }

    /// No enemies, and no cell explored.
    pub fn unexplored(sight: SightMap) -> Self {
        let mut layers = Self::new(sight);
        layers.explored.values_mut().fill(false);
        layers
    }

    /// The walls and heights underneath.
    pub fn sight(&self) -> &SightMap {
        &self.sight
    }

    /// A number that changes whenever a layer does.
    pub fn version(&self) -> u64 {
        self.version
    }

    /// Refuses an enemy that [`set_enemy`](Self::set_enemy) would.
    pub fn check(&self, enemy: &Enemy) -> Result<(), SightError> {
        check_distance("an enemy's sight", enemy.sight)?;
        check_distance("an enemy's range", enemy.range)?;
        check_distance("an enemy's least range", enemy.min_range)?;
        check_distance("an enemy's uncertainty", enemy.uncertainty)?;
        self.sight.cell_at(enemy.at).map(drop).ok_or(SightError::OffMap(enemy.at))
    }

    /// Adds the enemy named `id`, or moves it. A move within one cell costs nothing.
    pub fn set_enemy(&mut self, id: u64, enemy: Enemy) -> Result<(), SightError> {
        self.check(&enemy)?;
        match self.footprints.get_mut(&id) {
            Some(known) if known.enemy.snapped() == enemy.snapped() => known.enemy = enemy,
            _ => self.stamp(id, enemy),
        }
        Ok(())
    }

    /// Forgets the enemy named `id`, if there is one.
    pub fn remove_enemy(&mut self, id: u64) {
        if let Some(footprint) = self.footprints.remove(&id) {
            self.count(&footprint, u16::wrapping_sub);
        }
    }

    /// Every enemy, in order of id.
    pub fn enemies(&self) -> impl Iterator<Item = (u64, &Enemy)> {
        self.footprints.iter().map(|(&id, footprint)| (id, &footprint.enemy))
    }

    /// Raises (`false`) or removes (`true`) walls, and redoes the enemies near enough to notice.
    pub fn set_transparent(&mut self, cells: &[(Cell, bool)]) {
        for &(cell, transparent) in cells {
            self.sight.set_transparent(cell, transparent);
        }
        let notices = |enemy: &Enemy| cells.iter().any(|&(cell, _)| enemy.reach().contains(cell));
        let near: Vec<_> =
            self.enemies().filter(|(_, enemy)| notices(enemy)).map(|(id, e)| (id, *e)).collect();
        for (id, enemy) in near {
            self.stamp(id, enemy);
        }
    }

    /// Marks what is seen from `from` as explored, and returns how many cells were new.
    pub fn explore(&mut self, from: Point, radius: f64) -> usize {
        let mut new = 0;
        self.sight.for_each_visible(from, radius, |cell| {
            new += usize::from(!std::mem::replace(&mut self.explored[cell], true));
        });
        self.version += u64::from(new > 0);
        new
    }

    /// Marks one cell, for a game that works out fog itself. A cell off the map is ignored.
    pub fn set_explored(&mut self, cell: Cell, explored: bool) {
        if let Some(value) = self.explored.get_mut(cell) {
            self.version += u64::from(std::mem::replace(value, explored) != explored);
        }
    }

    /// Fills the layer for seeing: how much lies in view within `radius` of each cell, the best cell being 1.
    ///
    /// The view changes slowly from cell to cell, so it is taken once for each block a sixth of `radius` wide.
    pub fn survey_view(&mut self, radius: f64) {
        let transparent = self.sight.transparent();
        let block = ((radius / VIEW_SAMPLES_PER_RADIUS) as usize).max(1);
        let (columns, rows) = (transparent.width().div_ceil(block), transparent.height().div_ceil(block));
        let block_of =
            |cell: Cell| Cell::new((cell.x as usize / block) as i32, (cell.y as usize / block) as i32);
        let off_centre = |cell: Cell| {
            (cell.x as usize % block).abs_diff(block / 2) + (cell.y as usize % block).abs_diff(block / 2)
        };
        let mut eyes: Grid<Option<Cell>> = Grid::filled(columns, rows, None);
        for cell in transparent.cells().filter(|&cell| transparent[cell]) {
            let eye = &mut eyes[block_of(cell)];
            if eye.is_none_or(|eye| off_centre(cell) < off_centre(eye)) {
                *eye = Some(cell);
            }
        }
        let counts = eyes.map(|eye| {
            let mut count = 0_u32;
            if let Some(eye) = eye {
                self.sight
                    .for_each_visible(eye.centre(), radius, |cell| count += u32::from(transparent[cell]));
            }
            count
        });
        let best = counts.values().iter().copied().max().unwrap_or(0).max(1) as f32;
        let view = |cell| counts[block_of(cell)] as f32 / best;
        self.view = Some(Grid::from_fn(transparent.width(), transparent.height(), view));
        self.version += 1;
    }

    /// Whether an enemy sees `cell`.
    #[inline]
    pub fn seen(&self, cell: Cell) -> bool {
        self.seen_by.get(cell).is_some_and(|&count| count > 0)
    }

    /// Whether an enemy has range and a line of fire to `cell`.
    #[inline]
    pub fn under_fire(&self, cell: Cell) -> bool {
        self.fired_on_by.get(cell).is_some_and(|&count| count > 0)
    }

    /// Whether `cell` has been explored.
    #[inline]
    pub fn is_explored(&self, cell: Cell) -> bool {
        self.explored.get(cell) == Some(&true)
    }

    /// How good the view from `cell` is, from 0 to 1. It is 1 until [`survey_view`](Self::survey_view) is called.
    pub fn view(&self, cell: Cell) -> f32 {
        self.view.as_ref().and_then(|view| view.get(cell)).copied().unwrap_or(1.0)
    }

    /// How many enemies see each cell.
    pub fn seen_by(&self) -> &Grid<u16> {
        &self.seen_by
    }

    /// How many enemies can hit each cell.
    pub fn fired_on_by(&self) -> &Grid<u16> {
        &self.fired_on_by
    }

    /// Which cells have been explored.
    pub fn explored(&self) -> &Grid<bool> {
        &self.explored
    }

    /// The view from each cell, once it has been surveyed.
    pub fn view_layer(&self) -> Option<&Grid<f32>> {
        self.view.as_ref()
    }

    /// How much of the walk through `points` lies on each layer, sampled twice a cell.
    pub fn exposure(&self, points: &[Point]) -> Exposure {
        let most_samples = 2 * (self.sight.width() + self.sight.height());
        let mut exposure = Exposure::default();
        for leg in points.windows(2) {
            let length = leg[0].distance(leg[1]);
            let samples = ((2.0 * length).ceil() as usize).min(most_samples);
            for sample in 0..samples {
                let cell = (leg[0] + (leg[1] - leg[0]) * ((sample as f64 + 0.5) / samples as f64)).cell();
                let share = |on_layer: bool| if on_layer { length / samples as f64 } else { 0.0 };
                exposure.seen += share(self.seen(cell));
                exposure.under_fire += share(self.under_fire(cell));
                exposure.unexplored += share(self.explored.get(cell) == Some(&false));
            }
        }
        exposure
    }

    fn stamp(&mut self, id: u64, enemy: Enemy) {
        self.remove_enemy(id);
        let footprint = Footprint::new(enemy, &self.sight);
        self.count(&footprint, u16::wrapping_add);
        self.footprints.insert(id, footprint);
    }

    fn count(&mut self, footprint: &Footprint, change: impl Fn(u16, u16) -> u16) {
        for &cell in &footprint.seen {
            self.seen_by[cell] = change(self.seen_by[cell], 1);
        }
        for &cell in &footprint.fired_on {
            self.fired_on_by[cell] = change(self.fired_on_by[cell], 1);
        }
        self.version += 1;
    }
}

impl Footprint {
    fn new(enemy: Enemy, sight: &SightMap) -> Self {
        let (mut seen, mut fired_on) = (Vec::new(), Vec::new());
        let in_range = enemy.min_range * enemy.min_range..=enemy.range * enemy.range;
        let stands = possible_stands(&enemy, sight);
        for &stand in &stands {
            sight.for_each_visible(stand, enemy.sight.max(enemy.range), |cell| {
                let offset = cell.centre() - stand;
                if offset.dot(offset) <= enemy.sight * enemy.sight {
                    seen.push(cell);
                }
                if enemy.range > 0.0 && in_range.contains(&offset.dot(offset)) {
                    fired_on.push(cell);
                }
            });
        }
        if stands.len() > 1 {
            for cells in [&mut seen, &mut fired_on] {
                cells.sort_unstable();
                cells.dedup();
            }
        }
        Self { enemy, seen, fired_on }
    }
}

/// The estimate itself, and the farthest the enemy could have walked straight in each of eight directions.
fn possible_stands(enemy: &Enemy, sight: &SightMap) -> Vec<Point> {
    let centre = enemy.at.cell();
    let is_open = |cell| sight.transparent().get(cell) == Some(&true);
    let farthest = Cell::new(0, 0).neighbours8().into_iter().filter_map(|step| {
        (1..)
            .map(|steps| centre.offset(step.x * steps, step.y * steps))
            .take_while(|&cell| cell.centre().distance(centre.centre()) <= enemy.uncertainty)
            .take_while(|&cell| is_open(cell) && is_open(cell.offset(-step.x, 0)))
            .last()
    });
    std::iter::once(centre).chain(farthest).map(Cell::centre).collect()
}
