//! What the driver remembers of one unit, and what that unit wants to do in one tick.

use fieldcraft_game::{Action, Failure, Status, Task, Tick, UnitId};
use fieldcraft_raster::Point;
use serde::{Deserialize, Serialize};

use super::gather::Source;
use super::scene::Scene;
use super::shape::Side;
use super::traffic::Shove;
use super::trip::Trip;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Agent {
    pub id: UnitId,
    /// Its index in the present scene.
    pub index: usize,
    pub task: Option<Task>,
    pub progress: Progress,
    pub trip: Option<Trip>,
    /// The side on which it last went round something.
    pub side: Side,
    /// A friend's standing request to make way.
    pub shove: Option<Shove>,
    /// Steps in a row that the engine has dropped.
    pub bumps: u32,
    /// The enemy that it places itself against.
    pub foe: Option<UnitId>,
    /// The last tick at which it had something to shoot at, or changed mode.
    pub last_target: Tick,
    /// The beat until which it heeds only the foes that are in range.
    #[serde(default)]
    pub resigned_until: Tick,
    /// The friend that it heals unasked.
    #[serde(default)]
    pub patient: Option<UnitId>,
}

/// How far the present task has come. A new task starts it afresh.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Progress {
    /// How the task ended, until that has been reported.
    pub outcome: Option<Status>,
    pub paid: bool,
    /// Ticks spent waiting for stock, for room or for a site to clear.
    pub waited: Tick,
    /// The point of its route that it is walking to, once it has joined the route.
    pub leg: Option<usize>,
    /// Where and when it came to rest at its post.
    pub rest: Option<(Point, Tick)>,
    /// Whether its deposit was ever known to be there.
    pub found_deposit: bool,
    /// Where its target was last known to be.
    pub last_seen: Option<Point>,
    /// The spot beside its work that it has chosen.
    pub berth: Option<Point>,
    pub source: Option<Source>,
    /// Where it is taking its load.
    pub depot: Option<UnitId>,
    /// The deposits and depots that it has found no use for since it last gathered.
    pub shunned: Vec<UnitId>,
    /// The building site that it works on.
    pub site: Option<UnitId>,
    /// The end of the long step that it is taking.
    pub cruise: Option<Point>,
}

impl Agent {
    pub fn assign(&mut self, task: &Task) {
        if self.task.as_ref() != Some(task) {
            self.task = (*task != Task::Stop).then(|| task.clone());
            self.progress = Progress::default();
            if *task == Task::Stop {
                self.progress.outcome = Some(Status::Done);
            }
        }
    }

    pub fn finish(&mut self) -> Wish {
        self.progress.outcome = Some(Status::Done);
        Wish::Stand
    }

    /// Stands for a tick, and gives up for this `failure` once it has done so for long.
    pub fn wait(&mut self, failure: Failure, scene: &Scene) -> Wish {
        self.progress.waited += 1;
        if self.progress.waited > scene.scale.patience { self.fail(failure) } else { Wish::Stand }
    }

    pub fn fail(&mut self, failure: Failure) -> Wish {
        self.progress.outcome = Some(Status::Failed(failure));
        self.trip = None;
        Wish::Stand
    }
}

/// What a unit wants of its legs in this tick, before traffic has its say.
#[derive(Clone, Debug)]
pub(super) enum Wish {
    /// Stay, but make way for friends.
    Stand,
    /// Stay, and take no step that would disturb what it is doing.
    Busy,
    /// Stay and do this.
    Do(Action),
    Walk(Walk),
    /// Go on with the long step that it has begun.
    Cruise,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Walk {
    /// A point in plain view.
    pub toward: Point,
    /// Whether the step must not carry it past that point.
    pub exact: bool,
    /// The share of its full speed to use.
    pub pace: f64,
}
