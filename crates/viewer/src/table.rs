//! One open page's map, with its edits and their history.

use std::collections::VecDeque;

use anyhow::{Context, bail, ensure};
use fieldcraft::formats::{LoadedMap, Report, Tiling, movingai, pictures};
use fieldcraft::raster::{Frame, Rect, line_cells};
use fieldcraft::terrain::{Analysis, Edit, Map, Method, Profile, Settings, Shape};
use fieldcraft::{Battlefield, Cell, Grid, Point};
use serde::Deserialize;
use serde_json::json;

use crate::planes::{self, Sampler};
use crate::sent::Sent;

/// Undo goes back at most this many strokes, and holds at most this many cells.
const MOST_UNDO_STEPS: usize = 200;
const MOST_UNDO_CELLS: usize = 1 << 26;
const LARGEST_BRUSH: f64 = 64.0;
const MOST_STROKE_POINTS: usize = 1000;

pub struct Table {
    name: String,
    starts: Vec<Point>,
    notes: Vec<String>,
    frame: Frame,
    tiling: Option<Tiling>,
    pub field: Battlefield,
    past: VecDeque<Map>,
    future: Vec<Map>,
}

/// A stretch of one brush stroke.
#[derive(Deserialize)]
pub struct Stroke {
    points: Vec<Point>,
    /// In cells.
    radius: f64,
    kind: String,
    /// Whether it carries on from the last stretch, and so is undone with it.
    continues: bool,
    /// The revision of the terrain that the page holds.
    pub since: Option<u64>,
}

impl Table {
    pub fn new(loaded: &LoadedMap, analysis: Analysis) -> Self {
        Self {
            name: loaded.name.clone(),
            starts: loaded.starts.clone(),
            notes: loaded.notes.clone(),
            frame: loaded.frame,
            tiling: loaded.tiling,
            field: Battlefield::new(analysis),
            past: VecDeque::new(),
            future: Vec::new(),
        }
    }

    pub fn analysis(&self) -> &Analysis {
        self.field.analysis()
    }

    /// A table for `loaded`, with this one's profile and method.
    pub fn reopened(&self, loaded: &LoadedMap) -> anyhow::Result<Self> {
        let settings = settings(self.analysis().settings().method, None);
        Ok(Self::new(loaded, Analysis::new(loaded.map.clone(), self.analysis().profile(), &settings)?))
    }

    /// The map and its analysis, or what has changed of them `since` a revision that was `sent`.
    pub fn describe(&self, sent: &mut Sent, since: Option<u64>) -> Vec<u8> {
        let Self { name, starts, notes, past, future, .. } = self;
        let extra =
            json!({"name": name, "starts": starts, "notes": notes, "undo": past.len(), "redo": future.len()});
        let (facts, planes) = planes::terrain(self.analysis(), extra);
        sent.pack(facts, planes, Sampler::of(self.analysis().map()), since)
    }

    pub fn reanalyse(&mut self, profile: &Profile, method: Method) -> anyhow::Result<()> {
        self.field =
            Battlefield::new(Analysis::new(self.analysis().map().clone(), profile, &settings(method, None))?);
        Ok(())
    }

    pub fn paint(&mut self, stroke: &Stroke) -> anyhow::Result<()> {
        let shape = Shape::Cells(stroke.cells(self.analysis().map().bounds())?);
        let before = (!stroke.continues).then(|| self.analysis().map().clone());
        self.field.edit(&Edit::Paint(shape, stroke.kind.clone()))?;
        self.future.clear();
        self.past.extend(before);
        let steps = (MOST_UNDO_CELLS / self.analysis().passable().values().len()).clamp(1, MOST_UNDO_STEPS);
        self.past.drain(..self.past.len().saturating_sub(steps));
        Ok(())
    }

    pub fn undo(&mut self) -> anyhow::Result<()> {
        let map = self.past.pop_back().context("there is nothing to undo")?;
        self.future.push(self.analysis().map().clone());
        self.restore(map)
    }

    pub fn redo(&mut self) -> anyhow::Result<()> {
        let map = self.future.pop().context("there is nothing to redo")?;
        self.past.push_back(self.analysis().map().clone());
        self.restore(map)
    }

    /// Edits keep the scale, so their undoing must too.
    fn restore(&mut self, map: Map) -> anyhow::Result<()> {
        let settings = settings(self.analysis().settings().method, Some(self.analysis().scale()));
        self.field = Battlefield::new(Analysis::new(map, self.analysis().profile(), &settings)?);
        Ok(())
    }

    pub fn export(&self, extension: &str) -> anyhow::Result<Vec<u8>> {
        let report = Report::new(self.analysis()).in_frame(self.frame).with_tiling(self.tiling);
        let picture = || {
            let mut scene = pictures::places(self.analysis());
            scene.title(&self.name);
            scene
        };
        Ok(match extension {
            "png" => picture().to_png(),
            "svg" => picture().to_svg().into_bytes(),
            "json" => serde_json::to_vec(&report.with_outlines(true))?,
            "geojson" => report.to_geojson().into_bytes(),
            "map" => movingai::write(self.analysis().passable()).into_bytes(),
            other => bail!("there is no export format {other:?}"),
        })
    }
}

fn settings(method: Method, scale: Option<f64>) -> Settings {
    let mut settings = Settings::default();
    (settings.method, settings.scale) = (method, scale);
    settings
}

impl Stroke {
    fn cells(&self, bounds: Rect) -> anyhow::Result<Vec<Cell>> {
        ensure!(
            (0.0..=LARGEST_BRUSH).contains(&self.radius),
            "a brush's radius is from 0 to {LARGEST_BRUSH}"
        );
        ensure!(self.points.len() <= MOST_STROKE_POINTS, "a stroke has at most {MOST_STROKE_POINTS} points");
        let reach = self.radius as i32;
        let tip: Vec<Cell> = Rect::new(0, 0, 1, 1)
            .grown(reach)
            .cells()
            .filter(|cell| cell.centre().length() <= self.radius)
            .collect();
        // After its first dab, the brush reaches new cells only with its rim.
        let rim: Vec<Cell> =
            tip.iter().copied().filter(|cell| cell.centre().length() > self.radius - 1.5).collect();
        let within = |point: &Point| bounds.grown(1).contains(point.cell());
        ensure!(self.points.iter().all(within), "the stroke leaves the map");
        let area = Rect::around(self.points.iter().map(|point| point.cell())).grown(reach + 1);
        let mut painted = Grid::filled(area.width as usize, area.height as usize, false);
        for (index, &from) in self.points.iter().enumerate() {
            let path = line_cells(from, *self.points.get(index + 1).unwrap_or(&from), bounds.grown(reach));
            for (step, at) in path.into_iter().enumerate() {
                let dab = if step == 0 { &tip } else { &rim };
                for offset in dab {
                    painted[at.offset(offset.x - area.x, offset.y - area.y)] = true;
                }
            }
        }
        Ok(area
            .cells()
            .zip(painted.values())
            .filter_map(|(cell, &is_painted)| is_painted.then_some(cell))
            .collect())
    }
}
