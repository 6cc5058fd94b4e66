//! The stored form of a router: its map, its links, and the edits that shaped its mesh.

use fieldcraft_raster::{Cell, Grid};
use serde::{Deserialize, Serialize};

use crate::Router;
use crate::error::check_range;
use crate::links::Links;
use crate::links::MAX_LINKS;
use crate::router::check_size;

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    version: u32,
    /// As it is after the edits.
    passable: Grid<bool>,
    edits: Vec<Vec<Cell>>,
    links: Links,
    #[serde(default, skip_serializing_if = "is_zero")]
    base_radius: f64,
}

fn is_zero(value: &f64) -> bool {
    *value == 0.0
}

impl From<Router> for Saved {
    fn from(Router { passable, edits, links, base_radius, .. }: Router) -> Self {
        Self { version: VERSION, passable, edits, links, base_radius }
    }
}

impl TryFrom<Saved> for Router {
    type Error = String;

    fn try_from(Saved { version, mut passable, edits, links, base_radius }: Saved) -> Result<Self, String> {
        if version != VERSION {
            return Err(format!("the router was saved as version {version}, and only {VERSION} is known"));
        }
        check_size(&passable).map_err(|error| error.to_string())?;
        check_range("radius", base_radius).map_err(|error| error.to_string())?;
        if links.open.len() > MAX_LINKS || links.open.keys().any(|id| id.0 >= links.issued) {
            return Err("the router's links are too many, or have ids that were never issued".to_owned());
        }
        links.open.values().try_for_each(|link| link.check()).map_err(|error| error.to_string())?;
        let mut undone = Vec::with_capacity(edits.len());
        for edit in edits.iter().rev() {
            let mut changes = Vec::with_capacity(edit.len());
            for &cell in edit.iter().rev() {
                let open =
                    passable.get_mut(cell).ok_or_else(|| format!("the edited cell {cell} is off the map"))?;
                changes.push((cell, *open));
                *open = !*open;
            }
            undone.push(changes);
        }
        let mut router = Self::new(&passable).with_base_radius(base_radius);
        for changes in undone.into_iter().rev() {
            router.edit(changes.into_iter().rev());
        }
        router.links = links;
        Ok(router)
    }
}
