//! The flags that the tactical commands share, and how each of them answers.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use fieldcraft::Point;
use fieldcraft::formats::Files;
use fieldcraft::formats::draw::Scene;
use fieldcraft::routes::sight::Enemy;
use fieldcraft::tactics::{Arms, Avenue, Echelon, Force, Ground, Orders, Setting, avenues};
use serde::Serialize;

use crate::input::Inputs;
use crate::map_args::{self, MapArgs, parse_point};
use crate::{Exit, output};

/// The largest file of orders, enemies or a problem.
const MAX_TEXT_BYTES: usize = 4 << 20;

/// The map, the enemies on it, and the form of the answer.
#[derive(clap::Args)]
pub struct Situation {
    #[command(flatten)]
    pub reply: Reply,
    #[command(flatten)]
    pub threats: Threats,
    #[command(flatten)]
    pub map: MapArgs,
}

impl Situation {
    pub fn load(&self) -> anyhow::Result<Setting> {
        self.reply.check_names()?;
        Ok(Setting::new(self.map.analyse(&self.map.load()?)?, &self.threats.enemies()?)?)
    }
}

#[derive(clap::Args)]
pub struct Threats {
    /// How far both sides shoot
    #[arg(long, value_name = "CELLS", default_value_t = Arms::default().range, help_heading = "Enemies and weapons")]
    range: f64,
    /// How far both sides see [default: 1.5 times the range]
    #[arg(long, value_name = "CELLS", help_heading = "Enemies and weapons")]
    sight: Option<f64>,
    /// Where a known enemy stands (may be repeated)
    #[arg(long, value_name = "X,Y", value_parser = parse_point, help_heading = "Enemies and weapons")]
    enemy: Vec<Point>,
    /// A JSON list of enemies: [{"at": [5, 9], "sight": 40, "range": 20}]
    #[arg(long, value_name = "FILE", help_heading = "Enemies and weapons")]
    enemies: Option<PathBuf>,
}

impl Threats {
    pub fn arms(&self) -> Arms {
        self.sight.map_or(Arms::of_range(self.range), |sight| Arms::new(self.range, sight))
    }

    pub fn enemies(&self) -> anyhow::Result<Vec<Enemy>> {
        let mut enemies: Vec<_> =
            self.enemy.iter().map(|&at| Enemy::new(at, self.arms().sight, self.range)).collect();
        if let Some(path) = &self.enemies {
            enemies.extend(read(path, |text| Ok(fieldcraft::text::from_json::<Vec<Enemy>>(text)?))?);
        }
        Ok(enemies)
    }
}

#[derive(clap::Args)]
pub struct Troops {
    /// How many units there are [default: 20, or as many as the orders name]
    #[arg(long, value_name = "N", help_heading = "The force")]
    pub units: Option<u32>,
    /// Cells covered in a unit of time
    #[arg(long, value_name = "V", default_value_t = Force::default().speed, help_heading = "The force")]
    speed: f64,
    /// Cells from one unit to the next
    #[arg(long, value_name = "S", default_value_t = Force::default().spacing, help_heading = "The force")]
    spacing: f64,
    /// A unit's radius, if over the profile's [default: a fifth of the spacing, at most 0.4]
    #[arg(long, value_name = "R", help_heading = "The force")]
    radius: Option<f64>,
    /// Keep to ways that admit a file, squad, platoon, company or battalion: 1, 2, 4, 8 or 16 abreast
    #[arg(long, value_name = "NAME", help_heading = "The force")]
    echelon: Option<Echelon>,
}

impl Troops {
    pub fn force(&self, ground: &Ground) -> Force {
        let mut force = ground.force(self.units.unwrap_or(Force::default().units), self.speed, self.spacing);
        force.radius = self.radius.unwrap_or(force.radius);
        force.frontage = self.echelon.map_or(force.frontage, |size| size.frontage(self.spacing));
        force
    }
}

/// A force that is to go from one point to another.
#[derive(clap::Args)]
pub struct Mission {
    /// Where the force starts
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    pub from: Point,
    /// Its objective
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    pub to: Point,
    #[command(flatten)]
    pub troops: Troops,
    #[command(flatten)]
    pub situation: Situation,
}

#[derive(clap::Args)]
pub struct Approach {
    /// The most avenues to look for, up to 32
    #[arg(long, value_name = "N", default_value_t = 5)]
    pub avenues: usize,
    #[command(flatten)]
    pub mission: Mission,
}

impl Approach {
    pub fn find(&self, ground: &Ground) -> anyhow::Result<Vec<Avenue>> {
        let Mission { from, to, troops, .. } = &self.mission;
        // The library moves an end out of a wall, but here that is likelier a slip of the hand.
        ground.route(*from, *to, &troops.force(ground))?;
        Ok(avenues(ground, *from, *to, &troops.force(ground), self.avenues)?)
    }
}

#[derive(clap::Args)]
pub struct Reply {
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Draw the answer as .svg or .png (may be repeated)
    #[arg(long, short, value_name = "FILE")]
    pub output: Vec<PathBuf>,
}

/// What a command found.
pub struct Answer<'a, Data> {
    pub title: &'a str,
    pub is_yes: bool,
    pub data: Data,
    pub text: String,
}

impl Reply {
    pub fn check_names(&self) -> anyhow::Result<()> {
        self.output.iter().try_for_each(|path| map_args::check_picture_name(path))
    }

    pub fn give(&self, answer: Answer<impl Serialize>, draw: impl Fn() -> Scene) -> anyhow::Result<Exit> {
        self.output.iter().try_for_each(|path| output::check(path))?;
        let mut text = answer.text;
        for path in &self.output {
            let mut scene = draw();
            scene.title(answer.title);
            map_args::write_picture(path, &scene)?;
            text += &format!("\nWrote {}.", path.display());
        }
        if self.json { output::print_json(&answer.data) } else { output::print(text) }?;
        Ok(if answer.is_yes { Exit::Done } else { Exit::No })
    }
}

/// One line for each item, or `none`.
pub fn lines(items: impl IntoIterator<Item = impl Display>, none: &str) -> String {
    let lines: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    if lines.is_empty() { none.to_owned() } else { lines.join("\n") }
}

/// Gives the text of a file to `parse`, and names the file in any error.
pub fn read<T>(path: &Path, parse: impl FnOnce(&str) -> anyhow::Result<T>) -> anyhow::Result<T> {
    let attempt = || {
        let bytes = Inputs.read(path).context("cannot be read")?;
        ensure!(bytes.len() <= MAX_TEXT_BYTES, "it is over the limit of {} MiB", MAX_TEXT_BYTES >> 20);
        parse(&fieldcraft::text::decode(&bytes)?)
    };
    attempt().with_context(|| path.display().to_string())
}

/// Reads orders written as JSON if the name says so, and otherwise as TOML.
pub fn read_orders(path: &Path) -> anyhow::Result<Orders> {
    read(path, |text| {
        let orders = if map_args::extension(path) == "json" {
            fieldcraft::text::from_json(text)?
        } else {
            Orders::from_toml(text)?
        };
        orders.check()?;
        Ok(orders)
    })
}
