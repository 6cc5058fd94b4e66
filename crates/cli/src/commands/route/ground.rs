//! Everything that is prepared once, before the first query.

use std::time::Instant;

use anyhow::Context;
use fieldcraft::routes::sight::{Enemy, Layers, SightMap};
use fieldcraft::routes::{CostMap, Layer, Link, Options, Personality, Query, RouteError, Router};
use fieldcraft::terrain::{Analysis, Map};
use fieldcraft::{Grid, Point};

use super::Args;
use super::answer::Answer;

/// How far above the ground units look and are seen, in cells.
const EYE_HEIGHT: f32 = 1.0;

pub struct Ground {
    pub analysis: Analysis,
    pub layers: Option<Layers>,
    pub links: Vec<Link>,
    pub personality: (String, Personality),
    router: Router,
    /// `None` if only length counts.
    costs: Option<CostMap>,
    options: Options,
}

impl Ground {
    pub fn new(args: &Args, map: Map) -> anyhow::Result<Self> {
        let options = Options::default().radius(args.radius);
        let options = if args.nearest { options.nearest() } else { options };
        let enemies = args.threats.enemies()?;
        let usual = if enemies.is_empty() {
            ("direct", Personality::DIRECT)
        } else {
            ("cautious", Personality::CAUTIOUS)
        };
        let personality = args.threats.personality.clone().unwrap_or((usual.0.to_owned(), usual.1));

        let analysis = Analysis::new(map, &args.map.flags.profile()?, &args.map.flags.settings())?;
        let mut router = Router::new(analysis.passable());
        router.check(&options)?;
        let links = args.links.links();
        links.iter().try_for_each(|&link| router.add_link(link).map(drop))?;

        // A single query among enemies is also answered for a scout.
        let wants_view = personality.1.blind > 0.0 || (args.scenarios.is_none() && !enemies.is_empty());
        let mut layers =
            (wants_view || !enemies.is_empty()).then(|| layers(&analysis, &enemies)).transpose()?;
        if let Some(layers) = layers.as_mut().filter(|_| wants_view) {
            layers.survey_view(args.threats.sight);
        }
        let costs = costs(&analysis, layers.as_ref())?;
        Ok(Self { analysis, layers, links, personality, router, costs, options })
    }

    pub fn answer(
        &self,
        [from, to]: [Point; 2],
        personality: Personality,
        timed: bool,
    ) -> Result<Answer, RouteError> {
        let mut query = Query::new(from, to).with(self.options.clone());
        if let Some(costs) = &self.costs {
            query = query.costs(costs, personality);
        }
        let began = Instant::now();
        let route = self.router.find(&query)?;
        let query_us = timed.then_some(began.elapsed().as_secs_f64() * 1e6);
        let measures =
            self.costs.as_ref().zip(route.as_ref()).map(|(costs, route)| costs.measure(route, personality));
        Ok(Answer { query_us, measures, ..Answer::of(route) })
    }

    /// A blocked end is no route, with the reason.
    pub fn answer_or_refusal(&self, ends: [Point; 2], timed: bool) -> Answer {
        let began = Instant::now();
        self.answer(ends, self.personality.1, timed).unwrap_or_else(|error| Answer {
            query_us: timed.then_some(began.elapsed().as_secs_f64() * 1e6),
            reason: Some(error.to_string()),
            ..Answer::of(None)
        })
    }
}

/// Ground that the unit cannot cross also stops sight and fire, unless it is water or lava.
fn layers(analysis: &Analysis, enemies: &[Enemy]) -> anyhow::Result<Layers> {
    let (map, profile) = (analysis.map(), analysis.profile());
    let is_flat = |kind: &String| {
        ["water", "lava"].iter().any(|flat| kind.eq_ignore_ascii_case(flat))
            || profile.ground(kind).is_ok_and(|ground| ground.speed > 0.0)
    };
    let flat: Vec<bool> = map.kind_names().iter().map(is_flat).collect();
    let mut sight = SightMap::new(&map.kinds().map(|&kind| flat[usize::from(kind)]));
    if let Some(heights) = map.heights() {
        sight = sight.with_heights(heights.clone(), EYE_HEIGHT)?;
    }
    let mut layers = Layers::new(sight);
    for (id, &enemy) in (1..).zip(enemies) {
        layers.set_enemy(id, enemy).with_context(|| format!("enemy {id}"))?;
    }
    Ok(layers)
}

fn costs(analysis: &Analysis, layers: Option<&Layers>) -> Result<Option<CostMap>, RouteError> {
    let (map, profile) = (analysis.map(), analysis.profile());
    let is_slow =
        |kind: &String| profile.ground(kind).is_ok_and(|ground| ground.speed > 0.0 && ground.speed < 1.0);
    let mut costs = layers.map(Layers::cost_map);
    let mut add = |layer: Layer, values: Grid<f32>| {
        let known = costs.take().unwrap_or_else(|| CostMap::new(map.width(), map.height()));
        known.with(layer, &values).map(|known| costs = Some(known))
    };
    if map.kind_names().iter().any(is_slow) || (profile.slope.is_some() && map.heights().is_some()) {
        add(
            Layer::Speed,
            analysis.trafficability().speed.map(|&speed| if speed > 0.0 { speed } else { 1.0 }),
        )?;
    }
    if let Some(unknown) = map.unknown() {
        add(Layer::Unexplored, unknown.map(|&unknown| f32::from(unknown)))?;
    }
    Ok(costs)
}
