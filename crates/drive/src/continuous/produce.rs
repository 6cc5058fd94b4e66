//! Training and research, and the stock and room that everything made must be paid for with.

use fieldcraft_game::{
    Action, Failure, Holdings, KindId, MakerFate, Observation, Rules, Status, Task, Unit, UpgradeId,
};

use super::agent::{Agent, Wish};
use super::is_doing;
use super::scene::Scene;

/// What is left after this tick's steps so far.
pub(super) struct Purse {
    stock: Vec<u32>,
    room_taken: u32,
    /// Once anything has been begun in this tick.
    holdings: Option<Holdings>,
    research: Vec<UpgradeId>,
}

impl Purse {
    pub fn new(stock: &[u32]) -> Self {
        Self { stock: stock.to_vec(), room_taken: 0, holdings: None, research: Vec::new() }
    }

    /// Takes `count` times `cost` out of the stock, if it is there.
    fn pay(&mut self, cost: &[u32], count: u32) -> bool {
        let due = |amount: &u32| u64::from(*amount) * u64::from(count);
        let held = |resource: usize| self.stock.get(resource).map_or(0, |&held| u64::from(held));
        let can_pay = cost.iter().enumerate().all(|(resource, amount)| due(amount) <= held(resource));
        if can_pay {
            self.stock.iter_mut().zip(cost).for_each(|(held, amount)| *held -= amount * count);
        }
        can_pay
    }

    /// Whether unit `index` may make `count` of `kind`, given stock and room.
    pub fn may_make(&self, index: usize, kind: KindId, count: u32, scene: &Scene) -> bool {
        let (rules, holdings) = (scene.rules, self.holdings.as_ref().unwrap_or_else(|| scene.holdings()));
        rules.kinds.get(kind.0).is_some_and(|made| {
            made.made_by.contains(&scene.units[index].kind)
                && holdings.may_make(rules, kind)
                && holdings.left_of_limit(rules, kind)
                    >= count.saturating_mul(made.siblings.saturating_add(1))
        })
    }

    /// Does `action`, which makes `count` of `kind`, if there is stock and room for them, and otherwise waits.
    pub fn buy(
        &mut self,
        agent: &mut Agent,
        kind: KindId,
        count: u32,
        action: Action,
        scene: &Scene,
    ) -> Wish {
        let (rules, made) = (scene.rules, scene.rules.kind(kind));
        let given_back = if made.maker == MakerFate::UsedUp { scene.kind(agent.index).population } else { 0 };
        let born = count.saturating_mul(made.siblings.saturating_add(1));
        let room = made.population.saturating_mul(born).saturating_sub(given_back);
        let population = scene.seen.population.or_else(|| scene.holdings().population(rules));
        if population.is_some_and(|it| it.free().saturating_sub(self.room_taken) < room) {
            return agent.wait(Failure::NoRoom, scene);
        }
        if !self.pay(&made.cost, count) {
            return agent.wait(Failure::CannotPay, scene);
        }
        self.room_taken = self.room_taken.saturating_add(made.population.saturating_mul(born));
        self.holdings.get_or_insert_with(|| scene.holdings().clone()).begin(rules, kind, count);
        agent.progress.paid = true;
        Wish::Do(action)
    }

    pub fn train(&mut self, agent: &mut Agent, kind: KindId, count: u32, scene: &Scene) -> Wish {
        let (index, maker) = (agent.index, scene.units[agent.index].kind);
        if !self.may_make(index, kind, count, scene)
            || (!scene.rules.kind(kind).is_mobile() && (count > 1 || scene.kind(index).is_mobile()))
            || !(1..=scene.rules.most_in_one_order(maker, kind)).contains(&count)
            || (count > 1 && scene.rules.kind(kind).maker == MakerFate::UsedUp)
        {
            return agent.fail(Failure::NotAllowed);
        }
        let action =
            if count == 1 { Action::Produce { kind, at: None } } else { Action::ProduceMany { kind, count } };
        self.buy(agent, kind, count, action, scene)
    }

    pub fn research(&mut self, agent: &mut Agent, upgrade: UpgradeId, scene: &Scene) -> Wish {
        if scene.seen.upgrades.contains(&upgrade) {
            return agent.finish();
        }
        let own = || scene.units.iter().filter(|unit| unit.owner == Some(scene.player));
        let under_way = own().filter_map(|unit| match unit.activity.as_ref()?.action {
            Action::Research { upgrade } => Some(upgrade),
            _ => None,
        });
        // What is under way cannot be begun again, and shuts out its alternatives already.
        let begun: Vec<_> =
            under_way.chain(self.research.iter().chain(&scene.seen.upgrades).copied()).collect();
        let mut foreseen = Holdings::new(scene.rules, &begun);
        own().filter(|unit| !unit.unfinished).for_each(|unit| foreseen.add(scene.rules, unit.kind));
        let wanted = scene.rules.upgrades.get(upgrade.0).filter(|wanted| {
            wanted.researchers().any(|kind| kind == scene.units[agent.index].kind)
                && scene.holdings().may_research(scene.rules, upgrade)
                && foreseen.may_research(scene.rules, upgrade)
        });
        let Some(wanted) = wanted else { return agent.fail(Failure::NotAllowed) };
        if !self.pay(&wanted.cost, 1) {
            return agent.wait(Failure::CannotPay, scene);
        }
        self.research.push(upgrade);
        agent.progress.paid = true;
        Wish::Do(Action::Research { upgrade })
    }
}

/// Whether `unit` is in the middle of something that no step can interrupt.
pub(super) fn is_occupied(unit: &Unit) -> bool {
    let is_committed = |action: &Action| {
        matches!(
            action,
            Action::Produce { .. }
                | Action::ProduceMany { .. }
                | Action::Research { .. }
                | Action::SwitchMode { .. }
        )
    };
    unit.absent || unit.unfinished || is_doing(unit, is_committed)
}

/// Whether `agent`, which is no more, has turned into what it paid for.
pub(super) fn is_used_up(agent: &Agent, rules: &Rules) -> bool {
    let Some(Task::Build { kind, .. } | Task::Train { kind }) = agent.task else { return false };
    agent.progress.paid && rules.kind(kind).maker == MakerFate::UsedUp
}

/// How the task of `agent` stands once it is paid for. A builder's site is noted when it is first seen.
pub(super) fn status_when_paid(agent: &mut Agent, maker: &Unit, rules: &Rules, seen: &Observation) -> Status {
    if is_occupied(maker) {
        return Status::Paid;
    }
    let Some(Task::Build { kind, site }) = agent.task else { return Status::Done };
    let is_it = |unit: &&Unit| {
        (unit.kind, unit.owner) == (kind, maker.owner)
            && unit.position.distance(site) <= rules.kind(kind).footprint.radius()
    };
    let nearness = |unit: &Unit| unit.position.distance(site);
    let building = match agent.progress.site {
        Some(id) => seen.unit(id).filter(|unit| unit.owner == maker.owner),
        None => seen.units.iter().filter(is_it).min_by(|a, b| nearness(a).total_cmp(&nearness(b))),
    };
    let Some(building) = building else { return Status::Failed(Failure::TargetLost) };
    agent.progress.site = Some(building.id);
    if building.unfinished && rules.kind(kind).maker == MakerFate::Busy { Status::Paid } else { Status::Done }
}
