//! A game's own influence map behind a lock.

use std::sync::{Mutex, MutexGuard, PoisonError};

use fieldcraft::routes::{self, Disc};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyByteArray;

use crate::convert::{Result, bytes_of, grid, parse};

#[pyclass(frozen)]
pub struct Influence(Mutex<routes::Influence>);

impl Influence {
    /// Nobody who holds it waits for the GIL.
    pub fn lock(&self) -> MutexGuard<'_, routes::Influence> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[pymethods]
impl Influence {
    #[new]
    fn new(py: Python, values: (usize, usize, PyBackedBytes)) -> Result<Self> {
        let (width, height, bytes) = values;
        py.detach(|| {
            Ok(Self(
                routes::Influence::from_grid(&grid((width, height, &bytes), f32::from_ne_bytes)?)?.into(),
            ))
        })
    }

    fn add_disc(&self, py: Python, centre: [f64; 2], radius: f64, amount: f64, fade: f64) -> Result<()> {
        Ok(py.detach(|| self.lock().add(Disc::new(centre.into(), radius, amount).fading(fade)))?)
    }

    fn values<'py>(&self, py: Python<'py>) -> Bound<'py, PyByteArray> {
        let bytes = py.detach(|| bytes_of(self.lock().values().values().iter().copied(), f64::to_ne_bytes));
        PyByteArray::new(py, &bytes)
    }

    fn along(&self, py: Python, route: &str) -> Result<f64> {
        py.detach(|| Ok(self.lock().along(&parse("route", route)?)))
    }
}
