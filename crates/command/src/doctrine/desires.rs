//! The settings of the desires and the supervisor.

use super::section::section;

section! {
    /// `[desires]`: a weight scales a desire: 0 silences it and 1 is usual.
    DesireSettings
    /// A larger army.
    guns: f64 = 1.0,
    /// More gatherers.
    butter: f64 = 1.0,
    /// An upgrade.
    research: f64 = 1.0,
    /// A new base.
    expand: f64 = 1.0,
    /// Defenders at once.
    defend: f64 = 1.0,
    /// Attacks and raids.
    attack: f64 = 1.0,
    /// News of the map.
    explore: f64 = 1.0,
    /// Towers and walls.
    fortify: f64 = 1.0,
    /// The level at which a desire becomes a goal.
    raise_level: f64 = 0.6,
    /// The level below which the goal is dropped.
    drop_level: f64 = 0.4,
    /// How long a desire takes to follow a change in the world.
    response_beats: f64 = 0.5,
    /// How often the levels go into the journal.
    reading_beats: f64 = 1.0,
    /// The level of `defend` when the odds against raiders are even.
    even_defence_level: f64 = 0.7,
    /// That of `attack` when the odds are just good enough.
    even_attack_level: f64 = 0.6,
    /// That of `research` when an upgrade would add its own cost to the army.
    even_research_level: f64 = 0.6,
    /// The level of `butter` while several more gatherers are worth having.
    growth_level: f64 = 0.7,
    /// The share of those that are worth having from which the plan alone decides on more.
    grown_share: f64 = 0.7,
    /// What is taken off `butter` when the enemy's army leads ours by the worth of all our gatherers.
    danger_weight: f64 = 0.6,
    /// What is added to `defend` at once when raiders outmatch the defenders.
    alarm_jolt: f64 = 0.5,
    /// What is added to `guns` when a commander asks for more units.
    help_jolt: f64 = 0.3,
}

section! {
    /// `[supervision]`: the remedies, each of which is used only if `supervisor` is on too, and their terms.
    SupervisionSettings
    /// A new plan when the world departs from the old one.
    replan: bool = true,
    /// No more of a trainer while one stands idle.
    thrift: bool = true,
    /// Gatherers keep away from raiders, run and garrison.
    evacuate: bool = true,
    /// An attack turns to a better target.
    retarget: bool = true,
    /// It goes round what bars its way.
    reroute: bool = true,
    /// Fresh units follow it in batches.
    reinforce: bool = true,
    /// It halts or turns back when its odds fall.
    withdraw: bool = true,
    /// It comes home when the enemy would win a race.
    recall: bool = true,
    /// How often ways and contingencies are looked over.
    review_beats: f64 = 0.25,
    /// How often a better target is looked for.
    retarget_beats: f64 = 2.0,
    /// How long an attack may make no headway, beyond the time that forming a line takes.
    stall_beats: f64 = 2.0,
    /// A lease for an errand lapses when its unit has had no order for this long.
    lapse_beats: f64 = 4.0,
    /// How often an attack changes its way to one target, so that a shifting defender cannot keep it walking.
    most_reroutes: u32 = 2,
    /// With `massing`, fresh units follow an attack in batches of this share of its size.
    batch_share: f64 = 0.2,
    /// The same under fog, where an enemy may be on the way to our buildings unseen.
    fog_batch_share: f64 = 0.4,
    /// An attack goes on while we are raided only if it would finish in this share of the enemy's time.
    race_share: f64 = 0.7,
    /// Raiders worth less than this share of an attack are left to the recruits, if there will be any.
    recall_share: f64 = 1.0,
    /// Losing this share of the gatherers voids a plan.
    heavy_loss_share: f64 = 0.25,
    /// Enemies this near the reserve are its business, and cut nobody off from it.
    joined_spans: f64 = 2.5,
    /// How much further back a group may be and still cut off shooters who cannot be replaced.
    pursuit_spans: f64 = 4.0,
    /// A group bars a way if it could fire on it after this walk.
    barring_reaches: f64 = 0.33,
}
