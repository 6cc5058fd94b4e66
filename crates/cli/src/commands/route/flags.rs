//! The flags that add enemies, a personality and links.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use fieldcraft::formats::Files;
use fieldcraft::routes::sight::Enemy;
use fieldcraft::routes::{Link, Personality};
use fieldcraft::{Point, text};

use crate::input::Inputs;
use crate::map_args::parse_point;

const MAX_ENEMIES: usize = 4096;

#[derive(clap::Args)]
#[command(next_help_heading = "Enemies")]
pub struct ThreatFlags {
    /// Where an enemy stands (may be repeated)
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true)]
    enemy: Vec<Point>,
    /// How far each --enemy sees, and the unit itself
    #[arg(long, value_name = "CELLS", default_value_t = 40.0, allow_negative_numbers = true)]
    pub sight: f64,
    /// How far each --enemy shoots
    #[arg(long, value_name = "CELLS", default_value_t = 20.0, allow_negative_numbers = true)]
    range: f64,
    /// A JSON list of enemies: [{"at": [5, 9], "sight": 40, "range": 20}]
    #[arg(long, value_name = "FILE")]
    enemies: Option<PathBuf>,
    /// direct, cautious or scout, then any weights to change: cautious:fire=20,seen=0. The weights are slow,
    /// seen, fire, blind and unexplored [default: cautious among enemies, else direct]
    #[arg(long, value_name = "NAME[:WEIGHTS]", value_parser = parse_personality)]
    pub personality: Option<(String, Personality)>,
}

impl ThreatFlags {
    pub fn enemies(&self) -> anyhow::Result<Vec<Enemy>> {
        let mut enemies: Vec<_> =
            self.enemy.iter().map(|&at| Enemy::new(at, self.sight, self.range)).collect();
        if let Some(path) = &self.enemies {
            enemies.extend(read_enemies(path).with_context(|| path.display().to_string())?);
        }
        ensure!(
            enemies.len() <= MAX_ENEMIES,
            "there are {} enemies, and the limit is {MAX_ENEMIES}",
            enemies.len()
        );
        Ok(enemies)
    }
}

fn read_enemies(path: &Path) -> anyhow::Result<Vec<Enemy>> {
    let bytes = Inputs.read(path)?;
    Ok(text::from_json(&text::decode(&bytes)?)?)
}

fn parse_personality(text: &str) -> Result<(String, Personality), String> {
    let (name, changes) = text.split_once(':').unwrap_or((text, ""));
    let mut personality = Personality::named(name.trim()).ok_or_else(|| {
        let names: Vec<_> = Personality::NAMED.iter().map(|&(name, _)| name).collect();
        format!("expected one of {}, with any weights after a colon", names.join(", "))
    })?;
    for change in changes.split(',').filter(|change| !change.trim().is_empty()) {
        let (key, value) = change.split_once('=').unwrap_or((change, ""));
        let weight = match key.trim().to_lowercase().as_str() {
            "slow" => &mut personality.slow,
            "seen" => &mut personality.seen,
            "fire" => &mut personality.fire,
            "blind" => &mut personality.blind,
            "unexplored" => &mut personality.unexplored,
            _ => return Err(format!("{key:?} is not slow, seen, fire, blind or unexplored")),
        };
        *weight = value.trim().parse().map_err(|_| format!("expected {key}=NUMBER"))?;
    }
    personality.check().map_err(|error| error.to_string())?;
    Ok((text.trim().to_lowercase(), personality))
}

#[derive(clap::Args)]
#[command(next_help_heading = "Links")]
pub struct LinkFlags {
    /// A teleporter or ferry, and its cost in cells of walking (may be repeated)
    #[arg(long, value_name = "X,Y:X,Y[:COST]", value_parser = parse_link)]
    link: Vec<Link>,
    /// A link that does not lead back, such as a drop (may be repeated)
    #[arg(long, value_name = "X,Y:X,Y[:COST]", value_parser = parse_link)]
    one_way: Vec<Link>,
}

impl LinkFlags {
    pub fn links(&self) -> Vec<Link> {
        let two_way = self.link.iter().map(|link| Link::two_way(link.from, link.to, link.cost));
        two_way.chain(self.one_way.iter().copied()).collect()
    }
}

fn parse_link(text: &str) -> Result<Link, String> {
    let (from, to, cost) = match text.split(':').collect::<Vec<_>>()[..] {
        [from, to] => (from, to, "0"),
        [from, to, cost] => (from, to, cost),
        _ => return Err("expected two points and perhaps a cost, such as 4,9:60,9:15".into()),
    };
    let cost = cost.trim().parse().map_err(|_| format!("the cost {cost:?} is not a number"))?;
    Ok(Link::one_way(parse_point(from)?, parse_point(to)?, cost))
}
