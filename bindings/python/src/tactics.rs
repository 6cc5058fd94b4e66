//! A commander's questions about the ground.

use fieldcraft::formats::pictures;
use fieldcraft::tactics::{self, Arms, BriefOptions, CityRules, Force, Orders, WallRules};
use fieldcraft::terrain::ChokepointId;
use fieldcraft::{Battlefield, Point};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::convert::{Answer, Fault, Picture, Result, answer, each_told, grid, mask, parse, told};
use crate::field::Field;

#[pyclass(frozen)]
pub struct Tactics(Py<Field>);

/// The fields of Python's `Force`. Those that it leaves out follow from the others and from the map's profile.
#[derive(FromPyObject)]
struct Troops {
    units: u32,
    speed: f64,
    spacing: f64,
    radius: Option<f64>,
    frontage: Option<f64>,
    range: f64,
    sight: Option<f64>,
}

impl Troops {
    fn force(&self, field: &Battlefield) -> Force {
        let mut force = field.ground().force(self.units, self.speed, self.spacing);
        force.radius = self.radius.unwrap_or(force.radius);
        force.frontage = self.frontage.unwrap_or(force.frontage);
        force
    }

    fn arms(&self) -> Arms {
        self.sight.map_or(Arms::of_range(self.range), |sight| Arms::new(self.range, sight))
    }
}

fn points(points: Vec<[f64; 2]>) -> Vec<Point> {
    points.into_iter().map(Point::from).collect()
}

fn brief(
    field: &Battlefield,
    [from, to]: [[f64; 2]; 2],
    troops: &Troops,
    options: &str,
) -> Result<tactics::Brief> {
    let options: BriefOptions = parse("brief", options)?;
    Ok(tactics::brief(
        &field.ground(),
        from.into(),
        to.into(),
        &troops.force(field),
        troops.arms(),
        &options,
    )?)
}

#[pymethods]
impl Tactics {
    #[new]
    fn new(field: Py<Field>) -> Self {
        Self(field)
    }

    /// The units, range, speed and spacing of the usual force, and the radius that a wall stops.
    #[staticmethod]
    fn defaults() -> (u32, f64, f64, f64, f64) {
        let force = Force::default();
        (force.units, Arms::default().range, force.speed, force.spacing, force.radius)
    }

    fn brief<'py>(
        &self,
        py: Python<'py>,
        ends: [[f64; 2]; 2],
        troops: Troops,
        options: &str,
    ) -> PyResult<(Bound<'py, PyAny>, Picture)> {
        let (brief, scene) = self.0.get().read(py, |field| -> Result<_> {
            let brief = brief(field, ends, &troops, options)?;
            let scene = pictures::tactics::brief(&field.ground(), &brief);
            Ok((told(brief), scene))
        })?;
        Ok((answer(py, &brief)?, Picture(Box::new(scene))))
    }

    fn avenues<'py>(&self, py: Python<'py>, ends: [[f64; 2]; 2], troops: Troops, most: usize) -> Answer<'py> {
        let [from, to] = ends.map(Point::from);
        self.0.get().ask(py, |field| {
            Ok(each_told(tactics::avenues(&field.ground(), from, to, &troops.force(field), most)?))
        })
    }

    fn ambush<'py>(&self, py: Python<'py>, chokepoint: u32, enemy: [f64; 2], troops: Troops) -> Answer<'py> {
        self.0.get().ask(py, |field| {
            let (ground, force) = (field.ground(), troops.force(field));
            Ok(tactics::ambush_at(&ground, ChokepointId(chokepoint), enemy.into(), &force, troops.range)?
                .map(told))
        })
    }

    fn key_terrain<'py>(&self, py: Python<'py>, protect: [f64; 2], threats: Vec<[f64; 2]>) -> Answer<'py> {
        self.0.get().ask(py, |field| {
            Ok(told(tactics::key_terrain(&field.ground(), protect.into(), &points(threats))?))
        })
    }

    fn expansions<'py>(&self, py: Python<'py>, from: [f64; 2]) -> Answer<'py> {
        self.0.get().ask(py, |field| Ok(each_told(tactics::expansions(&field.ground(), from.into())?)))
    }

    fn wall_off<'py>(&self, py: Python<'py>, chokepoint: u32, rules: &str) -> Answer<'py> {
        self.0.get().ask(py, |field| {
            let rules: WallRules = parse("wall_off", rules)?;
            Ok(told(tactics::wall_off(&field.ground(), ChokepointId(chokepoint), &rules)?))
        })
    }

    fn site_cities<'py>(
        &self,
        py: Python<'py>,
        yields: (usize, usize, PyBackedBytes),
        count: usize,
        radius: f64,
    ) -> Answer<'py> {
        self.0.get().ask(py, |field| {
            let yields = grid((yields.0, yields.1, &yields.2), f32::from_ne_bytes)?;
            Ok(each_told(tactics::site_cities(&field.ground(), &yields, &CityRules::new(count, radius))?))
        })
    }

    fn lay_roads<'py>(&self, py: Python<'py>, cities: Vec<[f64; 2]>) -> Answer<'py> {
        self.0.get().ask(py, |field| Ok(each_told(tactics::lay_roads(&field.ground(), &points(cities))?)))
    }

    fn next_lookout<'py>(
        &self,
        py: Python<'py>,
        explored: (usize, usize, PyBackedBytes),
        from: [f64; 2],
        sight: f64,
    ) -> Answer<'py> {
        self.0.get().ask(py, |field| {
            let explored = mask((explored.0, explored.1, &explored.2))?;
            Ok(tactics::next_lookout(field.analysis().passable(), &explored, from.into(), sight)?.map(told))
        })
    }

    fn coach<'py>(
        &self,
        py: Python<'py>,
        orders: &str,
        references: Vec<String>,
        troops: Troops,
    ) -> Answer<'py> {
        self.0.get().ask(py, |field| {
            let read = |(index, text): (usize, &String)| {
                Orders::from_toml(text).map_err(|error| Fault(format!("reference {index}: {error}")))
            };
            let references = references.iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;
            let orders = Orders::from_toml(orders)?;
            Ok(told(tactics::coach(
                &field.ground(),
                &orders,
                &references,
                &troops.force(field),
                troops.arms(),
            )?))
        })
    }
}
