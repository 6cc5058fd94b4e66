//! Writes a sheet as SVG.

use std::fmt::{self, Display, Formatter};

use base64::prelude::{BASE64_STANDARD, Engine};
use fieldcraft_raster::Point;

use super::sheet::{HALO, Shape, Sheet, Text};
use super::{Colour, bitmap};

pub fn write(sheet: &Sheet, title: &str) -> String {
    fmt::from_fn(|f| write_document(f, sheet, title)).to_string()
}

fn write_document(f: &mut Formatter, sheet: &Sheet, title: &str) -> fmt::Result {
    let Sheet { width, height, shapes } = sheet;
    write!(f, r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" "#)?;
    write!(f, r#"width="{width}" height="{height}" viewBox="0 0 {width} {height}" "#)?;
    write!(f, r#"font-family="DejaVu Sans, Verdana, sans-serif" "#)?;
    writeln!(f, r#"fill-rule="evenodd" stroke-linejoin="round" stroke-linecap="round">"#)?;
    writeln!(f, "<title>{}</title>", escaped(title))?;
    writeln!(f, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, Colour::PAPER)?;
    shapes.iter().try_for_each(|shape| write_shape(f, shape))?;
    writeln!(f, "</svg>")
}

fn write_shape(f: &mut Formatter, shape: &Shape) -> fmt::Result {
    match shape {
        Shape::Image { colours, corner, size } => {
            let bytes: Vec<u8> = colours.values().iter().flat_map(|colour| colour.0).collect();
            let png = bitmap::encode(colours.width() as u32, colours.height() as u32, &bytes);
            write!(f, r#"<image x="{}" y="{}" width="{}" height="{}" "#, corner.x, corner.y, size.x, size.y)?;
            write!(f, r#"preserveAspectRatio="none" style="image-rendering:pixelated" "#)?;
            writeln!(f, r#"xlink:href="data:image/png;base64,{}"/>"#, BASE64_STANDARD.encode(png))
        }
        Shape::Area { rings, colour } => {
            writeln!(f, r#"<path d="{}" {}/>"#, path(rings, true), paint("fill", *colour))
        }
        Shape::Stroke { lines, closed, pen } => {
            write!(f, r#"<path d="{}" fill="none" {}"#, path(lines, *closed), paint("stroke", pen.colour))?;
            if let Some([on, off]) = pen.dash {
                write!(f, r#" stroke-dasharray="{} {}""#, tenths(on), tenths(off))?;
            }
            writeln!(f, r#" stroke-width="{}"/>"#, tenths(pen.width))
        }
        Shape::Text(Text { at, text, size, colour, halo }) => {
            write!(f, r#"<text x="{}" y="{}" font-size="{size}" "#, tenths(at.x), tenths(at.y))?;
            if *halo {
                write!(
                    f,
                    r#"stroke="{}" stroke-width="{}" paint-order="stroke" "#,
                    Colour::PAPER,
                    2.0 * HALO
                )?;
            }
            writeln!(f, "{}>{}</text>", paint("fill", *colour), escaped(text))
        }
    }
}

fn tenths(value: f64) -> f64 {
    (value * 10.0).round() / 10.0
}

fn path(lines: &[Vec<Point>], closed: bool) -> impl Display {
    fmt::from_fn(move |f| {
        for line in lines {
            for (index, point) in line.iter().enumerate() {
                write!(f, "{}{},{}", if index == 0 { 'M' } else { ' ' }, tenths(point.x), tenths(point.y))?;
            }
            f.write_str(if closed { "Z" } else { "" })?;
        }
        Ok(())
    })
}

fn paint(property: &str, colour: Colour) -> String {
    match colour.opacity() {
        1.0 => format!(r#"{property}="{colour}""#),
        opacity => format!(r#"{property}="{colour}" {property}-opacity="{opacity:.2}""#),
    }
}

/// `text` as XML content. Characters that XML cannot hold become spaces.
fn escaped(text: &str) -> String {
    let forbidden = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(forbidden, " ")
}
