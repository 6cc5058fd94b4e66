//! An analysis as a GeoJSON feature collection.

use fieldcraft_raster::{Cell, Point};
use serde_json::{Value, json};

use crate::Report;

impl Report<'_> {
    /// Places as polygons, chokepoints as lines from end to end, ramps as lines upwards, and bases and blocked passages as points.
    ///
    /// Each feature has its JSON fields as properties, and `feature` says which of the five it is.
    pub fn to_geojson(&self) -> String {
        let analysis = self.analysis;
        let places = analysis.places().iter().map(|place| {
            let outline = analysis.outline(place.id);
            let rings: Vec<_> = outline
                .iter()
                .enumerate()
                .map(|(index, ring)| closed(self.points(ring), index == 0))
                .collect();
            feature("place", "Polygon", json!(rings), self.with_outlines(false).place(place))
        });
        let chokepoints = analysis.chokepoints().iter().map(|chokepoint| {
            let ends = self.points(&chokepoint.ends.map(Cell::centre));
            feature("chokepoint", "LineString", json!(ends), self.chokepoint(chokepoint))
        });
        let ramps = analysis.ramps().iter().map(|ramp| {
            feature(
                "ramp",
                "LineString",
                json!(self.points(&[ramp.bottom.centre(), ramp.top.centre()])),
                self.ramp(ramp),
            )
        });
        let point = |what, fields: Value| feature(what, "Point", fields["centre"].clone(), fields);
        let bases = analysis.bases().iter().map(|base| point("base", self.base(base)));
        let passages =
            analysis.blocked_passages().iter().map(|shut| point("blocked_passage", self.passage(shut)));
        let features: Vec<String> =
            places.chain(chokepoints).chain(bases).chain(passages).chain(ramps).collect();
        format!("{{\"type\":\"FeatureCollection\",\"features\":[\n{}\n]}}\n", features.join(",\n"))
    }
}

fn feature(what: &str, shape: &str, coordinates: Value, mut properties: Value) -> String {
    properties["feature"] = json!(what);
    let geometry = json!({"type": shape, "coordinates": coordinates});
    json!({"type": "Feature", "geometry": geometry, "properties": properties}).to_string()
}

/// `ring` as GeoJSON wants it: ending where it began, with positive area if it is `outer` and negative if not.
fn closed(mut ring: Vec<Point>, outer: bool) -> Vec<Point> {
    let Some(&first) = ring.first() else { return ring };
    ring.push(first);
    let twice_area: f64 = ring.windows(2).map(|leg| (leg[0] - first).cross(leg[1] - first)).sum();
    if (twice_area > 0.0) != outer {
        ring.reverse();
    }
    ring
}
