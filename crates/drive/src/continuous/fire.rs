//! Shares out one tick's shots: each goes where it removes most enemy firepower, and none at what is already doomed.

use fieldcraft_game::{Action, Weapon};
use fieldcraft_raster::Point;

use super::scene::Scene;
use super::shape::{SLACK, Shape};

/// What destroying something unarmed is worth, in damage a tick.
const UNARMED_WORTH: f64 = 0.05;
/// How many times more the target of an attack order is worth.
const ORDERED_WORTH: f64 = 3.0;
/// How many times worse it is to hit a friend than it is good to hit the same enemy.
const FRIENDLY_FIRE: f64 = 1.5;
/// The most aiming points that are compared for a splash shot.
const MOST_AIMS: usize = 16;

pub(super) struct Volley<'a> {
    scene: &'a Scene<'a>,
    /// The step that each unit is expected to take before the shots land.
    steps: &'a [Point],
    /// The hit points that each unit will have after the shots given so far.
    health: Vec<f64>,
    candidates: Vec<usize>,
}

impl<'a> Volley<'a> {
    pub fn new(scene: &'a Scene<'a>, steps: &'a [Point]) -> Self {
        let health = scene.units.iter().map(|unit| f64::from(unit.hit_points)).collect();
        Self { scene, steps, health, candidates: Vec::new() }
    }

    fn expected(&self, index: usize) -> Shape {
        let shape = self.scene.shapes[index];
        Shape { centre: shape.centre + self.steps[index], ..shape }
    }

    fn worth(&self, index: usize, ordered: Option<usize>) -> f64 {
        let firepower = self.scene.weapon(index).map_or(0.0, |weapon| {
            // Splash hits several at once.
            weapon.damage_rate() * if weapon.splash > 0.0 { 2.0 } else { 1.0 }
        });
        (firepower + UNARMED_WORTH) * if ordered == Some(index) { ORDERED_WORTH } else { 1.0 }
    }

    /// The shot for unit `index`, which is ready to fire `weapon`.
    pub fn aim(&mut self, index: usize, weapon: &Weapon, ordered: Option<usize>) -> Option<Action> {
        if weapon.splash > 0.0 {
            self.aim_splash(index, weapon, ordered).map(|at| Action::AttackGround { at })
        } else {
            let target = self.aim_direct(index, weapon, ordered)?;
            Some(Action::Attack { target: self.scene.units[target].id })
        }
    }

    fn aim_direct(&mut self, index: usize, weapon: &Weapon, ordered: Option<usize>) -> Option<usize> {
        let (scene, shooter) = (self.scene, self.expected(index));
        // Counting on less than the mean leaves few targets alive with a sliver of health.
        let damage = ((weapon.mean_damage() * 3.0 + f64::from(weapon.min_damage)) / 4.0).max(0.5);
        let mut best = (0.0, None, false);
        scene.enemies_near(shooter.centre, weapon.range + scene.radius(index) + 1.0, |enemy| {
            let gap = shooter.gap_to(&self.expected(enemy));
            if gap > weapon.range + scene.speed(enemy) || gap < weapon.min_range {
                return;
            }
            // A shot at what may step into range, or is probably doomed, beats none but no other.
            let sure = gap <= weapon.range && self.health[enemy] > 0.0;
            let shots = self.health[enemy].max(damage) / damage;
            let score = self.worth(enemy, ordered) / (shots.ceil() + 0.1 * shots + 0.001 * gap);
            let score = if sure { score } else { score * 1e-6 };
            if score > best.0 && scene.has_line_of_fire(shooter.centre, scene.units[enemy].position) {
                best = (score, Some(enemy), sure);
            }
        });
        let target = best.1?;
        if best.2 {
            self.health[target] -= damage;
        }
        Some(target)
    }

    fn aim_splash(&mut self, index: usize, weapon: &Weapon, ordered: Option<usize>) -> Option<Point> {
        let (scene, shooter) = (self.scene, self.expected(index));
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.clear();
        let reach = weapon.range + weapon.splash;
        scene.enemies_near(shooter.centre, reach + scene.radius(index) + 1.0, |enemy| {
            if self.health[enemy] > 0.0 && shooter.gap_to(&self.expected(enemy)) < reach {
                candidates.push(enemy);
            }
        });
        let in_range = |point: Point| {
            let gap = shooter.gap(point);
            point.towards(shooter.centre, gap - gap.min(weapon.range - SLACK).max(weapon.min_range + SLACK))
        };
        let mut best = (0.0, None);
        for &enemy in candidates.iter().step_by(candidates.len().div_ceil(MOST_AIMS).max(1)) {
            let direct = self.expected(enemy).centre;
            for point in [direct, self.middle_of_group(direct, weapon)].map(in_range) {
                let mut score = 0.0;
                self.splashed(point, weapon, |hit| score += self.gain(hit, weapon, ordered));
                if score > best.0 && scene.has_line_of_fire(shooter.centre, point) {
                    best = (score, Some(point));
                }
            }
        }
        candidates.clear();
        self.splashed(best.1?, weapon, |hit| candidates.push(hit));
        candidates.iter().for_each(|&hit| self.health[hit] -= weapon.mean_damage());
        self.candidates = candidates;
        best.1
    }

    /// The middle of the living enemies that one shot might hit together with one at `point`.
    fn middle_of_group(&self, point: Point, weapon: &Weapon) -> Point {
        let (mut sum, mut count) = (Point::default(), 0.0);
        self.scene.movers_near(point, 2.0 * weapon.splash, |other| {
            if self.scene.is_enemy(other) && self.health[other] > 0.0 {
                sum = sum + self.expected(other).centre;
                count += 1.0;
            }
        });
        if count > 0.0 { sum * (1.0 / count) } else { point }
    }

    /// Visits every unit that a shot at `point` would hurt, but for friendly buildings.
    fn splashed(&self, point: Point, weapon: &Weapon, mut visit: impl FnMut(usize)) {
        let scene = self.scene;
        let touches = |other: usize| self.expected(other).gap(point) <= weapon.splash;
        scene.enemies_near(point, weapon.splash + 1.0, |enemy| {
            if touches(enemy) {
                visit(enemy);
            }
        });
        scene.movers_near(point, weapon.splash + 1.0, |other| {
            if scene.units[other].owner.is_some() && !scene.is_enemy(other) && touches(other) {
                visit(other);
            }
        });
    }

    fn gain(&self, hit: usize, weapon: &Weapon, ordered: Option<usize>) -> f64 {
        if self.health[hit] <= 0.0 {
            return 0.0;
        }
        let gain = self.worth(hit, ordered) * (weapon.mean_damage() / self.health[hit]).min(1.0);
        if self.scene.is_enemy(hit) { gain } else { -FRIENDLY_FIRE * gain }
    }
}
