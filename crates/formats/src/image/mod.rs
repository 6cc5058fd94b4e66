//! Reads PNG files: a map as a mask, by a colour legend or as heights, and the layers laid over a map.

mod legend;
mod pixels;

use std::collections::BTreeMap;

use fieldcraft_raster::Grid;
use fieldcraft_terrain::Map;

use crate::files::Source;
use crate::{Files, LoadedMap, MapError, ReadOptions};
use legend::Legend;
use pixels::{Colour, Pixels};

const MID_GREY: u8 = 128;

pub fn read(source: &Source, files: &dyn Files, options: &ReadOptions) -> Result<LoadedMap, MapError> {
    let ways = [options.legend.is_some(), options.as_heights, options.threshold.is_some() || options.invert];
    if ways.into_iter().filter(|&chosen| chosen).count() > 1 {
        return Err(source.fault("give only one of --legend, --as-heights and --threshold or --invert"));
    }
    let pixels = Pixels::decode(source)?;
    if let Some(path) = &options.legend {
        let legend = Legend::read(&Source::open(files, path)?.text()?)?;
        return legend.map_of(&pixels).map(LoadedMap::of).map_err(|cause| source.fault(cause));
    }
    if options.as_heights {
        let mut map = Map::from_passable(&pixels.grid(|_| true));
        set_heights(&mut map, source, &pixels, options)?;
        let mut loaded = LoadedMap::of(map);
        loaded.notes.push("only slopes block, so the profile must limit them".into());
        return Ok(loaded);
    }
    let advice = "give --legend FILE to name each colour's terrain, --threshold N to pass what is at least \
        that bright (0 to 255), or --as-heights for a height map";
    let light = light_cells(&pixels, options.threshold)
        .map_err(|cause| source.fault(format!("{cause}; {advice}")))?;
    let mut loaded = LoadedMap::of(Map::from_passable(&light.map(|&light| light != options.invert)));
    if options.png_flag().is_none() {
        loaded.notes.push("light pixels are passable; --invert makes it the dark ones".into());
    }
    Ok(loaded)
}

/// Adds the heights, buildable ground and unknown ground that `options` names.
pub fn add_images(map: &mut Map, files: &dyn Files, options: &ReadOptions) -> Result<(), MapError> {
    if let Some(path) = &options.heights {
        let source = Source::open(files, path)?;
        set_heights(map, &source, &Pixels::decode(&source)?, options)?;
    }
    type Setter = fn(&mut Map, Grid<bool>) -> Result<(), fieldcraft_terrain::TerrainError>;
    let masks: [(_, Setter); 2] =
        [(&options.buildable, Map::set_buildable), (&options.unknown, Map::set_unknown)];
    for (path, set) in masks {
        let Some(path) = path else { continue };
        let source = Source::open(files, path)?;
        let pixels = Pixels::decode(&source)?;
        let mask = if pixels.colours().all(|colour| colour == Colour::Transparent) {
            // Nothing is drawn on it, so it marks nothing.
            pixels.grid(|_| false)
        } else {
            light_cells(&pixels, None).map_err(|cause| source.fault(cause))?
        };
        set(map, mask).map_err(|error| source.fault(error))?;
    }
    Ok(())
}

fn set_heights(
    map: &mut Map,
    source: &Source,
    pixels: &Pixels,
    options: &ReadOptions,
) -> Result<(), MapError> {
    let scale = options.height_scale.unwrap_or(1.0);
    if !(scale.is_finite() && scale > 0.0) {
        return Err(source.fault(format_args!("the height scale must be above 0, not {scale}")));
    }
    let levels = pixels.grey_levels().map_err(|cause| source.fault(cause))?;
    map.set_heights(levels.map(|&level| (f64::from(level) * scale) as f32))
        .map_err(|error| source.fault(error))
}

/// Where the image is light. Without a `threshold` it must be a plain mask: at most two shades of grey.
fn light_cells(pixels: &Pixels, threshold: Option<u8>) -> Result<Grid<bool>, String> {
    if let Some(threshold) = threshold {
        return Ok(at_least(pixels, threshold));
    }
    let mut shades: Vec<Colour> = Vec::new();
    for colour in pixels.colours() {
        if !shades.contains(&colour) {
            if shades.len() == 2 || !colour.is_grey() {
                return Err(format!("this is no black and white mask: it has {}", census(pixels)));
            }
            shades.push(colour);
        }
    }
    Ok(match shades[..] {
        [one @ Colour::Rgb(_), other @ Colour::Rgb(_)] => pixels.grid(|colour| colour == one.max(other)),
        _ => at_least(pixels, MID_GREY),
    })
}

/// Where the image is as bright as `threshold`. Transparent is the background, so the opposite of most of the ink.
fn at_least(pixels: &Pixels, threshold: u8) -> Grid<bool> {
    let is_light = |colour: Colour| Some(colour.brightness()? >= threshold);
    let lead_of_light: i64 =
        pixels.colours().filter_map(is_light).map(|light| if light { 1 } else { -1 }).sum();
    pixels.grid(|colour| is_light(colour).unwrap_or(lead_of_light <= 0))
}

/// The commonest colours in a sample of the image, in words.
fn census(pixels: &Pixels) -> String {
    const SAMPLES: usize = 1 << 18;
    const LISTED: usize = 8;
    let mut counts: BTreeMap<Colour, usize> = BTreeMap::new();
    for colour in pixels.colours().step_by((pixels.count() / SAMPLES) | 1) {
        *counts.entry(colour).or_default() += 1;
    }
    let total: usize = counts.values().sum();
    let mut counts: Vec<_> = counts.into_iter().collect();
    counts.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let share =
        |&(colour, count): &(Colour, usize)| format!("{colour} ({}%)", (100 * count + total / 2) / total);
    let listed: Vec<_> = counts.iter().take(LISTED).map(share).collect();
    listed.join(", ") + if counts.len() > LISTED { " and more" } else { "" }
}
