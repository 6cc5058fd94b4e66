//! All that it takes to have the AI play the bees.

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_fieldcraft::fieldcraft::command::Doctrine;
use bevy_fieldcraft::fieldcraft::game::{Ground, Start};
use bevy_fieldcraft::fieldcraft::opponent::Opponent;
use bevy_fieldcraft::{Commander, Destination, Order};

use crate::game::{BEES, Book, Job, Nectar, meadow};

pub fn plugin(app: &mut App) {
    app.add_systems(Startup, seat).add_systems(Update, take_orders).add_systems(PostUpdate, tell_stock);
}

fn seat(mut commands: Commands, rules: Res<Book>, nectar: Res<Nectar>) -> Result {
    let ground = meadow().map(|&is_open| if is_open { Ground::Open } else { Ground::Wall });
    let mut start = Start::new(rules.0.clone(), ground, BEES, 2);
    (start.skills.finds_paths, start.skills.picks_targets) = (true, true);
    let mut opponent = Opponent::new(&Doctrine::default(), start)?;
    opponent.record();
    commands.spawn(Commander::new(opponent, vec![nectar.0]));
    Ok(())
}

fn take_orders(mut commands: Commands, mut orders: MessageReader<Order>) {
    for order in orders.read() {
        commands.entity(order.unit).remove::<Destination>().insert(Job { order: order.clone(), worked: 0 });
    }
}

fn tell_stock(mut commander: Single<&mut Commander>, nectar: Res<Nectar>) {
    commander.seen.stock = vec![nectar.0];
}
