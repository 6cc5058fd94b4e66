//! Makes a short plan fast: adds the gatherers, makers and depot, and picks the priorities, that reach its goal soonest.

use std::ops::RangeInclusive;

use fieldcraft_game::{KindId, Rules, Tick};
use fieldcraft_raster::Point;

use super::jobs::Jobs;
use super::needs::Books;
use super::opening::arms_spending;
use super::product::{Product, Work};
use super::timeline::{Batch, Timeline};
use super::{EconomySettings, Goal};
use crate::roles::{is_gatherer, is_soldier};
use crate::situation::{Situation, least};

/// A builder's walk to a site near home.
const LOCAL_WALK_BEATS: f64 = 0.3;
/// A piece that can never be paid for counts as this many ticks of delay.
const NEVER: f64 = 1e9;
const MAX_EXTRA_MAKERS: u32 = 24;
/// Where only the end counts, a little haste still lets the climb see a gain in one of two equally long batches.
const LEAST_HASTE: f64 = 0.25;

/// A piece of work with the ticks from now at which it should start and end.
#[derive(Clone, Copy, Debug)]
pub(super) struct Timed {
    pub work: Work,
    pub start: Tick,
    pub end: Tick,
    /// Added for speed, where the goal does not need it.
    pub is_investment: bool,
}

/// What a goal is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// It came from outside, and only its end counts.
    Given,
    /// Other goals will follow, and the first soldiers are hurried.
    War,
    /// As in war, with the enemy at the gates.
    Defence,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Gatherers,
    /// Buildings and upgrades that the plan needs.
    Groundwork,
    Units,
    ExtraMakers,
}

const PRIORITIES: [[Class; 4]; 4] = {
    use Class::{ExtraMakers, Gatherers, Groundwork, Units};
    [
        [Gatherers, Groundwork, Units, ExtraMakers],
        [Gatherers, Groundwork, ExtraMakers, Units],
        [Groundwork, Gatherers, Units, ExtraMakers],
        [Groundwork, Units, Gatherers, ExtraMakers],
    ]
};

/// A batch with what the search needs to know of it.
#[derive(Clone)]
struct Line {
    batch: Batch,
    class: Class,
    /// The plan's works for it; none for an investment.
    works: Vec<Work>,
    /// For an investment, how many may be made, and where.
    counts: RangeInclusive<u32>,
    near: Point,
}

/// The plan's works and any investments, in order of starting.
pub(super) fn hasten(
    situation: &Situation,
    books: &Books,
    jobs: &Jobs,
    goal: &Goal,
    works: Vec<Work>,
    purpose: Purpose,
) -> Vec<Timed> {
    let (settings, is_at_war) = (&situation.doctrine.economy, purpose != Purpose::Given);
    let judge = Judge {
        rules: situation.rules,
        timeline: Timeline::new(situation, books, jobs),
        soldiers_due: if is_at_war { books.opening.still_due(situation, jobs) } else { &[] },
        settings,
        horizon: is_at_war.then(|| f64::from(situation.ticks(settings.horizon_beats))),
    };
    let needed = needed_lines(situation, &works);
    let field = books.field_to_invest_in(situation).filter(|_| is_at_war && goal.site.is_none());
    let expanding = field
        .and_then(|field| depot_line(situation, field))
        .map(|depot| ([depot].into_iter().chain(needed.clone()).collect(), &PRIORITIES[..2]));
    let choices = [(needed, &PRIORITIES[..])].into_iter().chain(expanding);
    let mut tried = Vec::new();
    for (mut lines, priorities) in choices {
        if !goal.fewest_steps {
            lines.extend(investments(situation, books, jobs, &lines, is_at_war));
        }
        // Gatherers that are to fight wait only for soldiers that can be trained at once.
        let is_allowed = |order: &&[Class; 4]| match books.opening.militia_crew {
            Some(_) if arms_spending(situation) > 0.0 => order[1] == Class::Units,
            Some(_) => order[0] == Class::Gatherers,
            None => true,
        };
        for priorities in priorities.iter().filter(is_allowed) {
            lines.sort_by_key(|line| priorities.iter().position(|&class| class == line.class));
            tried.push((judge.tune(&mut lines), lines.clone()));
        }
    }
    let best = least(tried.into_iter(), |(delay, _)| *delay).map(|(_, lines)| lines).unwrap_or_default();
    let mut timed = judge.lay_out(&best);
    add_moves(situation, &works, &mut timed);
    timed
}

fn needed_lines(situation: &Situation, works: &[Work]) -> Vec<Line> {
    let mut lines: Vec<Line> = Vec::new();
    for &work in works {
        let Work::Make { product, near } = work else { continue };
        let line = match lines.iter().position(|line| line.batch.product == product) {
            Some(index) => &mut lines[index],
            None => {
                let class = match product {
                    Product::Kind(kind) if is_gatherer(situation.rules.kind(kind)) => Class::Gatherers,
                    Product::Kind(kind) if situation.rules.kind(kind).is_mobile() => Class::Units,
                    _ => Class::Groundwork,
                };
                let batch = Batch {
                    product,
                    count: 0,
                    walk: walk(situation, product, situation.home.distance(near)),
                };
                lines.push_mut(Line { batch, class, works: Vec::new(), counts: 0..=0, near })
            }
        };
        line.batch.count += 1;
        line.works.push(work);
    }
    lines.sort_by_key(|line| {
        std::cmp::Reverse((line.class == Class::Units).then(|| line.batch.product.time(situation.rules)))
    });
    lines
}

/// Ticks for the maker of `product` to go `distance` cells and find a site; 0 if it does not move.
fn walk(situation: &Situation, product: Product, distance: f64) -> Tick {
    let speed =
        product.makers(situation.rules).first().map_or(0.0, |&maker| situation.rules.kind(maker).speed);
    if speed > 0.0 { situation.ticks(LOCAL_WALK_BEATS).max((distance / speed) as Tick) } else { 0 }
}

fn depot_line(situation: &Situation, field: Point) -> Option<Line> {
    let product = Product::Kind(situation.roles.depot?);
    let batch = Batch { product, count: 1, walk: walk(situation, product, situation.home.distance(field)) };
    Some(Line { batch, class: Class::Groundwork, works: Vec::new(), counts: 1..=1, near: field })
}

/// A line for each kind of which more might help. Each starts at a generous count, since more gatherers pay only
/// with more makers and the reverse, which a climb from none would never find.
fn investments(
    situation: &Situation,
    books: &Books,
    jobs: &Jobs,
    needed: &[Line],
    is_at_war: bool,
) -> Vec<Line> {
    let rules = situation.rules;
    let planned = |product| {
        needed.iter().filter(|line| line.batch.product == product).map(|line| line.batch.count).sum::<u32>()
    };
    let expected = |product| jobs.with_owned(situation, product) + planned(product);
    let line = |product: Product, class, guess: u32, counts: RangeInclusive<u32>| {
        let batch = Batch {
            product,
            count: guess.clamp(*counts.start(), *counts.end()),
            walk: walk(situation, product, 0.0),
        };
        let is_makeable =
            product.missing(rules, &|need| expected(need) > 0).is_some_and(|missing| missing.is_empty());
        is_makeable.then_some(Line { batch, class, works: Vec::new(), counts, near: situation.home })
    };
    let expands = |depot| expected(Product::Kind(depot)) > situation.count(depot) as u32;
    let income = books.prospect.as_ref().filter(|_| situation.roles.depot.is_some_and(expands));
    let gatherers = situation.roles.gatherer.map(Product::Kind).and_then(|gatherer| {
        let wanted = income.unwrap_or(&books.income).wanted as u32;
        let vacant = wanted.saturating_sub(expected(gatherer));
        let whole_grains = vacant - vacant % situation.doctrine.economy.grain_units.max(1);
        line(gatherer, Class::Gatherers, whole_grains, 0..=vacant)
    });
    let trained = needed.iter().filter(|line| line.class == Class::Units);
    let mut makers: Vec<_> = trained.flat_map(|line| line.batch.product.makers(rules)).copied().collect();
    makers.sort();
    makers.dedup();
    let makers = makers.into_iter().filter_map(|maker| {
        let short = busy_makers(situation, needed, maker).saturating_sub(expected(Product::Kind(maker)));
        let limit = if is_at_war { short.min(MAX_EXTRA_MAKERS) } else { MAX_EXTRA_MAKERS };
        line(Product::Kind(maker), Class::ExtraMakers, short, 0..=limit)
    });
    gatherers.into_iter().chain(makers).collect()
}

/// How many of `maker` the `needed` units keep at work. In a war, more would only stand idle once these are made.
fn busy_makers(situation: &Situation, needed: &[Line], maker: KindId) -> u32 {
    let (rules, settings) = (situation.rules, &situation.doctrine.economy);
    let batches =
        needed.iter().map(|line| line.batch).filter(|batch| batch.product.makers(rules).contains(&maker));
    let work: f64 = batches.map(|batch| f64::from(batch.count) * f64::from(batch.product.time(rules))).sum();
    (work / f64::from(situation.ticks(settings.maker_work_beats))).round() as u32
}

struct Judge<'a> {
    rules: &'a Rules,
    timeline: Timeline<'a>,
    soldiers_due: &'a [f64],
    settings: &'a EconomySettings,
    /// In ticks, if other goals will follow this one.
    horizon: Option<f64>,
}

impl Judge<'_> {
    /// Climbs to the best count for each investment, and gives the delay that is left.
    fn tune(&self, lines: &mut [Line]) -> f64 {
        let mut best = self.delay(lines);
        loop {
            let before = best;
            for index in 0..lines.len() {
                let strides: &[i32] =
                    if lines[index].class == Class::Gatherers { &[-4, 4, -1, 1] } else { &[-1, 1, 2] };
                for &stride in strides.iter().filter(|_| lines[index].works.is_empty()).collect::<Vec<_>>() {
                    best = self.climb(lines, index, stride, best);
                }
            }
            if best == before {
                return best;
            }
        }
    }

    fn climb(&self, lines: &mut [Line], index: usize, stride: i32, mut best: f64) -> f64 {
        let grain =
            if lines[index].class == Class::Gatherers { self.settings.grain_units.max(1) as i32 } else { 1 };
        loop {
            let present = lines[index].batch.count;
            let Some(count) = present
                .checked_add_signed(stride * grain)
                .filter(|&count| lines[index].counts.contains(&count))
            else {
                return best;
            };
            lines[index].batch.count = count;
            let delay = self.delay(lines);
            if delay >= best {
                lines[index].batch.count = present;
                return best;
            }
            best = delay;
        }
    }

    /// The ticks until the goal, plus the prices of late units, of late first soldiers and of a poor income after.
    fn delay(&self, lines: &[Line]) -> f64 {
        let batches: Vec<Batch> = lines.iter().map(|line| line.batch).collect();
        let (mut finish, mut soldiers, mut worth, mut worth_ticks) = (0, Vec::new(), 0.0, 0.0);
        let mut timeline = self.timeline.clone();
        let unstarted = timeline.run(&batches, |index, start, end| {
            let product = batches[index].product;
            if lines[index].works.is_empty() {
                finish = finish.max(start);
            } else {
                finish = finish.max(end);
                worth += product.worth(self.rules);
                worth_ticks += product.worth(self.rules) * f64::from(end);
            }
            if matches!(product, Product::Kind(kind) if is_soldier(self.rules.kind(kind))) {
                soldiers.push(end);
            }
        });
        soldiers.sort_unstable();
        let late: f64 =
            soldiers.iter().zip(self.soldiers_due).map(|(&end, due)| (f64::from(end) - due).max(0.0)).sum();
        let (haste, next_goal) = self.horizon.map_or((LEAST_HASTE, 0.0), |horizon| {
            let rate = timeline.lasting_rate(horizon);
            (self.settings.haste, if rate > 0.0 { worth / rate } else { 0.0 })
        });
        f64::from(finish)
            + haste * worth_ticks / worth.max(1.0)
            + self.settings.foresight * next_goal
            + self.settings.readiness * late
            + NEVER * f64::from(unstarted)
    }

    fn lay_out(&self, lines: &[Line]) -> Vec<Timed> {
        let batches: Vec<Batch> = lines.iter().map(|line| line.batch).collect();
        let mut works: Vec<_> = lines.iter().map(|line| line.works.iter().copied()).collect();
        let mut timed = Vec::new();
        self.timeline.clone().run(&batches, |index, start, end| {
            let extra = Work::Make { product: batches[index].product, near: lines[index].near };
            let needed = works[index].next();
            timed.push(Timed { work: needed.unwrap_or(extra), start, end, is_investment: needed.is_none() });
        });
        timed
    }
}

/// Appends the plan's moves, each after the units of its kind are made.
fn add_moves(situation: &Situation, works: &[Work], timed: &mut Vec<Timed>) {
    for &work in works {
        let Work::Move { kind, from, to } = work else { continue };
        let made = timed.iter().filter(|earlier| earlier.work.product() == Some(Product::Kind(kind)));
        let start = made.map(|earlier| earlier.end).max().unwrap_or(0);
        let end = start.saturating_add((from.distance(to) / situation.rules.kind(kind).speed) as Tick);
        timed.push(Timed { work, start, end, is_investment: false });
    }
}
