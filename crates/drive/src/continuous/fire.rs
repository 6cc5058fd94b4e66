//! Shares out one tick's shots: each goes where it removes most enemy firepower, and none at what is already doomed.

use fieldcraft_game::{Action, UnitId, Weapon};
use fieldcraft_raster::Point;

use super::scene::Scene;
use super::shape::{SLACK, Shape};

/// What destroying something unarmed is worth, as a share of a middling weapon.
const UNARMED_WORTH: f64 = 1.0 / 30.0;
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
    /// What friends are capturing, and so is not to be destroyed.
    prizes: &'a [UnitId],
    candidates: Vec<usize>,
}

impl<'a> Volley<'a> {
    pub fn new(scene: &'a Scene<'a>, steps: &'a [Point], prizes: &'a [UnitId]) -> Self {
        let health = scene.units.iter().map(|unit| f64::from(unit.hit_points)).collect();
        Self { scene, steps, health, prizes, candidates: Vec::new() }
    }

    fn expected(&self, index: usize) -> Shape {
        let shape = self.scene.shapes[index];
        Shape { centre: shape.centre + self.steps[index], ..shape }
    }

    fn worth(&self, index: usize, ordered: Option<usize>) -> f64 {
        let scene = self.scene;
        // Splash hits several at once.
        let rate = |weapon: &Weapon| weapon.damage_rate() * if weapon.splash > 0.0 { 2.0 } else { 1.0 };
        let healing = scene.kind(index).healing.as_ref().map_or(0.0, |healing| healing.rate);
        let firepower = scene.weapons(index).map(rate).fold(healing, f64::max);
        let worth = firepower + UNARMED_WORTH * scene.scale.firepower;
        worth * if ordered == Some(index) { ORDERED_WORTH } else { 1.0 }
    }

    /// The weapon of unit `index`, if it has just one and that is best aimed at the ground.
    pub fn mortar(&self, index: usize) -> Option<&'a Weapon> {
        let mut weapons = self.scene.weapons(index);
        weapons.next().filter(|weapon| weapon.splash > 0.0 && !self.scene.plain && weapons.next().is_none())
    }

    /// The shot for unit `index`, which is ready to fire, and may have been `ordered` to hit an enemy or game.
    pub fn aim(&mut self, index: usize, ordered: Option<usize>) -> Option<Action> {
        let is_hunting = ordered.is_some_and(|target| self.scene.is_prey(target));
        let target = match self.mortar(index).filter(|_| !is_hunting) {
            Some(weapon) => {
                return self.aim_splash(index, weapon, ordered).map(|at| Action::AttackGround { at });
            }
            None if self.scene.plain => self.aim_plainly(index, ordered),
            None => self.aim_direct(index, ordered),
        };
        Some(Action::Attack { target: self.scene.units[target?].id })
    }

    /// Visits what unit `index` may shoot at: at least every enemy in range, and the game that it hunts.
    fn targets(&self, index: usize, ordered: Option<usize>, mut visit: impl FnMut(usize)) {
        let scene = self.scene;
        let range = scene.weapons(index).fold(0.0, |longest, weapon| weapon.range.max(longest));
        let reach = range + scene.radius(index) + scene.scale.body;
        scene.enemies_near(self.expected(index).centre, reach, |enemy| {
            if ordered == Some(enemy) || !self.prizes.contains(&scene.units[enemy].id) {
                visit(enemy);
            }
        });
        ordered
            .filter(|&prey| scene.is_prey(prey) && scene.units[prey].owner.is_none())
            .into_iter()
            .for_each(visit);
    }

    /// The target that it was given, if that is in range, and else the nearest.
    fn aim_plainly(&self, index: usize, ordered: Option<usize>) -> Option<usize> {
        let (scene, shooter) = (self.scene, self.expected(index));
        let mut best = (f64::MAX, None);
        self.targets(index, ordered, |enemy| {
            let gap = shooter.gap_to(&self.expected(enemy)).max(0.0);
            let reaches =
                |it: &Weapon| (it.min_range..=it.range).contains(&gap) && it.can_hit(scene.kind(enemy));
            let place = if ordered == Some(enemy) { -1.0 } else { gap };
            if place < best.0
                && scene.weapons(index).any(reaches)
                && scene.has_line_of_fire(shooter.centre, scene.units[enemy].position)
            {
                best = (place, Some(enemy));
            }
        });
        best.1
    }

    fn aim_direct(&mut self, index: usize, ordered: Option<usize>) -> Option<usize> {
        let (scene, shooter) = (self.scene, self.expected(index));
        let mut best = (0.0, None, 0.0);
        self.targets(index, ordered, |enemy| {
            let gap = shooter.gap_to(&self.expected(enemy)).max(0.0);
            for weapon in scene.weapons(index) {
                if gap > weapon.range + scene.speed(enemy) || gap < weapon.min_range {
                    continue;
                }
                // Counting on less than the mean leaves few targets alive with a sliver of health.
                let roll = (weapon.mean_roll() * 3.0 + f64::from(weapon.min_damage)) / 4.0;
                let damage = scene.rules.damage(weapon, roll, scene.kind(enemy)) * (1.0 - weapon.miss_chance);
                if damage <= 0.0 {
                    continue;
                }
                // A shot at what may step into range, or is probably doomed, beats none but no other.
                let sure = gap <= weapon.range && self.health[enemy] > 0.0;
                let shots = self.health[enemy].max(damage) / damage;
                let score = self.worth(enemy, ordered)
                    / (shots.ceil() + 0.1 * shots + 0.001 * gap / scene.scale.body);
                let score = if sure { score } else { score * 1e-6 };
                if score > best.0 && scene.has_line_of_fire(shooter.centre, scene.units[enemy].position) {
                    best = (score, Some(enemy), if sure { damage } else { 0.0 });
                }
            }
        });
        self.health[best.1?] -= best.2;
        best.1
    }

    fn aim_splash(&mut self, index: usize, weapon: &Weapon, ordered: Option<usize>) -> Option<Point> {
        let (scene, shooter) = (self.scene, self.expected(index));
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.clear();
        let reach = weapon.range + weapon.splash;
        scene.enemies_near(shooter.centre, reach + scene.radius(index) + scene.scale.body, |enemy| {
            if self.health[enemy] > 0.0
                && weapon.can_hit(scene.kind(enemy))
                && shooter.gap_to(&self.expected(enemy)) < reach
            {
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
        candidates.iter().for_each(|&hit| self.health[hit] -= self.mean_hit(weapon, hit));
        self.candidates = candidates;
        best.1
    }

    /// The middle of the living enemies that one shot might hit together with one at `point`.
    fn middle_of_group(&self, point: Point, weapon: &Weapon) -> Point {
        let (mut sum, mut count) = (Point::default(), 0.0);
        self.scene.movers_near(point, 2.0 * weapon.splash, |other| {
            if self.scene.is_enemy(self.scene.units[other].owner) && self.health[other] > 0.0 {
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
        scene.enemies_near(point, weapon.splash + scene.scale.body, |enemy| {
            if touches(enemy) {
                visit(enemy);
            }
        });
        scene.friends_near(point, weapon.splash + scene.scale.body, |other| {
            if touches(other) {
                visit(other);
            }
        });
    }

    fn mean_hit(&self, weapon: &Weapon, hit: usize) -> f64 {
        self.scene.rules.damage(weapon, weapon.mean_roll(), self.scene.kind(hit)) * (1.0 - weapon.miss_chance)
    }

    fn gain(&self, hit: usize, weapon: &Weapon, ordered: Option<usize>) -> f64 {
        if self.health[hit] <= 0.0 {
            return 0.0;
        }
        let gain = self.worth(hit, ordered) * (self.mean_hit(weapon, hit) / self.health[hit]).min(1.0);
        let unit = self.scene.units[hit];
        let is_spared = self.prizes.contains(&unit.id) && ordered != Some(hit);
        if self.scene.is_enemy(unit.owner) && !is_spared { gain } else { -FRIENDLY_FIRE * gain }
    }
}
