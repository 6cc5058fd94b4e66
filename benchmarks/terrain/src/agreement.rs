//! Agreement with BWEM, and with our own answer on the mirrored map.

use std::fmt;
use std::path::Path;

use fieldcraft_formats::{ReadOptions, read_map};
use fieldcraft_raster::{Cell, Grid, Point};
use fieldcraft_terrain::{Analysis, PlaceId, PlaceKind, Profile, Settings, analyze};
use serde::Deserialize;

use crate::{Sample, broodwar, sc1};

/// Only chokepoints up to this width need a match.
const NARROW: f64 = 24.0;
const CHOKEPOINT_TOLERANCE: f64 = 16.0;
const MIRROR_TOLERANCE: f64 = 8.0;
const BASE_TOLERANCE: f64 = 8.0;

#[derive(Deserialize)]
struct Reference {
    chokepoints: Vec<ReferenceChokepoint>,
    #[serde(default)]
    bases: Vec<ReferenceBase>,
}

#[derive(Deserialize)]
struct ReferenceChokepoint {
    centre: Point,
    width: f64,
    #[serde(default)]
    pseudo: bool,
}

#[derive(Deserialize)]
struct ReferenceBase {
    centre: Point,
}

fn reference(relative: &str) -> Reference {
    let bytes = std::fs::read(support::corpus("reference/bwem").join(relative)).expect("a reference file");
    serde_json::from_slice(&bytes).expect("BWEM's answer")
}

#[derive(Default)]
struct Share {
    hits: usize,
    tries: usize,
}

impl Share {
    fn count(&mut self, hit: bool) {
        self.hits += usize::from(hit);
        self.tries += 1;
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1}% ({}/{})", 100.0 * self.hits as f64 / self.tries as f64, self.hits, self.tries)
    }
}

#[derive(Default)]
struct Score {
    recall: Share,
    precision: Share,
}

impl Score {
    /// With the `allowance`, a chokepoint of theirs inside a corridor of ours matches that corridor's mouths.
    fn add(&mut self, analysis: &Analysis, theirs: &[ReferenceChokepoint], allowance: bool) {
        let is_corridor =
            |id: &PlaceId| analysis.place(*id).is_some_and(|place| place.kind == PlaceKind::Corridor);
        let matches = |ours: &fieldcraft_terrain::Chokepoint, theirs: &ReferenceChokepoint| {
            let corridor = analysis.place_at(theirs.centre.cell()).filter(is_corridor);
            ours.centre.centre().distance(theirs.centre) <= CHOKEPOINT_TOLERANCE
                || (allowance && corridor.is_some_and(|id| ours.places.contains(&id)))
        };
        for theirs in theirs.iter().filter(|theirs| theirs.width <= NARROW) {
            self.recall.count(analysis.chokepoints().iter().any(|ours| matches(ours, theirs)));
        }
        // BWEM measures from wall to wall, over any specks between.
        let span = |[a, b]: [Cell; 2]| a.centre().distance(b.centre()) - 1.0;
        for ours in analysis.chokepoints().iter().filter(|ours| span(ours.ends) <= NARROW) {
            self.precision.count(theirs.iter().any(|theirs| matches(ours, theirs)));
        }
    }
}

pub fn bwem() {
    for (family, maps) in [("sc1", sc1()), ("broodwar", broodwar())] {
        let (mut allowed, mut strict) = (Score::default(), Score::default());
        for map in maps {
            let analysis = analyze(&map.passable);
            let mut theirs = reference(&format!("{family}/{}.json", map.name)).chokepoints;
            theirs.retain(|chokepoint| !chokepoint.pseudo);
            allowed.add(&analysis, &theirs, true);
            strict.add(&analysis, &theirs, false);
        }
        println!("{family:9} recall {}, precision {}", allowed.recall, allowed.precision);
        println!("{:9} recall {}, precision {} without the allowance", "", strict.recall, strict.precision);
    }
}

/// The number of pairs within `tolerance`, made one to one and nearest first.
fn pairs(these: &[Point], those: &[Point], tolerance: f64) -> usize {
    let all =
        (0..these.len()).flat_map(|a| (0..those.len()).map(move |b| (these[a].distance(those[b]), a, b)));
    let mut near: Vec<_> = all.filter(|&(distance, ..)| distance <= tolerance).collect();
    near.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut made: Vec<(usize, usize)> = Vec::new();
    for (_, a, b) in near {
        if made.iter().all(|pair| pair.0 != a && pair.1 != b) {
            made.push((a, b));
        }
    }
    made.len()
}

pub fn mirror() {
    let maps = sc1();
    println!("left to right, F1 {:.3}", f1_under(&maps, |cell, size| Cell::new(size.x - 1 - cell.x, cell.y)));
    println!("top to bottom, F1 {:.3}", f1_under(&maps, |cell, size| Cell::new(cell.x, size.y - 1 - cell.y)));
    let square: Vec<Sample> =
        maps.into_iter().filter(|map| map.passable.width() == map.passable.height()).collect();
    println!(
        "in the diagonal (square maps), F1 {:.3}",
        f1_under(&square, |cell, _| Cell::new(cell.y, cell.x))
    );
}

fn f1_under(maps: &[Sample], mirror: fn(Cell, Cell) -> Cell) -> f64 {
    let (mut paired, mut found) = (0, 0);
    for Sample { passable, .. } in maps {
        let mirror = |cell: Cell| mirror(cell, Cell::new(passable.width() as i32, passable.height() as i32));
        let mirrored = Grid::from_fn(passable.width(), passable.height(), |cell| passable[mirror(cell)]);
        let plain: Vec<Point> =
            analyze(passable).chokepoints().iter().map(|found| found.centre.centre()).collect();
        let back: Vec<Point> =
            analyze(&mirrored).chokepoints().iter().map(|found| mirror(found.centre).centre()).collect();
        paired += 2 * pairs(&plain, &back, MIRROR_TOLERANCE);
        found += plain.len() + back.len();
    }
    paired as f64 / found as f64
}

fn with_objects(path: &Path) -> Analysis {
    let mut options = ReadOptions::default();
    options.heights = Some(path.with_file_name("height.png"));
    options.buildable = Some(path.with_file_name("buildable.png"));
    options.objects = Some(path.with_file_name("objects.json"));
    let map = read_map(path, &options).expect("a readable map").map;
    Analysis::new(map, &Profile::default(), &Settings::default()).expect("a valid map")
}

/// Chokepoints with and without the resources and blockers that stand on each map.
pub fn objects() {
    let (mut bare, mut full, mut score) = (0, 0, Score::default());
    let mut blocking = 0;
    for Sample { name, path, passable } in broodwar() {
        let analysis = with_objects(&path);
        bare += analyze(&passable).chokepoints().len();
        full += analysis.chokepoints().len();
        blocking += analysis.blocked_passages().len();
        let mut theirs = reference(&format!("broodwar/{name}.full.json")).chokepoints;
        theirs.retain(|chokepoint| !chokepoint.pseudo);
        score.add(&analysis, &theirs, true);
    }
    println!("{bare} chokepoints on the bare terrain, {full} and {blocking} blocked passages with objects");
    println!("with objects, recall {}, precision {}", score.recall, score.precision);
}

pub fn bases() {
    let (mut found, mut extra) = (Share::default(), 0);
    for Sample { name, path, .. } in broodwar() {
        let analysis = with_objects(&path);
        let (ours, seconds): (Vec<Point>, _) =
            support::timed(|| analysis.bases().iter().map(|base| base.centre).collect());
        let reference = reference(&format!("broodwar/{name}.full.json"));
        let theirs: Vec<Point> = reference.bases.iter().map(|base| base.centre).collect();
        let paired = pairs(&ours, &theirs, BASE_TOLERANCE);
        println!(
            "{name:16} {paired} of {}, {} extra, {:.1} ms",
            theirs.len(),
            ours.len() - paired,
            seconds * 1e3
        );
        (found.hits, found.tries) = (found.hits + paired, found.tries + theirs.len());
        extra += ours.len() - paired;
    }
    println!("found {found}, extra {}", Share { hits: extra, ..found });
}
