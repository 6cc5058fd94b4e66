//! Draws places, chokepoints and routes.

use bevy_app::{App, Plugin, Update};
use bevy_asset::{Assets, Handle};
use bevy_color::palettes::css::{CRIMSON, GOLD, SEA_GREEN, SKY_BLUE};
use bevy_ecs::prelude::*;
use bevy_gizmos::prelude::*;
use bevy_transform::prelude::*;
use fieldcraft::terrain::PlaceKind;

use crate::{Map, Route};

/// Outlines regions in green and corridors in gold, and draws chokepoints in red and routes in blue.
pub struct FieldcraftGizmosPlugin;

impl Plugin for FieldcraftGizmosPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Update, draw.run_if(resource_exists::<Map>));
    }
}

/// Draws the outline of each place, and each chokepoint from wall to wall.
fn draw_map(map: &Map, gizmos: &mut GizmoAsset) {
    let analysis = map.field().analysis();
    for place in analysis.places().iter().filter(|place| !place.scrap) {
        let colour = if place.kind == PlaceKind::Corridor { GOLD } else { SEA_GREEN };
        for ring in analysis.outline(place.id) {
            gizmos.linestrip(ring.iter().chain(ring.first()).map(|&point| map.to_world(point)), colour);
        }
    }
    for chokepoint in analysis.chokepoints() {
        let [from, to] = chokepoint.ends.map(|end| map.to_world(end.centre()));
        gizmos.line(from, to, CRIMSON);
    }
}

/// Tracing outlines costs the whole map, so they are kept until it changes.
fn draw(
    map: Res<Map>,
    routes: Query<(&GlobalTransform, &Route)>,
    mut drawn: Local<Option<Handle<GizmoAsset>>>,
    mut assets: ResMut<Assets<GizmoAsset>>,
    mut commands: Commands,
    mut gizmos: Gizmos,
) {
    if map.is_changed() {
        let handle = drawn.get_or_insert_with(|| {
            let handle = assets.add(GizmoAsset::new());
            commands.spawn(Gizmo { handle: handle.clone(), ..Gizmo::default() });
            handle
        });
        if let Some(mut lines) = assets.get_mut(handle) {
            lines.clear();
            draw_map(&map, &mut lines);
        }
    }
    for (transform, route) in &routes {
        gizmos.linestrip([transform.translation()].into_iter().chain(route.points()), SKY_BLUE);
    }
}
