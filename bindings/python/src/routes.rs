//! Routes, travel costs, links and sight.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use fieldcraft::Battlefield;
use fieldcraft::formats::pictures;
use fieldcraft::routes::sight::Enemy;
use fieldcraft::routes::{CostMap, Link, LinkId, Measures, Options, Personality, Query, Route};
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde::{Deserialize, Serialize};

use crate::convert::{Answer, Fault, Picture, Result, answer, bytes_of, parse, told};
use crate::field::Field;
use crate::influence::Influence;

#[pyclass(frozen)]
pub struct Routes(Py<Field>);

/// A radius, whether ends may move, a [`Taste`] as JSON, and influences with their weights.
type Unit = (f64, bool, String, Vec<(Py<Influence>, f64)>);

#[derive(Deserialize)]
#[serde(untagged)]
enum Taste {
    Named(String),
    Weights(BTreeMap<String, f64>),
}

fn personality(json: &str) -> Result<Personality> {
    let personality = match parse("personality", json)? {
        Taste::Weights(weights) => parse("personality", &serde_json::to_string(&weights)?)?,
        Taste::Named(name) => Personality::named(&name).ok_or_else(|| {
            let names: Vec<_> = Personality::NAMED.iter().map(|&(name, _)| name).collect();
            Fault(format!("the personality {name:?} is not one of {}", names.join(", ")))
        })?,
    };
    personality.check()?;
    Ok(personality)
}

fn options(
    field: &Battlefield,
    (radius, nearest, taste, influences): &Unit,
) -> Result<(Options, Personality)> {
    let (mut options, personality) = (Options::default().radius(*radius), personality(taste)?);
    if *nearest {
        options = options.nearest();
    }
    if let Some(costs) = field.costs() {
        options = options.costs(costs, personality);
    }
    for (influence, weight) in influences {
        options = options.influence(&influence.get().lock(), *weight);
    }
    Ok((options, personality))
}

#[derive(Serialize)]
struct Found {
    #[serde(flatten)]
    route: Route,
    #[serde(flatten)]
    measures: Measures,
}

/// About how long a batch of routes goes without looking for Ctrl-C.
const SLICE: Duration = Duration::from_millis(20);
/// The most queries of one slice for each thread, in case slow ones follow quick ones.
const MOST_PER_THREAD: usize = 256;

fn find_all(
    field: &Battlefield,
    ends: &[[[f64; 2]; 2]],
    unit: &Unit,
    threads: usize,
) -> Result<Vec<Option<Found>>> {
    let (options, personality) = options(field, unit)?;
    let query = |&[from, to]: &[[f64; 2]; 2]| Query::new(from.into(), to.into()).with(options.clone());
    let queries: Vec<Query> = ends.iter().map(query).collect();
    let found = |route: Route| {
        let mut measures = measure(field.costs(), &route, personality);
        unit.3
            .iter()
            .for_each(|(influence, weight)| measures.cost += weight * influence.get().lock().along(&route));
        Found { measures, route }
    };
    field.router().find_all(&queries, threads).into_iter().map(|route| Ok(route?.map(found))).collect()
}

#[pymethods]
impl Routes {
    #[new]
    fn new(field: Py<Field>) -> Self {
        Self(field)
    }

    /// Works a slice at a time, and lets Python handle its signals between slices.
    fn find<'py>(
        &self,
        py: Python<'py>,
        ends: Vec<[[f64; 2]; 2]>,
        unit: Unit,
        threads: usize,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let (mut answers, mut each) = (Vec::with_capacity(ends.len()), 1);
        loop {
            let (began, left) = (Instant::now(), &ends[answers.len()..]);
            let slice = &left[..left.len().min(threads.max(1).saturating_mul(each))];
            for found in self.0.get().read(py, |field| find_all(field, slice, &unit, threads))? {
                answers.push(answer(py, &found)?);
            }
            if answers.len() == ends.len() {
                return Ok(answers);
            }
            py.check_signals()?;
            each = if began.elapsed() < SLICE { 2 * each } else { each / 2 }.clamp(1, MOST_PER_THREAD);
        }
    }

    fn safest_spot<'py>(
        &self,
        py: Python<'py>,
        from: [f64; 2],
        walk: f64,
        tolerated: f64,
        unit: Unit,
    ) -> Answer<'py> {
        self.0.get().ask(py, |field| {
            Ok(field.router().safest_spot(from.into(), walk, tolerated, &options(field, &unit)?.0)?)
        })
    }

    fn itinerary<'py>(&self, py: Python<'py>, route: &str) -> Answer<'py> {
        self.0
            .get()
            .ask(py, |field| Ok(told(on_map(field, parse("route", route)?)?.itinerary(field.analysis()))))
    }

    fn is_valid(&self, py: Python, route: &str) -> Result<bool> {
        self.0.get().read(py, |field| Ok(field.router().is_valid(&parse("route", route)?)))
    }

    fn distances<'py>(
        &self,
        py: Python<'py>,
        goals: Vec<[f64; 2]>,
        unit: Unit,
    ) -> Result<Bound<'py, PyByteArray>> {
        let bytes = self.0.get().read(py, |field| -> Result<_> {
            let goals: Vec<_> = goals.into_iter().map(Into::into).collect();
            let flow = field.router().flow_field(&goals, &options(field, &unit)?.0)?;
            let costs =
                field.analysis().passable().cells().map(|cell| flow.cost(cell).unwrap_or(f64::INFINITY));
            Ok(bytes_of(costs, f64::to_ne_bytes))
        });
        Ok(PyByteArray::new(py, &bytes?))
    }

    fn add_link(&self, py: Python, from: [f64; 2], to: [f64; 2], cost: f64, two_way: bool) -> Result<u64> {
        let link = if two_way { Link::two_way } else { Link::one_way }(from.into(), to.into(), cost);
        Ok(self.0.get().write(py, |field| field.add_link(link))?.0)
    }

    fn remove_link(&self, py: Python, link: u64) -> bool {
        self.0.get().write(py, |field| field.remove_link(LinkId(link)))
    }

    fn set_enemies(&self, py: Python, enemies: &str) -> Result<()> {
        self.0.get().write(py, |field| Ok(field.set_enemies(&parse::<Vec<Enemy>>("enemies", enemies)?)?))
    }

    fn survey_view(&self, py: Python, radius: f64) {
        self.0.get().write(py, |field| field.survey_view(radius));
    }

    fn can_see(&self, py: Python, from: [f64; 2], to: [f64; 2]) -> bool {
        self.0.get().read(py, |field| field.layers().sight().can_see(from.into(), to.into()))
    }

    fn picture(&self, py: Python, routes: &str) -> Result<Picture> {
        self.0.get().read(py, |field| {
            let routes = parse::<Vec<(String, Route)>>("routes", routes)?.into_iter();
            let routes =
                routes.map(|(name, route)| Ok((name, on_map(field, route)?))).collect::<Result<Vec<_>>>()?;
            let layers = Some(field.layers()).filter(|layers| layers.enemies().next().is_some());
            Ok(Picture(Box::new(pictures::routes(field.analysis(), layers, &[], &routes))))
        })
    }
}

fn measure(costs: Option<&CostMap>, route: &Route, personality: Personality) -> Measures {
    costs.map(|costs| costs.measure(route, personality)).unwrap_or_else(|| {
        let mut measures = Measures::default();
        measures.cost = route.length + route.jumps.iter().map(|jump| jump.cost).sum::<f64>();
        measures.time = measures.cost;
        measures
    })
}

/// A route that comes back from Python may have been changed, or be another map's.
fn on_map(field: &Battlefield, route: Route) -> Result<Route> {
    let bounds = field.analysis().passable().bounds().grown(1);
    let fits = route.points.iter().all(|point| bounds.contains(point.cell()))
        && route.jumps.iter().all(|jump| jump.leg < route.points.len().saturating_sub(1));
    fits.then_some(route).ok_or_else(|| Fault("the route does not lie on this map".into()))
}
