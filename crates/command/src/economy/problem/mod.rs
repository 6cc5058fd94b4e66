//! Turns the live game into a planning problem, and a plan back into work.
//!
//! Locations are the places that matter: those with our buildings, and those that the goal names. What is being
//! made counts as owned. The domain is generated from the rules, in one of three [`Form`]s.

mod counts;
mod pools;

use std::collections::BTreeMap;

use fieldcraft_game::{Kind, KindId, Rules, UpgradeId};
use fieldcraft_planner::{ActionId, Model, ObjectId, PartialOrder, Plan, Step};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::income::Income;
use super::jobs::Jobs;
use super::product::{Product, Work};
use super::{Goal, PlanningError};
use crate::roles::is_gatherer;
use crate::situation::{Situation, least};

/// More than any plan spends.
const CREDIT: f64 = 1e12;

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
    Make(Product),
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
    pub(super) fn new(situation: &Situation, income: &Income, jobs: &Jobs, goal: Goal, form: Form) -> Self {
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
        for job in jobs.iter() {
            match job.work.product() {
                Some(Product::Kind(kind)) => problem.locations[home].counts[kind.0] += 1,
                Some(Product::Upgrade(upgrade)) => problem.upgrades.push(upgrade),
                None => {}
            }
        }
        for mine in &income.mines {
            let at = problem.nearest(mine.at);
            if !problem.locations[at].yields.contains(&mine.resource) {
                problem.locations[at].yields.push(mine.resource);
            }
        }
        problem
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
                        .filter(|&(kind, _)| Product::Kind(kind) == product && self.site == Some(at(0)));
                    let near = site.map_or(self.locations[at(0)].anchor, |(_, site)| site);
                    works.extend((0..self.batch_size(rules, product)).map(|_| Work::Make { product, near }));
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

    /// For each piece of work, the earlier ones that must be done first.
    ///
    /// The order is lifted on credit and in one place, since the ledger shares out stock and units walk by themselves.
    pub(super) fn precedence(
        &self,
        rules: &Rules,
        works: impl Iterator<Item = Work>,
    ) -> Result<Vec<Vec<usize>>, PlanningError> {
        let counts = rules.all_kinds().map(|(kind, _)| self.total(kind)).collect();
        let on_credit = Self {
            form: Form::Counts,
            goal: Goal::new(),
            locations: vec![Location { place: None, anchor: Point::default(), counts, yields: Vec::new() }],
            site: None,
            muster: None,
            stock: vec![CREDIT; self.stock.len()],
            upgrades: self.upgrades.clone(),
            grain: 1,
        };
        let Encoding { model, meanings, locations } = on_credit.encode(rules);
        let works: Vec<Work> = works.collect();
        let step = |product: Product| {
            let mut ways = meanings
                .iter()
                .filter(|(_, meaning)| matches!(meaning, Meaning::Make(made) if *made == product));
            ways.next().map(|(&action, _)| Step { action, arguments: locations.clone() })
        };
        let steps: Vec<_> = works.iter().map_while(|work| step(work.product()?)).collect();
        let order = PartialOrder::lift(&model, &Plan::from(steps))
            .map_err(|invalid| PlanningError::Plan(invalid.to_string()))?;
        let predecessors = |(index, work): (usize, &Work)| match *work {
            Work::Make { .. } => order.predecessors(index).to_vec(),
            Work::Move { kind, from, .. } => {
                let supplies = |earlier: &Work| match *earlier {
                    Work::Make { product, .. } => product == Product::Kind(kind),
                    Work::Move { kind: moved, to, .. } => moved == kind && to == from,
                };
                (0..index).filter(|&earlier| supplies(&works[earlier])).collect()
            }
        };
        Ok(works.iter().enumerate().map(predecessors).collect())
    }

    fn total(&self, kind: KindId) -> u32 {
        self.locations.iter().map(|location| location.counts[kind.0]).sum()
    }

    fn batch_size(&self, rules: &Rules, product: Product) -> u32 {
        if matches!(product, Product::Kind(kind) if rules.kind(kind).is_mobile()) { self.grain } else { 1 }
    }

    /// Where the goal wants its units of `kind`, and how many.
    fn mustered(&self, rules: &Rules, kind: KindId) -> Option<(usize, u32)> {
        let &(_, total) = self.goal.products.iter().find(|(product, _)| *product == Product::Kind(kind))?;
        self.muster.filter(|_| rules.kind(kind).is_mobile()).map(|location| (location, total))
    }

    /// Whether a plan could need to move units of `kind`.
    fn moves(&self, rules: &Rules, kind: KindId) -> bool {
        let is_maker = Product::all(rules).any(|product| product.makers(rules).contains(&kind));
        let works = is_maker || is_gatherer(rules.kind(kind));
        self.locations.len() > 1
            && rules.kind(kind).is_mobile()
            && (works || self.mustered(rules, kind).is_some())
    }

    fn location_name(&self, index: usize) -> String {
        self.locations[index].place.map_or_else(|| "home".to_owned(), |place| format!("place-{place}"))
    }
}

/// What one gathering step brings in: enough for the dearest thing, which keeps plans short.
fn haul(rules: &Rules, resource: usize) -> f64 {
    let costs = Product::all(rules).flat_map(|product| product.cost(rules));
    costs.filter(|&(paid_in, _)| paid_in == resource).map(|(_, amount)| amount).fold(1.0, f64::max)
}
