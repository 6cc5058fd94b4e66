//! The scale follows a map that starts in fog or solid rock.

use fieldcraft_raster::{Grid, Rect};
use fieldcraft_terrain::*;

use crate::edits::{check_equals_fresh, without_ids};
use crate::support::{Dice, walled, with_defaults};

/// Two plains strewn with rocks, and one pass.
fn plains() -> Grid<bool> {
    let mut dice = Dice::new(1);
    let mut walls = vec![[96, 0, 8, 40], [96, 56, 8, 40]];
    walls.extend((0..14).map(|rock| [rock % 2 * 110 + 6 + dice.below(70), 6 + dice.below(80), 5, 5]));
    walled(200, 96, &walls)
}

fn in_fog(passable: &Grid<bool>) -> Map {
    let mut map = Map::from_passable(passable);
    map.set_unknown(passable.map(|_| true)).unwrap();
    map
}

fn tiles() -> impl Iterator<Item = Rect> {
    Rect::new(0, 0, 25, 12).cells().map(|tile| Rect::new(8 * tile.x, 8 * tile.y, 8, 8))
}

#[test]
fn a_map_uncovered_at_once_or_by_degrees_ends_as_if_it_had_been_known() {
    let whole = analyze(&plains());
    let mut at_once = with_defaults(in_fog(&plains()));
    at_once.edit(&Edit::Uncover(Shape::Rect(whole.map().bounds()))).unwrap();
    assert_eq!((at_once.scale(), without_ids(&at_once)), (whole.scale(), without_ids(&whole)));

    let mut by_degrees = with_defaults(in_fog(&plains().map(|_| true)));
    for (number, tile) in tiles().enumerate() {
        by_degrees
            .edit(&Edit::Reveal(tile.cells().map(|cell| (cell, whole.passable()[cell])).collect()))
            .unwrap();
        if number % 20 == 0 {
            check_equals_fresh(&by_degrees, &format!("tile {number}"));
        }
    }
    assert_eq!((by_degrees.scale(), without_ids(&by_degrees)), (whole.scale(), without_ids(&whole)));
}

#[test]
fn the_scale_keeps_up_though_some_fog_never_lifts() {
    let (whole, mut analysis) = (analyze(&plains()), with_defaults(in_fog(&plains())));
    for tile in tiles().skip(1) {
        analysis.edit(&Edit::Uncover(Shape::Rect(tile))).unwrap();
    }
    assert!((analysis.scale() / whole.scale() - 1.0).abs() < 0.1, "{}", analysis.scale());
    assert_eq!(analysis.chokepoints().len(), whole.chokepoints().len());
}

#[test]
fn an_analysis_saved_in_fog_goes_on_following_it() {
    let saved = with_defaults(in_fog(&plains()));
    let settings: Settings = serde_json::from_value(serde_json::to_value(saved.settings()).unwrap()).unwrap();
    let mut resumed = Analysis::new(saved.map().clone(), saved.profile(), &settings).unwrap();
    resumed.edit(&Edit::Uncover(Shape::Rect(saved.map().bounds()))).unwrap();
    assert_eq!(resumed.scale(), analyze(&plains()).scale());
}

#[test]
fn a_scale_that_was_chosen_or_stored_alone_is_kept() {
    let settings: Settings = serde_json::from_str(include_str!("../samples/settings-1.json")).unwrap();
    let mut analysis = Analysis::new(in_fog(&plains()), &Profile::default(), &settings).unwrap();
    analysis.edit(&Edit::Uncover(Shape::Rect(analysis.map().bounds()))).unwrap();
    assert_eq!((analysis.scale(), analysis.settings()), (6.0, settings));
}

#[test]
fn fog_that_comes_and_goes_leaves_the_scale_alone() {
    let mut analysis = analyze(&plains());
    let (scale, most) = (analysis.scale(), Shape::Rect(Rect::new(9, 0, 191, 96)));
    for edit in [Edit::Hide(most.clone()), Edit::Uncover(most)] {
        analysis.edit(&edit).unwrap();
        assert_eq!(analysis.scale(), scale);
    }
}

#[test]
fn a_map_dug_out_of_solid_rock_gets_its_own_scale() {
    let (whole, mut analysis) = (analyze(&plains()), analyze(&plains().map(|_| false)));
    let ground = whole.passable().cells().filter(|&cell| whole.passable()[cell]).collect();
    analysis.edit(&Edit::Free(Shape::Cells(ground))).unwrap();
    assert_eq!(without_ids(&analysis), without_ids(&whole));
}
