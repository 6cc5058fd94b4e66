//! The flags of every command that takes a map.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use fieldcraft::Point;
use fieldcraft::formats::draw::Drawing;
use fieldcraft::formats::{Files, LoadedMap, ReadOptions, Up, parse_map};
use fieldcraft::terrain::{Analysis, Method, Profile, Settings};

use crate::input::Inputs;
use crate::output;
use crate::replay_file::ReplayGround;

const MOVEMENT: &str = "Movement and method";
const PNG: &str = "PNG maps";
const TILED: &str = "Tiled maps";
const MESH: &str = "Navigation meshes";
const OVERLAYS: &str = "Laid over any map";
const WORLD: &str =
    "World coordinates (for --obstacles, the output of analyze, and route on a mesh; all else is in cells)";

/// A map, and how to read it.
#[derive(clap::Args)]
pub struct MapArgs {
    /// A Moving AI, PNG, Tiled or microRTS map, an OBJ or glTF mesh, a project, a replay, or a bundled map: highlands, three-passes, crossroads, river
    #[arg(value_name = "MAP")]
    pub path: PathBuf,
    #[command(flatten)]
    pub flags: MapFlags,
}

impl MapArgs {
    pub fn load(&self) -> anyhow::Result<LoadedMap> {
        self.flags.load(&self.path)
    }

    pub fn analyse(&self, map: &LoadedMap) -> anyhow::Result<Analysis> {
        self.flags.analyse(map)
    }
}

/// How to read and analyse a map.
#[derive(clap::Args)]
pub struct MapFlags {
    /// Who moves: default, infantry, wheeled, tracked, flying, or a TOML file
    #[arg(long, value_name = "NAME|FILE", help_heading = MOVEMENT)]
    profile: Option<String>,
    /// How places are found: default, visual-routines or hull-voronoi
    #[arg(long, value_name = "NAME", help_heading = MOVEMENT)]
    method: Option<Method>,
    /// The clearance, in cells, below which open ground is no region of its own [default: from the map]
    #[arg(long, value_name = "CELLS", help_heading = MOVEMENT)]
    scale: Option<f64>,

    /// A TOML file that gives each colour's terrain kind
    #[arg(long, value_name = "FILE", help_heading = PNG)]
    legend: Option<PathBuf>,
    /// The least brightness that is passable
    #[arg(long, value_name = "0-255", help_heading = PNG)]
    threshold: Option<u8>,
    /// Dark is passable, not light
    #[arg(long, help_heading = PNG)]
    invert: bool,
    /// The image is a height map, and all of it is ground
    #[arg(long, help_heading = PNG)]
    as_heights: bool,

    /// Everything in this layer or group blocks (may be repeated)
    #[arg(long, value_name = "NAME", help_heading = TILED)]
    layer: Vec<String>,
    /// Nothing outside this layer or group is passable (may be repeated)
    #[arg(long, value_name = "NAME", help_heading = TILED)]
    floor: Vec<String>,
    /// Tiles, objects and layers with this property block (may be repeated)
    #[arg(long, value_name = "NAME[=VALUE]", help_heading = TILED)]
    property: Vec<String>,
    /// Tiles with these global ids block
    #[arg(long, value_name = "ID,ID", value_delimiter = ',', help_heading = TILED)]
    tiles: Vec<u32>,
    /// The shapes drawn in the tile collision editor block
    #[arg(long, help_heading = TILED)]
    tile_shapes: bool,
    /// The property whose value is the terrain kind
    #[arg(long, value_name = "NAME", help_heading = TILED)]
    kind_property: Option<String>,
    /// Cells across one tile [default: 1, or 8 if hexagonal or staggered]
    #[arg(long, value_name = "N", help_heading = TILED)]
    cells_per_tile: Option<u32>,
    /// The Tiled project that defines the map's classes [default: the nearest]
    #[arg(long, value_name = "FILE", help_heading = TILED)]
    project: Option<PathBuf>,

    /// The axis that points up [default: y]
    #[arg(long, value_name = "x|y|z", help_heading = MESH)]
    up: Option<Up>,
    /// Read only the floor between these heights
    #[arg(long, value_name = "LOW,HIGH", value_parser = parse_point, allow_hyphen_values = true, help_heading = MESH)]
    height_range: Option<Point>,
    /// The highest ledge to walk over, where triangles meet without sharing corners [default: 0.1]
    #[arg(long, value_name = "UNITS", help_heading = MESH)]
    step: Option<f64>,

    /// An 8- or 16-bit grey height map
    #[arg(long, value_name = "PNG", help_heading = OVERLAYS)]
    heights: Option<PathBuf>,
    /// The height of one grey level [default: 1]
    #[arg(long, value_name = "CELLS", help_heading = OVERLAYS)]
    height_scale: Option<f64>,
    /// A mask, light where buildings may stand
    #[arg(long, value_name = "PNG", help_heading = OVERLAYS)]
    buildable: Option<PathBuf>,
    /// A mask, light where the ground has not been seen
    #[arg(long, value_name = "PNG", help_heading = OVERLAYS)]
    unknown: Option<PathBuf>,
    /// Start locations, resources and removable blockers
    #[arg(long, value_name = "JSON", help_heading = OVERLAYS)]
    objects: Option<PathBuf>,
    /// Sketched obstacles (may be repeated)
    #[arg(long, value_name = "GEOJSON", help_heading = OVERLAYS)]
    obstacles: Vec<PathBuf>,

    /// World units across one cell [default: 1, or for a mesh a size that keeps its passages]
    #[arg(long, value_name = "UNITS", help_heading = WORLD)]
    cell_size: Option<f64>,
    /// The world position of the map's corner with the least x and y
    #[arg(long, value_name = "X,Y", value_parser = parse_point, allow_hyphen_values = true, help_heading = WORLD)]
    origin: Option<Point>,
    /// World y runs up the map
    #[arg(long, help_heading = WORLD)]
    y_up: bool,
}

impl MapFlags {
    pub fn options(&self) -> ReadOptions {
        let mut options = ReadOptions::default();
        options.legend = self.legend.clone();
        options.threshold = self.threshold;
        options.invert = self.invert;
        options.as_heights = self.as_heights;
        options.layers = self.layer.clone();
        options.floors = self.floor.clone();
        options.properties = self.property.clone();
        options.tiles = self.tiles.clone();
        options.tile_shapes = self.tile_shapes;
        options.kind_property = self.kind_property.clone();
        options.cells_per_tile = self.cells_per_tile;
        options.project = self.project.clone();
        (options.up, options.height_range, options.step) =
            (self.up, self.height_range.map(Into::into), self.step);
        options.heights = self.heights.clone();
        options.height_scale = self.height_scale;
        options.buildable = self.buildable.clone();
        options.unknown = self.unknown.clone();
        options.objects = self.objects.clone();
        options.obstacles = self.obstacles.clone();
        (options.cell_size, options.origin, options.y_up) = (self.cell_size, self.origin, self.y_up);
        options
    }

    pub fn load(&self, path: impl AsRef<Path>) -> anyhow::Result<LoadedMap> {
        load(path.as_ref(), &self.options())
    }

    pub fn profile(&self, map: &LoadedMap) -> anyhow::Result<Profile> {
        let Some(name) = &self.profile else { return Ok(map.profile_and_settings().0) };
        if let Some(profile) = Profile::built_in(name) {
            return Ok(profile);
        }
        let bytes = Inputs.read(Path::new(name)).with_context(|| {
            let names: Vec<_> = Profile::built_in_names().collect();
            format!("the profile {name} is not one of {}, and cannot be read as a file", names.join(", "))
        })?;
        let text = fieldcraft::text::decode(&bytes).with_context(|| name.clone())?;
        Profile::from_toml(&text).with_context(|| name.clone())
    }

    pub fn settings(&self, map: &LoadedMap) -> Settings {
        let (_, mut settings) = map.profile_and_settings();
        settings.method = self.method.unwrap_or(settings.method);
        settings.scale = self.scale.or(settings.scale);
        settings
    }

    pub fn analyse(&self, map: &LoadedMap) -> anyhow::Result<Analysis> {
        Ok(Analysis::new(map.map.clone(), &self.profile(map)?, &self.settings(map))?)
    }
}

/// Reads a map, and tells the user whatever the reader took from custom.
pub fn load(path: &Path, options: &ReadOptions) -> anyhow::Result<LoadedMap> {
    let map = match extension(path) == "replay" {
        true => parse_map(path, &ReplayGround::read(path)?, options)?,
        false => parse_map(path, &Inputs, options)?,
    };
    for note in &map.notes {
        output::note(format_args!("{}: {note}", path.display()));
    }
    Ok(map)
}

/// Parses `X,Y`.
pub fn parse_point(text: &str) -> Result<Point, String> {
    let number = |part: &str| part.trim().parse().ok().filter(|number: &f64| number.is_finite());
    let point = text.split_once(',').and_then(|(x, y)| Some(Point::new(number(x)?, number(y)?)));
    point.ok_or_else(|| "expected two numbers with a comma between them, such as 12,30.5".into())
}

/// The extension of `path`, in lower case.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Refuses a name that [`write_picture`] would refuse, before any work is done.
pub fn check_picture_name(path: &Path) -> anyhow::Result<()> {
    let is_picture = ["svg", "png"].contains(&extension(path).as_str());
    ensure!(is_picture, "{}: the name of a picture must end in .svg or .png", path.display());
    Ok(())
}

/// Writes `scene` as SVG or PNG, by the extension of `path`.
pub fn write_picture(path: &Path, scene: &impl Drawing) -> anyhow::Result<()> {
    check_picture_name(path)?;
    output::write_file(
        path,
        &if extension(path) == "svg" { scene.to_svg().into_bytes() } else { scene.to_png() },
    )
}
