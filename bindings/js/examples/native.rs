//! Does a job with the native library, for the packages to be compared with: `native JOB.json ROUNDS`.
//!
//! It prints the answers, and the least seconds that each part took. `test/job.js` writes the job.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use fieldcraft::command::{Doctrine, Opening, review};
use fieldcraft::game::{Observation, Start};
use fieldcraft::opponent::Opponent;
use fieldcraft::tactics::{Arms, BriefOptions, Force, brief};
use fieldcraft::terrain::{Edit, analyze};
use fieldcraft::{Battlefield, Grid, Point};
use serde::Deserialize;
use serde_json::json;

#[derive(Deserialize)]
struct Job {
    map: Grid<u8>,
    ends: Vec<[Point; 2]>,
    edits: Vec<Edit>,
    start: Start,
    observations: Vec<Observation>,
}

fn least_seconds<Input>(rounds: usize, prepare: impl Fn() -> Input, work: impl Fn(Input)) -> Option<f64> {
    let round = |_| {
        let (input, began) = (prepare(), Instant::now());
        work(input);
        began.elapsed().as_secs_f64()
    };
    (0..rounds).map(round).reduce(f64::min)
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, path, rounds] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: native JOB ROUNDS".into());
    };
    let (job, rounds): (Job, usize) = (serde_json::from_slice(&std::fs::read(path)?)?, rounds.parse()?);
    let passable = job.map.map(|&cell| cell != 0);
    let routes = |field: &Battlefield| -> Vec<_> {
        let route = |&[from, to]: &[Point; 2]| field.router().route(from, to).ok()?;
        job.ends.iter().map(route).map(|route| route.map(|route| (route.length, route.points))).collect()
    };
    let play = |(opponent, observations): (&mut Opponent, Vec<Observation>)| -> Vec<_> {
        observations.into_iter().map(|observation| opponent.decide(observation).ok()).collect()
    };
    let seated = || Opponent::new(&Doctrine::default(), job.start.clone()).expect("a sound start");

    let mut field = Battlefield::new(analyze(&passable));
    let (places, before) = (field.analysis().places().to_vec(), routes(&field));
    let seconds = json!({
        "analysis": least_seconds(rounds, || (), |()| drop(black_box(analyze(&passable)))),
        "routes": least_seconds(rounds, || (), |()| drop(black_box(routes(&field)))),
        "ticks": least_seconds(rounds, || (seated(), job.observations.clone()), |(mut it, seen)| drop(play((&mut it, seen)))),
    });
    let ([from, to], usual) = (job.ends[0], Force::default());
    let force = field.ground().force(usual.units, usual.speed, usual.spacing);
    let briefing = brief(&field.ground(), from, to, &force, Arms::default(), &BriefOptions::default())?;
    let changes: Vec<_> = job.edits.iter().map(|edit| field.edit(edit)).collect::<Result<_, _>>()?;
    let mut opponent = seated();
    opponent.record();
    let answers = json!({
        "places": places,
        "routes": before,
        "brief": briefing,
        "changes": changes,
        "chokepoints_after": field.analysis().chokepoints(),
        "routes_after": routes(&field),
        "orders": play((&mut opponent, job.observations.clone())),
        "replay": opponent.replay(None)?.to_bytes(),
        "save": opponent.save(),
        "review": review(&job.start.rules, &Opening::default())?,
    });
    println!("{}", json!({"answers": answers, "seconds": seconds}));
    Ok(())
}
