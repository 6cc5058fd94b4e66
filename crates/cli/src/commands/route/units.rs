//! What a query and its answer are measured in: cells, or the units of a navigation mesh.

use anyhow::Context;
use fieldcraft::Point;
use fieldcraft::formats::MeshSpace;
use fieldcraft::routes::Link;
use fieldcraft::routes::sight::Enemy;

use super::answer::Answer;

pub struct Units(pub Option<MeshSpace>);

impl Units {
    /// What a length is called, and how long a cell is.
    pub fn name_and_size(&self) -> (&'static str, f64) {
        self.0.as_ref().map_or(("cells", 1.0), |space| ("units", space.frame().length_to_world(1.0)))
    }

    pub fn cells(&self, length: f64) -> f64 {
        length / self.name_and_size().1
    }

    /// Where a unit that is given to be `at` stands, in cells. One that may be `anywhere` need not be on the mesh.
    pub fn footing(&self, what: &str, at: Point, anywhere: bool) -> anyhow::Result<Point> {
        let Some(space) = &self.0 else { return Ok(at) };
        (space.to_cells(space.up().join(at, 0.0)).or(anywhere.then(|| space.frame().to_cells(at))))
            .with_context(|| {
                format!("the {what} {at} is off the mesh, or on a part that is narrower than a cell")
            })
    }

    pub fn enemy(&self, mut enemy: Enemy) -> Enemy {
        enemy.at = self.footing("enemy", enemy.at, true).unwrap_or(enemy.at);
        for length in [&mut enemy.sight, &mut enemy.range, &mut enemy.min_range, &mut enemy.uncertainty] {
            *length = self.cells(*length);
        }
        enemy
    }

    pub fn link(&self, mut link: Link) -> anyhow::Result<Link> {
        link.from = self.footing("link's entrance", link.from, false)?;
        link.to = self.footing("link's exit", link.to, false)?;
        link.cost = self.cells(link.cost);
        Ok(link)
    }

    /// An answer in cells, in these units.
    pub fn answer(&self, mut answer: Answer) -> Answer {
        let (Some(space), Some(route)) = (&self.0, &answer.route) else { return answer };
        answer.points.clear();
        let mut jumps = answer.jumps.iter_mut();
        let size = self.name_and_size().1;
        for walk in route.walks() {
            answer.points.extend(space.drape(walk).into_iter().map(Vec::from));
            if let Some(jump) = jumps.next() {
                (jump.leg, jump.cost) = (answer.points.len() - 1, size * jump.cost);
            }
        }
        let measures = answer
            .measures
            .iter_mut()
            .flat_map(|it| [&mut it.time, &mut it.exposure, &mut it.under_fire, &mut it.cost]);
        answer.length.iter_mut().chain(measures).for_each(|length| *length *= size);
        answer
    }
}
