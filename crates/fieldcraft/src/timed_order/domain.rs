//! The part of the rules that an order uses, as a PDDL model.
//!
//! Units are counted, not named. `gather` banks the work of the idle gatherers, `collect` turns work into a resource,
//! and each purchase is a durative action. Where an upgrade changes their numbers, these come in a second version that
//! needs it.

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_game::{ClassId, Kind, KindId, MakerFate, Need, Rules, Tick, UpgradeId};
use fieldcraft_planner::{
    Action, ActionId, Atom, Condition, Expr, Fluent, FunctionId, Model, ModelBuilder, ModelError, ObjectId,
    Step, TypeId,
};
use fieldcraft_schedule::{self as schedule, BuildOrder, Item, State, Work};

use super::figures::{Figures, GRACE, Source};

/// How long a step of no ticks lasts, since its start and its end must be apart.
const MOMENT: f64 = 0.01;

pub(super) fn duration(ticks: Tick) -> f64 {
    f64::from(ticks).max(MOMENT)
}

pub(super) fn fate(rules: &Rules, item: Item) -> MakerFate {
    if let Item::Kind(kind) = item { rules.kind(kind).maker } else { MakerFate::Busy }
}

/// How many come of paying for `count`.
pub(super) fn litter(rules: &Rules, item: Item, count: u32) -> u32 {
    let siblings = if let Item::Kind(kind) = item { rules.kind(kind).siblings } else { 0 };
    count.saturating_mul(siblings.saturating_add(1))
}

/// The fluents of one kind or upgrade.
struct Counts {
    have: Fluent,
    /// The finished ones too.
    begun: Fluent,
    /// The finished ones that are making nothing.
    idle: Fluent,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Purpose {
    Gather,
    Collect(KindId),
    Buy { item: Item, count: u32, maker: KindId, makers: u32, ticks: Tick },
}

pub(super) struct Domain<'a> {
    rules: &'a Rules,
    builder: ModelBuilder,
    /// Of all that the player ever has.
    counts: BTreeMap<Item, Counts>,
    stock: Vec<Fluent>,
    work: Fluent,
    /// Holds between stretches of gathering, so that nothing is bought with work that is not done yet.
    paused: Atom,
    /// An action's argument cannot be a number, so each amount is an object with a size.
    amount: TypeId,
    size: FunctionId,
    amounts: BTreeMap<u32, ObjectId>,
    /// Some validators let no ground action overlap itself, so like purchases that overlap name different lanes.
    lane: TypeId,
    lanes: Vec<ObjectId>,
    actions: BTreeMap<(Purpose, Vec<UpgradeId>), ActionId>,
}

impl<'a> Domain<'a> {
    pub fn new(rules: &'a Rules, state: &State, order: &BuildOrder) -> Self {
        let mut builder = ModelBuilder::new("build-order", "order");
        let amount = builder.add_type("amount", TypeId::OBJECT);
        let lane = builder.add_type("lane", TypeId::OBJECT);
        let size = builder.add_function("size", &[amount]);
        let paused = builder.add_predicate("paused", &[]).plain();
        builder.set_true(paused.clone());
        let mut fluent = |name: String, value: f64| {
            let fluent = builder.add_function(&name, &[]).plain();
            // An empty sum is -0, which not every reader takes.
            builder.set_value(fluent.clone(), value + 0.0);
            fluent
        };
        let work = fluent("work".into(), 0.0);
        let stock = rules.resources.iter().enumerate().map(|(index, name)| {
            fluent(format!("stock-{name}"), state.stock.get(index).map_or(0.0, |&amount| amount.into()))
        });
        let stock = stock.collect();
        let under_way = state.under_way.iter().filter(|work| work.count > 0);
        let items: BTreeSet<Item> = (state.have.iter().map(|it| it.0))
            .chain(under_way.clone().map(|work| work.item))
            .chain(order.steps.iter().flat_map(|step| [step.item, Item::Kind(step.maker)]))
            .collect();
        let counts = items.into_iter().map(|item| {
            let have: f64 = state.have.iter().filter(|it| it.0 == item).map(|it| f64::from(it.1)).sum();
            let coming = under_way.clone().filter(|work| work.item == item);
            let coming: f64 = coming.map(|work| f64::from(litter(rules, item, work.count))).sum();
            let busy = under_way.clone().filter(|work| work.maker.map(Item::Kind) == Some(item)).count();
            let [have, begun, idle] =
                [("have", have), ("begun", have + coming), ("idle", have - busy as f64)]
                    .map(|(word, value)| fluent(format!("{word}-{}", item.name(rules)), value));
            (item, Counts { have, begun, idle })
        });
        let (counts, amounts, actions) = (counts.collect(), BTreeMap::new(), BTreeMap::new());
        Self {
            rules,
            builder,
            counts,
            stock,
            work,
            paused,
            amount,
            size,
            amounts,
            lane,
            lanes: Vec::new(),
            actions,
        }
    }

    pub fn finish(mut self, wanted: &[(Item, u32)]) -> Result<Model, ModelError> {
        for &(item, count) in wanted.iter().filter(|it| it.1 > 0) {
            self.builder.add_goal(self.have(item).at_least(f64::from(count)));
        }
        self.builder.minimize(Expr::TotalTime);
        self.builder.build()
    }

    /// The step that sees through work that was under way at the start.
    pub fn completion(&mut self, work: &Work) -> Step {
        let name = work.item.name(self.rules);
        let waiting = self.builder.add_predicate(&format!("under-way-{name}"), &[]).plain();
        self.builder.set_true(waiting.clone());
        let mut action = Action::new(format!("finish-{name}"));
        action.lasts(duration(work.ticks_left)).requires(waiting.clone()).causes(waiting.clear());
        self.yields(&mut action, work.item, work.count);
        if let Some(maker) = work.maker {
            action.causes_at_end(self.counts[&Item::Kind(maker)].idle.clone().increase(1.0));
        }
        Step { action: self.builder.add_action(action), arguments: Vec::new() }
    }

    pub fn gathering(&mut self, ticks: Tick, figures: &Figures) -> Step {
        let action = self.action(Purpose::Gather, figures, |this| {
            let mut action = Action::new("gather");
            let ticks = this.size.of([action.parameter("ticks", this.amount)]);
            action.lasts(ticks.clone()).causes(this.paused.clone().clear());
            action.causes_at_end(this.paused.clone().set());
            let hands = this.sum(&figures.rules, |it| &it.idle, |kind| kind.gathering.is_some().into());
            let incomes = this.stock.iter().enumerate().map(|(resource, stock)| {
                let income = |kind: &Kind| kind.income.get(resource).copied().unwrap_or(0.0);
                (stock, this.sum(&figures.rules, |it| &it.have, income))
            });
            for (fluent, rate) in incomes.chain([(&this.work, hands)]).filter(|it| it.1 != Expr::from(0.0)) {
                action.causes(fluent.clone().increase(ticks.clone() * rate));
            }
            action
        });
        Step { action, arguments: vec![self.amount(ticks)] }
    }

    pub fn collection(&mut self, resource: usize, source: Source, amount: u32, figures: &Figures) -> Step {
        let action = self.action(Purpose::Collect(source.kind), figures, |this| {
            let deposit = this.rules.kind(source.kind);
            let mut action = Action::new(format!("collect-from-{}", deposit.name));
            let amount = this.size.of([action.parameter("amount", this.amount)]);
            let work = amount.clone() * source.income.recip();
            if source.is_built {
                action.requires(this.need(&Need::Kind(source.kind)));
            }
            action.requires((this.work.clone() + GRACE).at_least(work.clone()));
            action.causes(this.work.clone().decrease(work));
            action.causes(this.stock[resource].clone().increase(amount));
            action
        });
        Step { action, arguments: vec![self.amount(amount)] }
    }

    /// Its one argument is a [lane](Self::lane).
    pub fn purchase(&mut self, step: &schedule::Step, figures: &Figures) -> ActionId {
        let &schedule::Step { item, count, maker, makers, .. } = step;
        let ticks = step.end - step.start;
        self.action(Purpose::Buy { item, count, maker, makers, ticks }, figures, |this| {
            let batch = if count > 1 { format!("{count}-") } else { String::new() };
            let mut action = Action::new(format!("make-{batch}{}", item.name(this.rules)));
            action.parameter("lane", this.lane);
            action.lasts(duration(ticks));
            for (stock, cost) in this.stock.iter().zip(figures.cost(step)).filter(|it| it.1 > 0.0) {
                action.requires(stock.clone().at_least(cost - GRACE)).causes(stock.clone().decrease(cost));
            }
            let made = f64::from(litter(this.rules, item, count));
            let conditions = match item {
                Item::Kind(kind) => this.to_make(kind, made, &figures.rules),
                Item::Upgrade(upgrade) => this.to_research(upgrade),
            };
            action.requires(Condition::All(conditions));
            action.causes(this.counts[&item].begun.clone().increase(made));
            this.occupy(&mut action, step);
            this.yields(&mut action, item, count);
            action
        })
    }

    pub fn lane(&mut self, index: usize) -> ObjectId {
        while self.lanes.len() <= index {
            self.lanes.push(self.builder.add_object(&format!("lane{}", self.lanes.len() + 1), self.lane));
        }
        self.lanes[index]
    }

    /// The action for `purpose` under these `figures`, which is written when it is first asked for.
    fn action(&mut self, purpose: Purpose, figures: &Figures, write: impl Fn(&Self) -> Action) -> ActionId {
        let key = (purpose, figures.upgrades.clone());
        if let Some(&action) = self.actions.get(&key) {
            return action;
        }
        let mut action = write(self);
        action.requires(self.paused.clone());
        for &upgrade in &figures.upgrades {
            action.requires(self.need(&Need::Upgrade(upgrade)));
        }
        *self.actions.entry(key).or_insert(self.builder.add_action(action))
    }

    fn amount(&mut self, size: u32) -> ObjectId {
        *self.amounts.entry(size).or_insert_with(|| {
            let object = self.builder.add_object(&format!("n{size}"), self.amount);
            self.builder.set_value(self.size.of([object]), size.into());
            object
        })
    }

    fn occupy(&self, action: &mut Action, step: &schedule::Step) {
        let (Counts { have, begun, idle }, crew) =
            (&self.counts[&Item::Kind(step.maker)], f64::from(step.makers));
        action.requires(idle.clone().at_least(crew));
        match fate(self.rules, step.item) {
            MakerFate::Freed => {}
            MakerFate::UsedUp => {
                for count in [have, begun, idle] {
                    action.causes(count.clone().decrease(1.0));
                }
            }
            _ => _ = action.causes(idle.clone().decrease(crew)).causes_at_end(idle.clone().increase(crew)),
        }
    }

    fn yields(&self, action: &mut Action, item: Item, count: u32) {
        let (Counts { have, idle, .. }, made) =
            (&self.counts[&item], f64::from(litter(self.rules, item, count)));
        action.causes_at_end(have.clone().increase(made)).causes_at_end(idle.clone().increase(made));
    }

    /// The needs, the limit and the room for `made` more of a kind.
    fn to_make(&self, id: KindId, made: f64, rules: &Rules) -> Vec<Condition> {
        let kind = rules.kind(id);
        let needs = kind.needs.iter().map(|&need| self.need(&Need::Kind(need)));
        let mut conditions: Vec<_> = needs.chain(kind.requires.iter().map(|need| self.need(need))).collect();
        if let Some(limit) = kind.limit {
            let begun = |id: KindId| self.count(Item::Kind(id), |it| &it.begun);
            let counted = limit.class.map_or_else(|| begun(id), |class| self.in_class(class, |it| &it.begun));
            let most = Expr::from(f64::from(limit.most));
            conditions.push(
                (counted + made).at_most(limit.for_each.into_iter().map(begun).fold(most, |a, b| a * b)),
            );
        }
        if kind.population > 0 {
            let used = self.sum(rules, |it| &it.begun, |kind| kind.population.into());
            let housing = self.sum(rules, |it| &it.have, |kind| kind.housing.into());
            let housing = self.rules.kinds.iter().any(|kind| kind.housing > 0).then_some(housing);
            let rooms = housing.into_iter().chain(rules.population_cap.map(|cap| f64::from(cap).into()));
            conditions
                .extend(rooms.map(|room| (used.clone() + made * f64::from(kind.population)).at_most(room)));
        }
        conditions
    }

    fn to_research(&self, id: UpgradeId) -> Vec<Condition> {
        let upgrade = self.rules.upgrade(id);
        let needs = upgrade.needs.iter().copied().map(Need::Upgrade).chain(upgrade.requires.iter().cloned());
        let is_new = self.count(Item::Upgrade(id), |it| &it.begun).at_most(0.0);
        needs.map(|need| self.need(&need)).chain([is_new]).collect()
    }

    fn need(&self, need: &Need) -> Condition {
        match need {
            &Need::Kind(kind) => self.have(Item::Kind(kind)).at_least(1.0),
            &Need::Upgrade(upgrade) => self.have(Item::Upgrade(upgrade)).at_least(1.0),
            &Need::Without(upgrade) => self.have(Item::Upgrade(upgrade)).at_most(0.0),
            &Need::Count { class, count } => self.in_class(class, |it| &it.have).at_least(f64::from(count)),
            Need::Any(needs) => Condition::Any(needs.iter().map(|need| self.need(need)).collect()),
            Need::All(needs) => Condition::All(needs.iter().map(|need| self.need(need)).collect()),
            // What cannot be stated is never met, so that no plan passes unchecked.
            _ => Condition::Any(Vec::new()),
        }
    }

    fn have(&self, item: Item) -> Expr {
        self.count(item, |it| &it.have)
    }

    fn count(&self, item: Item, which: fn(&Counts) -> &Fluent) -> Expr {
        self.counts.get(&item).map_or(0.0.into(), |counts| which(counts).clone().into())
    }

    fn in_class(&self, class: ClassId, which: fn(&Counts) -> &Fluent) -> Expr {
        self.sum(self.rules, which, |kind| kind.is(class).into())
    }

    /// The sum over the kinds of a count times a weight.
    fn sum(&self, rules: &Rules, which: fn(&Counts) -> &Fluent, weight: impl Fn(&Kind) -> f64) -> Expr {
        let terms = rules.all_kinds().filter_map(|(id, kind)| {
            let count = Expr::from(which(self.counts.get(&Item::Kind(id))?).clone());
            let weight = weight(kind);
            (weight != 0.0).then(|| if weight == 1.0 { count } else { count * weight })
        });
        terms.reduce(|sum, term| sum + term).unwrap_or(0.0.into())
    }
}
