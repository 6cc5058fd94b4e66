//! One description of a picture, rendered alike to SVG and PNG.
//!
//! A [`Scene`] holds marks at map positions. `layout` turns it into a `Sheet` of paths, images and text at
//! pixel positions, with a frame, a scale bar and the legend. `svg` and `bitmap` each copy the sheet out.

mod bitmap;
mod font;
mod labels;
mod layout;
mod sheet;
mod style;
mod svg;
mod symbols;
mod timeline;

use fieldcraft_raster::{Frame, Grid, Point};

pub use style::{Colour, Fill, Key, Pen, Symbol};
pub use timeline::Timeline;

/// A [`Scene`] or a [`Timeline`], for code that only saves it.
pub trait Drawing: Send + Sync {
    /// It as an SVG document that refers to no other file.
    fn to_svg(&self) -> String;

    /// It as a PNG file.
    fn to_png(&self) -> Vec<u8>;
}

impl Drawing for Scene {
    fn to_svg(&self) -> String {
        Self::to_svg(self)
    }

    fn to_png(&self) -> Vec<u8> {
        Self::to_png(self)
    }
}

/// A picture of a map. Positions are in cells, and widths in pixels. Later marks cover earlier ones.
///
/// ```
/// use fieldcraft_formats::draw::{Colour, Key, Pen, Scene};
/// use fieldcraft_raster::Point;
///
/// let pen = Pen::new(Colour::FRIEND, 3.0);
/// let mut scene = Scene::new(64, 48);
/// scene.arrow(&[Point::new(2.0, 3.0), Point::new(60.0, 40.0)], pen);
/// scene.legend(Key::Arrow(pen), "Route");
/// assert!(scene.to_svg().contains(">Route</text>"));
/// ```
#[derive(Clone, Debug)]
pub struct Scene {
    width: usize,
    height: usize,
    frame: Frame,
    title: String,
    notes: Vec<String>,
    marks: Vec<Mark>,
    labels: Vec<Label>,
    legend: Vec<(Key, String)>,
}

#[derive(Clone, Debug)]
enum Mark {
    Raster(Grid<Colour>),
    Line(Vec<Point>, Pen),
    Arrow(Vec<Point>, Pen),
    Polygon(Vec<Vec<Point>>, Fill, Option<Pen>),
    Symbol(Point, Symbol, Colour),
}

#[derive(Clone, Debug)]
struct Label {
    at: Point,
    text: String,
    colour: Colour,
    /// Sits on its point if it can, and is left out if there is no room.
    minor: bool,
}

impl Scene {
    /// An empty picture of a map `width` by `height` cells.
    pub fn new(width: usize, height: usize) -> Self {
        Self {
            width: width.max(1),
            height: height.max(1),
            frame: Frame::default(),
            title: String::new(),
            notes: Vec::new(),
            marks: Vec::new(),
            labels: Vec::new(),
            legend: Vec::new(),
        }
    }

    /// Sets the heading.
    pub fn title(&mut self, text: impl Into<String>) {
        self.title = text.into();
    }

    /// Adds a paragraph under the legend.
    pub fn note(&mut self, text: impl Into<String>) {
        self.notes.push(text.into());
    }

    /// Numbers the map's edges in a game's world coordinates. Marks are still given in cells.
    pub fn frame(&mut self, frame: Frame) {
        self.frame = frame;
    }

    /// Covers the map with one colour a cell.
    pub fn raster(&mut self, colours: Grid<Colour>) {
        if !colours.values().is_empty() {
            self.marks.push(Mark::Raster(colours));
        }
    }

    /// Draws a line through `points`.
    pub fn line(&mut self, points: &[Point], pen: Pen) {
        self.marks.push(Mark::Line(points.to_vec(), pen));
    }

    /// Draws a line through `points` with a head at the last.
    pub fn arrow(&mut self, points: &[Point], pen: Pen) {
        self.marks.push(Mark::Arrow(points.to_vec(), pen));
    }

    /// Draws an area. A ring inside another is a hole.
    pub fn polygon(&mut self, rings: &[Vec<Point>], fill: Fill, pen: Option<Pen>) {
        self.marks.push(Mark::Polygon(rings.to_vec(), fill, pen));
    }

    /// Draws a circle whose `radius` is in cells.
    pub fn circle(&mut self, centre: Point, radius: f64, fill: Fill, pen: Option<Pen>) {
        self.polygon(&[symbols::regular_polygon(centre, radius, 72)], fill, pen);
    }

    /// Draws a symbol.
    pub fn symbol(&mut self, at: Point, symbol: Symbol, colour: Colour) {
        self.marks.push(Mark::Symbol(at, symbol, colour));
    }

    /// Writes `text` beside `at`, on whichever side is clear of symbols and other labels.
    pub fn label(&mut self, at: Point, text: impl Into<String>, colour: Colour) {
        self.labels.push(Label { at, text: text.into(), colour, minor: false });
    }

    /// Writes small `text` on or near `at`, or leaves it out where the picture is crowded.
    pub(crate) fn minor_label(&mut self, at: Point, text: impl Into<String>, colour: Colour) {
        self.labels.push(Label { at, text: text.into(), colour, minor: true });
    }

    /// Adds an entry to the legend, unless it is there already.
    pub fn legend(&mut self, key: Key, text: impl Into<String>) {
        let entry = (key, text.into());
        if !self.legend.contains(&entry) {
            self.legend.push(entry);
        }
    }

    /// The picture as an SVG document that refers to no other file.
    pub fn to_svg(&self) -> String {
        svg::write(&layout::lay_out(self), &self.title)
    }

    /// The picture as a PNG file.
    pub fn to_png(&self) -> Vec<u8> {
        bitmap::write(&layout::lay_out(self))
    }
}
