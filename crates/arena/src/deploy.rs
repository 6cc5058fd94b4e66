//! Puts bases, armies, mines and sheep on any map, or a scenario's pieces where it asks.
//!
//! Two equal teams on a map with half-turn symmetry get mirrored starts. Otherwise each gets its own side.

use fieldcraft_game::{Kind, KindId, PlayerId, UnitId};
use fieldcraft_raster::{Cell, Grid, Point};

use crate::arena::World;
use crate::dice::{Dice, Purpose};
use crate::generate::largest_piece;
use crate::movement::{HEADINGS, snapped};
use crate::rule_book::{Game, Score};
use crate::{SetupError, Terrain};

/// The most objects that a game starts with or a scenario places.
const MAX_OBJECTS: usize = 20_000;
// Lengths in cells. Patches stand far enough apart for workers to pass both ways.
const UNIT_MARGIN: f64 = 0.25;
const PATCH_MARGIN: f64 = 2.0;
const BASE_MARGIN: f64 = 2.0;
/// The distances from hills that a base would like, best first.
const BASE_CLEARANCES: [u16; 3] = [10, 7, 5];
/// The distance of a cluster's patches from the centre of their base.
const CLUSTER_RADIUS: f64 = 11.0;
/// The least and greatest distance of a scattered patch from the centre of its base.
const SCATTER: (f64, f64) = (14.0, 28.0);
/// The share of the map that is a team's own side, for its bases and for an army without any.
const BASE_SIDE: f64 = 0.38;
const ARMY_SIDE: f64 = 0.25;
/// How many of the nearest cells are searched for room.
const CELLS_ROUND_A_BASE: usize = 4000;
const CELLS_ROUND_A_CLUSTER: usize = 1200;

impl World {
    pub fn place(
        &mut self,
        name: &str,
        owner: Option<PlayerId>,
        at: Point,
        count: u32,
    ) -> Result<Vec<UnitId>, SetupError> {
        let kind = self.kind_named(name)?;
        if let Some(owner) = owner.filter(|owner| owner.0 >= self.sides.len()) {
            return Err(SetupError::Players(format!("the game has no player {owner}")));
        }
        if owner.is_some()
            && self.rules.kind(kind).deposit.is_some()
            && self.rules.kind(kind).made_by.is_empty()
        {
            return Err(SetupError::Players(format!("{name} cannot have an owner")));
        }
        if !self.terrain.contains(at) {
            return Err(SetupError::OutOfRange(format!("{name} at {at} is off the map")));
        }
        self.check_count(count as usize)?;
        let mut ids = Vec::new();
        if count > 0 && self.is_free(kind, snapped(at), 0.0) {
            ids.push(self.spawn(kind, owner, snapped(at)));
        }
        if ids.len() < count as usize {
            let mut spots = self.terrain.cells_round(at.cell()).map(Cell::centre);
            while ids.len() < count as usize
                && let Some(spot) = spots.find(|&spot| self.is_free(kind, spot, UNIT_MARGIN))
            {
                ids.push(self.spawn(kind, owner, spot));
            }
        }
        if ids.len() < count as usize {
            for id in ids {
                self.destroy(id);
            }
            return Err(SetupError::NoRoom(name.into()));
        }
        if let (Some(owner), Some(object)) = (owner, ids.first().and_then(|&id| self.objects.get(id))) {
            self.sides[owner.0].best_presence =
                self.sides[owner.0].best_presence.max(self.presence_of(object));
        }
        Ok(ids)
    }

    pub fn deploy(&mut self, game: &Game, tiles_per_sheep: u32) -> Result<(), SetupError> {
        let has_rivals = self.sides.iter().any(|side| side.team != self.sides[0].team);
        if game.score != Score::Minerals && !has_rivals {
            return Err(SetupError::Players("this game needs two teams or more".into()));
        }
        let mut deployer = Deployer::new(self);
        deployer.armies(game)?;
        deployer.free_clusters(game);
        deployer.sheep(tiles_per_sheep);
        Ok(())
    }

    fn kind_named(&self, name: &str) -> Result<KindId, SetupError> {
        self.rules.kind_named(name).ok_or_else(|| SetupError::NoSuchKind(name.into()))
    }

    pub fn check_count(&self, more: usize) -> Result<(), SetupError> {
        if more <= MAX_OBJECTS.saturating_sub(self.objects.list.len()) {
            return Ok(());
        }
        Err(SetupError::OutOfRange(format!("at most {MAX_OBJECTS} objects can be placed")))
    }
}

struct Deployer<'a> {
    world: &'a mut World,
    dice: Dice,
    /// The cells that a unit one tile wide can walk between, shuffled.
    ground: Vec<Cell>,
    clearance: Grid<u16>,
    /// The players of each team that has any.
    teams: Vec<Vec<PlayerId>>,
    is_mirrored: bool,
    /// The centres of the bases and clusters so far.
    anchors: Vec<Point>,
}

impl<'a> Deployer<'a> {
    fn new(world: &'a mut World) -> Self {
        let terrain = &world.terrain;
        let is_roomy = |cell: Cell| {
            [(0, 0), (1, 0), (0, 1), (1, 1)].iter().all(|&(x, y)| terrain.is_open(cell.offset(x, y)))
        };
        let mut ground = largest_piece(&Grid::from_fn(terrain.width(), terrain.height(), is_roomy));
        let mut dice = Dice::new(world.seed, Purpose::Deployment);
        dice.shuffle(&mut ground);
        let mut teams = vec![Vec::new(); world.sides.len()];
        world.sides.iter().enumerate().for_each(|(player, side)| teams[side.team.0].push(PlayerId(player)));
        teams.retain(|players| !players.is_empty());
        // On a symmetric map that is cut in two, the mirror image would be out of reach.
        let is_whole = ground.len() * 2 > terrain.shapes.cells().filter(|&cell| is_roomy(cell)).count();
        let is_mirrored =
            teams.len() == 2 && teams[0].len() == teams[1].len() && is_whole && terrain.is_symmetric();
        Self { clearance: clearance(terrain), world, dice, ground, teams, is_mirrored, anchors: Vec::new() }
    }

    fn armies(&mut self, game: &Game) -> Result<(), SetupError> {
        let base = game.base.as_deref().map(|name| self.world.kind_named(name)).transpose()?;
        let west = HEADINGS.len() / 2;
        let first_heading = if base.is_some() { self.dice.below(HEADINGS.len()) } else { west };
        let teams = self.teams.clone();
        for (rank, players) in teams.iter().enumerate().take(if self.is_mirrored { 1 } else { teams.len() }) {
            let heading = HEADINGS[(first_heading + rank * HEADINGS.len() / teams.len()) % HEADINGS.len()];
            let share = if teams.len() == 1 {
                1.0
            } else if base.is_some() {
                BASE_SIDE
            } else {
                ARMY_SIDE
            };
            let side = self.side(heading, share);
            for &player in players {
                match base {
                    Some(base) => (0..game.bases).try_for_each(|_| self.base(game, base, player, &side))?,
                    None => self.units(game, player, &side)?,
                }
            }
        }
        Ok(())
    }

    /// The `share` of the ground that lies furthest along `heading`, shuffled.
    fn side(&mut self, heading: Point, share: f64) -> Vec<Cell> {
        let mut side = self.ground.clone();
        side.sort_by(|a, b| heading.dot(b.centre()).total_cmp(&heading.dot(a.centre())));
        side.truncate((side.len() as f64 * share) as usize);
        self.dice.shuffle(&mut side);
        side
    }

    fn base(&mut self, game: &Game, kind: KindId, player: PlayerId, side: &[Cell]) -> Result<(), SetupError> {
        let spot =
            self.anchor(kind, side, game.bases > 1).or_else(|| self.anchor(kind, &self.ground.clone(), true));
        let centre = spot.ok_or_else(|| self.no_room(kind))?;
        self.scatter(kind, Some(player), 1, &[centre], 0.0)?;
        let around: Vec<Cell> = self.world.terrain.cells_round(centre).take(CELLS_ROUND_A_BASE).collect();
        self.cluster(game, &around)?;
        self.scattered_patches(game, &around)?;
        self.units(game, player, &around)
    }

    /// A roomy spot for a `kind`, well away from the others. If `is_crowded`, distance matters more than room.
    fn anchor(&mut self, kind: KindId, cells: &[Cell], is_crowded: bool) -> Option<Cell> {
        const TRIES: usize = 12;
        let first = self.dice.below(cells.len().max(1));
        let room = |cell: &Cell| {
            let mirror = self.is_mirrored.then(|| self.mirror(cell.centre()));
            self.anchors
                .iter()
                .copied()
                .chain(mirror)
                .map(|other| other.distance(cell.centre()))
                .fold(f64::MAX, f64::min)
        };
        let spot = BASE_CLEARANCES[usize::from(is_crowded)..].iter().find_map(|&least| {
            let spots = cells[first..].iter().chain(&cells[..first]).copied();
            let spots = spots
                .filter(|&cell| self.clearance[cell] >= least && self.fits(kind, cell.centre(), BASE_MARGIN));
            spots.take(TRIES).max_by(|a, b| room(a).total_cmp(&room(b)))
        })?;
        self.anchors.push(spot.centre());
        self.anchors.extend(self.is_mirrored.then(|| self.mirror(spot.centre())));
        Some(spot)
    }

    fn units(&mut self, game: &Game, player: PlayerId, cells: &[Cell]) -> Result<(), SetupError> {
        for (name, &count) in &game.units {
            self.scatter(self.world.kind_named(name)?, Some(player), count.into(), cells, 2.0 * UNIT_MARGIN)?;
        }
        Ok(())
    }

    /// An arc of patches round the first of `around`, on the side that has most room.
    fn cluster(&mut self, game: &Game, around: &[Cell]) -> Result<(), SetupError> {
        let Some(kind) = self.patch_kind(game.patches_per_cluster)? else { return Ok(()) };
        let off_arc = |cell: &Cell| (cell.centre().distance(around[0].centre()) - CLUSTER_RADIUS).abs();
        let mut cells = around[..around.len().min(CELLS_ROUND_A_CLUSTER)].to_vec();
        self.dice.shuffle(&mut cells);
        let arc = cells.iter().filter(|cell| off_arc(cell) < 1.0).take(4);
        let focus = arc.max_by_key(|&&cell| self.clearance[cell]).unwrap_or(&around[0]).centre();
        let cost = |cell: &Cell| cell.centre().distance(focus) + 5.0 * off_arc(cell);
        cells.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
        self.scatter(kind, None, game.patches_per_cluster.into(), &cells, PATCH_MARGIN)
    }

    fn scattered_patches(&mut self, game: &Game, around: &[Cell]) -> Result<(), SetupError> {
        let Some(kind) = self.patch_kind(game.scattered_patches)? else { return Ok(()) };
        let distance = |cell: &Cell| cell.centre().distance(around[0].centre());
        let mut cells = around.to_vec();
        let in_reach = cells.iter().position(|cell| distance(cell) > SCATTER.1).unwrap_or(cells.len());
        self.dice.shuffle(&mut cells[..in_reach]);
        cells.sort_by_key(|cell| distance(cell) < SCATTER.0);
        self.scatter(kind, None, game.scattered_patches.into(), &cells, PATCH_MARGIN)
    }

    /// Clusters with room for a base by each. A cramped map gets as many as fit.
    fn free_clusters(&mut self, game: &Game) {
        let Some(base) = game.base.as_deref().and_then(|name| self.world.rules.kind_named(name)) else {
            return;
        };
        let ground = self.ground.clone();
        for _ in 0..game.free_clusters.div_ceil(1 + u8::from(self.is_mirrored)) {
            let Some(centre) = self.anchor(base, &ground, true) else { return };
            let around: Vec<Cell> =
                self.world.terrain.cells_round(centre).take(CELLS_ROUND_A_CLUSTER).collect();
            if self.cluster(game, &around).is_err() {
                return;
            }
        }
    }

    /// Sheep are the kind that moves but sees nothing. A cramped map gets as many as fit.
    fn sheep(&mut self, tiles_per_sheep: u32) {
        let Some(kind) = self.find_kind(|kind| kind.is_mobile() && kind.sight == 0.0) else { return };
        let tiles = self.world.terrain.shapes.values().len() / 4;
        let count = tiles.checked_div(tiles_per_sheep as usize).unwrap_or(0);
        self.is_mirrored = false;
        let ground = std::mem::take(&mut self.ground);
        self.scatter(kind, None, count, &ground, 1.0).ok();
    }

    fn patch_kind(&self, wanted: u8) -> Result<Option<KindId>, SetupError> {
        match self.find_kind(|kind| kind.deposit.is_some()) {
            None if wanted > 0 => {
                Err(SetupError::Rules("the game has patches, but no kind has slots".into()))
            }
            kind => Ok(kind.filter(|_| wanted > 0)),
        }
    }

    fn find_kind(&self, test: impl Fn(&Kind) -> bool) -> Option<KindId> {
        self.world.rules.all_kinds().find(|(_, kind)| test(kind)).map(|(id, _)| id)
    }

    /// Puts `count` objects, and their mirror images, on the first of `cells` that have room.
    fn scatter(
        &mut self,
        kind: KindId,
        owner: Option<PlayerId>,
        count: usize,
        cells: &[Cell],
        margin: f64,
    ) -> Result<(), SetupError> {
        self.world.check_count(count * (1 + usize::from(self.is_mirrored)))?;
        let mut spots = cells.iter().map(|cell| cell.centre());
        for _ in 0..count {
            let spot = spots.find(|&spot| self.fits(kind, spot, margin)).ok_or_else(|| self.no_room(kind))?;
            self.world.spawn(kind, owner, spot);
            if self.is_mirrored {
                let rival = self.teams[0]
                    .iter()
                    .position(|&player| Some(player) == owner)
                    .map(|rank| self.teams[1][rank]);
                self.world.spawn(kind, rival, self.mirror(spot));
            }
        }
        Ok(())
    }

    /// While starts are mirrored the whole map is, so a free spot's image is free too unless the two meet.
    fn fits(&self, kind: KindId, at: Point, margin: f64) -> bool {
        let footprint = self.world.rules.kind(kind).footprint;
        self.world.is_free(kind, at, margin)
            && (!self.is_mirrored || footprint.gap(at, footprint, self.mirror(at)) >= margin)
    }

    fn mirror(&self, at: Point) -> Point {
        Point::new(self.world.terrain.width() as f64 - 1.0, self.world.terrain.height() as f64 - 1.0) - at
    }

    fn no_room(&self, kind: KindId) -> SetupError {
        SetupError::NoRoom(self.world.rules.kind(kind).name.clone())
    }
}

/// Each cell's distance in king's moves to the nearest hill or the edge.
fn clearance(terrain: &Terrain) -> Grid<u16> {
    let mut clearance = Grid::filled(terrain.width(), terrain.height(), u16::MAX);
    let cells: Vec<Cell> = clearance.cells().collect();
    for &cell in cells.iter().chain(cells.iter().rev()) {
        let nearest = cell.neighbours8().iter().map(|&next| clearance.get(next).copied().unwrap_or(0)).min();
        clearance[cell] = if terrain.is_open(cell) { nearest.unwrap_or(0).saturating_add(1) } else { 0 };
    }
    clearance
}
