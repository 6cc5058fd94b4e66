//! Bees must destroy a wasps' nest beyond a hedge. It runs with no window, and writes a replay to the path that it is given.

mod game;
mod plug;

use bevy_app::prelude::*;
use bevy_fieldcraft::fieldcraft::game::TeamId;
use bevy_fieldcraft::fieldcraft::opponent::explain::{Question, explain};
use bevy_fieldcraft::{Commander, FieldcraftPlugin, Piece};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut app = App::new();
    app.add_plugins((FieldcraftPlugin::in_schedule(PreUpdate), game::plugin, plug::plugin));
    let nest_stands = |app: &mut App| {
        app.update();
        app.world_mut().query::<&Piece>().iter(app.world()).any(|piece| piece.unit.owner == Some(game::WASPS))
    };
    let tick = (0..3000).find(|_| !nest_stands(&mut app)).ok_or("the nest still stands")?;

    let commander = app.world_mut().query::<&Commander>().single(app.world())?;
    let replay = commander.opponent.replay(Some(TeamId(0)))?;
    println!("{}\n\nThe nest fell at tick {tick}.", explain(&replay, &Question::default())?);
    Ok(std::env::args_os().nth(1).map_or(Ok(()), |path| std::fs::write(path, replay.to_bytes()))?)
}
