//! Traces each thing that was made to the decision that began it, and to the desire behind that.

use std::collections::BTreeMap;

use fieldcraft_game::{KindId, PlayerId, Tick, UnitId};
use serde::Serialize;

use crate::replay::{Life, Note, Replay};

/// How many of the latest orders for its kind are looked at for each thing.
const LOOK_BACK: usize = 256;
/// How far from the site that was ordered a building may stand, in cells.
const SITE_SLACK: f64 = 1.5;

/// Why a unit or building exists, as indexes into the journal of its first owner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Origin {
    /// The decision to make it, whose reason names the plan and the goal.
    pub order: usize,
    /// The rise of the desire that asked for that goal, if one did.
    pub desire: Option<usize>,
}

impl Replay {
    /// The origin of everything that an AI made. What was there from the start has none.
    pub fn origins(&self) -> BTreeMap<UnitId, Origin> {
        let mut orders: BTreeMap<(PlayerId, KindId), Vec<usize>> = BTreeMap::new();
        let origin = |life: &Life| {
            let (owner, born) = (life.owner?, life.exists.changes().first()?.0);
            let journal = &self.sides[owner.0].journal;
            let orders =
                orders.entry((owner, life.kind)).or_insert_with(|| self.orders_for(journal, life.kind));
            let earlier = &orders[..orders.partition_point(|&index| journal[index].tick < born)];
            let order = self.order_behind(life, born, journal, earlier)?;
            Some((life.id, Origin { order, desire: desire_behind(journal, order) }))
        };
        self.units.iter().filter_map(origin).collect()
    }

    fn orders_for(&self, journal: &[Note], kind: KindId) -> Vec<usize> {
        let ending = format!(" {}", self.rules.kind(kind).name);
        let begins = |note: &Note| note.topic == "step" && note.what.starts_with("Has ");
        (0..journal.len()).filter(|&at| begins(&journal[at]) && journal[at].what.ends_with(&ending)).collect()
    }

    /// A maker has one job at a time, so only its last order counts. Of those, the nearest made it.
    fn order_behind(&self, life: &Life, born: Tick, journal: &[Note], earlier: &[usize]) -> Option<usize> {
        let mut latest = BTreeMap::new();
        for &index in earlier.iter().rev().take(LOOK_BACK) {
            latest.entry(journal[index].units.first()).or_insert(index);
        }
        let gap = |index: usize| journal[index].at.map_or(f64::MAX, |at| at.distance(life.path.at(born)));
        let nearest = latest.into_values().min_by(|&a, &b| gap(a).total_cmp(&gap(b)).then(b.cmp(&a)))?;
        (self.rules.kind(life.kind).is_mobile() || gap(nearest) <= SITE_SLACK).then_some(nearest)
    }
}

/// An order's reason ends with what a desire wants, in the words with which the journal told of its rise.
fn desire_behind(journal: &[Note], order: usize) -> Option<usize> {
    let (_, aim) = journal[order].why.rsplit_once(", for ")?;
    journal[..order].iter().rposition(|note| note.what.strip_prefix("Wants ") == Some(aim))
}
