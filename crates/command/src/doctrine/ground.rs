//! The settings of lines and posts.

use super::section::section;

section! {
    /// `[formation]`: how a squad keeps together, meets the enemy and stands in line.
    FormationSettings
    /// The distance from centre to centre in a line, against a unit's width.
    spacing_ratio: f64 = 1.1,
    /// The radius of a crowd, against that of a disc of its members' area.
    crowd_ratio: f64 = 1.5,
    /// Units this near one another are one body.
    cluster_spans: f64 = 0.4,
    /// A squad is gathered once this share of it is at hand.
    gathered_share: f64 = 0.7,
    /// It is scattered if more than this share of it are shooters who are elsewhere.
    straggler_share: f64 = 0.05,
    /// The same for an army that grows, and so always has some on their way.
    recruit_share: f64 = 0.3,
    /// It has arrived, or come up on a march, once this share of it has.
    arrived_share: f64 = 0.8,
    /// With `massing`, how far beyond those its head may go.
    bound_extents: f64 = 1.5,
    /// Members further from its centre fight on their own account.
    touch_extents: f64 = 1.3,
    /// How far beyond its range a group is noticed.
    notice_reaches: f64 = 0.9,
    /// The same for one that is coming on.
    warning_extents: f64 = 1.2,
    /// Fewer have nothing to gain from a line.
    smallest_line_units: u32 = 4,
    /// The most shooters that a waiting line bends round its focus.
    curved_units: f64 = 23.0,
    /// The farthest that a line reaches to either side, beyond the room that it needs as a crowd.
    wing_spans: f64 = 1.8,
    /// The share of the ground that places can be counted on to fill.
    packing_share: f64 = 0.5,
    /// How much further a place counts as if it is round a corner.
    corner_share: f64 = 0.25,
    /// How far behind the first rank healers and siege stand.
    rear_ranks: f64 = 3.0,
    /// How far behind a line of guns the others stand.
    gun_shelter_spans: f64 = 0.75,
    /// How many times more readily than others guns stand in a second rank.
    gun_depth_ratio: f64 = 1.5,
    /// A gun stays dug in where it is when the enemy is this near.
    dug_in_reaches: f64 = 2.5,
    /// A line is formed once this share of it is in place.
    formed_share: f64 = 0.85,
    /// It forms this share of the enemy's reach outside that.
    safety_share: f64 = 0.15,
    /// It is laid again when his front has moved by this share of its distance.
    stale_share: f64 = 0.25,
    /// A line of shooters keeps its places in a fight while this share of it can take part from there.
    holding_share: f64 = 0.15,
    /// What is added to that share for a line with no shooters.
    melee_holding_share: f64 = 0.6,
    /// How long a charge goes on without a shot.
    charge_beats: f64 = 1.0,
    /// Ground is cramped if less than this share of a line's fire bears.
    cramped_share: f64 = 0.75,
    /// A fight is only a skirmish while the enemy's fire is under this share of the line's.
    skirmish_share: f64 = 0.12,
    /// The share of the enemy's fire that must be landing on a line for it to fall back.
    felt_share: f64 = 0.4,
    /// How far it falls back.
    fallback_reaches: f64 = 0.5,
    /// The least time from one fall back to the next.
    fallback_rest_beats: f64 = 2.0,
}

section! {
    /// `[posts]`: where the reserve waits.
    PostSettings
    /// How often its post is thought over.
    siting_beats: f64 = 0.4,
    /// A group worth less than this share of it does not decide where it stands.
    menace_share: f64 = 0.15,
    /// Nor does one that could have walked this far since it was seen.
    menace_spans: f64 = 4.0,
    /// The share of it that must be able to get to a post before the enemy does.
    punctual_share: f64 = 0.8,
    /// The building that it covers is kept unless it is this much later to reach.
    loyalty_spans: f64 = 1.5,
    /// The same for shooters with no edge.
    line_loyalty_spans: f64 = 0.6,
    /// What a cell of a scattered squad's walk counts for, against a cell of being late.
    haste_weight: f64 = 0.1,
    /// What a cell of the enemy's walk counts for to a squad that is beset.
    shelter_weight: f64 = 0.3,
    /// What a cell of room for their line counts for to shooters with no edge.
    room_weight: f64 = 5.0,
    /// More room than this is no better.
    ample_room_spans: f64 = 0.75,
    /// The steps at which roomier ground is looked for.
    step_spans: f64 = 0.4,
    /// What a cell out of the way counts for against a cell of room.
    astray_weight: f64 = 0.25,
    /// How far out of the raiders' range a reserve that is too weak keeps.
    shelter_spans: f64 = 1.5,
    /// How much of that it gives up to stand under one of our forts.
    fort_spans: f64 = 1.5,
    /// A funnel is worth holding if this many more can fire on it than come through it abreast.
    funnel_ratio: f64 = 2.0,
    /// The first rank stands this far from its mouth, so that the enemy comes right out to fire.
    standoff_reaches: f64 = 1.25,
    /// Under fog it is at most this far from the building.
    fog_tether_spans: f64 = 2.5,
    /// Shooters set out for one only while the enemy is this far away.
    warning_reaches: f64 = 3.0,
    /// They need room round its mouth for this share of them.
    first_rank_share: f64 = 0.2,
    /// Or for this many.
    ample_rank_units: f64 = 10.0,
    /// The enemy holds a funnel if this share of a group is by its mouth.
    holding_share: f64 = 0.4,
    /// That is, this near it.
    holding_reaches: f64 = 1.8,
}
