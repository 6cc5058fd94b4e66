//! The counts form: a numeric fluent for each kind in each place.

use std::collections::BTreeMap;

use fieldcraft_game::{KindId, Rules};
use fieldcraft_planner::{Action, Condition, FunctionId, ModelBuilder, PredicateId, TypeId};

use fieldcraft_schedule::Item;

use super::{Encoding, Meaning, Problem, condition, sources, sum_at_least};
use crate::economy::work::verb;
use crate::world::roles::is_gatherer;

/// The symbols of the domain. Each list is indexed as the rules are.
struct Vocabulary {
    place: TypeId,
    stock: Vec<FunctionId>,
    yields: Vec<PredicateId>,
    total: Vec<FunctionId>,
    at: Vec<FunctionId>,
    researched: Vec<PredicateId>,
    /// The price of the prerequisites, where the cheapest are sought.
    spent: Option<FunctionId>,
}

pub(super) fn encode(problem: &Problem, rules: &Rules) -> Encoding {
    let mut model = ModelBuilder::new("fieldcraft-counts", "economy");
    let words = Vocabulary::declare(&mut model, problem, rules);
    if let Some(spent) = words.spent {
        model.set_value(spent.plain(), 0.0);
        model.minimize(spent.plain());
    }
    let mut meanings = BTreeMap::new();
    for &product in &problem.items {
        meanings.insert(model.add_action(words.make(problem, rules, product)), Meaning::Make(product));
    }
    for (id, kind) in rules.all_kinds() {
        let is_had = problem.total(id) > 0 || problem.items.contains(&Item::Kind(id));
        if problem.moves(rules, id) {
            meanings.insert(model.add_action(words.walk(rules, id)), Meaning::Move(id));
        }
        for resource in (0..rules.resources.len()).filter(|_| is_gatherer(kind) && is_had) {
            model.add_action(words.gather(problem, rules, id, resource));
        }
    }

    let mut locations = Vec::new();
    for (index, location) in problem.locations.iter().enumerate() {
        let place = *locations.push_mut(model.add_object(&problem.location_name(index), words.place));
        location.yields.iter().for_each(|&resource| model.set_true(words.yields[resource].of([place])));
        for (at, &count) in words.at.iter().zip(&location.counts) {
            model.set_value(at.of([place]), f64::from(count));
        }
    }
    for (id, _) in rules.all_kinds() {
        model.set_value(words.total[id.0].plain(), f64::from(problem.total(id)));
        if let Some((location, count)) = problem.mustered(rules, id) {
            model.add_goal(words.at[id.0].of([locations[location]]).at_least(f64::from(count)));
        }
    }
    words
        .stock
        .iter()
        .zip(&problem.stock)
        .for_each(|(stock, &amount)| model.set_value(stock.plain(), amount));
    problem.upgrades.iter().for_each(|upgrade| model.set_true(words.researched[upgrade.0].plain()));
    problem.goal.products.iter().for_each(|&(product, total)| model.add_goal(words.owns(product, total)));
    if let Some(((kind, _), site)) = problem.goal.site.zip(problem.site) {
        let standing = problem.locations[site].counts[kind.0];
        model.add_goal(words.at[kind.0].of([locations[site]]).at_least(f64::from(standing + 1)));
    }
    Encoding { model: model.build().expect("every symbol is declared above"), meanings, locations }
}

impl Vocabulary {
    fn declare(model: &mut ModelBuilder, problem: &Problem, rules: &Rules) -> Self {
        let place = model.add_type("place", TypeId::OBJECT);
        let (resources, kinds) = (rules.resources.iter(), rules.kinds.iter());
        let has_choice = problem.items.len() > problem.goal.products.len() + 1 && !problem.goal.fewest_steps;
        Self {
            spent: has_choice.then(|| model.add_function("total-cost", &[])),
            place,
            stock: resources.clone().map(|name| model.add_function(name, &[])).collect(),
            yields: resources.map(|name| model.add_predicate(&format!("yields-{name}"), &[place])).collect(),
            total: kinds
                .clone()
                .map(|kind| model.add_function(&format!("total-{}", kind.name), &[]))
                .collect(),
            at: kinds.map(|kind| model.add_function(&format!("{}-at", kind.name), &[place])).collect(),
            researched: rules
                .upgrades
                .iter()
                .map(|upgrade| model.add_predicate(&format!("has-{}", upgrade.name), &[]))
                .collect(),
        }
    }

    fn owns(&self, product: Item, total: u32) -> Condition {
        match product {
            Item::Kind(kind) => self.total[kind.0].plain().at_least(f64::from(total)),
            Item::Upgrade(upgrade) => self.researched[upgrade.0].plain().into(),
        }
    }

    fn make(&self, problem: &Problem, rules: &Rules, product: Item) -> Action {
        let mut action = Action::new(format!("{}-{}", verb(product, rules), product.name(rules)));
        let place = action.parameter("place", self.place);
        let is_had = |kind: &KindId| problem.total(*kind) > 0 || problem.items.contains(&Item::Kind(*kind));
        let makers = product.makers(rules).into_iter().filter(is_had);
        action.requires(sum_at_least(makers.map(|maker| self.at[maker.0].of([place]).into()), 1));
        let so_many = |kinds: Vec<KindId>, count| {
            sum_at_least(kinds.into_iter().filter(is_had).map(|it| self.total[it.0].plain().into()), count)
        };
        for need in product.needs(rules) {
            action.requires(condition(rules, &need, &|item| self.owns(item, 1), &so_many));
        }
        if let Some(spent) = self.spent.filter(|_| problem.goal.products.iter().all(|it| it.0 != product)) {
            action.causes(spent.plain().increase(product.price(rules)));
        }
        let count = f64::from(problem.batch_size(rules, product));
        for (resource, amount) in
            product.cost(rules).iter().map(|&it| f64::from(it)).enumerate().filter(|it| it.1 > 0.0)
        {
            action.requires(self.stock[resource].plain().at_least(count * amount));
            action.causes(self.stock[resource].plain().decrease(count * amount));
        }
        match product {
            Item::Kind(kind) => {
                let count = count * f64::from(product.litter(rules));
                if let Some(limit) =
                    rules.kind(kind).limit.filter(|it| it.class.is_none() && it.for_each.is_none())
                {
                    action.requires(self.total[kind.0].plain().at_most(f64::from(limit.most) - count));
                }
                for resource in sources(rules.kind(kind)) {
                    action.causes(self.yields[resource].of([place]).set());
                }
                action.causes(self.at[kind.0].of([place]).increase(count));
                action.causes(self.total[kind.0].plain().increase(count));
            }
            Item::Upgrade(upgrade) => {
                action.causes(self.researched[upgrade.0].plain().set());
            }
        }
        action
    }

    fn walk(&self, rules: &Rules, kind: KindId) -> Action {
        let mut action = Action::new(format!("move-{}", rules.kind(kind).name));
        let (from, to) = (action.parameter("from", self.place), action.parameter("to", self.place));
        action.requires(!Condition::Same(from, to));
        action.requires(self.at[kind.0].of([from]).at_least(1.0));
        action.causes(self.at[kind.0].of([from]).decrease(1.0));
        action.causes(self.at[kind.0].of([to]).increase(1.0));
        action
    }

    fn gather(&self, problem: &Problem, rules: &Rules, kind: KindId, resource: usize) -> Action {
        let mut action =
            Action::new(format!("gather-{}-with-{}", rules.resources[resource], rules.kind(kind).name));
        let place = action.parameter("place", self.place);
        action.requires(self.yields[resource].of([place]));
        if problem.is_coarse {
            action.requires(self.stock[resource].plain().at_most(problem.haul(rules, resource) / 2.0));
        }
        action.requires(self.at[kind.0].of([place]).at_least(1.0));
        action.causes(self.stock[resource].plain().increase(problem.haul(rules, resource)));
        action
    }
}
