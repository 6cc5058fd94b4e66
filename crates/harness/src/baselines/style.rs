//! The few numbers in which the baselines differ.

use serde::{Deserialize, Serialize};

/// One of the scripted opponents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Baseline {
    /// Gives no orders. Its units still fire at what comes in range.
    Idle,
    /// Attacks early with what it can make first, and grows behind each wave.
    Rush,
    /// Grows and advances first, and then attacks with a large army.
    Boom,
    /// Grows behind towers and a guard, and attacks late.
    Turtle,
    /// Attacks early with long-ranged soldiers, which step back while they reload.
    Kite,
}

/// Numbers of units are shares of the population cap, so that they suit a game of any size.
pub(super) struct Style {
    /// The gatherers that it wants before its first wave.
    pub gatherers: f64,
    /// The gatherers that it has before it makes soldiers unprovoked.
    pub arms_at: f64,
    /// The gatherers that it has before it works towards better soldiers.
    pub advances_at: f64,
    /// The soldiers that it makes before its remaining gatherers.
    pub guard: f64,
    /// The size of its first wave.
    pub first_wave: f64,
    /// The share of the game for which an army that cannot grow stays at home.
    pub patience: f64,
    /// The towers that it builds.
    pub towers: f64,
    /// What the longest range adds to a soldier's worth, as a share.
    pub love_of_range: f64,
    pub steps_back: bool,
}

impl Baseline {
    /// Every baseline.
    pub const ALL: &[Self] = &[Self::Rush, Self::Boom, Self::Turtle, Self::Kite, Self::Idle];

    /// Its name on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Rush => "rush",
            Self::Boom => "boom",
            Self::Turtle => "turtle",
            Self::Kite => "kite",
        }
    }

    /// The baseline called `name`, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|baseline| baseline.name().eq_ignore_ascii_case(name))
    }

    pub(super) fn style(self) -> Option<Style> {
        let rush = Style {
            gatherers: 0.15,
            arms_at: 0.05,
            advances_at: 0.2,
            guard: 0.08,
            first_wave: 0.08,
            patience: 0.0,
            towers: 0.0,
            love_of_range: 0.6,
            steps_back: false,
        };
        let boom = Style {
            gatherers: 0.4,
            arms_at: 0.2,
            advances_at: 0.16,
            guard: 0.0,
            first_wave: 0.33,
            patience: 0.1,
            ..rush
        };
        match self {
            Self::Idle => None,
            Self::Rush => Some(rush),
            Self::Boom => Some(boom),
            Self::Turtle => Some(Style {
                gatherers: 0.35,
                arms_at: 0.1,
                guard: 0.06,
                first_wave: 0.45,
                patience: 0.33,
                towers: 0.02,
                ..boom
            }),
            Self::Kite => Some(Style { advances_at: 0.1, love_of_range: 2.0, steps_back: true, ..rush }),
        }
    }
}
