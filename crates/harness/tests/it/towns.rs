//! The economy of an ordinary RTS, undisturbed: houses, fields, forests, phases, and a plan behind each.

use std::collections::BTreeSet;

use fieldcraft_arena::{Arena, Blueprint, Piece, Setup};
use fieldcraft_command::{Decision, Detail, Doctrine, Entry, General, Goal, PlannedStep, Purpose, StepState};
use fieldcraft_game::{
    Change, Engine, Failure, Observation, Player, PlayerId, Report, Rules, Scaling, Stat, Status, Task,
    Territory, Tick, Unit, UnitId, Upgrade,
};
use fieldcraft_harness::matches::ArenaEngine;
use fieldcraft_raster::{Connectivity, Grid, label_components};

const US: PlayerId = PlayerId(0);

/// One general, alone on the map of a game for two.
struct Town {
    engine: ArenaEngine,
    arena_setup: Setup,
    general: General,
    journal: Vec<Entry>,
    units: Vec<Unit>,
    tick: Tick,
    /// Orders that the engine will not take, how often it has said so, and what it has yet to report.
    refuses: fn(&Task) -> bool,
    refusals: usize,
    reports: Vec<Report>,
    /// Changes what the general is shown.
    retouch: Box<dyn Fn(&mut Observation)>,
}

impl Town {
    fn new(mut setup: Setup, doctrine: &str) -> Self {
        let arena = Arena::new(&setup).unwrap();
        let kept = arena.units().filter(|unit| unit.owner != Some(PlayerId(1)));
        let pieces = kept.map(|it| Piece::new(&arena.rules().kind(it.kind).name, it.owner, it.position, 1));
        (setup.pieces, setup.terrain) = (Some(pieces.collect()), Some(arena.terrain().clone()));
        let engine = ArenaEngine::new(&setup).unwrap();
        let general = General::new(engine.start(US), Doctrine::from_toml(doctrine).unwrap()).unwrap();
        let (journal, units, reports) = Default::default();
        Self {
            engine,
            arena_setup: setup,
            general,
            journal,
            units,
            tick: 0,
            refuses: |_| false,
            refusals: 0,
            reports,
            retouch: Box::new(|_| {}),
        }
    }

    fn step(&mut self) {
        let mut seen = self.engine.observe(US).unwrap();
        seen.reports.append(&mut self.reports);
        (self.retouch)(&mut seen);
        let mut orders = self.general.decide(&seen);
        let refused = orders.extract_if(.., |order| (self.refuses)(&order.task));
        self.reports = refused.map(|it| Report::new(it.unit, Status::Failed(Failure::NotAllowed))).collect();
        self.refusals += self.reports.len();
        self.engine.submit(US, &orders);
        self.engine.advance().unwrap();
        self.journal.extend(self.general.take_journal());
        (self.tick, self.units) = (seen.tick, seen.units);
    }

    fn run_to(&mut self, tick: Tick) {
        while self.tick < tick {
            self.step();
        }
        assert_eq!(self.engine.scoreboard().illegal_orders[0], 0);
    }

    fn all(&self, name: &str) -> Vec<&Unit> {
        let kind = self.engine.setting().rules.kind_named(name);
        let is_ours = |unit: &&Unit| unit.owner.is_none_or(|owner| owner == US) && !unit.unfinished;
        self.units.iter().filter(|unit| Some(unit.kind) == kind).filter(is_ours).collect()
    }

    /// Each plan's number, whether it mends another, and its steps.
    fn plans(&self) -> impl Iterator<Item = (u32, bool, &[PlannedStep])> {
        self.journal.iter().filter_map(|entry| match &entry.detail {
            Some(Detail::Plan { plan, repair, steps, .. }) => Some((*plan, *repair, &steps[..])),
            _ => None,
        })
    }
}

/// Game 5, after a `change` to its rules.
fn with_rules(change: impl Fn(&mut Rules)) -> Setup {
    let (mut setup, mut blueprint) = (Setup::new(5, 1), Blueprint::default());
    change(blueprint.rules_mut());
    setup.blueprint = Some(blueprint.into());
    setup
}

fn let_spearmen_gather(rules: &mut Rules) {
    let [villager, spearman] = ["villager", "spearman"].map(|name| rules.kind_named(name).unwrap().0);
    rules.kinds[spearman].gathering = rules.kinds[villager].gathering.clone();
}

#[test]
fn a_town_grows_with_fields_by_its_depots_and_walls_nobody_in() {
    let mut town = Town::new(Setup::new(5, 1), "");
    town.run_to(3600);
    let rules = town.engine.setting().rules;
    let own = || town.units.iter().filter(|unit| unit.owner == Some(US));
    assert!(own().map(|unit| rules.kind(unit.kind).population).sum::<u32>() >= 110);

    let gap = |a: &Unit, b: &Unit| {
        rules.kind(a.kind).footprint.gap(a.position, rules.kind(b.kind).footprint, b.position)
    };
    let barns = [town.all("town_centre"), town.all("granary")].concat();
    assert!(town.all("field").len() >= 3);
    assert!(town.all("field").iter().all(|field| barns.iter().any(|barn| gap(field, barn) <= 6.0)));
    assert!(
        town.all("storehouse")
            .iter()
            .any(|store| town.all("tree").iter().any(|tree| gap(store, tree) <= 5.0))
    );

    let ground = town.engine.setting().ground;
    let solids: Vec<&Unit> =
        own().filter(|it| !rules.kind(it.kind).is_mobile() && !rules.kind(it.kind).walkable).collect();
    let pieces = |solids: &[&Unit]| {
        let open = Grid::from_fn(ground.width(), ground.height(), |cell| {
            let covers = |it: &&Unit| {
                rules.kind(it.kind).footprint.gap(it.position, Default::default(), cell.centre()) < -0.01
            };
            rules.walking_speed(ground[cell]) > 0.0 && !solids.iter().any(covers)
        });
        label_components(&open, Connectivity::Four).labels.values().iter().copied().max()
    };
    assert_eq!(pieces(&solids), pieces(&[]));

    let felled = town.arena_setup.pieces.iter().flatten().filter(|it| it.kind == "tree").count()
        - town
            .engine
            .overview()
            .unwrap()
            .units
            .iter()
            .filter(|it| rules.kind(it.kind).name == "tree")
            .count();
    let repairs = town.plans().filter(|&(_, is_repair, _)| is_repair).count();
    assert!(felled >= 20 && 4 * repairs <= felled, "{repairs} plans were mended for {felled} trees");
}

#[test]
fn all_that_is_made_can_be_traced_to_a_step_a_goal_and_a_desire() {
    let mut town = Town::new(Setup::new(5, 2), "");
    town.run_to(1500);
    let mut purposes = BTreeSet::new();
    for entry in town.journal.iter().filter(|entry| entry.decision == Some(Decision::Begin)) {
        let Some(Detail::Step { plan, step, state: StepState::Started, .. }) = entry.detail else {
            panic!("{entry}")
        };
        let step = &town.plans().find(|it| it.0 == plan).unwrap().2[step];
        assert!(
            entry.what.ends_with(&step.label) && !step.goal.is_empty() && step.desire.is_some(),
            "{step:?}"
        );
        purposes.insert(format!("{:?}", step.purpose));
    }
    assert_eq!(purposes.len(), 3, "{purposes:?}");
}

#[test]
fn the_planner_finds_the_cheapest_way_through_a_phase_and_the_schedule_is_kept() {
    let mut town = Town::new(Setup::new(5, 3), "motivations = false");
    let knight = town.engine.setting().rules.kind_named("knight").unwrap();
    town.general.pursue(Goal::new().with_units(knight, 8)).unwrap();
    while town.all("knight").len() < 8 {
        town.run_to(town.tick + 1);
        assert!(town.tick < 6000, "{:#?}", town.journal);
    }
    let steps = town.plans().next().unwrap().2;
    let needed = steps.iter().filter(|step| step.purpose == Purpose::Prerequisite);
    let mut labels: Vec<&str> = needed.map(|step| step.label.as_str()).collect();
    labels.sort_unstable();
    assert_eq!(
        labels,
        ["build barracks", "build house", "build house", "build stable", "research town_phase"]
    );
    let planned =
        steps.iter().filter(|step| step.purpose == Purpose::Goal).map(|step| step.end).max().unwrap();
    assert!(planned.abs_diff(town.tick) <= planned / 10, "planned for {planned}, and done at {}", town.tick);
}

#[test]
fn a_house_that_is_ordered_is_gathered_for_though_the_rest_of_the_plan_takes_no_wood() {
    let mut town = Town::new(Setup::new(5, 1_000_012), "motivations = false");
    let scout = town.engine.setting().rules.kind_named("scout").unwrap();
    town.general.pursue(Goal::new().with_units(scout, 13)).unwrap();
    town.run_to(1800);
    assert_eq!(town.all("scout").len(), 13);
}

#[test]
fn what_the_engine_refuses_is_not_ordered_again_until_something_has_changed() {
    let mut town = Town::new(Setup::new(5, 1), "");
    town.refuses = |task| matches!(task, Task::Train { kind } if kind.0 == 0);
    town.run_to(1200);
    let rules = town.engine.setting().rules;
    let built =
        town.units.iter().filter(|it| it.owner == Some(US) && rules.kind(it.kind).is_building()).count();
    assert!((1..=built + 1).contains(&town.refusals), "{} refusals, with {built} buildings", town.refusals);
    assert!(town.all("archer").len() + town.all("spearman").len() > 6);
}

#[test]
fn an_army_is_raised_in_generated_games_with_the_planner_and_without() {
    for seed in 0..12 {
        let mut town = Town::new(Setup::generated(seed, seed), ["", "planner = false"][seed as usize % 2]);
        let rules = town.engine.setting().rules;
        let soldiers = |town: &Town| {
            let kinds =
                town.units.iter().filter(|unit| unit.owner == Some(US)).map(|unit| rules.kind(unit.kind));
            kinds.filter(|kind| kind.is_mobile() && kind.name != "worker").count()
        };
        while soldiers(&town) < 8 {
            town.run_to(town.tick + 1);
            assert!(town.tick < rules.time_limit.unwrap() / 4, "rules {seed}: {} soldiers", soldiers(&town));
        }
    }
}

#[test]
fn what_a_scarce_resource_cannot_pay_for_is_made_up_with_soldiers_who_need_none() {
    // Under these rules a shooter is the better buy, but costs only what a few wells give.
    let mut town = Town::new(Setup::generated(55, 55), "");
    town.run_to(4500);
    let [shooters, raiders] = ["shooter", "raider"].map(|kind| town.all(kind).len());
    assert!(shooters >= 5 && raiders >= shooters, "{shooters} and {raiders}");
}

#[test]
fn a_tier_is_bought_for_the_army_that_it_leads_to() {
    let mut town = Town::new(Setup::new(3, 1), "");
    town.run_to(1800);
    assert!(town.all("tank").len() > town.all("marine").len());
}

#[test]
fn a_save_at_any_tick_resumes_alike_and_another_build_plays_on_from_what_it_knew() {
    let (mut town, mut twin) = (Town::new(Setup::generated(7, 7), ""), Town::new(Setup::generated(7, 7), ""));
    for tick in (1..8).chain((97..600).step_by(53)) {
        town.run_to(tick);
        twin.run_to(tick);
        twin.general = serde_json::from_str(&serde_json::to_string(&twin.general).unwrap()).unwrap();
        assert_eq!(town.units, twin.units, "tick {tick}");
    }
    let mut saved = serde_json::to_value(&twin.general).unwrap();
    (saved["cache"]["build"], saved["cache"]["mind"]) = ("another".into(), "of another shape".into());
    twin.general = serde_json::from_value(saved.clone()).unwrap();
    assert_eq!(serde_json::to_value(&twin.general).unwrap()["durable"], saved["durable"]);
    let count = |town: &Town| town.units.iter().filter(|unit| unit.owner == Some(US)).count();
    let before = count(&twin);
    town.run_to(1500);
    twin.run_to(1500);
    assert!(count(&twin) > before && 5 * count(&twin) >= 4 * count(&town));
}

#[test]
fn an_idle_maker_begins_the_part_of_a_batch_that_can_be_paid_for() {
    let setup = with_rules(|rules| {
        let units = rules.kinds.iter_mut().filter(|kind| kind.is_mobile() && !kind.made_by.is_empty());
        units.for_each(|kind| kind.batch = Some(Scaling::new(10, 0.7)));
    });
    let mut town = Town::new(setup, "");
    town.run_to(2400);
    let is_a_part = |entry: &&Entry| {
        let Some(Detail::Step { plan, step, state: StepState::Started, .. }) = entry.detail else {
            return false;
        };
        let label = &town.plans().find(|it| it.0 == plan).unwrap().2[step].label;
        label.contains('×') && !entry.what.ends_with(label)
    };
    assert!(town.journal.iter().any(|entry| is_a_part(&entry)));
}

#[test]
fn a_town_with_no_room_left_to_build_widens_its_borders() {
    let is_researched = |territory: f64| {
        let setup = with_rules(|rules| {
            let centre = rules.kind_named("town_centre").unwrap();
            let buildings = rules.kinds.iter_mut().filter(|kind| kind.is_building() && !kind.depot);
            buildings.for_each(|kind| kind.site.territory = Territory::Own);
            rules.kinds[centre.0].territory = territory;
            let (mut survey, mut change) =
                (Upgrade::new("survey", centre), Change::new(Stat::Territory, 4.0, 0.0));
            change.kinds = vec![centre];
            (survey.cost, survey.research_time, survey.changes) = (vec![50], 50, vec![change]);
            rules.upgrades.push(survey);
        });
        let mut town = Town::new(setup, "");
        town.run_to(3600);
        town.journal.iter().any(|it| it.decision == Some(Decision::Begin) && it.what.ends_with("survey"))
    };
    assert_eq!([8.0, 60.0].map(is_researched), [true, false]);
}

#[test]
fn no_second_storehouse_is_built_unless_it_shortens_the_haul_enough() {
    let storehouses = |doctrine| {
        let mut town = Town::new(Setup::new(5, 1), doctrine);
        town.run_to(3600);
        town.all("storehouse").len()
    };
    let (exacting, usual) = (storehouses("building.haul_share = 0.01"), storehouses(""));
    assert!(exacting == 1 && usual > 1, "{exacting} and {usual}");
}

#[test]
fn soldiers_who_can_gather_are_kept_in_proportion_to_the_crew() {
    // On many maps the plan has as many soldiers anyway, so one map at one tick shows nothing.
    let soldiers = |doctrine| {
        let mut total = 0;
        for seed in 1..=4 {
            let mut setup = with_rules(let_spearmen_gather);
            setup.seed = seed;
            let mut town = Town::new(setup, doctrine);
            for tick in (900..=1800).step_by(100) {
                town.run_to(tick);
                total += ["spearman", "swordsman", "archer"]
                    .map(|kind| town.all(kind).len())
                    .iter()
                    .sum::<usize>();
            }
        }
        total
    };
    let (guarded, bare) = (soldiers("opening.guard_share = 0.6"), soldiers("opening.guard_share = 0"));
    assert!(guarded > bare, "{guarded} against {bare}");
}

#[test]
fn an_enemy_who_meets_a_soldier_with_a_load_far_from_home_is_not_raiding_the_mines() {
    let is_alarmed = |carrier: &str| {
        let mut town = Town::new(with_rules(let_spearmen_gather), "");
        let setting = town.engine.setting();
        let open = setting
            .ground
            .bounds()
            .cells()
            .filter(|&it| setting.rules.walking_speed(setting.ground[it]) > 0.0);
        let middle =
            fieldcraft_raster::Point::new(setting.ground.width() as f64, setting.ground.height() as f64)
                * 0.5;
        let at = open
            .map(|it| it.centre())
            .min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))
            .unwrap();
        let unit = |id, kind, owner| {
            Unit::new(UnitId(id), setting.rules.kind_named(kind).unwrap(), Some(owner), at, 20)
        };
        let mut met = [unit(1 << 20, carrier, US), unit(1 << 21, "swordsman", PlayerId(1))];
        (met[0].amount, met[0].carrying) = (5, Some(0));
        town.retouch = Box::new(move |seen| seen.units.extend(met.clone()));
        (0..40).for_each(|_| town.step());
        town.journal
            .iter()
            .any(|it| matches!(it.decision, Some(Decision::Defend | Decision::Evacuate | Decision::Militia)))
    };
    assert_eq!(["villager", "spearman"].map(is_alarmed), [true, false]);
}
