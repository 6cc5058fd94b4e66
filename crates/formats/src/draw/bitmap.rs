//! Paints a sheet and writes it as PNG.

use fieldcraft_raster::{Cell, Grid, Point};
use tiny_skia::{
    Color, ColorU8, FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, StrokeDash,
    Transform,
};

use super::font::Font;
use super::sheet::{HALO, Shape, Sheet};
use super::{Colour, Pen};

pub fn write(sheet: &Sheet) -> Vec<u8> {
    let font = Font::embedded();
    let mut pixmap = Pixmap::new(sheet.width as u32, sheet.height as u32).expect("layout bounds the sheet");
    pixmap.fill(skia_colour(Colour::PAPER));
    for shape in &sheet.shapes {
        paint_shape(&mut pixmap, shape, &font);
    }
    // The paper is opaque, so the premultiplied pixels are also the plain ones.
    encode(pixmap.width(), pixmap.height(), pixmap.data())
}

/// A PNG file of `rgba`, which holds four bytes for each of at least one pixel.
pub fn encode(width: u32, height: u32, rgba: &[u8]) -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(png::ColorType::Rgba);
    let written = encoder.write_header().and_then(|mut writer| writer.write_image_data(rgba));
    written.expect("the pixels fill the image, and memory takes any write");
    file
}

fn paint_shape(pixmap: &mut Pixmap, shape: &Shape, font: &Font) {
    match shape {
        Shape::Image { colours, corner, size } => paint_cells(pixmap, colours, *corner, *size),
        Shape::Area { rings, colour } => {
            if let Some(path) = path(rings, true) {
                pixmap.fill_path(&path, &paint(*colour), FillRule::EvenOdd, Transform::identity(), None);
            }
        }
        Shape::Stroke { lines, closed, pen } => {
            if let Some(path) = path(lines, *closed) {
                stroke(pixmap, &path, *pen);
            }
        }
        Shape::Text(text) => {
            let Some(letters) = font.trace(text) else { return };
            if text.halo {
                stroke(pixmap, &letters, Pen::new(Colour::PAPER, 2.0 * HALO));
            }
            pixmap.fill_path(&letters, &paint(text.colour), FillRule::Winding, Transform::identity(), None);
        }
    }
}

/// Lays over each pixel the colour of the cell under its middle.
fn paint_cells(pixmap: &mut Pixmap, colours: &Grid<Colour>, corner: Point, size: Point) {
    let cell_at =
        |pixel: usize, cells: usize, pixels: f64| ((pixel as f64 + 0.5) * cells as f64 / pixels) as i32;
    let stride = pixmap.width() as usize;
    let rows = pixmap.pixels_mut().chunks_mut(stride).skip(corner.y as usize).take(size.y as usize);
    for (y, row) in rows.enumerate() {
        let cell_y = cell_at(y, colours.height(), size.y);
        for (x, pixel) in row.iter_mut().skip(corner.x as usize).take(size.x as usize).enumerate() {
            let over = colours[Cell::new(cell_at(x, colours.width(), size.x), cell_y)];
            let under = Colour::rgb(pixel.red(), pixel.green(), pixel.blue());
            let [red, green, blue, _] = under.mixed(over, over.opacity()).0;
            *pixel = ColorU8::from_rgba(red, green, blue, u8::MAX).premultiply();
        }
    }
}

fn stroke(pixmap: &mut Pixmap, path: &Path, pen: Pen) {
    let stroke = Stroke {
        width: pen.width as f32,
        line_cap: LineCap::Round,
        line_join: LineJoin::Round,
        dash: pen.dash.and_then(|[on, off]| StrokeDash::new(vec![on as f32, off as f32], 0.0)),
        ..Stroke::default()
    };
    pixmap.stroke_path(path, &paint(pen.colour), &stroke, Transform::identity(), None);
}

fn path(lines: &[Vec<Point>], closed: bool) -> Option<Path> {
    let mut path = PathBuilder::new();
    for (first, rest) in lines.iter().filter_map(|line| line.split_first()) {
        path.move_to(first.x as f32, first.y as f32);
        rest.iter().for_each(|point| path.line_to(point.x as f32, point.y as f32));
        if closed {
            path.close();
        }
    }
    path.finish()
}

fn skia_colour(Colour([red, green, blue, alpha]): Colour) -> Color {
    Color::from_rgba8(red, green, blue, alpha)
}

fn paint(colour: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color(skia_colour(colour));
    paint
}
