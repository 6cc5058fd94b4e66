//! Counts work, and pauses it when the budget is spent.
//!
//! Grounding and search are `async` functions used as coroutines: no runtime, no threads and no wakers.
//! They pause only at [`Meter::spend`], and nothing they compute depends on the budget. So the result is the
//! same however the budget is sliced.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::Poll;

use serde::{Deserialize, Serialize};

/// A limit that ended a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Limit {
    /// [`Settings::memory_limit`](crate::Settings::memory_limit)
    #[error("the memory limit was reached")]
    Memory,
    /// [`Settings::max_ground_actions`](crate::Settings::max_ground_actions)
    #[error("the problem has more ground actions than the limit allows")]
    GroundActions,
    /// With durative actions: every way that the search has of ordering and timing the steps failed. See the manual
    /// for the plans that it cannot find.
    #[error("no way of ordering and timing the steps that the search knows gives a plan")]
    Schedules,
}

/// One thread uses it at a time. The atomics only let it be shared with the paused coroutine.
#[derive(Debug)]
pub(crate) struct Meter {
    spent: AtomicU64,
    granted: AtomicU64,
    /// The reading past which the work inside [`Meter::within`] goes no further.
    ceiling: AtomicU64,
}

impl Default for Meter {
    fn default() -> Self {
        Self { spent: 0.into(), granted: 0.into(), ceiling: u64::MAX.into() }
    }
}

impl Meter {
    pub fn grant(&self, work: u64) {
        self.granted.store(self.granted().saturating_add(work), Relaxed);
    }

    pub fn granted(&self) -> u64 {
        self.granted.load(Relaxed)
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    /// Charges for work just done, and waits until the budget covers it.
    pub fn spend(&self, work: usize) -> impl Future<Output = ()> {
        self.spent.store(self.spent() + work as u64, Relaxed);
        let is_covered = || self.spent() <= self.granted().min(self.ceiling.load(Relaxed));
        poll_fn(move |_| if is_covered() { Poll::Ready(()) } else { Poll::Pending })
    }

    /// Runs `job`, but abandons it at the first charge that takes it past `allowance`.
    pub async fn within<T>(&self, allowance: u64, job: impl Future<Output = T>) -> Option<T> {
        let (ceiling, mut job) = (self.spent().saturating_add(allowance), pin!(job));
        let outer = self.ceiling.swap(ceiling, Relaxed);
        let result = poll_fn(|context| match job.as_mut().poll(context) {
            Poll::Pending if self.spent() > ceiling => Poll::Ready(None),
            progress => progress.map(Some),
        })
        .await;
        self.ceiling.store(outer, Relaxed);
        result
    }
}
