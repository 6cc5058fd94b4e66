//! Fog: which objects each team sees now, and which ground it has ever seen.

use fieldcraft_game::{Footprint, UnitId};
use fieldcraft_raster::{Cell, Grid, Point};
use serde::{Deserialize, Serialize};

use crate::Terrain;
use crate::arena::World;
use crate::objects::{Body, Object};
use crate::rule_book::MAX_LENGTH;

/// The least side of the squares by which objects are grouped, in cells.
const SQUARE: f64 = 8.0;

/// The ground that one team has seen.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Explored {
    /// 0 for an unknown cell; else one more than the longest view, in whole cells, yet taken from it.
    views: Grid<u8>,
    /// The cells first seen in the last tick.
    pub news: Vec<Cell>,
}

impl Explored {
    pub fn new(width: usize, height: usize) -> Self {
        Self { views: Grid::filled(width, height, 0), news: Vec::new() }
    }

    pub fn knows(&self, cell: Cell) -> bool {
        self.views[cell] > 0
    }

    pub fn fits(&self, terrain: &Terrain) -> bool {
        (self.views.width(), self.views.height()) == (terrain.width(), terrain.height())
    }

    /// Takes in the ground within `radius` of `eye`, unless as long a view has been taken from that cell before.
    fn look(&mut self, terrain: &Terrain, eye: Point, radius: f64, hills_hide: bool) {
        let (home, extent) = (eye.cell(), radius as i32);
        if self.views.get(home).is_none_or(|&view| i32::from(view) > extent + 1) {
            return;
        }
        // As long a view from next door has taken in all but the rim.
        let has_looked =
            |next: &Cell| self.views.get(*next).is_some_and(|&view| i32::from(view) > extent + 1);
        let core = if !hills_hide && home.neighbours8().iter().any(has_looked) { extent - 2 } else { 0 };
        self.learn(home);
        self.views[home] = (extent + 2).min(255) as u8;
        for dy in -extent..=extent {
            let half_row = (radius * radius - f64::from(dy * dy)).sqrt() as i32;
            let known = if dy.abs() < core { f64::from(core * core - dy * dy).sqrt() as i32 } else { 0 };
            for cell in (-half_row..-known).chain(known..=half_row).map(|dx| home.offset(dx, dy)) {
                if self.views.get(cell) != Some(&0) {
                    continue;
                }
                if !hills_hide {
                    self.learn(cell);
                } else if !terrain.is_wall(cell) && terrain.is_clear_line(eye, cell.centre()) {
                    self.learn_with_slopes(terrain, cell);
                }
            }
        }
        if hills_hide {
            self.learn_with_slopes(terrain, home);
        }
    }

    /// A hillside is seen with the open ground at its foot, since few lines reach its own centre.
    fn learn_with_slopes(&mut self, terrain: &Terrain, cell: Cell) {
        self.learn(cell);
        for slope in cell.neighbours8().into_iter().filter(|&next| terrain.is_wall(next)) {
            self.learn(slope);
        }
    }

    fn learn(&mut self, cell: Cell) {
        if let Some(view @ 0) = self.views.get_mut(cell) {
            *view = 1;
            self.news.push(cell);
        }
    }
}

/// The objects on the map, square by square. Scenery stays filed from tick to tick, and is touched only when a
/// watcher is near.
#[derive(Clone, Debug, Default)]
pub(crate) struct Lookout {
    /// The objects' `scenery_version` when the scenery was filed.
    filed: Option<u64>,
    side: f64,
    columns: usize,
    squares: Vec<Square>,
    /// The squares that hold more than unseen scenery.
    stirred: Vec<usize>,
}

#[derive(Clone, Debug, Default)]
struct Square {
    /// The scenery first.
    marks: Vec<Mark>,
    scenery: usize,
    is_stirred: bool,
}

#[derive(Clone, Copy, Debug)]
struct Mark {
    id: UnitId,
    at: Point,
    footprint: Footprint,
    half_size: Point,
    flies: bool,
    seen_by: u8,
}

impl Mark {
    fn of(object: &Object) -> Self {
        let (unit, footprint) = (&object.unit, object.footprint);
        let (half_size, flies) = (footprint.half_size(), object.body == Body::Flier);
        Self { id: unit.id, at: unit.position, footprint, half_size, flies, seen_by: object.seen_by }
    }
}

struct Eye {
    mark: Mark,
    sight: f64,
}

impl Lookout {
    #[inline]
    fn column_and_row(&self, at: Point) -> (usize, usize) {
        let rows = self.squares.len() / self.columns;
        (((at.x / self.side) as usize).min(self.columns - 1), ((at.y / self.side) as usize).min(rows - 1))
    }

    #[inline]
    fn square_of(&self, at: Point) -> usize {
        let (column, row) = self.column_and_row(at);
        row * self.columns + column
    }

    #[inline]
    fn stir(&mut self, square: usize) {
        if !std::mem::replace(&mut self.squares[square].is_stirred, true) {
            self.stirred.push(square);
        }
    }
}

impl World {
    pub fn update_sight(&mut self) {
        self.survey_borders();
        if self.rules.fog {
            self.explore();
            let mut lookout = std::mem::take(&mut self.lookout);
            self.spot_objects(&mut lookout);
            self.lookout = lookout;
            self.watch_borders();
        }
        self.drop_lost_targets();
    }

    #[inline]
    pub fn has_sight_line(&self, from: Point, to: Point) -> bool {
        !self.rules.walls_block_sight || self.terrain.is_clear_line(from, to)
    }

    fn explore(&mut self) {
        for (_, object) in self.objects.actors().filter(|(_, object)| !object.unit.absent) {
            if let Some(owner) = object.unit.owner {
                let radius = self.kind_of(object).sight.min(MAX_LENGTH) + object.footprint.half_size().x;
                let hills_hide = self.rules.walls_block_sight && object.body != Body::Flier;
                let explored = &mut self.explored[self.sides[owner.0].team.0];
                explored.look(&self.terrain, object.unit.position, radius, hills_hide);
            }
        }
    }

    /// Empties the squares of all but the scenery, which nobody sees.
    fn reset(&mut self, lookout: &mut Lookout) {
        for square in lookout.stirred.drain(..) {
            let square = &mut lookout.squares[square];
            square.is_stirred = false;
            square.marks.truncate(square.scenery);
            for mark in square.marks.iter_mut().filter(|mark| mark.seen_by != 0) {
                mark.seen_by = 0;
                self.objects.get_mut(mark.id).into_iter().for_each(|object| object.seen_by = 0);
            }
        }
        if lookout.filed.replace(self.objects.scenery_version) == Some(self.objects.scenery_version) {
            return;
        }
        lookout.side = self.rules.kinds.iter().map(|kind| kind.sight / 2.0).fold(SQUARE, f64::max);
        let [columns, rows] = [self.terrain.width(), self.terrain.height()]
            .map(|cells| (cells as f64 / lookout.side) as usize + 1);
        lookout.columns = columns;
        lookout.squares.resize(columns * rows, Square::default());
        lookout.squares.iter_mut().for_each(|square| square.marks.clear());
        for object in self.objects.list.iter_mut().filter(|object| object.is_scenery) {
            object.seen_by = 0;
            let square = lookout.square_of(object.unit.position);
            lookout.squares[square].marks.push(Mark::of(object));
        }
        lookout.squares.iter_mut().for_each(|square| square.scenery = square.marks.len());
    }

    fn spot_objects(&mut self, lookout: &mut Lookout) {
        self.reset(lookout);
        self.objects.change_actors(|object| {
            let owner = object.unit.owner.filter(|_| !object.unit.absent);
            object.seen_by = owner.map_or(0, |owner| 1 << self.sides[owner.0].team.0);
        });
        for (_, object) in self.objects.actors().filter(|(_, object)| !object.unit.absent) {
            let square = lookout.square_of(object.unit.position);
            lookout.squares[square].marks.push(Mark::of(object));
            lookout.stir(square);
        }
        let half_sizes = self.rules.kinds.iter().map(|kind| kind.footprint.half_size());
        let widest = half_sizes.fold(0.0, |widest: f64, half| widest.max(half.x).max(half.y));
        let (mut eyes, mut group) = (Vec::new(), Vec::new());
        for slot in 0..lookout.stirred.len() {
            let square = &lookout.squares[lookout.stirred[slot]];
            eyes.extend(square.marks[square.scenery..].iter().filter_map(|&mark| {
                let object = self.objects.get(mark.id)?;
                Some((self.team_of(object)?, Eye { mark, sight: self.kind_of(object).sight }))
            }));
            while let Some(&(team, _)) = eyes.first() {
                group.clear();
                group.extend(eyes.extract_if(.., |(it, _)| *it == team).map(|(_, eye)| eye));
                self.watch(lookout, &group, 1 << team.0, widest);
            }
        }
    }

    /// Marks what some `eyes` of one team see. They stand close together, so far things are ruled out at once.
    fn watch(&mut self, lookout: &mut Lookout, eyes: &[Eye], team_bit: u8, widest: f64) {
        let (mut low, mut high, mut sight) = (eyes[0].mark.at, eyes[0].mark.at, 0.0_f64);
        for Eye { mark, sight: its_sight } in eyes {
            let (near, far) = (mark.at - mark.half_size, mark.at + mark.half_size);
            low = Point::new(low.x.min(near.x), low.y.min(near.y));
            high = Point::new(high.x.max(far.x), high.y.max(far.y));
            sight = sight.max(*its_sight);
        }
        let margin = Point::new(sight + widest, sight + widest);
        let (first, last) = (lookout.column_and_row(low - margin), lookout.column_and_row(high + margin));
        for row in first.1..=last.1 {
            for square in row * lookout.columns + first.0..=row * lookout.columns + last.0 {
                let mut has_seen = false;
                for mark in lookout.squares[square].marks.iter_mut().filter(|it| it.seen_by & team_bit == 0) {
                    let dx = ((low.x - mark.at.x).max(mark.at.x - high.x) - mark.half_size.x).max(0.0);
                    let dy = ((low.y - mark.at.y).max(mark.at.y - high.y) - mark.half_size.y).max(0.0);
                    if dx * dx + dy * dy <= sight * sight && eyes.iter().any(|eye| self.sees(eye, mark)) {
                        (mark.seen_by, has_seen) = (mark.seen_by | team_bit, true);
                        self.objects.get_mut(mark.id).into_iter().for_each(|it| it.seen_by = mark.seen_by);
                    }
                }
                if has_seen {
                    lookout.stir(square);
                }
            }
        }
    }

    #[inline]
    fn sees(&self, Eye { mark: eye, sight }: &Eye, target: &Mark) -> bool {
        eye.footprint.gap(eye.at, target.footprint, target.at) <= *sight
            && (eye.flies || target.flies || self.has_sight_line(eye.at, target.at))
    }
}
