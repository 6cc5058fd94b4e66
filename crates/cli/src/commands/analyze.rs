//! `fieldcraft analyze`

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::bail;
use fieldcraft::formats::{LoadedMap, Report, pictures};
use fieldcraft::terrain::{Analysis, PlaceKind};
use serde::Serialize;

use crate::map_args::{self, MapArgs};
use crate::{Exit, output};

const EXAMPLES: &str = "Examples:
  fieldcraft analyze highlands --output highlands.png
  fieldcraft analyze river --profile wheeled --json
  fieldcraft analyze level.tmx --layer Cliffs --cell-size 32 --output places.geojson";
const NARROWEST_LISTED: usize = 5;

/// Find a map's regions, corridors, chokepoints and base sites
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Add each cell's place id to the JSON
    #[arg(long)]
    cells: bool,
    /// Add each place's outline to the JSON
    #[arg(long)]
    outlines: bool,
    /// Say how long the analysis took
    #[arg(long)]
    timings: bool,
    /// Write .svg, .png, .geojson or .json, by extension (may be repeated)
    #[arg(long, short, value_name = "FILE")]
    output: Vec<PathBuf>,
    #[command(flatten)]
    map: MapArgs,
}

#[derive(Serialize)]
struct Timed<'a> {
    #[serde(flatten)]
    report: Report<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    timings_ms: Option<Timings>,
}

#[derive(Serialize)]
struct Timings {
    analysis: f64,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    args.output.iter().try_for_each(|path| check_name(path))?;
    let loaded = args.map.load()?;
    let (map, profile) = (loaded.map.clone(), args.map.flags.profile(&loaded)?);
    args.output.iter().try_for_each(|path| output::check(path))?;

    let began = Instant::now();
    let analysis = Analysis::new(map, &profile, &args.map.flags.settings(&loaded))?;
    let timings_ms = args.timings.then(|| Timings { analysis: began.elapsed().as_secs_f64() * 1e3 });

    let report =
        Report::new(&analysis).in_frame(loaded.frame).with_tiling(loaded.tiling).on_mesh(loaded.is_mesh());
    let result = Timed { report: report.with_cells(args.cells).with_outlines(args.outlines), timings_ms };
    for path in &args.output {
        match map_args::extension(path).as_str() {
            "json" => output::write_file(path, &serde_json::to_vec(&result)?)?,
            "geojson" => output::write_file(path, report.to_geojson().as_bytes())?,
            _ => {
                let mut scene = pictures::places(&analysis);
                scene.title(&loaded.name);
                scene.frame(loaded.frame);
                map_args::write_picture(path, &scene)?;
            }
        }
    }
    if args.json {
        output::print_json(&result)?;
    } else {
        let mut lines = summary(&loaded, &analysis);
        lines.extend(result.timings_ms.map(|timings| format!("Analysed in {:.2} ms.", timings.analysis)));
        lines.extend(args.output.iter().map(|path| format!("Wrote {}.", path.display())));
        output::print(lines.join("\n"))?;
    }
    Ok(Exit::Done)
}

fn check_name(path: &Path) -> anyhow::Result<()> {
    if !["svg", "png", "geojson", "json"].contains(&map_args::extension(path).as_str()) {
        bail!("{}: the output's name must end in .svg, .png, .geojson or .json", path.display());
    }
    Ok(())
}

fn summary(loaded: &LoadedMap, analysis: &Analysis) -> Vec<String> {
    let (width, height, places) = (analysis.width(), analysis.height(), analysis.places());
    let passable =
        100.0 * places.iter().map(|place| place.area).sum::<usize>() as f64 / (width * height) as f64;
    let count = |kind| places.iter().filter(|place| place.kind == kind && !place.scrap).count();
    let mut found = vec![
        counted(count(PlaceKind::Region), "region"),
        counted(count(PlaceKind::Corridor), "corridor"),
        counted(analysis.chokepoints().len(), "chokepoint"),
    ];
    let extras = [
        (analysis.ramps().len(), "ramp"),
        (analysis.bases().len(), "base site"),
        (analysis.blocked_passages().len(), "blocked passage"),
        (places.iter().filter(|place| place.scrap).count(), "isolated scrap"),
    ];
    found
        .extend(extras.into_iter().filter(|&(count, _)| count > 0).map(|(count, noun)| counted(count, noun)));
    let pieces = counted(analysis.components(), "piece");
    let mut lines = vec![
        format!("{}: {width} x {height} cells, {passable:.0}% passable, in {pieces}.", loaded.name),
        format!("{}.", found.join(", ")),
    ];
    let mut narrowest: Vec<_> = analysis.chokepoints().iter().collect();
    narrowest.sort_by(|one, other| one.width.total_cmp(&other.width));
    lines.extend(narrowest.first().map(|_| "Narrowest chokepoints:".into()));
    lines.extend(narrowest.iter().take(NARROWEST_LISTED).map(|chokepoint| {
        let (id, [one, other]) = (chokepoint.id.0, chokepoint.places);
        let centre = loaded.frame.to_world(chokepoint.centre.centre());
        let width = loaded.frame.length_to_world(chokepoint.width);
        format!("{id:>5}  {width:.1} wide at {centre}, between places {one} and {other}")
    }));
    lines
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
