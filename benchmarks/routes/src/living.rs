//! What edits do to places and routes together, and how that grows with the map.

use std::hint::black_box;

use fieldcraft::raster::Rect;
use fieldcraft::routes::sight::Enemy;
use fieldcraft::routes::{Personality, Query, Router};
use fieldcraft::terrain::{Edit, Object, ObjectKind, Shape, analyze};
use fieldcraft::{Battlefield, Cell, Grid, Point};
use support::{best_of, median, timed};

use crate::maps::{Case, Dice, scattered_forest};
use crate::report::Row;

const EDITS: usize = 5000;

fn built(map: &Grid<bool>) -> Battlefield {
    let field = Battlefield::new(analyze(map));
    field.router();
    field
}

fn square_on_open_ground(map: &Grid<bool>, dice: &mut Dice) -> Rect {
    let (cell, side) = (dice.open_cell(map), 1 + dice.below(4) as i32);
    Rect::new(cell.x, cell.y, side, side)
}

/// Trees and buildings go up, and every third edit takes one of them away.
pub fn built_on(case: &Case, row: &mut Row) {
    let mut standing = Vec::new();
    wear("built on", case, row, |number, field, dice| {
        if number % 3 == 2 {
            return Edit::RemoveObject(standing.swap_remove(dice.below(standing.len())));
        }
        standing.push(field.analysis().map().next_object_id());
        Edit::AddObject(Object::new(
            ObjectKind::Blocker,
            square_on_open_ground(field.router().passable(), dice),
        ))
    });
}

/// Trees and buildings go up, and every other edit clears a square in the face of some obstacle, the map's own too.
pub fn dug_into(case: &Case, row: &mut Row) {
    wear("dug into", case, row, |number, field, dice| {
        dig_or_build(field.router().passable(), dice, number % 2 == 0)
    });
}

fn dig_or_build(map: &Grid<bool>, dice: &mut Dice, is_built: bool) -> Edit {
    let square = square_on_open_ground(map, dice);
    if is_built {
        return Edit::Block(Shape::Rect(square));
    }
    let (mut cell, side) = (Cell::new(square.x, square.y), square.width);
    let step = Cell::new(0, 0).neighbours4()[dice.below(4)];
    while map.get(cell) == Some(&true) {
        cell = cell.offset(step.x, step.y);
    }
    Edit::Free(Shape::Rect(Rect::new(cell.x - side / 2, cell.y - side / 2, side, side)))
}

/// Each edit is timed on two copies and the lesser time is kept, so that the slowest is no accident of the machine.
fn wear(
    name: &str,
    case: &Case,
    row: &mut Row,
    mut next_edit: impl FnMut(usize, &Battlefield, &mut Dice) -> Edit,
) {
    let (mut dice, mut fields) = (Dice::new(), [(); 2].map(|()| built(&case.map)));
    let mut times = Vec::new();
    for number in 0..EDITS {
        let edit = next_edit(number, &fields[0], &mut dice);
        let [first, second] =
            fields.each_mut().map(|field| timed(|| field.edit(&edit).expect("a valid edit")).1);
        times.push(first.min(second));
    }
    let worn = fields[0].router();
    let ends = std::iter::repeat_with(|| [(); 2].map(|()| dice.open_cell(worn.passable()).centre()));
    let new = Router::new(worn.passable());
    let ends: Vec<_> =
        ends.filter(|&[from, to]| new.connected(from, to)).take(10 * case.sample.len()).collect();
    let queries = |router: &Router| {
        best_of(3, || ends.iter().for_each(|&[from, to]| drop(black_box(router.route(from, to)))))
    };
    row.speed(&format!("{name}: query / new"), queries(worn) / queries(&new));
    let building = best_of(2, || built(worn.passable()));
    row.speed(&format!("{name}: build / median edit"), building / median(&times));
    row.speed(&format!("{name}: build / slowest"), building / times.iter().copied().fold(0.0, f64::max));
}

fn rooms(side: usize) -> Grid<bool> {
    let is_wall = |along: i32, across: i32| along % 16 == 15 && !(6..9).contains(&(across % 16));
    Grid::from_fn(side, side, |cell| !is_wall(cell.x, cell.y) && !is_wall(cell.y, cell.x))
}

/// The seconds of a median edit, a mean edit and a median move of an enemy, each with a short cautious route after it.
fn local_changes(map: &Grid<bool>) -> [f64; 3] {
    let (mut dice, mut field) = (Dice::new(), built(map));
    let enemy = |at: Point| [Enemy::new(at, 12.0, 8.0)];
    let route = |field: &Battlefield, from: Point| {
        let fit = |at| field.router().nearest_fit(at, 0.0).expect("open ground");
        let query = Query::new(fit(from), fit(from + Point::new(9.0, 7.0)));
        field.router().find(&query.costs(field.costs().expect("an enemy"), Personality::CAUTIOUS))
    };
    let (mut edits, mut moves) = (Vec::new(), Vec::new());
    for _ in 0..200 {
        let cell = dice.open_cell(map);
        moves.push(timed(|| (field.set_enemies(&enemy(cell.centre())), route(&field, cell.centre()))).1);
        let edit = Edit::Block(Shape::Rect(Rect::new(cell.x + 3, cell.y + 3, 2, 2)));
        edits.push(timed(|| (field.edit(&edit), route(&field, cell.centre()))).1);
    }
    [median(&edits), edits.iter().sum::<f64>() / edits.len() as f64, median(&moves)]
}

pub fn growth() {
    for (name, map) in [("rooms", rooms as fn(usize) -> Grid<bool>), ("scattered forest", scattered_forest)] {
        let [small, large] = [256, 1024].map(|side| local_changes(&map(side)));
        for (index, change) in ["a median edit", "a mean edit", "a moved enemy"].into_iter().enumerate() {
            let (small, large) = (small[index] * 1e6, large[index] * 1e6);
            println!(
                "{name}, {change} and a route: {small:.0} us, and {:.2} times that on 16 times the area",
                large / small
            );
        }
    }
    let per_cell = |side: usize, passes: usize| {
        let map = scattered_forest(side);
        let corners =
            Query::new(Point::new(4.0, 4.0), Point::new(side as f64 - 5.0, side as f64 - 5.0)).nearest();
        best_of(passes, || built(&map).router().find(&corners)) / (side * side) as f64
    };
    let (small, large) = (per_cell(512, 5), per_cell(4096, 1));
    println!(
        "set-up and one route: {:.0} ns a cell at 512, and {:.2} times that at 4096",
        small * 1e9,
        large / small
    );
}
