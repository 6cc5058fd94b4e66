//! Chokepoints are as wide as the widest unit that gets through, beside rocks and through fences.

use fieldcraft_raster::{Cell, Connectivity, Grid, Rect, label_components};
use fieldcraft_terrain::{Analysis, Edit, PlaceKind, Shape, analyze};

use crate::edits::check_equals_fresh;
use crate::support::{Dice, dug, walled};

/// The side of the largest square that can slide from around one cell to around another, by trying each.
fn widest_square(passable: &Grid<bool>, ends: [Cell; 2]) -> f64 {
    let gets_through = |&side: &i32| {
        let fits = Grid::from_fn(passable.width(), passable.height(), |corner| {
            let square = Rect::new(corner.x - side / 2, corner.y - side / 2, side, side);
            square.cells().all(|cell| passable.get(cell) == Some(&true))
        });
        let labels = label_components(&fits, Connectivity::Four).labels;
        labels[ends[0]] > 0 && labels[ends[0]] == labels[ends[1]]
    };
    (1..).take_while(gets_through).count() as f64
}

/// The width of the widest way between two cells by the place graph.
fn widest_way(analysis: &Analysis, ends: [Cell; 2]) -> f64 {
    let [from, to] = ends.map(|end| analysis.place_at(end).unwrap().0 as usize);
    let mut widths = vec![0.0_f64; analysis.places().len()];
    widths[from] = f64::INFINITY;
    for chokepoint in analysis.places().iter().flat_map(|_| analysis.chokepoints()) {
        let [a, b] = chokepoint.places.map(|id| id.0 as usize);
        let through = widths[a].max(widths[b]).min(chokepoint.width);
        (widths[a], widths[b]) = (widths[a].max(through), widths[b].max(through));
    }
    widths[to]
}

fn transposed(grid: &Grid<bool>) -> Grid<bool> {
    Grid::from_fn(grid.height(), grid.width(), |cell| grid[Cell::new(cell.y, cell.x)])
}

#[test]
fn a_pass_with_a_rock_in_it_is_as_wide_as_the_gap_beside_the_rock() {
    for seed in 0..400 {
        let mut dice = Dice::new(seed);
        let (length, width) = (4 + dice.below(50), 4 + dice.below(9));
        let (long, wide) = (1 + dice.below(length.min(8) - 2), 1 + dice.below(width - 1));
        let across = [0, width - wide, dice.below(width - wide + 1)][dice.below(3) as usize];
        let rock = [41 + dice.below(length - long - 1), 14 + across, long, wide];
        let walls = [[40, 0, length, 14], [40, 14 + width, length, 40], rock];
        let (mut passable, mut ends) =
            (walled(80 + length as usize, 40, &walls), [[20, 20], [60 + length, 20]]);
        if seed % 2 == 1 {
            (passable, ends) = (transposed(&passable), ends.map(|[x, y]| [y, x]));
        }
        let (analysis, gap) = (analyze(&passable), f64::from(across.max(width - wide - across)));
        let reported = widest_way(&analysis, ends.map(Cell::from));
        assert!((reported - gap).abs() <= 0.25, "seed {seed}: {reported} for {gap}, {walls:?}");
    }
}

#[test]
fn a_rock_that_halves_a_short_pass_halves_its_width() {
    let analysis = analyze(&walled(70, 30, &[[28, 0, 14, 12], [28, 18, 14, 12], [33, 12, 3, 3]]));
    assert_eq!(widest_way(&analysis, [Cell::new(5, 15), Cell::new(65, 15)]), 3.0);
}

#[test]
fn a_door_is_cut_beside_the_stone_that_takes_one_cell_of_it() {
    let analysis = analyze(&walled(70, 30, &[[28, 0, 14, 10], [28, 20, 14, 10], [30, 10, 1, 1]]));
    let [gap] = analysis.chokepoints() else { panic!("{:?}", analysis.chokepoints()) };
    assert_eq!((gap.ends, gap.width), ([Cell::new(30, 10), Cell::new(30, 20)], 9.0));
}

#[test]
fn the_mouths_of_a_corridor_are_as_wide_as_its_waist() {
    let analysis = analyze(&walled(160, 40, &[[40, 0, 80, 14], [40, 24, 80, 16], [79, 14, 2, 1]]));
    assert_eq!(analysis.chokepoints().iter().map(|mouth| mouth.width).collect::<Vec<_>>(), [9.0, 9.0]);
    assert_eq!(analysis.places().iter().filter(|place| place.kind == PlaceKind::Corridor).count(), 1);
}

#[test]
fn a_pinch_in_one_arm_of_a_junction_leaves_the_way_between_the_others_wide() {
    let rooms = [[0, 0, 40, 40], [140, 0, 40, 40], [70, 75, 40, 40], [40, 15, 100, 9], [86, 24, 9, 51]];
    let mut passable = dug(180, 115, &rooms);
    passable[Cell::new(86, 50)] = false;
    let analysis = analyze(&passable);
    let from_west = |to: Cell| widest_way(&analysis, [Cell::new(20, 20), to]);
    assert_eq!([Cell::new(160, 20), Cell::new(90, 95)].map(from_west), [9.0, 8.0]);
}

#[test]
fn a_row_of_boulders_leaves_its_widest_gap_and_the_sum_of_its_gaps() {
    let passable = walled(101, 60, &[[50, 0, 2, 20], [50, 36, 2, 24], [50, 22, 2, 3], [50, 30, 2, 3]]);
    let mut analysis = analyze(&passable);
    let [gap] = analysis.chokepoints() else { panic!("{:?}", analysis.chokepoints()) };
    assert_eq!(
        (gap.width, gap.frontage),
        (widest_square(&passable, [[20, 30], [80, 30]].map(Cell::from)), 10.0)
    );

    let changes = analysis.edit(&Edit::Free(Shape::Rect(Rect::new(50, 30, 2, 3)))).unwrap();
    let gap = &analysis.chokepoints()[0];
    assert_eq!((gap.width, gap.frontage, &changes.chokepoints.changed[..]), (11.0, 13.0, &[gap.id][..]));
}

#[test]
fn a_fence_parts_two_regions_by_its_gaps() {
    for (post, gap) in [(1, 1), (2, 1), (1, 2), (1, 4), (3, 3), (5, 2), (8, 1), (9, 6), (12, 4)] {
        for (thickness, rows) in [(1, 1), (3, 1), (1, 2)] {
            let in_row = |x: i32| (0..rows).any(|row| (0..thickness).contains(&(x - 60 - 4 * row)));
            let upright = Grid::from_fn(120, 80, |cell| !in_row(cell.x) || cell.y % (post + gap) < gap);
            let ends = [Cell::new(20, 40), Cell::new(100, 40)];
            let turned = (transposed(&upright), ends.map(|end| Cell::new(end.y, end.x)));
            for (passable, ends) in [(upright, ends), turned] {
                let (reported, truth) =
                    (widest_way(&analyze(&passable), ends), widest_square(&passable, ends));
                let name = format!("posts of {post} by {thickness}, gaps of {gap}, {rows} rows");
                // Between two rows, the ridge may follow a slot of 3 cells, whose clearance equals that of 4.
                let least = if rows == 1 { 0.0 } else { -1.0 };
                assert!((least..=0.25).contains(&(reported - truth)), "{name}: {reported} for {truth}");
            }
        }
    }
}

#[test]
fn a_fence_may_slant_wobble_turn_corners_or_curve() {
    let is_post = |along: i32| along.rem_euclid(4) < 2;
    let off_middle = |cell: Cell| ((cell.x - 60).abs(), (cell.y - 60).abs());
    let fences: [&dyn Fn(Cell) -> bool; 5] = [
        &|cell| cell.x + cell.y == 80 && is_post(cell.x),
        &|cell| cell.x == 25 + cell.y / 3 && is_post(cell.y),
        &|cell| cell.x == 40 + cell.y / 4 % 3 % 2 && is_post(cell.y),
        &|cell| matches!(off_middle(cell), (30, ..=30) | (..=30, 30)) && is_post(cell.x + cell.y),
        &|cell| {
            let (dx, dy) = off_middle(cell);
            (dx * dx + dy * dy).isqrt() == 30 && is_post(dx.min(dy))
        },
    ];
    for (number, fence) in fences.into_iter().enumerate() {
        let analysis = analyze(&Grid::from_fn(121, 121, |cell| !fence(cell)));
        let width = widest_way(&analysis, [Cell::new(10, 10), Cell::new(60, 60)]);
        assert!((1.0..=4.0).contains(&width), "fence {number}: {width}");
    }
}

#[test]
fn scattered_pebbles_make_no_fence() {
    for one_in in [30, 100, 300] {
        let mut dice = Dice::new(one_in as u64);
        let inner = Rect::new(3, 3, 194, 194);
        let analysis =
            analyze(&Grid::from_fn(200, 200, |cell| dice.below(one_in) > 0 || !inner.contains(cell)));
        assert_eq!(analysis.chokepoints(), [], "one cell in {one_in}");
    }
}

#[test]
fn fences_built_and_pulled_down_post_by_post_equal_a_fresh_analysis() {
    for seed in 0..6 {
        let mut dice = Dice::new(seed);
        let mut analysis = analyze(&Grid::filled(220, 50, true));
        let (pitch, mut most) = (3 + dice.below(3), 0);
        for step in 0..70 {
            let post = Rect::new(pitch * dice.below(12) + 70 * (dice.below(5) / 4), 25, 1 + dice.below(2), 1);
            let stray = dice.rect(Rect::new(0, 15, 150, 20), 2);
            let edit = match dice.below(10) {
                0 => Edit::Block(Shape::Rect(stray)),
                1 => Edit::Free(Shape::Rect(post)),
                _ => Edit::Block(Shape::Rect(post)),
            };
            analysis.edit(&edit).unwrap();
            check_equals_fresh(&analysis, &format!("seed {seed}, step {step}"));
            most = most.max(analysis.chokepoints().len());
        }
        assert!(most > 0, "seed {seed} built no fence");
    }
}
