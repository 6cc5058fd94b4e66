//! The engine's table of unit types as [`Rules`].

use fieldcraft_game::{Deposit, Gathering, Kind, KindId, Rules, Tick, Weapon};
use serde::Deserialize;

use crate::conversation::quoted;

/// The most unit types in a table. The engine's own have seven.
const MAX_TYPES: usize = 256;
/// A mine has four sides, but map edges and other mines nearly always cover two.
const MINE_SLOTS: u32 = 2;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Table {
    unit_types: Vec<UnitType>,
    /// Of two orders for one cell the engine cancels both (1), one at random (2), or each in turn (3).
    #[serde(default)]
    move_conflict_resolution_strategy: i32,
}

/// Numbers are 16 bits wide, so that no sum or product of them overflows. Unused ones hold defaults.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct UnitType {
    name: String,
    cost: u16,
    hp: u16,
    min_damage: u16,
    max_damage: u16,
    attack_range: u16,
    produce_time: u16,
    move_time: u16,
    attack_time: u16,
    harvest_time: u16,
    return_time: u16,
    harvest_amount: u16,
    sight_radius: u16,
    is_resource: bool,
    is_stockpile: bool,
    can_harvest: bool,
    can_move: bool,
    can_attack: bool,
    produces: Vec<String>,
}

pub(crate) fn read(json: &str) -> Result<Rules, String> {
    let Table { unit_types, move_conflict_resolution_strategy } =
        serde_json::from_str(json).map_err(|error| format!("bad rules: {error}"))?;
    if unit_types.len() > MAX_TYPES {
        return Err(format!("the rules have {} unit types; the most is {MAX_TYPES}", unit_types.len()));
    }
    let mut rules = Rules::default();
    rules.resources = vec!["resources".into()];
    // The engine takes any other number for 1.
    rules.one_wins_a_cell = matches!(move_conflict_resolution_strategy, 2 | 3);
    rules.kinds = unit_types.iter().map(UnitType::to_kind).collect();
    for (maker, unit_type) in unit_types.iter().enumerate() {
        for name in &unit_type.produces {
            let product = kind_named(&rules, name)?;
            rules.kinds[product.0].made_by.push(KindId(maker));
        }
    }
    rules.check().map_err(|error| error.to_string())?;
    Ok(rules)
}

pub(crate) fn kind_named(rules: &Rules, name: &str) -> Result<KindId, String> {
    rules.kind_named(name).ok_or_else(|| format!("the rules have no unit type {}", quoted(name)))
}

impl UnitType {
    fn to_kind(&self) -> Kind {
        let mut kind = Kind::new(&self.name);
        kind.cost = vec![self.cost.into()];
        kind.build_time = duration(self.produce_time);
        kind.hit_points = self.hp.max(1).into();
        kind.speed = if self.can_move { 1.0 / f64::from(duration(self.move_time)) } else { 0.0 };
        kind.sight = gap(self.sight_radius);
        kind.depot = self.is_stockpile;
        kind.deposit = self.is_resource.then(|| Deposit::new(0, MINE_SLOTS));
        kind.weapon = self.can_attack.then(|| {
            let mut weapon =
                Weapon::new(self.min_damage.into(), duration(self.attack_time), gap(self.attack_range));
            weapon.max_damage = self.max_damage.into();
            weapon.delay = weapon.cooldown;
            weapon
        });
        kind.gathering = self.can_harvest.then(|| {
            let mut gathering = Gathering::new(self.harvest_amount.into(), duration(self.harvest_time));
            gathering.unload_time = duration(self.return_time);
            gathering
        });
        kind
    }
}

/// No effect shows before the next tick.
fn duration(ticks: u16) -> Tick {
    ticks.max(1).into()
}

/// The engine measures between cell centres, the seam between edges.
fn gap(distance: u16) -> f64 {
    distance.saturating_sub(1).into()
}
