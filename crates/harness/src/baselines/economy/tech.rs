//! The next thing to buy on the way to a kind or an upgrade.

use fieldcraft_game::{Holdings, KindId, Need, Task, Tick, UpgradeId};
use serde::{Deserialize, Serialize};

use crate::baselines::pick::least;
use crate::baselines::turn::Turn;

/// How many items one question may look at, so that a tangled tree costs little.
const MOST_VISITS: u32 = 400;

/// Something that can be bought.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Item {
    Kind(KindId),
    Upgrade(UpgradeId),
}

impl Item {
    /// What `task` buys, and how many.
    pub fn ordered_by(task: &Task) -> Option<(Self, u32)> {
        match *task {
            Task::Build { kind, .. } | Task::Train { kind } => Some((Self::Kind(kind), 1)),
            Task::TrainMany { kind, count } => Some((Self::Kind(kind), count)),
            Task::Research { upgrade } => Some((Self::Upgrade(upgrade), 1)),
            _ => None,
        }
    }

    pub fn cost<'a>(self, turn: &Turn<'a>) -> &'a [u32] {
        match self {
            Self::Kind(kind) => &turn.rules.kind(kind).cost,
            Self::Upgrade(upgrade) => &turn.rules.upgrade(upgrade).cost,
        }
    }
}

/// Where the way to something stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Next {
    Done,
    Buy(Item),
    /// All that it lacks is under way.
    Wait,
    Never,
}

pub(super) struct Tech<'a> {
    turn: &'a Turn<'a>,
    holdings: &'a Holdings,
    paused: &'a [(Item, Tick)],
    /// The items that wait on the one in hand.
    path: Vec<Item>,
    visits: u32,
}

impl<'a> Tech<'a> {
    pub fn new(turn: &'a Turn<'a>, holdings: &'a Holdings, paused: &'a [(Item, Tick)]) -> Self {
        Self { turn, holdings, paused, path: Vec::new(), visits: 0 }
    }

    /// The next step towards one more `item`, which is to buy it if nothing is lacking.
    pub fn towards(&mut self, item: Item) -> Next {
        self.visits += 1;
        if self.visits > MOST_VISITS || self.path.contains(&item) || self.paused.iter().any(|it| it.0 == item)
        {
            return Next::Never;
        }
        let (rules, roles) = (self.turn.rules, self.turn.roles);
        let one_of = |kinds: &mut dyn Iterator<Item = KindId>| Need::Any(kinds.map(Need::Kind).collect());
        let (mut needs, required) = match item {
            Item::Kind(id) if roles.tier[id.0] == u32::MAX || self.holdings.left_of_limit(rules, id) == 0 => {
                return Next::Never;
            }
            Item::Kind(id) => {
                let kind = rules.kind(id);
                let mut needs: Vec<_> = kind.needs.iter().copied().map(Need::Kind).collect();
                let neighbours = kind
                    .site
                    .beside
                    .iter()
                    .filter(|it| it.kinds.iter().all(|it| roles.tier[it.0] < u32::MAX));
                needs.extend(neighbours.map(|spacing| one_of(&mut spacing.kinds.iter().copied())));
                needs.push(one_of(&mut kind.made_by.iter().copied()));
                (needs, &kind.requires)
            }
            Item::Upgrade(id) if self.holdings.has_researched(id) => return Next::Done,
            Item::Upgrade(upgrade)
                if self.turn.tasks.values().any(|it| it.0 == Task::Research { upgrade }) =>
            {
                return Next::Wait;
            }
            Item::Upgrade(id) => {
                let mut needs: Vec<_> = rules.upgrade(id).needs.iter().copied().map(Need::Upgrade).collect();
                needs.push(one_of(&mut rules.upgrade(id).researchers()));
                (needs, &rules.upgrade(id).requires)
            }
        };
        needs.splice(..0, required.iter().cloned());
        self.path.push(item);
        let next = self.meet(&Need::All(needs));
        self.path.pop();
        if next == Next::Done { Next::Buy(item) } else { next }
    }

    fn meet(&mut self, need: &Need) -> Next {
        if self.holdings.meets(need) {
            return Next::Done;
        }
        let (rules, roles) = (self.turn.rules, self.turn.roles);
        match *need {
            Need::Kind(kind) if self.holdings.begun(kind) > 0 => Next::Wait,
            Need::Kind(kind) => self.towards(Item::Kind(kind)),
            Need::Upgrade(upgrade) => self.towards(Item::Upgrade(upgrade)),
            Need::Count { class, count } if self.holdings.begun_in(class) >= count => Next::Wait,
            Need::Count { class, .. } => {
                let members = roles.makeable.iter().copied().filter(|&kind| rules.kind(kind).is(class));
                let steps: Vec<_> =
                    members.map(|kind| (Some(kind), self.towards(Item::Kind(kind)))).collect();
                self.easiest(steps)
            }
            Need::Any(ref needs) => {
                let goal = |need: &Need| if let Need::Kind(kind) = need { Some(*kind) } else { None };
                let steps: Vec<_> = needs.iter().map(|need| (goal(need), self.meet(need))).collect();
                if steps.iter().any(|step| step.1 == Next::Wait) { Next::Wait } else { self.easiest(steps) }
            }
            Need::All(ref needs) => {
                let steps: Vec<_> = needs.iter().map(|need| self.meet(need)).collect();
                let purchase = steps.iter().copied().find(|step| matches!(step, Next::Buy(_)));
                if steps.contains(&Next::Never) { Next::Never } else { purchase.unwrap_or(Next::Wait) }
            }
            _ => Next::Never,
        }
    }

    /// The cheapest of the steps towards some alternatives. A kind that it has none of is likelier to be of use.
    fn easiest(&self, steps: Vec<(Option<KindId>, Next)>) -> Next {
        let price = |item: Item| self.turn.roles.price(item.cost(self.turn));
        let best = least(steps, |&(goal, step)| match (goal, step) {
            (Some(kind), Next::Buy(item)) if item == Item::Kind(kind) => {
                price(item) * (1.0 + f64::from(self.holdings.begun(kind)) / 2.0)
            }
            (_, Next::Buy(item)) => 1e12 + price(item),
            (_, Next::Wait) => 1e11,
            _ => f64::MAX,
        });
        best.map_or(Next::Never, |(_, step)| step)
    }
}
