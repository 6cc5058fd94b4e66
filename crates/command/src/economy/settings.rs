//! The `[economy]` section of a doctrine.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct EconomySettings {
    /// How far ahead to plan: a goal is the army that income will buy in this time.
    pub horizon_beats: f64,
    /// The horizon while defenders are wanted at once.
    pub emergency_horizon_beats: f64,
    /// How finely to plan: the units that one training step makes.
    pub grain_units: u32,
    /// The planner's work units for each tick. The scheduler gets as long.
    pub work_per_tick: u32,
    /// The most work that the scheduler spends on one plan.
    pub scheduling_work: u32,
    /// The ticks after which the planner gives up.
    pub planning_ticks: u32,
    /// The share of the horizon after which the supervisor plans afresh.
    pub review_share: f64,
    /// How far a job or plan may fall behind before the supervisor steps in.
    pub patience_beats: f64,
    /// How often a step is tried again before the plan is.
    pub retries: u32,
    /// The ticks of delay to the goal that it is worth to have one of the next soldiers one tick less late.
    pub readiness: f64,
    /// In a war, one maker is built for each this much training that the goal holds.
    pub maker_work_beats: f64,
    /// What a plan's units arriving a tick sooner on average is worth, against its end coming a tick sooner.
    pub haste: f64,
    /// What it is worth to be a tick sooner with another goal like this one, on the income that the plan leaves.
    pub foresight: f64,
    /// A depot is built ahead of need only if our army leads theirs by this share of its cost.
    pub expansion_guard_share: f64,
    /// A large crew gets a new depot once the deposits near the old ones will be spent within this time.
    pub expansion_notice_beats: f64,
    /// The share of the useful gatherers that are trained.
    pub effort: f64,
    /// The most of the population cap that workers take up.
    pub gatherer_share: f64,
    /// A deposit gets no more gatherers than would empty it in this time.
    pub deposit_life_beats: f64,
    /// The share of income that the last gatherer at a deposit loses to traffic.
    pub crowding_share: f64,
    /// A new base must have this many times its cost in deposits.
    pub expansion_return: f64,
    /// What range is worth beyond the forecast, as a share of strength.
    pub range_bonus_share: f64,
    /// What more it is worth to a unit that fires on the move.
    pub kiting_bonus_share: f64,
}

impl Default for EconomySettings {
    fn default() -> Self {
        Self {
            horizon_beats: 24.0,
            emergency_horizon_beats: 6.0,
            grain_units: 1,
            work_per_tick: 200_000,
            scheduling_work: 100_000,
            planning_ticks: 30,
            review_share: 0.15,
            patience_beats: 3.0,
            retries: 2,
            readiness: 1.0,
            maker_work_beats: 15.0,
            haste: 1.0,
            foresight: 1.0,
            expansion_guard_share: 0.3,
            expansion_notice_beats: 16.0,
            effort: 1.0,
            gatherer_share: 0.35,
            deposit_life_beats: 24.0,
            crowding_share: 0.2,
            expansion_return: 3.0,
            kiting_bonus_share: 3.0,
            range_bonus_share: 0.2,
        }
    }
}
