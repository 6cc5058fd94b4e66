//! Bars an operator from changing one variable twice, unless both changes only add or subtract.

use super::Instantiator;
use crate::model::Update;
use crate::task::{Change, Formula, GroundEffect, NONE};

/// One numeric effect of the operator being drafted.
struct Writer {
    variable: u32,
    is_exclusive: bool,
    when: u32,
}

impl Writer {
    fn of(effect: &GroundEffect) -> Option<Self> {
        let (variable, is_exclusive) = match effect.change {
            Change::Shift { variable, .. } => (variable, false),
            Change::Update { variable, update, .. } => (variable, update.sign().is_none()),
            Change::Add(_) | Change::Delete(_) => return None,
        };
        Some(Self { variable, is_exclusive, when: effect.when })
    }
}

impl Instantiator<'_> {
    pub(super) fn forbid_clashes(&mut self) {
        if !self.effects.iter().filter_map(Writer::of).any(|writer| writer.is_exclusive) {
            return;
        }
        let mut writers: Vec<Writer> = self.effects.iter().filter_map(Writer::of).collect();
        writers.sort_by_key(|writer| (writer.variable, !writer.is_exclusive));
        for rivals in writers.chunk_by(|a, b| a.variable == b.variable) {
            // Each exclusive writer has its own number, and the rest share one. Two numbers that differ do so in
            // some bit, so one test for each bit does the work of one for each pair.
            let exclusive = rivals.partition_point(|writer| writer.is_exclusive);
            let number = |index: usize| index.min(exclusive);
            for bit in 0..usize::BITS - number(rivals.len() - 1).leading_zeros() {
                let mut sides = [Vec::new(), Vec::new()];
                for (index, writer) in rivals.iter().enumerate() {
                    sides[number(index) >> bit & 1].push(writer.when);
                }
                self.work += rivals.len();
                self.forbid_together(rivals[0].variable, sides);
            }
        }
    }

    /// Makes the operator undefined wherever a condition from each side holds.
    fn forbid_together(&mut self, variable: u32, sides: [Vec<u32>; 2]) {
        let uncertain = sides.into_iter().filter(|side| !side.contains(&NONE));
        let when: Vec<u32> =
            uncertain.map(|mut side| self.conditions.compound(&mut self.task, false, &mut side)).collect();
        self.needs.settled |= when.is_empty();
        self.task.amounts.push(Formula::constant(f64::NAN));
        let amount = self.task.amounts.len() as u32 - 1;
        self.emit(&when, Change::Update { variable, update: Update::Assign, amount });
    }
}
