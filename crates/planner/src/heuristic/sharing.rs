//! Divides each operator's weight among the goals that it can serve.
//!
//! Additive costs charge every goal in full for a step that serves them all, so they never choose to move a
//! squad or to build at the front. With shared weights, each goal sees its own part of the bill.

use std::collections::VecDeque;

use super::UNIT;
use super::graph::Graph;
use crate::meter::Meter;
use crate::task::Task;

pub(super) async fn weights(task: &Task, graph: &Graph, meter: &Meter) -> Vec<u32> {
    // Sets of goals, as bits. Past 64 goals, several share a bit.
    let mut of_condition = vec![0u64; task.tests.len()];
    let mut of_rule = vec![0u64; graph.rule_count() as usize];
    let mut is_queued = vec![false; task.tests.len()];
    let mut queue: VecDeque<u32> =
        task.goal.iter().copied().filter(|&goal| !task.holds(goal, &task.initial)).collect();
    for (index, &goal) in queue.iter().enumerate() {
        of_condition[goal as usize] = 1 << (index % 64);
        is_queued[goal as usize] = true;
    }
    while let Some(condition) = queue.pop_front() {
        is_queued[condition as usize] = false;
        let goals = of_condition[condition as usize];
        let mut work = 2;
        for rule in graph.achievers(task, condition) {
            work += 1;
            if goals & !of_rule[rule as usize] == 0 {
                continue;
            }
            of_rule[rule as usize] |= goals;
            for &need in &graph.needs[rule] {
                let known = &mut of_condition[need as usize];
                if goals & !*known != 0 && !std::mem::replace(&mut is_queued[need as usize], true) {
                    queue.push_back(need);
                }
                *known |= goals;
            }
        }
        meter.spend(work).await;
    }
    let served = |operator| {
        graph.rules_of(operator).fold(0, |goals, rule| goals | of_rule[rule as usize]).count_ones()
    };
    let by_operator: Vec<u32> = task.operator_ids().map(|operator| UNIT / served(operator).max(1)).collect();
    graph.weights(|operator| by_operator[operator as usize])
}
