//! What we have, and a quick guess at what more something would take. The guess prices choices; the planner finds the way.

use fieldcraft_game::{Holdings, KindId, Need, Rules};
use fieldcraft_schedule::Item;

use super::jobs::Jobs;
use crate::pick::least;
use crate::world::roles::is_gatherer;
use crate::world::situation::Situation;

/// No way to anything is longer than this, or tries more things.
const LONGEST_WAY: usize = 24;
const MOST_TRIES: u32 = 200;
/// No goal asks for more, so a larger litter need not be counted in full.
pub(super) const MOST_COUNTED: u32 = 10_000;

/// What we will have once all that is under way has finished.
#[derive(Clone)]
pub(super) struct Tech<'a> {
    rules: &'a Rules,
    pub holdings: Holdings,
    /// What cannot be made for now, whatever the rules say.
    barred: &'a [Item],
}

impl<'a> Tech<'a> {
    pub fn new(situation: &Situation<'a>, jobs: &Jobs, barred: &'a [Item]) -> Self {
        let rules = situation.own_rules;
        let mut tech =
            Self { rules, holdings: Holdings::new(rules, &situation.observation.upgrades), barred };
        situation.own_where(|_| true).for_each(|unit| tech.add(Item::Kind(unit.kind), 1));
        for work in jobs.under_way(situation) {
            tech.add(work.item, work.count.saturating_mul(work.item.litter(rules)));
        }
        tech
    }

    /// That of a player with one of each depot and gatherer, and nothing else.
    pub fn basics(rules: &'a Rules) -> Self {
        let mut tech = Self { rules, holdings: Holdings::new(rules, &[]), barred: &[] };
        let given = rules.all_kinds().filter(|(_, kind)| kind.depot || is_gatherer(kind));
        given.for_each(|(id, _)| tech.add(Item::Kind(id), 1));
        tech
    }

    pub fn add(&mut self, item: Item, count: u32) {
        match item {
            Item::Kind(kind) => {
                (0..count.min(MOST_COUNTED)).for_each(|_| self.holdings.add(self.rules, kind))
            }
            Item::Upgrade(upgrade) => self.holdings.research(upgrade),
        }
    }

    pub fn count(&self, item: Item) -> u32 {
        match item {
            Item::Kind(kind) => self.holdings.finished(kind),
            Item::Upgrade(upgrade) => self.holdings.has_researched(upgrade).into(),
        }
    }

    pub fn is_barred(&self, item: Item) -> bool {
        self.barred.contains(&item)
    }

    /// The room that is left under the cap, whatever houses there are.
    pub fn room_left(&self) -> f64 {
        let used = self.holdings.population(self.rules).map_or(0, |population| population.used);
        self.rules.population_cap.map_or(f64::INFINITY, |cap| cap.saturating_sub(used).into())
    }

    /// Whether one more could be begun with nothing else made first.
    pub fn is_open(&self, item: Item) -> bool {
        self.missing(item).is_some_and(|missing| missing.is_empty())
    }

    /// What must be made before one more `item` can be, in order. `None` if it never can.
    pub fn missing(&self, item: Item) -> Option<Vec<Item>> {
        let mut way = Way { tech: self.clone(), open: Vec::new(), found: Vec::new(), tries: 0 };
        way.make(item)?;
        way.found.pop();
        Some(way.found)
    }
}

/// What a player who has `have` must make before one more `item`, in order.
pub(crate) fn way_to(rules: &Rules, have: &[(Item, u32)], item: Item) -> Option<Vec<Item>> {
    let mut tech = Tech { rules, holdings: Holdings::new(rules, &[]), barred: &[] };
    have.iter().for_each(|&(had, count)| tech.add(had, count));
    tech.missing(item)
}

struct Way<'a> {
    tech: Tech<'a>,
    /// What is waiting for something else to be made.
    open: Vec<Item>,
    found: Vec<Item>,
    tries: u32,
}

impl Way<'_> {
    fn make(&mut self, item: Item) -> Option<()> {
        let (rules, holdings) = (self.tech.rules, &self.tech.holdings);
        let is_left = match item {
            Item::Kind(kind) => holdings.left_of_limit(rules, kind) > 0,
            Item::Upgrade(upgrade) => !holdings.has_researched(upgrade),
        };
        self.tries += 1;
        let is_lost = self.found.len() + self.open.len() > LONGEST_WAY || self.tries > MOST_TRIES;
        if !is_left || is_lost || self.tech.is_barred(item) || self.open.contains(&item) {
            return None;
        }
        let makers = Need::Any(item.makers(rules).into_iter().map(Need::Kind).collect());
        self.open.push(item);
        let is_ready = item.needs(rules).iter().chain([&makers]).try_for_each(|need| self.meet(need));
        self.open.pop();
        is_ready?;
        self.tech.add(item, 1);
        self.found.push(item);
        Some(())
    }

    fn meet(&mut self, need: &Need) -> Option<()> {
        let rules = self.tech.rules;
        while !self.tech.holdings.meets(need) {
            match need {
                Need::Kind(kind) => self.make(Item::Kind(*kind))?,
                Need::Upgrade(upgrade) => self.make(Item::Upgrade(*upgrade))?,
                Need::All(needs) => {
                    needs.iter().try_for_each(|need| self.meet(need))?;
                    return self.tech.holdings.meets(need).then_some(());
                }
                Need::Any(needs) => {
                    self.first_of(needs.iter().collect(), |it| price(it, rules), |way, it| way.meet(it))?
                }
                Need::Count { class, .. } => {
                    let members =
                        rules.all_kinds().filter(|(_, kind)| kind.is(*class) && !kind.made_by.is_empty());
                    let members: Vec<KindId> = members.map(|(id, _)| id).collect();
                    self.first_of(
                        members,
                        |&it| Item::Kind(it).price(rules),
                        |way, it| way.make(Item::Kind(it)),
                    )?
                }
                _ => return None,
            }
        }
        Some(())
    }

    /// Takes the cheapest of some `choices` that works.
    fn first_of<T>(
        &mut self,
        mut choices: Vec<T>,
        price: impl Fn(&T) -> f64,
        take: impl Fn(&mut Self, T) -> Option<()>,
    ) -> Option<()> {
        while let Some(index) = least(0..choices.len(), |&index| price(&choices[index])) {
            let (tech, found) = (self.tech.clone(), self.found.len());
            if take(self, choices.remove(index)).is_some() {
                return Some(());
            }
            self.tech = tech;
            self.found.truncate(found);
        }
        None
    }
}

fn price(need: &Need, rules: &Rules) -> f64 {
    match *need {
        Need::Kind(kind) => Item::Kind(kind).price(rules),
        Need::Upgrade(upgrade) => Item::Upgrade(upgrade).price(rules),
        _ => 0.0,
    }
}
