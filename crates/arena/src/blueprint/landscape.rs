//! Draws a blueprint's map and puts its start on it.
//!
//! Homes lie evenly on a ring. Every clump is an island with a lane all round it, so whatever the hills leave
//! connected stays so. Two players on a map with half-turn symmetry get mirrored homes and clumps.

use fieldcraft_game::{Footprint, KindId, PlayerId};
use fieldcraft_raster::{Cell, Grid, Point, squared_clearance};

use super::{Blueprint, Clumps, Hills, Landscape, Stuff};
use crate::arena::{World, check_size, check_teams};
use crate::dice::{Dice, Purpose};
use crate::generate::{self, Relief, largest_piece, noise};
use crate::movement::{HEADINGS, snapped};
use crate::terrain::Shape;
use crate::{Setup, SetupError, Terrain};

/// The lengths, in cells, that [`Relief::PLAIN`] gives.
const PLAIN: Hills = Hills { valley: 36.0, ridge: 9.0, pass: 5.0 };
/// The ring of homes, as a share of the map's width and height.
const RING: f64 = 0.72;
/// How many random spots are tried for a clump.
const TRIES: usize = 160;
/// How many cells round a home are searched for room for its units.
const CELLS_ROUND_A_HOME: usize = 20_000;

impl World {
    /// The game of `blueprint`, with its own start unless the setup has pieces.
    pub(crate) fn of_blueprint(setup: &Setup, blueprint: &Blueprint) -> Result<Self, SetupError> {
        check_teams(&setup.teams)?;
        let (map, mut rules) = (&blueprint.map, blueprint.rules.clone());
        if setup.cover {
            (rules.fog, rules.walls_block_sight, rules.walls_block_fire) = (true, true, true);
        }
        let mut dice = Dice::new(setup.seed, Purpose::Deployment);
        let tiles = map.cells.map(|cells| cells / 2);
        let size = setup
            .terrain
            .as_ref()
            .map_or(tiles.map(|it| usize::from(it) * 2), |it| [it.width(), it.height()]);
        check_size(size[0], size[1])?;
        let ring = ring(size, setup.teams.len(), &mut dice);
        let terrain = setup.terrain.clone().unwrap_or_else(|| {
            let clearings: Vec<_> = ring.iter().map(|&home| (home, map.clearing)).collect();
            generate::terrain(tiles, map.hills.map(relief), &clearings, setup.seed)
        });
        let mut world = Self::empty(setup, rules, terrain, &blueprint.start.stock)?;
        if setup.pieces.is_none() {
            Surveyor::new(&mut world, map, dice).lay_out(blueprint, &ring)?;
        }
        Ok(world)
    }
}

fn relief(hills: Hills) -> Relief {
    Relief {
        valley: hills.valley / PLAIN.valley,
        ridge: hills.ridge / PLAIN.ridge,
        pass: hills.pass / PLAIN.pass,
    }
}

/// Where so many `players` would like their homes.
fn ring([width, height]: [usize; 2], players: usize, dice: &mut Dice) -> Vec<Point> {
    let middle = Point::new(width as f64 - 1.0, height as f64 - 1.0) * 0.5;
    let first = dice.between(0.0, HEADINGS.len() as f64);
    let home = |rank: usize| {
        let eighths = first + (rank * HEADINGS.len()) as f64 / players as f64;
        let [from, to] = [0, 1].map(|step| HEADINGS[(eighths as usize + step) % HEADINGS.len()]);
        let heading = (from + (to - from) * eighths.fract()).direction();
        middle + Point::new(heading.x * middle.x, heading.y * middle.y) * RING
    };
    (0..players).map(home).collect()
}

struct Surveyor<'a> {
    world: &'a mut World,
    map: &'a Landscape,
    dice: Dice,
    is_mirrored: bool,
    /// Each cell's squared distance from the nearest that a walker from the main land cannot reach.
    clearance: Grid<u32>,
    /// The cells that a new clump may cover.
    room: Grid<bool>,
    homes: Vec<Point>,
}

impl<'a> Surveyor<'a> {
    fn new(world: &'a mut World, map: &'a Landscape, dice: Dice) -> Self {
        let terrain = &world.terrain;
        let open = Grid::from_fn(terrain.width(), terrain.height(), |cell| terrain.is_open(cell));
        let mut land = open.map(|_| false);
        largest_piece(&open).into_iter().for_each(|cell| land[cell] = true);
        let is_whole = land.values().iter().eq(land.values().iter().rev());
        let is_mirrored = world.sides.len() == 2 && is_whole && terrain.is_symmetric();
        let clearance = squared_clearance(&land);
        let room = clearance.map(|&squared| f64::from(squared).sqrt() > map.lane + 0.5);
        Self { world, map, dice, is_mirrored, clearance, room, homes: Vec::new() }
    }

    fn lay_out(&mut self, blueprint: &Blueprint, ring: &[Point]) -> Result<(), SetupError> {
        // Allies are neighbours on the ring.
        let mut players: Vec<PlayerId> = (0..ring.len()).map(PlayerId).collect();
        players.sort_by_key(|player| self.world.sides[player.0].team);
        players.truncate(if self.is_mirrored { 1 } else { ring.len() });
        let mut homes = Vec::new();
        for (&player, &wish) in players.iter().zip(ring) {
            homes.push(self.settle(blueprint, player, wish)?);
        }
        for clumps in &blueprint.map.clumps {
            for _ in 0..clumps.count {
                homes.iter().try_for_each(|&home| self.clump(clumps, home))?;
            }
        }
        Ok(())
    }

    /// Puts a player's units on the roomy spot nearest `wish`, and gives that spot.
    fn settle(&mut self, blueprint: &Blueprint, player: PlayerId, wish: Point) -> Result<Point, SetupError> {
        let clearing = self.map.clearing;
        let cost = |cell: Cell| {
            let at = cell.centre();
            let others = self.homes.iter().copied().chain(self.is_mirrored.then(|| self.mirror(at)));
            let crowding = others.map(|home| (2.0 * clearing - home.distance(at)).max(0.0)).sum::<f64>();
            let cramp = (0.7 * clearing - f64::from(self.clearance[cell]).sqrt()).max(0.0);
            at.distance(wish) + 6.0 * cramp + 3.0 * crowding
        };
        let land =
            self.clearance.cells().filter(|&cell| self.clearance[cell] > 0).map(|cell| (cost(cell), cell));
        let best = land.min_by(|a, b| a.0.total_cmp(&b.0));
        let home = best.ok_or_else(|| SetupError::NoRoom("home".into()))?.1;
        self.homes.push(home.centre());
        self.homes.extend(self.is_mirrored.then(|| self.mirror(home.centre())));
        let around: Vec<Cell> = self.world.terrain.cells_round(home).take(CELLS_ROUND_A_HOME).collect();
        for party in &blueprint.start.units {
            let kind = self.world.rules.kind(party.kind);
            let (footprint, name) = (kind.footprint, kind.name.clone());
            let margin = if kind.is_mobile() { footprint.radius() } else { self.map.lane / 2.0 };
            let mut spots = around.iter().map(|&cell| aligned(footprint, cell));
            for _ in 0..party.count {
                let fits = |&at: &Point| {
                    self.world.is_free(party.kind, at, margin) && self.clears_image(footprint, at)
                };
                let at = spots.find(fits).ok_or_else(|| SetupError::NoRoom(name.clone()))?;
                self.put(party.kind, Some(player), at)?;
                self.take_room(footprint, at);
            }
        }
        Ok(home.centre())
    }

    /// Puts one clump for the player at `home`. A cramped map gets a smaller one, or none.
    fn clump(&mut self, clumps: &Clumps, home: Point) -> Result<(), SetupError> {
        let (footprint, pitch) = match clumps.of {
            Stuff::Kind(kind) => {
                let kind = self.world.rules.kind(kind);
                let size = kind.footprint.half_size() * if kind.is_mobile() { 4.0 } else { 2.0 };
                (kind.footprint, Point::new(size.x.ceil(), size.y.ceil()))
            }
            Stuff::Terrain(_) => (Footprint::Rectangle { width: 1.0, height: 1.0 }, Point::new(1.0, 1.0)),
        };
        let radius = (f64::from(clumps.size) * pitch.x * pitch.y / std::f64::consts::PI).sqrt();
        let Some(middle) = self.middle(clumps, home, footprint, radius) else { return Ok(()) };
        let (extent, shape) = ((1.6 * f64::from(clumps.size).sqrt()) as i32, self.dice.about(1));
        let lattice = (-extent..=extent).flat_map(|y| (-extent..=extent).map(move |x| (x, y)));
        let offsets = lattice.map(|(x, y)| Point::new(f64::from(x) * pitch.x, f64::from(y) * pitch.y));
        // Noise with a wavelength near the radius makes the outline ragged.
        let ragged = |offset: Point| {
            let at = offset * (7.0 / radius.max(1.0)) + Point::new(100.0, 100.0);
            (offset.length() * (0.45 + noise(shape, at)), middle + offset)
        };
        let mut spots: Vec<(f64, Point)> = offsets.map(ragged).filter(|it| it.0 <= 1.3 * radius).collect();
        spots.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut placed = Vec::new();
        for (_, at) in spots {
            if placed.len() < clumps.size as usize && self.has_room(footprint, at) {
                match clumps.of {
                    Stuff::Kind(kind) => self.put(kind, None, at)?,
                    Stuff::Terrain(index) => self.paint(index, at),
                }
                if self.is_mirrored {
                    self.take_room_round(footprint, self.mirror(at));
                }
                placed.push(at);
            }
        }
        placed.into_iter().for_each(|at| self.take_room_round(footprint, at));
        Ok(())
    }

    /// A spot at the right distance from `home`, no nearer another home, with as much room round it as can be found.
    /// Failing that, the nearest that has any.
    fn middle(&mut self, clumps: &Clumps, home: Point, footprint: Footprint, radius: f64) -> Option<Point> {
        let [near, far] = clumps.distance;
        let mut best: Option<(usize, Point)> = None;
        for attempt in 0..4 * TRIES {
            if attempt % TRIES == 0 && best.is_some() {
                break;
            }
            let heading = Point::new(self.dice.between(-1.0, 1.0), self.dice.between(-1.0, 1.0)).direction();
            let stretch = 1.0 + (attempt / TRIES) as f64 / 2.0;
            let at = aligned(footprint, (home + heading * self.dice.between(near, far * stretch)).cell());
            let is_ours = self.homes.iter().all(|other| other.distance(at) >= home.distance(at));
            if !is_ours || !self.has_room(footprint, at) {
                continue;
            }
            let probes =
                [0.5, 1.0].into_iter().flat_map(|share| HEADINGS.map(|it| at + it * (radius * share)));
            let room = probes.filter(|probe| self.room.get(probe.cell()) == Some(&true)).count();
            if room == 2 * HEADINGS.len() {
                return Some(at);
            }
            best = best.filter(|&(most, _)| most >= room).or(Some((room, at)));
        }
        best.map(|(_, at)| at).or_else(|| {
            let spots = self.room.cells().map(|cell| aligned(footprint, cell));
            spots
                .filter(|&at| self.has_room(footprint, at))
                .min_by(|a, b| a.distance(home).total_cmp(&b.distance(home)))
        })
    }

    fn put(&mut self, kind: KindId, owner: Option<PlayerId>, at: Point) -> Result<(), SetupError> {
        self.world.check_count(2)?;
        self.world.spawn(kind, owner, at);
        if self.is_mirrored {
            self.world.spawn(kind, owner.map(|owner| PlayerId(1 - owner.0)), self.mirror(at));
        }
        Ok(())
    }

    fn paint(&mut self, terrain: u8, at: Point) {
        for spot in [Some(at), self.is_mirrored.then(|| self.mirror(at))].into_iter().flatten() {
            self.world.terrain.shapes[spot.cell()] = Shape::Special(terrain);
        }
    }

    fn has_room(&self, footprint: Footprint, at: Point) -> bool {
        cells_under(footprint, at, 0.0).all(|cell| self.room.get(cell) == Some(&true))
            && self.clears_image(footprint, at)
    }

    fn clears_image(&self, footprint: Footprint, at: Point) -> bool {
        !self.is_mirrored || footprint.gap(at, footprint, self.mirror(at)) >= self.map.lane
    }

    fn take_room(&mut self, footprint: Footprint, at: Point) {
        self.take_room_round(footprint, at);
        if self.is_mirrored {
            self.take_room_round(footprint, self.mirror(at));
        }
    }

    fn take_room_round(&mut self, footprint: Footprint, at: Point) {
        for cell in cells_under(footprint, at, self.map.lane) {
            self.room.get_mut(cell).into_iter().for_each(|room| *room = false);
        }
    }

    fn mirror(&self, at: Point) -> Point {
        let terrain: &Terrain = &self.world.terrain;
        Point::new(terrain.width() as f64 - 1.0, terrain.height() as f64 - 1.0) - at
    }
}

/// The spot by `cell` at which a rectangle's edges lie on the edges of cells.
fn aligned(footprint: Footprint, cell: Cell) -> Point {
    let Footprint::Rectangle { width, height } = footprint else { return cell.centre() };
    snapped(cell.centre() + Point::new((width / 2.0 + 0.5).fract(), (height / 2.0 + 0.5).fract()))
}

/// The cells that the box round `footprint`, grown by `margin`, covers any of.
fn cells_under(footprint: Footprint, at: Point, margin: f64) -> impl Iterator<Item = Cell> {
    let half = footprint.half_size() + Point::new(margin - 1e-6, margin - 1e-6);
    let (first, last) = ((at - half).cell(), (at + half).cell());
    (first.y..=last.y).flat_map(move |y| (first.x..=last.x).map(move |x| Cell::new(x, y)))
}
