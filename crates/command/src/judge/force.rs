//! One side of a fight, as so many of each kind.

use fieldcraft_game::{Kind, KindId, Rules, Skills, Unit};

use super::forecast::{Block, Forecast, OPEN_GROUND};
use crate::doctrine::ForecastSettings;
use crate::world::roles::worth;
use crate::world::situation::Situation;

/// Those who fight or heal, armed buildings among them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Force {
    blocks: Vec<Block>,
}

impl Force {
    pub fn of<'a>(rules: &Rules, units: impl IntoIterator<Item = &'a Unit>) -> Self {
        let mut force = Self::default();
        for unit in units {
            let kind = rules.kind(unit.kind);
            if !unit.unfinished && (kind.weapons_in(unit.mode).next().is_some() || kind.healing.is_some()) {
                let count = f64::from(unit.hit_points) / f64::from(kind.hit_points.max(1));
                force.add_block(Block {
                    kind: unit.kind,
                    mode: unit.mode,
                    count,
                    heads: 1.0,
                    firepower: 1.0,
                });
            }
        }
        force
    }

    /// An armed building whose garrison multiplies its `firepower`. Only a `share` of its hit points counts.
    pub fn of_fort(rules: &Rules, fort: &Unit, firepower: f64, share: f64) -> Self {
        let mut force = Self::of(rules, [fort]);
        force.blocks.iter_mut().for_each(|block| block.firepower = firepower);
        force.frail(share)
    }

    /// The same force, firing as hard, with a `share` of its hit points.
    pub fn frail(mut self, share: f64) -> Self {
        self.blocks.iter_mut().for_each(|block| block.count *= share);
        self
    }

    /// Adds `count` fresh units.
    pub fn add(&mut self, kind: KindId, count: f64) {
        self.add_block(Block { kind, mode: None, count, heads: count, firepower: 1.0 });
    }

    fn add_block(&mut self, new: Block) {
        let is_like =
            |it: &&mut Block| (it.kind, it.mode, it.firepower) == (new.kind, new.mode, new.firepower);
        match self.blocks.iter_mut().find(is_like) {
            Some(block) => (block.count, block.heads) = (block.count + new.count, block.heads + new.heads),
            None if new.count > 0.0 => self.blocks.push(new),
            None => {}
        }
    }

    pub fn scaled(mut self, factor: f64) -> Self {
        self.blocks.iter_mut().for_each(|block| *block = block.scaled(factor));
        self
    }

    /// Adds `share` of every block of `other`.
    pub fn merge(&mut self, other: &Self, share: f64) {
        other.blocks.iter().for_each(|&block| self.add_block(block.scaled(share)));
    }

    pub fn with(mut self, other: &Self) -> Self {
        self.merge(other, 1.0);
        self
    }

    /// The same force in the mode in which it marches.
    pub fn packed(&self) -> Self {
        let mut packed = Self::default();
        self.blocks.iter().for_each(|&block| packed.add_block(Block { mode: None, ..block }));
        packed
    }

    /// How many of each kind there are. A kind may come twice.
    pub fn kinds(&self) -> impl Iterator<Item = (KindId, f64)> {
        self.blocks.iter().map(|block| (block.kind, block.count))
    }

    /// The hit points that it takes off `target` in a tick.
    pub fn damage_rate(&self, rules: &Rules, target: &Kind) -> f64 {
        let rate =
            |block: &Block| rules.best_weapon(rules.kind(block.kind), block.mode, target).map(|it| it.1);
        self.blocks.iter().map(|block| block.heads * rate(block).unwrap_or(0.0)).sum()
    }

    /// What it does to `target` in a tick by `rate`, which gives each kind's work and whether it must stand beside the
    /// target for that. Only so many find `places` there, and the best take them.
    pub fn crowded_rate(
        &self,
        places: f64,
        rate: impl Fn(KindId, Option<usize>) -> Option<(f64, bool)>,
    ) -> f64 {
        let mut rates: Vec<_> = self
            .blocks
            .iter()
            .filter_map(|block| Some((rate(block.kind, block.mode)?, block.heads)))
            .collect();
        rates.sort_by(|a, b| b.0.0.total_cmp(&a.0.0));
        let mut left = places;
        let work = |((rate, is_beside), heads): ((f64, bool), f64)| {
            let heads = if is_beside { heads.min(left) } else { heads };
            left -= if is_beside { heads } else { 0.0 };
            rate * heads
        };
        rates.into_iter().map(work).sum()
    }

    pub fn worth(&self, rules: &Rules) -> f64 {
        self.kinds().fold(0.0, |sum, (kind, count)| sum + count * worth(rules.kind(kind)))
    }

    /// How many times larger `enemy` would have to be for an even fight in the open; under 1 if we lose.
    pub fn odds(&self, enemy: &Self, situation: &Situation) -> f64 {
        self.odds_through(enemy, situation, OPEN_GROUND)
    }

    /// The odds when we come out of a passage `width` cells wide, and `enemy` waits in the open beyond.
    pub fn odds_through(&self, enemy: &Self, situation: &Situation, width: f64) -> f64 {
        let prior = situation.doctrine.forecast.prior_exchanges;
        let corrected = |&block: &Block| {
            let [done, taken] = situation.experience.exchanges.get(&block.kind).copied().unwrap_or_default();
            let correction = ((done + prior + f64::EPSILON) / (taken + prior + f64::EPSILON)).sqrt();
            block.scaled(correction)
        };
        Self { blocks: self.blocks.iter().map(corrected).collect() }.odds_on_paper(enemy, situation, width)
    }

    /// The same by the rules alone, with nothing that this game's fights have taught.
    pub fn odds_on_paper(&self, enemy: &Self, situation: &Situation, width: f64) -> f64 {
        let (rules, settings) = ([situation.own_rules, situation.rules], &situation.doctrine.forecast);
        Forecast { rules, skills: situation.skills, settings }.odds([&self.blocks, &enemy.blocks], width)
    }
}

/// The odds in the open of one kind against another, with as much spent on each as a dozen of the dearer cost.
pub(crate) fn odds_at_equal_cost(
    rules: &Rules,
    skills: Skills,
    settings: &ForecastSettings,
    kinds: [KindId; 2],
) -> f64 {
    let budget = 12.0 * worth(rules.kind(kinds[0])).max(worth(rules.kind(kinds[1])));
    let [ours, theirs] = kinds.map(|id| {
        let (mut force, kind) = (Force::default(), rules.kind(id));
        force.add(id, budget / worth(kind) * (1.0 + f64::from(kind.siblings)));
        force
    });
    Forecast { rules: [rules; 2], skills, settings }.odds([&ours.blocks, &theirs.blocks], OPEN_GROUND)
}
