//! Recorded games of any engine.
//!
//! A [`Recorder`] takes states and makes a [`Replay`], which embeds its rules and needs no simulation to open.
//! Each unit has its own [`Track`]s of changes, so any tick's [`Frame`] is a few binary searches away.

mod census;
mod note;
mod recorder;
mod track;

use fieldcraft_game::{Activity, Ground, KindId, PlayerId, Rules, TeamId, Tick, Unit, UnitId};
use fieldcraft_raster::{Grid, Point};
use serde::{Deserialize, Serialize};

use crate::archive::{ArchiveError, Format};
use census::Census;
pub use note::{Figures, Note};
pub use recorder::Recorder;
pub use track::{Path, Track};

const FORMAT: Format = Format::of_record("fieldcraft-replay", "replay");

/// A whole recorded game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Replay {
    /// The engine that played it, such as `arena` or `microrts`.
    pub engine: String,
    /// The rules that it was played by.
    pub rules: Rules,
    /// The map.
    pub ground: Grid<Ground>,
    /// The players, in order of id.
    pub sides: Vec<Side>,
    /// The last recorded tick.
    pub ticks: Tick,
    /// The team that won, if any did.
    pub winner: Option<TeamId>,
    /// Every unit, building and deposit that was ever recorded, in order of id.
    pub units: Vec<Life>,
    /// Each shot's tick, shooter and point of impact, in order of tick.
    pub shots: Vec<(Tick, UnitId, Point)>,
}

/// One player's part in a replay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Side {
    /// What the player is called.
    pub name: String,
    /// Its team.
    pub team: TeamId,
    /// Its score at the end.
    pub score: u64,
    /// What it could spend.
    pub stock: Track<Vec<u32>>,
    /// Whether its view was recorded. If not, it is taken to see everything.
    pub fogged: bool,
    /// The tick at which it first saw each cell; `None` if it knew the whole map from the start.
    pub explored: Option<Grid<Option<Tick>>>,
    /// Its decisions, in order of tick.
    pub journal: Vec<Note>,
    /// The tick at which it lost its connection and stopped playing, if it did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub dropped: Option<Tick>,
}

/// The history of one unit. A track that has no entry yet stands at 0, false or `None`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Life {
    /// Its id.
    pub id: UnitId,
    /// What it was at first.
    pub kind: KindId,
    /// Whose it was at first.
    pub owner: Option<PlayerId>,
    /// Its kind and owner whenever they are not the first ones.
    #[serde(default, skip_serializing_if = "Track::is_empty")]
    pub becomes: Track<Option<(KindId, Option<PlayerId>)>>,
    /// Whether it is in the recorded state.
    pub exists: Track<bool>,
    /// Where it is.
    pub path: Path,
    /// As [`Unit::hit_points`].
    pub hit_points: Track<u32>,
    /// As [`Unit::amount`].
    pub amount: Track<u32>,
    /// As [`Unit::mode`].
    pub mode: Track<Option<usize>>,
    /// As [`Unit::unfinished`].
    pub unfinished: Track<bool>,
    /// As [`Unit::absent`].
    pub absent: Track<bool>,
    /// As [`Unit::activity`], apart from moves, which the path shows.
    pub activity: Track<Option<Activity>>,
    /// Bit N is set while player N sees it.
    pub seen_by: Track<u32>,
}

impl Life {
    /// What it is at `tick`, and whose.
    pub fn identity_at(&self, tick: Tick) -> (KindId, Option<PlayerId>) {
        self.becomes.at(tick).unwrap_or((self.kind, self.owner))
    }

    /// The unit at `tick`, if it exists then. Cooldowns are not recorded.
    pub fn at(&self, tick: Tick) -> Option<Unit> {
        if !self.exists.at(tick) {
            return None;
        }
        let (kind, owner) = self.identity_at(tick);
        let mut unit = Unit::new(self.id, kind, owner, self.path.at(tick), self.hit_points.at(tick));
        unit.velocity = unit.position - self.path.at(tick.saturating_sub(1));
        unit.amount = self.amount.at(tick);
        unit.mode = self.mode.at(tick);
        unit.unfinished = self.unfinished.at(tick);
        unit.absent = self.absent.at(tick);
        unit.activity = self.activity.at(tick);
        Some(unit)
    }

    fn identities(&self) -> impl Iterator<Item = (KindId, Option<PlayerId>)> {
        self.becomes.changes().iter().filter_map(|change| change.1).chain([(self.kind, self.owner)])
    }

    fn is_seen_by(&self, player: PlayerId, tick: Tick) -> bool {
        self.seen_by.at(tick) & player_bit(player) != 0
    }
}

fn player_bit(player: PlayerId) -> u32 {
    u32::try_from(player.0).ok().and_then(|shift| 1u32.checked_shl(shift)).unwrap_or(0)
}

/// One tick of a replay.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Frame {
    /// The tick shown.
    pub tick: Tick,
    /// The units, in order of id.
    pub units: Vec<Unit>,
    /// Each player's stock.
    pub stocks: Vec<Vec<u32>>,
    /// Who fired in the step to this tick, and where the shot landed.
    pub shots: Vec<(UnitId, Point)>,
}

impl Replay {
    /// The largest replay file that the command and the Python package read.
    pub const MAX_FILE_BYTES: u64 = 1 << 30;

    /// The replay as a file: versioned JSON, gzipped.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.pack(self)
    }

    /// Opens a replay file of this or any earlier version.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ArchiveError> {
        let archive = FORMAT.open(bytes)?;
        archive.content::<Census>()?.check().map_err(|cause| FORMAT.damaged(cause))?;
        let replay: Self = archive.content()?;
        replay.check().map_err(|cause| FORMAT.damaged(cause))?;
        Ok(replay)
    }

    /// The state at `tick`, or at the end if that is sooner: all of it, or the units that one player saw.
    pub fn frame(&self, tick: Tick, seen_by: Option<PlayerId>) -> Frame {
        let tick = tick.min(self.ticks);
        let viewer = seen_by.filter(|player| self.sides.get(player.0).is_some_and(|side| side.fogged));
        let is_shown = |life: &&Life| viewer.is_none_or(|player| life.is_seen_by(player, tick));
        let shots = self.shots[self.shots.partition_point(|shot| shot.0 < tick)..].iter();
        let shots = shots
            .take_while(|shot| shot.0 == tick)
            .filter(|shot| self.life(shot.1).filter(is_shown).is_some());
        Frame {
            tick,
            units: self.units.iter().filter(is_shown).filter_map(|life| life.at(tick)).collect(),
            stocks: self.sides.iter().map(|side| side.stock.at(tick)).collect(),
            shots: shots.map(|&(_, shooter, at)| (shooter, at)).collect(),
        }
    }

    /// The whole map, or as much as one player knew at `tick`.
    pub fn ground_at(&self, tick: Tick, seen_by: Option<PlayerId>) -> Grid<Ground> {
        let explored = seen_by.and_then(|player| self.sides.get(player.0)?.explored.as_ref());
        Grid::from_fn(self.ground.width(), self.ground.height(), |cell| {
            let first_seen = explored.map_or(Some(0), |explored| explored.get(cell).copied().flatten());
            if first_seen.is_some_and(|first| first <= tick) { self.ground[cell] } else { Ground::Unknown }
        })
    }

    /// The history of the unit called `id`.
    pub fn life(&self, id: UnitId) -> Option<&Life> {
        self.units.binary_search_by_key(&id, |life| life.id).ok().map(|index| &self.units[index])
    }

    fn check(&self) -> Result<(), String> {
        self.rules.check().map_err(|error| error.to_string())?;
        if self.ground.values().is_empty() {
            return Err("its map is empty".into());
        }
        if !self.units.is_sorted_by(|a, b| a.id < b.id) {
            return Err("its units are out of order".into());
        }
        self.units.iter().try_for_each(|life| self.check_life(life))
    }

    fn check_life(&self, life: &Life) -> Result<(), String> {
        if life.identities().all(|(kind, owner)| self.can_hold(kind, owner)) {
            return Ok(());
        }
        Err(format!("unit {} has an unknown kind or owner", life.id))
    }

    fn can_hold(&self, kind: KindId, owner: Option<PlayerId>) -> bool {
        kind.0 < self.rules.kinds.len() && owner.is_none_or(|owner| owner.0 < self.sides.len())
    }
}
