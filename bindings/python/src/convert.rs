//! What crosses the boundary: errors, settings, arrays, answers and pictures.

use std::fmt::Display;

use fieldcraft::formats::draw::Drawing;
use fieldcraft::{Grid, terrain, text};
use pyo3::prelude::*;
use serde::Serialize;
use serde::de::DeserializeOwned;

pyo3::import_exception!(fieldcraft._errors, FieldcraftError);
pyo3::import_exception!(fieldcraft._errors, OutOfBudget);

/// Any of the library's errors, on its way to being a `FieldcraftError`.
pub struct Fault(pub String);

pub type Result<T, E = Fault> = std::result::Result<T, E>;
pub type Answer<'py> = PyResult<Bound<'py, PyAny>>;

impl<E: std::error::Error> From<E> for Fault {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl From<Fault> for PyErr {
    fn from(fault: Fault) -> Self {
        FieldcraftError::new_err(fault.0)
    }
}

pub fn parse<T: DeserializeOwned>(name: &str, json: &str) -> Result<T> {
    text::from_argument(name, json).map_err(Fault)
}

/// The text of the file `name`. Any bytes may follow a `comment` mark on its line.
#[pyfunction]
pub fn decode(name: &str, bytes: &[u8], comment: Option<char>) -> Result<String> {
    text::decode_commented(bytes, comment)
        .map(String::from)
        .map_err(|error| Fault(format!("{name}: {error}")))
}

pub fn answer<'py>(py: Python<'py>, value: &impl Serialize) -> Answer<'py> {
    Ok(pythonize::pythonize(py, value)?)
}

/// A value with the sentence that `str()` gives for it.
#[derive(Serialize)]
pub struct Told<T> {
    #[serde(flatten)]
    value: T,
    #[serde(rename = "_text")]
    text: String,
}

pub fn told<T: Display>(value: T) -> Told<T> {
    Told { text: value.to_string(), value }
}

pub fn each_told<T: Display>(values: Vec<T>) -> Vec<Told<T>> {
    values.into_iter().map(told).collect()
}

/// An array's width, height and values, row by row in the machine's byte order.
pub type Array<'a> = (usize, usize, &'a [u8]);

pub fn grid<T, const SIZE: usize>(array: Array, read: impl Fn([u8; SIZE]) -> T) -> Result<Grid<T>> {
    let (width, height, bytes) = array;
    terrain::check_size(width, height)?;
    Ok(Grid::from_vec(width, height, bytes.as_chunks().0.iter().map(|&value| read(value)).collect())?)
}

pub fn mask(array: Array) -> Result<Grid<bool>> {
    grid(array, |[byte]| byte != 0)
}

pub fn bytes_of<T, const SIZE: usize>(
    values: impl Iterator<Item = T>,
    write: fn(T) -> [u8; SIZE],
) -> Vec<u8> {
    values.map(write).collect::<Vec<_>>().into_flattened()
}

#[pyclass(frozen)]
pub struct Picture(pub Box<dyn Drawing>);

#[pymethods]
impl Picture {
    fn svg(&self, py: Python) -> String {
        py.detach(|| self.0.to_svg())
    }

    fn png(&self, py: Python) -> Vec<u8> {
        py.detach(|| self.0.to_png())
    }
}
