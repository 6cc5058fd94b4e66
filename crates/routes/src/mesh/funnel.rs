//! The funnel: the shortest ways from one source to both ends of an edge, updated as the edge moves on.

use fieldcraft_raster::Point;

use super::corner::Corner;

/// Which hand a wall is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Hand {
    Left,
    Right,
}

/// A corner that a route passes, and on which hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Post {
    pub corner: Corner,
    pub hand: Hand,
}

/// The slots in use. From `apex`, one chain of bends runs down to `left`, and the other up to `right`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Span {
    pub left: usize,
    pub apex: usize,
    pub right: usize,
}

pub(super) struct Funnel<T> {
    pub slots: Vec<(Point, T)>,
    first_apex: usize,
}

impl<T: Copy + Default> Funnel<T> {
    /// A funnel with room for each end to move on so many times.
    #[inline]
    pub fn new(left_steps: usize, right_steps: usize) -> Self {
        Self { slots: vec![Default::default(); left_steps + right_steps + 3], first_apex: left_steps + 1 }
    }

    /// Starts afresh. The source may lie on the edge, or at one of its ends.
    #[inline]
    pub fn open(&mut self, left_source_right: [(Point, T); 3]) -> Span {
        let apex = self.first_apex;
        self.slots[apex - 1..=apex + 1].copy_from_slice(&left_source_right);
        Span { left: apex - 1, apex, right: apex + 1 }
    }

    /// Positive if `target` is right of the line from one slot to another.
    #[inline]
    fn side_of(&self, from: usize, to: usize, target: Point) -> f64 {
        let origin = self.slots[from].0;
        (self.slots[to].0 - origin).cross(target - origin)
    }

    /// The slot of the last bend on the way to `target`, looking first on the `hand` that it will be passed on.
    #[inline(always)]
    pub fn last_bend(&self, span: Span, hand: Hand, target: Point) -> usize {
        if hand == Hand::Left {
            for slot in span.left..span.apex {
                if self.side_of(slot + 1, slot, target) < 0.0 {
                    return slot;
                }
            }
            (span.apex..span.right)
                .find(|&slot| self.side_of(slot, slot + 1, target) <= 0.0)
                .unwrap_or(span.right)
        } else {
            for slot in (span.apex..span.right).rev() {
                if self.side_of(slot, slot + 1, target) > 0.0 {
                    return slot + 1;
                }
            }
            let stops = |&slot: &usize| self.side_of(slot + 1, slot, target) >= 0.0;
            (span.left..span.apex).rev().find(stops).map_or(span.left, |slot| slot + 1)
        }
    }

    /// Makes `end`, which is reached from the slot `bend`, the edge's new end on `hand`.
    #[inline]
    pub fn attach(&mut self, span: Span, hand: Hand, bend: usize, end: (Point, T)) -> Span {
        if hand == Hand::Left {
            self.slots[bend - 1] = end;
            Span { left: bend - 1, apex: span.apex.max(bend), right: span.right }
        } else {
            self.slots[bend + 1] = end;
            Span { left: span.left, apex: span.apex.min(bend), right: bend + 1 }
        }
    }
}

/// Visits the index of each post that the shortest way from `from` to `to` bends round.
///
/// The first two posts are the left and right ends of the first edge crossed. Each later one replaces one end.
pub(super) fn pull_taut(from: Point, posts: &[Post], to: Point, mut visit: impl FnMut(usize)) {
    let [left, right, later @ ..] = posts else { return };
    let left_steps = later.iter().filter(|post| post.hand == Hand::Left).count();
    let mut funnel = Funnel::new(left_steps, later.len() - left_steps);
    let mut span = funnel.open([(left.corner.point(), 0), (from, 0), (right.corner.point(), 1)]);
    let mut settle = |funnel: &Funnel<u32>, mut slot: usize, last: usize| {
        while slot != last {
            slot = if slot < last { slot + 1 } else { slot - 1 };
            visit(funnel.slots[slot].1 as usize);
        }
    };
    for (index, post) in (2..).zip(later) {
        let at = post.corner.point();
        let bend = funnel.last_bend(span, post.hand, at);
        let apex = span.apex;
        let crosses_over = if post.hand == Hand::Left { bend > apex } else { bend < apex };
        if crosses_over {
            settle(&funnel, apex, bend);
        }
        span = funnel.attach(span, post.hand, bend, (at, index));
    }
    settle(&funnel, span.apex, funnel.last_bend(span, Hand::Left, to));
}
