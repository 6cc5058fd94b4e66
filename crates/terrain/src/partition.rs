//! Turns a layout of cuts into places and chokepoints, and keeps their ids through edits.
//!
//! A place is a 4-connected piece of the ground between cuts, so the partition is sound whatever a method
//! proposes. A fresh analysis is an update of an empty partition; an edit rebuilds only the places it touches.
//!
//! Stages: `pieces` finds the pieces, `survey` measures each, `crossings` reads the places beside each cut, and
//! `graph` makes chokepoints of them, with `components`. `speckle` spares all that when a speck comes or goes well inside a place.

mod components;
mod crossings;
mod graph;
mod pieces;
mod speckle;
mod survey;

use std::collections::{BTreeMap, BTreeSet};

use fieldcraft_raster::{Cell, Grid, Rect};

use crate::bits::Bits;
use crate::field::Field;
use crate::layout::{Cut, Layout, Redrawing, band, replace_within, within};
use crate::{Changes, Chokepoint, Delta, Map, Place, PlaceId};
use crossings::Crossing;
use pieces::{Fences, Piece, Pieces};
use survey::Tally;

/// What the partition reads.
#[derive(Clone, Copy)]
pub(crate) struct Land<'a> {
    pub map: &'a Map,
    pub passable: &'a Bits,
    pub field: &'a Field,
    /// How many cells the unit's radius keeps it from closed ones.
    pub reach: i32,
}

#[derive(Clone, Debug)]
pub(crate) struct Partition {
    layout: Layout,
    /// No cut so far has spanned more cells than this, with its seat.
    longest_cut: i32,
    fences: Fences,
    /// One more than each cell's place id; 0 where it is impassable.
    labels: Grid<u32>,
    crossings: Vec<Crossing>,
    next_place: u32,
    next_chokepoint: u32,
    tallies: BTreeMap<PlaceId, Tally>,
    /// An isolated place of less area is a scrap.
    scrap_area: f64,
    /// The number of passable cells.
    pub ground: usize,
    pub places: Vec<Place>,
    pub chokepoints: Vec<Chokepoint>,
    pub components: usize,
}

/// What an update must rebuild.
#[derive(Default)]
struct Stale {
    places: BTreeSet<PlaceId>,
    /// Holds those places, and every cell and cut that changed.
    area: Rect,
}

impl Partition {
    pub fn new(land: Land, layout: Layout) -> Self {
        let bounds = land.passable.bounds();
        let mut partition = Self {
            fences: Fences::new(bounds, &layout.cuts),
            longest_cut: longest_cut(&layout),
            layout,
            labels: Grid::filled(bounds.width as usize, bounds.height as usize, 0),
            crossings: Vec::new(),
            next_place: 0,
            next_chokepoint: 0,
            tallies: BTreeMap::new(),
            scrap_area: 0.0,
            ground: 0,
            places: Vec::new(),
            chokepoints: Vec::new(),
            components: 0,
        };
        partition.rebuild(land, Stale { places: BTreeSet::new(), area: bounds });
        partition
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline]
    pub fn place_at(&self, cell: Cell) -> Option<PlaceId> {
        self.labels.get(cell)?.checked_sub(1).map(PlaceId)
    }

    pub fn place(&self, id: PlaceId) -> Option<&Place> {
        index_of(&self.places, id).map(|index| &self.places[index])
    }

    /// Follows a change to the land within `touched`, in which the passability of `flipped` changed.
    pub fn update(
        &mut self,
        land: Land,
        layout: Option<Redrawing>,
        touched: &[Rect],
        flipped: Vec<Cell>,
    ) -> Changes {
        let mut stale = Stale::default();
        for &rect in touched.iter().filter(|rect| !rect.is_empty()) {
            self.mark_stale(&mut stale, rect.grown(1));
        }
        if let Some(layout) = layout {
            self.replace_layout(layout, &mut stale);
        }
        flipped.iter().for_each(|&cell| self.labels[cell] = 0);
        Changes { cells: flipped, ..self.rebuild(land, stale) }
    }

    fn mark_stale(&self, stale: &mut Stale, rect: Rect) {
        let rect = rect.intersection(self.labels.bounds());
        stale.area = stale.area.union(rect);
        let stretches = rect.rows().flat_map(|y| self.labels.row(y)[rect.columns()].chunk_by(u32::eq));
        for id in stretches.filter_map(|labels| labels[0].checked_sub(1)).map(PlaceId) {
            if stale.places.insert(id) {
                stale.area = stale.area.union(self.place(id).map(|place| place.bounds).unwrap_or_default());
            }
        }
    }

    fn replace_layout(&mut self, Redrawing { area, layout }: Redrawing, stale: &mut Stale) {
        self.longest_cut = self.longest_cut.max(longest_cut(&layout));
        let old = Layout {
            cuts: within(&self.layout.cuts, |cut| cut.seat, area).cloned().collect(),
            marks: within(&self.layout.marks, |mark| mark.cell, area).copied().collect(),
        };
        let lacks = |cuts: &[Cut], cut: &Cut| {
            !cuts.binary_search_by_key(&cut.key(), Cut::key).is_ok_and(|at| cuts[at] == *cut)
        };
        let gone = old.cuts.iter().filter(|cut| lacks(&layout.cuts, cut));
        let new = layout.cuts.iter().filter(|cut| lacks(&old.cuts, cut));
        let mut redrawn = Rect::default();
        for cut in gone.chain(new) {
            self.fences.set(cut, false);
            self.mark_stale(stale, cut.bounds);
            redrawn = redrawn.union(cut.bounds);
        }
        for (these, those) in [(&old.marks, &layout.marks), (&layout.marks, &old.marks)] {
            for mark in these.iter().filter(|mark| those.binary_search(mark).is_err()) {
                self.mark_stale(stale, Rect::of_cell(mark.cell));
            }
        }
        replace_within(&mut self.layout.cuts, |cut| cut.seat, area, layout.cuts);
        replace_within(&mut self.layout.marks, |mark| mark.cell, area, layout.marks);
        // Cuts may share borders, so those that stay are drawn again too.
        let near = band(&self.layout.cuts, |cut| cut.seat.x, redrawn.x..redrawn.right(), self.longest_cut);
        for cut in self.layout.cuts[near].iter().filter(|cut| cut.bounds.overlaps(redrawn)) {
            self.fences.set(cut, true);
        }
    }

    fn rebuild(&mut self, land: Land, mut stale: Stale) -> Changes {
        let pieces = loop {
            // Reading fresh labels before they are written would fault each page in twice.
            let is_stale = |cell: Cell| {
                self.places.is_empty() || self.place_at(cell).is_none_or(|id| stale.places.contains(&id))
            };
            let pieces = Pieces::find(land.passable, &self.fences, stale.area, is_stale);
            match pieces.without_slivers(land.passable, self.cuts_near(stale.area)) {
                Ok(pieces) => break pieces,
                Err(wanted) => {
                    wanted.into_iter().for_each(|cell| self.mark_stale(&mut stale, Rect::of_cell(cell)))
                }
            }
        };
        let mut changes =
            Changes { places: self.replace_places(land, &pieces, &stale), ..Changes::default() };
        let cuts = self.cuts_near(stale.area).iter().filter(|cut| cut.bounds.overlaps(stale.area));
        let crossings = cuts.flat_map(|cut| crossings::over(cut, land, |cell| self.place_at(cell))).collect();
        self.replace_crossings(stale.area, crossings, land.field.scale(), &mut changes);
        changes
    }

    /// Cuts among which are all that overlap `area`.
    fn cuts_near(&self, area: Rect) -> &[Cut] {
        &self.layout.cuts[band(&self.layout.cuts, |cut| cut.seat.x, area.x..area.right(), self.longest_cut)]
    }

    fn replace_places(&mut self, land: Land, pieces: &[Piece], stale: &Stale) -> Delta<PlaceId> {
        let heirs = self.heirs(pieces, stale);
        let marks = survey::marks_by_piece(&self.layout.marks, pieces, stale.area);
        let mut delta = Delta::default();
        let mut gone = stale.places.clone();
        self.ground -= gone.iter().filter_map(|&id| self.place(id)).map(|place| place.area).sum::<usize>();
        for ((piece, heir), marks) in pieces.iter().zip(heirs).zip(marks) {
            let id = heir.map_or(PlaceId(self.next_place), |(id, _)| id);
            let (surveyed, tally) = survey::place(id, piece, &marks, land);
            self.tallies.insert(id, tally);
            self.ground += surveyed.area;
            let kept_cells = heir.map_or(0, |(_, shared)| shared);
            if kept_cells < surveyed.area {
                (piece.runs.iter())
                    .for_each(|run| self.labels.row_mut(run.y as usize)[run.rect().columns()].fill(id.0 + 1));
            }
            if let Some(index) = index_of(&self.places, id) {
                let old = &mut self.places[index];
                let (neighbours, chokepoints) = (old.neighbours.clone(), old.chokepoints.clone());
                let new =
                    Place { neighbours, chokepoints, component: old.component, scrap: old.scrap, ..surveyed };
                if kept_cells < new.area || *old != new {
                    delta.changed.push(id);
                }
                *old = new;
                gone.remove(&id);
            } else {
                self.next_place += 1;
                self.places.push(surveyed);
                delta.added.push(id);
            }
        }
        if !gone.is_empty() {
            self.places.retain(|place| !gone.contains(&place.id));
        }
        gone.iter().for_each(|id| _ = self.tallies.remove(id));
        Delta { removed: gone.into_iter().collect(), ..delta }
    }

    /// The old id that each piece inherits, and the cells they share. The largest overlaps choose first.
    fn heirs(&self, pieces: &[Piece], stale: &Stale) -> Vec<Option<(PlaceId, usize)>> {
        let mut heirs = vec![None; pieces.len()];
        if stale.places.is_empty() {
            return heirs;
        }
        let mut overlaps = Vec::new();
        for (piece, Piece { runs, .. }) in pieces.iter().enumerate() {
            let mut shared: BTreeMap<u32, usize> = BTreeMap::new();
            for labels in runs.iter().map(|run| run.of(&self.labels)) {
                // Most runs lie in one old place, and this test of it vectorises.
                if labels.iter().fold(0, |differing, label| differing | (label ^ labels[0])) == 0 {
                    *shared.entry(labels[0]).or_default() += labels.len();
                } else {
                    labels
                        .chunk_by(u32::eq)
                        .for_each(|same| *shared.entry(same[0]).or_default() += same.len());
                }
            }
            overlaps.extend(
                shared
                    .into_iter()
                    .filter(|&(label, _)| label > 0)
                    .map(|(label, cells)| (cells, label, piece)),
            );
        }
        overlaps.sort_by_key(|&(cells, ..)| std::cmp::Reverse(cells));
        let mut taken = BTreeSet::new();
        for (cells, label, piece) in overlaps {
            if heirs[piece].is_none() && taken.insert(label) {
                heirs[piece] = Some((PlaceId(label - 1), cells));
            }
        }
        heirs
    }
}

fn longest_cut(layout: &Layout) -> i32 {
    let spans = layout.cuts.iter().map(|cut| cut.bounds.union(Rect::of_cell(cut.seat)));
    spans.map(|span| span.width.max(span.height)).max().unwrap_or(0)
}

fn index_of(places: &[Place], id: PlaceId) -> Option<usize> {
    // Until an edit removes a place, its id is its index.
    if places.get(id.0 as usize).is_some_and(|place| place.id == id) {
        return Some(id.0 as usize);
    }
    places.binary_search_by_key(&id, |place| place.id).ok()
}
