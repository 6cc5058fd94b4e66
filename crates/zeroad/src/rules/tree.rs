//! What our player can make and research, by whom, and on what conditions.
//!
//! Invariant: a kind has makers, and a technology is an upgrade, only if orders can lead to it from the start.

use std::collections::BTreeSet;

use fieldcraft_game::{
    Change, KindId, Limit, Need, Scaling, Site, Spacing, Stat, Territory, Upgrade, UpgradeId,
};

use super::roster::Roster;
use super::{Draft, price, ticks};
use crate::catalogue::{CELL, Catalogue, Placement, Requirement, Technology, Template};

/// The most units in one batch. The engine has no limit of its own.
const LARGEST_BATCH: u32 = 20;
/// What is added to a limit to end it.
const NO_LIMIT: f64 = 1000.0;

pub(super) struct Tree<'a> {
    catalogue: &'a Catalogue,
    roster: &'a Roster,
    /// The kinds that we can come to own, capture aside.
    owned: BTreeSet<KindId>,
    /// Indexes into the catalogue's technologies. Their order is that of the upgrades.
    researchable: BTreeSet<usize>,
}

impl<'a> Tree<'a> {
    pub fn new(catalogue: &'a Catalogue, roster: &'a Roster) -> Self {
        let owned = catalogue.starting.iter().filter_map(|name| roster.find(name)).collect();
        let mut tree = Self { catalogue, roster, owned, researchable: BTreeSet::new() };
        while tree.grow() {}
        tree
    }

    /// Adds what one more step leads to, and says whether there was any.
    fn grow(&mut self) -> bool {
        let before = (self.owned.len(), self.researchable.len());
        let ranks = self.owned_templates().filter_map(|(_, it)| self.roster.find(it.promotion.as_ref()?));
        let products = self.roster.all().filter(|(_, it)| !self.makers(it).is_empty()).map(|(id, _)| id);
        let kinds: Vec<_> = ranks.chain(products).collect();
        self.owned.extend(kinds);
        for (index, technology) in self.catalogue.technologies.iter().enumerate() {
            if !self.researchers(technology).is_empty() && self.requirements(technology, None).is_some() {
                self.researchable.insert(index);
            }
        }
        before != (self.owned.len(), self.researchable.len())
    }

    /// Whether all of this kind that we own are built by our orders.
    pub fn builds(&self, kind: KindId) -> bool {
        let template = &self.roster.templates[kind.0];
        self.owned.contains(&kind)
            && template.motion.is_none()
            && !self.catalogue.starting.contains(&template.name)
    }

    fn owned_templates(&self) -> impl Iterator<Item = (KindId, &'a Template)> {
        self.owned.iter().map(|&id| (id, &self.roster.templates[id.0]))
    }

    fn technologies(&self) -> impl Iterator<Item = (UpgradeId, &'a Technology)> {
        let all = &self.catalogue.technologies;
        self.researchable.iter().enumerate().map(|(id, &index)| (UpgradeId(id), &all[index]))
    }

    fn makers(&self, product: &Template) -> Vec<KindId> {
        let locked = product.required_technology.as_ref().is_some_and(|name| self.needs_for(name).is_none());
        if locked || self.limit(product) == Some(0) {
            return Vec::new();
        }
        let placeable =
            product.placement.as_ref().is_some_and(|it| it.r#type == "land" && territory(it).is_some());
        // In the seam, a maker that moves builds and any other trains.
        let offers = |maker: &Template| match maker.motion {
            Some(_) => placeable && maker.builds.contains(&product.name),
            None => maker.trains.contains(&product.name),
        };
        self.owned_templates().filter(|(_, maker)| offers(maker)).map(|(id, _)| id).collect()
    }

    fn researchers(&self, technology: &Technology) -> Vec<KindId> {
        let offers = |it: &Template| it.motion.is_none() && it.researches.contains(&technology.name);
        self.owned_templates().filter(|(_, it)| offers(it)).map(|(id, _)| id).collect()
    }

    fn limit(&self, template: &Template) -> Option<u32> {
        self.catalogue.limits.get(template.category.as_ref()?).copied()
    }

    /// The upgrades of which any gives the technology called `name`.
    fn upgrades_giving(&self, name: &str) -> Vec<UpgradeId> {
        let gives = |it: &Technology| it.name == name || it.counts_as.iter().any(|other| other == name);
        self.technologies().filter(|(_, it)| gives(it)).map(|(id, _)| id).collect()
    }

    /// What it takes to have the technology called `name`; `None` if it cannot be had.
    fn needs_for(&self, name: &str) -> Option<Vec<Need>> {
        if self.catalogue.researched.iter().any(|done| done == name) {
            return Some(Vec::new());
        }
        any_of(self.upgrades_giving(name).into_iter().map(|id| vec![Need::Upgrade(id)]).collect())
    }

    /// What it takes to begin a technology; `None` if that cannot be. Counts of classes are left out without a `draft`.
    fn requirements(&self, technology: &Technology, draft: Option<&Draft>) -> Option<Vec<Need>> {
        let needs = |requirement: &Requirement| {
            let mut needs =
                requirement.techs.iter().map(|name| self.needs_for(name)).collect::<Option<Vec<_>>>()?;
            for wanted in &requirement.entities {
                self.owned_templates().find(|(_, it)| it.classes.contains(&wanted.class))?;
                if let Some(draft) = draft {
                    let class = draft.rules.classes.iter().position(|class| *class == wanted.class)?;
                    needs.push(vec![Need::Count {
                        class: fieldcraft_game::ClassId(class),
                        count: wanted.number,
                    }]);
                }
            }
            Some(needs.concat())
        };
        match technology.requirements.as_slice() {
            [] => Some(Vec::new()),
            alternatives => any_of(alternatives.iter().filter_map(needs).collect()),
        }
    }

    pub fn describe_making(&self, draft: &mut Draft) {
        draft.rules.upgrades = self.technologies().map(|(_, it)| self.upgrade(it, draft)).collect();
        for (id, template) in self.owned_templates() {
            let makers = self.makers(template);
            let Some(first) = makers.first() else { continue };
            let limit = self.describe_limit(id, template, draft);
            let site = template.placement.as_ref().map(|it| site(it, id, draft)).unwrap_or_default();
            let kind = &mut draft.rules.kinds[id.0];
            if template.motion.is_some() {
                kind.batch =
                    Some(Scaling::new(LARGEST_BATCH, self.roster.templates[first.0].batch_exponent.min(1.0)));
            }
            kind.requires =
                template.required_technology.iter().filter_map(|it| self.needs_for(it)).flatten().collect();
            kind.made_by = makers;
            kind.limit = limit;
            kind.site = site;
        }
    }

    fn describe_limit(&self, id: KindId, template: &Template, draft: &mut Draft) -> Option<Limit> {
        let (mut limit, category) = (Limit::new(self.limit(template)?), template.category.as_ref()?);
        limit.class =
            Some(draft.class(&format!("limited as {category}"), |it| it.category == template.category));
        if let Some([technology]) = self.catalogue.limits_lifted_by.get(category).map(Vec::as_slice) {
            for upgrade in self.upgrades_giving(technology) {
                let mut change = Change::new(Stat::Limit, 1.0, NO_LIMIT);
                change.kinds = vec![id];
                draft.rules.upgrades[upgrade.0].changes.push(change);
            }
        }
        Some(limit)
    }

    fn upgrade(&self, technology: &Technology, draft: &Draft) -> Upgrade {
        let researchers = self.researchers(technology);
        let first = &self.roster.templates[researchers[0].0];
        let mut upgrade = Upgrade::new(&technology.name, researchers[0]);
        upgrade.also_researched_by = researchers[1..].to_vec();
        let factors = first.research_cost_factors.iter().chain(std::iter::repeat(&1.0));
        upgrade.cost =
            technology.cost.iter().zip(factors).map(|(amount, factor)| price(amount * factor)).collect();
        upgrade.research_time = ticks(technology.time * first.research_time_factor).max(1);
        for need in self.requirements(technology, Some(draft)).unwrap_or_default() {
            match need {
                Need::Upgrade(earlier) if upgrade.needs.contains(&earlier) => {}
                Need::Upgrade(earlier) => upgrade.needs.push(earlier),
                other => upgrade.requires.push(other),
            }
        }
        let rivals = technology.rival.iter().flat_map(|rival| self.upgrades_giving(rival));
        upgrade.requires.extend(rivals.map(Need::Without));
        upgrade.changes = draft.changes(technology, self.catalogue.player);
        upgrade
    }
}

/// Needs that hold when all those of one alternative do; `None` if there is no alternative.
fn any_of(mut alternatives: Vec<Vec<Need>>) -> Option<Vec<Need>> {
    if alternatives.iter().any(Vec::is_empty) {
        return Some(Vec::new());
    }
    if alternatives.len() <= 1 {
        return alternatives.pop();
    }
    let joined = |mut needs: Vec<Need>| if needs.len() == 1 { needs.remove(0) } else { Need::All(needs) };
    Some(vec![Need::Any(alternatives.into_iter().map(joined).collect())])
}

/// `None` for what cannot stand on its builder's own ground, which the seam has no word for.
fn territory(placement: &Placement) -> Option<Territory> {
    match ["own", "neutral", "enemy"].map(|name| placement.territories.iter().any(|it| it == name)) {
        [false, ..] => None,
        [true, false, _] => Some(Territory::Own),
        [true, true, false] => Some(Territory::OwnOrNeutral),
        [true, true, true] => Some(Territory::Anywhere),
    }
}

/// The engine keeps distances between centres, so each gap is the one that is safe in every direction.
fn site(placement: &Placement, id: KindId, draft: &Draft) -> Site {
    let mut site = Site::default();
    site.territory = territory(placement).unwrap_or_default();
    let Some(class) = &placement.distance_from else { return site };
    let others = draft.kinds_where(|it| it.classes.contains(class) && it.motion.is_none());
    let footprint = |kind: &KindId| draft.rules.kind(*kind).footprint;
    let inner = |kind: &KindId| footprint(kind).half_size().x.min(footprint(kind).half_size().y);
    let outer = |kind: &KindId| footprint(kind).radius();
    let spacing = |metres: f64, edges: f64| Spacing::new(others.clone(), (metres / CELL - edges).max(0.0));
    let least_edges = inner(&id) + others.iter().map(inner).reduce(f64::min).unwrap_or(0.0);
    let most_edges = outer(&id) + others.iter().map(outer).fold(0.0, f64::max);
    site.apart = placement.min_distance.map(|metres| spacing(metres + 1.0, least_edges));
    site.beside = placement.max_distance.map(|metres| spacing(metres - 1.0, most_edges));
    site
}
