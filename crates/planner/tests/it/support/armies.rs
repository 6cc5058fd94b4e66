//! Random problems for the bundled RTS domains, whose shortest plans follow from arithmetic.

use std::collections::VecDeque;

use fastrand::Rng;

/// Name, plural, price, and the kinds that must exist first.
const KINDS: [(&str, &str, usize, &[usize]); 9] = [
    ("worker", "workers", 50, &[CENTRE]),
    ("marine", "marines", 50, &[BARRACKS]),
    ("toaster", "toasters", 100, &[BARRACKS, ACADEMY]),
    ("tank", "tanks", 150, &[FACTORY]),
    ("academy", "academies", 150, &[BARRACKS]),
    ("mechanisation_bay", "mechanisation_bays", 200, &[BARRACKS]),
    ("factory", "factories", 200, &[CENTRE, BARRACKS]),
    ("barracks", "barracks", 150, &[CENTRE]),
    ("control_centre", "control_centres", 400, &[]),
];
const WORKER: usize = 0;
const MARINE: usize = 1;
const ACADEMY: usize = 4;
const FACTORY: usize = 6;
const BARRACKS: usize = 7;
const CENTRE: usize = 8;
const LOAD: usize = 50;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// Totals of units and buildings, with object pools.
    Pools,
    /// The same with counts per place.
    Counts,
    /// The nth object of a pool, with no minerals.
    Strips,
    /// Marines that exist must cross the map.
    Squad,
    /// Marines that do not yet exist are wanted across the map.
    Front,
}

pub struct Army {
    pub problem: String,
    pub shortest: usize,
}

impl Family {
    pub const ALL: [Self; 5] = [Self::Pools, Self::Counts, Self::Strips, Self::Squad, Self::Front];

    pub fn folder(self) -> &'static str {
        match self {
            Self::Counts => "rts-counts",
            Self::Strips => "rts-strips",
            _ => "rts",
        }
    }

    /// A problem with up to `size` units of a kind.
    pub fn generate(self, seed: u64, size: usize) -> Army {
        let mut rng = Rng::with_seed(seed);
        let mut setting = Setting::new(self, &mut rng);
        let (goal, shortest) = match self {
            Self::Squad | Self::Front => setting.march(&mut rng, size),
            _ => setting.production(&mut rng, size),
        };
        Army { problem: setting.text(&goal, &mut rng), shortest }
    }
}

struct Setting {
    family: Family,
    roads: Vec<(usize, usize)>,
    /// From home to each place.
    distances: Vec<usize>,
    home: usize,
    sites: Vec<usize>,
    minerals: usize,
    owned: [usize; 9],
    wanted: [usize; 9],
}

impl Setting {
    fn new(family: Family, rng: &mut Rng) -> Self {
        let (width, height) = (rng.usize(3..=7), rng.usize(3..=7));
        let mut roads = Vec::new();
        for place in 1..width * height {
            let mut before = Vec::from_iter((place % width > 0).then(|| place - 1));
            before.extend(place.checked_sub(width));
            rng.shuffle(&mut before);
            before.truncate(if rng.u8(..3) == 0 { 2 } else { 1 });
            roads.extend(before.into_iter().flat_map(|other| [(place, other), (other, place)]));
        }
        let home = rng.usize(..width * height);
        let mut distances = vec![usize::MAX; width * height];
        let mut queue = VecDeque::from([(home, 0)]);
        while let Some((place, distance)) = queue.pop_front() {
            if distance < distances[place] {
                distances[place] = distance;
                queue.extend(roads.iter().filter(|road| road.0 == place).map(|road| (road.1, distance + 1)));
            }
        }
        let sites = (0..rng.usize(1..=2)).map(|_| rng.usize(..width * height)).collect();
        let mut owned = [0; 9];
        (owned[WORKER], owned[CENTRE]) = (rng.usize(1..=8), 1);
        Self { family, roads, distances, home, sites, minerals: 0, owned, wanted: owned }
    }

    fn production(&mut self, rng: &mut Rng, size: usize) -> (Vec<String>, usize) {
        self.owned[CENTRE] = usize::from(rng.u8(..4) > 0);
        self.owned[BARRACKS] = usize::from(rng.u8(..5) == 0);
        self.wanted = self.owned;
        let mut kinds = [0, 1, 2, 3, 4, 5, 6, 7, 8];
        rng.shuffle(&mut kinds);
        let asked = &kinds[..rng.usize(1..=4)];
        asked
            .iter()
            .for_each(|&kind| self.wanted[kind] += rng.usize(1..=if kind < ACADEMY { size } else { 2 }));
        for (kind, (.., needs)) in KINDS.iter().enumerate() {
            for &need in needs.iter().filter(|_| self.wanted[kind] > self.owned[kind]).collect::<Vec<_>>() {
                self.wanted[need] = self.wanted[need].max(1);
            }
        }
        let made = |kind: usize| self.wanted[kind] - self.owned[kind];
        let (steps, price) =
            (0..9).fold((0, 0), |sum, kind| (sum.0 + made(kind), sum.1 + made(kind) * KINDS[kind].2));
        self.minerals = [0, rng.usize(..price), price, 2 * price][rng.usize(..4)];
        let shortfall = if self.family == Family::Strips { 0 } else { price.saturating_sub(self.minerals) };
        let walk = self.sites.iter().map(|&site| self.distances[site]).min().filter(|_| shortfall > 0);
        let comparison = if rng.bool() { "=" } else { ">=" };
        let goal = |&kind: &usize| match self.family {
            Family::Strips => format!("(currently_exists {}{})", KINDS[kind].0, self.wanted[kind]),
            _ => format!("({comparison} (total_{}) {})", KINDS[kind].1, self.wanted[kind]),
        };
        (asked.iter().map(goal).collect(), steps + shortfall.div_ceil(LOAD) + walk.unwrap_or(0))
    }

    fn march(&mut self, rng: &mut Rng, size: usize) -> (Vec<String>, usize) {
        let count = rng.usize(1..=size);
        let front = (self.home + rng.usize(1..self.distances.len())) % self.distances.len();
        let distance = self.distances[front];
        self.wanted[MARINE] = count;
        let shortest = if self.family == Family::Squad {
            self.owned[MARINE] = count;
            (2 * count + distance + 1).min(count * distance)
        } else {
            self.minerals = 150 + LOAD * (count + rng.usize(..20));
            distance + 1 + count
        };
        ((1..=count).map(|marine| format!("(at marine{marine} n{front})")).collect(), shortest)
    }

    fn text(&self, goal: &[String], rng: &mut Rng) -> String {
        let mut objects: Vec<String> =
            (0..self.distances.len()).map(|place| format!("n{place} - location")).collect();
        let mut init: Vec<String> =
            self.roads.iter().map(|(from, to)| format!("(joined n{from} n{to})")).collect();
        if self.family != Family::Strips {
            init.extend(self.sites.iter().map(|site| format!("(mineral_site n{site})")));
            init.push(format!("(= (minerals) {})", self.minerals));
            init.extend(
                KINDS.iter().zip(self.owned).map(|(kind, count)| format!("(= (total_{}) {count})", kind.1)),
            );
        }
        for (kind, &(name, ..)) in KINDS.iter().enumerate() {
            let owned = self.owned[kind];
            if self.family == Family::Counts {
                let count = |place| {
                    format!("(= ({name}_at n{place}) {})", if place == self.home { owned } else { 0 })
                };
                init.extend((0..self.distances.len()).map(count));
            } else {
                self.add_pool(name, owned, self.wanted[kind] + rng.usize(2..=5), &mut objects, &mut init);
            }
            init.extend(
                (self.family == Family::Strips && kind >= ACADEMY && owned > 0)
                    .then(|| format!("(has_{name})")),
            );
        }
        if self.family != Family::Counts {
            self.add_pool("squad", 0, rng.usize(2..=4), &mut objects, &mut init);
        }
        let [objects, init, goal] = [&objects, &init, goal].map(|lines| lines.join("\n  "));
        let domain = self.family.folder();
        format!(
            "(define (problem army) (:domain {domain})\n(:objects {objects})\n(:init {init})\n(:goal (and {goal})))\n"
        )
    }

    fn add_pool(
        &self,
        name: &str,
        owned: usize,
        size: usize,
        objects: &mut Vec<String>,
        init: &mut Vec<String>,
    ) {
        objects.extend((1..=size).map(|index| format!("{name}{index} - {name}")));
        init.extend(
            (1..=owned)
                .map(|index| format!("(currently_exists {name}{index}) (at {name}{index} n{})", self.home)),
        );
        init.push(format!("(potentially_exists {name}{})", owned + 1));
        init.extend(
            (owned + 1..size).map(|index| format!("(next_exists {name}{index} {name}{})", index + 1)),
        );
    }
}
