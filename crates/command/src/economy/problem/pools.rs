//! The pool forms of Armstrong et al. PDDL cannot make objects, so each kind has a list of those yet to exist:
//! making one takes the head of the list and promotes the next.

use std::collections::BTreeMap;

use fieldcraft_game::{KindId, Rules};
use fieldcraft_planner::{
    Action, ActionId, Condition, FunctionId, ModelBuilder, ObjectId, PredicateId, Term, TypeId,
};

use fieldcraft_schedule::Item;

use super::{Encoding, Form, Meaning, Problem, condition, sources, sum_at_least};
use crate::economy::work::{all_items, verb};
use crate::world::roles::is_gatherer;

/// The unmade objects of each kind beyond those that the goal asks for.
const SPARE_OBJECTS: u32 = 2;

struct Pools<'a> {
    problem: &'a Problem,
    rules: &'a Rules,
    model: ModelBuilder,
    meanings: BTreeMap<ActionId, Meaning>,
    place: TypeId,
    squad: TypeId,
    /// By kind.
    types: Vec<TypeId>,
    at: PredicateId,
    in_squad: PredicateId,
    exists: PredicateId,
    potential: PredicateId,
    next: PredicateId,
    /// That at least one is owned.
    has: BTreeMap<Item, PredicateId>,
    /// In the metric form only.
    numbers: Option<Numbers>,
}

struct Numbers {
    stock: Vec<FunctionId>,
    yields: Vec<PredicateId>,
    total: Vec<FunctionId>,
}

pub(super) fn encode(problem: &Problem, rules: &Rules) -> Encoding {
    let mut pools = Pools::declare(problem, rules);
    for &product in &problem.items {
        product.makers(rules).iter().for_each(|&maker| pools.add_make(product, maker));
    }
    for (id, kind) in rules.all_kinds() {
        if problem.moves(rules, id) {
            pools.add_move(&kind.name, pools.types[id.0], Meaning::Move(id));
        }
        if problem.mustered(rules, id).is_some() {
            pools.add_membership(id);
        }
        if is_gatherer(kind) {
            pools.add_gathering(id);
        }
    }
    pools.add_squads();
    let locations = pools.add_places();
    rules.all_kinds().for_each(|(kind, _)| pools.add_units(kind, &locations));
    Encoding {
        model: pools.model.build().expect("every symbol is declared first"),
        meanings: pools.meanings,
        locations,
    }
}

impl<'a> Pools<'a> {
    fn declare(problem: &'a Problem, rules: &'a Rules) -> Self {
        let mut model = ModelBuilder::new("fieldcraft-pools", "economy");
        let (place, thing) =
            (model.add_type("place", TypeId::OBJECT), model.add_type("thing", TypeId::OBJECT));
        let squad = model.add_type("squad", thing);
        let (resources, kinds) = (rules.resources.iter(), rules.all_kinds());
        let products = kinds.map(|(id, _)| Item::Kind(id)).chain(all_items(rules));
        let products: std::collections::BTreeSet<Item> = products.collect();
        Self {
            types: rules.kinds.iter().map(|kind| model.add_type(&kind.name, thing)).collect(),
            at: model.add_predicate("located", &[thing, place]),
            in_squad: model.add_predicate("in-squad", &[thing, squad]),
            exists: model.add_predicate("currently-exists", &[thing]),
            potential: model.add_predicate("potentially-exists", &[thing]),
            next: model.add_predicate("next-exists", &[thing, thing]),
            has: products
                .into_iter()
                .map(|it| (it, model.add_predicate(&format!("has-{}", it.name(rules)), &[])))
                .collect(),
            numbers: (problem.form == Form::MetricPools).then(|| Numbers {
                stock: resources
                    .clone()
                    .map(|name| model.add_function(&format!("stock-{name}"), &[]))
                    .collect(),
                yields: resources
                    .map(|name| model.add_predicate(&format!("yields-{name}"), &[place]))
                    .collect(),
                total: rules
                    .kinds
                    .iter()
                    .map(|kind| model.add_function(&format!("total-{}", kind.name), &[]))
                    .collect(),
            }),
            problem,
            rules,
            model,
            meanings: BTreeMap::new(),
            place,
            squad,
        }
    }

    /// An action done at a place by an existing object of type `actor`, with those two parameters.
    fn act(&self, name: &str, actor: TypeId) -> (Action, Term, Term) {
        let mut action = Action::new(name);
        let (place, by) = (action.parameter("place", self.place), action.parameter("by", actor));
        action.requires(self.exists.of([by]));
        action.requires(self.at.of([by, place]));
        (action, place, by)
    }

    fn take_from_pool(&self, action: &mut Action, pool: TypeId, place: Term) {
        let (new, next) = (action.parameter("new", pool), action.parameter("next", pool));
        action.requires(self.potential.of([new]));
        action.requires(self.next.of([new, next]));
        action.causes(self.potential.of([new]).clear());
        action.causes(self.potential.of([next]).set());
        action.causes(self.exists.of([new]).set());
        action.causes(self.at.of([new, place]).set());
    }

    fn add_make(&mut self, product: Item, maker: KindId) {
        let rules = self.rules;
        let (mut action, place, _) =
            self.act(&format!("{}-{}", verb(product, rules), product.name(rules)), self.types[maker.0]);
        let has = |item: Item| self.has[&item].plain().into();
        // With no numbers, one of a class stands for any number, and the scheduler adds the rest.
        let so_many = |kinds: Vec<KindId>, count| match &self.numbers {
            Some(numbers) => sum_at_least(kinds.iter().map(|it| numbers.total[it.0].plain().into()), count),
            None => Condition::Any(kinds.into_iter().map(|kind| has(Item::Kind(kind))).collect()),
        };
        for need in product.needs(rules) {
            action.requires(condition(rules, &need, &has, &so_many));
        }
        action.causes(self.has[&product].plain().set());
        if let Item::Kind(kind) = product {
            self.take_from_pool(&mut action, self.types[kind.0], place);
            if let Some(numbers) = &self.numbers {
                action.causes(numbers.total[kind.0].plain().increase(1.0));
                for resource in sources(rules.kind(kind)) {
                    action.causes(numbers.yields[resource].of([place]).set());
                }
            }
        }
        let due = product.cost(rules).iter().map(|&it| f64::from(it)).enumerate().filter(|it| it.1 > 0.0);
        for (numbers, (resource, amount)) in self.numbers.iter().cycle().zip(due) {
            action.requires(numbers.stock[resource].plain().at_least(amount));
            action.causes(numbers.stock[resource].plain().decrease(amount));
        }
        self.meanings.insert(self.model.add_action(action), Meaning::Make(product));
    }

    fn add_move(&mut self, name: &str, mover: TypeId, meaning: Meaning) {
        let mut action = Action::new(format!("move-{name}"));
        let (from, to) = (action.parameter("from", self.place), action.parameter("to", self.place));
        let mover = action.parameter("mover", mover);
        action.requires(!Condition::Same(from, to));
        action.requires(self.at.of([mover, from]));
        action.causes(self.at.of([mover, from]).clear());
        action.causes(self.at.of([mover, to]).set());
        self.meanings.insert(self.model.add_action(action), meaning);
    }

    /// A member has no place of its own, so it cannot act alone.
    fn add_membership(&mut self, kind: KindId) {
        for (verb, change) in [("join", 1), ("leave", -1)] {
            let (mut action, place, squad) =
                self.act(&format!("{verb}-squad-{}", self.rules.kind(kind).name), self.squad);
            let unit = action.parameter("unit", self.types[kind.0]);
            let (alone, member) = (self.at.of([unit, place]), self.in_squad.of([unit, squad]));
            let (before, after) = if change > 0 { (alone, member) } else { (member, alone) };
            action.requires(before.clone());
            action.causes(before.clear());
            action.causes(after.set());
            self.meanings.insert(self.model.add_action(action), Meaning::Membership(kind, change));
        }
    }

    fn add_gathering(&mut self, kind: KindId) {
        let Some(numbers) = &self.numbers else { return };
        for (resource, name) in self.rules.resources.iter().enumerate() {
            let (mut action, place, _) = self.act(&format!("gather-{name}"), self.types[kind.0]);
            action.requires(numbers.yields[resource].of([place]));
            action.causes(numbers.stock[resource].plain().increase(self.problem.haul(self.rules, resource)));
            self.model.add_action(action);
        }
    }

    fn add_squads(&mut self) {
        let mut create = Action::new("create-squad");
        let place = create.parameter("place", self.place);
        self.take_from_pool(&mut create, self.squad, place);
        self.model.add_action(create);
        self.add_move("squad", self.squad, Meaning::MoveSquad);
        self.add_pool("squad", self.squad, 0, 1);
    }

    fn add_places(&mut self) -> Vec<ObjectId> {
        let problem = self.problem;
        let names = (0..problem.locations.len()).map(|index| problem.location_name(index));
        let places: Vec<ObjectId> = names.map(|name| self.model.add_object(&name, self.place)).collect();
        for (&product, has) in &self.has {
            let Item::Upgrade(upgrade) = product else { continue };
            if problem.upgrades.contains(&upgrade) {
                self.model.set_true(has.plain());
            } else if problem.goal.products.contains(&(product, 1)) {
                self.model.add_goal(has.plain());
            }
        }
        if let Some(numbers) = &self.numbers {
            numbers
                .stock
                .iter()
                .zip(&problem.stock)
                .for_each(|(stock, &amount)| self.model.set_value(stock.plain(), amount));
            for (location, &place) in problem.locations.iter().zip(&places) {
                location
                    .yields
                    .iter()
                    .for_each(|&resource| self.model.set_true(numbers.yields[resource].of([place])));
            }
        }
        places
    }

    /// Adds a kind's units, its pool, and what the goal asks of it.
    fn add_units(&mut self, kind: KindId, places: &[ObjectId]) {
        let (problem, name, product) = (self.problem, &self.rules.kind(kind).name, Item::Kind(kind));
        let mut units = Vec::new();
        for (location, &place) in problem.locations.iter().zip(places) {
            for _ in 0..location.counts[kind.0] {
                let unit = self.model.add_object(&format!("{name}-{}", units.len() + 1), self.types[kind.0]);
                self.model.set_true(self.exists.of([unit]));
                self.model.set_true(self.at.of([unit, place]));
                self.model.set_true(self.has[&product].plain());
                units.push(unit);
            }
        }
        let owned = units.len() as u32;
        let wanted =
            problem.goal.products.iter().find(|(named, _)| *named == product).map_or(0, |&(_, total)| total);
        units.extend(self.add_pool(
            name,
            self.types[kind.0],
            owned,
            wanted.saturating_sub(owned) + SPARE_OBJECTS,
        ));
        match &self.numbers {
            Some(numbers) => {
                self.model.set_value(numbers.total[kind.0].plain(), f64::from(owned));
                if wanted > 0 {
                    self.model.add_goal(numbers.total[kind.0].plain().at_least(f64::from(wanted)));
                }
            }
            None if wanted > 0 => self.model.add_goal(self.exists.of([units[wanted as usize - 1]])),
            None => {}
        }
        if let Some((location, count)) = problem.mustered(self.rules, kind) {
            units
                .iter()
                .take(count as usize)
                .for_each(|&unit| self.model.add_goal(self.at.of([unit, places[location]])));
        }
    }

    /// Adds a list from which `size` objects can be made. Its last entry is never made.
    fn add_pool(&mut self, name: &str, pool: TypeId, owned: u32, size: u32) -> Vec<ObjectId> {
        let numbers = owned + 1..=owned + size + 1;
        let objects: Vec<ObjectId> =
            numbers.map(|number| self.model.add_object(&format!("{name}-{number}"), pool)).collect();
        self.model.set_true(self.potential.of([objects[0]]));
        objects.windows(2).for_each(|pair| self.model.set_true(self.next.of([pair[0], pair[1]])));
        objects
    }
}
