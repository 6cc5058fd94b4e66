//! The settings of the forecast.

use super::section::section;

section! {
    /// `[forecast]`: how a fight is foretold, and what is assumed of what cannot be seen.
    ForecastSettings
    /// The share of its speed at which a unit backs away from a shorter weapon, where the engine does that.
    kiting_share: f64 = 1.0,
    /// However well its target backs away, a unit gains at this share of its speed, since ground runs out.
    least_closing_share: f64 = 0.07,
    /// The share of its blows that it loses against one who backs away as fast as it follows.
    evasion_share: f64 = 0.55,
    /// The share of a weapon's range over which ranks behind the first can fire.
    depth_share: f64 = 0.5,
    /// The same for a column in a passage, since an ambush keeps near the edge of its range.
    funnel_depth_share: f64 = 0.25,
    /// The front round a block of targets, against its width and the weapon's range.
    girth_ratio: f64 = 3.0,
    /// How many times as many fit on a front where friends walk through each other.
    passing_ratio: f64 = 2.0,
    /// The share of the hit points that are gone which still fight on, in the wounded, under unfocused fire.
    scatter_share: f64 = 0.3,
    /// The same where the engine focuses fire.
    focused_scatter_share: f64 = 0.0,
    /// The share of a splash that is taken to fall on enemies.
    splash_fill_share: f64 = 0.7,
    /// The share of its fire that a weapon keeps against an enemy within its least range.
    too_close_share: f64 = 0.8,
    /// The share of their time in which healers have someone to heal.
    healing_share: f64 = 0.7,
    /// What the enemy's gatherers count for while they are at work.
    gatherer_share: f64 = 0.3,
    /// The share of the enemy's garrisons that is taken to be filled.
    manned_share: f64 = 0.5,
    /// The share of the places round a building that its attackers come to fill.
    ring_share: f64 = 0.55,
    /// How long a capture goes on before its pace is taken to show the garrison.
    sounding_beats: f64 = 0.5,
    /// A building that has lost this share of its capture points is regaining them as fast as it can.
    sure_captured_share: f64 = 0.1,
    /// The share of the hit points of our forts that counts, since the enemy need not stay under them.
    own_fort_share: f64 = 0.5,
    /// Our forts make the odds at most this many times as good, since raiders kill the soldiers first and then leave.
    own_fort_ratio: f64 = 1.8,
    /// Under fog the enemy is taken to have raised this share of what we have.
    hidden_army_share: f64 = 0.8,
    /// The same, when his home has just been seen.
    scouted_army_share: f64 = 0.45,
    /// Once an army of ours has been in his home for this long, he is taken to have only the soldiers that it has seen.
    census_beats: f64 = 4.0,
    /// And the gatherers that it has seen, with this share of ours more.
    unseen_gatherer_share: f64 = 0.2,
    /// The share of his losses that he is taken not to have made good.
    lasting_loss_share: f64 = 0.8,
    /// The share of what our trainers could make during an attack's march that he is taken to make.
    recruit_share: f64 = 0.15,
    /// How much our own army counts in guessing what a hidden one is made of, beside what has been seen.
    mirror_share: f64 = 0.25,
    /// A group is coming on if it closes at this share of its speed.
    closing_share: f64 = 0.3,
    /// Soldiers this near the wounded are taken to be in the fight.
    fight_spans: f64 = 2.5,
    /// How many whole fights the rules count for, against those of this game.
    prior_exchanges: f64 = 1.0,
}
