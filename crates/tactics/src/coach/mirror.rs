//! The symmetries under which a plan is still the same plan.

use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::Ground;

/// A way of turning a map onto itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Mirror {
    /// As it is.
    None,
    /// North and south change places.
    NorthSouth,
    /// East and west change places.
    EastWest,
    /// Both do.
    HalfTurn,
    /// Across the diagonal from north-west to south-east.
    Diagonal,
    /// Across the other diagonal.
    Antidiagonal,
}

/// A map counts as symmetric if no more than this share of its passable cells have no passable twin.
const MOST_ASYMMETRY: f64 = 0.03;

/// An enemy's twin may stand this many cells from where the mirror puts it.
const TWIN_TOLERANCE: f64 = 2.0;

impl Mirror {
    /// Those that leave the walls and the known enemies as they are, `None` first.
    pub(super) fn symmetries_of(ground: &Ground) -> Vec<Self> {
        let passable = ground.router.passable();
        let mut mirrors = vec![Self::None, Self::NorthSouth, Self::EastWest, Self::HalfTurn];
        if passable.width() == passable.height() {
            mirrors.extend([Self::Diagonal, Self::Antidiagonal]);
        }
        let open = || passable.cells().filter(|&cell| passable[cell]);
        let most_odd = (MOST_ASYMMETRY * open().count() as f64) as usize;
        let enemies = || ground.layers.enemies().map(|(_, enemy)| enemy.at);
        mirrors.retain(|mirror| {
            let mut odd = open().filter(|cell| !ground.is_bare(mirror.apply(cell.centre(), ground).cell()));
            odd.nth(most_odd).is_none()
                && enemies()
                    .all(|at| enemies().any(|twin| twin.distance(mirror.apply(at, ground)) <= TWIN_TOLERANCE))
        });
        mirrors
    }

    pub(super) fn apply(self, Point { x, y }: Point, ground: &Ground) -> Point {
        let (right, bottom) = (ground.analysis.width() as f64 - 1.0, ground.analysis.height() as f64 - 1.0);
        // The map's near edges belong to it and its far edges do not, so a point on one must not land on the other.
        let flip = |value: f64, last: f64| if value == -0.5 { last } else { last - value };
        match self {
            Self::None => Point::new(x, y),
            Self::NorthSouth => Point::new(x, flip(y, bottom)),
            Self::EastWest => Point::new(flip(x, right), y),
            Self::HalfTurn => Point::new(flip(x, right), flip(y, bottom)),
            Self::Diagonal => Point::new(y, x),
            Self::Antidiagonal => Point::new(flip(y, bottom), flip(x, right)),
        }
    }

    pub(super) fn clause(self) -> &'static str {
        match self {
            Self::None => "",
            Self::NorthSouth => ", with north and south exchanged",
            Self::EastWest => ", with east and west exchanged",
            Self::HalfTurn => ", turned half way round",
            Self::Diagonal | Self::Antidiagonal => ", mirrored across a diagonal",
        }
    }
}
