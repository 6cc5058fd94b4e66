//! Mobility corridors: the links between places that a force can use without breaking its frontage.

use std::fmt;
use std::str::FromStr;

use fieldcraft_raster::Point;
use fieldcraft_routes::march::{Force, Pace};
use fieldcraft_terrain::{ChokepointId, PlaceId};
use serde::{Deserialize, Serialize};

use crate::Ground;
use crate::error::{Result, TacticsError};

/// A size of force, known by how many units it puts side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Echelon {
    /// Single file.
    File,
    /// 2 abreast.
    Squad,
    /// 4 abreast.
    Platoon,
    /// 8 abreast.
    Company,
    /// 16 abreast.
    Battalion,
}

impl Echelon {
    const NAMED: [(Self, &str); 5] = [
        (Self::File, "file"),
        (Self::Squad, "squad"),
        (Self::Platoon, "platoon"),
        (Self::Company, "company"),
        (Self::Battalion, "battalion"),
    ];

    /// The width that it needs, in cells, with units `spacing` apart. A file needs none.
    pub fn frontage(self, spacing: f64) -> f64 {
        if self == Self::File { 0.0 } else { f64::from(1_u32 << self as u32) * spacing }
    }

    /// The largest echelon that a passage of `width` cells admits.
    pub(crate) fn carried_by(width: f64, spacing: f64) -> Self {
        let fitting = Self::NAMED.into_iter().rfind(|(echelon, _)| echelon.frontage(spacing) <= width);
        fitting.map_or(Self::File, |(echelon, _)| echelon)
    }
}

impl fmt::Display for Echelon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(Self::NAMED[*self as usize].1)
    }
}

impl FromStr for Echelon {
    type Err = TacticsError;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::NAMED.into_iter().find(|(_, name)| name.eq_ignore_ascii_case(text));
        found.map(|(echelon, _)| echelon).ok_or_else(|| {
            TacticsError::Invalid(format!(
                "the echelons are {}",
                Self::NAMED.map(|(_, name)| name).join(", ")
            ))
        })
    }
}

/// The way from the centre of one place to that of the next, through one chokepoint.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct MobilityCorridor {
    /// The places that it joins.
    pub places: [PlaceId; 2],
    /// The chokepoint between them.
    pub chokepoint: ChokepointId,
    /// The route from centre to centre.
    pub points: Vec<Point>,
    /// Its length in cells.
    pub length: f64,
    /// The width of the chokepoint in cells.
    pub width: f64,
    /// How long one unit takes.
    pub time: f64,
    /// Whether bad going makes it over a tenth slower than good going would.
    pub restricted: bool,
    /// The largest force that it admits.
    pub echelon: Echelon,
}

impl fmt::Display for MobilityCorridor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { places: [from, to], chokepoint, width, echelon, length, time, .. } = self;
        write!(
            f,
            "Place {from} to {to} through chokepoint {chokepoint}: {width:.0} wide, enough for a {echelon}; "
        )?;
        write!(
            f,
            "{length:.0} cells, taking {time:.0}{}.",
            if self.restricted { " on bad going" } else { "" }
        )
    }
}

/// Every link between two places that admits the frontage and the radius of `force`.
pub fn mobility_corridors(ground: &Ground, force: &Force) -> Result<Vec<MobilityCorridor>> {
    force.check()?;
    let mut corridors = Vec::new();
    let least_width = force.frontage.max(2.0 * force.radius);
    for chokepoint in
        ground.analysis.chokepoints().iter().filter(|chokepoint| chokepoint.frontage >= least_width)
    {
        let [Some(from), Some(to)] = chokepoint.places.map(|place| ground.analysis.place(place)) else {
            continue;
        };
        let stops =
            [from.centre, chokepoint.centre, to.centre].map(|at| ground.footing(at.centre(), force.radius));
        let Some(points) = ground.through(&stops, force.radius) else { continue };
        let march = ground.march(&points, force)?;
        corridors.push(MobilityCorridor {
            places: chokepoint.places,
            chokepoint: chokepoint.id,
            points,
            length: march.length,
            width: chokepoint.frontage,
            time: march.head,
            restricted: march.head > 1.1 * force.time_for(march.length, Pace::Normal),
            echelon: Echelon::carried_by(chokepoint.frontage, force.spacing),
        });
    }
    Ok(corridors)
}
