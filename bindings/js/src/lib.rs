//! The private half of the npm package. Data comes and goes as JSON, and what is sent every tick as numbers.
//!
//! Invariant: bad input is refused before anything has changed, since a panic here cannot be recovered from.

#![allow(missing_docs)]

pub mod field;
pub mod opponent;
mod packed;

use std::fmt::Display;

use fieldcraft::{Grid, terrain};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

/// A module has 4 GiB at most, and running out of it would end the module.
const MOST_CELLS: usize = 4096 * 4096;

#[wasm_bindgen(raw_module = "../lib/error.js")]
extern "C" {
    type FieldcraftError;
    #[wasm_bindgen(constructor)]
    fn new(message: &str) -> FieldcraftError;
}

/// Any of the library's errors, on its way to being a `FieldcraftError`.
pub struct Fault(String);

type Result<T> = std::result::Result<T, Fault>;

impl<E: Display> From<E> for Fault {
    fn from(error: E) -> Self {
        Self(error.to_string())
    }
}

impl From<Fault> for JsValue {
    fn from(fault: Fault) -> Self {
        FieldcraftError::new(&fault.0).into()
    }
}

#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_str(&format!("fieldcraft: internal error: {panic}"))
    }));
}

fn parse<T: DeserializeOwned>(name: &str, json: &str) -> Result<T> {
    Ok(fieldcraft::text::from_argument(name, json)?)
}

fn json(value: &impl Serialize) -> Result<String> {
    Ok(String::from_utf8(serde_json::to_vec(value)?)?)
}

/// A value and its sentences, as a JSON pair.
fn told(value: &(impl Serialize + Display)) -> Result<String> {
    json(&(value, value.to_string()))
}

fn grid<T>(width: usize, height: usize, cells: &[u8], read: impl Fn(u8) -> T) -> Result<Grid<T>> {
    terrain::check_size(width, height)?;
    if width * height > MOST_CELLS {
        return Err(format!(
            "a map of {width} by {height} is over the limit of {MOST_CELLS} cells in JavaScript"
        )
        .into());
    }
    Ok(Grid::from_vec(width, height, cells.iter().map(|&cell| read(cell)).collect())?)
}
