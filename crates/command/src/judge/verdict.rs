//! "Fight or leave?" as a sum of named terms. They are ratios, so the sum is that of their logarithms.

use std::fmt;

/// Something beside the forecast that speaks for or against a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Term {
    /// The odds that the doctrine asks for.
    Caution,
    /// It is under way already.
    Hysteresis,
    /// Losses cannot be made good.
    Irreplaceable,
    /// Those who fight would otherwise gather.
    LostWork,
    /// The army has stopped growing.
    Impatience,
    /// Siege engines are coming.
    Siege,
    /// The game is nearly over.
    Deadline,
    /// Something of ours is being destroyed.
    Stake,
    /// Leaving would cost as much as staying.
    Cornered,
}

impl Term {
    fn name(self) -> &'static str {
        match self {
            Self::Caution => "caution",
            Self::Hysteresis => "having begun",
            Self::Irreplaceable => "losses that cannot be made good",
            Self::LostWork => "lost work",
            Self::Impatience => "an army that no longer grows",
            Self::Siege => "the siege engines that are coming",
            Self::Deadline => "the time limit",
            Self::Stake => "what is at stake",
            Self::Cornered => "there being no way out",
        }
    }
}

/// The forecast odds against the odds that are needed, which are the product of the terms.
#[derive(Clone, Debug)]
pub(crate) struct Verdict {
    pub odds: f64,
    terms: Vec<(Term, f64)>,
}

impl Verdict {
    pub fn new(odds: f64, caution: f64) -> Self {
        Self { odds, terms: vec![(Term::Caution, caution)] }
    }

    /// Multiplies the odds that are needed by `factor`, if the term `applies`.
    pub fn with(mut self, term: Term, applies: bool, factor: f64) -> Self {
        self.terms.extend((applies && factor != 1.0).then_some((term, factor)));
        self
    }

    pub fn needed(&self) -> f64 {
        self.terms.iter().map(|&(_, factor)| factor).product()
    }

    pub fn says_fight(&self) -> bool {
        self.odds >= self.needed()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the odds are {:.1} to 1, and {:.1} is needed", self.odds, self.needed())?;
        let others: Vec<&str> = self.terms[1..].iter().map(|(term, _)| term.name()).collect();
        if others.is_empty() { Ok(()) } else { write!(f, ", allowing for {}", others.join(" and ")) }
    }
}
