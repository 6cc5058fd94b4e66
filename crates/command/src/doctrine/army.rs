//! The settings of the army.

use super::section::section;

section! {
    /// `[army]`: the odds and the patience of every commander.
    ArmySettings
    /// The time between two rounds of decisions.
    reaction_beats: f64 = 0.1,
    /// The forecast odds at which an attack becomes a goal.
    attack_odds: f64 = 1.4,
    /// The odds that will do once patience has run out.
    stalemate_odds: f64 = 0.85,
    /// How long an army that no longer grows waits for better odds, unless it holds a funnel.
    patience_beats: f64 = 15.0,
    /// The share of the time limit after which the army attacks whatever the odds.
    last_push_share: f64 = 0.7,
    /// The same, for an army that has no means to grow.
    fixed_army_push_share: f64 = 0.55,
    /// The share of the time limit for which such an army waits for better odds, unless it holds a funnel.
    fixed_army_patience_share: f64 = 0.4,
    /// The fewest units that attack an enemy hidden by fog, while the army still grows.
    blind_attack_units: u32 = 12,
    /// The odds in a fight below which a squad turns back.
    withdraw_odds: f64 = 0.6,
    /// How long the odds must stay that bad.
    withdraw_beats: f64 = 0.2,
    /// How long a commander that is too weak waits for help.
    help_beats: f64 = 4.0,
    /// The odds at which a squad goes straight in, and does not stop to form a line.
    rout_odds: f64 = 3.0,
    /// The longest that a squad spends forming a line.
    forming_beats: f64 = 2.5,
    /// The cells by which a unit would rather stand back than walk one cell further along the line.
    line_depth: f64 = 0.12,
    /// The room left between units that face splash, as a share of its radius.
    splash_spacing: f64 = 0.75,
    /// How far a unit in a line may leave its post to fight, as a share of the squad's reach.
    leash_share: f64 = 0.6,
    /// A line on cramped ground falls back when the enemy's fire is this many times its own.
    outgunned_ratio: f64 = 1.1,
    /// How long it takes to do so.
    fallback_beats: f64 = 0.5,
    /// An enemy this short a walk from a building is a threat.
    alarm_beats: f64 = 1.0,
    /// The odds at which defenders go out to meet a threat, and do not wait for it.
    sally_odds: f64 = 1.6,
    /// The share of our buildings that a reserve with no clear edge leaves uncovered, to stand at a funnel.
    forfeit_share: f64 = 0.5,
    /// The fewest gatherers from which one can be spared to scout.
    scout_from_gatherers: u32 = 20,
}

section! {
    /// `[attack]`: when, what and by which way to attack.
    AttackSettings
    /// The least time from the end of one attack to the start of the next.
    rest_beats: f64 = 3.0,
    /// With no time limit, an army that has not grown for this long attacks whatever the odds.
    endless_patience_beats: f64 = 45.0,
    /// What has begun goes on while its odds are this share of those that it needed.
    hysteresis_share: f64 = 0.8,
    /// How much better the odds must be for shooters who cannot be replaced.
    irreplaceable_share: f64 = 0.5,
    /// How much better for soldiers who could gather instead.
    lost_work_share: f64 = 0.1,
    /// How many times as good they must be while siege engines are coming.
    siege_wait_ratio: f64 = 1.6,
    /// The share of the population cap from which the army is full.
    full_share: f64 = 0.9,
    /// How long a full army still waits for better odds, or for the enemy to come under our guns.
    full_patience_beats: f64 = 8.0,
    /// `blind_attack_units` is no more than this share of the cap.
    blind_cap_share: f64 = 0.2,
    /// Soldiers who could gather instead go only if they are this share of the cap.
    working_cap_share: f64 = 0.1,
    /// A group worth this share of an army that cannot grow keeps it waiting in line.
    invader_share: f64 = 0.2,
    /// An enemy this near a point is there.
    present_spans: f64 = 1.5,
    /// A fight lasts as long as this walk, in which help can come.
    fight_spans: f64 = 2.5,
    /// This far from home, an enemy whose place is unknown may be anywhere.
    abroad_spans: f64 = 3.0,
    /// What each group but the strongest counts for if it would have to come to help.
    helper_share: f64 = 0.5,
    /// While buildings are known, a group worth less than this share of the attackers is not chased.
    quarry_share: f64 = 0.25,
    /// What a building that the enemy can do without is worth as a target.
    lesser_target_share: f64 = 0.15,
    /// What a tick spent razing counts for against a tick of marching.
    razing_share: f64 = 0.25,
    /// A fort that would fall with the enemy's anchor is a target only if it is as handy as this walk.
    diversion_beats: f64 = 0.75,
    /// How many are sent to capture a building for each place beside it.
    captor_ratio: f64 = 1.3,
    /// One who would do a fort less than this share of a siege engine's harm escorts the engine.
    escort_share: f64 = 0.05,
    /// A soldier at a building may be drawn off by enemies this near it.
    bystander_spans: f64 = 0.5,
    /// Another way is taken if it is this many times better.
    detour_ratio: f64 = 1.15,
    /// A force splits only against a group that is this share of all the enemy known.
    main_body_share: f64 = 0.7,
    /// The fewest that go on an axis of their own.
    smallest_column_units: u32 = 3,
    /// How long past the hour the others wait for a late column.
    grace_beats: f64 = 2.0,
    /// How many times as long a march is allowed as it takes on paper.
    march_ratio: f64 = 1.25,
}

section! {
    /// `[raids]`: raids on the enemy's gatherers.
    RaidSettings
    /// A raider flies, or is this many times as fast as gatherers and the enemy's soldiers.
    speed_ratio: f64 = 1.25,
    /// The fewest that go.
    least_units: u32 = 3,
    /// The most.
    most_units: u32 = 8,
    /// The odds that they need against all who are near.
    odds: f64 = 2.5,
    /// The least time between two raids.
    rest_beats: f64 = 6.0,
}

section! {
    /// `[defence]`: meeting raiders, sheltering from them, and fortifying.
    DefenceSettings
    /// The share of `alarm_beats` for gatherers alone, and again for a group that is not coming on.
    faint_warning_share: f64 = 0.25,
    /// The warning is never shorter than this walk.
    least_warning_bodies: f64 = 4.0,
    /// Raiders may be the head of an army, so this share of the enemy whose place is unknown counts with them.
    vanguard_share: f64 = 0.25,
    /// Buildings this near a threatened one are at stake.
    stake_spans: f64 = 2.0,
    /// A stake is vital from this share of the buildings that we must keep.
    vital_share: f64 = 0.5,
    /// The share of `sally_odds` that will do against raiders who are doing harm.
    stake_share: f64 = 0.6,
    /// Raiders who would end the game within this time are fought at any odds.
    last_stand_beats: f64 = 4.0,
    /// Workers turn out against those at this share of `militia_least_odds`.
    last_stand_share: f64 = 0.32,
    /// The share of the usual odds at which those who cannot get away fight on.
    cornered_share: f64 = 0.6,
    /// The share of `militia_least_odds` at which workers fight raiders who are faster than they are.
    caught_share: f64 = 1.0,
    /// How many times as far from our buildings they follow raiders as they turn out against them.
    pursuit_ratio: f64 = 1.5,
    /// Below these odds a reserve that can grow keeps out of the raiders' way.
    shelter_odds: f64 = 0.7,
    /// The odds that a picket, or a call on soldiers at work, is made up to.
    picket_odds: f64 = 2.0,
    /// The largest share of the reserve that goes as one picket.
    picket_share: f64 = 0.34,
    /// The odds that the militia is made up to. Each worker in it stops earning.
    militia_odds: f64 = 0.95,
    /// The odds that all the workers at hand must give for any to be called against soldiers.
    militia_least_odds: f64 = 1.9,
    /// How near the raiders a unit must be to count as at hand.
    at_hand_spans: f64 = 2.0,
    /// What workers at hand count for in the danger from soldiers.
    worker_share: f64 = 0.5,
    /// Gatherers work on beside raiders against whom the soldiers there have these odds.
    safe_odds: f64 = 1.0,
    /// Else they run when raiders are this far from having them in range.
    danger_spans: f64 = 0.4,
    /// And until they are this far.
    safe_spans: f64 = 0.9,
    /// Raiders out of sight are feared until they could have walked this far.
    fear_spans: f64 = 2.0,
    /// A gatherer with less than this share of the raiders' speed runs only for a building.
    flight_share: f64 = 0.85,
    /// What a cell nearer to the reserve is worth to one who runs, against a cell from the raiders.
    help_weight: f64 = 0.5,
    /// A garrison leaves a building that has this share of its hit points or capture points left.
    falling_share: f64 = 0.25,
    /// The most towers that are built unasked.
    most_towers: u32 = 4,
    /// What a tower counts for against soldiers of its price.
    tower_worth_ratio: f64 = 1.0,
    /// Stock that would pay for this many is spare for one more.
    idle_tower_units: f64 = 6.0,
    /// The level of `fortify` when the enemy's army equals ours and one more tower.
    even_fortify_level: f64 = 0.7,
    /// How far from home a chokepoint is fortified.
    gate_spans: f64 = 5.0,
    /// The door in a wall, against our widest unit.
    door_ratio: f64 = 1.5,
}

section! {
    /// `[scouting]`: who looks where.
    ScoutingSettings
    /// After this long, news of a place is as stale as it gets.
    stale_beats: f64 = 30.0,
    /// How stale that is, against ground never seen.
    stale_share: f64 = 0.9,
    /// The staleness at which the enemy's home is looked at again.
    revisit_share: f64 = 0.5,
    /// What a walk across the map counts for against staleness.
    walk_weight: f64 = 0.4,
    /// The wait between one scout and the next.
    mourning_beats: f64 = 6.0,
    /// The fewest free soldiers from which an ordinary one can be spared.
    spare_from_units: u32 = 8,
    /// The share of the army that fans out to find the last of the enemy.
    hunter_share: f64 = 0.33,
    /// The most that do.
    most_hunter_units: u32 = 6,
}

section! {
    /// `[skirmish]`: what is done by orders where the engine's units do not do it themselves.
    SkirmishSettings
    /// Shots are shared out so as to kill one at a time.
    focus: bool = true,
    /// Shooters step back from shorter weapons while they reload.
    kite: bool = true,
    /// How many times better a target must be to change to it.
    loyalty_ratio: f64 = 1.3,
    /// The share of a shot's mean damage that is counted on.
    sure_share: f64 = 0.8,
    /// The share of its lead in range that a shooter keeps in hand.
    margin_share: f64 = 0.2,
}
