//! The pieces of work that a plan is made of.

use fieldcraft_game::{KindId, Rules};
use fieldcraft_raster::Point;
use fieldcraft_schedule::Item;
use serde::{Deserialize, Serialize};

/// What one unit, or one crew, is to do for a plan.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Work {
    Make(Making),
    Move { kind: KindId, from: Point, to: Point },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Making {
    pub item: Item,
    /// The units in a batch.
    pub count: u32,
    /// The kind that is meant to make it, if that matters.
    pub maker: Option<KindId>,
    /// The builders on a site.
    pub crew: u32,
    /// Where it is wanted.
    pub near: Point,
}

impl Making {
    pub fn one(item: Item, near: Point) -> Self {
        Self { item, count: 1, maker: None, crew: 1, near }
    }

    /// The amount of each resource that it takes.
    pub fn cost(self, rules: &Rules) -> impl Iterator<Item = f64> + Clone {
        self.item.cost(rules).iter().map(move |&amount| f64::from(amount) * f64::from(self.count))
    }
}

impl Work {
    pub fn making(self) -> Option<Making> {
        if let Self::Make(making) = self { Some(making) } else { None }
    }

    pub fn item(self) -> Option<Item> {
        self.making().map(|making| making.item)
    }

    pub fn label(self, rules: &Rules) -> String {
        match self {
            Self::Make(Making { item, count: 1, .. }) => {
                format!("{} {}", verb(item, rules), item.name(rules))
            }
            Self::Make(Making { item, count, .. }) => {
                format!("{} {count} × {}", verb(item, rules), item.name(rules))
            }
            Self::Move { kind, to, .. } => format!("move {} to {}", rules.kind(kind).name, to.cell()),
        }
    }
}

pub(super) fn verb(item: Item, rules: &Rules) -> &'static str {
    match item {
        Item::Kind(_) if is_unit(item, rules) => "train",
        Item::Kind(_) => "build",
        Item::Upgrade(_) => "research",
    }
}

/// Whether it is something that moves.
pub(super) fn is_unit(item: Item, rules: &Rules) -> bool {
    matches!(item, Item::Kind(kind) if rules.kind(kind).is_mobile())
}

/// Everything that some kind can make.
pub(super) fn all_items(rules: &Rules) -> impl Iterator<Item = Item> {
    let kinds = rules.all_kinds().filter(|(_, kind)| !kind.made_by.is_empty()).map(|(id, _)| Item::Kind(id));
    kinds.chain(rules.all_upgrades().map(|(id, _)| Item::Upgrade(id)))
}
