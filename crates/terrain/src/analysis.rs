//! The result of reading a map, and the edits that keep it current.

use fieldcraft_raster::{Cell, Grid, Point, outline};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::plain::{Division, divide};
use crate::trafficability::Mover;
use crate::*;

/// Analyses a grid of passable cells with the default profile and settings.
///
/// # Panics
/// If the grid is past the limits of [`check_size`]. [`Analysis::new`] returns an error instead.
pub fn analyze(passable: &Grid<bool>) -> Analysis {
    Analysis::new(Map::from_passable(passable), &Profile::default(), &Settings::default())
        .unwrap_or_else(|error| panic!("{error}"))
}

/// The places and chokepoints of a map, for one movement profile.
#[derive(Clone, Debug)]
pub struct Analysis {
    map: Map,
    profile: Profile,
    settings: Settings,
    passable: Grid<bool>,
    division: Division,
}

#[allow(missing_docs)]
impl Analysis {
    pub fn new(map: Map, profile: &Profile, settings: &Settings) -> Result<Self, TerrainError> {
        check_size(map.width(), map.height())?;
        profile.check()?;
        settings.check()?;
        let passable = Mover::new(&map, profile)?.passable(map.bounds());
        let division = divide(&passable, settings);
        Ok(Self { map, profile: profile.clone(), settings: *settings, passable, division })
    }
    pub fn width(&self) -> usize {
        self.map.width()
    }
    pub fn height(&self) -> usize {
        self.map.height()
    }
    pub fn map(&self) -> &Map {
        &self.map
    }
    pub fn profile(&self) -> &Profile {
        &self.profile
    }
    pub fn method(&self) -> Method {
        self.settings.method
    }
    pub fn scale(&self) -> f64 {
        self.division.scale
    }
    pub fn components(&self) -> usize {
        self.division.components
    }
    pub fn passable(&self) -> &Grid<bool> {
        &self.passable
    }
    pub fn trafficability(&self) -> Trafficability {
        Mover::new(&self.map, &self.profile).expect("the profile knows every kind of the map").overlay()
    }
    pub fn places(&self) -> &[Place] {
        &self.division.places
    }
    pub fn place(&self, id: PlaceId) -> Option<&Place> {
        self.places().get(id.0 as usize)
    }
    pub fn chokepoints(&self) -> &[Chokepoint] {
        &self.division.chokepoints
    }
    pub fn chokepoint(&self, id: ChokepointId) -> Option<&Chokepoint> {
        self.chokepoints().get(id.0 as usize)
    }
    pub fn place_at(&self, cell: Cell) -> Option<PlaceId> {
        *self.division.labels.get(cell)?
    }
    pub fn clearance(&self, cell: Cell) -> f64 {
        self.division.clearance.get(cell).map_or(0.0, |&squared| f64::from(squared).sqrt())
    }
    pub fn outline(&self, id: PlaceId) -> Vec<Vec<Point>> {
        self.place(id)
            .map_or_else(Vec::new, |place| outline(place.bounds, |cell| self.place_at(cell) == Some(id)))
    }
    pub fn cells_of(&self, id: PlaceId) -> Vec<Cell> {
        let bounds = self.place(id).map(|place| place.bounds).unwrap_or_default();
        bounds.cells().filter(|&cell| self.place_at(cell) == Some(id)).collect()
    }
    pub fn bases(&self) -> &[Base] {
        &[]
    }
    pub fn blocked_passages(&self) -> &[BlockedPassage] {
        &[]
    }
    pub fn skeleton(&self) -> Option<&Skeleton> {
        None
    }
    pub fn edit(&mut self, edit: &Edit) -> Result<Changes, TerrainError> {
        let mut map = self.map.clone();
        map.apply(edit)?;
        let fresh = Self::new(map, &self.profile, &Settings { scale: Some(self.scale()), ..self.settings })?;
        let mut changes = Changes::default();
        changes
            .cells
            .extend(self.passable.cells().filter(|&cell| self.passable[cell] != fresh.passable[cell]));
        changes.places.changed = fresh.places().iter().map(|place| place.id).collect();
        *self = fresh;
        Ok(changes)
    }
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("width", &self.width())?;
        fields.serialize_entry("height", &self.height())?;
        fields.serialize_entry("method", &self.method())?;
        fields.serialize_entry("profile", &self.profile.name)?;
        fields.serialize_entry("scale", &self.scale())?;
        fields.serialize_entry("components", &self.components())?;
        fields.serialize_entry("places", self.places())?;
        fields.serialize_entry("chokepoints", self.chokepoints())?;
        fields.serialize_entry("bases", self.bases())?;
        fields.serialize_entry("blocked_passages", self.blocked_passages())?;
        fields.end()
    }
}
