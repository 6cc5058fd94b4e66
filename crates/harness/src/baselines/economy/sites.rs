//! Finds room for a building.

use fieldcraft_game::{Kind, KindId, Task, Unit};
use fieldcraft_raster::{Cell, Grid, Point, Rect};

use super::sources::{Sources, farms_of, resource_of};
use crate::baselines::atlas::cells_under;
use crate::baselines::pick::{is_within, least};
use crate::baselines::turn::Turn;

/// How many of the nearest deposits of each resource have their way to the depot kept clear.
const KEPT_WAYS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    Free,
    /// Kept for farms and the gatherers' paths.
    Yard,
    /// Built on, but walked over.
    Field,
    Solid,
}

/// What each cell is used for.
pub(super) struct Plots<'a> {
    turn: &'a Turn<'a>,
    uses: Grid<Use>,
}

impl<'a> Plots<'a> {
    pub fn new(sources: &Sources, turn: &'a Turn<'a>) -> Self {
        let (rules, alley) = (turn.rules, turn.roles.alley);
        let mut uses =
            turn.start.ground.map(|&it| if rules.walking_speed(it) > 0.0 { Use::Free } else { Use::Solid });
        let mut mark = |cells: Rect, new: Use| {
            cells.intersection(uses.bounds()).cells().for_each(|cell| uses[cell] = uses[cell].max(new));
        };
        let fixtures =
            turn.own.iter().copied().filter(|it| !turn.kind(it).is_mobile()).chain(turn.atlas.landmarks());
        let planned = turn.tasks.values().filter_map(|(task, _)| match *task {
            Task::Build { kind, site } => Some((kind, site)),
            _ => None,
        });
        for (kind, centre) in fixtures.map(|unit| (unit.kind, unit.position)).chain(planned) {
            let kind = rules.kind(kind);
            mark(
                cells_under(kind.footprint, centre, 0.0),
                if kind.walkable { Use::Field } else { Use::Solid },
            );
        }
        for resource in 0..rules.resources.len() {
            let farms =
                farms_of(resource, turn).map(|farm| 2.0 * rules.kind(farm).footprint.half_size().x + 1.0);
            let yard = farms.fold(alley, f64::max);
            for depot in turn.own.iter().filter(|unit| turn.kind(unit).accepts(resource)) {
                mark(cells_under(turn.kind(depot).footprint, depot.position, yard), Use::Yard);
            }
            for source in
                sources.workable(resource).iter().take(KEPT_WAYS).filter(|it| it.walk < turn.roles.span)
            {
                for share in [0.0, 0.3, 0.6] {
                    let point = source.position + (source.depot - source.position) * share;
                    mark(Rect::of_cell(point.cell()).grown(alley.ceil() as i32), Use::Yard);
                }
            }
        }
        Self { turn, uses }
    }

    /// The best place for `kind` when nothing asks for a particular one.
    pub fn usual_site(&self, id: KindId) -> Option<Point> {
        let (turn, kind) = (self.turn, self.turn.rules.kind(id));
        let home = turn.atlas.home?;
        let anywhere = (self.uses.width() + self.uses.height()) as f64;
        let takes_crop = |unit: &&Unit| resource_of(kind).is_some_and(|it| turn.kind(unit).accepts(it));
        let by_depots = turn.own.iter().copied().filter(takes_crop).filter_map(|depot| {
            let site = self.site_near(id, depot.position, turn.roles.span + kind.footprint.radius())?;
            let gap = kind.footprint.gap(site, turn.kind(depot).footprint, depot.position);
            Some((site, gap + 0.1 * site.distance(home)))
        });
        least(by_depots, |it| it.1).map(|it| it.0).or_else(|| self.site_near(id, home, anywhere))
    }

    /// The nearest place to `anchor` for `kind`, within `radius`. Where room is short, less is kept round it.
    pub fn site_near(&self, id: KindId, anchor: Point, radius: f64) -> Option<Point> {
        let (turn, kind, alley) = (self.turn, self.turn.rules.kind(id), self.turn.roles.alley);
        let spacings = kind.site.beside.iter().chain(&kind.site.apart);
        let named: Vec<_> = spacings.flat_map(|spacing| &spacing.kinds).chain(&kind.site.on).collect();
        let all = turn.own.iter().copied().chain(turn.atlas.landmarks());
        let neighbours: Vec<_> = all.filter(|unit| named.contains(&&unit.kind)).collect();
        let is_lawful = |site: Point| {
            let is_near = |unit: &&Unit| is_within(unit.position, site, turn.roles.span);
            kind.site.territory.allows(turn.start.player, turn.atlas.territory[site.cell()])
                && !turn.atlas.bad_sites.iter().any(|&bad| is_within(bad, site, kind.footprint.radius()))
                && turn.atlas.can_approach(kind.footprint, site)
                && turn.rules.suits_neighbours(id, site, turn.start.player, neighbours.iter().copied())
                && !turn.atlas.is_under_guns(turn.rules, site, kind.footprint.radius() + alley)
                && !turn.foes.iter().filter(|foe| turn.roles.is_soldier[foe.kind.0]).any(is_near)
        };
        if !kind.site.on.is_empty() {
            let is_taken = |site: Point| {
                let is_planned =
                    |task: &Task| matches!(*task, Task::Build { site: other, .. } if other == site);
                let mut owned = turn.own.iter().copied().chain(&turn.atlas.enemy_buildings);
                owned.any(|unit| unit.position == site) || turn.tasks.values().any(|it| is_planned(&it.0))
            };
            let bases =
                neighbours.iter().filter(|unit| kind.site.on.contains(&unit.kind)).map(|unit| unit.position);
            let open =
                bases.filter(|&site| is_within(site, anchor, radius) && !is_taken(site) && is_lawful(site));
            return least(open, |site| site.distance(anchor));
        }
        let serves_gatherers = kind.depot || kind.deposit.is_some();
        let tries: &[_] = match () {
            () if kind.walkable => &[(Use::Yard, 0.0)],
            () if serves_gatherers => &[(Use::Yard, alley), (Use::Yard, alley / 2.0)],
            () => &[(Use::Free, alley), (Use::Yard, alley), (Use::Yard, alley / 2.0), (Use::Yard, 0.0)],
        };
        tries.iter().find_map(|&(worst, margin)| {
            spiral(kind, anchor, radius, self.uses.bounds(), |site| {
                self.fits(id, site, worst, margin) && is_lawful(site)
            })
        })
    }

    /// Whether `kind` at `site` covers no use beyond `worst`, and has `margin` to walk round it.
    fn fits(&self, id: KindId, site: Point, worst: Use, margin: f64) -> bool {
        let (turn, kind) = (self.turn, self.turn.rules.kind(id));
        let is_ours = |cell: Cell| kind.site.territory.allows(turn.start.player, turn.atlas.territory[cell]);
        let is_good = |cell: Cell| match self.uses.get(cell) {
            Some(&used) => {
                used <= worst && is_ours(cell) && turn.rules.may_build_on(id, turn.start.ground[cell])
            }
            None => false,
        };
        is_good(site.cell())
            && cells_under(kind.footprint, site, 0.0).cells().all(is_good)
            && cells_under(kind.footprint, site, margin)
                .cells()
                .all(|it| self.uses.get(it).is_some_and(|&it| it < Use::Solid))
    }
}

/// The nearest site that `is_good` on the first ring round `anchor` that has one. Sites lie square on the cells.
fn spiral(
    kind: &Kind,
    anchor: Point,
    radius: f64,
    map: Rect,
    is_good: impl Fn(Point) -> bool,
) -> Option<Point> {
    let half = kind.footprint.half_size();
    let offset = |half: f64| if (2.0 * half).ceil() % 2.0 == 0.0 { 0.5 } else { 0.0 };
    let (shift, step) = (Point::new(offset(half.x), offset(half.y)), ((half.x / 2.0) as i32).max(1));
    let rings = radius.min(f64::from(map.width.max(map.height))) as i32 / step;
    (0..=rings).find_map(|ring| {
        let sides =
            (-ring..=ring).flat_map(|along| [(along, -ring), (along, ring), (-ring, along), (ring, along)]);
        let cells =
            sides.map(|(dx, dy)| anchor.cell().offset(dx * step, dy * step)).filter(|&it| map.contains(it));
        least(cells.map(|cell| cell.centre() + shift).filter(|&site| is_good(site)), |site| {
            site.distance(anchor)
        })
    })
}
