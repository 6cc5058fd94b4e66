//! Statuses, errors and memory: what every call shares.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{mem, ptr, slice};

use fieldcraft::{Cell, Grid, Point};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// How a call went.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(clippy::enum_variant_names)]
pub enum FcStatus {
    /// Done.
    FcOk = 0,
    /// A well-formed "no": there is no such route or place.
    FcNone = 1,
    /// An argument was refused and nothing has changed. `fc_last_error` says why.
    FcBadInput = 2,
    /// A fault in fieldcraft, which `fc_last_error` describes. Free the handle that was used.
    FcInternalError = 3,
    /// A search found nothing with the work that it was given, which proves nothing.
    FcOutOfBudget = 4,
}

/// A position in cells.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct FcPoint {
    pub x: f64,
    pub y: f64,
}

/// A column and a row.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct FcCell {
    pub x: i32,
    pub y: i32,
}

/// Text or bytes for `fc_buffer_free`. A NUL follows the last byte.
#[repr(C)]
pub struct FcBuffer {
    pub data: *mut c_char,
    pub length: usize,
}

impl From<FcPoint> for Point {
    fn from(point: FcPoint) -> Self {
        Self::new(point.x, point.y)
    }
}

impl From<Point> for FcPoint {
    fn from(Point { x, y }: Point) -> Self {
        Self { x, y }
    }
}

impl From<FcCell> for Cell {
    fn from(cell: FcCell) -> Self {
        Self::new(cell.x, cell.y)
    }
}

impl From<Cell> for FcCell {
    fn from(Cell { x, y }: Cell) -> Self {
        Self { x, y }
    }
}

impl FcBuffer {
    pub(crate) fn new(bytes: impl Into<Vec<u8>>) -> Self {
        let mut bytes = bytes.into();
        bytes.push(0);
        Self { length: bytes.len() - 1, data: Box::into_raw(bytes.into_boxed_slice()).cast() }
    }

    pub(crate) fn json(value: &impl Serialize) -> Outcome<Self> {
        Ok(Self::new(serde_json::to_vec(value)?))
    }
}

pub(crate) type Outcome<T = FcStatus> = Result<T, Box<dyn std::error::Error>>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

pub(crate) fn guard(call: impl FnOnce() -> Outcome) -> FcStatus {
    let (status, message) = match catch_unwind(AssertUnwindSafe(call)) {
        Ok(Ok(status)) => return status,
        Ok(Err(error)) => (FcStatus::FcBadInput, error.to_string()),
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str);
            let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
            (FcStatus::FcInternalError, format!("internal error: {text}"))
        }
    };
    let message = CString::new(message.replace('\0', " ")).unwrap_or_default();
    // A thread that is ending has nowhere to keep the message.
    LAST_ERROR.try_with(|last| last.replace(message)).ok();
    status
}

pub(crate) fn required<T>(name: &str, pointer: Option<T>) -> Outcome<T> {
    pointer.ok_or_else(|| format!("{name} is NULL").into())
}

/// `pointer` must be NULL or point at `count` values that outlive the result.
pub(crate) unsafe fn items<'a, T>(name: &str, pointer: *const T, count: usize) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    required(name, (!pointer.is_null()).then_some(()))?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(format!("{name} cannot hold {count} values").into());
    }
    Ok(unsafe { slice::from_raw_parts(pointer, count) })
}

/// `pointer` must be NULL or point at `width` times `height` bytes.
pub(crate) unsafe fn grid(name: &str, pointer: *const u8, width: usize, height: usize) -> Outcome<Grid<u8>> {
    fieldcraft::terrain::check_size(width, height)?;
    Ok(Grid::from_vec(width, height, unsafe { items(name, pointer, width * height) }?.to_vec())?)
}

/// `pointer` must be NULL or point at text that ends in a NUL and outlives the result.
pub(crate) unsafe fn text<'a>(name: &str, pointer: *const c_char) -> Outcome<&'a str> {
    required(name, (!pointer.is_null()).then_some(()))?;
    unsafe { CStr::from_ptr(pointer) }.to_str().map_err(|_| format!("{name} is not UTF-8").into())
}

/// As [`text`].
pub(crate) unsafe fn json<T: DeserializeOwned>(name: &str, pointer: *const c_char) -> Outcome<T> {
    let text = fieldcraft::text::decode(unsafe { text(name, pointer) }?.as_bytes())?;
    Ok(fieldcraft::text::from_argument(name, &text)?)
}

/// This release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn fc_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Why this thread's last failed call failed. The text lasts until its next one fails.
#[unsafe(no_mangle)]
pub extern "C" fn fc_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Frees a buffer's data and zeroes it. NULL or a zeroed buffer is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn fc_buffer_free(buffer: Option<&mut FcBuffer>) {
    if let Some(buffer) = buffer.filter(|buffer| !buffer.data.is_null()) {
        let (data, length) = (mem::take(&mut buffer.data), mem::take(&mut buffer.length));
        drop(unsafe { Box::from_raw(ptr::slice_from_raw_parts_mut(data, length + 1)) });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_status_and_a_message() {
        assert_eq!(guard(|| panic!("broken\0{}", 7)), FcStatus::FcInternalError);
        assert_eq!(unsafe { CStr::from_ptr(fc_last_error()) }, c"internal error: broken 7");
    }
}
