//! The result of reading a map, and the edits that keep it current.
//!
//! The stages run one way: passable cells, clearance `Field`, a method's `Layout` of cuts, `Partition`. Each can
//! follow a local change to the one before, and ends as it would have from scratch.

use std::sync::OnceLock;

use fieldcraft_raster::{Cell, Grid, Point, Rect, outline};
use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::bits::Bits;
use crate::field::Field;
use crate::growth::Growth;
use crate::layout::{Layout, Redrawing};
use crate::objects::{bases, passages};
use crate::partition::{Land, Partition};
use crate::recipe::{Change, Recipe, Scene};
use crate::trafficability::{Mover, grounds};
use crate::{
    Base, BlockedPassage, Changes, Chokepoint, ChokepointId, Edit, Ground, Map, Method, ObjectKind, Place,
    PlaceId, Profile, Ramp, Settings, Skeleton, TerrainError, Trafficability, check_size, published, ramps,
};

/// Analyses a grid of passable cells with the default profile and settings.
///
/// # Panics
/// If the grid is past the limits of [`check_size`]. [`Analysis::new`] returns an error instead.
pub fn analyze(passable: &Grid<bool>) -> Analysis {
    Analysis::new(Map::from_passable(passable), &Profile::default(), &Settings::default())
        .unwrap_or_else(|error| panic!("{error}"))
}

/// The places and chokepoints of a map, for one movement profile.
///
/// It serialises as a report. To store one, store its [`map`](Self::map), profile and
/// [`settings`](Self::settings): they give the same analysis again, though with fresh ids.
#[derive(Clone, Debug)]
pub struct Analysis {
    map: Map,
    profile: Profile,
    /// Indexed by the map's kinds.
    grounds: Vec<Ground>,
    passable: Grid<bool>,
    bits: Bits,
    /// The cells that resources keep the unit from, once there has been any.
    resources: Option<Bits>,
    field: Field,
    /// `None` if the caller chose the scale.
    growth: Option<Growth>,
    cutter: Cutter,
    partition: Partition,
    ramps: OnceLock<Vec<Ramp>>,
    bases: OnceLock<Vec<Base>>,
    blocked_passages: OnceLock<Vec<BlockedPassage>>,
}

/// Runs the chosen method.
#[derive(Clone, Debug)]
struct Cutter {
    settings: Settings,
    recipe: Recipe,
    skeleton: Option<Skeleton>,
}

impl Cutter {
    /// How the layout differs after a change, or `None` if `old` still holds.
    fn lay_out(
        &mut self,
        passable: &Grid<bool>,
        scene: Scene,
        change: Change,
        old: &Layout,
    ) -> Option<Redrawing> {
        if self.settings.method == Method::Default {
            return self.recipe.update(scene, self.settings.merge_ratio, change, old);
        }
        if change.passable.is_empty() {
            return None;
        }
        let (layout, skeleton) = published::lay_out(self.settings.method, passable, scene.field);
        self.skeleton = Some(skeleton);
        Some(Redrawing { area: passable.bounds(), layout })
    }
}

impl Analysis {
    /// Analyses `map` for units of `profile`.
    pub fn new(map: Map, profile: &Profile, settings: &Settings) -> Result<Self, TerrainError> {
        check_size(map.width(), map.height())?;
        profile.check()?;
        settings.check()?;
        let grounds = grounds(&map, profile)?;
        let passable = Mover::new(&map, profile, &grounds).passable(map.bounds());
        let bits = Bits::new(&passable);
        let field = Field::new(&passable, &bits, settings.scale);
        let mut cutter = Cutter { settings: *settings, recipe: Recipe::default(), skeleton: None };
        let mut resources = None;
        mark_resources(&mut resources, &map, profile, map.bounds());
        let scene = Scene { field: &field, passable: &bits, resources: resources.as_ref() };
        let change = Change::everywhere(map.bounds());
        let layout = cutter.lay_out(&passable, scene, change, &Layout::default()).unwrap_or_default().layout;
        let land = Land { map: &map, passable: &bits, field: &field, reach: Mover::reach(profile) };
        let partition = Partition::new(land, layout);
        let measured_on =
            if settings.scale.is_some() { settings.measured_on } else { Some(partition.ground) };
        let growth = measured_on.map(|ground| Growth::new(&map, ground));
        let (ramps, bases, blocked_passages) = Default::default();
        Ok(Self {
            map,
            profile: profile.clone(),
            grounds,
            passable,
            bits,
            resources,
            field,
            growth,
            cutter,
            partition,
            ramps,
            bases,
            blocked_passages,
        })
    }

    /// Changes the map, and reports what that did.
    ///
    /// The result equals a fresh analysis with [`Self::settings`], but for ids: a place keeps its id unless it is
    /// gone, and when places split or merge, the parts that overlap most inherit the ids.
    pub fn edit(&mut self, edit: &Edit) -> Result<Changes, TerrainError> {
        if let Edit::Paint(_, kind) = edit {
            self.profile.ground(kind)?;
        }
        let object = match edit {
            Edit::AddObject(object) => Some(object),
            Edit::RemoveObject(id) => self.map.object(*id),
            _ => None,
        };
        let is_resource = object.is_some_and(|object| object.kind == ObjectKind::Resource);
        let touched = self.map.apply(edit)?;
        for kind in &self.map.kind_names()[self.grounds.len()..] {
            self.grounds.push(self.profile.ground(kind)?);
        }
        (self.ramps, self.bases, self.blocked_passages) = Default::default();
        if touched.is_empty() {
            return Ok(Changes::default());
        }
        let reach = Mover::reach(&self.profile);
        let touched = touched.grown(reach).intersection(self.map.bounds());
        let flipped = self.refresh_passable(touched);
        let mut resources = Rect::default();
        if is_resource {
            // Until the first resource, no pass has looked for any.
            resources = if self.resources.is_some() { touched } else { self.map.bounds() };
            mark_resources(&mut self.resources, &self.map, &self.profile, touched);
        }
        let change = self.refresh_field(edit, &flipped, resources);
        let scene = Scene { field: &self.field, passable: &self.bits, resources: self.resources.as_ref() };
        let layout = self.cutter.lay_out(&self.passable, scene, change, self.partition.layout());
        let land = Land { map: &self.map, passable: &self.bits, field: &self.field, reach };
        let moves_fog = matches!(edit, Edit::Hide(_) | Edit::Uncover(_) | Edit::Reveal(_));
        let is_speckle = layout.is_none() && change.clearance.is_empty() && !moves_fog;
        let changes = match is_speckle.then(|| self.partition.follow_specks(land, &flipped)).flatten() {
            Some(places) => Changes { cells: flipped, places, ..Changes::default() },
            None => self.partition.update(land, layout, &[touched, change.clearance], flipped),
        };
        Ok(Changes { area: touched, ..changes })
    }

    /// Mends the field around the cells that `edit` flipped, or measures it anew if the map has outgrown its scale.
    fn refresh_field(&mut self, edit: &Edit, flipped: &[Cell], resources: Rect) -> Change {
        let opened = flipped.iter().filter(|&&cell| self.passable[cell]).count();
        let ground = self.partition.ground + opened - (flipped.len() - opened);
        if self.growth.as_mut().is_some_and(|growth| growth.outgrows(&self.map, edit, ground)) {
            self.field = Field::new(&self.passable, &self.bits, None);
            return Change::everywhere(self.map.bounds());
        }
        let passable = Rect::around(flipped.iter().copied());
        let clearance = if flipped.is_empty() {
            passable
        } else {
            self.field.update(&self.passable, &self.bits, passable)
        };
        Change { clearance, passable, resources }
    }

    /// Reads `area` from the map again, and returns the cells whose passability changed.
    fn refresh_passable(&mut self, area: Rect) -> Vec<Cell> {
        let fresh = self.mover().passable(area);
        let differs = |&(cell, &open): &(Cell, &bool)| self.passable[cell] != open;
        let flipped: Vec<Cell> =
            area.cells().zip(fresh.values()).filter(differs).map(|(cell, _)| cell).collect();
        for &cell in &flipped {
            self.passable[cell] ^= true;
            self.bits.set(cell, self.passable[cell]);
        }
        flipped
    }

    pub(crate) fn mover(&self) -> Mover<'_> {
        Mover::new(&self.map, &self.profile, &self.grounds)
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.map.width()
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.map.height()
    }

    /// The map, with every edit so far.
    pub fn map(&self) -> &Map {
        &self.map
    }

    /// The profile it was analysed for.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The settings, with the scale filled in.
    pub fn settings(&self) -> Settings {
        let measured_on = self.growth.map(|growth| growth.measured_on);
        Settings { scale: Some(self.scale()), measured_on, ..self.cutter.settings }
    }

    /// The clearance of typical ground, in cells. Unless the caller chose it, it is measured again as fog lifts,
    /// and when other edits have doubled the ground.
    pub fn scale(&self) -> f64 {
        self.field.scale()
    }

    /// The number of connected pieces of passable ground.
    pub fn components(&self) -> usize {
        self.partition.components
    }

    /// The cells on which the unit can be centred.
    pub fn passable(&self) -> &Grid<bool> {
        &self.passable
    }

    /// The cells of `area` that would be passable if the unit had no radius. `area` is cut to the map.
    pub fn open_ground(&self, area: Rect) -> Grid<bool> {
        let objects = self.map.objects().map(|(_, object)| object);
        self.mover().open(objects, area.intersection(self.map.bounds()))
    }

    /// Works out the combined obstacle overlay.
    pub fn trafficability(&self) -> Trafficability {
        self.mover().overlay()
    }

    /// The share of full speed on `cell`, in constant time. 0 on impassable cells and off the map.
    #[inline]
    pub fn speed_at(&self, cell: Cell) -> f32 {
        if self.passable.get(cell) == Some(&true) { self.mover().speed(cell) } else { 0.0 }
    }

    /// Whether the profile might cross any open ground at less than full speed.
    pub fn has_slow_ground(&self) -> bool {
        self.profile.slope.is_some() && self.map.heights().is_some()
            || self.grounds.iter().any(|ground| ground.speed > 0.0 && ground.speed < 1.0)
    }

    /// The share of full speed on each cell of [`open_ground`](Self::open_ground), and 1 on the others.
    pub fn speeds(&self, area: Rect) -> Grid<f32> {
        let (area, open, mover) =
            (area.intersection(self.map.bounds()), self.open_ground(area), self.mover());
        let speed = |cell: Cell| if open[cell] { mover.speed(cell.offset(area.x, area.y)) } else { 1.0 };
        Grid::from_fn(open.width(), open.height(), speed)
    }

    /// Every place, in order of id.
    pub fn places(&self) -> &[Place] {
        &self.partition.places
    }

    /// The place of this id, unless an edit removed it.
    pub fn place(&self, id: PlaceId) -> Option<&Place> {
        self.partition.place(id)
    }

    /// Every chokepoint, in order of id.
    pub fn chokepoints(&self) -> &[Chokepoint] {
        &self.partition.chokepoints
    }

    /// The chokepoint of this id, unless an edit removed it.
    pub fn chokepoint(&self, id: ChokepointId) -> Option<&Chokepoint> {
        let all = self.chokepoints();
        all.binary_search_by_key(&id, |chokepoint| chokepoint.id).ok().map(|index| &all[index])
    }

    /// The place that holds `cell`, in constant time. `None` on impassable cells and off the map.
    #[inline]
    pub fn place_at(&self, cell: Cell) -> Option<PlaceId> {
        self.partition.place_at(cell)
    }

    /// The distance from `cell` to the centre of the nearest impassable cell that is not part of a speck.
    ///
    /// To know whether a unit fits, give its profile a radius or use [`fieldcraft_raster::squared_clearance`].
    pub fn clearance(&self, cell: Cell) -> f64 {
        self.field.clearance(cell)
    }

    /// Traces a place's outer ring and then its holes, as [`fieldcraft_raster::outline`] does.
    pub fn outline(&self, id: PlaceId) -> Vec<Vec<Point>> {
        outline(self.bounds_of(id), |cell| self.place_at(cell) == Some(id))
    }

    /// The cells of a place, row by row.
    pub fn cells_of(&self, id: PlaceId) -> Vec<Cell> {
        self.bounds_of(id).cells().filter(|&cell| self.place_at(cell) == Some(id)).collect()
    }

    fn bounds_of(&self, id: PlaceId) -> Rect {
        self.place(id).map(|place| place.bounds).unwrap_or_default()
    }

    /// The ways from one level to another, if the map has heights. They are worked out on the first call after each edit.
    pub fn ramps(&self) -> &[Ramp] {
        self.ramps.get_or_init(|| ramps::find(self))
    }

    /// The sites for town halls, starts first. They are worked out on the first call after each edit.
    pub fn bases(&self) -> &[Base] {
        self.bases.get_or_init(|| bases::find(self))
    }

    /// The ways that objects close. They are worked out on the first call after each edit.
    pub fn blocked_passages(&self) -> &[BlockedPassage] {
        self.blocked_passages.get_or_init(|| passages::find(self))
    }

    /// The Voronoi graph of a published method; `None` for the default one.
    pub fn skeleton(&self) -> Option<&Skeleton> {
        self.cutter.skeleton.as_ref()
    }
}

/// Brings `marked` up to date within `area`.
fn mark_resources(marked: &mut Option<Bits>, map: &Map, profile: &Profile, area: Rect) {
    if let Some(marked) = marked {
        marked.fill(area, false);
    }
    for (_, object) in
        map.objects().filter(|(_, object)| object.kind == ObjectKind::Resource && !profile.flies)
    {
        let closed = object.rect.intersection(map.bounds()).grown(Mover::reach(profile));
        marked.get_or_insert_with(|| Bits::cleared(map.bounds())).fill(closed.intersection(area), true);
    }
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut fields = serializer.serialize_map(None)?;
        fields.serialize_entry("width", &self.width())?;
        fields.serialize_entry("height", &self.height())?;
        fields.serialize_entry("method", &self.settings().method)?;
        fields.serialize_entry("profile", &self.profile.name)?;
        fields.serialize_entry("scale", &self.scale())?;
        fields.serialize_entry("components", &self.components())?;
        fields.serialize_entry("places", self.places())?;
        fields.serialize_entry("chokepoints", self.chokepoints())?;
        fields.serialize_entry("ramps", self.ramps())?;
        fields.serialize_entry("bases", self.bases())?;
        fields.serialize_entry("blocked_passages", self.blocked_passages())?;
        if let Some(skeleton) = self.skeleton() {
            fields.serialize_entry("skeleton", skeleton)?;
        }
        fields.end()
    }
}
