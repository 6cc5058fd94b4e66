//! Time and memory.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Command, Stdio};

use fieldcraft_raster::{Cell, Grid, Rect};
use fieldcraft_terrain::{Analysis, Edit, Shape, analyze};
use peak_alloc::PeakAlloc;
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use support::{best_of, median, timed};

use crate::{Sample, sc1};

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const PASSES: usize = 15;
const EDITS_PER_MAP: usize = 100;

fn sc1_of_side(side: usize) -> Vec<Sample> {
    sc1().into_iter().filter(|map| (map.passable.width(), map.passable.height()) == (side, side)).collect()
}

/// Prints the seconds of one analysis.
pub fn analyse_once(path: &Path) {
    let map = Sample::read(path, path.to_owned());
    println!("{}", timed(|| analyze(&map.passable)).1);
}

/// The least seconds that a new process takes for its first analysis.
fn first_analysis(map: &Sample) -> f64 {
    let mut command = Command::new(std::env::current_exe().expect("this program has a path"));
    command.arg(format!("once={}", map.path.display()));
    let mut once = || String::from_utf8_lossy(&command.output().expect("it starts").stdout).trim().parse();
    (0..PASSES).map(|_| once().expect("a time")).fold(f64::INFINITY, f64::min)
}

/// Needs a `python3` with opencv-python-headless first on the path.
pub fn speed() {
    let mut python = Command::new("python3")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/opencv.py"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .expect("python3 starts");
    let mut requests = python.stdin.take().expect("a pipe");
    let mut answers = BufReader::new(python.stdout.take().expect("a pipe")).lines().map_while(Result::ok);
    println!("OpenCV {}", answers.next().expect("install opencv-python-headless"));
    let mut firsts = Vec::new();
    let (mut ours, mut theirs, mut ratios) = (Vec::new(), Vec::new(), Vec::new());
    for map in sc1_of_side(512) {
        writeln!(requests, "{}", map.path.display()).expect("python3 listens");
        let opencv: f64 = answers.next().and_then(|line| line.parse().ok()).expect("a time");
        let analysis = best_of(PASSES, || analyze(&map.passable));
        println!(
            "{:20} {:6.2} ms, OpenCV {:6.2} ms, ratio {:.2}",
            map.name,
            analysis * 1e3,
            opencv * 1e3,
            analysis / opencv
        );
        ours.push(analysis * 1e3);
        theirs.push(opencv * 1e3);
        ratios.push(analysis / opencv);
        firsts.push(first_analysis(&map) / opencv);
    }
    drop(requests);
    python.wait().expect("python3 ends");
    println!(
        "{:20} {:6.2} ms, OpenCV {:6.2} ms, ratio {:.2}",
        "median",
        median(&ours),
        median(&theirs),
        median(&ratios)
    );
    println!("a process's first analysis: ratio {:.2}", median(&firsts));
}

pub fn memory() {
    for map in sc1_of_side(1024) {
        let before = HEAP.current_usage();
        HEAP.reset_peak_usage();
        let analysis = analyze(&map.passable);
        let per_cell = |bytes: usize| (bytes - before) as f64 / (analysis.width() * analysis.height()) as f64;
        let (peak, kept) = (per_cell(HEAP.peak_usage()), per_cell(HEAP.current_usage()));
        println!("{:20} peak {peak:.1} bytes a cell, kept {kept:.1}", map.name);
    }
}

pub fn scaling() {
    let ratio = |map: &Sample| {
        let tiled = Grid::from_fn(2048, 2048, |cell| map.passable[Cell::new(cell.x % 512, cell.y % 512)]);
        best_of(3, || analyze(&tiled)) / 16.0 / best_of(PASSES, || analyze(&map.passable))
    };
    let ratios: Vec<f64> = sc1_of_side(512).iter().map(ratio).collect();
    let worst = ratios.iter().copied().fold(0.0, f64::max);
    println!("time per cell at 16 times the area: median {:.2} times, worst {worst:.2}", median(&ratios));
}

pub fn edits() {
    let maps = sc1_of_side(512);
    time_edits("block, on any ground", &maps, |_, _| true, Edit::Block);
    time_edits("block, against a wall", &maps, |analysis, cell| analysis.clearance(cell) == 1.0, Edit::Block);
    time_edits("free, in a wall's face", &maps, |analysis, cell| analysis.clearance(cell) == 1.0, Edit::Free);
}

/// Times 4x4 edits around random passable cells that suit, one after another on each map.
fn time_edits(label: &str, maps: &[Sample], suits: fn(&Analysis, Cell) -> bool, edit: fn(Shape) -> Edit) {
    let mut random = Pcg32::seed_from_u64(1);
    let (mut times, mut ratios, mut ratios_at_scale) = (Vec::new(), Vec::new(), Vec::new());
    for map in maps {
        let mut analysis = analyze(&map.passable);
        let fresh = best_of(PASSES, || analyze(&map.passable));
        let at_scale = best_of(PASSES, || {
            Analysis::new(analysis.map().clone(), analysis.profile(), &analysis.settings())
        });
        for _ in 0..EDITS_PER_MAP {
            let mut cells =
                std::iter::repeat_with(|| [(); 2].map(|()| (random.next_u32() % 512) as i32).into());
            let cell: Cell =
                cells.find(|&cell| analysis.passable()[cell] && suits(&analysis, cell)).expect("endless");
            let edit = edit(Shape::Rect(Rect::new(cell.x - 2, cell.y - 2, 4, 4)));
            let (changes, seconds) = timed(|| analysis.edit(&edit).expect("a valid edit"));
            if !changes.cells.is_empty() {
                times.push(seconds * 1e6);
                ratios.push(fresh / seconds);
                ratios_at_scale.push(at_scale / seconds);
            }
        }
    }
    println!(
        "{label:24} median {:4.0} us: {:.1} times faster than a fresh analysis, {:.1} than one given the scale",
        median(&times),
        median(&ratios),
        median(&ratios_at_scale)
    );
}
