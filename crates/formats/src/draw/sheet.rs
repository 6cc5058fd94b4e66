//! A finished picture in pixels: the few things that both renderers must be able to draw.

use std::collections::BTreeMap;

use fieldcraft_raster::{Grid, Point};

use super::{Colour, Fill, Pen};

/// Pixels between hatching lines, measured along a row.
const HATCH_SPACING: f64 = 8.0;
/// How far a casing or halo reaches beyond its line or letter, in pixels.
pub const HALO: f64 = 1.5;

pub struct Sheet<'a> {
    pub width: f64,
    pub height: f64,
    pub shapes: Vec<Shape<'a>>,
}

pub enum Shape<'a> {
    Image { colours: &'a Grid<Colour>, corner: Point, size: Point },
    Area { rings: Vec<Vec<Point>>, colour: Colour },
    Stroke { lines: Vec<Vec<Point>>, closed: bool, pen: Pen },
    Text(Text),
}

pub struct Text {
    /// The left end of the baseline.
    pub at: Point,
    pub text: String,
    pub size: f64,
    pub colour: Colour,
    pub halo: bool,
}

impl Sheet<'_> {
    pub fn text(&mut self, at: Point, text: &str, size: f64, colour: Colour) {
        self.shapes.push(Shape::Text(Text { at, text: text.to_owned(), size, colour, halo: false }));
    }

    pub fn line(&mut self, points: Vec<Point>, pen: Pen) {
        self.stroke(vec![points], false, pen);
    }

    pub fn stroke(&mut self, mut lines: Vec<Vec<Point>>, closed: bool, pen: Pen) {
        lines.retain(|line| line.len() > 1 && is_drawable(line));
        if lines.is_empty() || !pen.width.is_normal() || pen.width < 0.0 {
            return;
        }
        if pen.cased {
            let casing = Pen::new(Colour::PAPER.with_opacity(0.85), pen.width + 2.0 * HALO);
            self.shapes.push(Shape::Stroke { lines: lines.clone(), closed, pen: casing });
        }
        self.shapes.push(Shape::Stroke { lines, closed, pen });
    }

    pub fn polygon(&mut self, mut rings: Vec<Vec<Point>>, fill: Fill, pen: Option<Pen>) {
        rings.retain(|ring| ring.len() > 2 && is_drawable(ring));
        match fill {
            Fill::None => {}
            Fill::Solid(colour) => self.shapes.push(Shape::Area { rings: rings.clone(), colour }),
            Fill::Hatched(colour) => self.hatch(&rings, 1.0, colour),
            Fill::CrossHatched(colour) => {
                self.hatch(&rings, 1.0, colour);
                self.hatch(&rings, -1.0, colour);
            }
        }
        if let Some(pen) = pen {
            self.stroke(rings, true, pen);
        }
    }

    pub fn arrow(&mut self, mut points: Vec<Point>, pen: Pen) {
        let Some(&tip) = points.last() else { return };
        let length = 7.0 + 2.2 * pen.width;
        // The head points along the last stretch that is as long as itself.
        while points.len() > 1 && points.last().is_some_and(|last| last.distance(tip) < length) {
            points.pop();
        }
        let Some(&from) = points.last() else { return };
        let base = tip.towards(from, length);
        let along = (tip - from).direction();
        let across = Point::new(-along.y, along.x) * (length * 0.45);
        let head = vec![vec![tip, base + across, base - across]];
        if pen.cased {
            self.stroke(head.clone(), true, Pen::new(Colour::PAPER.with_opacity(0.85), 2.0 * HALO));
        }
        points.push(base);
        self.line(points, pen);
        self.polygon(head, Fill::Solid(pen.colour), None);
    }

    /// Draws the parts inside `rings` of the lines on which `x + slant * y` is a multiple of the spacing.
    fn hatch(&mut self, rings: &[Vec<Point>], slant: f64, colour: Colour) {
        let level = |point: Point| (point.x + slant * point.y) / HATCH_SPACING;
        let reach = (self.width + self.height) / HATCH_SPACING;
        let mut crossings: BTreeMap<i64, Vec<Point>> = BTreeMap::new();
        for ring in rings {
            for (&from, &to) in ring.iter().zip(ring.iter().cycle().skip(1)) {
                let (start, end) = (level(from), level(to));
                let first = start.min(end).max(-reach).ceil() as i64;
                for line in first..start.max(end).min(reach).ceil() as i64 {
                    let share = (line as f64 - start) / (end - start);
                    crossings.entry(line).or_default().push(from + (to - from) * share);
                }
            }
        }
        let mut lines = Vec::new();
        for mut points in crossings.into_values() {
            points.sort_by(|a, b| a.x.total_cmp(&b.x));
            lines.extend(points.chunks_exact(2).map(<[Point]>::to_vec));
        }
        self.stroke(lines, false, Pen::new(colour, 0.9));
    }
}

/// The corners of the rectangle at `corner` that is `size` wide and high.
pub fn rectangle(corner: Point, size: Point) -> Vec<Point> {
    vec![corner, corner + Point::new(size.x, 0.0), corner + size, corner + Point::new(0.0, size.y)]
}

/// False for positions that are not numbers, or so far away that a renderer would stall on them.
fn is_drawable(points: &[Point]) -> bool {
    const FARTHEST: f64 = 1e6;
    points.iter().all(|point| point.x.abs() < FARTHEST && point.y.abs() < FARTHEST)
}
