//! Measures text and traces its letters, from an embedded font, so that a PNG is the same on every machine.

use tiny_skia::{Path, PathBuilder, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use super::sheet::Text;

pub struct Font(Face<'static>);

impl Font {
    pub fn embedded() -> Self {
        let bytes = include_bytes!("../../assets/DejaVuSans-subset.ttf");
        Self(Face::parse(bytes, 0).expect("the embedded font is valid"))
    }

    /// The width in pixels of `text` at `size`.
    pub fn width(&self, text: &str, size: f64) -> f64 {
        let units: f64 = self.glyphs(text).map(|(_, advance)| f64::from(advance)).sum();
        units * size / f64::from(self.0.units_per_em())
    }

    /// `text` broken at spaces into lines of at most `width` pixels.
    pub fn wrap(&self, text: &str, size: f64, width: f64) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match lines.last_mut() {
                Some(line) if self.width(&format!("{line} {word}"), size) <= width => {
                    line.push(' ');
                    line.push_str(word);
                }
                _ => lines.push(word.to_owned()),
            }
        }
        lines
    }

    /// The outlines of the letters, or `None` if they leave no ink.
    pub fn trace(&self, text: &Text) -> Option<Path> {
        let mut tracer = Tracer { path: PathBuilder::new(), left: 0.0 };
        for (glyph, advance) in self.glyphs(&text.text) {
            self.0.outline_glyph(glyph, &mut tracer);
            tracer.left += f32::from(advance);
        }
        let scale = text.size as f32 / f32::from(self.0.units_per_em());
        let to_sheet = Transform::from_row(scale, 0.0, 0.0, -scale, text.at.x as f32, text.at.y as f32);
        tracer.path.finish()?.transform(to_sheet)
    }

    fn glyphs(&self, text: &str) -> impl Iterator<Item = (GlyphId, u16)> {
        text.chars().map(|letter| {
            let glyph = self.0.glyph_index(letter).unwrap_or_default();
            (glyph, self.0.glyph_hor_advance(glyph).unwrap_or(0))
        })
    }
}

struct Tracer {
    path: PathBuilder,
    left: f32,
}

impl OutlineBuilder for Tracer {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.left + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.left + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.left + x1, y1, self.left + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.left + x1, y1, self.left + x2, y2, self.left + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
