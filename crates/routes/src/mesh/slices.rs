//! Long work that is written once, and then run either at once or a slice at a time.
//!
//! The work is an `async` function that tells a [`Pace`] what it has done. Nothing waits for anything: a slice is a poll.

use std::fmt;
use std::pin::{Pin, pin};
use std::sync::{Arc, Mutex, PoisonError};
use std::task::{Context, Poll, Waker};

/// The work in one slice. A unit is about that of looking at one triangle.
const SLICE: usize = 10_000;

#[derive(Default)]
pub(super) struct Pace {
    spent: usize,
}

impl Pace {
    /// Ends the slice if it is now full.
    pub async fn spend(&mut self, work: usize) {
        self.spent += work;
        if self.spent >= SLICE {
            self.rest().await;
        }
    }

    /// Ends the slice, after a step that could not be divided.
    pub async fn rest(&mut self) {
        let mut has_rested = false;
        self.spent = 0;
        std::future::poll_fn(|_| {
            if std::mem::replace(&mut has_rested, true) { Poll::Ready(()) } else { Poll::Pending }
        })
        .await;
    }
}

fn run_slice<T>(work: Pin<&mut (impl Future<Output = T> + ?Sized)>) -> Option<T> {
    match work.poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(result) => Some(result),
        Poll::Pending => None,
    }
}

pub(super) fn at_once<T>(work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    loop {
        if let Some(result) = run_slice(work.as_mut()) {
            return result;
        }
    }
}

/// Work in progress. Clones share it, but each gets the result after the same number of its own calls.
#[derive(Clone)]
pub(super) struct Sliced<T> {
    job: Arc<Mutex<Job<T>>>,
    slices: usize,
}

struct Job<T> {
    work: Pin<Box<dyn Future<Output = T> + Send>>,
    slices: usize,
    result: Option<T>,
}

impl<T: Clone> Sliced<T> {
    pub fn new(work: impl Future<Output = T> + Send + 'static) -> Self {
        Self { job: Arc::new(Mutex::new(Job { work: Box::pin(work), slices: 0, result: None })), slices: 0 }
    }

    pub fn advance(&mut self) -> Option<T> {
        let mut job = self.job.lock().unwrap_or_else(PoisonError::into_inner);
        self.slices += 1;
        if job.slices < self.slices && job.result.is_none() {
            (job.result, job.slices) = (run_slice(job.work.as_mut()), self.slices);
        }
        job.result.clone().filter(|_| job.slices <= self.slices)
    }
}

impl<T> fmt::Debug for Sliced<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sliced(after {})", self.slices)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clone_takes_as_many_slices_as_if_it_were_alone() {
        let mut first = Sliced::new(async {
            let mut pace = Pace::default();
            for _ in 0..6 {
                pace.spend(SLICE / 2).await;
            }
            7
        });
        assert_eq!(first.advance(), None);
        let mut second = first.clone();
        for work in [&mut first, &mut second] {
            assert_eq!([(); 3].map(|()| work.advance()), [None, None, Some(7)]);
        }
    }
}
