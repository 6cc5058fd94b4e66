//! One map with its places, routes and known enemies, kept in step through edits.

use std::sync::OnceLock;

use crate::routes::sight::{Enemy, Layers, SightError, SightMap};
use crate::routes::{CostMap, Layer, Link, LinkId, Personality, RouteError, Router};
use crate::tactics::Ground;
use crate::terrain::{Analysis, Changes, Edit, TerrainError};

/// An [`Analysis`] with everything that routes and tactics need. Each part is made when it is first asked for.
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
    costs: OnceLock<Option<CostMap>>,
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
        self.costs.get_or_init(|| self.make_costs().expect("the layers come from this map")).as_ref()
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
        (self.layers, self.costs) = Default::default();
        Ok(changes)
    }

    /// Replaces the known enemies, or changes nothing if one is refused.
    pub fn set_enemies(&mut self, enemies: &[Enemy]) -> Result<(), SightError> {
        let mut layers = self.layers().clone();
        (enemies.len()..self.enemies.len()).for_each(|id| layers.remove_enemy(id as u64));
        (0..).zip(enemies).try_for_each(|(id, &enemy)| layers.set_enemy(id, enemy))?;
        (self.enemies, self.layers, self.costs) = (enemies.to_vec(), layers.into(), OnceLock::new());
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

    fn make_costs(&self) -> Result<Option<CostMap>, RouteError> {
        let map = self.analysis.map();
        let has_layers = !self.enemies.is_empty() || self.view_radius.is_some() || map.unknown().is_some();
        let costs = has_layers.then(|| self.layers().cost_map());
        let Some(speed) = CostMap::speeds_of(&self.analysis) else { return Ok(costs) };
        costs.unwrap_or_else(|| CostMap::new(map.width(), map.height())).with(Layer::Speed, &speed).map(Some)
    }
}
