//! Says what differs between two aligned plans, and why it matters.

use fieldcraft_raster::Point;
use fieldcraft_terrain::Chokepoint;

use super::align::{Comparison, Plan};
use super::{Fault, Finding};
use crate::words::{count, listed};
use crate::{Contingency, ResolvedGroup, Task};

/// Times differ if they are this share of the later one apart, and as long as walking this many spacings takes.
const TIME_TOLERANCE: f64 = 0.05;
const SPACINGS_TOLERANCE: f64 = 3.0;

/// A group is late if it takes this many times as long as in the reference.
const LATE: f64 = 1.3;

/// A group's strength is wrong if it is off by more than this share, and by more than one unit.
const STRENGTH_TOLERANCE: f64 = 0.3;

/// One of the player's groups and its partner in the reference.
type Pair<'a> = (&'a ResolvedGroup, &'a ResolvedGroup);

fn finding(
    fault: Fault,
    groups: &[&ResolvedGroup],
    at: Point,
    what: String,
    why: impl Into<String>,
) -> Finding {
    Finding {
        fault,
        groups: groups.iter().map(|group| group.name.clone()).collect(),
        at,
        what,
        why: why.into(),
    }
}

impl Comparison<'_> {
    pub fn findings(&self, partners: &[Option<usize>]) -> Vec<Finding> {
        let (own, theirs) = (&self.player.resolved.groups, &self.solution.resolved.groups);
        let mut findings: Vec<Finding> =
            self.head_count().into_iter().chain(own.iter().filter_map(infeasibility)).collect();
        let mut pairs: Vec<Pair> = Vec::new();
        for (group, partner) in own.iter().zip(partners) {
            match partner {
                Some(partner) => pairs.push((group, &theirs[*partner])),
                None => findings.push(extra_group(group)),
            }
        }
        pairs.retain(|(group, _)| group.reachable);
        for &pair in &pairs {
            findings.extend(
                [wrong_task(pair), self.wrong_way(pair), self.missing_contingency(pair)]
                    .into_iter()
                    .flatten(),
            );
        }
        for (index, model) in theirs.iter().enumerate() {
            let doers = own.iter().zip(partners).filter(|(_, partner)| **partner == Some(index));
            let doers: Vec<&ResolvedGroup> = doers.map(|(group, _)| group).collect();
            let unwatched = self.unwatched(model);
            findings.extend(match doers[..] {
                [] if unwatched.is_none() => Some(missing_group(model)),
                [] => None,
                _ => wrong_strength(&doers, model),
            });
            findings.extend(unwatched);
        }
        findings.extend(self.timing(&pairs));
        for group in own.iter().filter(|group| group.reachable) {
            let is_told = |it: &Finding| it.fault == Fault::ExitIntoFunnel && it.groups.contains(&group.name);
            if !findings.iter().any(is_told) {
                findings.extend(self.needless_fire(group));
            }
        }
        findings.sort_by_key(|finding| finding.fault);
        findings
    }

    fn head_count(&self) -> Option<Finding> {
        let groups = &self.player.resolved.groups;
        let used: u32 = groups.iter().map(|group| group.units).sum();
        let what = format!("Your groups add up to {used} units, but there are {}.", self.force.units);
        let why = "A plan that needs more than you have cannot be carried out.";
        (used > self.force.units).then(|| finding(Fault::TooManyUnits, &[], groups[0].points[0], what, why))
    }

    fn wrong_way(&self, (own, model): Pair) -> Option<Finding> {
        let name = &own.name;
        if !self.is_same_spot(own.objective, model.objective) {
            let what = format!(
                "The objective of {name} is {}; in the reference it is {}.",
                own.objective, model.objective
            );
            return Some(finding(Fault::WrongObjective, &[own], own.objective, what, served_by(model)));
        }
        if self.is_same_axis(own, model) {
            return None;
        }
        if let Some((funnel, guns)) =
            self.funnel(own).filter(|&(_, guns)| guns > self.funnel(model).map_or(0, |worst| worst.1))
        {
            let (at, abreast) = (funnel.centre.centre(), self.force.abreast(funnel.width));
            let what =
                format!("The axis of {name} comes out of chokepoint {} at {at} into a funnel.", funnel.id);
            let why = format!(
                "Its {} leave it {abreast} abreast under the fire of {}, and few can shoot back; the reference goes by {}.",
                count(own.units as usize, "unit"),
                count(guns.into(), "defender"),
                listed("chokepoint", &model.chokepoints),
            );
            return Some(finding(Fault::ExitIntoFunnel, &[own], at, what, why));
        }
        let [way, model_way] = [own, model].map(|group| listed("chokepoint", &group.chokepoints));
        let what = if way == model_way {
            format!("The axis of {name} passes an obstacle on the other side than in the reference.")
        } else {
            format!("The axis of {name} goes by {way}; in the reference it goes by {model_way}.")
        };
        Some(finding(Fault::DifferentAxis, &[own], own.position, what, self.why_axis_matters(own, model)))
    }

    fn why_axis_matters(&self, own: &ResolvedGroup, model: &ResolvedGroup) -> String {
        let shares_way = |plan: &Plan, group: &ResolvedGroup| {
            let mut others =
                plan.resolved.groups.iter().filter(|other| other.name != group.name && is_offensive(other));
            others.any(|other| {
                !group.chokepoints.is_empty() && other.chokepoints.last() == group.chokepoints.last()
            })
        };
        let [seen, model_seen] = [own, model].map(|group| self.ground.layers.exposure(&group.points).seen);
        if shares_way(self.player, own) && !shares_way(self.solution, model) {
            "It shares its entrance with another group, so they queue and the defender faces one way."
                .to_owned()
        } else if seen > model_seen + self.force.spacing {
            format!("It is in view for {seen:.0} cells against {model_seen:.0}, which warns the defender.")
        } else if own.earliest > model.earliest + self.tolerance(own.earliest) {
            format!("It takes {:.0} against {:.0}.", own.earliest, model.earliest)
        } else {
            served_by(model)
        }
    }

    /// The chokepoint on a group's way that is too narrow for it and that most defenders can hit, and how many.
    fn funnel(&self, group: &ResolvedGroup) -> Option<(&Chokepoint, u16)> {
        let passed = group.chokepoints.iter().filter_map(|&id| self.ground.analysis.chokepoint(id));
        let narrow = passed.filter(|chokepoint| self.force.abreast(chokepoint.frontage) < group.units);
        let guns = |chokepoint: &Chokepoint| {
            self.ground.layers.fired_on_by().get(chokepoint.centre).copied().unwrap_or(0)
        };
        narrow.map(|chokepoint| (chokepoint, guns(chokepoint))).max_by_key(|&(_, guns)| guns)
    }

    fn unwatched(&self, model: &ResolvedGroup) -> Option<Finding> {
        let spot = model.objective;
        let is_guard = matches!(model.task, Task::Screen | Task::Ambush)
            || (model.task == Task::Hold
                && self
                    .ground
                    .analysis
                    .chokepoints()
                    .iter()
                    .any(|way| self.is_same_spot(way.centre.centre(), spot)));
        let watches = |group: &ResolvedGroup| {
            let sees = group.position.distance(spot) <= self.arms.sight
                && self.ground.layers.sight().can_see(group.position, spot);
            !is_offensive(group) && (sees || (group.reachable && self.is_same_spot(group.objective, spot)))
        };
        let what = format!(
            "Nobody watches the avenue at {spot}, where the reference has a group to {}.",
            model.task
        );
        let why = "The enemy can come that way without warning and take the rest in the flank.";
        let is_unwatched = is_guard && !self.player.resolved.groups.iter().any(watches);
        is_unwatched.then(|| finding(Fault::AvenueUnwatched, &[], spot, what, why))
    }

    fn missing_contingency(&self, (own, model): Pair) -> Option<Finding> {
        let foreseen =
            |point: Point| contingencies(self.player, own).any(|case| self.is_same_spot(case.if_held, point));
        let point =
            contingencies(self.solution, model).map(|case| case.if_held).find(|&point| !foreseen(point))?;
        let what =
            format!("The reference says what to do if {point} is held; the orders of {} do not.", own.name);
        let why = "Without that the group walks into the enemy, or stops to wait for new orders.";
        Some(finding(Fault::MissingContingency, &[own], point, what, why))
    }

    fn tolerance(&self, time: f64) -> f64 {
        (TIME_TOLERANCE * time).max(SPACINGS_TOLERANCE * self.force.spacing / self.force.speed)
    }

    fn timing(&self, pairs: &[Pair]) -> Vec<Finding> {
        let attackers: Vec<Pair> = pairs.iter().copied().filter(|(_, model)| is_offensive(model)).collect();
        let mut findings: Vec<Finding> =
            self.piecemeal(&attackers).into_iter().chain(self.out_of_sequence(&attackers)).collect();
        for &(own, model) in pairs {
            let is_reported = findings.iter().any(|finding| finding.groups.contains(&own.name));
            if !is_reported && own.arrive > LATE * model.arrive + self.tolerance(model.arrive) {
                let what = format!(
                    "In position at {:.0}, {} is late: the reference has it there at {:.0}.",
                    own.arrive, own.name, model.arrive
                );
                findings.push(finding(
                    Fault::Late,
                    &[own],
                    own.position,
                    what,
                    "The enemy has that much longer to act first.",
                ));
            }
        }
        findings
    }

    /// The widest spread among groups that the reference has in position at one time.
    fn piecemeal(&self, attackers: &[Pair]) -> Option<Finding> {
        let together = each_two(attackers).filter(|(a, b)| (a.1.arrive - b.1.arrive).abs() <= 1e-6);
        let lag = |(first, last): &(Pair, Pair)| last.0.arrive - first.0.arrive;
        let ((first, _), (last, _)) = together.max_by(|a, b| lag(a).total_cmp(&lag(b)))?;
        let what = format!(
            "Your attack arrives piecemeal: {} is in position at {:.0}, but {} not until {:.0}.",
            first.name, first.arrive, last.name, last.arrive
        );
        let why =
            "The defender can turn all his fire on one and then the other. Tie them together with `with`.";
        let is_apart = last.arrive - first.arrive > self.tolerance(last.arrive);
        is_apart.then(|| finding(Fault::PiecemealArrival, &[first, last], first.position, what, why))
    }

    fn out_of_sequence(&self, attackers: &[Pair]) -> Option<Finding> {
        let ((first, model), (second, _)) = each_two(attackers).find(|(first, second)| {
            let tolerance = self.tolerance(second.1.arrive);
            second.1.arrive - first.1.arrive > 2.0 * tolerance && second.0.arrive - first.0.arrive < tolerance
        })?;
        let what =
            format!("The reference has {} in position well before {}; you do not.", first.name, second.name);
        let why = format!("It needs that time to {}.", effect(model.task));
        Some(finding(Fault::OutOfSequence, &[first, second], first.position, what, why))
    }
}

fn each_two<'a>(pairs: &[Pair<'a>]) -> impl Iterator<Item = (Pair<'a>, Pair<'a>)> {
    pairs.iter().flat_map(move |&first| pairs.iter().map(move |&second| (first, second)))
}

fn contingencies<'a>(plan: &'a Plan, group: &ResolvedGroup) -> impl Iterator<Item = &'a Contingency> {
    let index = plan.written.index_of(&group.name, "");
    plan.written.contingencies.iter().filter(move |case| plan.written.index_of(&case.group, "") == index)
}

fn is_offensive(group: &ResolvedGroup) -> bool {
    matches!(group.task, Task::Seize | Task::Support | Task::Feint)
}

fn effect(task: Task) -> &'static str {
    match task {
        Task::Seize => "take the ground",
        Task::Hold => "deny the ground to the enemy",
        Task::Screen => "give warning without being drawn into a fight",
        Task::Support => "keep the defenders under fire while others close",
        Task::Ambush => "catch the enemy before he can deploy",
        Task::Feint => "draw the defenders away without taking losses",
        Task::Withdraw => "get out of the fight",
    }
}

fn served_by(model: &ResolvedGroup) -> String {
    match model.purpose.trim_end_matches('.') {
        "" => format!("The reference's group is there to {}.", effect(model.task)),
        purpose => format!("The reference gives its purpose as: {purpose}."),
    }
}

fn infeasibility(group: &ResolvedGroup) -> Option<Finding> {
    let name = &group.name;
    if !group.reachable {
        let what = format!("No way leads {name} to {}.", group.objective);
        return Some(finding(Fault::Unreachable, &[group], group.objective, what, "Its units take no part."));
    }
    let what =
        format!("Time {} cannot be met by {name}; the earliest is {:.0}.", group.missed_hour?, group.arrive);
    Some(finding(
        Fault::MissedHour,
        &[group],
        group.position,
        what,
        "Whoever counts on that hour will act alone.",
    ))
}

fn wrong_task((own, model): Pair) -> Option<Finding> {
    let what = format!("You tell {} to {}; the reference tells it to {}.", own.name, own.task, model.task);
    let why = format!("The plan needs it to {}, not to {}.", effect(model.task), effect(own.task));
    (own.task != model.task).then(|| finding(Fault::WrongTask, &[own], own.position, what, why))
}

fn wrong_strength(doers: &[&ResolvedGroup], model: &ResolvedGroup) -> Option<Finding> {
    let units: u32 = doers.iter().map(|group| group.units).sum();
    let names = doers.iter().map(|group| group.name.as_str()).collect::<Vec<_>>().join(" and ");
    let what = format!(
        "You give {names} {}; the reference gives that job {}.",
        count(units as usize, "unit"),
        model.units
    );
    let why = if units < model.units {
        format!("That is too few to {}.", effect(model.task))
    } else {
        "The extra units add little there and are missed elsewhere.".to_owned()
    };
    let is_off =
        f64::from(units.abs_diff(model.units)) > (STRENGTH_TOLERANCE * f64::from(model.units)).max(1.0);
    is_off.then(|| finding(Fault::WrongStrength, doers, doers[0].position, what, why))
}

fn missing_group(model: &ResolvedGroup) -> Finding {
    let (units, way) = (count(model.units as usize, "unit"), listed("chokepoint", &model.chokepoints));
    let what = format!(
        "The reference sends {units} by {way} to {} at {}; you send none.",
        model.task, model.objective
    );
    finding(Fault::MissingGroup, &[], model.position, what, served_by(model))
}

fn extra_group(group: &ResolvedGroup) -> Finding {
    let what =
        format!("The reference has no group like {}, to {} at {}.", group.name, group.task, group.objective);
    finding(Fault::ExtraGroup, &[group], group.position, what, "Its units are missing from the main effort.")
}
