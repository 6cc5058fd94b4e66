//! Settles which kinds there are, and which of the engine's templates each stands for.

use std::collections::BTreeMap;

use fieldcraft_game::KindId;

use crate::catalogue::{Catalogue, Health, Motion, Template};

/// What the engine puts before an animal's template to name its carcass.
const CARCASS: &str = "resource|";
const CARCASS_SIZE: f64 = 2.0;
/// The radii, in metres, of the kinds that stand for structures which a map brings from elsewhere.
const STRANGER_RADII: [f64; 6] = [2.0, 4.0, 8.0, 12.0, 20.0, 32.0];

#[derive(Debug, Default)]
pub(super) struct Roster {
    /// One for each kind. The strangers come last.
    pub templates: Vec<Template>,
    ids: BTreeMap<String, KindId>,
}

impl Roster {
    pub fn new(catalogue: &Catalogue) -> Self {
        let mut roster = Self::default();
        let mut alike = BTreeMap::new();
        let carcasses = catalogue.templates.iter().filter_map(carcass);
        for template in
            catalogue.templates.iter().filter(|it| it.packed_as.is_none()).cloned().chain(carcasses)
        {
            let fresh = KindId(roster.templates.len());
            let id = likeness(&template).map_or(fresh, |key| *alike.entry(key).or_insert(fresh));
            roster.ids.insert(template.name.clone(), id);
            if id == fresh {
                roster.templates.push(template);
            }
        }
        // The engine packs and unpacks siege engines unasked, so both states are one kind.
        for template in &catalogue.templates {
            if let Some(id) = template.packed_as.as_deref().and_then(|packed| roster.find(packed)) {
                roster.ids.insert(template.name.clone(), id);
            }
        }
        roster.templates.extend(std::iter::once(0.0).chain(STRANGER_RADII).map(stranger));
        roster
    }

    pub fn all(&self) -> impl Iterator<Item = (KindId, &Template)> + Clone {
        self.templates.iter().enumerate().map(|(index, template)| (KindId(index), template))
    }

    pub fn find(&self, template: &str) -> Option<KindId> {
        self.ids.get(template).copied()
    }

    /// The kind for something that is in no catalogue: a unit if `radius` is 0, else the least structure that holds it.
    pub fn stranger(&self, radius: f64) -> KindId {
        let unit = self.templates.len() - STRANGER_RADII.len() - 1;
        let too_small = STRANGER_RADII.iter().filter(|&&size| size < radius).count();
        KindId(if radius == 0.0 { unit } else { (unit + 1 + too_small).min(self.templates.len() - 1) })
    }
}

/// What must agree for wild deposits to be one kind. Hundreds of trees and rocks differ only in their looks.
fn likeness(template: &Template) -> Option<String> {
    let supply = template.supply.as_ref().filter(|_| template.player == 0 && template.health.is_none())?;
    let diagonal = libm::hypot(template.size[0], template.size[1]);
    let (sort, slots, returns) = (&supply.r#type, supply.slots, supply.diminishing_returns);
    Some(format!("{sort} {slots} {returns} {diagonal:.1} {}", template.blocks_movement))
}

fn carcass(animal: &Template) -> Option<Template> {
    (animal.supply.is_some() && animal.motion.is_some() && animal.health.is_some()).then(|| Template {
        name: format!("{CARCASS}{}", animal.name),
        supply: animal.supply.clone(),
        size: [CARCASS_SIZE; 2],
        ..Template::default()
    })
}

fn stranger(radius: f64) -> Template {
    let health = Some(Health { max: 100.0, ..Health::default() });
    if radius == 0.0 {
        let motion = Some(Motion { speed: 9.0, clearance: 0.8, ..Motion::default() });
        return Template { name: "unknown unit".into(), health, motion, ..Template::default() };
    }
    let (name, size) =
        (format!("unknown structure of radius {radius} m"), [radius * std::f64::consts::SQRT_2; 2]);
    Template { name, health, size, blocks_movement: true, ..Template::default() }
}
