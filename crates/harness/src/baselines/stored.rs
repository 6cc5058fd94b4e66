//! Opens a saved baseline of any release.

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_game::{Start, Unit, UnitId};
use fieldcraft_raster::Point;
use serde::Deserialize;

use super::turn::Tasks;
use super::{Baseline, BaselinePlayer, Script};

#[derive(Deserialize)]
pub(super) struct Stored {
    style: Baseline,
    start: Start,
    tasks: Tasks,
    script: Option<Script>,
    /// Version 1 has these two in place of a script.
    #[serde(default)]
    economy: FirstEconomy,
    #[serde(default)]
    army: FirstArmy,
}

#[derive(Default, Deserialize)]
struct FirstEconomy {
    deposits: BTreeMap<UnitId, Unit>,
    bad_sites: Vec<Point>,
}

#[derive(Default, Deserialize)]
struct FirstArmy {
    home: Option<Point>,
    search: FirstSearch,
    attackers: BTreeSet<UnitId>,
}

#[derive(Default, Deserialize)]
struct FirstSearch {
    buildings: BTreeMap<UnitId, Unit>,
}

impl From<Stored> for BaselinePlayer {
    fn from(Stored { style, start, tasks, script, economy, army }: Stored) -> Self {
        let script = script.unwrap_or_else(|| {
            let mut script = style.player(&start).script;
            script.atlas.home = army.home;
            script.atlas.bad_sites = economy.bad_sites;
            script
                .atlas
                .remember(economy.deposits.into_values().chain(army.search.buildings.into_values()), 0);
            script.army.launch(army.attackers);
            script
        });
        Self { style, start, tasks, script, derived: None }
    }
}
