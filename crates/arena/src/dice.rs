//! Random numbers as a pure function of a seed and a subject (SplitMix64).
//!
//! With one stream for the whole game, a shot fired out of sight would change every later roll that a player sees.

/// What a roll is for, so that no two purposes share numbers.
#[derive(Clone, Copy)]
pub(crate) enum Purpose {
    Hills,
    Deployment,
    MoveOrder,
    Heading,
    Damage,
    Rules,
}

#[derive(Clone, Copy)]
pub(crate) struct Dice(u64);

impl Dice {
    pub fn new(seed: u64, purpose: Purpose) -> Self {
        Self(seed).about(purpose as u64)
    }

    /// An independent stream for `subject`.
    pub fn about(mut self, subject: u64) -> Self {
        Self(self.roll() ^ Self(subject).roll().rotate_left(32))
    }

    pub fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number less than `count`, which must not be 0.
    pub fn below(&mut self, count: usize) -> usize {
        (self.roll() % count as u64) as usize
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.roll() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn chance(&mut self, share: f64) -> bool {
        self.between(0.0, 1.0) < share
    }

    /// One of `items`, which must not be empty.
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}
