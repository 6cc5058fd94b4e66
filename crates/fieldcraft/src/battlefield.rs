//! One map with its places, routes and known enemies, kept in step through edits.

use std::sync::OnceLock;

use crate::raster::{Cell, Rect};
use crate::routes::sight::{Enemy, Layers, SightError, SightMap};
use crate::routes::{CostMap, Layer, Link, LinkId, Personality, RouteError, Router};
use crate::tactics::Ground;
use crate::terrain::{Analysis, Changes, Edit, TerrainError};

/// An [`Analysis`] with everything that routes and tactics need. Each part is made when it is first asked for,
/// and then follows each edit and each enemy's move in that neighbourhood alone.
///
/// ```
/// use fieldcraft::raster::Rect;
/// use fieldcraft::terrain::{Edit, Shape, analyze};
/// use fieldcraft::{Battlefield, Grid, Point};
///
/// let mut field = Battlefield::new(analyze(&Grid::from_fn(41, 21, |cell| cell.x != 20 || cell.y == 10)));
/// let (from, to) = (Point::new(2.0, 2.0), Point::new(38.0, 2.0));
/// assert!(field.router().route(from, to)?.is_some());
/// field.edit(&Edit::Block(Shape::Rect(Rect::new(20, 10, 1, 1))))?;
/// assert!(field.router().route(from, to)?.is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Battlefield {
    analysis: Analysis,
    enemies: Vec<Enemy>,
    view_radius: Option<f64>,
    router: OnceLock<Router>,
    layers: OnceLock<Layers>,
    costs: OnceLock<CostMap>,
}

impl Battlefield {
    /// The ground of `analysis`, with no enemies or links.
    pub fn new(analysis: Analysis) -> Self {
        let (enemies, view_radius, router, layers, costs) = Default::default();
        Self { analysis, enemies, view_radius, router, layers, costs }
    }

    /// The places and chokepoints.
    pub fn analysis(&self) -> &Analysis {
        &self.analysis
    }

    /// Finds routes over the open ground and the links. They keep the profile's radius from walls.
    pub fn router(&self) -> &Router {
        self.router.get_or_init(|| Router::of(&self.analysis))
    }

    /// Who sees and hits each cell. [`SightMap::of`] says what stops sight.
    pub fn layers(&self) -> &Layers {
        self.layers.get_or_init(|| self.make_layers().expect("the enemies were checked"))
    }

    /// What a [`Personality`] weighs: slow ground, enemies and the view. `None` if only length counts.
    pub fn costs(&self) -> Option<&CostMap> {
        let has_costs = self.has_layers() || self.analysis.has_slow_ground();
        has_costs
            .then(|| self.costs.get_or_init(|| self.make_costs().expect("the layers come from this map")))
    }

    /// The ground to ask tactical questions of.
    pub fn ground(&self) -> Ground<'_> {
        let ground = Ground::new(&self.analysis, self.router(), self.layers());
        match self.costs() {
            Some(costs) => ground.with_costs(costs, Personality::DIRECT),
            None => ground,
        }
    }

    /// Changes the map, as [`Analysis::edit`] does.
    pub fn edit(&mut self, edit: &Edit) -> Result<Changes, TerrainError> {
        let changes = self.analysis.edit(edit)?;
        if let Some(router) = self.router.get_mut() {
            let open = self.analysis.open_ground(changes.area);
            router.edit(changes.area.cells().zip(open.values().iter().copied()));
        }
        let paints = matches!(edit, Edit::Block(_) | Edit::Free(_) | Edit::Paint(..) | Edit::Reveal(_));
        // The view is scaled to its best cell, and a cliff is told by ground far from it.
        if paints && (self.view_radius.is_some() || self.analysis.map().heights().is_some()) {
            (self.layers, self.costs) = Default::default();
        }
        let mut stale = self.follow_sight(changes.area, paints);
        stale.push(changes.area);
        self.follow_layers(&stale);
        if let Some(costs) = self.costs.get_mut().filter(|_| self.analysis.has_slow_ground()) {
            let (top_left, speeds) =
                (Cell::new(changes.area.x, changes.area.y), self.analysis.speeds(changes.area));
            costs.set(Layer::Speed, top_left, &speeds).expect("the edit lies on the map");
        }
        Ok(changes)
    }

    /// Replaces the known enemies, or changes nothing if one is refused.
    pub fn set_enemies(&mut self, enemies: &[Enemy]) -> Result<(), SightError> {
        enemies.iter().try_for_each(|enemy| self.layers().check(enemy))?;
        let old = std::mem::replace(&mut self.enemies, enemies.to_vec());
        let (Some(layers), mut stale) = (self.layers.get_mut(), Vec::new()) else { return Ok(()) };
        for id in (0..old.len().max(enemies.len())).filter(|&id| old.get(id) != enemies.get(id)) {
            let version = layers.version();
            match enemies.get(id) {
                Some(&enemy) => layers.set_enemy(id as u64, enemy)?,
                None => layers.remove_enemy(id as u64),
            }
            if layers.version() != version {
                stale.extend([old.get(id), enemies.get(id)].into_iter().flatten().map(Enemy::reach));
            }
        }
        self.follow_layers(&stale);
        Ok(())
    }

    /// Lets a scout weigh how much it sees within `radius` cells of its route.
    pub fn survey_view(&mut self, radius: f64) {
        self.view_radius = Some(radius);
        (self.layers, self.costs) = Default::default();
    }

    /// Adds a teleporter, ferry or drop, as [`Router::add_link`] does.
    pub fn add_link(&mut self, link: Link) -> Result<LinkId, RouteError> {
        self.router();
        self.router.get_mut().expect("it has just been made").add_link(link)
    }

    /// Removes a link, and says whether it was there.
    pub fn remove_link(&mut self, id: LinkId) -> bool {
        self.router.get_mut().is_some_and(|router| router.remove_link(id))
    }

    fn has_layers(&self) -> bool {
        !self.enemies.is_empty() || self.view_radius.is_some() || self.analysis.map().unknown().is_some()
    }

    /// Brings the layers up to date with an edit of `area`. Returns the ground of the enemies who may see more or less.
    fn follow_sight(&mut self, area: Rect, paints: bool) -> Vec<Rect> {
        let Some(layers) = self.layers.get_mut() else { return Vec::new() };
        if let Some(unknown) = self.analysis.map().unknown() {
            area.cells().for_each(|cell| layers.set_explored(cell, !unknown[cell]));
        }
        if !paints {
            return Vec::new();
        }
        let now = SightMap::transparent_kinds(&self.analysis, area);
        let cells = area.cells().zip(now.values().iter().copied());
        let flipped: Vec<_> =
            cells.filter(|&(cell, now)| layers.sight().transparent()[cell] != now).collect();
        layers.set_transparent(&flipped);
        let flipped = Rect::around(flipped.iter().map(|&(cell, _)| cell));
        self.enemies.iter().map(Enemy::reach).filter(|reach| reach.overlaps(flipped)).collect()
    }

    /// Brings the costs up to date with the layers in each of the `stale` areas, or drops them if that is quicker.
    fn follow_layers(&mut self, stale: &[Rect]) {
        if !self.has_layers() && self.layers.get().is_none() {
            return;
        }
        let bounds = self.analysis.map().bounds();
        let work: usize = stale.iter().map(|area| area.intersection(bounds).area()).sum();
        match (self.layers.get().filter(|_| work < bounds.area()), self.costs.get_mut()) {
            (Some(layers), Some(costs)) => stale.iter().for_each(|&area| {
                layers.update_cost_map(costs, area).expect("the layers come from this map")
            }),
            _ => self.costs = OnceLock::new(),
        }
    }

    fn make_layers(&self) -> Result<Layers, SightError> {
        let map = self.analysis.map();
        let mut layers = Layers::new(SightMap::of(&self.analysis));
        if let Some(unknown) = map.unknown() {
            unknown.cells().for_each(|cell| layers.set_explored(cell, !unknown[cell]));
        }
        if let Some(radius) = self.view_radius {
            layers.survey_view(radius);
        }
        (0..).zip(&self.enemies).try_for_each(|(id, &enemy)| layers.set_enemy(id, enemy))?;
        Ok(layers)
    }

    fn make_costs(&self) -> Result<CostMap, RouteError> {
        let costs = if self.has_layers() {
            self.layers().cost_map()
        } else {
            CostMap::new(self.analysis.width(), self.analysis.height())
        };
        match CostMap::speeds_of(&self.analysis) {
            Some(speeds) => costs.with(Layer::Speed, &speeds),
            None => Ok(costs),
        }
    }
}
