//! Whether a building leaves a way round itself, so that nothing is ever walled in.

use fieldcraft_raster::{Cell, Connectivity, Grid, Rect, label_components};

use super::land::Use;

/// What may cut into the belt round a site.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Neighbours {
    /// The tip of a wall, too short for a unit to be shut in behind it.
    Spur,
    Walls,
    Any,
}

/// Whether a building on `site` has two doors or more, between which a unit can still walk within `window`.
pub(super) fn has_detour(land: &Grid<Use>, site: Cell, window: Rect) -> bool {
    let mut open = land.crop(window).map(|&used| used < Use::Wall);
    let site = site.offset(-window.x, -window.y);
    open[site] = false;
    let pieces = label_components(&open, Connectivity::Four).labels;
    let doors: Vec<u32> = site
        .neighbours4()
        .iter()
        .filter_map(|&door| pieces.get(door).copied())
        .filter(|&it| it > 0)
        .collect();
    doors.len() >= 2 && doors.iter().all(|&piece| piece == doors[0])
}

pub(super) fn corners(plot: Rect) -> [Cell; 4] {
    let (right, bottom) = (plot.right() - 1, plot.bottom() - 1);
    [Cell::new(plot.x, plot.y), Cell::new(right, plot.y), Cell::new(right, bottom), Cell::new(plot.x, bottom)]
}

/// Whether the belt round `plot` is open but for one stretch of `neighbours`.
pub(super) fn leaves_way_round(land: &Grid<Use>, plot: Rect, belt: i32, neighbours: Neighbours) -> bool {
    let (left, top, right, bottom) = (plot.x - belt, plot.y - belt, plot.right(), plot.bottom());
    let mut lap = vec![Rect::new(left, top, belt, belt)];
    lap.extend((plot.x..right).map(|x| Rect::new(x, top, 1, belt)));
    lap.push(Rect::new(right, top, belt, belt));
    lap.extend((plot.y..bottom).map(|y| Rect::new(right, y, belt, 1)));
    lap.push(Rect::new(right, bottom, belt, belt));
    lap.extend((plot.x..right).rev().map(|x| Rect::new(x, bottom, 1, belt)));
    lap.push(Rect::new(left, bottom, belt, belt));
    lap.extend((plot.y..bottom).rev().map(|y| Rect::new(left, y, belt, 1)));

    let use_of = |cell| land.get(cell).copied().unwrap_or(Use::Wall);
    let on_map = lap.iter().flat_map(|slot| slot.intersection(land.bounds()).cells());
    let has_building = || on_map.into_iter().any(|cell| land[cell] == Use::Occupied);
    if neighbours != Neighbours::Any && has_building() {
        return false;
    }
    let closed: Vec<bool> = lap
        .iter()
        .map(|slot| slot.cells().any(|cell| matches!(use_of(cell), Use::Wall | Use::Occupied)))
        .collect();
    let stretches =
        (0..closed.len()).filter(|&slot| closed[slot] && !closed[(slot + 1) % closed.len()]).count();
    let longest = if neighbours == Neighbours::Spur { belt as usize + 1 } else { closed.len() / 2 };
    stretches <= 1 && closed.iter().filter(|&&closed| closed).count() <= longest
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a building may be squeezed in at `S`, among buildings drawn as `B`.
    fn fits(picture: &str) -> bool {
        let rows: Vec<&[u8]> = picture.split_whitespace().map(str::as_bytes).collect();
        let symbols = Grid::from_vec(rows[0].len(), rows.len(), rows.concat()).unwrap();
        let land = symbols.map(|&symbol| if symbol == b'B' { Use::Occupied } else { Use::Free });
        has_detour(&land, symbols.cells().find(|&cell| symbols[cell] == b'S').unwrap(), land.bounds())
    }

    #[test]
    fn a_maker_of_wide_units_may_stand_by_the_tip_of_a_wall_and_not_along_it() {
        let plot = Rect::new(6, 6, 9, 7);
        let allows = |wall: Rect, neighbours| {
            let land = Grid::from_fn(24, 24, |cell| if wall.contains(cell) { Use::Wall } else { Use::Free });
            leaves_way_round(&land, plot, 2, neighbours)
        };
        let (along, tip) = (Rect::new(0, 4, 24, 1), Rect::new(9, 0, 2, 5));
        assert!(allows(along, Neighbours::Walls) && !allows(along, Neighbours::Spur));
        assert!(allows(tip, Neighbours::Spur));
    }

    #[test]
    fn no_way_round_is_wider_than_the_map() {
        let land = Grid::filled(24, 24, Use::Free);
        assert!(!leaves_way_round(&land, Rect::new(6, 6, 2, 2), 1 << 17, Neighbours::Walls));
    }

    #[test]
    fn a_squeezed_building_never_takes_the_last_gap_or_a_dead_end() {
        assert!(fits("..... BSB.B ....."));
        assert!(!fits("..... BSBBB ....."));
        assert!(!fits("BBB.. BSB.B ....."));
    }
}
