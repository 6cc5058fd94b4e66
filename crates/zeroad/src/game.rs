//! One game against Petra or a person, as an [`Engine`].

#[cfg(test)]
mod tests;

use std::path::Path;

use fieldcraft_game::{
    Engine, Ground, Observation, Order, Outcome, Overview, PlayerId, Population, Scoreboard, Setting, Start,
    TeamId, Tick,
};
use fieldcraft_raster::Grid;
use serde::de::IgnoredAny;

use crate::catalogue::{Catalogue, TICKS_PER_SECOND};
use crate::land::{Land, LandChanges};
use crate::news::{News, PlayerState};
use crate::orders::{OrderCount, Orders};
use crate::rules::RuleBook;
use crate::session::Session;
use crate::spectator::Spectator;
use crate::view::{Presence, View};
use crate::{Error, Setup};

const SCRIPTS: [&str; 4] = [
    include_str!("scripts/catalogue.js"),
    include_str!("scripts/entities.js"),
    include_str!("scripts/land.js"),
    include_str!("scripts/turns.js"),
];
const PLAYERS: usize = 2;

/// A game of 0 A.D. in progress. Dropping it ends the engine's process.
pub struct ZeroAd {
    session: Session,
    setup: Setup,
    /// For a recording.
    whole_map: Grid<Ground>,
    view: View,
    orders: Orders,
    state: PlayerState,
    spectator: Option<Spectator>,
}

impl ZeroAd {
    /// Starts the installed engine and the game of `setup`, which takes some seconds.
    pub fn launch(setup: &Setup) -> Result<Self, Error> {
        let setup = setup.checked()?;
        Self::join(Session::open(&setup)?, setup)
    }

    fn join(mut session: Session, setup: Setup) -> Result<Self, Error> {
        let ((us, them), size) = (setup.engine_players(), setup.size as usize);
        // Civilisations get their bonuses in the first turn, so play begins after it.
        while session.evaluate::<f64>("Engine.QueryInterface(SYSTEM_ENTITY, IID_Timer).GetTime()")? == 0.0 {
            session.step::<IgnoredAny>(us, &[])?;
        }
        let catalogue: Catalogue =
            session.evaluate(&format!("{}\nfieldcraft.catalogue({us}, {them})", SCRIPTS.concat()))?;
        let mut book = RuleBook::new(&catalogue);
        book.rules.time_limit = Some(setup.minutes * 60 * TICKS_PER_SECOND as Tick);
        book.rules.check().map_err(|cause| Error::Engine(format!("its rules make no sense: {cause}")))?;

        let mut view = View::new(book, PlayerId(setup.side), size);
        view.learn(0, session.evaluate(&format!("fieldcraft.watch({us})"))?);
        // The start has this ground already.
        view.land_changes.revealed.clear();
        let mut whole = Land::unknown(size);
        whole.learn(&session.evaluate("fieldcraft.wholeMap()")?, &mut LandChanges::default());
        let (orders, state) = Default::default();
        Ok(Self { session, setup, whole_map: whole.ground, view, orders, state, spectator: None })
    }

    /// The player that takes our orders. The other is Petra, or the person.
    pub fn player(&self) -> PlayerId {
        self.view.player
    }

    /// The time on the game's own clock, which is one turn ahead of the ticks.
    pub fn seconds(&self) -> f64 {
        f64::from(self.view.tick + 1) / TICKS_PER_SECOND
    }

    /// The room that our player uses and has now.
    pub fn population(&self) -> Population {
        self.view.population
    }

    /// How many orders our player has given, and how many were refused.
    pub fn order_count(&self) -> &OrderCount {
        &self.orders.count
    }

    /// Lets the world run on until the person has left it and closed the window, so that they can look round it and
    /// read the summary. With no person, it returns at once.
    pub fn wait_until_closed(&mut self) -> Result<(), Error> {
        while self.setup.human && self.session.is_open() {
            match self.session.step::<IgnoredAny>(self.setup.engine_players().0, &[]) {
                Ok(_) => {}
                Err(Error::Left) => self.session.wait_until_closed(),
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    /// Ends the game, and writes the engine's own record of it, `commands.txt` and `metadata.json`, into `folder`.
    pub fn save_engine_replay(self, folder: &Path) -> Result<(), Error> {
        self.session.save_replay(folder)
    }
}

impl Engine for ZeroAd {
    type Error = Error;

    fn setting(&self) -> Setting {
        let (rules, teams) = (self.view.book.rules.clone(), (0..PLAYERS).map(TeamId).collect());
        Setting::new("0 A.D.", self.setup.seed.into(), rules, self.whole_map.clone(), teams)
    }

    fn start(&self, player: PlayerId) -> Start {
        let mut start =
            Start::new(self.view.book.rules.clone(), self.view.land.ground.clone(), player, PLAYERS);
        let remembered = self.view.with_presence(Presence::Remembered).map(|known| &known.unit);
        start.disclosed =
            remembered.filter(|unit| !start.rules.kind(unit.kind).is_mobile()).cloned().collect();
        let skills = &mut start.skills;
        (skills.finds_paths, skills.picks_targets, skills.chases) = (true, true, true);
        (skills.finds_next_deposit, skills.heals) = (true, true);
        start
    }

    fn observe(&mut self, player: PlayerId) -> Result<Observation, Error> {
        if player != self.player() {
            return Err(Error::Setup(format!(
                "player {player} cannot be observed: only {} can",
                self.player()
            )));
        }
        let mut observation = self.view.observation();
        LandChanges { revealed: observation.revealed, territory: observation.territory } =
            std::mem::take(&mut self.view.land_changes);
        observation.reports = self.orders.reports();
        Ok(observation)
    }

    fn submit(&mut self, player: PlayerId, orders: &[Order]) {
        if player == self.player() {
            self.orders.submit(orders, &self.view);
        }
    }

    fn advance(&mut self) -> Result<(), Error> {
        if self.outcome().is_some() {
            return Ok(());
        }
        let (mut commands, before) = (self.orders.commands(&self.view), self.view.tick);
        // While a person has the game paused, the engine keeps the commands for its next turn.
        while self.view.tick == before {
            let mut news: News =
                self.session.step(self.setup.engine_players().0, &std::mem::take(&mut commands))?;
            let spectacle = news.spectacle.take();
            self.state = news.state;
            self.view.learn(before + news.turns, news);
            if let (Some(spectator), Some(spectacle)) = (&mut self.spectator, spectacle) {
                spectator.learn(spectacle, &self.view);
            }
        }
        self.orders.review(&self.view);
        Ok(())
    }

    fn outcome(&self) -> Option<Outcome> {
        let out_of_time = self.view.book.rules.time_limit.is_some_and(|limit| self.view.tick >= limit);
        match self.state {
            PlayerState::Won => Some(Outcome::by_conquest(Some(TeamId(self.setup.side)))),
            PlayerState::Defeated => Some(Outcome::by_conquest(Some(TeamId(1 - self.setup.side)))),
            PlayerState::Active => out_of_time.then(|| Outcome::at_time_limit(None)),
        }
    }

    fn scoreboard(&self) -> Scoreboard {
        let mut scoreboard = Scoreboard::new(self.view.tick);
        scoreboard.illegal_orders = vec![0; PLAYERS];
        scoreboard.illegal_orders[self.setup.side] = self.orders.count.illegal();
        scoreboard
    }

    fn overview(&mut self) -> Result<Overview<'_>, Error> {
        let spectator = match &mut self.spectator {
            Some(spectator) => spectator,
            none => {
                let spectacle = self.session.evaluate("fieldcraft.admitSpectator()")?;
                let spectator = none.insert(Spectator::default());
                spectator.learn(spectacle, &self.view);
                spectator
            }
        };
        Ok(spectator.overview(&self.view))
    }
}
