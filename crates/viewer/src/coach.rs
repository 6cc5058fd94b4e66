//! The bundled tactical problems, as the page shows them.

use anyhow::Context;
use fieldcraft::tactics::{Orders, Problem, ResolvedOrders};
use serde_json::json;

use crate::packet::pack;
use crate::planes::{self, Sampler};

pub fn names() -> Vec<String> {
    Problem::bundled().into_iter().map(|problem| problem.name).collect()
}

pub fn named(name: &str) -> anyhow::Result<Problem> {
    Problem::bundled()
        .into_iter()
        .find(|problem| problem.name == name)
        .with_context(|| format!("there is no problem {name:?}"))
}

/// The problem's map and situation, without its answers.
pub fn describe(name: &str) -> anyhow::Result<Vec<u8>> {
    let mut problem = named(name)?;
    let setting = problem.setting()?;
    let ground = setting.ground();
    let fire =
        Sampler::of(ground.analysis().map()).plane(|cell| [u8::from(ground.layers().under_fire(cell))]);
    problem.references.clear();
    let (facts, mut planes) = planes::terrain(ground.analysis(), json!({"problem": problem}));
    planes.push(("fire", fire));
    Ok(pack(&facts, &planes))
}

/// How `orders` are understood on the problem's map.
pub fn read(name: &str, orders: &Orders) -> anyhow::Result<ResolvedOrders> {
    let problem = named(name)?;
    Ok(orders.resolve(&problem.setting()?.ground(), &problem.force(), problem.arms)?)
}
