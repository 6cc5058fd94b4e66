//! Strategy game AI that reads terrain, plans and explains itself.
//!
//! ```
//! use fieldcraft::{Cell, Grid};
//!
//! // Two rooms, and a door three cells wide in the wall between them.
//! let passable = Grid::from_fn(41, 21, |cell| cell.x != 20 || (9..12).contains(&cell.y));
//! let analysis = fieldcraft::terrain::analyze(&passable);
//! assert_eq!(analysis.chokepoints()[0].centre, Cell::new(20, 10));
//! ```
//!
//! x runs right and y down, and whole coordinates are cell centres. [`raster`] and [`terrain`] are always there.
//! The rest is on by default, and can be had piece by piece with `default-features = false`:
//!
//! | Feature | Modules | For |
//! |---|---|---|
//! | `routes` | `routes` | Routes, travel times, sight and fire, flow fields, local avoidance |
//! | `tactics` | `tactics`, with `routes` | Avenues, ambushes, massed attacks, orders, the coach |
//! | `planner` | `planner` | PDDL models, plans, validation and schedules |
//! | `formats` | `formats` | Map readers and pictures |
//! | `ai` | `game`, `command`, `drive`, with `tactics` and `planner` | The AI and its drivers |
//! | `opponent` | `opponent`, with `ai` | What a game ships: checked input, saves, replays and `explain`. No arena, socket or server |
//! | `harness` | `arena`, `microrts`, `harness`, with `opponent` | Built-in games, baselines, matches, tournaments and servers |
//! | `zeroad` | `zeroad`, with `ai` | The game 0 A.D. as an engine to play in |
//! | `schema` | | `schemars::JsonSchema` for the types that [`SCHEMAS`] describe. It is off by default |

#[cfg(feature = "tactics")]
mod battlefield;
#[cfg(all(feature = "schedule", feature = "formats"))]
mod chart;
#[cfg(all(feature = "schedule", feature = "planner"))]
mod timed_order;

#[cfg(feature = "tactics")]
pub use battlefield::Battlefield;
#[cfg(all(feature = "schedule", feature = "formats"))]
pub use chart::chart;
#[cfg(feature = "formats")]
pub use fieldcraft_formats as formats;
#[cfg(any(feature = "ai", feature = "schedule"))]
pub use fieldcraft_game as game;
#[cfg(feature = "opponent")]
pub use fieldcraft_opponent as opponent;
#[cfg(feature = "planner")]
pub use fieldcraft_planner as planner;
pub use fieldcraft_raster::{self as raster, Cell, Grid, Point};
#[cfg(feature = "routes")]
pub use fieldcraft_routes as routes;
#[cfg(feature = "schedule")]
pub use fieldcraft_schedule as schedule;
#[cfg(feature = "tactics")]
pub use fieldcraft_tactics as tactics;
pub use fieldcraft_terrain as terrain;
pub use fieldcraft_text as text;
#[cfg(feature = "zeroad")]
pub use fieldcraft_zeroad as zeroad;
#[cfg(all(feature = "schedule", feature = "planner"))]
pub use timed_order::timed_plan;
#[cfg(feature = "harness")]
pub use {fieldcraft_arena as arena, fieldcraft_harness as harness, fieldcraft_microrts as microrts};
#[cfg(feature = "ai")]
pub use {fieldcraft_command as command, fieldcraft_drive as drive};

/// JSON Schemas by name: of three sorts of file, and of all that a program gives to the library and gets from it.
pub const SCHEMAS: [(&str, &str); 5] = [
    ("rules", include_str!("../schema/rules.json")),
    ("doctrine", include_str!("../schema/doctrine.json")),
    ("orders", include_str!("../schema/orders.json")),
    ("inputs", include_str!("../schema/inputs.json")),
    ("outputs", include_str!("../schema/outputs.json")),
];

#[cfg(all(doctest, feature = "tactics"))]
#[doc = include_str!("../../../docs/tactics.md")]
struct TacticsManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/terrain.md")]
#[doc = include_str!("../../../docs/visual-routines.md")]
struct TerrainManual;

#[cfg(all(doctest, feature = "planner"))]
#[doc = include_str!("../../../docs/planner.md")]
struct PlannerManual;

#[cfg(all(doctest, feature = "opponent"))]
#[doc = include_str!("../../../docs/shipping.md")]
struct ShippingManual;

#[cfg(all(doctest, feature = "routes"))]
#[doc = include_str!("../../../docs/routes.md")]
struct RoutesManual;

#[cfg(all(doctest, feature = "harness"))]
#[doc = include_str!("../../../docs/engines.md")]
struct EnginesManual;

#[cfg(all(doctest, feature = "schedule"))]
#[doc = include_str!("../../../docs/build-orders.md")]
struct BuildOrdersManual;
