//! Walls, cities and roads.

use fieldcraft::formats::pictures::tactics as pictures;
use fieldcraft::tactics::{CityRules, Force, WallRules, lay_roads, site_cities, wall_off};
use fieldcraft::terrain::{Analysis, ChokepointId, ObjectKind, PlaceId};
use fieldcraft::{Grid, Point};
use serde_json::json;

use super::flags::{Answer, Situation, lines};
use crate::Exit;
use crate::map_args::parse_point;

#[derive(clap::Args)]
pub struct Wall {
    /// The chokepoint's id, as `analyze` and `brief` give it
    #[arg(long, value_name = "ID")]
    chokepoint: u32,
    /// The footprint of a kind of building, in cells (may be repeated)
    #[arg(long, value_name = "WxH", value_parser = parse_footprint, default_value = "2x2")]
    building: Vec<[u32; 2]>,
    /// Stop units of this radius or more
    #[arg(long, value_name = "R", default_value_t = Force::default().radius)]
    radius: f64,
    /// Leave one opening this wide
    #[arg(long, value_name = "CELLS")]
    gap: Option<f64>,
    /// Build in this one of the chokepoint's two places [default: at the top of a ramp, else in either]
    #[arg(long, value_name = "PLACE")]
    side: Option<u32>,
    #[command(flatten)]
    situation: Situation,
}

fn parse_footprint(text: &str) -> Result<[u32; 2], String> {
    let sides =
        text.split_once(['x', 'X']).and_then(|(x, y)| Some([x.trim().parse().ok()?, y.trim().parse().ok()?]));
    sides.ok_or_else(|| "expected a width and a height, such as 3x2".into())
}

pub fn wall(args: &Wall) -> anyhow::Result<Exit> {
    let setting = args.situation.load()?;
    let ground = setting.ground();
    let mut rules = WallRules::new(args.building.clone(), args.radius);
    (rules.gap, rules.side) = (args.gap, args.side.map(PlaceId));
    let wall = wall_off(&ground, ChokepointId(args.chokepoint), &rules)?;
    let answer = Answer { title: "Wall-off", is_yes: wall.found, data: &wall, text: wall.to_string() };
    args.situation.reply.give(answer, || pictures::wall_off(&ground, &wall))
}

#[derive(clap::Args)]
pub struct Layout {
    /// How many cities to found
    #[arg(long, value_name = "N", default_value_t = 8)]
    cities: usize,
    /// The walking distance within which a city claims the yield
    #[arg(long, value_name = "CELLS", default_value_t = 12.0)]
    radius: f64,
    /// The least distance between cities [default: twice the radius]
    #[arg(long, value_name = "CELLS")]
    spacing: Option<f64>,
    /// A city that stands already (may be repeated)
    #[arg(long, value_name = "X,Y", value_parser = parse_point)]
    city: Vec<Point>,
    /// What a cell of a terrain kind yields (may be repeated) [default: 1 if passable, else 0]
    #[arg(long = "yield", value_name = "KIND=NUMBER", value_parser = parse_yield)]
    yields: Vec<(String, f32)>,
    /// What each cell of a resource in --objects yields
    #[arg(long, value_name = "NUMBER", default_value_t = 10.0)]
    resource_yield: f32,
    #[command(flatten)]
    situation: Situation,
}

fn parse_yield(text: &str) -> Result<(String, f32), String> {
    let pair = text
        .split_once('=')
        .and_then(|(kind, value)| Some((kind.trim().to_owned(), value.trim().parse().ok()?)));
    pair.ok_or_else(|| "expected a terrain kind and a number, such as forest=2".into())
}

fn yields(args: &Layout, analysis: &Analysis) -> anyhow::Result<Grid<f32>> {
    let (map, names) = (analysis.map(), analysis.map().kind_names());
    let mut of_kind = vec![None; names.len()];
    for (kind, value) in &args.yields {
        let Some(index) = names.iter().position(|name| name.eq_ignore_ascii_case(kind)) else {
            anyhow::bail!("the map has no kind {kind:?}; its kinds are {}", names.join(", "));
        };
        of_kind[index] = Some(*value);
    }
    let mut yields = map
        .kinds()
        .zip(analysis.passable(), |&kind, &open| of_kind[usize::from(kind)].unwrap_or(f32::from(open)));
    for (_, resource) in map.objects().filter(|(_, object)| object.kind == ObjectKind::Resource) {
        resource.rect.intersection(map.bounds()).cells().for_each(|cell| yields[cell] = args.resource_yield);
    }
    Ok(yields)
}

pub fn layout(args: &Layout) -> anyhow::Result<Exit> {
    let setting = args.situation.load()?;
    let ground = setting.ground();
    let mut rules = CityRules::new(args.cities, args.radius);
    (rules.spacing, rules.existing) = (args.spacing.unwrap_or(rules.spacing), args.city.clone());
    let yields = yields(args, ground.analysis())?;
    let cities = site_cities(&ground, &yields, &rules)?;
    let sites: Vec<Point> = args.city.iter().copied().chain(cities.iter().map(|city| city.at)).collect();
    let roads = lay_roads(&ground, &sites)?;
    let founded = (args.city.len()..).zip(&cities).map(|(index, city)| format!("City {index} at {city}"));
    let text = lines(founded.chain(roads.iter().map(ToString::to_string)), "No site would claim any yield.");
    let answer = Answer {
        title: "Cities and roads",
        is_yes: true,
        data: json!({"cities": cities, "roads": roads}),
        text,
    };
    args.situation.reply.give(answer, || pictures::layout(&ground, &yields, &args.city, &cities, &roads))
}
