//! Everything that is prepared once, before the first query.

use std::time::Instant;

use anyhow::ensure;
use fieldcraft::formats::LoadedMap;
use fieldcraft::routes::sight::Layers;
use fieldcraft::routes::{Link, Options, Personality, Query, RouteError};
use fieldcraft::{Battlefield, Point};

use super::Args;
use super::answer::Answer;
use super::units::Units;

pub struct Ground {
    pub field: Battlefield,
    pub links: Vec<Link>,
    pub personality: (String, Personality),
    pub units: Units,
    has_enemies: bool,
    options: Options,
}

impl Ground {
    pub fn new(args: &Args, loaded: &LoadedMap) -> anyhow::Result<Self> {
        let units = Units(loaded.mesh.clone());
        let options = Options::default().radius(units.cells(args.radius));
        let options = if args.nearest { options.nearest() } else { options };
        let (enemies, links, sight) = (args.threats.enemies()?, args.links.links(), args.threats.sight);
        ensure!(
            sight.is_finite() && sight >= 0.0,
            "--sight must be a finite number of at least 0, not {sight}"
        );
        let (enemies, sight): (Vec<_>, _) =
            (enemies.into_iter().map(|it| units.enemy(it)).collect(), units.cells(sight));
        let links = links.into_iter().map(|link| units.link(link)).collect::<anyhow::Result<Vec<_>>>()?;
        let has_enemies = !enemies.is_empty();
        let usual =
            if has_enemies { ("cautious", Personality::CAUTIOUS) } else { ("direct", Personality::DIRECT) };
        let personality = args.threats.personality.clone().unwrap_or((usual.0.to_owned(), usual.1));

        let mut field = Battlefield::new(args.map.analyse(loaded)?);
        field.router().check(&options)?;
        links.iter().try_for_each(|&link| field.add_link(link).map(drop))?;
        // A single query among enemies is also answered for a scout.
        if personality.1.blind > 0.0 || (has_enemies && args.scenarios.is_none()) {
            field.survey_view(sight);
        }
        if has_enemies {
            field.set_enemies(&enemies)?;
        }
        // Made now, so that it counts as set-up.
        field.costs();
        Ok(Self { field, links, personality, units, has_enemies, options })
    }

    pub fn threats(&self) -> Option<&Layers> {
        self.has_enemies.then(|| self.field.layers())
    }

    pub fn answer(
        &self,
        [from, to]: [Point; 2],
        personality: Personality,
        timed: bool,
    ) -> Result<Answer, RouteError> {
        let mut query = Query::new(from, to).with(self.options.clone());
        if let Some(costs) = self.field.costs() {
            query = query.costs(costs, personality);
        }
        let began = Instant::now();
        let route = self.field.router().find(&query)?;
        let query_us = timed.then_some(began.elapsed().as_secs_f64() * 1e6);
        let measures =
            self.field.costs().zip(route.as_ref()).map(|(costs, route)| costs.measure(route, personality));
        Ok(self.units.answer(Answer { query_us, measures, ..Answer::of(route) }))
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
