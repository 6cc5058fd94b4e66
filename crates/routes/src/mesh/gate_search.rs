//! Chooses the gates that a route passes, and pulls it taut through them.

mod by_table;

use std::f64::consts::FRAC_PI_2;

use fieldcraft_raster::Point;

use self::by_table::Guided;
use super::chart::Chart;
use super::dodge::dodge;
use super::funnel::{Post, pull_taut};
use super::guide::Advice;
use super::inflate::inflate;
use super::patch::{Distances, Face, MOST_NODES_PER_DOOR, Patch};
use super::spreader::Spreader;
use super::{Guide, Mesh, Site, exact, least_squared_width};
use crate::astar::{AStar, Budget, Graph, Metric, NO_NODE, NodeSet, Paused};
use crate::route::length_of;
use crate::walls::Walls;

/// How a search of the mesh ends.
pub(crate) enum Outcome {
    Found(Vec<Point>),
    NoRoute,
    /// The gates are wide enough, but the route could not be lifted clear of the walls between them.
    Snagged,
}

/// One end of a query, and how far it is from each node of its patch.
#[derive(Clone, Debug)]
pub(super) struct End {
    site: Site,
    distances: Distances,
}

/// A query as the graph of gates sees it.
#[derive(Clone, Debug)]
struct Trip {
    ends: [End; 2],
    least_squared_width: u32,
    /// The length of the way that passes no gate, or infinity.
    without_gates: f32,
}

#[derive(Clone, Debug)]
enum Stage {
    Guided(Trip, Guided),
    Blind(Trip, AStar),
}

#[derive(Clone, Debug)]
pub(crate) struct GateSearch {
    ends: [Point; 2],
    radius: f64,
    stage: Option<Box<Stage>>,
}

/// The work of joining both ends to their patches and pulling a route taut, in nodes expanded.
const FIXED_WORK: u64 = 32;

/// A route that dodges along the guide's way is taken if it is at most this many times as long, plus so many cells.
const DODGING: (f64, f64) = (1.015, 0.5);
/// Lifting such a route off the walls may lengthen it by this factor, beyond its arcs.
const LIFTING: f64 = 1.03;

/// A node is its gate's index times the most nodes that a gate has, plus its place on the gate.
fn node_on(face: Face, place: usize) -> u32 {
    (face.gate() * MOST_NODES_PER_DOOR + place) as u32
}

fn faces_and_place(node: u32) -> ([Face; 2], usize) {
    let gate = node / MOST_NODES_PER_DOOR as u32;
    ([Face(2 * gate), Face(2 * gate + 1)], node as usize % MOST_NODES_PER_DOOR)
}

impl GateSearch {
    /// The unit must fit at both ends.
    pub fn new(ends: [Point; 2], radius: f64) -> Self {
        Self { ends, radius, stage: None }
    }

    pub fn advance(
        &mut self,
        mesh: &Mesh,
        guide: &Guide,
        walls: &Walls,
        budget: &mut Budget,
    ) -> Result<Outcome, Paused> {
        let mesh = guide.exact().unwrap_or(mesh);
        match self.stage.as_deref_mut() {
            None => {
                budget.spend(FIXED_WORK)?;
                self.start(mesh, guide, walls).map_or_else(|| self.advance(mesh, guide, walls, budget), Ok)
            }
            Some(Stage::Guided(trip, guided)) => {
                let faces = guided.advance(mesh, trip, budget)?.map(|nodes| trip.faces_through(mesh, &nodes));
                Ok(trip.finish(mesh, walls, faces, self.ends, self.radius))
            }
            Some(Stage::Blind(trip, astar)) => {
                let mut graph = Gates { mesh, least_squared_width: trip.least_squared_width };
                let faces = astar.advance(&mut graph, budget)?.map(|nodes| trip.faces_through(mesh, &nodes));
                if faces.is_none() && trip.without_gates.is_infinite() {
                    // The next query that has no route is then spared the search.
                    mesh.bottlenecks();
                }
                Ok(trip.finish(mesh, walls, faces, self.ends, self.radius))
            }
        }
    }

    fn by_dodging(&self, mesh: &Mesh, guide: &Guide, walls: &Walls) -> Option<Vec<Point>> {
        let (ends @ [from, to], radius) = (self.ends, self.radius);
        let Advice { way, least } = guide.advise(ends, radius, DODGING.0);
        let bends = dodge(walls, ends, &way, DODGING.0 * least + DODGING.1)?;
        let longest = || LIFTING * length_round(from, &bends, to) + radius * FRAC_PI_2 * bends.len() as f64;
        route_round(mesh, walls, ends, &bends, radius)
            .filter(|points| radius == 0.0 || length_of(points) <= longest())
    }

    /// Answers at once if it can, and otherwise sets up a search.
    fn start(&mut self, mesh: &Mesh, guide: &Guide, walls: &Walls) -> Option<Outcome> {
        if walls.is_clear(self.ends[0], self.ends[1], self.radius) {
            return Some(Outcome::Found(self.ends.to_vec()));
        }
        if mesh.table.is_none()
            && let Some(points) = self.by_dodging(mesh, guide, walls)
        {
            return Some(Outcome::Found(points));
        }
        let (Some(from), Some(to)) = (mesh.site(walls, self.ends[0]), mesh.site(walls, self.ends[1])) else {
            return Some(Outcome::NoRoute);
        };
        let width = least_squared_width(self.radius);
        let trip = Trip::new(mesh, [from, to], width);
        if let Some(table) = &mesh.table
            && let Ok(faces) = by_table::look_up(mesh, table, &trip)
        {
            return Some(trip.finish(mesh, walls, faces, self.ends, self.radius));
        }
        if mesh.are_known_apart([&from, &to], width) {
            return Some(Outcome::NoRoute);
        }
        self.stage = Some(Box::new(if let Some(table) = &mesh.table {
            let guided = Guided::new(mesh, table, &trip);
            Stage::Guided(trip, guided)
        } else {
            let mut astar = AStar::new([from.at, to.at], Metric::Straight, trip.without_gates);
            for (index, end) in trip.ends.iter().enumerate() {
                end.for_each_node(mesh, |face, place, at, distance| {
                    astar.join(index, node_on(face, place), at, distance)
                });
            }
            Stage::Blind(trip, astar)
        }));
        None
    }
}

impl End {
    /// `None` in a wall.
    pub fn on(Chart { mesh, walls }: &Chart, at: Point) -> Option<Self> {
        let site = mesh.site(walls, at)?;
        let patch = &mesh.patches[site.patch as usize];
        Some(Self {
            site,
            distances: Spreader::new(patch.tiles.len()).spread(patch, site.at, site.tile, u8::MAX, 1),
        })
    }

    pub fn at(&self) -> Point {
        self.site.at
    }

    pub fn shares_patch(&self, other: &Self) -> bool {
        self.site.patch == other.site.patch
    }

    fn patch<'a>(&self, mesh: &'a Mesh) -> &'a Patch {
        &mesh.patches[self.site.patch as usize]
    }

    /// Visits each node in reach, with its place on its door, its position and its distance.
    #[inline]
    fn for_each_node(&self, mesh: &Mesh, mut visit: impl FnMut(Face, usize, Point, f32)) {
        let patch = self.patch(mesh);
        for door in patch.doors.iter().filter(|door| self.distances[door.nodes().start].is_finite()) {
            for (place, node) in door.nodes().enumerate() {
                visit(door.face, place, patch.nodes[node], self.distances[node]);
            }
        }
    }

    /// Infinity for a node that is not in reach.
    fn distance_to(&self, mesh: &Mesh, node: u32) -> f32 {
        let (faces, place) = faces_and_place(node);
        let doors = faces.into_iter().filter_map(|face| mesh.faces[face.0 as usize]);
        let own = doors.filter(|door| door.patch == self.site.patch);
        own.map(|door| self.distances[self.patch(mesh).doors[door.door as usize].nodes().start + place])
            .fold(f32::INFINITY, f32::min)
    }

    /// The face by which this end is nearest to `node`.
    fn face_towards(&self, mesh: &Mesh, node: u32) -> Face {
        let mut best = (f32::INFINITY, Face(0));
        self.for_each_node(mesh, |face, place, _, distance| {
            if node_on(face, place) == node && distance < best.0 {
                best = (distance, face);
            }
        });
        best.1
    }
}

impl Trip {
    fn new(mesh: &Mesh, sites: [Site; 2], least_squared_width: u32) -> Self {
        let (first, last) = (&mesh.patches[sites[0].patch as usize], &mesh.patches[sites[1].patch as usize]);
        let mut spreader = Spreader::new(first.tiles.len().max(last.tiles.len()));
        let mut end = |site: Site| {
            let patch = &mesh.patches[site.patch as usize];
            End { site, distances: spreader.spread(patch, site.at, site.tile, u8::MAX, least_squared_width) }
        };
        let ends = [end(sites[0]), end(sites[1])];
        let mut trip = Self { ends, least_squared_width, without_gates: f32::INFINITY };
        if sites[0].patch == sites[1].patch {
            let mut posts = Vec::with_capacity(first.tiles.len() + 1);
            if first.trace(first.sides_between(sites[0].tile, sites[1].tile), &mut posts)
                >= least_squared_width
            {
                trip.without_gates = length_round(sites[0].at, &trip.bends(&posts), sites[1].at) as f32;
            }
        }
        trip
    }

    /// The faces that a way over `nodes` leaves each patch by. Where it only touches a gate, or goes straight back
    /// through one, that gate drops out.
    fn faces_through(&self, mesh: &Mesh, nodes: &[u32]) -> Vec<Face> {
        let mut faces: Vec<Face> = Vec::with_capacity(nodes.len());
        let mut pass = |arrival: Face, departure: Face| {
            if arrival != departure && faces.pop_if(|last| *last == departure).is_none() {
                faces.push(arrival);
            }
        };
        let mut arrival = self.ends[0].face_towards(mesh, nodes[0]);
        for pair in nodes.windows(2) {
            let mut best = (f32::INFINITY, arrival, arrival);
            for_each_step(
                mesh,
                pair[0],
                NO_NODE,
                self.least_squared_width,
                |departure, next, place, _, distance| {
                    if node_on(next, place) == pair[1] && distance < best.0 {
                        best = (distance, departure, next);
                    }
                },
            );
            pass(arrival, best.1);
            arrival = best.2;
        }
        pass(arrival, self.ends[1].face_towards(mesh, nodes[nodes.len() - 1]));
        faces
    }

    /// The corners on either hand of the way that leaves its patches by `faces`.
    fn posts(&self, mesh: &Mesh, faces: &[Face]) -> Vec<Post> {
        let [from, to] = &self.ends;
        let mut posts = Vec::with_capacity(64 + 12 * faces.len());
        let mut last_tile = from.site.tile;
        if let Some((&first, &last)) = faces.first().zip(faces.last()) {
            let (patch, door) = mesh.door(first);
            patch.trace(patch.sides_to_door(from.site.tile, door), &mut posts);
            for pair in faces.windows(2) {
                let (patch, entrance) = mesh.door(pair[0].opposite());
                posts.extend_from_slice(patch.posts_between(entrance, mesh.door(pair[1]).1));
            }
            let (patch, door) = mesh.door(last.opposite());
            last_tile = patch.doors[door].tile;
        }
        to.patch(mesh).trace(to.patch(mesh).sides_between(last_tile, to.site.tile), &mut posts);
        posts
    }

    fn bends(&self, posts: &[Post]) -> Vec<Post> {
        let mut bends: Vec<Post> = Vec::with_capacity(posts.len() / 2);
        pull_taut(self.ends[0].site.at, posts, self.ends[1].site.at, |index| {
            // A corner that every way bends round is listed twice, and on its true hand first.
            let twice = index > 0 && posts[index - 1].corner == posts[index].corner;
            bends.push(posts[index - usize::from(twice)]);
        });
        bends
    }

    /// Makes the route through `faces`, or through no gate if the search found no better way.
    fn finish(
        &self,
        mesh: &Mesh,
        walls: &Walls,
        faces: Option<Vec<Face>>,
        ends: [Point; 2],
        radius: f64,
    ) -> Outcome {
        let Some(faces) = faces.or_else(|| self.without_gates.is_finite().then(Vec::new)) else {
            return Outcome::NoRoute;
        };
        let bends = self.bends(&self.posts(mesh, &faces));
        route_round(mesh, walls, ends, &bends, radius).map_or(Outcome::Snagged, Outcome::Found)
    }
}

/// The bends of the way that the table gives, if it gives one that is wide enough, and the way's ends.
pub(super) fn bends_by_table(
    Chart { mesh, walls }: &Chart,
    [from, to]: [Point; 2],
    radius: f64,
) -> Option<(Vec<Post>, [End; 2])> {
    let trip = Trip::new(mesh, [mesh.site(walls, from)?, mesh.site(walls, to)?], least_squared_width(radius));
    let faces = by_table::look_up(mesh, mesh.table.as_ref()?, &trip).ok()?;
    let faces = faces.or_else(|| trip.without_gates.is_finite().then(Vec::new))?;
    Some((trip.bends(&trip.posts(mesh, &faces)), trip.ends))
}

/// A unit's route round a point's `bends`, or `None` if it cannot be lifted clear of the walls.
fn route_round(
    mesh: &Mesh,
    walls: &Walls,
    ends: [Point; 2],
    bends: &[Post],
    radius: f64,
) -> Option<Vec<Point>> {
    if radius > 0.0 {
        return inflate(walls, ends, bends, radius);
    }
    let mut points = Vec::with_capacity(bends.len() + 2);
    points.push(ends[0]);
    points.extend(bends.iter().map(|post| post.corner.point()));
    points.push(ends[1]);
    Some(exact::improve(mesh, walls, &points).unwrap_or(points))
}

pub(super) fn length_round(from: Point, bends: &[Post], to: Point) -> f64 {
    let points = bends.iter().map(|post| post.corner.point()).chain([to]);
    points.fold((0.0, from), |(length, last), next| (length + last.distance(next), next)).0
}

/// Visits each node one patch away from `node`: the face left from, then the node's face, place, position and distance.
#[inline]
fn for_each_step(
    mesh: &Mesh,
    node: u32,
    parent: u32,
    least_squared_width: u32,
    mut visit: impl FnMut(Face, Face, usize, Point, f32),
) {
    let (faces, place) = faces_and_place(node);
    let patch_of = |face: Face| mesh.faces.get(face.0 as usize).copied().flatten().map(|door| door.patch);
    let behind = faces_and_place(parent).0.map(patch_of);
    let is_behind = faces.map(|face| behind.contains(&patch_of(face)));
    // The parent has a way at least as short to every node in the patch that it came through.
    for (face, _) in faces.into_iter().zip(is_behind).filter(|&(_, behind)| !behind || is_behind == [true; 2])
    {
        let (patch, entrance) = mesh.door(face);
        let distances = patch.distances_from(patch.doors[entrance].nodes().start + place);
        for (exit, door) in patch.doors.iter().enumerate() {
            if patch.squared_width(entrance, exit) >= least_squared_width {
                for (place, next) in door.nodes().enumerate() {
                    visit(face, door.face, place, patch.nodes[next], distances[next]);
                }
            }
        }
    }
}

struct Gates<'a> {
    mesh: &'a Mesh,
    least_squared_width: u32,
}

impl Graph for Gates<'_> {
    fn neighbours(
        &mut self,
        node: u32,
        parent: u32,
        closed: &NodeSet,
        mut visit: impl FnMut(u32, Point, f32),
    ) {
        for_each_step(self.mesh, node, parent, self.least_squared_width, |_, face, place, at, distance| {
            if !closed.contains(node_on(face, place)) {
                visit(node_on(face, place), at, distance);
            }
        });
    }
}
