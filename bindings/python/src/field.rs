//! A map behind a lock, and what is asked of its terrain.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{PoisonError, RwLock};

use fieldcraft::formats::{Disk, Files, MeshSpace, ReadOptions, Report, pictures, read_map, read_mesh};
use fieldcraft::raster::Frame;
use fieldcraft::terrain::{Analysis, BaseRules, Edit, Map, Method, Object, PlaceId, Profile, Settings};
use fieldcraft::{Battlefield, Cell, Point};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyByteArray;
use serde::{Deserialize, Serialize};

use crate::convert::{Answer, Array, Fault, Picture, Result, answer, bytes_of, grid, mask, parse};

#[pyclass(frozen)]
pub struct Field {
    battlefield: RwLock<Battlefield>,
    frame: Frame,
    mesh: Option<MeshSpace>,
    /// What the map's reader took from custom.
    #[pyo3(get)]
    notes: Vec<String>,
}

/// The arguments of `analyze` that are no arrays.
#[derive(Deserialize)]
struct Request {
    path: Option<PathBuf>,
    read: ReadOptions,
    kinds: Option<Vec<String>>,
    objects: Vec<Object>,
    base_rules: Option<BaseRules>,
    profile: Option<String>,
    method: Option<Method>,
    scale: Option<f64>,
}

impl Request {
    fn map_of(&self, cells: Array) -> Result<(Map, Frame)> {
        let frame = self.read.frame(cells.1, None)?;
        match &self.kinds {
            Some(names) => Ok((Map::from_kinds(grid(cells, |[kind]| kind)?, names.clone())?, frame)),
            None => Ok((Map::from_passable(&mask(cells)?), frame)),
        }
    }

    fn analyse(self, arrays: &BTreeMap<String, (usize, usize, PyBackedBytes)>) -> Result<Field> {
        let array = |name: &str| arrays.get(name).map(|(width, height, bytes)| (*width, *height, &**bytes));
        let (mut profile, mut settings): (Profile, Settings) = Default::default();
        let (mut map, frame, notes, mesh) = match array("map") {
            Some(cells) => self.map_of(cells).map(|(map, frame)| (map, frame, Vec::new(), None))?,
            None => {
                let loaded = match array("vertices").zip(array("triangles")) {
                    Some(((.., vertices), (.., triangles))) => read_mesh(
                        &triples(vertices, f64::from_ne_bytes),
                        &triples(triangles, u32::from_ne_bytes),
                        &self.read,
                    )?,
                    None => read_map(self.path.clone().unwrap_or_default(), &self.read)?,
                };
                (profile, settings) = loaded.profile_and_settings();
                (loaded.map, loaded.frame, loaded.notes, loaded.mesh)
            }
        };
        if let Some(heights) = array("heights") {
            map.set_heights(grid(heights, f32::from_ne_bytes)?)?;
        }
        if let Some(buildable) = array("buildable") {
            map.set_buildable(mask(buildable)?)?;
        }
        if let Some(unknown) = array("unknown") {
            map.set_unknown(mask(unknown)?)?;
        }
        self.base_rules.map_or(Ok(()), |rules| map.set_base_rules(rules))?;
        self.objects.iter().try_for_each(|object| map.add_object(object.clone()).map(drop))?;
        if let Some(name) = &self.profile {
            profile = Profile::built_in(name).map_or_else(|| read_profile(name), Ok)?;
        }
        (settings.method, settings.scale) =
            (self.method.unwrap_or(settings.method), self.scale.or(settings.scale));
        let analysis = Analysis::new(map, &profile, &settings)?;
        Ok(Field { battlefield: Battlefield::new(analysis).into(), frame, mesh, notes })
    }
}

fn triples<T, const SIZE: usize>(bytes: &[u8], read: fn([u8; SIZE]) -> T) -> Vec<[T; 3]> {
    bytes.as_chunks::<SIZE>().0.as_chunks::<3>().0.iter().map(|triple| triple.map(read)).collect()
}

fn read_profile(path: &str) -> Result<Profile> {
    let bytes = Disk.read(path.as_ref()).map_err(|error| {
        let names = Profile::built_in_names().collect::<Vec<_>>().join(", ");
        Fault(format!("the profile {path} is not one of {names}, and cannot be read as a file: {error}"))
    })?;
    Profile::from_toml(&crate::convert::decode(path, &bytes, None)?)
        .map_err(|error| Fault(format!("{path}: {error}")))
}

impl Field {
    fn space(&self) -> Result<&MeshSpace> {
        self.mesh.as_ref().ok_or_else(|| Fault("the map was not made from a mesh".into()))
    }

    /// The lock is taken only without the GIL, so neither waits for the other.
    pub fn read<T: Send>(&self, py: Python, work: impl FnOnce(&Battlefield) -> T + Send) -> T {
        py.detach(|| work(&self.battlefield.read().unwrap_or_else(PoisonError::into_inner)))
    }

    pub fn write<T: Send>(&self, py: Python, work: impl FnOnce(&mut Battlefield) -> T + Send) -> T {
        py.detach(|| work(&mut self.battlefield.write().unwrap_or_else(PoisonError::into_inner)))
    }

    pub fn ask<'py, T: Serialize + Send>(
        &self,
        py: Python<'py>,
        question: impl FnOnce(&Battlefield) -> Result<T> + Send,
    ) -> Answer<'py> {
        answer(py, &self.read(py, question)?)
    }
}

#[pymethods]
impl Field {
    #[new]
    fn new(
        py: Python,
        request: &str,
        arrays: BTreeMap<String, (usize, usize, PyBackedBytes)>,
    ) -> Result<Self> {
        py.detach(|| parse::<Request>("analyze", request)?.analyse(&arrays))
    }

    /// The width, height, number of components and scale.
    fn measures(&self, py: Python) -> (usize, usize, usize, f64) {
        self.read(py, |field| {
            let analysis = field.analysis();
            (analysis.width(), analysis.height(), analysis.components(), analysis.scale())
        })
    }

    fn places<'py>(&self, py: Python<'py>) -> Answer<'py> {
        self.ask(py, |field| Ok(field.analysis().places().to_vec()))
    }

    fn chokepoints<'py>(&self, py: Python<'py>) -> Answer<'py> {
        self.ask(py, |field| Ok(field.analysis().chokepoints().to_vec()))
    }

    fn ramps<'py>(&self, py: Python<'py>) -> Answer<'py> {
        self.ask(py, |field| Ok(field.analysis().ramps().to_vec()))
    }

    fn bases<'py>(&self, py: Python<'py>) -> Answer<'py> {
        self.ask(py, |field| Ok(field.analysis().bases().to_vec()))
    }

    fn blocked_passages<'py>(&self, py: Python<'py>) -> Answer<'py> {
        self.ask(py, |field| Ok(field.analysis().blocked_passages().to_vec()))
    }

    fn outline<'py>(&self, py: Python<'py>, place: u32) -> Answer<'py> {
        self.ask(py, |field| Ok(field.analysis().outline(PlaceId(place))))
    }

    fn place_at(&self, py: Python, at: [f64; 2]) -> Option<u32> {
        let cell = at.iter().all(|value| value.is_finite()).then(|| Point::from(at).cell())?;
        self.read(py, |field| field.analysis().place_at(cell)).map(|place| place.0)
    }

    fn layer<'py>(&self, py: Python<'py>, name: &str) -> Result<Bound<'py, PyByteArray>> {
        let bytes = self.read(py, |field| layer(field, name));
        Ok(PyByteArray::new(py, &bytes.ok_or_else(|| Fault(format!("there is no layer {name:?}")))?))
    }

    /// The changes, and the id that the edit gave its object if it added one.
    fn edit<'py>(&self, py: Python<'py>, edit: &str) -> Answer<'py> {
        let changed = self.write(py, |field| -> Result<_> {
            let (edit, next_id) = (parse("edit", edit)?, field.analysis().map().next_object_id());
            Ok((field.edit(&edit)?, matches!(edit, Edit::AddObject(_)).then_some(next_id)))
        });
        answer(py, &changed?)
    }

    fn to_world(&self, at: [f64; 2]) -> (f64, f64) {
        <[f64; 2]>::from(self.frame.to_world(at.into())).into()
    }

    fn to_cells(&self, at: [f64; 2]) -> (f64, f64) {
        <[f64; 2]>::from(self.frame.to_cells(at.into())).into()
    }

    fn drape(&self, py: Python, points: Vec<[f64; 2]>) -> Result<Vec<[f64; 3]>> {
        py.detach(|| Ok(self.space()?.drape(&points.into_iter().map(Point::from).collect::<Vec<_>>())))
    }

    fn footing(&self, point: [f64; 3]) -> Result<Option<(f64, f64)>> {
        Ok(self.space()?.to_cells(point).map(|at| (at.x, at.y)))
    }

    fn cell_size(&self) -> f64 {
        self.frame.length_to_world(1.0)
    }

    fn geojson(&self, py: Python) -> String {
        self.read(py, |field| {
            Report::new(field.analysis()).in_frame(self.frame).on_mesh(self.mesh.is_some()).to_geojson()
        })
    }

    fn picture(&self, py: Python) -> Picture {
        let mut scene = self.read(py, |field| pictures::places(field.analysis()));
        scene.frame(self.frame);
        Picture(Box::new(scene))
    }
}

fn layer(field: &Battlefield, name: &str) -> Option<Vec<u8>> {
    let analysis = field.analysis();
    let cells = analysis.passable().cells();
    let place = |cell: Cell| analysis.place_at(cell).map_or(-1, |place| place.0 as i32);
    Some(match name {
        "passable" => analysis.passable().values().iter().map(|&open| open.into()).collect(),
        "cells" => bytes_of(cells.map(place), i32::to_ne_bytes),
        "clearance" => bytes_of(cells.map(|cell| analysis.clearance(cell) as f32), f32::to_ne_bytes),
        "speed" => bytes_of(cells.map(|cell| analysis.speed_at(cell)), f32::to_ne_bytes),
        "seen_by" => bytes_of(field.layers().seen_by().values().iter().copied(), u16::to_ne_bytes),
        "fired_on_by" => bytes_of(field.layers().fired_on_by().values().iter().copied(), u16::to_ne_bytes),
        _ => return None,
    })
}
