//! Lays a scene out on a sheet: the map in a numbered frame, the title above and the legend beside it.

use fieldcraft_raster::Point;

use super::font::Font;
use super::labels::Space;
use super::sheet::{Shape, Sheet, Text, rectangle};
use super::{Colour, Fill, Key, Mark, Pen, Scene, symbols};

// All in pixels.
const USUAL_MAP_SIDE: f64 = 1000.0;
const LARGEST_MAP_SIDE: f64 = 2048.0;
const LARGEST_CELL: f64 = 48.0;
const MARGIN: f64 = 24.0;
const NUMBERS_WIDTH: f64 = 28.0;
const TITLE_HEIGHT: f64 = 30.0;
const PANEL_WIDTH: f64 = 250.0;
const KEY_WIDTH: f64 = 30.0;
const LINE_HEIGHT: f64 = 18.0;
const TITLE_SIZE: f64 = 21.0;
const TEXT_SIZE: f64 = 13.0;
const SMALL_SIZE: f64 = 10.5;
const LEAST_TICK_SPACING: f64 = 70.0;
/// The distance from a line of text's middle to its baseline, as a share of its size.
const BASELINE_DROP: f64 = 0.36;

/// Where the map lies on the sheet.
struct Window {
    corner: Point,
    size: Point,
    cell: f64,
}

impl Window {
    fn of(scene: &Scene) -> Self {
        let side = scene.width.max(scene.height) as f64;
        // Whole pixels a cell keep all cells one size.
        let cell = (USUAL_MAP_SIDE / side).round().clamp(1.0, LARGEST_CELL).min(LARGEST_MAP_SIDE / side);
        let top = MARGIN + if scene.title.is_empty() { 0.0 } else { TITLE_HEIGHT };
        let size = Point::new(scene.width as f64, scene.height as f64) * cell;
        Self { corner: Point::new(MARGIN + NUMBERS_WIDTH, top), size, cell }
    }

    fn pixel(&self, point: Point) -> Point {
        self.corner + (point + Point::new(0.5, 0.5)) * self.cell
    }

    fn pixels(&self, points: &[Point]) -> Vec<Point> {
        points.iter().map(|&point| self.pixel(point)).collect()
    }
}

pub fn lay_out(scene: &Scene) -> Sheet<'_> {
    let font = Font::embedded();
    let window = Window::of(scene);
    let far = window.corner + window.size;
    let mut panel = Sheet { width: PANEL_WIDTH + far.x, height: far.y, shapes: Vec::new() };
    let panel_bottom = draw_panel(&mut panel, scene, Point::new(far.x + MARGIN, window.corner.y), &font);
    let right = far.x + if panel.shapes.is_empty() { 0.0 } else { MARGIN + PANEL_WIDTH };
    let title_right = window.corner.x + font.width(&scene.title, TITLE_SIZE).min(LARGEST_MAP_SIDE);
    let mut sheet = Sheet {
        width: (right.max(title_right) + MARGIN).ceil(),
        height: ((far.y + LINE_HEIGHT).max(panel_bottom) + MARGIN).ceil(),
        shapes: Vec::new(),
    };
    let mut space = Space::new(window.corner, window.size);
    for mark in &scene.marks {
        draw_mark(&mut sheet, mark, &window, &mut space);
    }
    draw_labels(&mut sheet, scene, &window, &mut space, &font);
    draw_frame(&mut sheet, &window);
    draw_numbers(&mut sheet, scene, &window, &font);
    if !scene.title.is_empty() {
        sheet.text(window.corner - Point::new(0.0, 16.0), &scene.title, TITLE_SIZE, Colour::INK);
    }
    sheet.shapes.append(&mut panel.shapes);
    sheet
}

fn draw_mark<'a>(sheet: &mut Sheet<'a>, mark: &'a Mark, window: &Window, space: &mut Space) {
    match mark {
        Mark::Raster(colours) => {
            sheet.shapes.push(Shape::Image { colours, corner: window.corner, size: window.size });
        }
        Mark::Line(points, pen) | Mark::Arrow(points, pen) => {
            let pixels = window.pixels(points);
            if pen.cased {
                space.take_line(&pixels);
            }
            if matches!(mark, Mark::Arrow(..)) { sheet.arrow(pixels, *pen) } else { sheet.line(pixels, *pen) }
        }
        Mark::Polygon(rings, fill, pen) => {
            sheet.polygon(rings.iter().map(|ring| window.pixels(ring)).collect(), *fill, *pen);
        }
        Mark::Symbol(at, symbol, colour) => {
            let at = window.pixel(*at);
            if space.holds(at) {
                symbols::draw(sheet, at, *symbol, *colour);
                space.take(at, Point::new(2.0, 2.0) * symbols::reach(*symbol));
            }
        }
    }
}

fn draw_labels(sheet: &mut Sheet, scene: &Scene, window: &Window, space: &mut Space, font: &Font) {
    let (minor, major): (Vec<_>, Vec<_>) = scene.labels.iter().partition(|label| label.minor);
    for label in major.into_iter().chain(minor) {
        let at = window.pixel(label.at);
        if !space.holds(at) {
            continue;
        }
        let size = if label.minor { SMALL_SIZE } else { TEXT_SIZE };
        let extent = Point::new(font.width(&label.text, size), size);
        let found = space.find(at, extent, label.minor);
        let Some(centre) = found.or_else(|| (!label.minor).then(|| space.force(at, extent))) else {
            continue;
        };
        space.take(centre, extent);
        let at = centre + Point::new(-extent.x / 2.0, size * BASELINE_DROP);
        let text = Text { at, text: label.text.clone(), size, colour: label.colour, halo: true };
        sheet.shapes.push(Shape::Text(text));
    }
}

/// Covers whatever strayed off the map, and rules its edge.
fn draw_frame(sheet: &mut Sheet, window: &Window) {
    let whole = rectangle(Point::default(), Point::new(sheet.width, sheet.height));
    let edge = rectangle(window.corner, window.size);
    sheet.polygon(vec![whole, edge.clone()], Fill::Solid(Colour::PAPER), None);
    sheet.stroke(vec![edge], true, Pen::new(Colour::INK, 1.4));
}

fn draw_numbers(sheet: &mut Sheet, scene: &Scene, window: &Window, font: &Font) {
    let frame = &scene.frame;
    let first = frame.to_world(Point::new(-0.5, -0.5));
    let last = frame.to_world(Point::new(scene.width as f64 - 0.5, scene.height as f64 - 0.5));
    let step =
        round_step(frame.length_to_world(LEAST_TICK_SPACING / window.cell).max(frame.length_to_world(1.0)));
    let pen = Pen::new(Colour::INK, 1.0);
    let bottom = window.corner.y + window.size.y;
    for (value, text) in multiples(step, first.x, last.x) {
        let x = window.pixel(frame.to_cells(Point::new(value, first.y))).x;
        sheet.line(vec![Point::new(x, bottom), Point::new(x, bottom + 5.0)], pen);
        let at = Point::new(x - font.width(&text, SMALL_SIZE) / 2.0, bottom + LINE_HEIGHT);
        sheet.text(at, &text, SMALL_SIZE, Colour::GREY);
    }
    let left = window.corner.x;
    for (value, text) in multiples(step, first.y, last.y) {
        let y = window.pixel(frame.to_cells(Point::new(first.x, value))).y;
        sheet.line(vec![Point::new(left - 5.0, y), Point::new(left, y)], pen);
        let at = Point::new(left - 8.0 - font.width(&text, SMALL_SIZE), y + SMALL_SIZE * BASELINE_DROP);
        sheet.text(at, &text, SMALL_SIZE, Colour::GREY);
    }
}

/// The least of 1, 2 or 5 times a power of ten that is `least` or more.
fn round_step(least: f64) -> f64 {
    let power = libm::exp10(libm::log10(least).floor());
    [1.0, 2.0, 5.0].map(|digit| digit * power).into_iter().find(|&step| step >= least).unwrap_or(10.0 * power)
}

/// The multiples of `step` between two ends, each with its text.
fn multiples(step: f64, one_end: f64, other_end: f64) -> impl Iterator<Item = (f64, String)> {
    const MOST_TICKS: usize = (LARGEST_MAP_SIDE / LARGEST_CELL) as usize;
    let decimals = (-libm::log10(step)).ceil().max(0.0) as usize;
    let first = (one_end.min(other_end) / step).ceil() as i64;
    (first..=(one_end.max(other_end) / step).floor() as i64).take(MOST_TICKS).map(move |count| {
        let value = count as f64 * step;
        (value, format!("{value:.decimals$}"))
    })
}

/// Draws the legend and the notes, and returns how far down they reach.
fn draw_panel(sheet: &mut Sheet, scene: &Scene, corner: Point, font: &Font) -> f64 {
    const DEEPEST: f64 = 2.0 * LARGEST_MAP_SIDE;
    let mut middle = corner.y + LINE_HEIGHT / 2.0;
    let paragraph = |sheet: &mut Sheet, middle: &mut f64, indent: f64, text: &str, colour: Colour| {
        for line in font.wrap(text, TEXT_SIZE, PANEL_WIDTH - indent) {
            sheet.text(
                Point::new(corner.x + indent, *middle + TEXT_SIZE * BASELINE_DROP),
                &line,
                TEXT_SIZE,
                colour,
            );
            *middle += LINE_HEIGHT;
        }
        *middle += LINE_HEIGHT / 2.0;
    };
    for (key, text) in &scene.legend {
        draw_key(sheet, *key, Point::new(corner.x + KEY_WIDTH / 2.0, middle));
        paragraph(sheet, &mut middle, KEY_WIDTH + 10.0, text, Colour::INK);
    }
    if !scene.legend.is_empty() && !scene.notes.is_empty() {
        let rule = vec![Point::new(corner.x, middle), Point::new(corner.x + PANEL_WIDTH, middle)];
        sheet.line(rule, Pen::new(Colour::GREY, 0.6));
        middle += LINE_HEIGHT * 1.3;
    }
    for note in &scene.notes {
        paragraph(sheet, &mut middle, 0.0, note, Colour::INK.mixed(Colour::GREY, 0.5));
    }
    (middle - LINE_HEIGHT).min(DEEPEST)
}

fn draw_key(sheet: &mut Sheet, key: Key, centre: Point) {
    let half = Point::new(KEY_WIDTH / 2.0, 0.0);
    match key {
        Key::Line(pen) => sheet.line(vec![centre - half, centre + half], pen),
        Key::Arrow(pen) => {
            sheet.arrow(vec![centre - half, centre + half], Pen { width: pen.width.min(3.5), ..pen })
        }
        Key::Area(fill) => {
            let size = Point::new(KEY_WIDTH, 16.0);
            sheet.polygon(
                vec![rectangle(centre - size * 0.5, size)],
                fill,
                Some(Pen::new(Colour::GREY, 0.8)),
            );
        }
        Key::Symbol(symbol, colour) => symbols::draw(sheet, centre, symbol, colour),
    }
}
