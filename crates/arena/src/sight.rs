//! Fog: which objects each team sees now, and which ground it has ever seen.

use fieldcraft_raster::{Cell, Grid, Point};
use serde::{Deserialize, Serialize};

use crate::Terrain;
use crate::arena::World;

/// The side of the squares by which objects are grouped, in cells, so that far groups are ruled out at once.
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
        self.learn(home);
        self.views[home] = (extent + 2).min(255) as u8;
        for dy in -extent..=extent {
            let half_row = (radius * radius - f64::from(dy * dy)).sqrt() as i32;
            for cell in (-half_row..=half_row).map(|dx| home.offset(dx, dy)) {
                if self.views.get(cell) != Some(&0) {
                    continue;
                }
                if !hills_hide {
                    self.learn(cell);
                } else if terrain.is_open(cell) && terrain.is_clear_line(eye, cell.centre()) {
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
        for slope in cell.neighbours8().into_iter().filter(|&next| !terrain.is_open(next)) {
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

/// The objects of one team, or of none, in one square.
struct Group<'a> {
    members: &'a [(u32, usize)],
    team_bit: u8,
    low: Point,
    high: Point,
    sight: f64,
}

impl Group<'_> {
    fn may_see(&self, other: &Self) -> bool {
        let dx = (self.low.x - other.high.x).max(other.low.x - self.high.x).max(0.0);
        let dy = (self.low.y - other.high.y).max(other.low.y - self.high.y).max(0.0);
        self.team_bit != other.team_bit && dx * dx + dy * dy <= self.sight * self.sight
    }
}

impl World {
    pub fn update_sight(&mut self) {
        if self.rules.fog {
            self.explore();
            self.spot_objects();
        }
        self.drop_lost_targets();
    }

    fn explore(&mut self) {
        for object in self.objects.list.iter().filter(|object| !object.unit.absent) {
            if let Some(owner) = object.unit.owner {
                let radius = self.rules.kind(object.unit.kind).sight + object.footprint.half_size().x;
                let explored = &mut self.explored[self.sides[owner.0].team.0];
                explored.look(&self.terrain, object.unit.position, radius, self.rules.walls_block_sight);
            }
        }
    }

    fn spot_objects(&mut self) {
        let mut keyed = Vec::with_capacity(self.objects.list.len());
        for object in &mut self.objects.list {
            let unit = &object.unit;
            object.seen_by =
                unit.owner.filter(|_| !unit.absent).map_or(0, |owner| 1 << self.sides[owner.0].team.0);
        }
        for (index, object) in self.objects.list.iter().enumerate().filter(|(_, object)| !object.unit.absent)
        {
            let square = object.unit.position * (1.0 / SQUARE);
            keyed.push((u32::from(object.seen_by) << 24 | (square.y as u32) << 12 | square.x as u32, index));
        }
        keyed.sort_unstable();
        let groups: Vec<Group> =
            keyed.chunk_by(|a, b| a.0 == b.0).map(|members| self.group(members)).collect();
        for watchers in groups.iter().filter(|group| group.team_bit != 0) {
            for watched in groups.iter().filter(|group| watchers.may_see(group)) {
                for &(_, target) in watched.members {
                    if self.objects.list[target].seen_by & watchers.team_bit == 0
                        && watchers.members.iter().any(|&(_, watcher)| self.sees(watcher, target))
                    {
                        self.objects.list[target].seen_by |= watchers.team_bit;
                    }
                }
            }
        }
    }

    fn group<'a>(&self, members: &'a [(u32, usize)]) -> Group<'a> {
        let first = &self.objects.list[members[0].1];
        let at = first.unit.position;
        let mut group = Group { members, team_bit: first.seen_by, low: at, high: at, sight: 0.0 };
        for object in members.iter().map(|&(_, index)| &self.objects.list[index]) {
            let half = object.footprint.half_size();
            let (low, high) = (object.unit.position - half, object.unit.position + half);
            group.low = Point::new(group.low.x.min(low.x), group.low.y.min(low.y));
            group.high = Point::new(group.high.x.max(high.x), group.high.y.max(high.y));
            group.sight = group.sight.max(self.kind_of(object).sight);
        }
        group
    }

    fn sees(&self, watcher: usize, target: usize) -> bool {
        let (watcher, target) = (&self.objects.list[watcher], &self.objects.list[target]);
        watcher.gap(target) <= self.kind_of(watcher).sight
            && (!self.rules.walls_block_sight
                || self.terrain.is_clear_line(watcher.unit.position, target.unit.position))
    }
}
