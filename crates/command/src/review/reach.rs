//! What can ever be had from a start, and what stands in the way of the rest.

use std::collections::BTreeSet;

use fieldcraft_game::{KindId, Need, Rules, UpgradeId};
use fieldcraft_schedule::{Item, State};

pub(super) struct Reach<'a> {
    rules: &'a Rules,
    stock: Vec<u32>,
    /// What is given, lies on the map, or can be made.
    items: BTreeSet<Item>,
    /// By resource, whether those bring it in.
    yielded: Vec<bool>,
}

impl<'a> Reach<'a> {
    pub fn new(rules: &'a Rules, state: &State) -> Self {
        let wild = rules.all_kinds().filter(|(_, kind)| kind.deposit.is_some() && kind.made_by.is_empty());
        let items = state
            .have
            .iter()
            .filter(|had| had.1 > 0)
            .map(|had| had.0)
            .chain(wild.map(|(id, _)| Item::Kind(id)));
        let yielded = vec![false; rules.resources.len()];
        let mut reach = Self { rules, stock: state.stock.clone(), items: items.collect(), yielded };
        let kinds = (0..rules.kinds.len()).map(|id| Item::Kind(KindId(id)));
        let mut rest: Vec<Item> =
            kinds.chain((0..rules.upgrades.len()).map(|id| Item::Upgrade(UpgradeId(id)))).collect();
        loop {
            for resource in 0..reach.yielded.len() {
                reach.yielded[resource] = reach.yielded[resource] || reach.brings_in(resource);
            }
            let count = rest.len();
            rest.retain(|&item| {
                let is_open = reach.hindrance(item).is_none();
                reach.items.extend(is_open.then_some(item));
                !is_open
            });
            if rest.len() == count {
                return reach;
            }
        }
    }

    pub fn has(&self, item: Item) -> bool {
        self.items.contains(&item)
    }

    pub fn yields(&self, resource: usize) -> bool {
        self.yielded[resource]
    }

    /// Why no `item` can ever be made, if none can.
    pub fn obstacle(&self, item: Item) -> Option<String> {
        let rules = self.rules;
        Some(match self.hindrance(item)? {
            Hindrance::NotMade => "nothing makes it".into(),
            Hindrance::Need(need) => format!("it needs {}, which can never be had", self.words_for(&need)),
            Hindrance::Resource(resource) => {
                format!("it costs {}, which nothing brings in", rules.resources[resource])
            }
            Hindrance::Limit => "its limit is 0".into(),
            Hindrance::Room => "it takes more room than there can ever be".into(),
        })
    }

    fn kinds(&self) -> impl Iterator<Item = KindId> + Clone {
        self.items.iter().filter_map(|&item| if let Item::Kind(kind) = item { Some(kind) } else { None })
    }

    fn brings_in(&self, resource: usize) -> bool {
        let rules = self.rules;
        let has_depot = self.kinds().any(|id| rules.kind(id).accepts(resource));
        let deposits = self
            .kinds()
            .filter(|&id| rules.kind(id).deposit.as_ref().is_some_and(|it| it.resource == resource));
        let deposits: Vec<KindId> = deposits.collect();
        self.kinds().any(|id| {
            let kind = rules.kind(id);
            let delivers = kind.gathering.as_ref().is_some_and(|it| it.straight_to_stock || has_depot);
            kind.income.get(resource).is_some_and(|&income| income > 0.0)
                || delivers && deposits.iter().any(|&deposit| rules.gather_rate(id, deposit) > 0.0)
        })
    }

    fn hindrance(&self, item: Item) -> Option<Hindrance> {
        let (rules, makers) = (self.rules, item.makers(self.rules));
        if makers.is_empty() {
            return Some(Hindrance::NotMade);
        }
        let mut needs =
            item.needs(rules).into_iter().chain([Need::Any(makers.into_iter().map(Need::Kind).collect())]);
        let is_dear = |(resource, &due): (usize, &u32)| {
            !self.yielded[resource] && due > self.stock.get(resource).copied().unwrap_or(0)
        };
        let own = || {
            let Item::Kind(id) = item else { return None };
            let kind = rules.kind(id);
            let is_too_large = rules.population_cap.is_some_and(|cap| kind.population > cap);
            kind.limit
                .filter(|limit| limit.most == 0)
                .map(|_| Hindrance::Limit)
                .or(is_too_large.then_some(Hindrance::Room))
        };
        (needs.find(|need| !self.can_meet(need)).map(Hindrance::Need))
            .or_else(|| item.cost(rules).iter().enumerate().position(is_dear).map(Hindrance::Resource))
            .or_else(own)
    }

    fn can_meet(&self, need: &Need) -> bool {
        match need {
            Need::Kind(kind) => self.has(Item::Kind(*kind)),
            Need::Upgrade(upgrade) => self.has(Item::Upgrade(*upgrade)),
            Need::Count { class, count } => {
                *count == 0 || self.kinds().any(|id| self.rules.kind(id).is(*class))
            }
            Need::Any(needs) => needs.iter().any(|need| self.can_meet(need)),
            Need::All(needs) => needs.iter().all(|need| self.can_meet(need)),
            _ => true,
        }
    }

    /// Names the part of `need` that cannot be met.
    fn words_for(&self, need: &Need) -> String {
        let unmet = |needs: &[Need], joint: &str| {
            needs
                .iter()
                .filter(|need| !self.can_meet(need))
                .map(|need| self.words_for(need))
                .collect::<Vec<_>>()
                .join(joint)
        };
        match need {
            Need::Kind(kind) => self.rules.kind(*kind).name.clone(),
            Need::Upgrade(upgrade) => self.rules.upgrade(*upgrade).name.clone(),
            Need::Count { class, count } => format!("{count} of the class {}", self.rules.classes[class.0]),
            Need::Any(needs) if !needs.is_empty() => unmet(needs, " or "),
            Need::All(needs) => unmet(needs, " and "),
            _ => "one of an empty list".into(),
        }
    }
}

enum Hindrance {
    NotMade,
    Need(Need),
    Resource(usize),
    Limit,
    Room,
}
