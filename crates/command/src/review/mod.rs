//! What the AI makes of a game's rules, told before any game is played.
//!
//! It reads roles, ways and odds with the code that the AI plays by, so what it says is what a game will show.

mod prose;
mod uses;

use std::collections::BTreeMap;

use fieldcraft_game::{KindId, Rules, Skills, Territory, UpgradeId};
use fieldcraft_schedule::{Goal, Item, Report, Request, ScheduleError, Scheduler, State};
use serde::{Deserialize, Serialize};

pub use self::uses::Role;
use crate::doctrine::Doctrine;
use crate::economy::{Reach, way_to};
use crate::judge::odds_at_equal_cost;
use crate::pick::least;
use crate::world::roles::Roles;

/// The workers of the start that is assumed.
const FIRST_WORKERS: u32 = 4;
/// The soldiers that the first build order is for.
const FIRST_SOLDIERS: u32 = 10;
const SCHEDULING_WORK: u64 = 500_000;
/// Only this many kinds of soldier are tried against each other.
const MOST_MATCHED: usize = 64;
/// One kind beats another at these odds or better.
const CLEAR_ODDS: f64 = 1.15;

/// How a game begins.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Opening {
    /// What a player has, by name. Without it: four workers, what makes them, and every maker that cannot be made.
    pub have: BTreeMap<String, u32>,
    /// The amount of each resource.
    pub stock: Vec<u32>,
    /// What the engine does by itself, which changes who beats whom.
    pub skills: Skills,
}

/// What the AI makes of some rules. It prints as a report.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Review {
    /// The start that all the rest is worked out from.
    pub have: BTreeMap<String, u32>,
    /// A doctrine's unit of time, in ticks.
    pub beat: f64,
    /// A doctrine's longer unit of length, in cells.
    pub span: f64,
    /// In the order of the rules.
    pub kinds: Vec<Appraisal>,
    /// In the order of the rules.
    pub upgrades: Vec<Appraisal>,
    /// What is odd about the game as a whole.
    pub warnings: Vec<String>,
    /// The quickest way found to a first army, or else to twice the workers.
    pub build_order: Option<Report>,
}

/// What the AI makes of one kind or upgrade.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[non_exhaustive]
pub struct Appraisal {
    /// As in the rules.
    pub name: String,
    /// What it is for.
    pub roles: Vec<Role>,
    /// The kinds that make it.
    pub made_by: Vec<String>,
    /// What must be made first, in order.
    pub after: Vec<String>,
    /// The soldiers that it beats at equal cost in the open, each with how many times as many it would take to match it.
    pub beats: Vec<(String, f64)>,
    /// Why the AI will not make it, if it will not.
    pub never: Option<String>,
}

/// Reads `rules` as the AI does, for a game that begins as `opening` says.
pub fn review(rules: &Rules, opening: &Opening) -> Result<Review, ScheduleError> {
    rules.check()?;
    let roles = Roles::new(rules);
    let mut request = Request::default();
    request.have = if opening.have.is_empty() { usual_start(rules, &roles) } else { opening.have.clone() };
    (request.stock, request.army_by) = (opening.stock.clone(), Some(1));
    let (mut state, _) = request.problem(rules)?;
    request.army_by = None;
    // Whatever is built on is taken to be on the map.
    let sites =
        rules.kinds.iter().flat_map(|kind| &kind.site.on).filter(|&&on| rules.kind(on).made_by.is_empty());
    for site in sites.map(|&on| Item::Kind(on)) {
        if state.have.iter().all(|had| had.0 != site) {
            state.have.push((site, 1));
        }
    }
    let reviewer = Reviewer { rules, reach: Reach::new(rules, &state), roles, state, skills: opening.skills };
    let kinds: Vec<Appraisal> = rules.all_kinds().map(|(id, _)| reviewer.appraise(Item::Kind(id))).collect();
    let upgrades =
        (0..rules.upgrades.len()).map(|id| reviewer.appraise(Item::Upgrade(UpgradeId(id)))).collect();
    let mut warnings = reviewer.warnings();
    let order = match reviewer.first_goal(&kinds).map(|goal| Scheduler::new(rules, &reviewer.state, &goal)) {
        Some(Ok(mut scheduler)) => {
            scheduler.advance(SCHEDULING_WORK);
            scheduler.best().ok_or_else(|| "none was found".to_owned())
        }
        Some(Err(error @ ScheduleError::Input(_))) => return Err(error),
        Some(Err(error)) => Err(error.to_string()),
        None => Err("no soldier or worker can be made".into()),
    };
    warnings.extend(order.as_ref().err().map(|cause| format!("There is no first build order: {cause}.")));
    let build_order = order.ok().map(|order| request.report(rules, &order));
    let Roles { beat, span, .. } = reviewer.roles;
    Ok(Review { have: request.have, beat, span, kinds, upgrades, warnings, build_order })
}

fn usual_start(rules: &Rules, roles: &Roles) -> BTreeMap<String, u32> {
    let given = rules
        .all_kinds()
        .filter(|(id, kind)| kind.made_by.is_empty() && (roles.is_maker[id.0] || kind.depot));
    let home = roles.gatherer.and_then(|worker| rules.kind(worker).made_by.first());
    let ones = given.map(|(id, _)| id).chain(home.copied()).map(|id| (id, 1));
    let all = ones.chain(roles.gatherer.map(|worker| (worker, FIRST_WORKERS)));
    all.map(|(id, count)| (rules.kind(id).name.clone(), count)).collect()
}

struct Reviewer<'a> {
    rules: &'a Rules,
    roles: Roles,
    reach: Reach<'a>,
    state: State,
    skills: Skills,
}

impl Reviewer<'_> {
    fn appraise(&self, item: Item) -> Appraisal {
        let name = |item: Item| item.name(self.rules).to_owned();
        let roles = uses::roles_of(self.rules, &self.roles, item);
        let is_wild = roles.iter().any(|role| [Role::Deposit, Role::Game].contains(role));
        let useless = || uses::why_useless(self.rules, item, &roles);
        let never = self.reach.obstacle(item).or_else(useless).filter(|_| !is_wild);
        let way = way_to(self.rules, &self.state.have, item).filter(|_| never.is_none());
        Appraisal {
            name: name(item),
            made_by: item.makers(self.rules).into_iter().map(Item::Kind).map(name).collect(),
            after: way.into_iter().flatten().map(name).collect(),
            beats: if let Item::Kind(kind) = item { self.beaten_by(kind) } else { Vec::new() },
            roles,
            never,
        }
    }

    fn beaten_by(&self, kind: KindId) -> Vec<(String, f64)> {
        let matched = &self.roles.soldiers[..self.roles.soldiers.len().min(MOST_MATCHED)];
        let settings = Doctrine::default().forecast;
        let odds = |&foe: &KindId| (foe, odds_at_equal_cost(self.rules, self.skills, &settings, [kind, foe]));
        let foes = matched.iter().filter(|&&foe| foe != kind && matched.contains(&kind));
        let mut beaten: Vec<_> = foes.map(odds).filter(|&(_, odds)| odds >= CLEAR_ODDS).collect();
        beaten.sort_by(|a, b| b.1.total_cmp(&a.1));
        beaten
            .into_iter()
            .map(|(foe, odds)| (self.rules.kind(foe).name.clone(), (odds * 10.0).round() / 10.0))
            .collect()
    }

    fn warnings(&self) -> Vec<String> {
        let (rules, mut warnings) = (self.rules, Vec::new());
        for (resource, name) in rules.resources.iter().enumerate() {
            warnings.extend((!self.reach.yields(resource)).then(|| format!("Nothing brings in {name}.")));
        }
        if rules.kinds.iter().all(|kind| kind.territory == 0.0) {
            let tied = rules.kinds.iter().filter(|kind| kind.site.territory == Territory::Own);
            warnings.extend(tied.map(|kind| {
                format!("A {} must stand on its builder's territory, and no kind claims any.", kind.name)
            }));
        }
        let soldiers =
            || self.roles.soldiers.iter().filter(|&&id| self.reach.obstacle(Item::Kind(id)).is_none());
        if soldiers().next().is_none() {
            warnings.push("No soldier can be made, so it fights only with what it is given.".into());
            return warnings;
        }
        for (_, kind) in
            rules.all_kinds().filter(|&(id, kind)| self.reach.has(Item::Kind(id)) && rules.aim.is_vital(kind))
        {
            let can_hurt = |&id: &KindId| rules.best_weapon(rules.kind(id), None, kind).is_some();
            warnings
                .extend((!soldiers().any(can_hurt)).then(|| format!("No soldier can hurt a {}.", kind.name)));
        }
        if self.roles.soldiers.len() > MOST_MATCHED {
            warnings.push(format!(
                "Only the first {MOST_MATCHED} kinds of soldier are tried against each other."
            ));
        }
        warnings
    }

    /// Some of the soldier that needs least made first, and of those the one that beats most.
    fn first_goal(&self, kinds: &[Appraisal]) -> Option<Goal> {
        let rules = self.rules;
        let is_made = |id: &KindId| kinds[id.0].never.is_none();
        let soldiers = self.roles.soldiers.iter().copied().filter(is_made);
        let soldiers = soldiers.filter(|&id| self.roles.fights_in_the_field(rules, rules.kind(id)));
        let rank =
            |id: &KindId| kinds[id.0].after.len() as f64 + 1.0 / (2.0 + kinds[id.0].beats.len() as f64);
        let kind = least(soldiers, rank).or(self.roles.gatherer.filter(is_made))?;
        let had: u32 = self.state.have.iter().filter(|had| had.0 == Item::Kind(kind)).map(|had| had.1).sum();
        let room = self.reach.room() / 2 / rules.kind(kind).population.max(1);
        let most = rules.kind(kind).limit.map_or(room, |limit| limit.most.min(room)).max(1);
        let more = if Some(kind) == self.roles.gatherer { had.max(1) } else { FIRST_SOLDIERS };
        Some(Goal::Have(vec![(Item::Kind(kind), had.saturating_add(more).min(most))]))
    }
}
