//! The coach: criticises a player's orders by analogy with reference solutions.
//!
//! Both are resolved on the map, so that what is compared is where groups go and when, not what was written.
//! Groups are paired by task, objective, axis and strength, under each symmetry of the situation, and the
//! nearest reference is the one that the findings are drawn from. Each group is also judged by the fire that it draws.
//!
//! Invariant: names and the order of groups never matter.

mod align;
mod findings;
mod fire;
mod mirror;
mod problem;

use std::fmt;

use fieldcraft_raster::Point;
use fieldcraft_routes::march::Force;
use serde::{Deserialize, Serialize};

use crate::error::{Result, TacticsError, check_range};
use crate::islands::Islands;
use crate::{Arms, Ground, Orders, ResolvedOrders};
use align::{Comparison, Plan};
pub use mirror::Mirror;
pub use problem::Problem;

/// A kind of difference from a reference solution, gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fault {
    /// The orders use more units than there are.
    TooManyUnits,
    /// A group has no way to its objective.
    Unreachable,
    /// A group leaves a narrow passage into fire that the reference avoids.
    ExitIntoFunnel,
    /// A group walks under guns that it could keep away from.
    NeedlessFire,
    /// Groups that should be in position together are not.
    PiecemealArrival,
    /// Nobody watches a way that the reference guards.
    AvenueUnwatched,
    /// No group does the job of one in the reference.
    MissingGroup,
    /// A group has another task.
    WrongTask,
    /// A group has another objective.
    WrongObjective,
    /// A group goes another way round.
    DifferentAxis,
    /// A group that should be in position before another is not.
    OutOfSequence,
    /// A group cannot meet the hour it was given.
    MissedHour,
    /// A group is in position much later.
    Late,
    /// A group is much stronger or weaker.
    WrongStrength,
    /// Nothing is planned for a case that the reference foresees.
    MissingContingency,
    /// A group does a job that the reference has no need of.
    ExtraGroup,
}

/// One difference that matters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Finding {
    /// Its kind.
    pub fault: Fault,
    /// The player's groups that it is about.
    pub groups: Vec<String>,
    /// Where to point on the map.
    pub at: Point,
    /// What differs.
    pub what: String,
    /// Why that matters.
    pub why: String,
}

/// One of the player's groups and the reference's group whose job it does.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pairing {
    /// The name in the player's orders.
    pub group: String,
    /// The name in the reference.
    pub reference: String,
}

/// The coach's verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Critique {
    /// The index of the nearest reference solution.
    pub reference: usize,
    /// How that solution was turned to fit.
    pub mirror: Mirror,
    /// Which group corresponds to which.
    pub pairings: Vec<Pairing>,
    /// The differences, gravest first; none if the plans are the same in structure.
    pub findings: Vec<Finding>,
    /// The player's orders on the map.
    pub plan: ResolvedOrders,
    /// The reference solution on the map, after mirroring.
    pub solution: ResolvedOrders,
}

impl fmt::Display for Critique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Your orders are nearest to reference solution {}{}.",
            self.reference + 1,
            self.mirror.clause()
        )?;
        for Pairing { group, reference } in &self.pairings {
            write!(f, "\n  {group} does the job of its {reference}.")?;
        }
        if self.findings.is_empty() {
            return write!(f, "\nThey match it in groups, tasks, axes and timing.");
        }
        let mut findings = self.findings.iter().enumerate();
        findings.try_for_each(|(index, Finding { what, why, .. })| write!(f, "\n{}. {what} {why}", index + 1))
    }
}

/// Compares `orders` with the nearest of `references`, of which there may be 16.
///
/// `force` gives the speed, the spacing and the number of units that there are to use.
pub fn coach(
    ground: &Ground,
    orders: &Orders,
    references: &[Orders],
    force: &Force,
    arms: Arms,
) -> Result<Critique> {
    check_range("the number of reference solutions", references.len() as f64, 1.0, 16.0)?;
    let player = Plan::new(orders.clone(), ground, force, arms)?;
    let (islands, mirrors) = (Islands::new(ground.analysis), Mirror::symmetries_of(ground));
    let mut nearest: Option<(f64, Critique)> = None;
    for (index, reference) in references.iter().enumerate() {
        for &mirror in &mirrors {
            let turned = reference.transformed(|point| mirror.apply(point, ground));
            let solution = Plan::new(turned, ground, force, arms).map_err(|error| {
                TacticsError::Invalid(format!("reference solution {}: {error}", index + 1))
            })?;
            let comparison =
                Comparison { ground, islands: &islands, force, arms, player: &player, solution: &solution };
            let alignment = comparison.align();
            let findings = comparison.findings(&alignment.partners);
            let distance = alignment.cost + findings.len() as f64;
            if nearest.as_ref().is_none_or(|(least, _)| distance < least - 1e-9) {
                let pairings = comparison.pairings(&alignment.partners);
                let (plan, solution) = (player.resolved.clone(), solution.resolved);
                nearest = Some((
                    distance,
                    Critique { reference: index, mirror, pairings, findings, plan, solution },
                ));
            }
        }
    }
    nearest
        .map(|(_, critique)| critique)
        .ok_or_else(|| TacticsError::Invalid("there is no reference solution".to_owned()))
}
