//! An analysis as JSON, in cells or in a game's world coordinates.

use fieldcraft_raster::{Cell, Frame, Point, Rect};
use fieldcraft_terrain::{Analysis, Base, BlockedPassage, Chokepoint, Place, Ramp};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::Tiling;

/// An analysis ready to write out. It serialises as the JSON of `fieldcraft analyze`.
///
/// ```
/// use fieldcraft_formats::Report;
/// use fieldcraft_raster::{Frame, Grid, Point};
///
/// let analysis = fieldcraft_terrain::analyze(&Grid::filled(5, 5, true));
/// let metres = Frame::new(2.0, Point::new(100.0, 0.0), true, 5)?;
/// let json = serde_json::to_value(Report::new(&analysis).in_frame(metres))?;
/// assert_eq!(json["places"][0]["centre"], serde_json::json!([105.0, 5.0]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Report<'a> {
    pub(crate) analysis: &'a Analysis,
    pub(crate) frame: Frame,
    tiling: Option<Tiling>,
    on_mesh: bool,
    cells: bool,
    outlines: bool,
}

impl<'a> Report<'a> {
    /// A report in cells.
    pub fn new(analysis: &'a Analysis) -> Self {
        Self {
            analysis,
            frame: Frame::default(),
            tiling: None,
            on_mesh: false,
            cells: false,
            outlines: false,
        }
    }

    /// Gives positions, lengths and areas in world units. The map's `width` and `height` stay in cells.
    pub fn in_frame(self, frame: Frame) -> Self {
        Self { frame, ..self }
    }

    /// Gives heights in world units too, as is right for a map that was read from a mesh.
    pub fn on_mesh(self, on_mesh: bool) -> Self {
        Self { on_mesh, ..self }
    }

    /// Adds the `tile` under each centre.
    pub fn with_tiling(self, tiling: Option<Tiling>) -> Self {
        Self { tiling, ..self }
    }

    /// Adds `cells`: rows of place ids from the top, with -1 for impassable.
    pub fn with_cells(self, cells: bool) -> Self {
        Self { cells, ..self }
    }

    /// Adds each place's `outline`: its outer ring, then its holes.
    pub fn with_outlines(self, outlines: bool) -> Self {
        Self { outlines, ..self }
    }

    fn is_in_cells(&self) -> bool {
        self.frame == Frame::default()
    }

    fn height(&self, cells: f64) -> f64 {
        if self.on_mesh { self.frame.length_to_world(cells) } else { cells }
    }

    pub(crate) fn ramp(&self, ramp: &Ramp) -> Value {
        let mut fields = json!(ramp);
        if !self.is_in_cells() {
            fields["top"] = json!(self.frame.to_world(ramp.top.centre()));
            fields["bottom"] = json!(self.frame.to_world(ramp.bottom.centre()));
            fields["width"] = json!(self.frame.length_to_world(ramp.width));
            fields["rise"] = json!(self.height(ramp.rise));
        }
        fields
    }

    pub(crate) fn place(&self, place: &Place) -> Value {
        let mut fields = self.located(place, place.centre.centre());
        if !self.is_in_cells() {
            fields["area"] = json!(self.frame.length_to_world(self.frame.length_to_world(place.area as f64)));
            fields["clearance"] = json!(self.frame.length_to_world(place.clearance));
            fields["bounds"] = json!(self.rect(place.bounds));
            fields["height"] = json!(place.height.map(|height| self.height(height)));
        }
        if self.outlines {
            fields["outline"] =
                self.analysis.outline(place.id).iter().map(|ring| json!(self.points(ring))).collect();
        }
        fields
    }

    pub(crate) fn chokepoint(&self, chokepoint: &Chokepoint) -> Value {
        let mut fields = self.located(chokepoint, chokepoint.centre.centre());
        if !self.is_in_cells() {
            fields["ends"] = json!(self.points(&chokepoint.ends.map(Cell::centre)));
            fields["width"] = json!(self.frame.length_to_world(chokepoint.width));
            fields["frontage"] = json!(self.frame.length_to_world(chokepoint.frontage));
        }
        fields
    }

    pub(crate) fn base(&self, base: &Base) -> Value {
        let mut fields = self.located(base, base.centre);
        if !self.is_in_cells() {
            fields["footprint"] = json!(self.rect(base.footprint));
        }
        fields
    }

    pub(crate) fn passage(&self, passage: &BlockedPassage) -> Value {
        self.located(passage, passage.centre.centre())
    }

    pub(crate) fn points(&self, points: &[Point]) -> Vec<Point> {
        points.iter().map(|&point| self.frame.to_world(point)).collect()
    }

    fn located(&self, thing: &impl Serialize, centre: Point) -> Value {
        let mut fields = json!(thing);
        if !self.is_in_cells() {
            fields["centre"] = json!(self.frame.to_world(centre));
        }
        if let Some(tiling) = self.tiling {
            fields["tile"] = json!(tiling.tile_at(centre));
        }
        fields
    }

    /// The least world x and y, the width and the height.
    fn rect(&self, rect: Rect) -> [f64; 4] {
        let centre = self.frame.to_world(rect.centre());
        let [width, height] = [rect.width, rect.height].map(|side| self.frame.length_to_world(side.into()));
        [centre.x - width / 2.0, centre.y - height / 2.0, width, height]
    }
}

impl Serialize for Report<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        #[derive(Serialize)]
        struct Whole<'a> {
            #[serde(flatten)]
            graph: Value,
            #[serde(skip_serializing_if = "Option::is_none")]
            cells: Option<Rows<'a>>,
        }
        let analysis = self.analysis;
        let mut graph = json!(analysis);
        graph["places"] = analysis.places().iter().map(|place| self.place(place)).collect();
        graph["chokepoints"] = analysis.chokepoints().iter().map(|gap| self.chokepoint(gap)).collect();
        graph["ramps"] = analysis.ramps().iter().map(|ramp| self.ramp(ramp)).collect();
        graph["bases"] = analysis.bases().iter().map(|base| self.base(base)).collect();
        graph["blocked_passages"] =
            analysis.blocked_passages().iter().map(|shut| self.passage(shut)).collect();
        if !self.is_in_cells() {
            graph["scale"] = json!(self.frame.length_to_world(analysis.scale()));
            let [x, y, ..] = self.rect(analysis.map().bounds());
            let cell_size = self.frame.length_to_world(1.0);
            graph["frame"] = json!({"cell_size": cell_size, "origin": [x, y], "y_up": self.frame.y_up()});
        }
        Whole { graph, cells: self.cells.then_some(Rows(analysis)) }.serialize(serializer)
    }
}

/// Place ids, made one row at a time so that a large map is never held twice.
struct Rows<'a>(&'a Analysis);

impl Serialize for Rows<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bounds = self.0.map().bounds();
        let id_at = |x, y| self.0.place_at(Cell::new(x, y)).map_or(-1, |id| i64::from(id.0));
        serializer.collect_seq(
            (0..bounds.height).map(|y| (0..bounds.width).map(|x| id_at(x, y)).collect::<Vec<_>>()),
        )
    }
}
