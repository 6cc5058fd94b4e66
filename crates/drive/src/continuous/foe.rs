//! Chooses the enemy that a unit places itself against. Whom it shoots is a matter for `fire`.

use fieldcraft_game::{Tick, UnitId};
use fieldcraft_raster::Point;

use super::agent::Agent;
use super::scene::Scene;
use super::siege::long_mode;

/// Beats between looks for a better foe.
const LOOK_PERIOD: u64 = 4;
/// Bodies beyond its longest range at which a unit takes notice of an enemy.
pub(super) const NOTICE: f64 = 4.0;
/// Beats for which a unit that could not get at its foe heeds only those in range.
const RESIGNATION: Tick = 64;
/// A unit whose damage armour and bonuses multiply by this much is made for its target, and by this little is wasted.
const MADE_FOR: f64 = 1.5;
const WASTED: f64 = 0.25;

/// The ground on which a unit may fight.
#[derive(Clone, Copy)]
pub(super) struct Leash {
    pub post: Point,
    pub length: f64,
}

impl Leash {
    pub fn allows(leash: Option<Self>, point: Point) -> bool {
        leash.is_none_or(|leash| leash.post.distance(point) <= leash.length)
    }
}

/// The nearest of the most pressing enemies that `agent` notices and can hurt, leaving `prizes` alone.
pub(super) fn find(
    agent: &mut Agent,
    leash: Option<Leash>,
    prizes: &[UnitId],
    scene: &Scene,
) -> Option<usize> {
    let index = agent.index;
    let is_fair =
        |&foe: &usize| scene.is_enemy(scene.units[foe].owner) && !prizes.contains(&scene.units[foe].id);
    let kept = agent.foe.and_then(|id| scene.index_of(id)).filter(is_fair);
    if !scene.is_turn(index, LOOK_PERIOD) && kept.is_some() == agent.foe.is_some() {
        return kept;
    }
    let (kind, at) = (scene.kind(index), scene.units[index].position);
    let range = kind.weapons_in(None).map(|weapon| weapon.range).reduce(f64::max)?;
    let notice = match long_mode(index, scene) {
        _ if scene.beats < agent.resigned_until => range,
        Some((_, mode, range)) => range + scene.cells(NOTICE) + f64::from(mode.switch_time) * kind.speed,
        None => (range + scene.cells(NOTICE))
            .max(kind.sight)
            .max(leash.map_or(0.0, |leash| range + leash.length.min(kind.sight))),
    };
    let mut best = (u8::MAX, f64::MAX, None);
    scene.enemies_near(at, notice + scene.radius(index), |enemy| {
        let gap = scene.gap(index, enemy);
        if gap <= notice
            && (best.0 > 0 || gap < best.1)
            && let Some(rank) = rank(index, enemy, scene).filter(|&rank| (rank, gap) < (best.0, best.1))
            && is_fair(&enemy)
        {
            best = (rank, gap, Some(enemy));
        }
    });
    agent.foe = best.2.map(|enemy| scene.units[enemy].id);
    best.2
}

/// Has `agent` leave alone, for a while, the foes that it would have to walk to.
pub(super) fn resign(agent: &mut Agent, scene: &Scene) {
    (agent.foe, agent.resigned_until) = (None, scene.beats.saturating_add(RESIGNATION));
}

/// How pressing `enemy` is for unit `index`, where 0 is most. `None` if it cannot be hurt.
fn rank(index: usize, enemy: usize, scene: &Scene) -> Option<u8> {
    let effect = scene.effect(index, enemy);
    let is_mobile = scene.kind(enemy).is_mobile();
    let is_threat = is_mobile && scene.threat(enemy, index).is_some();
    (effect > 0.0).then(|| match () {
        () if scene.plain => u8::from(!is_threat),
        () if effect < WASTED => 2 + u8::from(!is_threat),
        () => u8::from(!is_threat && (is_mobile || effect < MADE_FOR)),
    })
}
