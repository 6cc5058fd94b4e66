//! What an engine tells a player. Enums come in as integers, since C may put any value in one.

use fieldcraft::game::{
    Failure, Ground, KindId, Observation, PlayerId, Population, Report, Status, Unit, UnitId, UpgradeId,
};

use crate::boundary::{FcCell, FcPoint, Outcome, items};

/// What a player knows of one cell.
#[repr(C)]
#[allow(clippy::enum_variant_names)]
pub enum FcGround {
    FcWall = 0,
    FcOpen = 1,
    FcUnknown = 2,
    /// Add an index into the rules' terrains.
    FcTerrain = 3,
}

/// How an order stands. Report an end once; the unit is then idle.
#[repr(C)]
#[allow(clippy::enum_variant_names)]
pub enum FcOrderStatus {
    /// Under way, and not yet paid for.
    FcRunning = 0,
    /// Under way, and its cost has left the stock.
    FcPaid = 1,
    FcDone = 2,
    FcFailedNoRoute = 3,
    FcFailedStuck = 4,
    FcFailedSiteBlocked = 5,
    FcFailedTargetLost = 6,
    FcFailedCannotPay = 7,
    FcFailedNotAllowed = 8,
    FcFailedNoRoom = 9,
}

const GROUNDS: [(FcGround, Ground); 3] = [
    (FcGround::FcWall, Ground::Wall),
    (FcGround::FcOpen, Ground::Open),
    (FcGround::FcUnknown, Ground::Unknown),
];

const STATUSES: [(FcOrderStatus, Status); 10] = [
    (FcOrderStatus::FcRunning, Status::Running),
    (FcOrderStatus::FcPaid, Status::Paid),
    (FcOrderStatus::FcDone, Status::Done),
    (FcOrderStatus::FcFailedNoRoute, Status::Failed(Failure::NoRoute)),
    (FcOrderStatus::FcFailedStuck, Status::Failed(Failure::Stuck)),
    (FcOrderStatus::FcFailedSiteBlocked, Status::Failed(Failure::SiteBlocked)),
    (FcOrderStatus::FcFailedTargetLost, Status::Failed(Failure::TargetLost)),
    (FcOrderStatus::FcFailedCannotPay, Status::Failed(Failure::CannotPay)),
    (FcOrderStatus::FcFailedNotAllowed, Status::Failed(Failure::NotAllowed)),
    (FcOrderStatus::FcFailedNoRoom, Status::Failed(Failure::NoRoom)),
];

/// A unit, building or deposit in sight.
#[repr(C)]
pub struct FcUnit {
    /// Never reused in a game.
    pub id: u64,
    /// An index into the rules' kinds.
    pub kind: u32,
    /// A player's index, or -1 for nobody's.
    pub owner: i32,
    /// The centre of its footprint.
    pub position: FcPoint,
    pub hit_points: u32,
    /// What a gatherer carries or a deposit has left.
    pub amount: u32,
    /// 0 for its ordinary mode, or else one more than an index into its kind's modes.
    pub mode: u32,
    /// Ticks until it can fire again.
    pub cooldown: u32,
    /// Whether it is a building site.
    pub unfinished: bool,
    /// Whether it is off the map for now, as a builder may be.
    pub absent: bool,
}

/// How one unit's latest order stands.
#[repr(C)]
pub struct FcReport {
    pub unit: u64,
    /// An `FcOrderStatus`.
    pub status: u32,
}

/// A cell first seen, or changed.
#[repr(C)]
pub struct FcRevealed {
    pub cell: FcCell,
    /// An `FcGround`.
    pub ground: u32,
}

/// What a player sees at one tick. A list may be NULL if its count is 0.
#[repr(C)]
pub struct FcObservation {
    /// Greater each time.
    pub tick: u32,
    /// What can be spent now, of each of the rules' resources.
    pub stock: *const u32,
    pub stock_count: usize,
    /// In any order.
    pub units: *const FcUnit,
    pub unit_count: usize,
    pub reports: *const FcReport,
    pub report_count: usize,
    /// Since the last observation.
    pub revealed: *const FcRevealed,
    pub revealed_count: usize,
    /// The player's finished upgrades, as indexes into the rules'.
    pub upgrades: *const u32,
    pub upgrade_count: usize,
}

/// What more there is to say of a unit. All zeros say nothing.
#[repr(C)]
pub struct FcUnitDetail {
    /// How far it moved in the last tick.
    pub velocity: FcPoint,
    /// The share of the work on a building site that is done.
    pub progress: f64,
    /// The share of its capture points that enemies have taken.
    pub captured: f64,
    /// The unit that it is garrisoned in, if `is_inside`.
    pub inside: u64,
    pub is_inside: bool,
    /// 0, or one more than the index of the resource that a gatherer carries.
    pub carrying: u32,
}

/// The room that a player's units take up, and the room that there is.
#[repr(C)]
pub struct FcPopulation {
    pub used: u32,
    pub room: u32,
}

/// A cell that was seen to change hands.
#[repr(C)]
pub struct FcClaim {
    pub cell: FcCell,
    /// A player's index, or -1 for nobody's.
    pub owner: i32,
}

/// The parts of an observation that many games lack. Each pointer may be NULL.
#[repr(C)]
pub struct FcDetails {
    /// One for each of the observation's units.
    pub units: *const FcUnitDetail,
    pub population: *const FcPopulation,
    /// Since the last observation.
    pub territory: *const FcClaim,
    pub territory_count: usize,
}

impl FcDetails {
    /// Each pointer must be NULL or point at as many values as it is said to.
    pub(crate) unsafe fn add_to(&self, observation: &mut Observation) -> Outcome<()> {
        let count = if self.units.is_null() { 0 } else { observation.units.len() };
        for (unit, detail) in observation.units.iter_mut().zip(unsafe { items("units", self.units, count) }?)
        {
            (unit.velocity, unit.progress, unit.captured) =
                (detail.velocity.into(), detail.progress, detail.captured);
            unit.inside = detail.is_inside.then_some(UnitId(detail.inside));
            unit.carrying = (detail.carrying as usize).checked_sub(1);
        }
        observation.population =
            unsafe { self.population.as_ref() }.map(|it| Population::new(it.used, it.room));
        let claims = unsafe { items("territory", self.territory, self.territory_count) }?.iter();
        observation.territory =
            claims.map(|it| (it.cell.into(), usize::try_from(it.owner).ok().map(PlayerId))).collect();
        Ok(())
    }
}

pub(crate) fn ground(code: u32) -> Outcome<Ground> {
    let found = GROUNDS.into_iter().find_map(|(known, ground)| (known as u32 == code).then_some(ground));
    let terrain = || u8::try_from(code - FcGround::FcTerrain as u32).ok().map(Ground::Terrain);
    found.or_else(terrain).ok_or_else(|| format!("{code} is no FcGround").into())
}

fn report(&FcReport { unit, status: code }: &FcReport) -> Outcome<Report> {
    let found = STATUSES.into_iter().find_map(|(known, status)| (known as u32 == code).then_some(status));
    Ok(Report::new(UnitId(unit), found.ok_or_else(|| format!("{code} is no FcOrderStatus"))?))
}

fn unit(given: &FcUnit) -> Unit {
    let (kind, owner) = (KindId(given.kind as usize), usize::try_from(given.owner).ok().map(PlayerId));
    let mut unit = Unit::new(UnitId(given.id), kind, owner, given.position.into(), given.hit_points);
    (unit.amount, unit.cooldown) = (given.amount, given.cooldown);
    (unit.unfinished, unit.absent) = (given.unfinished, given.absent);
    unit.mode = (given.mode as usize).checked_sub(1);
    unit
}

impl FcObservation {
    /// Each list must be as long as its count says.
    pub(crate) unsafe fn read(&self) -> Outcome<Observation> {
        let (stock, units, reports, revealed, upgrades) = unsafe {
            (
                items("stock", self.stock, self.stock_count)?,
                items("units", self.units, self.unit_count)?,
                items("reports", self.reports, self.report_count)?,
                items("revealed", self.revealed, self.revealed_count)?,
                items("upgrades", self.upgrades, self.upgrade_count)?,
            )
        };
        let mut observation = Observation::default();
        (observation.tick, observation.stock) = (self.tick, stock.to_vec());
        observation.units = units.iter().map(unit).collect();
        observation.reports = reports.iter().map(report).collect::<Outcome<_>>()?;
        observation.revealed = revealed
            .iter()
            .map(|news| Ok((news.cell.into(), ground(news.ground)?)))
            .collect::<Outcome<_>>()?;
        observation.upgrades = upgrades.iter().map(|&upgrade| UpgradeId(upgrade as usize)).collect();
        Ok(observation)
    }
}
