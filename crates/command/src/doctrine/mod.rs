//! Every weight and threshold of the AI, as a versioned TOML file.
//!
//! Each setting ends in its unit, and the units come from the rules, so that one doctrine suits any cell and any tick.
//! A beat is the time that the quickest mobile unit takes to train. A body is the width of the narrowest, and a span
//! the longest reach, rarities aside. A reach or an extent is that of the squad or group in question.

mod army;
mod desires;
mod economy;
mod ground;
mod judge;
mod section;

use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use self::army::{
    ArmySettings, AttackSettings, DefenceSettings, RaidSettings, ScoutingSettings, SkirmishSettings,
};
pub(crate) use self::desires::{DesireSettings, SupervisionSettings};
use self::economy::{BuildingSettings, EconomySettings, GatheringSettings, OpeningSettings};
use self::ground::{FormationSettings, PostSettings};
pub(crate) use self::judge::ForecastSettings;

const VERSION: u32 = 1;
const MAX_BYTES: usize = 1 << 20;
const MAX_NUMBER: f64 = 1e7;

const BUILT_IN: [(&str, &str); 9] = [
    ("fieldcraft", ""),
    ("guns", include_str!("../../doctrines/guns.toml")),
    ("butter", include_str!("../../doctrines/butter.toml")),
    ("research", include_str!("../../doctrines/research.toml")),
    ("bold", include_str!("../../doctrines/bold.toml")),
    ("cautious", include_str!("../../doctrines/cautious.toml")),
    ("easy", include_str!("../../doctrines/easy.toml")),
    ("medium", include_str!("../../doctrines/medium.toml")),
    ("hard", ""),
];

/// How a [`General`](crate::General) thinks: a personality, a difficulty level or an experiment.
///
/// A file names only the settings that differ from the default.
///
/// ```
/// use fieldcraft_command::Doctrine;
///
/// let mut doctrine = Doctrine::from_toml("[economy]\nhorizon_beats = 12")?;
/// doctrine.set("massing", "off")?;
/// assert!(doctrine.to_toml().contains("massing = false"));
/// # Ok::<(), fieldcraft_command::DoctrineError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Doctrine {
    /// The version of the format.
    version: u32,
    /// Off: the army goes as one, and does not wait to arrive together.
    pub(crate) massing: bool,
    /// Off: shortest paths, and no use of chokepoints or cover.
    pub(crate) terrain: bool,
    /// Off: what fails is tried again, and nothing is rethought.
    pub(crate) supervisor: bool,
    /// Off: a greedy build order.
    pub(crate) planner: bool,
    /// Off: no goals but those that the general is given. It still gathers and defends.
    pub(crate) motivations: bool,
    pub(crate) desires: DesireSettings,
    pub(crate) economy: EconomySettings,
    pub(crate) opening: OpeningSettings,
    pub(crate) gathering: GatheringSettings,
    pub(crate) building: BuildingSettings,
    pub(crate) army: ArmySettings,
    pub(crate) attack: AttackSettings,
    pub(crate) raids: RaidSettings,
    pub(crate) defence: DefenceSettings,
    pub(crate) scouting: ScoutingSettings,
    pub(crate) skirmish: SkirmishSettings,
    pub(crate) formation: FormationSettings,
    pub(crate) posts: PostSettings,
    pub(crate) forecast: ForecastSettings,
    pub(crate) supervision: SupervisionSettings,
}

impl Default for Doctrine {
    fn default() -> Self {
        Self {
            version: VERSION,
            massing: true,
            terrain: true,
            supervisor: true,
            planner: true,
            motivations: true,
            desires: DesireSettings::default(),
            economy: EconomySettings::default(),
            opening: OpeningSettings::default(),
            gathering: GatheringSettings::default(),
            building: BuildingSettings::default(),
            army: ArmySettings::default(),
            attack: AttackSettings::default(),
            raids: RaidSettings::default(),
            defence: DefenceSettings::default(),
            scouting: ScoutingSettings::default(),
            skirmish: SkirmishSettings::default(),
            formation: FormationSettings::default(),
            posts: PostSettings::default(),
            forecast: ForecastSettings::default(),
            supervision: SupervisionSettings::default(),
        }
    }
}

/// Why a doctrine or a change to one was refused.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum DoctrineError {
    /// The text is not a doctrine.
    #[error("line {line}: {cause}")]
    Malformed {
        /// Counted from 1.
        line: usize,
        /// What is wrong there.
        cause: String,
    },
    /// A setting does not exist, or cannot take the value.
    #[error("setting `{key}`: {cause}")]
    Setting {
        /// The setting, with its section.
        key: String,
        /// What is wrong with it.
        cause: String,
    },
}

impl Doctrine {
    /// The shipped doctrine called `name`.
    pub fn built_in(name: &str) -> Option<Self> {
        let (_, text) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(Self::from_toml(text).expect("a test opens every shipped doctrine"))
    }

    /// The names of the shipped doctrines.
    pub fn built_in_names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|(name, _)| *name)
    }

    /// Reads a doctrine of up to 1 MiB.
    pub fn from_toml(text: &str) -> Result<Self, DoctrineError> {
        if text.len() > MAX_BYTES {
            return Err(DoctrineError::Malformed { line: 1, cause: "a doctrine is at most 1 MiB".into() });
        }
        let doctrine: Self = fieldcraft_text::from_toml(text)
            .map_err(|error| DoctrineError::Malformed { line: error.line, cause: error.cause })?;
        doctrine.checked()
    }

    /// Every setting, as a file that [`from_toml`](Self::from_toml) reads.
    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a doctrine holds only switches and numbers")
    }

    /// Changes one setting, such as `massing` to `off` or `economy.horizon_beats` to `12`.
    pub fn set(&mut self, key: &str, value: &str) -> Result<(), DoctrineError> {
        let key = key.trim().to_lowercase();
        let refuse = |cause: String| DoctrineError::Setting { key: key.clone(), cause };
        let mut table = self.table();
        let (section, name) = match key.split_once('.') {
            Some((section, name)) => (table.get_mut(section).and_then(Value::as_table_mut), name),
            None => (Some(&mut table), key.as_str()),
        };
        let section = section.ok_or_else(|| refuse("there is no such section".into()))?;
        let known = section.keys().cloned().collect::<Vec<_>>().join(", ");
        let slot = section.get_mut(name).ok_or_else(|| refuse(format!("not one of {known}")))?;
        *slot =
            parse_like(slot, value.trim()).map_err(|wanted| refuse(format!("`{value}` is not {wanted}")))?;
        let changed: Self =
            fieldcraft_text::from_toml(&table.to_string()).map_err(|error| refuse(error.cause))?;
        *self = changed.checked()?;
        Ok(())
    }

    /// This doctrine with some settings changed, as in `massing=off,economy.horizon_beats=12`.
    pub fn with_overrides(mut self, overrides: &str) -> Result<Self, DoctrineError> {
        for setting in overrides.split(',').filter(|setting| !setting.trim().is_empty()) {
            let refusal =
                || DoctrineError::Setting { key: setting.trim().into(), cause: "is not key=value".into() };
            let (key, value) = setting.split_once('=').ok_or_else(refusal)?;
            self.set(key, value)?;
        }
        Ok(self)
    }

    /// Whether the supervisor is on, and one `remedy` of its is too.
    pub(crate) fn supervises(&self, remedy: fn(&SupervisionSettings) -> bool) -> bool {
        self.supervisor && remedy(&self.supervision)
    }

    fn table(&self) -> Table {
        Table::try_from(self).expect("a doctrine holds only switches and numbers")
    }

    fn checked(self) -> Result<Self, DoctrineError> {
        if self.version != VERSION {
            let cause = format!("is {}, but this fieldcraft reads version {VERSION}", self.version);
            return Err(DoctrineError::Setting { key: "version".into(), cause });
        }
        for (section, settings) in self.table() {
            for (name, value) in settings.as_table().into_iter().flatten() {
                let number = value.as_float().or(value.as_integer().map(|whole| whole as f64));
                if let Some(number) = number.filter(|number| !(0.0..=MAX_NUMBER).contains(number)) {
                    let cause = format!("is {number}, but must be from 0 to {MAX_NUMBER}");
                    return Err(DoctrineError::Setting { key: format!("{section}.{name}"), cause });
                }
            }
        }
        Ok(self)
    }
}

/// Reads `text` as a value of the same type as `present`, or says what was wanted.
fn parse_like(present: &Value, text: &str) -> Result<Value, &'static str> {
    match present {
        Value::Boolean(_) => match text.to_lowercase().as_str() {
            "on" | "true" => Ok(Value::Boolean(true)),
            "off" | "false" => Ok(Value::Boolean(false)),
            _ => Err("on or off"),
        },
        Value::Integer(_) => text.parse().map(Value::Integer).map_err(|_| "a whole number"),
        Value::Float(_) => text.parse().map(Value::Float).map_err(|_| "a number"),
        _ => Err("a section; name a setting in it, as section.setting"),
    }
}
