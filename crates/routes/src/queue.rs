//! Priority queues of nodes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Sorts by `key`, then by `node`. The bits of floats that are not negative sort as the floats do.
#[inline]
pub(crate) fn queue_entry(key: f32, node: u32) -> Reverse<u64> {
    Reverse(u64::from(key.abs().to_bits()) << 32 | u64::from(node))
}

#[inline]
pub(crate) fn key_and_node(Reverse(entry): Reverse<u64>) -> (f32, u32) {
    (f32::from_bits((entry >> 32) as u32), entry as u32)
}

const BUCKET_WIDTH: f32 = 0.125;
const BUCKETS: usize = 64 * 64;

#[derive(Clone, Copy, Debug)]
struct Entry {
    key: f32,
    node: u32,
    /// One more than the place of the next entry in its bucket, or 0.
    next: u32,
}

/// A queue for keys that seldom fall, sorted to within [`BUCKET_WIDTH`]. Unlike a heap, it hardly branches on them.
#[derive(Clone, Debug)]
pub(crate) struct BucketQueue {
    /// The key where the first bucket starts. Lower keys go there too.
    base: f32,
    /// For each bucket, one more than the place of its latest entry, or 0.
    heads: Vec<u32>,
    entries: Vec<Entry>,
    /// A bit for each bucket in use, and a bit for each word of those that has any.
    used: [u64; 64],
    used_words: u64,
    /// Keys past the last bucket, which wait until every bucket is empty.
    distant: BinaryHeap<Reverse<u64>>,
    len: usize,
}

impl BucketQueue {
    /// A queue whose keys start at about `base`.
    pub fn new(base: f32) -> Self {
        Self {
            base,
            heads: vec![0; BUCKETS],
            entries: Vec::with_capacity(1024),
            used: [0; 64],
            used_words: 0,
            distant: BinaryHeap::new(),
            len: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub fn push(&mut self, key: f32, node: u32) {
        self.len += 1;
        if !self.file(key, node) {
            self.distant.push(queue_entry(key, node));
        }
    }

    /// The key and node that [`Self::pop`] would drop.
    #[inline]
    pub fn peek(&mut self) -> Option<(f32, u32)> {
        let bucket = self.first_bucket()?;
        let entry = self.entries[self.heads[bucket] as usize - 1];
        Some((entry.key, entry.node))
    }

    #[inline]
    pub fn pop(&mut self) {
        let Some(bucket) = self.first_bucket() else { return };
        let next = self.entries[self.heads[bucket] as usize - 1].next;
        self.heads[bucket] = next;
        self.used[bucket / 64] ^= u64::from(next == 0) << (bucket % 64);
        self.used_words ^= u64::from(self.used[bucket / 64] == 0) << (bucket / 64);
        self.len -= 1;
    }

    /// Puts an entry in its bucket, and says whether it has one.
    #[inline]
    fn file(&mut self, key: f32, node: u32) -> bool {
        let bucket = ((key - self.base) / BUCKET_WIDTH) as u32 as usize;
        let Some(head) = self.heads.get_mut(bucket) else { return false };
        self.entries.push(Entry { key, node, next: *head });
        *head = self.entries.len() as u32;
        self.used[bucket / 64] |= 1 << (bucket % 64);
        self.used_words |= 1 << (bucket / 64);
        true
    }

    #[inline]
    fn first_bucket(&mut self) -> Option<usize> {
        if self.used_words == 0 {
            self.move_on()?;
        }
        let word = self.used_words.trailing_zeros() as usize;
        Some(word * 64 + self.used[word].trailing_zeros() as usize)
    }

    /// Starts the empty buckets again at the least distant key, if there is one.
    #[cold]
    fn move_on(&mut self) -> Option<()> {
        self.base = key_and_node(*self.distant.peek()?).0;
        self.entries.clear();
        while let Some((key, node)) = self.distant.peek().copied().map(key_and_node)
            && self.file(key, node)
        {
            self.distant.pop();
        }
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use rand_core::{Rng, SeedableRng};
    use rand_pcg::Pcg32;

    use super::*;

    #[test]
    fn every_node_comes_out_once_and_within_a_bucket_of_the_least() {
        let mut dice = Pcg32::seed_from_u64(1);
        for longest_step in [0.5, 30.0, 2000.0, 1e9] {
            let (mut queue, mut waiting) = (BucketQueue::new(0.0), vec![(3.0, 0)]);
            queue.push(3.0, 0);
            let mut nodes = 1..2000;
            while let Some((key, node)) = queue.peek() {
                assert_eq!(queue.len(), waiting.len());
                assert!(waiting.iter().all(|&(other, _)| key <= other + BUCKET_WIDTH));
                queue.pop();
                waiting.swap_remove(
                    waiting.iter().position(|&entry| entry == (key, node)).expect("a waiting node"),
                );
                for next in nodes.by_ref().take(1 + dice.next_u32() as usize % 2) {
                    let key = key + longest_step * (dice.next_u32() % 1000) as f32 / 1000.0;
                    queue.push(key, next);
                    waiting.push((key, next));
                }
            }
            assert!(waiting.is_empty() && nodes.is_empty());
        }
    }
}
