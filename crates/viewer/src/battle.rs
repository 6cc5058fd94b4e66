//! Sketched orders, read against the map and then played out in the arena.

use anyhow::{Context, ensure};
use fieldcraft::arena::{Arena, Setup};
use fieldcraft::game::{Kind, PlayerId, Rules, Tick, UnitId};
use fieldcraft::harness::matches::{Match, MatchResult};
use fieldcraft::harness::players::PlayerSpec;
use fieldcraft::harness::replay::Replay;
use fieldcraft::routes::sight::{Enemy, Layers, SightMap};
use fieldcraft::tactics::{Arms, EnemyPost, Force, Forces, Ground, Group, Orders, ResolvedOrders, Task};
use fieldcraft::{Battlefield, Grid};
use serde::Deserialize;
use serde_json::{Value, json};

/// The arena's field battle, which has only fighters. It is played with walls that give cover, and without fog.
const GAME: u8 = 4;
const OURS: PlayerId = PlayerId(0);
const THEIRS: PlayerId = PlayerId(1);
const MOST_UNITS_A_SIDE: u64 = 500;
const MOST_TICKS_A_CALL: Tick = 400;
const TIME_LIMIT: Tick = 4800;

/// Both sides as the user has drawn them.
#[derive(Deserialize)]
pub struct Scenario {
    orders: Orders,
    forces: Forces,
}

impl Scenario {
    /// How the AI understands the orders.
    pub fn resolve(&self, field: &Battlefield) -> anyhow::Result<ResolvedOrders> {
        self.check()?;
        let rules = rules()?;
        let kind = self.kind_in(&rules)?;
        let arms = Arms::new(kind.weapon.as_ref().context("those units have no weapon")?.range, kind.sight);
        // In the arena, whatever cannot be crossed cannot be seen over.
        let mut layers = Layers::new(SightMap::new(field.analysis().passable()));
        for (post, id) in self.forces.enemies.iter().zip(0..) {
            layers.set_enemy(id, Enemy::new(post.at, arms.sight, arms.range))?;
        }
        let force = Force::new(1, kind.speed, 3.0 * kind.footprint.radius());
        Ok(self.orders.resolve(&Ground::new(field.analysis(), field.router(), &layers), &force, arms)?)
    }

    fn kind_in<'a>(&self, rules: &'a Rules) -> anyhow::Result<&'a Kind> {
        Ok(rules.kind(
            rules
                .kind_named(&self.forces.kind)
                .with_context(|| format!("the arena has no {:?}", self.forces.kind))?,
        ))
    }

    fn check(&self) -> anyhow::Result<()> {
        self.orders.check()?;
        let ours: u64 = self.orders.groups.iter().map(|group| u64::from(group.units)).sum();
        let theirs: u64 = self.forces.enemies.iter().map(|post| u64::from(post.units.max(1))).sum();
        ensure!(ours.max(theirs) <= MOST_UNITS_A_SIDE, "a side may have at most {MOST_UNITS_A_SIDE} units");
        Ok(())
    }

    fn holding_orders(&self) -> Orders {
        let hold = |(post, number): (&EnemyPost, usize)| {
            let mut group = Group::new(format!("post {number}"), post.units, Task::Hold, post.at);
            group.at = Some(post.at);
            group
        };
        Orders::new(self.forces.enemies.iter().zip(1..).map(hold).collect())
    }
}

fn rules() -> anyhow::Result<Rules> {
    Ok(Arena::new(&Setup::scenario(GAME, &Grid::filled(16, 16, true)))?.rules().clone())
}

pub struct Battle {
    game: Match,
    /// The units of each group, in the order of the first orders.
    groups: Vec<Vec<UnitId>>,
    /// The same for each of the enemy's posts.
    posts: Vec<Vec<UnitId>>,
    notes_sent: usize,
}

impl Battle {
    pub fn begin(scenario: &Scenario, passable: &Grid<bool>) -> anyhow::Result<Self> {
        ensure!(!scenario.forces.enemies.is_empty(), "there is nobody to fight: add an enemy first");
        scenario.check()?;
        let mut setup = Setup::scenario(GAME, passable);
        (setup.cover, setup.fog, setup.time_limit) = (true, Some(false), Some(TIME_LIMIT));
        let opponent = PlayerSpec::built_in(scenario.forces.opponent.as_deref().unwrap_or("fieldcraft"))?;
        let mut game = Match::new(&setup, &[PlayerSpec::built_in("fieldcraft")?, opponent])?;
        let (mut orders, mut groups, mut posts) = (scenario.orders.clone(), Vec::new(), Vec::new());
        for group in &mut orders.groups {
            let at =
                group.at.or(scenario.orders.start).with_context(|| format!("{} has no start", group.name))?;
            let members = groups.push_mut(game.arena_mut().place(
                &scenario.forces.kind,
                Some(OURS),
                at,
                group.units,
            )?);
            group.members = members.iter().map(|unit| unit.0).collect();
        }
        for post in &scenario.forces.enemies {
            posts.push(game.arena_mut().place(&scenario.forces.kind, Some(THEIRS), post.at, post.units)?);
        }
        game.record();
        let mut battle = Self { game, groups, posts, notes_sent: 0 };
        battle.order(OURS, orders)?;
        if scenario.forces.opponent.is_none() {
            battle.order(THEIRS, scenario.holding_orders())?;
        }
        Ok(battle)
    }

    pub fn give_orders(&mut self, orders: Orders) -> anyhow::Result<()> {
        self.order(OURS, orders)
    }

    fn order(&mut self, player: PlayerId, orders: Orders) -> anyhow::Result<()> {
        Ok(self.game.brain_mut(player).context("that side takes no orders")?.give_orders(orders)?)
    }

    /// Plays `ticks` more, and says how things then stand.
    pub fn advance(&mut self, ticks: Tick) -> Value {
        let mut shots = Vec::new();
        for _ in 0..ticks.min(MOST_TICKS_A_CALL) {
            if self.game.is_over() {
                break;
            }
            self.game.step();
            let arena = self.game.arena();
            if !arena.shots().is_empty() {
                shots = arena
                    .shots()
                    .iter()
                    .filter_map(|shot| Some([arena.unit(shot.shooter)?.position, shot.at]))
                    .collect();
            }
        }
        let (arena, journal) = (self.game.arena(), self.game.journal(OURS));
        let notes = &journal[std::mem::replace(&mut self.notes_sent, journal.len())..];
        json!({
            "tick": arena.tick(),
            "kinds": arena.rules().kinds,
            "units": arena.units().collect::<Vec<_>>(),
            "groups": self.groups,
            "posts": self.posts,
            "shots": shots,
            "notes": notes,
            "result": self.game.is_over().then(|| self.result()),
        })
    }

    /// The arena settles equal losses by the hit points that are left, which is only the larger force. Here it is a draw.
    fn result(&self) -> MatchResult {
        let mut result = self.game.result();
        result.winner =
            result.winner.filter(|_| result.conquest || result.scores[OURS.0] != result.scores[THEIRS.0]);
        result
    }

    pub fn replay(&self) -> anyhow::Result<Replay> {
        let mut replay = self.game.replay().context("the battle was not recorded")?;
        replay.winner = self.result().winner;
        Ok(replay)
    }
}
