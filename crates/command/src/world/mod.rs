//! What the general believes: the rules, the ground, the deposits and the enemy. Commanders read it and never change it.

pub(crate) mod deposits;
pub(crate) mod experience;
pub(crate) mod limits;
pub(crate) mod memory;
pub(crate) mod roles;
pub(crate) mod situation;
pub(crate) mod survey;
pub(crate) mod ways;

use std::sync::OnceLock;

use fieldcraft_game::{Observation, Rules, Start, Status, Tick, UpgradeId};
use serde::{Deserialize, Serialize};

use self::deposits::Deposits;
use self::experience::Experience;
use self::limits::Limits;
use self::memory::Memory;
use self::roles::Roles;
use self::survey::Survey;

/// How often places and routes catch up with newly seen ground and spent deposits.
const REDRAW_BEATS: f64 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct World {
    pub roles: Roles,
    pub survey: Survey,
    pub memory: Memory,
    pub deposits: Deposits,
    pub experience: Experience,
    pub limits: Limits,
    has_just_looked: bool,
    upgrades: Vec<UpgradeId>,
    #[serde(skip)]
    upgraded: OnceLock<Rules>,
}

impl World {
    pub fn new(start: &Start) -> Self {
        let deposits = Deposits::new(start);
        Self {
            roles: Roles::new(&start.rules),
            survey: Survey::new(start, deposits.iter()),
            memory: Memory::new(start),
            deposits,
            experience: Experience::default(),
            limits: Limits::default(),
            has_just_looked: false,
            upgrades: Vec::new(),
            upgraded: OnceLock::new(),
        }
    }

    /// Takes in an observation. With `look_round`, also goes over what is out of sight, which costs more.
    ///
    /// Says whether the survey has had this tick's spare time.
    pub fn take_in(&mut self, start: &Start, observation: &Observation, look_round: bool) -> bool {
        self.survey.reveal(observation);
        self.memory.update(start, &self.survey, observation, look_round);
        let has_ended = |status| matches!(status, Status::Done | Status::Failed(_));
        if look_round || observation.reports.iter().any(|report| has_ended(report.status)) {
            self.deposits.update(start, observation, &self.memory, &mut self.survey);
        }
        // The commanders' ticks are long enough already, unless they are all that there are.
        let is_busy = (!look_round || self.has_just_looked) && self.survey.do_chore();
        self.has_just_looked = look_round;
        self.survey.redraw(&start.rules, observation.tick, (REDRAW_BEATS * self.roles.beat) as Tick);
        if observation.upgrades != self.upgrades {
            (self.upgrades, self.upgraded) = (observation.upgrades.clone(), OnceLock::new());
        }
        is_busy
    }

    /// The `rules` as they stand for us, after our research.
    pub fn own_rules<'a>(&'a self, rules: &'a Rules) -> &'a Rules {
        if self.upgrades.is_empty() {
            rules
        } else {
            self.upgraded.get_or_init(|| rules.upgraded(&self.upgrades))
        }
    }
}
