//! Turns the live game into a planning problem, and a plan back into work.
//!
//! Locations are the places that matter: those with our buildings, and those that the goal names. What is being
//! made counts as owned. The domain is generated from the rules, in one of three [`Form`]s.

mod counts;
mod pools;

use std::collections::BTreeMap;

use fieldcraft_game::{Kind, KindId, Need, Rules, UpgradeId};
use fieldcraft_planner::{ActionId, Condition, Expr, Model, ObjectId, Plan};
use fieldcraft_raster::Point;
use fieldcraft_schedule::Item;
use serde::{Deserialize, Serialize};

use super::books::Books;
use super::jobs::Jobs;
use super::tech::MOST_COUNTED;
use super::work::{Making, Work, is_unit};
use super::{Goal, PlanningError};
use crate::pick::least;
use crate::world::roles::is_gatherer;
use crate::world::situation::Situation;

/// How a [`Problem`] stands for units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Form {
    /// A number of each kind in each place. Far the cheapest to solve.
    #[default]
    Counts,
    /// Armstrong et al.'s metric domain: named units drawn from pools, squads, and numeric stock and totals.
    MetricPools,
    /// Their non-metric domain: the same with no numbers, so costs are left to the ledger.
    Pools,
}

/// The task of reaching a [`Goal`] from one moment of a game.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Problem {
    form: Form,
    goal: Goal,
    locations: Vec<Location>,
    /// Indices into `locations`.
    site: Option<usize>,
    muster: Option<usize>,
    stock: Vec<f64>,
    upgrades: Vec<UpgradeId>,
    /// The units that one training step makes.
    grain: u32,
    /// Whether one step makes all that the goal lacks of a kind.
    is_coarse: bool,
    /// All that could help towards the goal, and can be made.
    items: Vec<Item>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Location {
    /// The place's id, where the point is in one.
    place: Option<u32>,
    anchor: Point,
    /// By kind.
    counts: Vec<u32>,
    /// The resources that can be gathered from here.
    yields: Vec<usize>,
}

/// What an action of a generated domain does, with the indices of the parameters that matter.
#[derive(Clone, Copy, Debug)]
enum Meaning {
    /// At the location in parameter 0.
    Make(Item),
    /// From parameter 0 to parameter 1.
    Move(KindId),
    /// A unit of the kind joins (+1) or leaves (-1) the squad in parameter 1.
    Membership(KindId, i32),
    /// From parameter 0 to parameter 1, with the squad in parameter 2.
    MoveSquad,
}

/// A model, and how to read its plans. Actions with no meaning, such as gathering, go on anyway.
struct Encoding {
    model: Model,
    meanings: BTreeMap<ActionId, Meaning>,
    locations: Vec<ObjectId>,
}

impl Problem {
    pub(super) fn new(situation: &Situation, books: &Books, jobs: &Jobs, goal: Goal, form: Form) -> Self {
        let mut problem = Self {
            form,
            locations: Vec::new(),
            site: None,
            muster: None,
            stock: jobs.free_stock(situation),
            upgrades: situation.observation.upgrades.clone(),
            grain: if form == Form::Counts {
                situation.doctrine.economy.grain_units.clamp(1, 100)
            } else {
                1
            },
            is_coarse: false,
            items: Vec::new(),
            goal,
        };
        let home = problem.locate(situation, situation.home);
        for building in situation.own_where(Kind::is_building) {
            problem.locate(situation, building.position);
        }
        problem.site = problem.goal.site.map(|(_, at)| problem.locate(situation, at));
        problem.muster = problem.goal.muster.map(|at| problem.locate(situation, at));
        for unit in situation.own_where(|_| true) {
            let at = if situation.kind(unit).is_building() {
                problem.locate(situation, unit.position)
            } else {
                problem.nearest(unit.position)
            };
            problem.locations[at].counts[unit.kind.0] += 1;
        }
        for work in jobs.under_way(situation) {
            match work.item {
                Item::Kind(kind) => {
                    problem.locations[home].counts[kind.0] +=
                        work.count.saturating_mul(work.item.litter(situation.rules)).min(MOST_COUNTED)
                }
                Item::Upgrade(upgrade) => problem.upgrades.push(upgrade),
            }
        }
        let patches = books.income.patches.iter().map(|patch| (patch.middle, patch.resource));
        let owned =
            situation.own.iter().flat_map(|unit| sources(situation.kind(unit)).map(|it| (unit.position, it)));
        for (point, resource) in patches.chain(owned) {
            let at = problem.nearest(point);
            if !problem.locations[at].yields.contains(&resource) {
                problem.locations[at].yields.push(resource);
            }
        }
        problem.items = problem.relevant(situation.rules, &books.barred);
        problem
    }

    /// The same, with plans so short that the best is found at once. How many to train at a time and where to gather
    /// are left to the scheduler.
    pub(super) fn in_whole_batches(mut self) -> Self {
        let mut yields: Vec<usize> =
            self.locations.iter().flat_map(|location| location.yields.clone()).collect();
        yields.sort_unstable();
        yields.dedup();
        self.locations.iter_mut().for_each(|location| location.yields.clone_from(&yields));
        Self { is_coarse: true, ..self }
    }

    /// What the goal names, and all that might be needed for that and is not had yet.
    fn relevant(&self, rules: &Rules, barred: &[Item]) -> Vec<Item> {
        let mut items: Vec<Item> = Vec::new();
        let mut open: Vec<Item> = self.goal.products.iter().map(|&(item, _)| item).collect();
        while let Some(item) = open.pop() {
            if items.contains(&item) || barred.contains(&item) || item.makers(rules).is_empty() {
                continue;
            }
            items.push(item);
            let makers = Need::Any(item.makers(rules).into_iter().map(Need::Kind).collect());
            item.needs(rules).iter().chain([&makers]).for_each(|need| self.providers(rules, need, &mut open));
            for (resource, _) in item.cost(rules).iter().enumerate().filter(|it| *it.1 > 0) {
                let is_yielded = self.locations.iter().any(|location| location.yields.contains(&resource));
                let has_gatherer =
                    rules.all_kinds().any(|(id, kind)| is_gatherer(kind) && self.total(id) > 0);
                let helps = |kind: &Kind| {
                    !is_yielded && sources(kind).any(|it| it == resource)
                        || !has_gatherer && is_gatherer(kind)
                };
                open.extend(rules.all_kinds().filter(|(_, kind)| helps(kind)).map(|(id, _)| Item::Kind(id)));
            }
        }
        // Of actions that seem equally good, the planner tries the earlier first.
        items.sort_by(|a, b| a.price(rules).total_cmp(&b.price(rules)).then(a.cmp(b)));
        items
    }

    /// Adds to `open` whatever could help to meet `need`, unless it is met.
    fn providers(&self, rules: &Rules, need: &Need, open: &mut Vec<Item>) {
        match need {
            _ if self.meets(rules, need) => {}
            Need::Kind(kind) => open.push(Item::Kind(*kind)),
            Need::Upgrade(upgrade) => open.push(Item::Upgrade(*upgrade)),
            Need::Count { class, .. } => {
                open.extend(rules.all_kinds().filter(|it| it.1.is(*class)).map(|it| Item::Kind(it.0)))
            }
            Need::Any(needs) | Need::All(needs) => {
                needs.iter().for_each(|need| self.providers(rules, need, open))
            }
            _ => {}
        }
    }

    fn meets(&self, rules: &Rules, need: &Need) -> bool {
        let mut holdings = fieldcraft_game::Holdings::new(rules, &self.upgrades);
        rules.all_kinds().for_each(|(id, _)| holdings.finish(rules, id, self.total(id)));
        holdings.meets(need)
    }

    /// The location of the place that holds `point`, which is added if it is new.
    fn locate(&mut self, situation: &Situation, point: Point) -> usize {
        let open = situation.survey.router().nearest_fit(point, 0.0);
        let place = open.and_then(|open| situation.survey.analysis().place_at(open.cell())).map(|id| id.0);
        self.locations.iter().position(|location| location.place == place).unwrap_or_else(|| {
            let counts = vec![0; situation.rules.kinds.len()];
            self.locations.push(Location { place, anchor: point, counts, yields: Vec::new() });
            self.locations.len() - 1
        })
    }

    fn nearest(&self, point: Point) -> usize {
        least(0..self.locations.len(), |&index| self.locations[index].anchor.distance(point)).unwrap_or(0)
    }

    /// The goal that it poses.
    pub fn goal(&self) -> &Goal {
        &self.goal
    }

    /// The domain and problem under the game's `rules`, which a planner can solve or write out as PDDL.
    pub fn model(&self, rules: &Rules) -> Model {
        self.encode(rules).model
    }

    fn encode(&self, rules: &Rules) -> Encoding {
        match self.form {
            Form::Counts => counts::encode(self, rules),
            Form::MetricPools | Form::Pools => pools::encode(self, rules),
        }
    }

    /// The work that a valid plan calls for, one piece for each unit.
    pub(super) fn read(&self, rules: &Rules, plan: &Plan) -> Result<Vec<Work>, PlanningError> {
        let Encoding { model, meanings, locations } = self.encode(rules);
        model.validate(plan).map_err(|invalid| PlanningError::Plan(invalid.to_string()))?;
        let mut squads: BTreeMap<(ObjectId, KindId), i32> = BTreeMap::new();
        let mut works = Vec::new();
        for step in &plan.steps {
            let at = |parameter: usize| {
                locations.iter().position(|&id| id == step.arguments[parameter]).unwrap_or(0)
            };
            let walk = |kind| Work::Move { kind, from: self.destination(at(0)), to: self.destination(at(1)) };
            match meanings.get(&step.action).copied() {
                Some(Meaning::Make(product)) => {
                    let site = self
                        .goal
                        .site
                        .filter(|&(kind, _)| Item::Kind(kind) == product && self.site == Some(at(0)));
                    let near = site.map_or(self.locations[at(0)].anchor, |(_, site)| site);
                    works.extend(
                        (0..self.batch_size(rules, product)).map(|_| Work::Make(Making::one(product, near))),
                    );
                }
                Some(Meaning::Move(kind)) => works.push(walk(kind)),
                Some(Meaning::Membership(kind, change)) => {
                    *squads.entry((step.arguments[1], kind)).or_default() += change
                }
                Some(Meaning::MoveSquad) => {
                    for (&(_, kind), &members) in
                        squads.iter().filter(|((squad, _), _)| *squad == step.arguments[2])
                    {
                        works.extend((0..members).map(|_| walk(kind)));
                    }
                }
                None => {}
            }
        }
        // A builder's or gatherer's walk is part of its order, so only the goal's own moves are work.
        works
            .retain(|work| !matches!(work, Work::Move { kind, .. } if self.mustered(rules, *kind).is_none()));
        Ok(works)
    }

    fn destination(&self, location: usize) -> Point {
        self.goal.muster.filter(|_| self.muster == Some(location)).unwrap_or(self.locations[location].anchor)
    }

    fn total(&self, kind: KindId) -> u32 {
        self.locations.iter().map(|location| location.counts[kind.0]).sum()
    }

    fn batch_size(&self, rules: &Rules, product: Item) -> u32 {
        match product {
            Item::Kind(kind) if is_unit(product, rules) && self.is_coarse => {
                let wanted = self.goal.products.iter().find(|it| it.0 == product).map_or(0, |it| it.1);
                wanted.saturating_sub(self.total(kind)).div_ceil(product.litter(rules)).max(1)
            }
            _ if is_unit(product, rules) => self.grain,
            _ => 1,
        }
    }

    /// What one gathering step brings in: enough for the dearest step, which keeps plans short.
    fn haul(&self, rules: &Rules, resource: usize) -> f64 {
        let due = |&item: &Item| {
            f64::from(item.cost(rules).get(resource).copied().unwrap_or(0))
                * f64::from(self.batch_size(rules, item))
        };
        if self.is_coarse {
            4.0 * self.items.iter().map(due).sum::<f64>().max(1.0)
        } else {
            self.items.iter().map(due).fold(1.0, f64::max)
        }
    }

    /// Where the goal wants its units of `kind`, and how many.
    fn mustered(&self, rules: &Rules, kind: KindId) -> Option<(usize, u32)> {
        let &(_, total) = self.goal.products.iter().find(|(product, _)| *product == Item::Kind(kind))?;
        self.muster.filter(|_| rules.kind(kind).is_mobile()).map(|location| (location, total))
    }

    /// Whether a plan could need to move units of `kind`.
    fn moves(&self, rules: &Rules, kind: KindId) -> bool {
        let is_maker = self.items.iter().any(|product| product.makers(rules).contains(&kind));
        let is_had = self.total(kind) > 0 || self.items.contains(&Item::Kind(kind));
        let works = is_had
            && if self.is_coarse {
                is_maker && self.site.is_some()
            } else {
                is_maker || is_gatherer(rules.kind(kind))
            };
        self.locations.len() > 1
            && rules.kind(kind).is_mobile()
            && (works || self.mustered(rules, kind).is_some())
    }

    fn location_name(&self, index: usize) -> String {
        self.locations[index].place.map_or_else(|| "home".to_owned(), |place| format!("place-{place}"))
    }
}

/// The resources that come from owning one of `kind`.
fn sources(kind: &Kind) -> impl Iterator<Item = usize> {
    let earned = kind.income.iter().enumerate().filter(|it| *it.1 > 0.0).map(|it| it.0);
    kind.deposit.iter().map(|deposit| deposit.resource).chain(earned)
}

/// `need` in a domain's words, which say that one `has` an item, or has `so_many` of some kinds in all.
fn condition(
    rules: &Rules,
    need: &Need,
    has: &dyn Fn(Item) -> Condition,
    so_many: &dyn Fn(Vec<KindId>, u32) -> Condition,
) -> Condition {
    let each = |needs: &[Need]| needs.iter().map(|need| condition(rules, need, has, so_many)).collect();
    match need {
        Need::Kind(kind) => has(Item::Kind(*kind)),
        Need::Upgrade(upgrade) => has(Item::Upgrade(*upgrade)),
        Need::Without(upgrade) => !has(Item::Upgrade(*upgrade)),
        Need::Count { class, count } => {
            so_many(rules.all_kinds().filter(|it| it.1.is(*class)).map(|it| it.0).collect(), *count)
        }
        Need::Any(needs) => Condition::Any(each(needs)),
        Need::All(needs) => Condition::All(each(needs)),
        _ => Condition::Any(Vec::new()),
    }
}

/// That some `terms` add up to at least `count`.
fn sum_at_least(terms: impl Iterator<Item = Expr>, count: u32) -> Condition {
    let sum = terms.reduce(|sum, term| sum + term);
    sum.map_or(if count == 0 { Condition::All(Vec::new()) } else { Condition::Any(Vec::new()) }, |sum| {
        sum.at_least(f64::from(count))
    })
}
