//! Turns the engine's [`Catalogue`] into [`Rules`].
//!
//! Stages: `roster` settles which kinds there are, `kinds` and `arms` give each its numbers, `tree` says what our
//! player can make and research, and `changes` says what research does. No template is known here by its name.

mod arms;
mod changes;
mod kinds;
mod roster;
#[cfg(test)]
pub(crate) mod tests;
mod tree;

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_game::{Aim, ArmourRule, ClassId, KindId, Rules, Tick, UpgradeId};

use crate::catalogue::{Catalogue, TICKS_PER_SECOND, Template};
use crate::land;
use roster::Roster;

/// A player that owns nothing of this class has been conquered.
const VITAL_CLASS: &str = "ConquestCritical";
/// What each point of armour multiplies damage by.
const ARMOUR_PER_POINT: f64 = 0.9;

/// The rules, and the way back from them to the engine's names.
#[derive(Debug)]
pub(crate) struct RuleBook {
    pub rules: Rules,
    /// What an attack-walk passes by.
    pub built_deposit_classes: Vec<String>,
    roster: Roster,
    upgrades: BTreeMap<String, UpgradeId>,
}

impl RuleBook {
    pub fn new(catalogue: &Catalogue) -> Self {
        let roster = Roster::new(catalogue);
        let mut draft = Draft::new(catalogue, &roster.templates);
        let tree = tree::Tree::new(catalogue, &roster);
        for (id, template) in roster.all() {
            draft.describe_body(id, template, tree.builds(id));
            draft.describe_work(id, template);
            draft.describe_arms(id, template);
        }
        tree.describe_making(&mut draft);
        draft.rules.aim = Aim::DestroyClass(draft.class(VITAL_CLASS, |_| false));
        let rules = draft.rules;
        let upgrades = rules.all_upgrades().map(|(id, upgrade)| (upgrade.name.clone(), id)).collect();
        Self { rules, built_deposit_classes: built_deposit_classes(&roster.templates), roster, upgrades }
    }

    /// The kind of an entity with this template, or with a radius in metres if the catalogue lacks it.
    pub fn kind_of(&self, template: &str, stranger_radius: Option<f64>) -> KindId {
        self.roster.find(template).unwrap_or_else(|| self.roster.stranger(stranger_radius.unwrap_or(0.0)))
    }

    pub fn upgrade_named(&self, technology: &str) -> Option<UpgradeId> {
        self.upgrades.get(technology).copied()
    }

    pub fn template(&self, kind: KindId) -> &Template {
        &self.roster.templates[kind.0]
    }
}

/// The engine's classes for what it calls structures but the seam calls deposits, such as fields.
fn built_deposit_classes(templates: &[Template]) -> Vec<String> {
    let classes = |wanted: fn(&Template) -> bool| -> BTreeSet<&String> {
        templates.iter().filter(|it| wanted(it)).flat_map(|it| &it.classes).collect()
    };
    let built = classes(|it| it.supply.is_some() && it.placement.is_some());
    built.difference(&classes(|it| it.supply.is_none())).map(|&class| class.clone()).collect()
}

/// Rules in the making, with a kind for each of `templates`.
struct Draft<'a> {
    rules: Rules,
    templates: &'a [Template],
}

impl<'a> Draft<'a> {
    fn new(catalogue: &Catalogue, templates: &'a [Template]) -> Self {
        let mut rules = Rules::default();
        rules.resources.clone_from(&catalogue.resources);
        rules.fog = true;
        rules.friends_pass = true;
        rules.ticks_per_second = Some(TICKS_PER_SECOND);
        rules.population_cap = Some(catalogue.population_cap.round() as u32);
        rules.armour_rule = ArmourRule::Scale { per_point: ARMOUR_PER_POINT };
        rules.terrains = land::terrains();
        let damage = templates.iter().flat_map(|it| &it.attacks).flat_map(|attack| attack.damage.keys());
        rules.damage_types = damage.cloned().collect::<BTreeSet<_>>().into_iter().collect();
        rules.kinds = templates.iter().map(|it| fieldcraft_game::Kind::new(&it.name)).collect();
        let mut draft = Self { rules, templates };
        for class in templates.iter().flat_map(|it| &it.classes).collect::<BTreeSet<_>>() {
            draft.class(class, |it| it.classes.contains(class));
        }
        draft
    }

    /// The class called `name`. If there is none yet, it is founded with the kinds that pass `belongs`.
    fn class(&mut self, name: &str, belongs: impl Fn(&Template) -> bool) -> ClassId {
        if let Some(index) = self.rules.classes.iter().position(|class| class == name) {
            return ClassId(index);
        }
        let class = ClassId(self.rules.classes.len());
        self.rules.classes.push(name.into());
        for member in self.kinds_where(belongs) {
            self.rules.kinds[member.0].classes.push(class);
        }
        class
    }

    /// A class for each of the engine's `terms`, such as `Infantry+!Hero`.
    fn classes(&mut self, terms: &[String]) -> Vec<ClassId> {
        terms.iter().map(|term| self.class(term, |it| it.matches_all(term.split('+')))).collect()
    }

    fn kinds_where(&self, test: impl Fn(&Template) -> bool) -> Vec<KindId> {
        (0..self.templates.len()).filter(|&index| test(&self.templates[index])).map(KindId).collect()
    }

    fn resource(&self, name: &str) -> Option<usize> {
        self.rules.resources.iter().position(|resource| resource == name)
    }

    /// Amounts in the order of the damage types.
    fn by_damage_type(&self, amounts: &BTreeMap<String, f64>, factor: f64) -> Vec<f64> {
        self.rules.damage_types.iter().map(|name| amounts.get(name).map_or(0.0, |it| it * factor)).collect()
    }
}

fn ticks(seconds: f64) -> Tick {
    (seconds * TICKS_PER_SECOND).round() as Tick
}

/// Rounded up, so that what the stock is seen to cover can be paid.
fn price(amount: f64) -> u32 {
    (amount - 1e-6).ceil() as u32
}
