use std::io::Write;

use fieldcraft_harness::matches::MatchError;
use fieldcraft_harness::players::PlayerSpec;
use fieldcraft_harness::tournament::{GameRecord, Job, Log, Standings, Tournament, play_all};

use crate::games::{mutated, players, skirmish};

fn records(tournament: &Tournament, threads: usize) -> Vec<GameRecord> {
    let mut records = Vec::new();
    play_all(tournament.jobs(), threads.try_into().unwrap(), |_, record| -> Result<(), MatchError> {
        records.push(record);
        Ok(())
    })
    .unwrap();
    records
}

#[test]
fn each_pair_plays_each_seed_from_both_sides() {
    let mut tournament = Tournament::new(skirmish(5), players(&["rush", "kite", "idle"]), 2);
    assert_eq!(tournament.jobs().len(), 12);
    tournament.gauntlet = true;
    let jobs: Vec<_> =
        tournament.jobs().map(|job| (job.setup.seed, job.entrants[0], job.entrants[1])).collect();
    assert_eq!(
        jobs,
        [(5, 0, 1), (5, 1, 0), (5, 0, 2), (5, 2, 0), (6, 0, 1), (6, 1, 0), (6, 0, 2), (6, 2, 0)]
    );
}

#[test]
fn standings_are_the_same_on_any_threads_and_through_json() {
    let tournament = Tournament::new(skirmish(1), players(&["rush", "kite"]), 3);
    let sent = |job: Job| {
        serde_json::from_str::<Job>(&serde_json::to_string(&job).unwrap()).unwrap().play().unwrap()
    };
    let elsewhere: Vec<GameRecord> = tournament.jobs().map(sent).collect();
    assert_eq!(Standings::of(&records(&tournament, 3)), Standings::of(&elsewhere));
}

#[test]
fn the_interval_is_wilsons() {
    let mut record =
        Tournament::new(skirmish(1), players(&["idle", "idle"]), 1).jobs().next().unwrap().play().unwrap();
    let records: Vec<GameRecord> = (0..263)
        .map(|game| {
            record.result.winner = (game < 200).then_some(fieldcraft_game::TeamId(usize::from(game >= 81)));
            record.clone()
        })
        .collect();
    let tally = Standings::of(&records).pairings.remove(0).tally;
    assert_eq!((tally.wins, tally.losses, tally.draws), (81, 119, 63));
    assert_eq!(tally.interval.map(|bound| (bound * 1e4).round()), [2553.0, 3662.0]);
}

#[test]
fn a_log_keeps_finished_games_across_a_torn_write() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("results.jsonl");
    let jobs: Vec<Job> = Tournament::new(skirmish(1), players(&["rush", "idle"]), 2).jobs().collect();
    let played: Vec<GameRecord> = jobs[..2].iter().map(|job| job.play().unwrap()).collect();
    Log::open(&path).unwrap().add(&jobs[0], &played[0]).unwrap();
    write!(std::fs::File::options().append(true).open(&path).unwrap(), "{{\"job\":\"12").unwrap();
    Log::open(&path).unwrap().add(&jobs[1], &played[1]).unwrap();
    let log = Log::open(&path).unwrap();
    assert_eq!(jobs.iter().filter_map(|job| log.find(job)).collect::<Vec<_>>(), played);

    let text = std::fs::read_to_string(&path).unwrap();
    for seed in 0..100 {
        std::fs::write(&path, mutated(&text, seed)).unwrap();
        let found: Vec<_> =
            Log::open(&path).iter().flat_map(|log| jobs.iter().filter_map(|job| log.find(job))).collect();
        assert!(Standings::of(&found).players.len() <= 2);
    }
}

#[test]
fn a_log_leaves_another_file_alone() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "my notes").unwrap();
    assert!(Log::open(file.path()).is_err());
    assert_eq!(std::fs::read_to_string(&file).unwrap(), "my notes");
    std::fs::write(&file, r#"{"format":"fieldcraft-results","version":2}"#).unwrap();
    assert!(Log::open(file.path()).unwrap_err().to_string().contains("has version 2"));
    std::fs::write(&file, r#"{"version": 1.0, "format": "fieldcraft-results"}"#).unwrap();
    assert!(Log::open(file.path()).unwrap().is_empty());
}

#[test]
fn the_version_1_sample_opens_as_windows_would_save_it() {
    let sample = include_str!("../samples/version-1.jsonl");
    let job = Tournament::new(skirmish(1), players(&["rush", "idle"]), 1).job(0).unwrap();
    let file = tempfile::NamedTempFile::new().unwrap();
    Log::open(file.path()).unwrap().add(&job, &job.play().unwrap()).unwrap();
    // A fingerprint changes with each build, so the sample's first game is given this job's.
    let fingerprint = |text: &str| text.split_once(r#""job":""#).unwrap().1[..40].to_owned();
    let text = sample.replace(&fingerprint(sample), &fingerprint(&std::fs::read_to_string(&file).unwrap()));
    std::fs::write(&file, format!("\u{feff}{}", text.replace('\n', " \r\n\r\n"))).unwrap();
    let result = Log::open(file.path()).unwrap().find(&job).unwrap().result;
    assert_eq!((result.scores[0], result.conquest), (70, true));
}

#[test]
fn a_game_is_reused_only_by_the_same_build_and_code_and_no_line_is_lost() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let job = |code| {
        let entrants = vec![PlayerSpec::external("mine").with_code(code), players(&["rush"]).remove(0)];
        Tournament::new(skirmish(1), entrants, 1).job(0).unwrap()
    };
    let record = job("").play().unwrap();
    let authors = [("old build", "old code"), ("new build", "old code"), ("new build", "new code")];
    for (build, code) in authors {
        let mut log = Log::open_for(file.path(), build).unwrap();
        assert_eq!(log.find(&job(code)), None);
        log.add(&job(code), &record).unwrap();
    }
    for (build, code) in authors {
        assert_eq!(Log::open_for(file.path(), build).unwrap().find(&job(code)).as_ref(), Some(&record));
    }
}
