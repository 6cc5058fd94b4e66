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
    work_per_tick: u32 = 80_000,
    /// The most work that the scheduler spends on one plan.
    scheduling_work: u32 = 100_000,
    /// The time over which it spreads that while an older plan goes on.
    scheduling_beats: f64 = 0.25,
    /// The ticks after which the planner gives up.
    planning_ticks: u32 = 60,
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
    haste: f64 = 2.0,
    /// What it is worth to be a tick sooner with another goal like this one, on the income that the plan leaves.
    foresight: f64 = 0.7,
    /// A depot is built ahead of need only if our army leads theirs by this share of its cost.
    expansion_guard_share: f64 = 0.3,
    /// A large crew gets a new depot once the deposits near the old ones will be spent within this time.
    expansion_notice_beats: f64 = 16.0,
    /// The share of the useful gatherers that are trained.
    effort: f64 = 1.0,
    /// The most of the population cap that workers take up.
    gatherer_share: f64 = 0.36,
    /// The most of it that gathers at one time, soldiers included.
    crew_share: f64 = 1.0,
    /// A deposit gets no more gatherers than would empty it in this time.
    deposit_life_beats: f64 = 24.0,
    /// The share of income that the last gatherer at a deposit loses to traffic.
    crowding_share: f64 = 0.2,
    /// A new base must have this many times its cost in deposits.
    expansion_return: f64 = 3.0,
    /// What range is worth beyond the forecast, as a share of strength.
    range_bonus_share: f64 = 1.0,
    /// What more it is worth to a unit that fires on the move.
    kiting_bonus_share: f64 = 2.0,
    /// The share of what a soldier could gather within the horizon that counts towards its worth.
    work_bonus_share: f64 = 0.7,
    /// What has been seen of the enemy's army is at least this much of what is expected.
    scouted_share: f64 = 0.6,
    /// How likely the enemy is to field a kind that is far off for us, against one that is open.
    surprise_share: f64 = 0.4,
    /// How much it counts against a mix that it cannot hit a part of the expected enemy.
    helpless_weight: f64 = 4.0,
    /// A kind that takes this share of the horizon longer to get than the soonest counts as waiting for a tier.
    open_share: f64 = 0.1,
    /// A mix that waits for a tier or another maker must be this many times as good as one that does not.
    tier_ratio: f64 = 1.1,
    /// The share of their price that is set against one goal, since they also serve those that follow.
    tier_price_share: f64 = 0.5,
    /// If the makers of the mix leave this share of the budget unspent, others get it.
    leftover_share: f64 = 0.2,
    /// While more gatherers are wanted, the goal asks for this share of those that could be trained within the horizon.
    growth_share: f64 = 0.5,
    /// Siege is added if the army would take longer than this to raze one building.
    siege_beats: f64 = 4.0,
    /// It must raze this many times as fast for its price.
    siege_ratio: f64 = 2.5,
    /// There is enough once it would raze that building in this time.
    breach_beats: f64 = 1.2,
    /// It gets at most this share of the budget.
    siege_share: f64 = 0.25,
    /// Of fewer gatherers than this, each is missed when it leaves work.
    few_gatherer_units: u32 = 4,
    /// How long the greedy order keeps to one goal.
    greedy_beats: f64 = 2.0,
    /// The share of what is left in the mines that a goal may count on.
    reserves_share: f64 = 0.8,
    /// A crew of this size pays for an army from one field, so a second is only more ground to defend until it is needed.
    large_crew_units: u32 = 12,
    /// A special mode serves in only part of a unit's fights.
    mode_use_share: f64 = 0.5,
    /// An improvement also serves the units still to come, which makes this many for each that there is.
    army_growth_ratio: f64 = 3.0,
    /// Where only the end counts, a little haste still shows the gain in one of two equally long batches.
    least_haste: f64 = 0.1,
    /// A first draft trains workers for this share of its length.
    draft_growth_share: f64 = 0.7,
}

section! {
    /// `[opening]`: what the way to the enemy means for the economy.
    OpeningSettings
    /// Gatherers fight if the enemy could train this many and bring them here before our first soldier is ready.
    militia_rush_units: f64 = 0.8,
    /// It takes this many times as many once he is seen to spend on a maker of soldiers.
    militia_arming_ratio: f64 = 2.0,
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
    /// Under fog, where soldiers can gather, as many are matched as this share of the workers.
    guard_share: f64 = 0.3,
    /// With very few gatherers, a second building of a kind must leave the price of this many soldiers.
    spare_soldier_units: f64 = 1.0,
    /// A wall of deposits that takes longer to dig through is shot over.
    digging_beats: f64 = 2.0,
    /// The odds at which gatherers dig through to the enemy.
    digging_odds: f64 = 1.2,
    /// Under fog the enemy is taken to spend this share of an income like ours on soldiers.
    rush_income_share: f64 = 0.6,
    /// And to wait for this many before he sends the first.
    rush_wave_units: f64 = 2.0,
    /// A load to carry off in digging counts as this walk.
    load_bodies: f64 = 8.0,
}

section! {
    /// `[gathering]`: who gathers what, and where.
    GatheringSettings
    /// A gatherer changes deposit for one that is this many times better.
    switch_ratio: f64 = 1.25,
    /// The walk to a deposit is set against this much work there.
    shift_beats: f64 = 12.0,
    /// A deposit is left alone for a beat after a gatherer failed at it, and twice as long each time, up to this.
    longest_shun_beats: f64 = 64.0,
    /// A raided deposit is worked only when the others are this many times worse.
    raid_aversion_ratio: f64 = 20.0,
    /// What is needed this much work from now counts for a quarter of what is needed at once.
    demand_beats: f64 = 5.0,
    /// A lack that counts for this much is pressing.
    pressing_weight: f64 = 0.6,
    /// Each resource gets this much, so that nobody is idle when nothing is wanted.
    least_share: f64 = 0.002,
    /// A deposit is in the field of a depot that is this short a walk away.
    field_beats: f64 = 0.5,
    /// New deposits are looked at no more often than this.
    news_beats: f64 = 0.25,
    /// The share of their income that gatherers are taken to lose until it has been measured.
    usual_waste_share: f64 = 0.08,
    /// How long a measure of that lasts.
    waste_beats: f64 = 16.0,
    /// A gatherer is worth training if it repays its cost this many times in a deposit's life.
    least_return_ratio: f64 = 2.0,
    /// However long the walk, traffic limits a deposit to this many gatherers for each slot.
    slot_ratio: f64 = 4.0,
    /// What a soldier at work counts for, in workers.
    reservist_share: f64 = 0.6,
    /// Deposits this short a walk from a point are one patch.
    patch_beats: f64 = 0.45,
    /// More of a resource is looked for when what is known would not pay this many times for the dearest thing.
    least_reserves_ratio: f64 = 3.0,
    /// How much a cell from home counts against a lookout, next to a cell from the prospector.
    home_weight: f64 = 2.0,
}

section! {
    /// `[building]`: who builds, when and where.
    BuildingSettings
    /// A builder with a load, or one of very few at work, counts as this many beats further away.
    load_detour_beats: f64 = 0.5,
    /// How long a building waits for a new gatherer, rather than take one of very few off work.
    recruit_wait_beats: f64 = 0.6,
    /// Nothing is saved up for longer than this.
    longest_wait_beats: f64 = 12.0,
    /// A building or upgrade is not begun more than this long before its time, since the plan may yet change.
    earliest_beats: f64 = 4.0,
    /// What has no site at home is not planned again for this long.
    no_site_beats: f64 = 12.0,
    /// A patch this short a walk from a depot needs no other as a base, and none this near the enemy gets one.
    served_beats: f64 = 1.0,
    /// An enemy this long a walk away leaves time for a few more gatherers.
    distant_beats: f64 = 12.0,
    /// A depot that costs no more than this many workers is no loss to the army.
    cheap_depot_units: f64 = 4.0,
    /// A patch is no better for holding more than this many of a depot's price.
    ample_return_ratio: f64 = 30.0,
    /// Another drop-off point must cut the walk from its patch to this share.
    haul_share: f64 = 0.7,
    /// How much a cell nearer the enemy counts against a site, next to a cell further from where it is wanted.
    exposure_weight: f64 = 0.3,
    /// How much a cell of the builder's walk counts, while gatherers are very few.
    walk_weight: f64 = 0.6,
    /// How long a site at which building failed is left alone.
    shun_beats: f64 = 12.0,
}
