//! What can ever be had from a start, and what stands in the way of the rest.

use std::collections::BTreeSet;

use fieldcraft_game::{KindId, Need, Rules, Stat, UpgradeId};
use fieldcraft_schedule::{Item, State};

pub(crate) struct Reach<'a> {
    rules: &'a Rules,
    state: State,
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
        let mut reach = Self { rules, state: state.clone(), items: items.collect(), yielded };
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

    /// The most of a `kind` that there can be at one time, whatever room they take.
    fn most(&self, id: KindId) -> u32 {
        let (kind, item) = (self.rules.kind(id), Item::Kind(id));
        let had =
            self.state.have.iter().filter(|had| had.0 == item).map(|had| had.1).fold(0, u32::saturating_add);
        let limit = kind.limit.filter(|limit| limit.for_each.is_none());
        if kind.made_by.is_empty() { had } else { limit.map_or(u32::MAX, |limit| limit.most.max(had)) }
    }

    /// The most room for population that there can be.
    pub fn room(&self) -> u32 {
        let rules = self.rules;
        let grows = rules.upgrades.iter().flat_map(|it| &it.changes).any(|it| it.stat == Stat::Housing);
        let houses = self.kinds().filter(|&id| rules.kind(id).housing > 0);
        let housed = houses.map(|id| self.most(id).saturating_mul(rules.kind(id).housing));
        let is_unbounded = grows || rules.kinds.iter().all(|kind| kind.housing == 0);
        let room = if is_unbounded { u32::MAX } else { housed.fold(0, u32::saturating_add) };
        room.min(rules.population_cap.unwrap_or(u32::MAX))
    }

    /// What must stand by the site of `item`. What nothing makes is taken to be on the map.
    fn neighbour_needed(&self, item: Item) -> Option<Need> {
        let Item::Kind(id) = item else { return None };
        let kinds = &self.rules.kind(id).site.beside.as_ref()?.kinds;
        let are_made = kinds.iter().all(|&it| !self.rules.kind(it).made_by.is_empty());
        are_made.then(|| Need::Any(kinds.iter().copied().map(Need::Kind).collect()))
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
        let maker = Need::Any(makers.into_iter().map(Need::Kind).collect());
        let mut needs = item.needs(rules).into_iter().chain([maker]).chain(self.neighbour_needed(item));
        let is_dear = |(resource, &due): (usize, &u32)| {
            !self.yielded[resource] && due > self.state.stock.get(resource).copied().unwrap_or(0)
        };
        let own = || {
            let Item::Kind(id) = item else { return None };
            let kind = rules.kind(id);
            let is_too_large = kind.population > kind.housing && kind.population > self.room();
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
                let members = self.kinds().filter(|&id| self.rules.kind(id).is(*class));
                members.map(|id| self.most(id)).fold(0, u32::saturating_add) >= *count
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
