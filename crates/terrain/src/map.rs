//! A map in memory, in layers. It says what the ground is; a profile says who can cross it.

use fieldcraft_raster::{Cell, Grid, Rect};
use serde::{Deserialize, Serialize};

use crate::{BaseRules, Edit, Object, ObjectId, Shape, TerrainError, check_size};

const WALL: &str = "wall";
const GROUND: &str = "ground";
const VERSION: u32 = 1;

/// Terrain kinds, with optional heights, buildable ground, fog and objects. All layers have one size.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "UncheckedMap")]
pub struct Map {
    version: u32,
    kinds: Grid<u8>,
    kind_names: Vec<String>,
    heights: Option<Grid<f32>>,
    buildable: Option<Grid<bool>>,
    unknown: Option<Grid<bool>>,
    /// Indexed by id; a removed object leaves `None`.
    objects: Vec<Option<Object>>,
    base_rules: Option<BaseRules>,
}

#[derive(Deserialize)]
struct UncheckedMap {
    version: u32,
    kinds: Grid<u8>,
    kind_names: Vec<String>,
    heights: Option<Grid<f32>>,
    buildable: Option<Grid<bool>>,
    unknown: Option<Grid<bool>>,
    objects: Vec<Option<Object>>,
    base_rules: Option<BaseRules>,
}

impl TryFrom<UncheckedMap> for Map {
    type Error = TerrainError;
    fn try_from(stored: UncheckedMap) -> Result<Self, TerrainError> {
        if stored.version != VERSION {
            return Err(TerrainError::Version(stored.version));
        }
        let mut map = Self::from_kinds(stored.kinds, stored.kind_names)?;
        stored.heights.map(|layer| map.set_heights(layer)).transpose()?;
        stored.buildable.map(|layer| map.set_buildable(layer)).transpose()?;
        stored.unknown.map(|layer| map.set_unknown(layer)).transpose()?;
        stored.base_rules.map(|rules| map.set_base_rules(rules)).transpose()?;
        stored.objects.iter().flatten().try_for_each(|object| map.check_object(object))?;
        Ok(Self { objects: stored.objects, ..map })
    }
}

impl Map {
    /// A map of the kinds `ground`, where `passable` is true, and `wall`.
    pub fn from_passable(passable: &Grid<bool>) -> Self {
        Self::bare(passable.map(|&open| u8::from(open)), vec![WALL.to_owned(), GROUND.to_owned()])
    }

    /// A map whose cell of kind `k` is the terrain called `names[k]`.
    pub fn from_kinds(kinds: Grid<u8>, names: Vec<String>) -> Result<Self, TerrainError> {
        check_size(kinds.width(), kinds.height())?;
        if names.len() > 256 {
            return Err(TerrainError::TooManyKinds);
        }
        match kinds.cells().zip(kinds.values()).find(|&(_, &kind)| usize::from(kind) >= names.len()) {
            Some((cell, &kind)) => Err(TerrainError::UnnamedKind { cell, kind }),
            None => Ok(Self::bare(kinds, names)),
        }
    }

    fn bare(kinds: Grid<u8>, kind_names: Vec<String>) -> Self {
        Self {
            version: VERSION,
            kinds,
            kind_names,
            heights: None,
            buildable: None,
            unknown: None,
            objects: Vec::new(),
            base_rules: None,
        }
    }

    /// Sets each cell's height. Any unit serves for high ground; for slopes, give heights in cell widths.
    pub fn set_heights(&mut self, heights: Grid<f32>) -> Result<(), TerrainError> {
        if let Some(cell) = heights.cells().find(|&cell| !heights[cell].is_finite()) {
            return Err(TerrainError::Height { cell });
        }
        self.heights = Some(self.fitting("height", heights)?);
        Ok(())
    }

    /// Sets where buildings may stand. Without this layer they may stand on any passable cell.
    pub fn set_buildable(&mut self, buildable: Grid<bool>) -> Result<(), TerrainError> {
        self.buildable = Some(self.fitting("buildable", buildable)?);
        Ok(())
    }

    /// Sets which cells are unknown, as under fog.
    pub fn set_unknown(&mut self, unknown: Grid<bool>) -> Result<(), TerrainError> {
        self.unknown = Some(self.fitting("unknown", unknown)?);
        Ok(())
    }

    /// Sets where a town hall may stand.
    pub fn set_base_rules(&mut self, rules: BaseRules) -> Result<(), TerrainError> {
        rules.check()?;
        self.base_rules = Some(rules);
        Ok(())
    }

    /// Adds an object, which must cover at least one cell of the map.
    pub fn add_object(&mut self, object: Object) -> Result<ObjectId, TerrainError> {
        self.check_object(&object)?;
        let id = self.next_object_id();
        self.objects.push(Some(object));
        Ok(id)
    }

    /// Makes an edit, and returns a rectangle that holds every cell it touched.
    pub fn apply(&mut self, edit: &Edit) -> Result<Rect, TerrainError> {
        match edit {
            Edit::Block(shape) => self.paint(shape, WALL),
            Edit::Free(shape) => self.paint(shape, GROUND),
            Edit::Paint(shape, kind) => self.paint(shape, kind),
            Edit::Hide(shape) => Ok(self.mark_unknown(&shape.cells(self.bounds())?, true)),
            Edit::Uncover(shape) => Ok(self.mark_unknown(&shape.cells(self.bounds())?, false)),
            Edit::Reveal(sightings) => self.reveal(sightings),
            Edit::AddObject(object) => {
                self.add_object(object.clone())?;
                Ok(object.rect.intersection(self.bounds()))
            }
            Edit::RemoveObject(id) => {
                let object = self.objects.get_mut(id.0 as usize).and_then(Option::take);
                Ok(object.ok_or(TerrainError::NoSuchObject(*id))?.rect.intersection(self.bounds()))
            }
        }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.kinds.width()
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.kinds.height()
    }

    /// The rectangle of all cells.
    pub fn bounds(&self) -> Rect {
        self.kinds.bounds()
    }

    /// Each cell's kind, as an index into [`Self::kind_names`].
    pub fn kinds(&self) -> &Grid<u8> {
        &self.kinds
    }

    /// The name of each kind.
    pub fn kind_names(&self) -> &[String] {
        &self.kind_names
    }

    /// Each cell's height, if set.
    pub fn heights(&self) -> Option<&Grid<f32>> {
        self.heights.as_ref()
    }

    /// Where buildings may stand, if set.
    pub fn buildable(&self) -> Option<&Grid<bool>> {
        self.buildable.as_ref()
    }

    /// Which cells are unknown, if any ever were.
    pub fn unknown(&self) -> Option<&Grid<bool>> {
        self.unknown.as_ref()
    }

    /// Where a town hall may stand, if set.
    pub fn base_rules(&self) -> Option<BaseRules> {
        self.base_rules
    }

    /// Every object, in order of id.
    pub fn objects(&self) -> impl Iterator<Item = (ObjectId, &Object)> {
        (0..).zip(&self.objects).filter_map(|(id, object)| Some((ObjectId(id), object.as_ref()?)))
    }

    /// The object of this id, unless it was removed.
    pub fn object(&self, id: ObjectId) -> Option<&Object> {
        self.objects.get(id.0 as usize)?.as_ref()
    }

    /// The id that the next object added will get.
    pub fn next_object_id(&self) -> ObjectId {
        ObjectId(self.objects.len() as u32)
    }

    fn fitting<T>(&self, layer: &'static str, grid: Grid<T>) -> Result<Grid<T>, TerrainError> {
        let (found, expected) = ((grid.width(), grid.height()), (self.width(), self.height()));
        if found == expected { Ok(grid) } else { Err(TerrainError::LayerSize { layer, found, expected }) }
    }

    fn check_object(&self, object: &Object) -> Result<(), TerrainError> {
        let rect = object.rect;
        if rect.overlaps(self.bounds()) { Ok(()) } else { Err(TerrainError::ObjectOffMap { rect }) }
    }

    /// The kind of this name, which is added if it is new.
    fn kind_named(&mut self, name: &str) -> Result<u8, TerrainError> {
        let known = self.kind_names.iter().position(|known| known.eq_ignore_ascii_case(name));
        let kind =
            u8::try_from(known.unwrap_or(self.kind_names.len())).or(Err(TerrainError::TooManyKinds))?;
        if known.is_none() {
            self.kind_names.push(name.to_owned());
        }
        Ok(kind)
    }

    fn paint(&mut self, shape: &Shape, kind: &str) -> Result<Rect, TerrainError> {
        let cells = shape.cells(self.bounds())?;
        let kind = self.kind_named(kind)?;
        for &cell in &cells {
            self.kinds[cell] = kind;
        }
        Ok(Rect::around(cells))
    }

    fn mark_unknown(&mut self, cells: &[Cell], hidden: bool) -> Rect {
        if hidden && self.unknown.is_none() {
            self.unknown = Some(self.kinds.map(|_| false));
        }
        if let Some(unknown) = &mut self.unknown {
            cells.iter().for_each(|&cell| unknown[cell] = hidden);
        }
        Rect::around(cells.iter().copied())
    }

    fn reveal(&mut self, sightings: &[(Cell, bool)]) -> Result<Rect, TerrainError> {
        let known = self.kind_names.len();
        let wall = self.kind_named(WALL)?;
        let ground = self.kind_named(GROUND).inspect_err(|_| self.kind_names.truncate(known))?;
        let mut seen = Vec::new();
        for &(cell, open) in sightings {
            let Some(kind) = self.kinds.get_mut(cell) else { continue };
            if !open {
                *kind = wall;
            } else if *kind == wall {
                *kind = ground;
            }
            seen.push(cell);
        }
        Ok(self.mark_unknown(&seen, false))
    }
}
