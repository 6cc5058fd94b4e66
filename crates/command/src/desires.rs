//! Numeric desires that move with time and events. One that passes a threshold is a goal until it falls below a
//! lower one, so the general does not dither. Its level is then its bid for stock and for units.

use fieldcraft_game::Tick;
use serde::{Deserialize, Serialize};

use crate::blackboard::Blackboard;
use crate::doctrine::DesireSettings;
use crate::journal::{Detail, Topic};
use crate::world::situation::Situation;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Desire {
    Guns,
    Butter,
    Research,
    Expand,
    Defend,
    Attack,
    Explore,
    Fortify,
}

impl Desire {
    pub const ALL: [Self; 8] = [
        Self::Guns,
        Self::Butter,
        Self::Research,
        Self::Expand,
        Self::Defend,
        Self::Attack,
        Self::Explore,
        Self::Fortify,
    ];

    pub fn name(self) -> &'static str {
        self.describe(&DesireSettings::default()).0
    }

    /// What is wanted while it is raised.
    pub fn aim(self) -> &'static str {
        self.describe(&DesireSettings::default()).1
    }

    /// Its name, the goal that it raises, and its weight.
    fn describe(self, settings: &DesireSettings) -> (&'static str, &'static str, f64) {
        match self {
            Self::Guns => ("guns", "a larger army", settings.guns),
            Self::Butter => ("butter", "more gatherers", settings.butter),
            Self::Research => ("research", "an upgrade", settings.research),
            Self::Expand => ("expand", "a new base", settings.expand),
            Self::Defend => ("defend", "defenders at once", settings.defend),
            Self::Attack => ("attack", "an attack", settings.attack),
            Self::Explore => ("explore", "news of the map", settings.explore),
            Self::Fortify => ("fortify", "towers and walls", settings.fortify),
        }
    }
}

/// What each desire is a wish for, by the name that a journal gives it: `guns` is for a larger army.
pub fn desire_aims() -> impl Iterator<Item = (&'static str, &'static str)> {
    Desire::ALL.into_iter().map(|desire| (desire.name(), desire.aim()))
}

/// The level that the world pulls a desire towards, before its weight, and the reason.
pub(crate) struct Urge {
    pub level: f64,
    pub why: String,
}

impl Urge {
    pub fn new(level: f64, why: impl Into<String>) -> Self {
        Self { level, why: why.into() }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Feeling {
    level: f64,
    is_goal: bool,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Desires {
    feelings: [Feeling; Desire::ALL.len()],
    updated: Option<Tick>,
    last_reading: Option<Tick>,
}

impl Desires {
    pub fn wants(&self, desire: Desire) -> bool {
        self.feelings[desire as usize].is_goal
    }

    /// What it bids: its level while it is a goal, and else nothing.
    pub fn bid(&self, desire: Desire) -> f64 {
        if self.wants(desire) { self.feelings[desire as usize].level } else { 0.0 }
    }

    /// Whether `desire` gets what both want. It does in a tie.
    pub fn outbids(&self, desire: Desire, other: Desire) -> bool {
        self.bid(desire) >= self.bid(other)
    }

    /// Moves a desire at once, as an event does.
    pub fn jolt(&mut self, desire: Desire, by: f64) {
        let level = &mut self.feelings[desire as usize].level;
        *level = (*level + by).clamp(0.0, 1.0);
    }

    pub fn update(&mut self, situation: &Situation, board: &mut Blackboard, urge: impl Fn(Desire) -> Urge) {
        let settings = &situation.doctrine.desires;
        let response = f64::from(situation.ticks(settings.response_beats));
        let elapsed = self.updated.map_or(response, |then| f64::from(situation.tick.saturating_sub(then)));
        self.updated = Some(situation.tick);
        for (desire, feeling) in Desire::ALL.into_iter().zip(&mut self.feelings) {
            let (_, goal, weight) = desire.describe(settings);
            let Urge { level, why } = urge(desire);
            let target = if level > 0.0 { (level * weight).min(1.0) } else { 0.0 };
            feeling.level += (target - feeling.level) * (elapsed / response).min(1.0);
            let threshold = if feeling.is_goal { settings.drop_level } else { settings.raise_level };
            if feeling.is_goal != (feeling.level >= threshold) {
                feeling.is_goal = !feeling.is_goal;
                let verb = if feeling.is_goal { "Wants" } else { "No longer wants" };
                board.record(Topic::Goal, format!("{verb} {goal}"), why);
            }
        }
        if self.last_reading.is_none_or(|then| situation.has_passed(settings.reading_beats, then)) {
            self.last_reading = Some(situation.tick);
            self.record_reading(settings, board);
        }
    }

    fn record_reading(&self, settings: &DesireSettings, board: &mut Blackboard) {
        let reading = |(desire, feeling): (Desire, &Feeling)| {
            (desire.describe(settings).0.to_owned(), (feeling.level * 100.0).round() / 100.0)
        };
        let levels: Vec<_> = Desire::ALL.into_iter().zip(&self.feelings).map(reading).collect();
        let listed: Vec<_> = levels.iter().map(|(name, level)| format!("{name} {level}")).collect();
        board
            .record(Topic::Desire, format!("Desires: {}", listed.join(", ")), "")
            .with(Detail::Desires(levels));
    }
}
