//! The engine's templates and technologies, as `scripts/catalogue.js` describes them: in metres and seconds, with a
//! civilisation's bonuses applied.

use std::collections::BTreeMap;

use serde::Deserialize;

/// Metres in a cell, which is one of the engine's tiles.
pub(crate) const CELL: f64 = 4.0;
/// Ticks in a second. A tick is one of the engine's turns.
pub(crate) const TICKS_PER_SECOND: f64 = 5.0;

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Catalogue {
    /// The engine's number for our player.
    pub player: usize,
    pub resources: Vec<String>,
    pub population_cap: f64,
    pub templates: Vec<Template>,
    /// The templates that we own at the start.
    pub starting: Vec<String>,
    pub technologies: Vec<Technology>,
    /// The technologies that we have from the start.
    pub researched: Vec<String>,
    /// By category.
    pub limits: BTreeMap<String, u32>,
    /// By category, the technologies that end its limit.
    pub limits_lifted_by: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Template {
    pub name: String,
    /// Whose bonuses its numbers have; 0 for nature.
    pub player: usize,
    pub classes: Vec<String>,
    pub cost: Vec<f64>,
    pub build_time: f64,
    pub population: f64,
    pub housing: f64,
    pub required_technology: Option<String>,
    /// What it counts as towards a limit.
    pub category: Option<String>,
    pub health: Option<Health>,
    pub armour: BTreeMap<String, f64>,
    pub sight: f64,
    /// Width and depth, if it never moves.
    pub size: [f64; 2],
    /// How near to its centre a missile must land.
    pub target_radius: f64,
    pub blocks_movement: bool,
    pub motion: Option<Motion>,
    pub attacks: Vec<Attack>,
    pub arrows: Option<Arrows>,
    pub heal: Option<Heal>,
    pub capturable: Option<Capturable>,
    pub garrison: Option<GarrisonHolder>,
    pub garrisonable: bool,
    pub supply: Option<Supply>,
    pub gatherer: Option<Gatherer>,
    pub dropsite: Vec<String>,
    /// By resource, a second.
    pub trickle: Vec<f64>,
    pub repair_time_ratio: Option<f64>,
    pub territory: f64,
    pub placement: Option<Placement>,
    pub builder: bool,
    pub builds: Vec<String>,
    pub trains: Vec<String>,
    pub batch_exponent: f64,
    pub researches: Vec<String>,
    pub research_cost_factors: Vec<f64>,
    pub research_time_factor: f64,
    pub promotion: Option<String>,
    /// For a siege engine that is set up, the template that it travels as.
    pub packed_as: Option<String>,
}

impl Template {
    /// Whether it has every class of a `term`, and none of those that begin with `!`.
    pub fn matches_all<'a>(&self, term: impl IntoIterator<Item = &'a str>) -> bool {
        let has = |class: &str| self.classes.iter().any(|own| own == class);
        term.into_iter().all(|class| class.strip_prefix('!').map_or_else(|| has(class), |class| !has(class)))
    }

    /// Whether it matches one of the `terms`, each of which joins classes with `+`.
    pub fn matches_any(&self, terms: &[String]) -> bool {
        terms.iter().any(|term| self.matches_all(term.split('+')))
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Health {
    pub max: f64,
    pub regeneration: f64,
    pub healable: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Motion {
    pub speed: f64,
    /// How far its centre keeps from obstacles.
    pub clearance: f64,
    pub floats: bool,
    pub stance: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Attack {
    pub name: String,
    pub damage: BTreeMap<String, f64>,
    pub capture: f64,
    pub min_range: f64,
    pub max_range: f64,
    pub prepare_time: f64,
    pub repeat_time: f64,
    /// The standard deviation of where a missile lands, at 100 m.
    pub spread: f64,
    pub splash: f64,
    pub bonuses: Vec<(Vec<String>, f64)>,
    pub preferred: Vec<String>,
    pub restricted: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Arrows {
    pub count: f64,
    pub per_gunner: f64,
    pub gunners: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Heal {
    pub rate: f64,
    pub range: f64,
    pub classes: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Capturable {
    pub points: f64,
    pub regeneration: f64,
    pub garrison_regeneration: f64,
    pub decay: f64,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct GarrisonHolder {
    pub capacity: f64,
    pub classes: Vec<String>,
    pub healing: f64,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Supply {
    /// A resource and its sort, such as `food.fruit`.
    pub r#type: String,
    /// `None` if it is endless.
    pub amount: Option<f64>,
    pub slots: u32,
    pub diminishing_returns: f64,
}

impl Supply {
    pub fn resource_and_sort(&self) -> (&str, &str) {
        self.r#type.split_once('.').unwrap_or((&self.r#type, ""))
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Gatherer {
    /// What every rate is multiplied by.
    pub speed: f64,
    /// By type of supply, a second.
    pub rates: BTreeMap<String, f64>,
    pub capacity: f64,
    pub reach: f64,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Placement {
    pub r#type: String,
    pub territories: Vec<String>,
    /// The class that the distances, between centres, are kept to.
    pub distance_from: Option<String>,
    pub min_distance: Option<f64>,
    pub max_distance: Option<f64>,
    pub crew_exponent: f64,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Technology {
    pub name: String,
    pub cost: Vec<f64>,
    pub time: f64,
    /// Alternatives. With none, nothing is required.
    pub requirements: Vec<Requirement>,
    /// The other of a pair, of which a player may have one.
    pub rival: Option<String>,
    /// Other names under which it can be required.
    pub counts_as: Vec<String>,
    pub modifications: Vec<Modification>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Requirement {
    pub techs: Vec<String>,
    pub entities: Vec<ClassCount>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct ClassCount {
    pub class: String,
    pub number: u32,
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Modification {
    /// Where the number is in a template, such as `Health/Max`.
    pub path: String,
    /// Alternatives, each a list of classes that a template must all have.
    pub affects: Vec<Vec<String>>,
    pub multiply: Option<f64>,
    pub add: Option<f64>,
    pub replace: Option<f64>,
}
