//! The rules file, and its translation into the seam's [`Rules`] for one game.

use std::collections::BTreeMap;

use fieldcraft_game::{
    Aim, Deposit, Footprint, Gathering, Kind, KindId, Mode, Rules, Tick, Upgrade, UpgradeId, Weapon,
};
use serde::{Deserialize, Serialize};

use crate::SetupError;

const VERSION: u32 = 1;
const POINTS_PER_CELL: f64 = 8.0;
/// The greatest size, speed, sight or range in cells. It bounds the work that one unit causes in a tick.
pub(crate) const MAX_LENGTH: f64 = 64.0;
const MAX_KINDS: usize = 256;

/// Every figure of every game: units, upgrades, maps and starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RuleBook {
    version: u32,
    pub(crate) ticks_per_second: u32,
    reach: u16,
    pub(crate) tiles_per_sheep: u32,
    pub(crate) sheep_turn_time: Tick,
    kinds: Vec<KindEntry>,
    #[serde(default)]
    upgrades: Vec<UpgradeEntry>,
    games: Vec<Game>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct KindEntry {
    name: String,
    size: Option<Size>,
    hit_points: u32,
    speed: f64,
    sight: u16,
    weapon: Option<WeaponEntry>,
    cost: u32,
    time: u16,
    made_by: Option<String>,
    needs: Vec<String>,
    mining: Option<Mining>,
    depot: bool,
    slots: Option<u32>,
    modes: Vec<ModeEntry>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Size {
    Radius(u16),
    Rectangle([u16; 2]),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Mining {
    load: u16,
    time_per_mineral: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WeaponEntry {
    damage: [u32; 2],
    min_range: u16,
    range: u16,
    cooldown: u16,
    splash: u16,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct ModeEntry {
    name: String,
    speed: f64,
    weapon: Option<WeaponEntry>,
    switch_time: u16,
    needs: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct UpgradeEntry {
    name: String,
    cost: u32,
    time: u16,
    researched_by: String,
    needs: Vec<String>,
    applies_to: Vec<String>,
    damage: u16,
    range: u16,
}

/// One game's map, start and aim.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Game {
    name: String,
    pub tiles: [u16; 2],
    pub hills: bool,
    time_limit: Tick,
    pub score: Score,
    fog: bool,
    production: bool,
    modes: bool,
    pub stock: u32,
    pub bases: u8,
    pub base: Option<String>,
    /// By each base, or spread over the player's quarter if there are no bases.
    pub units: BTreeMap<String, u16>,
    pub scattered_patches: u8,
    pub patches_per_cluster: u8,
    pub free_clusters: u8,
    pub patch_holds: Option<u32>,
}

/// What a player's score counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Score {
    Minerals,
    Buildings,
    Cost,
    #[default]
    Units,
}

impl Default for RuleBook {
    fn default() -> Self {
        Self::from_toml(Self::BUILT_IN).expect("the built-in rules are tested")
    }
}

impl RuleBook {
    /// The text of the built-in rules, to copy and change.
    pub const BUILT_IN: &str = include_str!("../rules.toml");

    /// Reads a rules file.
    pub fn from_toml(text: &str) -> Result<Self, SetupError> {
        let book: Self =
            fieldcraft_text::from_toml(text).map_err(|error| SetupError::Rules(error.to_string()))?;
        for game in &book.games {
            book.rules(game, true)?;
        }
        Ok(book)
    }

    pub(crate) fn game(&self, number: u8) -> Result<&Game, SetupError> {
        let game = usize::from(number).checked_sub(1).and_then(|index| self.games.get(index));
        game.ok_or(SetupError::NoSuchGame { game: number, games: self.games.len() })
    }

    pub(crate) fn rules(&self, game: &Game, cover: bool) -> Result<Rules, SetupError> {
        if self.version != VERSION {
            return Err(SetupError::Rules(format!("version is {}, but must be {VERSION}", self.version)));
        }
        if self.ticks_per_second == 0 || self.kinds.len().max(self.upgrades.len()) > MAX_KINDS {
            let cause =
                format!("ticks_per_second must be 1 or more, and kinds and upgrades {MAX_KINDS} or fewer");
            return Err(SetupError::Rules(cause));
        }
        let mut rules = Rules::default();
        rules.resources = vec!["minerals".into()];
        rules.kinds = self.kinds.iter().map(|kind| self.kind(kind, game)).collect::<Result<_, _>>()?;
        if cover && game.production {
            rules.upgrades =
                self.upgrades.iter().map(|entry| self.upgrade(entry)).collect::<Result<_, _>>()?;
        }
        rules.aim = match game.score {
            Score::Minerals => Aim::Gather,
            Score::Buildings | Score::Cost => Aim::DestroyBuildings,
            Score::Units => Aim::DestroyAll,
        };
        rules.time_limit = Some(game.time_limit);
        rules.fog = game.fog || cover;
        rules.walls_block_sight = cover;
        rules.walls_block_fire = cover;
        check(&rules).map_err(SetupError::Rules)?;
        Ok(rules)
    }

    fn kind(&self, entry: &KindEntry, game: &Game) -> Result<Kind, SetupError> {
        let mut kind = Kind::new(&entry.name);
        kind.footprint = match entry.size {
            Some(Size::Radius(radius)) => Footprint::Circle { radius: cells(radius) },
            Some(Size::Rectangle([width, height])) => {
                Footprint::Rectangle { width: cells(width), height: cells(height) }
            }
            None => return Err(SetupError::Rules(format!("kind {:?} has no size", entry.name))),
        };
        kind.hit_points = entry.hit_points.max(1);
        kind.speed = cells(entry.speed);
        kind.sight = cells(entry.sight);
        kind.reach = cells(self.reach);
        kind.weapon = entry.weapon.map(weapon);
        kind.cost = vec![entry.cost];
        kind.build_time = entry.time.into();
        kind.needs = self.kind_ids(&entry.needs)?;
        if game.production {
            kind.made_by = self.kind_ids(entry.made_by.as_slice())?;
        }
        kind.gathering = entry.mining.map(|Mining { load, time_per_mineral }| {
            Gathering::new(load.into(), u32::from(load) * u32::from(time_per_mineral))
        });
        kind.depot = entry.depot;
        kind.deposit = entry.slots.map(|slots| Deposit::new(0, slots));
        if game.modes {
            kind.modes = entry.modes.iter().map(|mode| self.mode(mode, game)).collect::<Result<_, _>>()?;
        }
        Ok(kind)
    }

    fn mode(&self, entry: &ModeEntry, game: &Game) -> Result<Mode, SetupError> {
        let mut mode = Mode::default();
        mode.name.clone_from(&entry.name);
        mode.speed = cells(entry.speed);
        mode.weapon = entry.weapon.map(weapon);
        mode.switch_time = entry.switch_time.into();
        if game.production {
            mode.needs = self.kind_ids(&entry.needs)?;
        }
        Ok(mode)
    }

    fn upgrade(&self, entry: &UpgradeEntry) -> Result<Upgrade, SetupError> {
        let upgrade_id = |name: &String| {
            let index = self.upgrades.iter().position(|upgrade| upgrade.name.eq_ignore_ascii_case(name));
            index.map(UpgradeId).ok_or_else(|| SetupError::Rules(format!("there is no upgrade {name:?}")))
        };
        let mut upgrade = Upgrade::default();
        upgrade.name.clone_from(&entry.name);
        upgrade.cost = vec![entry.cost];
        upgrade.research_time = entry.time.into();
        upgrade.researched_by = self.kind_id(&entry.researched_by)?;
        upgrade.needs = entry.needs.iter().map(upgrade_id).collect::<Result<_, _>>()?;
        upgrade.applies_to = self.kind_ids(&entry.applies_to)?;
        upgrade.damage = entry.damage.into();
        upgrade.range = cells(entry.range);
        Ok(upgrade)
    }

    fn kind_id(&self, name: &str) -> Result<KindId, SetupError> {
        let index = self.kinds.iter().position(|kind| kind.name.eq_ignore_ascii_case(name));
        index.map(KindId).ok_or_else(|| SetupError::NoSuchKind(name.into()))
    }

    fn kind_ids(&self, names: &[String]) -> Result<Vec<KindId>, SetupError> {
        names.iter().map(|name| self.kind_id(name)).collect()
    }
}

fn cells(points: impl Into<f64>) -> f64 {
    points.into() / POINTS_PER_CELL
}

fn weapon(entry: WeaponEntry) -> Weapon {
    let mut weapon = Weapon::new(entry.damage[0], entry.cooldown.into(), cells(entry.range));
    weapon.max_damage = entry.damage[1];
    weapon.min_range = cells(entry.min_range);
    weapon.splash = cells(entry.splash);
    weapon
}

/// Checks what the simulation assumes of `rules`, beyond what any engine does.
pub(crate) fn check(rules: &Rules) -> Result<(), String> {
    rules.check().map_err(|error| error.to_string())?;
    if rules.resources.is_empty() || rules.kinds.len().max(rules.upgrades.len()) > MAX_KINDS {
        return Err(format!("there must be a resource, and {MAX_KINDS} or fewer kinds and upgrades"));
    }
    let upgrades: Vec<UpgradeId> = rules.all_upgrades().map(|(id, _)| id).collect();
    let at_fault = |kind: &Kind, when, cause| format!("kind {:?}{when}: {cause}", kind.name);
    rules.all_kinds().try_for_each(|(id, kind)| {
        check_kind(rules, kind).map_err(|cause| at_fault(kind, "", cause))?;
        let mut upgraded = rules.upgraded_kind(id, &upgrades);
        // Range costs nothing, and version 1 rules may raise it past the limit.
        upgraded.weapon.clone_from(&kind.weapon);
        upgraded
            .modes
            .iter_mut()
            .zip(&kind.modes)
            .for_each(|(mode, old)| mode.weapon.clone_from(&old.weapon));
        check_kind(rules, &upgraded).map_err(|cause| at_fault(kind, ", once upgraded", cause))
    })
}

fn check_kind(rules: &Rules, kind: &Kind) -> Result<(), &'static str> {
    let half = kind.footprint.half_size();
    let weapons = kind.weapons_in(None).chain(kind.modes.iter().flat_map(|mode| &mode.weapon));
    let shares =
        rules.terrains.iter().map(|it| it.speed).chain(kind.movement.speeds.iter().map(|it| it.speed));
    let top_speed = kind.speed * shares.fold(1.0, f64::max);
    let mut lengths = [half.x, half.y, top_speed, kind.sight, kind.reach]
        .into_iter()
        .chain(kind.modes.iter().map(|mode| mode.speed))
        .chain(weapons.flat_map(|weapon| [weapon.range, weapon.splash]));
    if lengths.any(|length| length > MAX_LENGTH) {
        Err("a size, speed, sight or range is over 512 points, or 64 cells")
    } else if half.x <= 0.0 || half.y <= 0.0 {
        Err("its size is 0")
    } else if kind.is_mobile() && !matches!(kind.footprint, Footprint::Circle { .. }) {
        Err("what moves must be round")
    } else if !kind.is_mobile() && kind.modes.iter().any(|mode| mode.speed > 0.0) {
        Err("a mode cannot make a building move")
    } else if kind.gathering.as_ref().is_some_and(|it| {
        (it.load == 0 && !it.straight_to_stock) || (it.load_time == 0 && it.rates.is_empty())
    }) {
        Err("its load, and the time to gather it, must be 1 or more")
    } else {
        Ok(())
    }
}
