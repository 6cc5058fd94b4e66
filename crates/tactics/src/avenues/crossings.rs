//! Proposes ways through the place graph: for each unused chokepoint, the cheapest way that crosses it.

use std::collections::BTreeMap;

use fieldcraft_raster::{BestFirst, Point};
use fieldcraft_terrain::{Analysis, ChokepointId, PlaceId};

use super::Avenue;
use crate::Ground;

/// Each avenue that uses a chokepoint makes the legs to and from it dearer by this share.
const REUSE_PENALTY: f64 = 0.6;

/// A place is crossed from this many of its doors. After that a door is passed over if an earlier one leads to it at
/// nearly its own cost, or a long wall with many doors would cost the square of their number.
const FEW_DOORS: usize = 8;
const AS_GOOD: f64 = 1.02;

/// A chokepoint crossed in one direction: twice its index, plus the index of the place it leads into.
type Crossing = usize;

pub(super) struct Crossings<'a> {
    analysis: &'a Analysis,
    ends: [(Point, PlaceId); 2],
    least_width: f64,
}

/// The cheapest ways from each end to every crossing.
pub(super) struct Ranking<'a> {
    crossings: &'a Crossings<'a>,
    uses: Vec<f64>,
    trees: [Tree; 2],
}

/// `None` is the root.
type Tree = BestFirst<Option<Crossing>, u64>;

pub(super) struct Proposal {
    /// The unused chokepoint that it was made for.
    pub through: ChokepointId,
    pub chokepoints: Vec<Point>,
    /// The same with the centre of each place between them.
    pub with_centres: Vec<Point>,
    /// It leaves the place that holds both ends and comes back.
    pub returns: bool,
}

impl<'a> Crossings<'a> {
    pub fn new(ground: &Ground<'a>, [from, to]: [Point; 2], least_width: f64) -> Option<Self> {
        let ends = [(from, ground.place_of(from)?), (to, ground.place_of(to)?)];
        Some(Self { analysis: ground.analysis, ends, least_width })
    }

    pub fn rank(&self, found: &[Avenue]) -> Ranking<'_> {
        let mut uses = vec![0.0; self.analysis.chokepoints().len()];
        for index in found.iter().flat_map(|avenue| &avenue.chokepoints).filter_map(|&id| self.index_of(id)) {
            uses[index] += 1.0;
        }
        Ranking { crossings: self, trees: self.ends.map(|end| self.grow(end, &uses)), uses }
    }

    fn index_of(&self, id: ChokepointId) -> Option<usize> {
        self.analysis.chokepoints().binary_search_by_key(&id, |chokepoint| chokepoint.id).ok()
    }

    fn arrival(&self, crossing: Crossing) -> (Point, PlaceId) {
        let chokepoint = &self.analysis.chokepoints()[crossing / 2];
        (chokepoint.centre.centre(), chokepoint.places[crossing % 2])
    }

    fn exits(&self, place: PlaceId) -> impl Iterator<Item = Crossing> {
        let ids = self.analysis.place(place).into_iter().flat_map(|place| &place.chokepoints);
        ids.filter_map(move |&id| {
            let index = self.index_of(id)?;
            let chokepoint = &self.analysis.chokepoints()[index];
            (chokepoint.frontage >= self.least_width)
                .then(|| 2 * index + usize::from(chokepoint.places[0] == place))
        })
    }

    fn grow(&self, root: (Point, PlaceId), uses: &[f64]) -> Tree {
        let mut tree = Tree::default();
        tree.offer(None, None, 0.0, || 0);
        // For each place, the ways in that have been followed across it: where, at what cost, and how often used.
        let mut entered = BTreeMap::<PlaceId, Vec<(Point, f64, f64)>>::new();
        while let Some((crossing, cost, _)) = tree.pop() {
            let (here, place) = crossing.map_or(root, |crossing| self.arrival(crossing));
            let used_here = crossing.map_or(0.0, |crossing| uses[crossing / 2]);
            let earlier = entered.entry(place).or_default();
            let is_as_good = |&(at, other, used): &(Point, f64, f64)| {
                used <= used_here
                    && other + at.distance(here) * (1.0 + REUSE_PENALTY * used) <= AS_GOOD * cost
            };
            if earlier.len() >= FEW_DOORS && earlier.iter().any(is_as_good) {
                continue;
            }
            earlier.push((here, cost, used_here));
            for next in
                self.exits(place).filter(|next| crossing.is_none_or(|crossing| crossing / 2 != next / 2))
            {
                let penalty = 1.0 + REUSE_PENALTY * (used_here + uses[next / 2]);
                let total = cost + here.distance(self.arrival(next).0) * penalty;
                tree.offer(Some(next), Some(crossing), total, || total.to_bits());
            }
        }
        tree
    }
}

impl Ranking<'_> {
    /// The ways that visit no place twice, cheapest first.
    pub fn proposals(&self) -> impl Iterator<Item = Proposal> {
        let cost = |crossing: Crossing| {
            let half = |tree: usize| self.trees[tree].cost(Some(crossing ^ tree)).unwrap_or(f64::INFINITY);
            half(0) + half(1)
        };
        let is_candidate =
            |&crossing: &Crossing| self.uses[crossing / 2] == 0.0 && cost(crossing).is_finite();
        let mut candidates: Vec<Crossing> = (0..2 * self.uses.len()).filter(is_candidate).collect();
        candidates.sort_by(|&a, &b| cost(a).total_cmp(&cost(b)));
        candidates.into_iter().filter_map(|crossing| self.proposal(crossing))
    }

    fn proposal(&self, through: Crossing) -> Option<Proposal> {
        let back = |tree: usize, from| self.trees[tree].way_back(Some(from)).flatten();
        let mut way: Vec<Crossing> = back(0, through).collect();
        way.reverse();
        way.extend(back(1, through ^ 1).skip(1).map(|crossing| crossing ^ 1));
        let arrivals: Vec<_> = way.iter().map(|&crossing| self.crossings.arrival(crossing)).collect();

        let [(_, first), (_, last)] = self.crossings.ends;
        let mut places: Vec<PlaceId> = arrivals.iter().map(|&(_, place)| place).collect();
        if first != last {
            places.push(first);
        }
        places.sort_unstable();
        if places.windows(2).any(|pair| pair[0] == pair[1]) {
            return None;
        }
        let analysis = self.crossings.analysis;
        let centre = |place| analysis.place(place).map(|place| place.centre.centre());
        let onward = arrivals.iter().flat_map(|&(point, place)| [Some(point), centre(place)]);
        Some(Proposal {
            through: analysis.chokepoints()[through / 2].id,
            chokepoints: arrivals.iter().map(|&(point, _)| point).collect(),
            with_centres: std::iter::once(centre(first)).chain(onward).flatten().collect(),
            returns: first == last,
        })
    }
}
