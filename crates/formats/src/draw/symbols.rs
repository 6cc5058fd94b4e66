//! The shape of each [`Symbol`], in pixels.

use std::f64::consts::TAU;

use fieldcraft_raster::Point;

use super::sheet::Sheet;
use super::{Colour, Fill, Pen, Symbol};

/// Corners on a circle, starting at the top.
pub fn regular_polygon(centre: Point, radius: f64, corners: u32) -> Vec<Point> {
    let corner = |index| {
        let (sin, cos) = libm::sincos(TAU * f64::from(index) / f64::from(corners));
        centre + Point::new(sin, -cos) * radius
    };
    (0..corners).map(corner).collect()
}

/// How far `symbol` reaches from its point, in pixels.
pub fn reach(symbol: Symbol) -> f64 {
    match symbol {
        Symbol::Dot => 3.0,
        Symbol::Ring | Symbol::Square | Symbol::Cross | Symbol::Triangle | Symbol::Diamond => 6.0,
        Symbol::Star | Symbol::Flag | Symbol::Target | Symbol::FriendlyUnit | Symbol::EnemyUnit => 11.0,
    }
}

pub fn draw(sheet: &mut Sheet, at: Point, symbol: Symbol, colour: Colour) {
    let around = |offsets: &[[f64; 2]]| offsets.iter().map(|&offset| at + offset.into()).collect::<Vec<_>>();
    let solid = |sheet: &mut Sheet, ring: Vec<Point>| {
        sheet.stroke(vec![ring.clone()], true, Pen::new(Colour::PAPER, 2.4));
        sheet.polygon(vec![ring], Fill::Solid(colour), None);
    };
    let pen = Pen::new(colour, 2.0);
    let unit = |sheet: &mut Sheet, ring: Vec<Point>, [x, y]: [f64; 2]| {
        sheet.polygon(vec![ring], Fill::Solid(colour.mixed(Colour::PAPER, 0.75)), Some(pen));
        let cross = vec![around(&[[-x, -y], [x, y]]), around(&[[-x, y], [x, -y]])];
        sheet.stroke(cross, false, Pen::new(colour, 1.2));
    };
    match symbol {
        Symbol::Dot => solid(sheet, regular_polygon(at, 3.0, 12)),
        Symbol::Ring => {
            sheet.polygon(vec![regular_polygon(at, 4.5, 16)], Fill::Solid(Colour::PAPER), Some(pen))
        }
        Symbol::Square => solid(sheet, around(&[[-4.5, -4.5], [4.5, -4.5], [4.5, 4.5], [-4.5, 4.5]])),
        Symbol::Triangle => solid(sheet, regular_polygon(at, 7.0, 3)),
        Symbol::Diamond => solid(sheet, regular_polygon(at, 6.5, 4)),
        Symbol::Cross => {
            let strokes = vec![around(&[[-4.5, -4.5], [4.5, 4.5]]), around(&[[-4.5, 4.5], [4.5, -4.5]])];
            sheet.stroke(strokes, false, Pen::new(colour, 2.4).cased());
        }
        Symbol::Star => {
            let mut ring = regular_polygon(at, 10.0, 10);
            ring.iter_mut().skip(1).step_by(2).for_each(|notch| *notch = at.towards(*notch, 4.2));
            solid(sheet, ring);
        }
        Symbol::Flag => {
            sheet.line(around(&[[0.0, 4.0], [0.0, -11.0]]), pen.cased());
            sheet.polygon(
                vec![around(&[[0.0, -12.0], [11.0, -7.5], [0.0, -3.0]])],
                Fill::Solid(colour),
                None,
            );
        }
        Symbol::Target => {
            sheet.stroke(vec![regular_polygon(at, 7.0, 24)], true, pen.cased());
            let hairs = vec![around(&[[-11.0, 0.0], [11.0, 0.0]]), around(&[[0.0, -11.0], [0.0, 11.0]])];
            sheet.stroke(hairs, false, Pen::new(colour, 1.5));
        }
        Symbol::FriendlyUnit => {
            unit(sheet, around(&[[-10.0, -7.0], [10.0, -7.0], [10.0, 7.0], [-10.0, 7.0]]), [10.0, 7.0]);
        }
        Symbol::EnemyUnit => unit(sheet, regular_polygon(at, 10.0, 4), [5.0, 5.0]),
    }
}
