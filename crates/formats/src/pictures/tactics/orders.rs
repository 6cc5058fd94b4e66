//! Orders on the map, and what the coach makes of them.

use fieldcraft_tactics::{Critique, Ground, Orders, ResolvedGroup, ResolvedOrders, Task};

use super::{mark, number, situation, trace};
use crate::draw::{Colour, Key, Pen, Scene, Symbol};

/// The `resolved` routes and positions, over the sketches of the `written` orders.
pub fn orders(ground: &Ground, written: &Orders, resolved: &ResolvedOrders) -> Scene {
    let mut scene = situation(ground);
    let pen = Pen::new(Colour::GREY, 1.2).dashed();
    for group in written.groups.iter().filter(|group| group.axis.len() > 1) {
        scene.line(&group.axis, pen);
        scene.legend(Key::Line(pen), "Axis as sketched");
    }
    for (count, case) in (1..).zip(&written.contingencies) {
        mark(&mut scene, case.if_held, Symbol::Cross, Colour::GREY, "Contingency if this is held");
        scene.note(format!("Contingency {count}: {} changes plan if {} is held.", case.group, case.if_held));
    }
    draw_plan(&mut scene, ground, resolved);
    scene
}

/// The player's plan over the nearest reference solution, with each finding numbered.
pub fn critique(ground: &Ground, critique: &Critique) -> Scene {
    let mut scene = situation(ground);
    for group in &critique.solution.groups {
        let pen = Pen::new(Colour::GREY, 2.0).dashed();
        trace(&mut scene, &[&group.points[..], walked_on(group)].concat(), pen, "Reference solution");
        scene.minor_label(group.position, format!("{}, {}", group.task, group.units), Colour::GREY);
    }
    draw_plan(&mut scene, ground, &critique.plan);
    for (count, finding) in (1..).zip(&critique.findings) {
        mark(&mut scene, finding.at, Symbol::Cross, Colour::ENEMY, "Finding");
        scene.label(finding.at, count.to_string(), Colour::ENEMY);
        scene.note(format!("{count}. {}", finding.what));
    }
    scene
}

fn walked_on(group: &ResolvedGroup) -> &[fieldcraft_raster::Point] {
    if group.task == Task::Seize { &group.onward } else { &[] }
}

fn symbol_of(task: Task) -> Symbol {
    match task {
        Task::Seize => Symbol::Square,
        Task::Hold => Symbol::Flag,
        Task::Screen => Symbol::Triangle,
        Task::Support => Symbol::Star,
        Task::Ambush => Symbol::Diamond,
        _ => Symbol::Ring,
    }
}

fn draw_plan(scene: &mut Scene, ground: &Ground, plan: &ResolvedOrders) {
    // Groups often share a way, so each line is thinner than those under it.
    let width = |index: usize| 2.0 + 3.0 * (plan.groups.len() - index) as f64 / plan.groups.len() as f64;
    for (index, group) in plan.groups.iter().enumerate() {
        let colour = Colour::series(index);
        scene.line(&group.points, Pen::new(colour, width(index)));
        if group.task == Task::Seize {
            scene.arrow(&group.onward, Pen::new(colour, 3.0).dotted());
        } else if group.reachable {
            scene.line(&[group.position, group.objective], Pen::new(colour, 1.2).dotted());
        }
        group.posts.iter().for_each(|&post| scene.symbol(post, Symbol::Dot, colour));
    }
    for group in &plan.groups {
        let start = group.points.first().copied().unwrap_or(group.position);
        mark(scene, start, Symbol::FriendlyUnit, Colour::FRIEND, "Start");
        mark(scene, group.objective, Symbol::Target, Colour::INK, "Objective");
    }
    for (index, group) in plan.groups.iter().enumerate() {
        let ResolvedGroup { name, units, task, arrive, .. } = group;
        let when =
            if group.reachable { format!("in position at {arrive:.0}") } else { "no way there".to_owned() };
        let meaning = format!("{name}: {units} to {task}, {when}");
        mark(scene, group.position, symbol_of(*task), Colour::series(index), &meaning);
        scene.label(group.position, name, Colour::series(index));
    }
    number(scene, ground, plan.groups.iter().flat_map(|group| &group.chokepoints));
    if !plan.purpose.is_empty() {
        scene.note(format!("Purpose: {}", plan.purpose));
    }
}
