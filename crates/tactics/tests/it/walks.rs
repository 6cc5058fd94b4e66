//! A leader's random walk among enemies, with our follower and a plain one. The benchmark uses it too.

use fieldcraft_raster::Point;
use fieldcraft_routes::Route;
use fieldcraft_routes::sight::Enemy;
use fieldcraft_tactics::Follower;

use crate::fixtures::{Dice, Field, at};

/// The band that both followers keep to, in cells of walking.
pub const NEAR: f64 = 2.0;
pub const FAR: f64 = 10.0;

/// The leader walks one cell a step, and rests this many steps at the end of each leg.
const REST: usize = 30;

/// What one follower did, summed over walks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conduct {
    /// Steps in an enemy's view while the leader was in none.
    pub in_view: usize,
    /// Those of them on which the leader was walking.
    pub in_view_on_the_move: usize,
    /// Steps that were too long or went through a wall.
    pub teleports: usize,
    /// Rests at whose end it was outside the band.
    pub stuck: usize,
    /// The longest way that it ever had to the leader.
    pub farthest: f64,
}

/// Places `enemies` who see `sight` cells, walks a leader over two legs, and adds to `[ours, plain]`.
pub fn trial(
    field: &mut Field,
    dice: &mut Dice,
    enemies: u64,
    sight: f64,
    speed: f64,
    tally: &mut [Conduct; 2],
) {
    for id in 0..enemies {
        let enemy = Enemy::new(dice.open_cell(field.router.passable()), sight, 0.0);
        field.layers.set_enemy(id, enemy).unwrap();
    }
    let mut leader: Vec<Point> = Vec::new();
    for _ in 0..2 {
        let route = dice.journey(field, leader.last().copied(), 10.0, 0.3).unwrap();
        leader.extend((0..route.length as usize + REST).map(|step| route.point_at(step as f64)));
    }
    let ours = Follower::new(NEAR, FAR).unwrap().trail(&field.ground(), &leader, leader[0], speed, 0.0);
    judge(field, &leader, &ours.unwrap(), speed, &mut tally[0]);
    judge(field, &leader, &plain_trail(field, dice, &leader, speed), speed, &mut tally[1]);
}

fn way(field: &Field, from: Point, to: Point) -> Option<Route> {
    field.router.route(from, to).ok()?
}

/// Takes the shortest path to a walking leader, and wanders about the band of a resting one.
fn plain_trail(field: &Field, dice: &mut Dice, leader: &[Point], speed: f64) -> Vec<Point> {
    let (mut me, mut whim) = (leader[0], leader[0]);
    let step = |(index, &here): (usize, &Point)| {
        if index == 0 || here != leader[index - 1] {
            let route = way(field, me, here).unwrap();
            me = route.point_at(speed.min(route.length - NEAR).max(0.0));
            whim = me;
            return me;
        }
        if me.distance(whim) < 0.01 {
            let spot = here + at(dice.roll(-10..11), dice.roll(-10..11));
            if way(field, here, spot).is_some_and(|route| (NEAR..=FAR).contains(&route.length)) {
                whim = spot;
            }
        }
        me = way(field, me, whim).unwrap().point_at(speed);
        me
    };
    leader.iter().enumerate().map(step).collect()
}

fn judge(field: &Field, leader: &[Point], trail: &[Point], speed: f64, conduct: &mut Conduct) {
    let walk = |from, to| way(field, from, to).map_or(f64::INFINITY, |route| route.length);
    for step in 1..trail.len() {
        let is_resting = leader[step] == leader[step - 1];
        let gives_away = field.layers.seen(trail[step].cell()) && !field.layers.seen(leader[step].cell());
        conduct.in_view += usize::from(gives_away);
        conduct.in_view_on_the_move += usize::from(gives_away && !is_resting);
        conduct.teleports += usize::from(walk(trail[step - 1], trail[step]) > speed + 1e-3);
        let behind = walk(trail[step], leader[step]);
        conduct.farthest = conduct.farthest.max(behind);
        // The band is kept between cell centres, and either may stand half a cell's diagonal off one.
        let rest_ends = is_resting && leader.get(step + 1) != Some(&leader[step]);
        conduct.stuck += usize::from(rest_ends && behind > FAR + 1.5);
    }
}
