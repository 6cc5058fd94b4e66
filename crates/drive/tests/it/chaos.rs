//! Random orders in whole games. The arena is the judge of what is legal.

use fieldcraft_arena::Setup;
use fieldcraft_drive::Conduct;
use fieldcraft_game::{KindId, PlayerId, Stance, Status, Task, Unit, UpgradeId};
use fieldcraft_raster::Point;
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::Field;

/// A game with one of every kind that can be made, for both sides, all at the first side's home.
fn melee(setup: &Setup, conduct: Conduct) -> Field {
    let mut field = Field::with_conduct(setup, conduct);
    let home = field.arena.units().find(|unit| unit.owner == Some(PlayerId(0))).unwrap().position;
    for kind in field.arena.rules().kinds.clone().iter().filter(|kind| !kind.made_by.is_empty()) {
        for player in [0, 1].map(PlayerId) {
            field.arena.set_stock(player, 3000);
            // Not every kind has a spot on every map.
            field.arena.place(&kind.name, Some(player), home, if kind.is_mobile() { 2 } else { 1 }).ok();
        }
    }
    field
}

/// Gives one unit an order that is likely to make sense, about something near it.
fn meddle(field: &mut Field, dice: &mut Pcg32) {
    let mut below = |count: usize| dice.next_u32() as usize % count.max(1);
    let rules = field.arena.rules();
    let owned: Vec<&Unit> = field.arena.units().filter(|unit| unit.owner.is_some()).collect();
    let unit = owned[below(owned.len())];
    let mut others: Vec<&Unit> = field.arena.units().collect();
    others.sort_by(|a, b| a.position.distance(unit.position).total_cmp(&b.position.distance(unit.position)));
    let other = others[below(others.len().min(80))];
    let deposits: Vec<_> =
        others.iter().filter(|it| rules.kind(it.kind).deposit.is_some()).take(20).collect();
    let made: Vec<_> =
        rules.all_kinds().filter(|(_, it)| it.made_by.contains(&unit.kind)).map(|(id, _)| id).collect();
    let kind = made.get(below(made.len())).copied().unwrap_or(KindId(below(40)));
    let offset =
        Point::new(below(33) as f64 - 16.0, below(33) as f64 - 16.0) * (rules.kind(unit.kind).sight / 16.0);
    let (spot, target) = (other.position + offset, other.id);
    let task = match below(18) {
        0 => Task::Go { route: vec![spot, other.position], arrive_at: None, stance: Stance::Engage },
        1 => Task::Hold { post: spot, leash: offset.length() },
        2..5 => Task::Gather { deposit: deposits.get(below(deposits.len())).map_or(target, |it| it.id) },
        5..8 => Task::Build { kind, site: spot },
        8 => Task::Train { kind },
        9 => Task::TrainMany { kind, count: below(7) as u32 },
        10 => Task::Research { upgrade: UpgradeId(below(rules.upgrades.len() + 1)) },
        11 => Task::Attack { target },
        12 => Task::Repair { target },
        13 => Task::Heal { target },
        14 => Task::Capture { target },
        15 => Task::Garrison { host: target },
        16 => Task::Ungarrison,
        _ => Task::SwitchMode { mode: [None, Some(0)][below(2)] },
    };
    let id = unit.id;
    field.order(&[id], &task);
}

fn play(field: &mut Field, seed: u64, ticks: u32) -> usize {
    let (mut dice, mut done) = (Pcg32::seed_from_u64(seed), 0);
    for _ in 0..ticks {
        meddle(field, &mut dice);
        field.run(2);
        done += field.reports.values().filter(|&&it| it == (Status::Done, field.arena.tick() - 1)).count();
    }
    done
}

fn setups() -> impl Iterator<Item = (u64, Setup)> {
    [Setup::new(5, 1), Setup::new(5, 2), Setup::new(3, 1)]
        .into_iter()
        .zip(0..)
        .map(|(setup, seed)| (seed, setup))
}

#[test]
fn no_order_leads_to_an_illegal_step() {
    let mut done = 0;
    for (seed, setup) in setups() {
        let conduct = [Conduct::Skilled, Conduct::Plain][seed as usize % 2];
        done += play(&mut melee(&setup, conduct), seed, 600);
    }
    assert!(done > 50, "only {done} orders were carried out");
}

#[test]
fn a_saved_driver_goes_on_exactly() {
    for (seed, setup) in setups().take(6) {
        let mut field = melee(&setup, Conduct::Skilled);
        play(&mut field, seed, 150);
        let mut resumed: Field = serde_json::from_str(&serde_json::to_string(&field).unwrap()).unwrap();
        play(&mut field, seed, 150);
        play(&mut resumed, seed, 150);
        assert_eq!(field.arena.state_hash(), resumed.arena.state_hash(), "game {seed}");
    }
}
