//! The terrain briefing: avenues, key terrain, ambushes and a plan of attack in one answer.

use std::fmt;

use fieldcraft_raster::Point;
use fieldcraft_routes::march::{Force, MAX_TIME};
use serde::{Deserialize, Serialize};

use crate::ambush::best_ambushes;
use crate::error::{Result, check_range};
use crate::words::count;
use crate::{Ambush, Arms, Attack, Avenue, Ground, KeyTerrain, WeakSpot};

/// What a briefing includes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct BriefOptions {
    /// The most avenues to look for. The default is 5.
    pub avenues: usize,
    /// The most ambushes to list. The default is 5.
    pub ambushes: usize,
    /// When the attack is to begin. The default is as soon as it can.
    pub hour: Option<f64>,
}

impl Default for BriefOptions {
    fn default() -> Self {
        Self { avenues: 5, ambushes: 5, hour: None }
    }
}

/// What the ground means for one attack.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Brief {
    /// Where the force starts.
    pub from: Point,
    /// The objective.
    pub to: Point,
    /// The attacking force.
    pub force: Force,
    /// The weapons of both sides.
    pub arms: Arms,
    /// The ways in, best first.
    pub avenues: Vec<Avenue>,
    /// What the defender must hold to seal off the objective.
    pub key_terrain: KeyTerrain,
    /// The avenues by the fire that known enemies can put on them, weakest first.
    pub weak_spots: Vec<WeakSpot>,
    /// Where a defender as strong as the force would wait, best first.
    pub ambushes: Vec<Ambush>,
    /// The plan, unless the objective cannot be reached.
    pub attack: Option<Attack>,
    /// Why the objective cannot be reached, if it cannot.
    pub unreachable: Option<String>,
}

/// Briefs `force` on an attack from `from` to `to`, both of which must be on passable ground.
///
/// ```
/// use fieldcraft_raster::{Grid, Point};
/// use fieldcraft_routes::{Router, sight::{Layers, SightMap}};
/// use fieldcraft_tactics::{Arms, BriefOptions, Force, Ground, brief};
///
/// // A wall with two doors.
/// let passable = Grid::from_fn(60, 60, |cell| cell.x != 30 || (10..14).contains(&cell.y) || (46..50).contains(&cell.y));
/// let analysis = fieldcraft_terrain::analyze(&passable);
/// let (router, layers) = (Router::new(&passable), Layers::new(SightMap::new(&passable)));
/// let ground = Ground::new(&analysis, &router, &layers);
///
/// let (from, to) = (Point::new(5.0, 30.0), Point::new(55.0, 30.0));
/// let brief = brief(&ground, from, to, &Force::new(20, 1.0, 2.0), Arms::new(6.0, 9.0), &BriefOptions::default())?;
/// assert_eq!(brief.avenues.len(), 2);
/// println!("{brief}");
/// # Ok::<(), fieldcraft_tactics::TacticsError>(())
/// ```
pub fn brief(
    ground: &Ground,
    from: Point,
    to: Point,
    force: &Force,
    arms: Arms,
    options: &BriefOptions,
) -> Result<Brief> {
    ground.check_open("the start", from)?;
    ground.check_open("the objective", to)?;
    arms.check()?;
    check_range("the hour", options.hour.unwrap_or(0.0), 0.0, MAX_TIME)?;
    let avenues = crate::avenues(ground, from, to, force, options.avenues)?;
    let ambushes = best_ambushes(ground, &avenues, force, arms.range, options.ambushes)?;
    let attack = (!avenues.is_empty())
        .then(|| crate::plan_staggered_attack(ground, &avenues, force, arms, options.hour));
    Ok(Brief {
        from,
        to,
        force: *force,
        arms,
        key_terrain: crate::key_terrain(ground, to, &[from])?,
        weak_spots: crate::weak_spots(ground, &avenues),
        ambushes,
        attack: attack.transpose()?,
        unreachable: avenues.is_empty().then(|| ground.why_unreachable(from, to, force)),
        avenues,
    })
}

impl Ground<'_> {
    /// What keeps `force` from getting between two points that no avenue joins, as a sentence.
    pub fn why_unreachable(&self, from: Point, to: Point, force: &Force) -> String {
        let ends = [from, to].map(|end| self.footing(end, force.radius));
        if !self.router.connected(self.footing(from, 0.0), self.footing(to, 0.0)) {
            format!("No passable ground joins {from} to {to}.")
        } else if self.through(&ends, force.radius).is_none() {
            format!("Every way from {from} to {to} is too narrow for a unit of radius {}.", force.radius)
        } else {
            format!(
                "Every way from {from} to {to} is narrower than the force's frontage of {} cells.",
                force.frontage
            )
        }
    }
}

impl fmt::Display for Brief {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let units = count(self.force.units as usize, "unit");
        writeln!(
            f,
            "Attack from {} on {} by {units} with a range of {}.",
            self.from, self.to, self.arms.range
        )?;
        let Some(attack) = &self.attack else {
            return write!(
                f,
                "The objective cannot be reached. {}",
                self.unreachable.as_deref().unwrap_or_default()
            );
        };
        writeln!(f, "\nAvenues of approach")?;
        for (index, avenue) in self.avenues.iter().enumerate() {
            writeln!(f, "  Avenue {index}: {avenue}")?;
        }
        writeln!(f, "\nKey terrain\n  {}", self.key_terrain)?;
        if !self.weak_spots.is_empty() {
            writeln!(f, "\nThe defence, weakest first")?;
            self.weak_spots.iter().try_for_each(|spot| writeln!(f, "  {spot}"))?;
        }
        writeln!(f, "\nWhere the defender would wait")?;
        if self.ambushes.is_empty() {
            writeln!(f, "  No chokepoint on the way makes a funnel.")?;
        }
        self.ambushes.iter().try_for_each(|ambush| writeln!(f, "  {ambush}"))?;
        write!(f, "\nThe plan\n  {attack}")
    }
}
