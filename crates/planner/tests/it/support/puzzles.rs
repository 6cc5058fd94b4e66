//! Small random ADL problems with numbers, and an interpreter for them that shares nothing with the planner.
//!
//! There are three objects, three unary predicates of which the last never changes, and one number for each object.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use fastrand::Rng;

const OBJECTS: usize = 3;
const PREDICATES: usize = 3;
/// Each action needs the numbers that it changes to lie between zero and this, which keeps the states few.
const RANGE: i32 = 1;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct State {
    facts: [[bool; OBJECTS]; PREDICATES],
    numbers: [i32; OBJECTS],
}

/// Terms are positions in a scope: the parameters or the goal's objects, then the quantified variables.
enum Test {
    Fact(usize, usize),
    Same(usize, usize),
    /// `(n a) >= bound`
    AtLeast(usize, i32),
    /// `(n a) + (n b) = sum`
    Sum(usize, usize, i32),
    Below(usize, usize),
    Not(Box<Test>),
    Join(&'static str, Vec<Test>),
    Quantify(&'static str, Box<Test>),
}

enum Change {
    Fact(usize, usize, bool),
    Shift(i32),
    Assign(i32),
    Copy(usize),
    When(Test, Box<Change>),
    ForAll(Box<Change>),
}

struct Action {
    needs: Vec<Test>,
    changes: Vec<Change>,
    cost: u32,
}

pub struct Puzzle {
    actions: Vec<Action>,
    start: State,
    goal: Vec<Test>,
}

impl Test {
    fn random(rng: &mut Rng, scope: usize, depth: usize) -> Self {
        let (a, b) = (rng.usize(..scope), rng.usize(..scope));
        match rng.u8(..if depth == 0 { 8 } else { 13 }) {
            0..=3 => Self::Fact(rng.usize(..PREDICATES), a),
            4 => Self::Not(Box::new(Self::Same(a, (a + 1) % scope))),
            5 => Self::AtLeast(a, rng.i32(-1..=RANGE)),
            6 => Self::Sum(a, b, rng.i32(0..=RANGE)),
            7 => Self::Below(a, (a + 1) % scope),
            8 | 9 => Self::Not(Box::new(Self::random(rng, scope, depth - 1))),
            10 | 11 => {
                let parts = (0..2).map(|_| Self::random(rng, scope, depth - 1)).collect();
                Self::Join(["and", "or", "imply"][rng.usize(..3)], parts)
            }
            _ => Self::Quantify(
                ["forall", "exists"][rng.usize(..2)],
                Box::new(Self::random(rng, scope + 1, depth - 1)),
            ),
        }
    }

    fn holds(&self, state: &State, scope: &[usize]) -> bool {
        let number = |term: &usize| state.numbers[scope[*term]];
        match self {
            Self::Fact(predicate, term) => state.facts[*predicate][scope[*term]],
            Self::Same(a, b) => scope[*a] == scope[*b],
            Self::AtLeast(a, bound) => number(a) >= *bound,
            Self::Sum(a, b, sum) => number(a) + number(b) == *sum,
            Self::Below(a, b) => number(a) < number(b),
            Self::Not(inner) => !inner.holds(state, scope),
            Self::Join("and", parts) => parts.iter().all(|part| part.holds(state, scope)),
            Self::Join("or", parts) => parts.iter().any(|part| part.holds(state, scope)),
            Self::Join(_, parts) => !parts[0].holds(state, scope) || parts[1].holds(state, scope),
            Self::Quantify(word, body) => {
                let passes =
                    (0..OBJECTS).filter(|&object| body.holds(state, &[scope, &[object]].concat())).count();
                passes >= if *word == "forall" { OBJECTS } else { 1 }
            }
        }
    }

    fn text(&self, scope: &[String]) -> String {
        match self {
            Self::Fact(predicate, term) => format!("(p{predicate} {})", scope[*term]),
            Self::Same(a, b) => format!("(= {} {})", scope[*a], scope[*b]),
            Self::AtLeast(a, bound) => format!("(>= (n {}) {bound})", scope[*a]),
            Self::Sum(a, b, sum) => format!("(= (+ (n {}) (n {})) {sum})", scope[*a], scope[*b]),
            Self::Below(a, b) => format!("(< (n {}) (n {}))", scope[*a], scope[*b]),
            Self::Not(inner) => format!("(not {})", inner.text(scope)),
            Self::Join(word, parts) => format!("({word} {} {})", parts[0].text(scope), parts[1].text(scope)),
            Self::Quantify(word, body) => {
                format!("({word} (?v{}) {})", scope.len(), body.text(&widened(scope)))
            }
        }
    }
}

fn widened(scope: &[String]) -> Vec<String> {
    [scope, &[format!("?v{}", scope.len())]].concat()
}

impl Change {
    fn random_fact(rng: &mut Rng, scope: usize) -> Self {
        match rng.u8(..8) {
            0 => Self::When(Test::random(rng, scope, 1), Box::new(Self::random_fact(rng, scope))),
            1 if scope < 3 => Self::ForAll(Box::new(Self::random_fact(rng, scope + 1))),
            _ => Self::Fact(rng.usize(..PREDICATES - 1), rng.usize(..scope), rng.u8(..5) < 3),
        }
    }

    /// A change to the number of the first parameter.
    fn random_number(rng: &mut Rng) -> Self {
        match rng.u8(..8) {
            0 => Self::Assign(rng.i32(0..=RANGE)),
            1 => Self::Copy(1),
            2 => Self::When(Test::random(rng, 2, 1), Box::new(Self::Shift(1))),
            _ => Self::Shift([-1, 1, 1, 2][rng.usize(..4)]),
        }
    }

    /// Facts are cleared in a first pass and set in a second, so that setting wins.
    fn make(&self, before: &State, scope: &[usize], sets: bool, after: &mut State) {
        match self {
            Self::Fact(predicate, term, value) if *value == sets => {
                after.facts[*predicate][scope[*term]] = sets
            }
            Self::Shift(amount) => after.numbers[scope[0]] = before.numbers[scope[0]] + amount,
            Self::Assign(value) => after.numbers[scope[0]] = *value,
            Self::Copy(term) => after.numbers[scope[0]] = before.numbers[scope[*term]],
            Self::When(test, inner) if test.holds(before, scope) => inner.make(before, scope, sets, after),
            Self::ForAll(inner) => {
                (0..OBJECTS).for_each(|object| inner.make(before, &[scope, &[object]].concat(), sets, after))
            }
            Self::Fact(..) | Self::When(..) => {}
        }
    }

    fn text(&self, scope: &[String]) -> String {
        match self {
            Self::Fact(predicate, term, true) => format!("(p{predicate} {})", scope[*term]),
            Self::Fact(predicate, term, false) => format!("(not (p{predicate} {}))", scope[*term]),
            Self::Shift(amount) => format!("(increase (n ?a) {amount})"),
            Self::Assign(value) => format!("(assign (n ?a) {value})"),
            Self::Copy(term) => format!("(assign (n ?a) (n {}))", scope[*term]),
            Self::When(test, inner) => format!("(when {} {})", test.text(scope), inner.text(scope)),
            Self::ForAll(inner) => format!("(forall (?v{}) {})", scope.len(), inner.text(&widened(scope))),
        }
    }
}

impl Action {
    fn random(rng: &mut Rng) -> Self {
        let mut needs: Vec<Test> = (0..rng.usize(..=2)).map(|_| Test::random(rng, 2, 2)).collect();
        let mut changes: Vec<Change> = (0..rng.usize(1..=2)).map(|_| Change::random_fact(rng, 2)).collect();
        if rng.bool() {
            changes.push(Change::random_number(rng));
            needs.extend([Test::AtLeast(0, 0), Test::Not(Box::new(Test::AtLeast(0, RANGE + 1)))]);
        }
        Self { needs, changes, cost: rng.u32(..=4) }
    }

    fn take(&self, state: &State, arguments: &[usize]) -> Option<State> {
        self.needs.iter().all(|need| need.holds(state, arguments)).then_some(())?;
        let mut after = *state;
        for sets in [false, true] {
            self.changes.iter().for_each(|change| change.make(state, arguments, sets, &mut after));
        }
        Some(after)
    }
}

impl Puzzle {
    pub fn random(seed: u64) -> Self {
        let rng = &mut Rng::with_seed(seed);
        // Mostly false and zero, so that objects are often interchangeable.
        let facts = [(); PREDICATES].map(|()| [(); OBJECTS].map(|()| rng.u8(..5) == 0));
        let start = State { facts, numbers: [(); OBJECTS].map(|()| i32::from(rng.u8(..5) == 0)) };
        let actions = (0..rng.usize(3..=6)).map(|_| Action::random(rng)).collect();
        let mut puzzle = Self { actions, start, goal: Vec::new() };
        // Most of the goal describes the end of a random walk, so that most plans have several steps.
        let end = (0..30).fold(start, |state, _| {
            let action = &puzzle.actions[rng.usize(..puzzle.actions.len())];
            action.take(&state, &[rng.usize(..OBJECTS), rng.usize(..OBJECTS)]).unwrap_or(state)
        });
        let changed = |test: &Test| test.holds(&end, &[0, 1, 2]) && !test.holds(&start, &[0, 1, 2]);
        puzzle.goal = (0..60).map(|_| Test::random(rng, OBJECTS, 1)).filter(changed).take(5).collect();
        puzzle.goal.extend((0..rng.usize(..=2)).map(|_| Test::random(rng, OBJECTS, 1)));
        puzzle
    }

    fn is_goal(&self, state: &State) -> bool {
        self.goal.iter().all(|goal| goal.holds(state, &[0, 1, 2]))
    }

    /// The cost of the cheapest plan, by trying every state.
    pub fn least_cost(&self) -> Option<u32> {
        let mut queue = BinaryHeap::from([Reverse((0, self.start))]);
        let mut least = BTreeMap::from([(self.start, 0)]);
        while let Some(Reverse((cost, state))) = queue.pop() {
            if self.is_goal(&state) {
                return Some(cost);
            }
            for (action, pair) in
                self.actions.iter().flat_map(|action| (0..OBJECTS * OBJECTS).map(move |pair| (action, pair)))
            {
                let Some(next) = action.take(&state, &[pair / OBJECTS, pair % OBJECTS]) else { continue };
                let known = least.entry(next).or_insert(u32::MAX);
                if cost + action.cost < *known {
                    *known = cost + action.cost;
                    queue.push(Reverse((*known, next)));
                }
            }
        }
        None
    }

    /// Each step is an action's index and two objects' indices.
    pub fn accepts(&self, steps: &[[usize; 3]]) -> bool {
        let end =
            steps.iter().try_fold(self.start, |state, step| self.actions[step[0]].take(&state, &step[1..]));
        end.is_some_and(|state| self.is_goal(&state))
    }

    pub fn domain(&self) -> String {
        let scope = ["?a", "?b"].map(str::to_owned);
        let action = |(index, action): (usize, &Action)| {
            let needs: String = action.needs.iter().map(|need| need.text(&scope)).collect();
            let changes: String = action.changes.iter().map(|change| change.text(&scope)).collect();
            let effect = format!("(and {changes} (increase (total-cost) {}))", action.cost);
            format!("(:action a{index} :parameters (?a ?b) :precondition (and {needs}) :effect {effect})\n")
        };
        let actions: String = self.actions.iter().enumerate().map(action).collect();
        format!(
            "(define (domain d) (:predicates (p0 ?x) (p1 ?x) (p2 ?x)) (:functions (n ?x) (total-cost))\n{actions})"
        )
    }

    pub fn problem(&self) -> String {
        let mut init = String::new();
        for object in 0..OBJECTS {
            init += &format!("(= (n o{object}) {})", self.start.numbers[object]);
            let held = (0..PREDICATES).filter(|&predicate| self.start.facts[predicate][object]);
            init.extend(held.map(|predicate| format!("(p{predicate} o{object})")));
        }
        let goal: String =
            self.goal.iter().map(|goal| goal.text(&["o0", "o1", "o2"].map(str::to_owned))).collect();
        let metric = "(:metric minimize (total-cost))";
        format!(
            "(define (problem p) (:domain d) (:objects o0 o1 o2) (:init {init}) (:goal (and {goal})) {metric})"
        )
    }
}
