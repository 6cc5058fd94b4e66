//! What the host game can tell the AI in the middle of a game. It is plain data, so every language has the same.

use fieldcraft_game::{KindId, Start, Tick, UnitId, UpgradeId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use crate::world::limits::Scope;

/// The most areas that can be forbidden, and the most attacks and holds that can stand, at one time.
pub(crate) const MOST_STANDING: usize = 256;

/// One instruction, for [`General::instruct`](crate::General::instruct). As JSON: `{"do": "hold", "at": [40, 12]}`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[non_exhaustive]
pub enum Instruction {
    /// The AI gives these units no more orders. They keep the ones that they have until the host replaces them.
    ReserveUnits {
        /// Units or buildings.
        units: Vec<UnitId>,
    },
    /// Gives reserved units back.
    ReleaseUnits {
        /// Any that were not reserved are passed over.
        units: Vec<UnitId>,
    },
    /// The AI spends only what there is beyond these amounts. They replace the last ones, so none gives it all back.
    ReserveStock {
        /// By resource. Those left out are 0.
        amounts: Vec<u32>,
    },
    /// The economy works for this until it is reached, in place of what the AI desires. An empty one ends that.
    Goal {
        /// How many of each kind to own in all.
        #[serde(default)]
        units: Vec<(KindId, u32)>,
        /// What to research.
        #[serde(default)]
        upgrades: Vec<UpgradeId>,
    },
    /// The AI begins no more of these kinds.
    ForbidKinds {
        /// Units or buildings.
        kinds: Vec<KindId>,
    },
    /// It may make these kinds again.
    AllowKinds {
        /// Any that were not forbidden are passed over.
        kinds: Vec<KindId>,
    },
    /// The AI does not build, gather, look or pick targets in a disc, and routes its units round it.
    ForbidArea {
        /// Its centre.
        at: Point,
        /// In cells.
        radius: f64,
    },
    /// Lifts the ban on every area that holds a point.
    AllowArea {
        /// The point.
        at: Point,
    },
    /// Sends a squad to clear the enemy from a place, whatever the odds.
    Attack {
        /// The place.
        at: Point,
        /// The tick by which to be there. It leaves as late as it can, with what it has by then.
        #[serde(default)]
        by: Option<Tick>,
        /// How many to send. Without it, all that are free.
        #[serde(default)]
        units: Option<u32>,
    },
    /// Keeps a squad at a place, and makes its losses good, until it is called off.
    Hold {
        /// The place.
        at: Point,
        /// How many to keep there. Without it, all that are free, and all that come later.
        #[serde(default)]
        units: Option<u32>,
    },
    /// Ends attacks and holds, and gives their units back to the AI.
    CallOff {
        /// The place that they were given. Without it, all of them.
        #[serde(default)]
        at: Option<Point>,
    },
    /// Changes the doctrine to a shipped one, such as `easy`.
    Difficulty {
        /// One of [`Doctrine::built_in_names`](crate::Doctrine::built_in_names).
        level: String,
    },
    /// Has the AI run only its economy, only its army, or both.
    Run {
        /// Which.
        scope: Scope,
    },
}

/// Why an instruction was refused. Nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad instruction: {cause}")]
#[non_exhaustive]
pub struct InstructionError {
    /// What is wrong with it.
    pub cause: String,
}

impl Instruction {
    /// What is wrong with it in the game that `start` describes, if anything.
    pub(crate) fn fault(&self, start: &Start) -> Option<String> {
        let (rules, ground) = (&start.rules, &start.ground);
        let off_map = |at: &Point| {
            (!at.length().is_finite() || !ground.contains(at.cell())).then(|| format!("{at} is off the map"))
        };
        match self {
            Self::ReserveStock { amounts } if amounts.len() > rules.resources.len() => {
                Some(format!("there are {} amounts for {} resources", amounts.len(), rules.resources.len()))
            }
            Self::ForbidKinds { kinds } | Self::AllowKinds { kinds } => kinds
                .iter()
                .find(|kind| kind.0 >= rules.kinds.len())
                .map(|kind| format!("there is no kind {kind}")),
            Self::ForbidArea { radius, .. }
                if !(0.0..=(ground.width() + ground.height()) as f64).contains(radius) =>
            {
                Some(format!(
                    "the radius is {radius}, but must be from 0 to the map's width and height together"
                ))
            }
            Self::Attack { units: Some(0), .. } | Self::Hold { units: Some(0), .. } => {
                Some("it asks for no units".into())
            }
            Self::ForbidArea { at, .. }
            | Self::AllowArea { at }
            | Self::Attack { at, .. }
            | Self::Hold { at, .. } => off_map(at),
            Self::CallOff { at } => at.as_ref().and_then(off_map),
            _ => None,
        }
    }
}
