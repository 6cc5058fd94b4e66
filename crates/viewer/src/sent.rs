//! Remembers the planes that a page holds, so that after a stroke it is sent only what has changed.

use fieldcraft::raster::Rect;
use serde_json::{Value, json};

use crate::packet::pack;
use crate::planes::{Planes, Sampler};

#[derive(Default)]
pub struct Sent {
    /// Counts the answers.
    revision: u64,
    planes: Planes,
}

impl Sent {
    /// Packs `facts` and `planes`. For a page that holds the last answer, as `since` says, the planes are cut down to
    /// the `window` in which they differ from it.
    pub fn pack(
        &mut self,
        mut facts: Value,
        planes: Planes,
        sampler: Sampler,
        since: Option<u64>,
    ) -> Vec<u8> {
        let is_in_step = self.revision > 0 && since == Some(self.revision);
        let old = std::mem::replace(&mut self.planes, planes);
        self.revision += 1;
        facts["revision"] = json!(self.revision);
        if !is_in_step {
            return pack(&facts, &self.planes);
        }
        let differences = self.planes.iter().zip(&old).map(|(new, old)| difference(&new.1, &old.1, sampler));
        let window = differences.fold(Rect::default(), Rect::union);
        facts["window"] = json!(window);
        let parts: Planes =
            self.planes.iter().map(|(name, plane)| (*name, cut(plane, window, sampler))).collect();
        pack(&facts, &parts)
    }
}

/// The bytes of one row of `plane`, and of one sample.
fn strides(plane: &[u8], sampler: Sampler) -> (usize, usize) {
    let row = plane.len() / sampler.rows();
    (row, row / sampler.columns())
}

/// The least rectangle of samples outside which the two are equal.
fn difference(new: &[u8], old: &[u8], sampler: Sampler) -> Rect {
    let (row, sample) = strides(new, sampler);
    let span = |((new, old), y): ((&[u8], &[u8]), i32)| {
        let mut pairs = new.iter().zip(old);
        let first = pairs.clone().position(|(new, old)| new != old)? / sample;
        let last = pairs.rposition(|(new, old)| new != old)? / sample;
        Some(Rect::new(first as i32, y, (last - first + 1) as i32, 1))
    };
    let rows = new.chunks(row).zip(old.chunks(row)).zip(0..);
    rows.filter(|((new, old), _)| new != old).filter_map(span).fold(Rect::default(), Rect::union)
}

fn cut(plane: &[u8], window: Rect, sampler: Sampler) -> Vec<u8> {
    let ((row, sample), columns) = (strides(plane, sampler), window.columns());
    let parts: Vec<&[u8]> =
        window.rows().map(|y| &plane[y * row..][columns.start * sample..columns.end * sample]).collect();
    parts.concat()
}
