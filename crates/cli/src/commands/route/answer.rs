//! What is printed for a query.

use fieldcraft::Point;
use fieldcraft::routes::{Itinerary, Jump, Measures, Route};
use fieldcraft::terrain::{ChokepointId, PlaceId};
use serde::Serialize;

use super::ground::Ground;

#[derive(Serialize)]
pub struct Answer {
    pub found: bool,
    pub length: Option<f64>,
    /// Each is x and y, or on a mesh x, y and z.
    pub points: Vec<Vec<f64>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub jumps: Vec<Jump>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stops_short: bool,
    #[serde(flatten)]
    pub measures: Option<Measures>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub query_us: Option<f64>,
    #[serde(skip)]
    pub route: Option<Route>,
}

impl Answer {
    pub fn of(route: Option<Route>) -> Self {
        Self {
            found: route.is_some(),
            length: route.as_ref().map(|route| route.length),
            points: route.iter().flat_map(|route| &route.points).map(|at| vec![at.x, at.y]).collect(),
            jumps: route.iter().flat_map(|route| route.jumps.clone()).collect(),
            stops_short: route.as_ref().is_some_and(|route| !route.reaches_goal),
            measures: None,
            reason: None,
            query_us: None,
            route,
        }
    }
}

/// The answer to a single query, which also names the places on the way.
#[derive(Serialize)]
pub struct Detailed {
    #[serde(flatten)]
    pub answer: Answer,
    personality: String,
    places: Vec<PlaceId>,
    chokepoints: Vec<ChokepointId>,
    pub itinerary: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Detailed>,
    /// The name of the unit of length, and how many of it go to a cell.
    #[serde(skip)]
    unit: (&'static str, f64),
}

impl Detailed {
    pub fn new(ground: &Ground, personality: &str, answer: Answer) -> Self {
        let itinerary = answer.route.as_ref().map(|route| route.itinerary(ground.field.analysis()));
        let sentence = itinerary.as_ref().map(Itinerary::to_string);
        let Itinerary { places, chokepoints, .. } = itinerary.unwrap_or_default();
        let personality = personality.to_owned();
        Self {
            answer,
            personality,
            places,
            chokepoints,
            itinerary: sentence,
            alternatives: Vec::new(),
            unit: ground.units.name_and_size(),
        }
    }

    pub fn caption(&self) -> String {
        let (length, unit) = (self.answer.length.unwrap_or_default(), self.unit.0);
        let Some(Measures { time, exposure, under_fire, .. }) = self.answer.measures else {
            return format!("Route: {length:.1} {unit}");
        };
        let name = &self.personality;
        format!(
            "{name}: {length:.1} {unit}, time {time:.1}, {exposure:.1} exposed, {under_fire:.1} under fire"
        )
    }

    /// The ends are as they were given, and the `goal` is in cells.
    pub fn summary(&self, [from, to]: [Point; 2], goal: Point) -> Vec<String> {
        let Some(route) = &self.answer.route else { return vec![format!("No route from {from} to {to}.")] };
        let rounded = |point: &Vec<f64>| {
            point
                .iter()
                .map(|value| ((value * 100.0).round() / 100.0).to_string())
                .collect::<Vec<_>>()
                .join(",")
        };
        let mut lines = vec![format!("{}.", self.caption())];
        lines.extend(self.answer.stops_short.then(|| {
            format!(
                "It stops {:.1} {} short of the goal.",
                self.unit.1 * route.end().distance(goal),
                self.unit.0
            )
        }));
        lines.extend(self.itinerary.clone());
        lines.push(format!(
            "Points: {}",
            self.answer.points.iter().map(rounded).collect::<Vec<_>>().join(" ")
        ));
        lines.extend(self.alternatives.iter().map(|other| format!("Or {}.", other.caption())));
        lines.extend(self.answer.query_us.map(|time| format!("The query took {time:.1} µs.")));
        lines
    }
}
