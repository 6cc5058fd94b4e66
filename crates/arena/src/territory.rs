//! Who holds each cell, and what each team has been told of that.
//!
//! A cell belongs to the claim that it lies deepest in. In fog a team is told what its own claims would give it,
//! until it sees that an enemy holds the cell, so an unseen claim changes nothing that it is told.

use fieldcraft_game::{Footprint, PlayerId, TeamId, Tick};
use fieldcraft_raster::{Cell, Grid, Point};
use serde::{Deserialize, Serialize};

use crate::arena::World;
use crate::objects::Object;
use crate::{MAX_PLAYERS, Terrain};

/// Ticks between looks at the borders.
const LOOK_EVERY: Tick = 8;
/// The side of the blocks in which unseen cells are kept, in cells.
const BLOCK: i32 = 8;
const NOBODY: u8 = MAX_PLAYERS as u8;

/// Empty in a game without territory.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Borders {
    /// By team.
    charts: Vec<Chart>,
    #[serde(skip)]
    claims: Option<Vec<Claim>>,
    #[serde(skip)]
    holders: Option<Grid<u8>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Chart {
    told: Grid<u8>,
    /// What changed in the last tick.
    news: Vec<Cell>,
    /// The cells of which it is told wrongly, block by block.
    #[serde(skip)]
    stale: Vec<Vec<Cell>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Claim {
    player: PlayerId,
    centre: Point,
    radius: f64,
}

fn player(holder: u8) -> Option<PlayerId> {
    (holder != NOBODY).then_some(PlayerId(holder.into()))
}

impl Borders {
    pub fn new(terrain: &Terrain, teams: usize) -> Self {
        let told = Grid::filled(terrain.width(), terrain.height(), NOBODY);
        Self { charts: vec![Chart { told, news: Vec::new(), stale: Vec::new() }; teams], ..Self::default() }
    }

    pub fn is_sound(&self, terrain: &Terrain, players: usize) -> bool {
        self.charts.len() <= MAX_PLAYERS
            && self.charts.iter().all(|Chart { told, news, .. }| {
                (told.width(), told.height()) == (terrain.width(), terrain.height())
                    && told.values().iter().all(|&holder| player(holder).is_none_or(|it| it.0 < players))
                    && news.iter().all(|&cell| told.contains(cell))
            })
    }

    pub fn holder(&self, cell: Cell) -> Option<PlayerId> {
        player(*self.holders.as_ref()?.get(cell)?)
    }

    pub fn told(&self, team: TeamId, cell: Cell) -> Option<PlayerId> {
        player(*self.charts.get(team.0)?.told.get(cell)?)
    }

    pub fn news(&self, team: TeamId) -> Vec<(Cell, Option<PlayerId>)> {
        let news = self.charts.get(team.0).into_iter().flat_map(|chart| &chart.news);
        news.map(|&cell| (cell, self.told(team, cell))).collect()
    }

    pub fn forget_news(&mut self) {
        self.charts.iter_mut().for_each(|chart| chart.news.clear());
    }
}

impl World {
    /// Draws the borders again if a claim has changed.
    pub fn survey_borders(&mut self) {
        if self.borders.charts.is_empty() {
            return;
        }
        let claim = |(_, object): (usize, &Object)| {
            let radius = self.kind_of(object).territory;
            let player = object.unit.owner.filter(|_| radius > 0.0 && object.is_active())?;
            Some(Claim { player, centre: object.unit.position, radius })
        };
        let claims: Vec<Claim> = self.objects.actors().filter_map(claim).collect();
        if self.borders.claims.as_ref() == Some(&claims) {
            return;
        }
        let holders = holders_of(&self.terrain, claims.iter());
        for (team, chart) in self.borders.charts.iter_mut().enumerate() {
            let is_known = |player: PlayerId| !self.rules.fog || self.sides[player.0].team.0 == team;
            let expected = holders_of(&self.terrain, claims.iter().filter(|claim| is_known(claim.player)));
            let mut stale = Vec::new();
            for cell in holders.cells() {
                if chart.told[cell] != expected[cell] && player(chart.told[cell]).is_none_or(is_known) {
                    chart.told[cell] = expected[cell];
                    chart.news.push(cell);
                }
                stale.extend((chart.told[cell] != holders[cell]).then_some(cell));
            }
            let block = |cell: &Cell| (cell.y / BLOCK, cell.x / BLOCK);
            stale.sort_by_key(block);
            chart.stale = stale.chunk_by(|a, b| block(a) == block(b)).map(<[Cell]>::to_vec).collect();
        }
        (self.borders.claims, self.borders.holders) = (Some(claims), Some(holders));
    }

    /// Tells each team the truth of the cells that it sees.
    pub fn watch_borders(&mut self) {
        if !self.tick.is_multiple_of(LOOK_EVERY) {
            return;
        }
        let mut borders = std::mem::take(&mut self.borders);
        for (team, Chart { told, news, stale }) in borders.charts.iter_mut().enumerate() {
            let Some(holders) = borders.holders.as_ref().filter(|_| !stale.is_empty()) else { continue };
            let eyes = self.objects.actors().map(|(_, object)| object);
            let eyes = eyes.filter(|eye| !eye.unit.absent && self.team_of(eye) == Some(TeamId(team)));
            let eyes: Vec<(&Object, f64)> = eyes.map(|eye| (eye, self.kind_of(eye).sight)).collect();
            stale.retain_mut(|block| {
                let first = block[0].centre();
                let is_near = |(eye, sight): &&(&Object, f64)| {
                    let (offset, most) = (eye.unit.position - first, eye.footprint.half_size());
                    let slack = sight + f64::from(BLOCK);
                    offset.x.abs() <= most.x + slack && offset.y.abs() <= most.y + slack
                };
                let near: Vec<_> = eyes.iter().filter(is_near).collect();
                let is_seen = |cell: &mut Cell| {
                    near.iter().any(|(eye, sight)| {
                        eye.gap_to(Footprint::Circle { radius: 0.0 }, cell.centre()) <= *sight
                            && self.has_sight_line(eye.unit.position, cell.centre())
                    })
                };
                if !near.is_empty() {
                    for cell in block.extract_if(.., is_seen) {
                        told[cell] = holders[cell];
                        news.push(cell);
                    }
                }
                !block.is_empty()
            });
        }
        self.borders = borders;
    }
}

fn holders_of<'a>(terrain: &Terrain, claims: impl Iterator<Item = &'a Claim>) -> Grid<u8> {
    let mut holders = Grid::filled(terrain.width(), terrain.height(), NOBODY);
    let mut depths = holders.map(|_| -1.0);
    for &Claim { player, centre, radius } in claims {
        let span = |middle: f64, cells: usize| {
            (middle - radius).max(0.0) as i32..=(middle + radius).min(cells as f64 - 1.0) as i32
        };
        for y in span(centre.y, terrain.height()) {
            for cell in span(centre.x, terrain.width()).map(|x| Cell::new(x, y)) {
                let depth = radius - centre.distance(cell.centre());
                if depth >= 0.0 && depth > depths[cell] {
                    (depths[cell], holders[cell]) = (depth, player.0 as u8);
                }
            }
        }
    }
    holders
}
