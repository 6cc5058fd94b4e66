//! One open page's work, and its history.
//!
//! Invariant: except during a stroke, the analysis is the one that `fieldcraft analyze` makes of the project.

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;

use anyhow::{Context, bail};
use fieldcraft::Battlefield;
use fieldcraft::formats::{LoadedMap, Project, Report, movingai, pictures};
use fieldcraft::terrain::{Analysis, Edit, Map, Profile, Settings, Shape};
use serde_json::json;

use crate::planes::{self, Sampler};
use crate::sent::Sent;
use crate::sketch::Sketch;
use crate::stroke::Stroke;

/// Undo goes back at most this many steps, and holds at most this many cells.
const MOST_UNDO_STEPS: usize = 200;
const MOST_UNDO_CELLS: usize = 1 << 26;

pub struct Table {
    source: Arc<Source>,
    /// With a scale only if one was given.
    pub settings: Settings,
    sketch: Sketch,
    pub field: Battlefield,
    past: VecDeque<Step>,
    future: Vec<Step>,
    /// Whether the shelf has all that differs from what was served.
    pub is_kept: bool,
    /// Whether what the shelf has is the work on another map.
    pub replaces_kept: bool,
    /// Whether the page is yet to be told that another map is open.
    is_reopened: bool,
}

/// What was opened.
struct Source {
    loaded: LoadedMap,
    picture: Option<Vec<u8>>,
}

struct Step {
    source: Arc<Source>,
    map: Map,
    profile: Profile,
    settings: Settings,
    sketch: Sketch,
}

impl Table {
    pub fn new(mut loaded: LoadedMap, analysis: Analysis) -> anyhow::Result<Self> {
        let project = loaded.project.take().unwrap_or_default();
        let mut settings = analysis.settings();
        if settings.measured_on.take().is_some() {
            settings.scale = None;
        }
        Ok(Self {
            source: Arc::new(Source { loaded, picture: project.picture }),
            settings,
            sketch: Sketch::read(&project.sketch)?,
            field: Battlefield::new(analysis),
            past: VecDeque::new(),
            future: Vec::new(),
            is_kept: true,
            replaces_kept: false,
            is_reopened: false,
        })
    }

    pub fn analysis(&self) -> &Analysis {
        self.field.analysis()
    }

    pub fn picture(&self) -> &[u8] {
        self.source.picture.as_deref().unwrap_or_default()
    }

    /// Opens `loaded` over `picture`. Unless it is a project, the profile and the method stay.
    pub fn open(&mut self, mut loaded: LoadedMap, picture: Option<Vec<u8>>) -> anyhow::Result<()> {
        let project = loaded.project.take().unwrap_or_else(|| {
            let mut project = Project::default();
            (project.profile, project.settings.method) =
                (self.analysis().profile().clone(), self.settings.method);
            project
        });
        let Project { profile, settings, .. } = project;
        let (map, sketch) = (loaded.map.clone(), Sketch::read(&project.sketch)?);
        let source = Arc::new(Source { loaded, picture: project.picture.or(picture) });
        self.change_to(Step { source, map, profile, settings, sketch })
    }

    pub fn reanalyse(&mut self, profile: Profile, settings: Settings) -> anyhow::Result<()> {
        self.change_to(Step { profile, settings, ..self.step() })
    }

    pub fn set_sketch(&mut self, sketch: Sketch) {
        self.is_kept &= sketch == self.sketch;
        self.sketch = sketch;
    }

    /// The map and its analysis, or what has changed of them `since` a revision that was `sent`.
    pub fn describe(&mut self, sent: &mut Sent, since: Option<u64>) -> Vec<u8> {
        let LoadedMap { name, starts, notes, .. } = &self.source.loaded;
        let extra = json!({
            "name": name, "starts": starts, "notes": notes, "undo": self.past.len(), "redo": self.future.len(),
            "scale": self.settings.scale, "reopened": mem::take(&mut self.is_reopened),
            "sketch": since.is_none().then_some(&self.sketch), "has_picture": self.source.picture.is_some(),
        });
        let (facts, planes) = planes::terrain(self.analysis(), extra);
        sent.pack(facts, planes, Sampler::of(self.analysis().map()), since)
    }

    /// Slow ground goes only where there is ground.
    pub fn paint(&mut self, stroke: &Stroke) -> anyhow::Result<()> {
        let (map, profile) = (self.analysis().map(), self.analysis().profile());
        let is_shut = |kind: &str| {
            pictures::looks_impassable(kind) || profile.ground(kind).is_ok_and(|it| it.speed == 0.0)
        };
        let mut cells = stroke.cells(map.bounds())?;
        if stroke.kind != "ground" && !pictures::looks_impassable(&stroke.kind) {
            let spared: Vec<bool> =
                map.kind_names().iter().map(|kind| is_shut(kind) && *kind != stroke.kind).collect();
            cells.retain(|&cell| map.kinds().get(cell).is_some_and(|&kind| !spared[usize::from(kind)]));
        }
        let before = (!stroke.continues).then(|| self.step());
        self.field.edit(&Edit::Paint(Shape::Cells(cells), stroke.kind.clone()))?;
        self.is_kept = false;
        before.into_iter().for_each(|step| self.remember(step));
        Ok(())
    }

    /// Ends a stroke. Edits keep the old scale and ids, which a fresh analysis would not.
    pub fn settle(&mut self) -> anyhow::Result<()> {
        self.restore(self.step()).map(drop)
    }

    pub fn undo(&mut self) -> anyhow::Result<()> {
        let step = self.past.pop_back().context("there is nothing to undo")?;
        self.restore(step).map(|left| self.future.push(left))
    }

    pub fn redo(&mut self) -> anyhow::Result<()> {
        let step = self.future.pop().context("there is nothing to redo")?;
        self.restore(step).map(|left| self.past.push_back(left))
    }

    fn step(&self) -> Step {
        Step {
            source: Arc::clone(&self.source),
            map: self.analysis().map().clone(),
            profile: self.analysis().profile().clone(),
            settings: self.settings,
            sketch: self.sketch.clone(),
        }
    }

    fn change_to(&mut self, step: Step) -> anyhow::Result<()> {
        self.restore(step).map(|left| self.remember(left))
    }

    fn remember(&mut self, step: Step) {
        self.future.clear();
        self.past.push_back(step);
        let cells = |past: &VecDeque<Step>| past.iter().map(|it| it.map.bounds().area()).sum::<usize>();
        while self.past.len() > MOST_UNDO_STEPS || self.past.len() > 1 && cells(&self.past) > MOST_UNDO_CELLS
        {
            self.past.pop_front();
        }
    }

    /// Goes to `step`, and gives the one that it leaves. On one map the sketch has a history of its own, in the page.
    fn restore(&mut self, step: Step) -> anyhow::Result<Step> {
        let analysis = Analysis::new(step.map, &step.profile, &step.settings)?;
        let left = self.step();
        if !Arc::ptr_eq(&step.source, &self.source) {
            (self.source, self.sketch) = (step.source, step.sketch);
            (self.is_reopened, self.replaces_kept) = (true, true);
        }
        (self.field, self.settings, self.is_kept) = (Battlefield::new(analysis), step.settings, false);
        Ok(left)
    }

    /// All the work, as a project's file.
    pub fn project(&self) -> Vec<u8> {
        let (mut loaded, mut project) = (self.source.loaded.clone(), Project::default());
        loaded.map = self.analysis().map().clone();
        (project.profile, project.settings) = (self.analysis().profile().clone(), self.settings);
        (project.picture, project.sketch) = (self.source.picture.clone(), json!(self.sketch));
        project.to_bytes(&loaded)
    }

    pub fn export(&self, extension: &str) -> anyhow::Result<Vec<u8>> {
        let LoadedMap { name, frame, tiling, .. } = &self.source.loaded;
        let report = Report::new(self.analysis()).in_frame(*frame).with_tiling(*tiling);
        let picture = || {
            let mut scene = pictures::places(self.analysis());
            scene.title(name);
            scene
        };
        Ok(match extension {
            Project::EXTENSION => self.project(),
            "png" => picture().to_png(),
            "svg" => picture().to_svg().into_bytes(),
            "json" => serde_json::to_vec(&report.with_outlines(true))?,
            "geojson" => report.to_geojson().into_bytes(),
            "map" => movingai::write_kinds(self.analysis().map()).into_bytes(),
            other => bail!("there is no export format {other:?}"),
        })
    }

    /// What the map has that a Moving AI map cannot hold.
    pub fn lost_to_moving_ai(&self) -> Vec<&str> {
        let map = self.analysis().map();
        let kinds = (0..=u8::MAX).zip(map.kind_names()).filter(|(kind, name)| {
            !movingai::KINDS.contains(&name.as_str()) && map.kinds().values().contains(kind)
        });
        let layers = [(map.heights().is_some(), "heights"), (map.objects().next().is_some(), "objects")];
        let layers = layers.into_iter().filter_map(|(is_there, name)| is_there.then_some(name));
        kinds.map(|(_, name)| name.as_str()).chain(layers).collect()
    }
}
