//! Divides open triangles into small trees, cutting at narrow edges.
//!
//! A widest spanning forest breaks each loop round an obstacle at its narrowest. Trees are then halved until small.

use fieldcraft_raster::DisjointSets;

use super::delaunay::{Delaunay, Edge};
use super::patch::{MOST_DOORS, MOST_TILES};
use super::slices::Pace;
use super::{Owner, UNSORTED};

/// Triangles between one report of work and the next.
const BATCH: usize = 1024;

/// One triangle of a tree. A tree lists them parents first, with each subtree in one run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Branch {
    /// Its side that faces its parent.
    pub edge: Edge,
    /// The triangles in its subtree, itself included.
    pub size: u32,
    /// Its sides that are cut.
    doors: u32,
    /// How readily to cut it from its parent.
    narrowness: f32,
}

/// The trees of `triangles`, each of which must have its index in that list as its owner's `tile`.
pub(super) async fn partition(
    delaunay: &Delaunay,
    owners: &[Owner],
    triangles: &[u32],
    pace: &mut Pace,
) -> Vec<Vec<Branch>> {
    let forest = Forest { delaunay, owners, joined: widest_forest(delaunay, owners, triangles, pace).await };
    let mut grown = vec![false; triangles.len()];
    let mut large = Vec::new();
    for (index, &root) in triangles.iter().enumerate() {
        if !grown[index] {
            large.push(forest.grow(root, &mut grown, pace).await);
        }
    }
    let mut small = Vec::new();
    while let Some(mut tree) = large.pop() {
        pace.spend(tree.len() / 2).await;
        let doors: u32 = tree.iter().map(|branch| branch.doors).sum();
        if tree.len() <= MOST_TILES && doors as usize <= MOST_DOORS {
            small.push(tree);
        } else {
            let cut = best_cut(&tree);
            large.push(detach(&mut tree, cut));
            large.push(tree);
        }
    }
    small
}

/// Kruskal's algorithm. For each triangle, a bit for each side that is in the forest.
async fn widest_forest(delaunay: &Delaunay, owners: &[Owner], triangles: &[u32], pace: &mut Pace) -> Vec<u8> {
    let owner = |edge: Edge| owners[edge.triangle() as usize];
    let mut edges = Vec::with_capacity(triangles.len() * 9 / 8);
    for batch in triangles.chunks(BATCH) {
        for edge in batch.iter().flat_map(|&triangle| [0, 1, 2].map(|side| Edge::new(triangle, side))) {
            let twin = delaunay.twin(edge);
            if edge < twin && owner(twin).patch == UNSORTED {
                edges.push((delaunay.squared_length(edge), edge));
            }
        }
        pace.spend(2 * batch.len()).await;
    }
    pace.rest().await;
    edges.sort_by_key(|&(squared_length, _)| squared_length);
    pace.spend(edges.len()).await;
    let mut trees = DisjointSets::new(triangles.len());
    let mut joined = vec![0; triangles.len()];
    while let Some((_, edge)) = edges.pop() {
        if edges.len().is_multiple_of(BATCH) {
            pace.spend(3 * BATCH).await;
        }
        let halves = [edge, delaunay.twin(edge)];
        let [a, b] = halves.map(|half| trees.find(owner(half).tile));
        if a != b {
            trees.join(a, b);
            for half in halves {
                joined[owner(half).tile as usize] |= 1 << half.side();
            }
        }
    }
    joined
}

struct Forest<'a> {
    delaunay: &'a Delaunay,
    owners: &'a [Owner],
    joined: Vec<u8>,
}

impl Forest<'_> {
    async fn grow(&self, root: u32, grown: &mut [bool], pace: &mut Pace) -> Vec<Branch> {
        let mut tree = Vec::new();
        let mut parents = Vec::new();
        let mut pending = vec![(Edge::new(root, 0), 0)];
        while let Some((edge, parent)) = pending.pop() {
            let member = self.owners[edge.triangle() as usize].tile as usize;
            grown[member] = true;
            let mut doors = 0;
            for side in 0..3 {
                let twin = self.delaunay.twin(Edge::new(edge.triangle(), side));
                if self.joined[member] >> side & 1 == 0 {
                    doors += u32::from(self.owners[twin.triangle() as usize].is_open());
                } else if tree.is_empty() || side != edge.side() {
                    pending.push((twin, tree.len()));
                }
            }
            tree.push(Branch {
                edge,
                size: 1,
                doors,
                narrowness: narrowness(self.delaunay.squared_length(edge)),
            });
            parents.push(parent);
            if tree.len().is_multiple_of(BATCH) {
                pace.spend(3 * BATCH).await;
            }
        }
        for child in (1..tree.len()).rev() {
            tree[parents[child]].size += tree[child].size;
        }
        tree
    }
}

/// A gate costs more the wider it is, but only so much more, which keeps the halves in proportion.
fn narrowness(squared_length: u32) -> f32 {
    1.0 / (8.0 + (squared_length as f32).sqrt().min(160.0))
}

/// The branch whose cut best trades evenness against narrowness.
fn best_cut(tree: &[Branch]) -> usize {
    let mut load_before = Vec::with_capacity(tree.len() + 1);
    let mut total = 0;
    load_before.push(0);
    load_before.extend(tree.iter().map(|branch| {
        total += 1 + u64::from(branch.doors) * (MOST_TILES / MOST_DOORS) as u64;
        total
    }));
    let mut best = (0.0, 1);
    for (index, branch) in tree.iter().enumerate().skip(1) {
        let load = load_before[index + branch.size as usize] - load_before[index];
        let merit = load.min(total - load) as i64 as f32 * branch.narrowness;
        if merit > best.0 {
            best = (merit, index);
        }
    }
    best.1
}

/// Takes the subtree at `cut` out of `tree`.
fn detach(tree: &mut Vec<Branch>, cut: usize) -> Vec<Branch> {
    let size = tree[cut].size;
    let mut parent = 0;
    for (index, branch) in tree[..cut].iter_mut().enumerate() {
        if index + branch.size as usize > cut {
            branch.size -= size;
            parent = index;
        }
    }
    tree[parent].doors += 1;
    tree[cut].doors += 1;
    tree.drain(cut..cut + size as usize).collect()
}
