//! The moves that a lane has yet to try.
//!
//! Search is lazy: a move waits under its parent's estimate, and its own state is made only when it is taken.
//! Several queues take turns, and the queue of preferred moves gets extra turns after each new best estimate.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::collections::binary_heap::PeekMut;
use std::ops::Range;

/// The extra turns that a new best estimate earns the preferred queue.
const BOOST: i64 = 1000;

#[derive(Clone, Copy, Debug)]
pub(super) enum Queue {
    /// Moves that the relaxed plan suggests.
    Preferred,
    /// Moves from states that showed something new.
    Novel,
    All,
}

/// Operators, as a range of [`Frontier::operators`], to be applied one after another.
#[derive(Clone, Debug)]
pub(super) struct Move {
    pub parent: u32,
    pub operators: Range<u32>,
}

/// Either one move of many operators, or many moves of one.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Batch {
    /// The bits of a number that is not negative, which sort as the number does.
    priority: u64,
    is_choice: bool,
    /// Older batches lie earlier, so this breaks ties first in, first out.
    end: u32,
    start: u32,
    parent: u32,
}

#[derive(Default)]
pub(super) struct Frontier {
    operators: Vec<u32>,
    queues: [BinaryHeap<Reverse<Batch>>; 3],
    turns_taken: [i64; 3],
}

impl Frontier {
    pub fn store(&mut self, operators: impl IntoIterator<Item = u32>) -> Range<u32> {
        let start = self.operators.len() as u32;
        self.operators.extend(operators);
        start..self.operators.len() as u32
    }

    pub fn operators(&self, range: &Range<u32>) -> &[u32] {
        &self.operators[range.start as usize..range.end as usize]
    }

    /// Adds one move for each of `operators`.
    pub fn push_choices(&mut self, queue: Queue, priority: f64, parent: u32, operators: &Range<u32>) {
        self.push(
            queue,
            Batch {
                priority: priority.to_bits(),
                is_choice: true,
                end: operators.end,
                start: operators.start,
                parent,
            },
        );
    }

    /// Adds one move that applies all of `operators`, ahead of other moves of its priority.
    pub fn push_jump(&mut self, priority: f64, parent: u32, operators: &Range<u32>) {
        let batch = Batch {
            priority: priority.to_bits(),
            is_choice: false,
            end: operators.end,
            start: operators.start,
            parent,
        };
        self.push(Queue::Preferred, batch);
    }

    fn push(&mut self, queue: Queue, batch: Batch) {
        if batch.start < batch.end {
            self.queues[queue as usize].push(Reverse(batch));
        }
    }

    pub fn boost(&mut self) {
        self.turns_taken[Queue::Preferred as usize] -= BOOST;
    }

    pub fn pop(&mut self) -> Option<Move> {
        let waiting = (0..self.queues.len()).filter(|&queue| !self.queues[queue].is_empty());
        let queue = waiting.min_by_key(|&queue| self.turns_taken[queue])?;
        self.turns_taken[queue] += 1;
        let mut top = self.queues[queue].peek_mut()?;
        let Batch { start, end, parent, is_choice, .. } = top.0;
        let taken = if is_choice { start + 1 } else { end };
        if taken == end {
            PeekMut::pop(top);
        } else {
            top.0.start = taken;
        }
        Some(Move { parent, operators: start..taken })
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.operators[..])
            + self.queues.iter().map(BinaryHeap::len).sum::<usize>() * size_of::<Batch>()
    }
}
