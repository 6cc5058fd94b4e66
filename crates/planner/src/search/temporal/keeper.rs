//! Keeps the best order of events so far, and publishes it as a plan with times.

use super::activities::{Activities, start_of};
use super::run::{Event, Run};
use crate::ground::Ground;
use crate::model::TOLERANCE;
use crate::plan::Plan;
use crate::search::Assignment;
use crate::search::improve::score;

/// The halvings spent on finding the least duration that will do.
const HALVINGS: usize = 40;

pub(super) struct Keeper<'a> {
    assignment: &'a Assignment,
    ground: &'a Ground,
    activities: &'a Activities<'a>,
    run: Run<'a>,
    /// The score of the published plan.
    pub best: f64,
}

impl<'a> Keeper<'a> {
    pub fn new(assignment: &'a Assignment, ground: &'a Ground, activities: &'a Activities<'a>) -> Self {
        Self { assignment, ground, activities, run: Run::new(activities), best: f64::INFINITY }
    }

    pub fn has_plan(&self) -> bool {
        self.best < f64::INFINITY
    }

    /// Infinite unless the events reach the goal and can be scheduled.
    async fn score(&mut self, events: &[Event]) -> f64 {
        let makespan = (self.run.replay(events) && self.run.is_goal()).then(|| self.run.schedule()).flatten();
        self.assignment.meter.spend(10 + self.run.take_work()).await;
        makespan.map_or(f64::INFINITY, |makespan| self.run.score(makespan))
    }

    /// Publishes the events if they beat the best so far.
    pub async fn offer(&mut self, events: &[Event]) {
        let score = self.score(events).await;
        if score < self.best - TOLERANCE {
            self.publish(score).await;
        }
    }

    /// Offers the events, and then the same without needless steps and with no step longer than it must be.
    pub async fn offer_trimmed(&mut self, mut events: Vec<Event>, deadline: u64) {
        let first = self.score(&events).await;
        let (mut score, count) = (first, events.len());
        if first < self.best - TOLERANCE {
            self.publish(first).await;
        }
        for index in (0..count).rev() {
            let Some(&Event::Start { activity, .. }) = events.get(index) else { continue };
            if self.assignment.meter.spent() > deadline || first == f64::INFINITY {
                break;
            }
            let fewer = self.without(&events, index);
            let fewer_score = self.score(&fewer).await;
            if fewer_score <= score {
                (events, score) = (fewer, fewer_score);
            } else if self.activities.has_choice(activity) {
                score = self.hasten(&mut events, index, score).await;
            }
        }
        if (score < first || events.len() < count) && self.score(&events).await <= self.best {
            self.publish(score).await;
        }
    }

    /// The events without the start at `index` and whatever then fails, its end included.
    fn without(&mut self, events: &[Event], index: usize) -> Vec<Event> {
        self.run.restart();
        let others = events[..index].iter().chain(&events[index + 1..]);
        others.copied().filter(|&event| self.run.take(event).is_ok()).collect()
    }

    /// Bisects the duration of the start at `index`, and returns the new score.
    async fn hasten(&mut self, events: &mut [Event], index: usize, mut score: f64) -> f64 {
        let Event::Start { activity, .. } = events[index] else { return score };
        self.run.replay(&events[..=index]);
        let mut enough = self.run.instances.last().map_or(0.0, |instance| instance.least);
        let mut too_short = 0.0;
        for _ in 0..HALVINGS {
            let wish = ((too_short + enough) * 500.0_f64).round() / 1000.0;
            if wish <= too_short || wish >= enough {
                break;
            }
            let old = std::mem::replace(&mut events[index], Event::Start { activity, wish });
            match self.score(events).await {
                shorter if shorter <= score => (enough, score) = (wish, shorter),
                _ => (too_short, events[index]) = (wish, old),
            }
        }
        score
    }

    /// Publishes what was last scored, if the validator agrees. It may not where times are too large to tell apart.
    async fn publish(&mut self, new_score: f64) {
        let mut instances = self.run.instances.clone();
        instances.sort_by(|a, b| a.start.total_cmp(&b.start));
        let starts: Vec<u32> = instances.iter().map(|instance| start_of(instance.activity)).collect();
        let steps = self.ground.plan(&starts, &self.assignment.meter).await.steps;
        let plan = Plan { steps, times: instances.iter().map(|instance| instance.timing()).collect() };
        if score(self.assignment, &plan).await.is_some() {
            (self.assignment.plans().best, self.best) = (Some(plan), new_score);
        }
    }
}
