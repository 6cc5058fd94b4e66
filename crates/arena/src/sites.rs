//! Where things fit: building sites, and the spots on which units come out.

use fieldcraft_game::{Action, Footprint, KindId, PlayerId, UnitId};
use fieldcraft_raster::{Cell, Point};

use crate::arena::World;
use crate::movement::{GRAIN, snapped};
use crate::objects::{Body, Object};
use crate::steps::{Reason, is_sane, require};
use crate::terrain::box_outline;

/// The gap between a building and a unit that comes out of it, in cells: one point.
const DOORSTEP: f64 = 0.125;
/// The distance between the spots tried round a building, in cells.
const DOOR_SPACING: f64 = 0.25;

impl World {
    /// Whether a `kind` at `at` is at least `margin` from all ground and objects that it cannot share.
    pub fn is_free(&self, kind: KindId, at: Point, margin: f64) -> bool {
        self.suits_ground(kind, at, margin) && !self.is_taken(kind, at, margin, |_| true)
    }

    fn suits_ground(&self, id: KindId, at: Point, margin: f64) -> bool {
        let (rules, kind) = (&self.rules, self.rules.kind(id));
        if kind.is_mobile() {
            self.terrain.has_room(kind.footprint, at, margin, |ground| rules.speed_on(id, ground) == 0.0)
        } else {
            self.terrain.has_room(kind.footprint, at, margin, |ground| !rules.may_build_on(id, ground))
        }
    }

    /// Whether an object that `counts` is in the way of a `kind` at `at`.
    fn is_taken(&self, kind: KindId, at: Point, margin: f64, counts: impl Fn(&Object) -> bool) -> bool {
        let kind = self.rules.kind(kind);
        let body = Body::of(kind);
        self.objects.any_within(kind.footprint, at, margin, |other| {
            body.clashes_with(other.body) && !kind.site.on.contains(&other.unit.kind) && counts(other)
        })
    }

    /// Whether `other` makes way for whatever `owner` has or builds.
    #[inline]
    pub fn gives_way(&self, other: &Object, owner: Option<PlayerId>) -> bool {
        self.rules.friends_pass
            && other.body == Body::Walker
            && owner.zip(other.unit.owner).is_none_or(|(a, b)| self.sides[a.0].team == self.sides[b.0].team)
    }

    /// The exact spot on which `builder` may put up a `kind`.
    pub fn check_site(
        &self,
        player: PlayerId,
        builder: &Object,
        kind: KindId,
        at: Option<Point>,
    ) -> Result<Point, Reason> {
        let at = snapped(at.filter(|&at| is_sane(at)).ok_or(Reason::BadPoint)?);
        let (footprint, site) = (self.rules.kind(kind).footprint, &self.rules.kind(kind).site);
        // Snapping must not take a site out of reach.
        require(builder.gap_to(footprint, at) <= self.kind_of(builder).reach + GRAIN, Reason::OutOfReach)?;
        require(self.terrain.contains(at), Reason::SiteBlocked)?;
        let suits_neighbours = |only_seen: bool| {
            let known = self.objects.list.iter().filter(move |it| !only_seen || self.shows(it, player));
            self.rules.suits_neighbours(kind, at, player, known.map(|object| &object.unit))
        };
        let team = self.sides[player.0].team;
        let is_allowed =
            suits_neighbours(false) && site.territory.allows(player, self.borders.holder(at.cell()));
        let seems_allowed =
            || suits_neighbours(true) && site.territory.allows(player, self.borders.told(team, at.cell()));
        self.check_room_to_build(player, builder, kind, at)?;
        require(is_allowed || seems_allowed(), Reason::BadSite)?;
        require(is_allowed, Reason::Forestalled)?;
        Ok(at)
    }

    /// Whether there is room for `maker` to turn into a `kind` where it stands.
    pub fn check_room_to_grow(&self, player: PlayerId, maker: &Object, kind: KindId) -> Result<(), Reason> {
        if self.rules.kind(kind).footprint == maker.footprint && maker.body == Body::Solid {
            return Ok(());
        }
        self.check_room_to_build(player, maker, kind, maker.unit.position)
    }

    pub fn has_room_in_place_of(&self, old: &Object, kind: KindId) -> bool {
        old.unit.owner.is_some_and(|owner| self.check_room_to_grow(owner, old, kind).is_ok())
    }

    fn check_room_to_build(
        &self,
        player: PlayerId,
        maker: &Object,
        kind: KindId,
        at: Point,
    ) -> Result<(), Reason> {
        let is_foreseeable = |other: &Object| match other.appeared == Some(self.tick) {
            true => other.unit.owner == Some(player),
            false => self.shows(other, player),
        };
        let stays = |other: &Object| other.unit.id != maker.unit.id && !self.gives_way(other, Some(player));
        let is_seen_blocked = self.is_taken(kind, at, 0.0, |other| stays(other) && is_foreseeable(other));
        require(self.suits_ground(kind, at, 0.0) && !is_seen_blocked, Reason::SiteBlocked)?;
        require(!self.is_taken(kind, at, 0.0, stays), Reason::Forestalled)
    }

    /// Moves the walkers that stand on a new site to the nearest spots beside it.
    pub fn clear_site(&mut self, id: UnitId) {
        let Some(site) = self.objects.get(id).filter(|site| site.body == Body::Solid) else { return };
        let (footprint, centre) = (site.footprint, site.unit.position);
        let walkers = self.objects.all_within(footprint, centre, 0.0, |other| other.body == Body::Walker);
        for walker in walkers {
            let Some(index) = self.objects.index_of(walker) else { continue };
            let unit = &self.objects.list[index].unit;
            let mut spots: Vec<Point> = self.spots_round(footprint, centre, unit.kind).collect();
            spots.sort_by(|a, b| a.distance(unit.position).total_cmp(&b.distance(unit.position)));
            let nearest = spots.into_iter().find(|&spot| self.can_stand(unit.kind, unit.owner, spot));
            if let Some(spot) = nearest.or_else(|| self.nearest_room(unit.kind, centre)) {
                self.objects.shift(index, spot);
                let object = &mut self.objects.list[index];
                object.unit.activity.take_if(|it| matches!(it.action, Action::Gather { .. }));
            }
        }
    }

    /// The first free spot for a `kind` round `host`, clockwise from its top left corner. Failing that, the first
    /// whose occupants give way.
    pub fn door(&self, host: &Object, kind: KindId, owner: Option<PlayerId>) -> Option<Point> {
        let mut spots = self.spots_round(host.footprint, host.unit.position, kind);
        let free = spots.clone().find(|&spot| self.is_free(kind, spot, 0.0));
        let can_share = self.rules.friends_pass && self.rules.kind(kind).is_mobile();
        free.or_else(|| spots.find(|&spot| can_share && self.can_stand(kind, owner, spot)))
    }

    /// The nearest free cell that can be walked to from `centre`, were nothing standing in the way.
    pub fn nearest_room(&self, kind: KindId, centre: Point) -> Option<Point> {
        self.terrain.cells_round(centre.cell()).map(Cell::centre).find(|&spot| self.is_free(kind, spot, 0.0))
    }

    fn can_stand(&self, kind: KindId, owner: Option<PlayerId>, at: Point) -> bool {
        self.suits_ground(kind, at, 0.0)
            && !self.is_taken(kind, at, 0.0, |other| !self.gives_way(other, owner))
    }

    fn spots_round(
        &self,
        footprint: Footprint,
        centre: Point,
        kind: KindId,
    ) -> impl Iterator<Item = Point> + Clone + use<> {
        let margin = self.rules.kind(kind).footprint.half_size() + Point::new(DOORSTEP, DOORSTEP);
        let corners = box_outline(centre, footprint.half_size() + margin);
        (0..4).flat_map(move |index| {
            let (from, to) = (corners[index], corners[(index + 1) % 4]);
            let spots = (from.distance(to) / DOOR_SPACING).ceil() as u32;
            (0..spots).map(move |spot| snapped(from.towards(to, f64::from(spot) * DOOR_SPACING)))
        })
    }
}
