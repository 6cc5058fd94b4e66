//! The settings of the economy.

use super::section::section;

section! {
    /// `[economy]`: what is planned, and how.
    EconomySettings
    /// How far ahead to plan: a goal is the army that income will buy in this time.
    horizon_beats: f64 = 24.0,
    /// The horizon while defenders are wanted at once.
    emergency_horizon_beats: f64 = 6.0,
    /// How finely to plan: the units that one training step makes.
    grain_units: u32 = 1,
    /// The planner's work units for each tick. The scheduler gets as long.
    work_per_tick: u32 = 200_000,
    /// The most work that the scheduler spends on one plan.
    scheduling_work: u32 = 100_000,
    /// The ticks after which the planner gives up.
    planning_ticks: u32 = 30,
    /// The share of the horizon after which the supervisor plans afresh.
    review_share: f64 = 0.15,
    /// How far a job or plan may fall behind before the supervisor steps in.
    patience_beats: f64 = 3.0,
    /// How often a step is tried again before the plan is.
    retries: u32 = 2,
    /// The ticks of delay to the goal that it is worth to have one of the next soldiers one tick less late.
    readiness: f64 = 1.0,
    /// In a war, one maker is built for each this much training that the goal holds.
    maker_work_beats: f64 = 15.0,
    /// What a plan's units arriving a tick sooner on average is worth, against its end coming a tick sooner.
    haste: f64 = 1.0,
    /// What it is worth to be a tick sooner with another goal like this one, on the income that the plan leaves.
    foresight: f64 = 1.0,
    /// A depot is built ahead of need only if our army leads theirs by this share of its cost.
    expansion_guard_share: f64 = 0.3,
    /// A large crew gets a new depot once the deposits near the old ones will be spent within this time.
    expansion_notice_beats: f64 = 16.0,
    /// The share of the useful gatherers that are trained.
    effort: f64 = 1.0,
    /// The most of the population cap that workers take up.
    gatherer_share: f64 = 0.35,
    /// A deposit gets no more gatherers than would empty it in this time.
    deposit_life_beats: f64 = 24.0,
    /// The share of income that the last gatherer at a deposit loses to traffic.
    crowding_share: f64 = 0.2,
    /// A new base must have this many times its cost in deposits.
    expansion_return: f64 = 3.0,
    /// What range is worth beyond the forecast, as a share of strength.
    range_bonus_share: f64 = 0.2,
    /// What more it is worth to a unit that fires on the move.
    kiting_bonus_share: f64 = 3.0,
    /// The share of what a soldier could gather within the horizon that counts towards its worth.
    work_bonus_share: f64 = 1.0,
    /// What has been seen of the enemy's army is this much of what is expected.
    scouted_share: f64 = 0.6,
    /// A kind that takes this share of the horizon longer to get than the soonest counts as waiting for a tier.
    open_share: f64 = 0.1,
    /// How many times better the forecast must rate a mix that waits for a tier or another maker.
    tier_ratio: f64 = 1.15,
    /// If the makers of the mix leave this share of the budget unspent, others get it.
    leftover_share: f64 = 0.2,
    /// While more gatherers are wanted, the goal asks for this share of those that could be trained within the horizon.
    growth_share: f64 = 0.4,
    /// Siege is added if the army would take longer than this to raze one building.
    siege_beats: f64 = 4.0,
    /// It must raze this many times as fast for its price.
    siege_ratio: f64 = 2.5,
    /// It gets this share of the budget.
    siege_share: f64 = 0.2,
    /// Of fewer gatherers than this, each is missed when it leaves work.
    few_gatherer_units: u32 = 4,
}

section! {
    /// `[opening]`: what the way to the enemy means for the economy.
    OpeningSettings
    /// Gatherers fight if the enemy could train this many and bring them here before our first soldier is ready.
    militia_rush_units: f64 = 1.5,
    /// While they fight, those left at work should bring in this many times what the depots can spend.
    militia_income_share: f64 = 1.1,
    /// While they fight, the stock counts as income for this long.
    militia_stock_beats: f64 = 40.0,
    /// While they fight, soldiers are planned only with this many times the price of the first in stock.
    militia_surplus_share: f64 = 1.2,
    /// The soldiers that relieve them of fighting.
    militia_relief_units: u32 = 3,
    /// How many of the soldiers that the enemy has yet to train are to be matched in time.
    foreseen_units: u32 = 4,
    /// With very few gatherers, a second building of a kind must leave the price of this many soldiers.
    spare_soldier_units: f64 = 1.0,
    /// A wall of deposits that takes longer to dig through is shot over.
    digging_beats: f64 = 2.0,
    /// The odds at which gatherers dig through to the enemy.
    digging_odds: f64 = 1.2,
    /// A load to carry off in digging counts as this walk.
    load_bodies: f64 = 8.0,
}
