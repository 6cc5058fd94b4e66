//! Tactical problems: a small map, a situation and reference solutions in one file.

use std::fmt;

use fieldcraft_raster::{Grid, Point};
use fieldcraft_routes::march::Force;
use fieldcraft_routes::sight::Enemy;
use fieldcraft_terrain::analyze;
use serde::{Deserialize, Serialize};

use super::{Critique, coach};
use crate::error::{Result, TacticsError, check_range};
use crate::orders::{check_version, parse_toml};
use crate::{Arms, Orders, Setting};

/// The version of the problem format that this crate writes, and the newest that it reads.
const PROBLEM_VERSION: u32 = 1;

const MAX_SIDE: f64 = 1024.0;
const MAX_ENEMIES: f64 = 256.0;

const BUNDLED: [&str; 5] = [
    include_str!("../../problems/massed-fires.toml"),
    include_str!("../../problems/the-funnel.toml"),
    include_str!("../../problems/hold-the-valley.toml"),
    include_str!("../../problems/two-passes.toml"),
    include_str!("../../problems/the-citadel.toml"),
];

/// An exercise for the coach. It is stored as TOML or JSON. Units cover one cell in a unit of time, 2 cells apart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Problem {
    /// The version of the format.
    pub version: u32,
    /// A short name for the command line.
    pub name: String,
    /// What the player is told.
    pub situation: String,
    /// Who wrote the problem and its solutions.
    #[serde(default)]
    pub author: String,
    /// Where the player's units start.
    pub start: Point,
    /// What they must take or keep.
    pub objective: Point,
    /// How many there are.
    pub units: u32,
    /// The weapons of both sides.
    pub arms: Arms,
    /// The enemies that the player knows of, at most 256.
    #[serde(default)]
    pub enemies: Vec<Enemy>,
    /// One line for each row, `.` for open ground and `#` for wall; at most 1024 each way.
    pub map: String,
    /// Good answers.
    pub references: Vec<Orders>,
}

impl Problem {
    /// The five problems that come with the crate. A model wrote them and their reference solutions.
    pub fn bundled() -> Vec<Self> {
        BUNDLED.iter().map(|text| Self::from_toml(text).expect("the bundled problems are tested")).collect()
    }

    /// Reads a problem written as TOML.
    pub fn from_toml(text: &str) -> Result<Self> {
        let problem: Self = parse_toml(text)?;
        check_version("problem", problem.version, PROBLEM_VERSION).map(|()| problem)
    }

    /// All the player's units.
    pub fn force(&self) -> Force {
        Force::default().with_units(self.units)
    }

    /// Analyses the map and places the enemies.
    pub fn setting(&self) -> Result<Setting> {
        check_version("problem", self.version, PROBLEM_VERSION)?;
        check_range("the number of enemies", self.enemies.len() as f64, 0.0, MAX_ENEMIES)?;
        let setting = Setting::new(analyze(&self.passable()?), &self.enemies)?;
        setting.ground().check_open("the start", self.start)?;
        setting.ground().check_open("the objective", self.objective)?;
        Ok(setting)
    }

    /// Criticises `orders`. Groups that name no start begin at the problem's.
    pub fn coach(&self, orders: &Orders) -> Result<Critique> {
        let started = |orders: &Orders| Orders { start: orders.start.or(Some(self.start)), ..orders.clone() };
        let references: Vec<Orders> = self.references.iter().map(started).collect();
        coach(&self.setting()?.ground(), &started(orders), &references, &self.force(), self.arms)
    }

    fn passable(&self) -> Result<Grid<bool>> {
        let rows: Vec<&str> = self.map.split_whitespace().collect();
        let width = rows.first().map_or(0, |row| row.len());
        check_range("the map's height", rows.len() as f64, 1.0, MAX_SIDE)?;
        check_range("the map's width", width as f64, 1.0, MAX_SIDE)?;
        if let Some(bad) =
            rows.iter().position(|row| row.len() != width || row.contains(|c| c != '.' && c != '#'))
        {
            return Err(TacticsError::Invalid(format!(
                "row {} of the map is not {width} of `.` and `#`",
                bad + 1
            )));
        }
        Ok(Grid::from_fn(width, rows.len(), |cell| rows[cell.y as usize].as_bytes()[cell.x as usize] == b'.'))
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { name, units, start, objective, arms, .. } = self;
        write!(
            f,
            "{name}\n{}\nYou have {units} units at {start}. The objective is {objective}. ",
            self.situation.trim()
        )?;
        write!(f, "Weapons reach {} cells and sight {}.", arms.range, arms.sight)?;
        self.enemies.iter().try_for_each(|enemy| write!(f, "\n  Known enemy at {}.", enemy.at))?;
        if self.author.is_empty() { Ok(()) } else { write!(f, "\nWritten by {}.", self.author) }
    }
}
