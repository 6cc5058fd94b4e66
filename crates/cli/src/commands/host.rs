//! `fieldcraft host`

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use anyhow::Context;
use fieldcraft::harness::net::{DEFAULT_PORT, Host, Pace};
use fieldcraft::harness::players::PlayerSpec;

use crate::game_args::{GameArgs, MatchArgs};
use crate::interrupt::Interrupt;
use crate::{Exit, input, output};

/// Host one arena game for clients that join over TCP
#[derive(clap::Args)]
#[command(after_help = "Examples:
  fieldcraft host --game 3                       two clients, in lockstep
  fieldcraft host --game 2 --player rush         one client against a baseline
  fieldcraft host --game 4 --real-time --player remote --player fieldcraft")]
pub struct Args {
    /// A player as for `play`, or `remote` for a client. Seats that the game still needs are remote
    #[arg(long = "player", value_name = "PLAYER")]
    players: Vec<String>,
    /// The port to listen on; 0 picks a free one
    #[arg(long, default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The address to listen on. Whoever can reach it can take a seat
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into(), value_name = "IP")]
    bind: IpAddr,
    /// Play at the game's own pace and wait for nobody
    #[arg(long)]
    real_time: bool,
    /// In real time, play this many times faster
    #[arg(long, requires = "real_time", default_value = "1", value_parser = positive, value_name = "FACTOR")]
    speed: f64,
    /// In lockstep, drop a client that falls this far behind real time
    #[arg(long, conflicts_with = "real_time", default_value = "10", value_parser = positive, value_name = "SECONDS")]
    patience: f64,
    /// Give up if the seats are not all taken by then
    #[arg(long, value_parser = positive, value_name = "SECONDS")]
    wait: Option<f64>,
    #[command(flatten)]
    options: MatchArgs,
    #[command(flatten)]
    game: GameArgs,
}

pub(super) fn positive(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|number| (1e-3..=1e6).contains(number))
        .ok_or("must be a number from 0.001 to 1000000")
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let setup = args.game.setup()?;
    let parse = |text: &String| {
        if text.eq_ignore_ascii_case("remote") { Ok(PlayerSpec::remote()) } else { input::player(text) }
    };
    let mut players = args.players.iter().map(parse).collect::<Result<Vec<_>, _>>()?;
    players.resize(players.len().max(args.options.seats(&setup)), PlayerSpec::remote());
    let mut game = args.options.start(setup, players)?;
    let pace = if args.real_time {
        Pace::RealTime(Duration::from_secs_f64(
            1.0 / (args.speed * f64::from(game.arena().ticks_per_second())),
        ))
    } else {
        Pace::Lockstep(Duration::from_secs_f64(args.patience))
    };
    let host = Host::bind((args.bind, args.port), pace)
        .with_context(|| format!("cannot listen on {}:{}", args.bind, args.port))?;
    let interrupt = Interrupt::catch()?;
    let host = host.stopped_by(interrupt.flag.clone());
    output::note(format_args!("listening on {}", host.address()?));
    let exit = match host.serve(&mut game, args.wait.map(Duration::from_secs_f64), output::note) {
        Some(_) => args.options.finish(&game).map(|()| Exit::Done)?,
        None if interrupt.has_come() => {
            let tick = game.arena().tick();
            output::note(format_args!("stopped at tick {tick}"));
            // A game that never began is not worth an older replay of the same name.
            if tick > 0 {
                args.options.write_replay(&game)?;
            }
            Exit::OutOfBudget
        }
        None => {
            output::note("the seats were not all taken in time");
            Exit::OutOfBudget
        }
    };
    interrupt.obey()?;
    Ok(exit)
}
