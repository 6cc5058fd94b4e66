//! The flags that say which arena game is played and by whom, and how its result is given.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use fieldcraft::arena::{Blueprint, Setup, Terrain};
use fieldcraft::game::TeamId;
use fieldcraft::harness::matches::Match;
use fieldcraft::harness::players::PlayerSpec;
use fieldcraft::tactics::Orders;

use crate::map_args::MapFlags;
use crate::{input, output, replay_file};

const MAX_TEXT_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct GameArgs {
    /// 1 gathering (solo), 2 tank battle, 3 the full game, 4 field battle, 5 an ordinary RTS
    #[arg(long, value_name = "1|2|3|4|5", required_unless_present = "rules_seed")]
    game: Option<u8>,
    /// Play game 5 with rules generated from this number, on maps to suit them
    #[arg(long, value_name = "N", conflicts_with = "rules")]
    rules_seed: Option<u64>,
    /// Decides the map, the start and every roll
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Play the variant in which hills block sight and fire, fog is on and upgrades can be researched
    #[arg(long)]
    cover: bool,
    /// Carry out orders as a plain engine does: simple paths and automatic fire, with no kiting, focus or timing
    #[arg(long)]
    direct: bool,
    /// End the game at this tick instead of its own limit
    #[arg(long, value_name = "TICKS")]
    ticks: Option<u32>,
    /// A rules file to use instead of the built-in one, which `fieldcraft rules` prints
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// A map file or a bundled map's name, instead of a generated map
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Reading --map")]
    map_flags: MapFlags,
}

impl GameArgs {
    pub fn setup(&self) -> anyhow::Result<Setup> {
        let mut setup = Setup::new(self.game.unwrap_or(Blueprint::GAME), self.seed);
        setup.rules_seed = self.rules_seed;
        setup.cover = self.cover;
        setup.time_limit = self.ticks;
        setup.direct = self.direct;
        if let Some(path) = &self.rules {
            setup.read_rules(&read_text(path)?).with_context(|| path.display().to_string())?;
        }
        if let Some(path) = &self.map {
            let analysis = self.map_flags.analyse(&self.map_flags.load(path)?)?;
            setup.terrain = Some(Terrain::fitted(analysis.passable()));
        }
        Ok(setup)
    }
}

/// What `play` and `host` share beyond the game.
#[derive(clap::Args)]
pub struct MatchArgs {
    /// Each player's team, counted from 0; without it, all play for themselves
    #[arg(long, value_delimiter = ',', value_name = "0,0,1")]
    teams: Vec<usize>,
    /// A person's orders for the first player to carry out; a second file is for the second player, and so on
    #[arg(long, value_name = "FILE")]
    orders: Vec<PathBuf>,
    /// Record the game, with the AI's journal
    #[arg(long, value_name = "FILE")]
    replay: Option<PathBuf>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

impl MatchArgs {
    /// The fewest players that the game and `--teams` call for.
    pub fn seats(&self, setup: &Setup) -> usize {
        setup.teams.len().max(self.teams.len())
    }

    pub fn start(&self, mut setup: Setup, mut players: Vec<PlayerSpec>) -> anyhow::Result<Match> {
        let count = players.len();
        ensure!(
            count >= setup.teams.len(),
            "game {} needs {} players; give --player for each",
            setup.game,
            setup.teams.len()
        );
        ensure!(
            self.teams.is_empty() || self.teams.len() == count,
            "--teams must list one team for each of the {count} players"
        );
        ensure!(self.orders.len() <= count, "there are more --orders than players");
        setup.teams =
            (0..count).map(|player| TeamId(self.teams.get(player).copied().unwrap_or(player))).collect();
        for (player, path) in players.iter_mut().zip(&self.orders) {
            *player = player.clone().with_orders(read_orders(path)?)?;
        }
        let mut game = Match::new(&setup, &players)?;
        if let Some(path) = &self.replay {
            // Better to learn of this now than after the game.
            output::check(path)?;
            game.record();
        }
        Ok(game)
    }

    /// Writes the game so far, if `--replay` asks for it.
    pub fn write_replay(&self, game: &Match) -> anyhow::Result<()> {
        self.replay
            .as_ref()
            .zip(game.replay())
            .map_or(Ok(()), |(path, replay)| replay_file::write(path, &replay))
    }

    pub fn finish(&self, game: &Match) -> anyhow::Result<()> {
        self.write_replay(game)?;
        if self.json { output::print_json(&game.result()) } else { output::print(game.result()) }
    }
}

pub fn read_orders(path: &Path) -> anyhow::Result<Orders> {
    Orders::from_toml(&read_text(path)?).with_context(|| path.display().to_string())
}

fn read_text(path: &Path) -> anyhow::Result<String> {
    let bytes = input::read_file(path, MAX_TEXT_BYTES)?;
    Ok(fieldcraft::text::decode(&bytes).with_context(|| path.display().to_string())?.into_owned())
}
