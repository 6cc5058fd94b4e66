//! Many short lists in one allocation, with or without look-up by content.

use std::hash::{BuildHasher, Hash};
use std::ops::Index;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::meter::Meter;

/// Lists numbered in the order they were pushed.
#[derive(Clone, Debug)]
pub(crate) struct Lists<T> {
    items: Vec<T>,
    starts: Vec<usize>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { items: Vec::new(), starts: vec![0] }
    }
}

impl<T: Copy> Lists<T> {
    /// `count` lists, where each `(list, item)` pair puts one item in one list.
    pub async fn grouped(count: usize, pairs: &[(u32, T)], meter: &Meter) -> Self {
        const SLICE: usize = 1024;
        let mut starts = vec![0; count + 1];
        let mut items = Vec::with_capacity(pairs.len());
        for slice in pairs.chunks(SLICE) {
            slice.iter().for_each(|pair| starts[pair.0 as usize + 1] += 1);
            items.extend(slice.iter().map(|pair| pair.1));
            meter.spend(slice.len() / 2).await;
        }
        for list in 0..count {
            starts[list + 1] += starts[list];
        }
        let mut free = starts.clone();
        meter.spend(count / 4).await;
        for slice in pairs.chunks(SLICE) {
            for &(list, item) in slice {
                items[free[list as usize]] = item;
                free[list as usize] += 1;
            }
            meter.spend(slice.len() / 2).await;
        }
        Self { items, starts }
    }

    pub fn push(&mut self, list: &[T]) -> u32 {
        self.items.extend_from_slice(list);
        self.starts.push(self.items.len());
        self.len() - 1
    }

    pub fn len(&self) -> u32 {
        self.starts.len() as u32 - 1
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        self.starts.windows(2).map(|ends| &self.items[ends[0]..ends[1]])
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.starts[..])
    }
}

impl<T> Index<u32> for Lists<T> {
    type Output = [T];

    #[inline]
    fn index(&self, list: u32) -> &[T] {
        &self.items[self.starts[list as usize]..self.starts[list as usize + 1]]
    }
}

/// Distinct lists, numbered in the order they were first seen.
#[derive(Clone, Debug, Default)]
pub(crate) struct Interner<T> {
    lists: Lists<T>,
    /// Each entry keeps its hash, so that growing the table reads no list.
    table: HashTable<(u32, u32)>,
}

impl<T: Copy + Eq + Hash> Interner<T> {
    /// The number of `list`, and whether it is new.
    pub fn intern(&mut self, list: &[T]) -> (u32, bool) {
        let hash = short_hash(list);
        if let Some(id) = self.find_hashed(list, hash) {
            return (id, false);
        }
        let id = self.lists.push(list);
        self.table.insert_unique(widen(hash), (id, hash), |entry| widen(entry.1));
        (id, true)
    }

    pub fn find(&self, list: &[T]) -> Option<u32> {
        self.find_hashed(list, short_hash(list))
    }

    fn find_hashed(&self, list: &[T], hash: u32) -> Option<u32> {
        let same = |entry: &(u32, u32)| entry.1 == hash && self.lists[entry.0].iter().eq(list);
        self.table.find(widen(hash), same).map(|entry| entry.0)
    }

    pub fn len(&self) -> u32 {
        self.lists.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        self.lists.iter()
    }

    pub fn bytes(&self) -> usize {
        self.lists.bytes() + self.table.len() * 3 * size_of::<(u32, u32)>()
    }
}

impl<T> Index<u32> for Interner<T> {
    type Output = [T];

    #[inline]
    fn index(&self, id: u32) -> &[T] {
        &self.lists[id]
    }
}

fn short_hash<T: Hash>(list: &[T]) -> u32 {
    mix(FxBuildHasher.hash_one(list)) as u32
}

/// The table reads both the lowest and the highest bits of a hash.
fn widen(hash: u32) -> u64 {
    u64::from(hash).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

/// Spreads every bit of `value` over the result (the SplitMix64 finaliser).
pub(crate) fn mix(value: u64) -> u64 {
    let value = (value ^ (value >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ (value >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ (value >> 31)
}
