//! A chart with time across it: rows of bars, and below them counts stacked on each other.

use fieldcraft_raster::Point;

use super::font::Font;
use super::sheet::{Sheet, rectangle};
use super::{Colour, Drawing, Fill, Pen, bitmap, svg};

/// Lengths in pixels.
const MARGIN: f64 = 20.0;
const PLOT_WIDTH: f64 = 860.0;
const STACK_HEIGHT: f64 = 110.0;
const TEXT: f64 = 12.0;
const TRACK: f64 = 14.0;
/// A row is no taller than this: more bars at once are drawn thinner.
const TALLEST_ROW: f64 = 84.0;
/// The most rows that are drawn, and the most letters of a name.
const MOST_ROWS: usize = 120;
const LONGEST_NAME: usize = 48;

/// What happens when, rendered alike to SVG and PNG.
#[derive(Clone, Debug, Default)]
pub struct Timeline {
    title: String,
    length: f64,
    ticks: Vec<(f64, String)>,
    rows: Vec<Row>,
    stack_title: String,
    layers: Vec<String>,
    stacks: Vec<(f64, f64, Vec<f64>)>,
}

#[derive(Clone, Debug)]
struct Row {
    name: String,
    /// Bars that overlap are on different tracks.
    tracks: Vec<Vec<(f64, f64, String)>>,
}

impl Drawing for Timeline {
    fn to_svg(&self) -> String {
        svg::write(&self.lay_out(), &self.title)
    }

    fn to_png(&self) -> Vec<u8> {
        bitmap::write(&self.lay_out())
    }
}

impl Timeline {
    /// An empty chart from time 0 to `length`, with its axis marked at `ticks`.
    pub fn new(title: impl Into<String>, length: f64, ticks: Vec<(f64, String)>) -> Self {
        Self { title: title.into(), length: length.max(1.0), ticks, ..Self::default() }
    }

    /// Adds a bar, with a short `label`, to the `row` of that name. Add bars in order of their start.
    pub fn bar(&mut self, row: &str, start: f64, end: f64, label: impl Into<String>) {
        let index = self.rows.iter().position(|it| it.name == row).unwrap_or_else(|| {
            self.rows.push(Row { name: row.into(), tracks: Vec::new() });
            self.rows.len() - 1
        });
        let (tracks, bar) = (&mut self.rows[index].tracks, (start, end, label.into()));
        match tracks.iter_mut().find(|track| track.last().is_some_and(|last| last.1 <= start)) {
            Some(track) => track.push(bar),
            None => tracks.push(vec![bar]),
        }
    }

    /// Adds the stacked counts: for each stretch of time, its start, its end and a count for each of the `layers`.
    pub fn stack(
        &mut self,
        title: impl Into<String>,
        layers: Vec<String>,
        stretches: Vec<(f64, f64, Vec<f64>)>,
    ) {
        (self.stack_title, self.layers, self.stacks) = (title.into(), layers, stretches);
    }

    fn lay_out(&self) -> Sheet<'static> {
        let (font, rows) = (Font::embedded(), &self.rows[..self.rows.len().min(MOST_ROWS)]);
        let names = rows.iter().map(|row| &row.name).chain([&self.stack_title]);
        let left = MARGIN + 10.0 + names.map(|name| font.width(&shortened(name), TEXT)).fold(30.0, f64::max);
        let x = |time: f64| left + PLOT_WIDTH * (time / self.length).min(1.0);
        let mut sheet = Sheet { width: left + PLOT_WIDTH + 2.0 * MARGIN, height: 0.0, shapes: Vec::new() };
        let (top, rule) = (MARGIN + 32.0, Pen::new(Colour::GREY.with_opacity(0.25), 1.0));
        sheet.text(Point::new(MARGIN, MARGIN + 14.0), &self.title, 17.0, Colour::INK);

        let mut y = top;
        for row in rows {
            let track = TRACK.min(TALLEST_ROW / row.tracks.len() as f64);
            let height = track * row.tracks.len() as f64;
            sheet.line(vec![Point::new(MARGIN, y), Point::new(x(self.length), y)], rule);
            sheet.text(Point::new(MARGIN, y + 7.0 + height / 2.0), &shortened(&row.name), TEXT, Colour::INK);
            for (level, bars) in row.tracks.iter().enumerate() {
                for (start, end, label) in bars {
                    let corner = Point::new(x(*start), y + 3.5 + track * level as f64);
                    let size = Point::new((x(*end) - corner.x - 1.0).max(1.5), track * 0.86);
                    sheet.polygon(vec![rectangle(corner, size)], Fill::Solid(Colour::GREY), None);
                    if !label.is_empty() && track == TRACK && font.width(label, 10.0) + 4.0 < size.x {
                        sheet.text(corner + Point::new(3.0, 9.5), label, 10.0, Colour::PAPER);
                    }
                }
            }
            y += height + 6.0;
        }
        if !self.stacks.is_empty() {
            y = self.draw_stacks(&mut sheet, y + 14.0, &x);
        }
        for (time, label) in &self.ticks {
            sheet.line(vec![Point::new(x(*time), top), Point::new(x(*time), y + 4.0)], rule);
            sheet.text(
                Point::new(x(*time) - font.width(label, TEXT) / 2.0, y + 18.0),
                label,
                TEXT,
                Colour::GREY,
            );
        }
        let mut at = Point::new(left, y + 32.0);
        for (index, name) in self.layers.iter().enumerate().filter(|_| !self.stacks.is_empty()) {
            sheet.polygon(
                vec![rectangle(at, Point::new(12.0, 12.0))],
                Fill::Solid(Colour::series(index)),
                None,
            );
            sheet.text(at + Point::new(17.0, 10.5), &shortened(name), TEXT, Colour::INK);
            at.x += 36.0 + font.width(&shortened(name), TEXT);
        }
        (sheet.width, sheet.height) = (sheet.width.ceil(), (y + 44.0 + MARGIN).ceil());
        sheet
    }

    /// Draws from `top` down, and gives the bottom.
    fn draw_stacks(&self, sheet: &mut Sheet, top: f64, x: &impl Fn(f64) -> f64) -> f64 {
        let most = self.stacks.iter().map(|it| it.2.iter().sum()).fold(1.0, f64::max);
        let bottom = top + STACK_HEIGHT;
        sheet.text(
            Point::new(MARGIN, top + STACK_HEIGHT / 2.0),
            &shortened(&self.stack_title),
            TEXT,
            Colour::INK,
        );
        for (start, end, counts) in &self.stacks {
            let mut y = bottom;
            for (index, &count) in counts.iter().enumerate().filter(|it| *it.1 > 0.0) {
                let size = Point::new((x(*end) - x(*start) - 1.0).max(1.0), STACK_HEIGHT * count / most);
                y -= size.y;
                sheet.polygon(
                    vec![rectangle(Point::new(x(*start), y), size)],
                    Fill::Solid(Colour::series(index)),
                    None,
                );
                if size.y >= 11.0 && size.x >= 22.0 {
                    sheet.text(
                        Point::new(x(*start) + 3.0, y + size.y / 2.0 + 3.5),
                        &count.to_string(),
                        10.0,
                        Colour::PAPER,
                    );
                }
            }
        }
        bottom
    }
}

fn shortened(name: &str) -> String {
    name.chars().take(LONGEST_NAME).collect()
}
