//! Steady work on another object: building in crews, repair, healing and capture. Also what mends by itself.

use fieldcraft_game::{Action, Kind, PlayerId, UnitId};

use crate::arena::World;
use crate::gathering::ROUNDING;
use crate::making::FOUNDATION;
use crate::movement::GRAIN;
use crate::objects::Object;
use crate::steps::{Reason, require};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Work {
    Repair,
    Heal,
    Capture,
}

impl Work {
    pub fn of(action: &Action) -> Option<(Self, UnitId)> {
        match *action {
            Action::Repair { target } => Some((Self::Repair, target)),
            Action::Heal { target } => Some((Self::Heal, target)),
            Action::Capture { target } => Some((Self::Capture, target)),
            _ => None,
        }
    }
}

impl World {
    /// Whether `worker` can do `work` on `target` from where it stands.
    pub fn check_work(&self, worker: &Object, work: Work, target: &Object) -> Result<(), Reason> {
        let (kind, its_kind) = (self.kind_of(worker), self.kind_of(target));
        let is_friend = self.team_of(target) == self.team_of(worker);
        let (fits, range) = match work {
            Work::Repair => {
                let mends = its_kind.repair.as_ref().is_some_and(|it| it.by.contains(&worker.unit.kind));
                let builds = mends || its_kind.made_by.contains(&worker.unit.kind);
                // A site with an activity of its own finishes on time, whoever helps.
                let fits = if target.unit.unfinished { builds && target.action().is_none() } else { mends };
                (is_friend && fits, kind.reach + GRAIN)
            }
            Work::Heal => {
                let range = kind.healing.as_ref().ok_or(Reason::Unable)?.range;
                (is_friend && !target.unit.unfinished && kind.can_heal(its_kind), range)
            }
            Work::Capture => {
                let range = kind.capturing.as_ref().ok_or(Reason::Unable)?.range;
                (!is_friend && !target.unit.unfinished && kind.can_capture(its_kind), range)
            }
        };
        require(fits && target.unit.id != worker.unit.id && !target.is_carcass(), Reason::BadTarget)?;
        require(worker.gap(target) <= range, Reason::OutOfReach)
    }

    /// Does a tick of everyone's work, and ends what is complete or out of reach.
    pub fn tend(&mut self) {
        let (mut jobs, mut ended) = (Vec::new(), Vec::new());
        for (_, worker) in self.objects.actors() {
            let Some((work, target)) = worker.action().and_then(Work::of) else { continue };
            match self.objects.get(target).filter(|target| !target.unit.absent) {
                Some(it) if self.check_work(worker, work, it).is_ok() => {
                    jobs.push((target, work, worker.unit.id))
                }
                _ => ended.push(worker.unit.id),
            }
        }
        jobs.sort_unstable();
        for crew in jobs.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
            let (target, workers) = (crew[0].0, crew.iter().map(|job| job.2).collect::<Vec<_>>());
            let goes_on = match crew[0].1 {
                Work::Repair => self.repair(target, &workers),
                Work::Heal => self.heal(target, &workers),
                Work::Capture => self.capture(target, &workers),
            };
            if goes_on != Some(true) {
                ended.extend(workers);
            }
        }
        for id in ended {
            if let Some(worker) = self.objects.get_mut(id) {
                worker.unit.activity = None;
            }
        }
    }

    /// Each of these three says whether there is more to do.
    fn repair(&mut self, id: UnitId, workers: &[UnitId]) -> Option<bool> {
        let (target, payer) = (self.objects.get(id)?, self.objects.get(workers[0])?.unit.owner?);
        let kind = self.upgraded[target.unit.owner?.0].kind(target.unit.kind);
        let pace = self.rules.building_pace(target.unit.kind, workers.len() as u32);
        let full = f64::from(kind.hit_points.max(1));
        if target.unit.unfinished {
            let share = pace / f64::from(kind.build_time.max(1));
            let site = self.objects.get_mut(id)?;
            site.unit.progress = (site.unit.progress + share).min(1.0);
            site.mend(full * share * (1.0 - FOUNDATION) + ROUNDING, full);
            return Some(site.unit.progress + ROUNDING < 1.0 || self.finish_site(id).is_none());
        }
        let repair = kind.repair.as_ref()?;
        let share = (pace / f64::from(repair.time.max(1))).min(1.0 - target.health() / full).max(0.0);
        let is_paid = self.sides[payer.0].stock.pay_share(&repair.cost, share);
        Some(!is_paid || !self.objects.get_mut(id)?.mend(full * share + ROUNDING, full))
    }

    fn heal(&mut self, id: UnitId, healers: &[UnitId]) -> Option<bool> {
        let healers = healers.iter().filter_map(|&healer| self.objects.get(healer));
        let rate = healers.filter_map(|healer| self.kind_of(healer).healing.as_ref()).map(|it| it.rate).sum();
        let full = self.kind_of(self.objects.get(id)?).hit_points;
        Some(!self.objects.get_mut(id)?.mend(rate, full.into()))
    }

    /// The target goes to the player whose units take most points in the last tick.
    fn capture(&mut self, id: UnitId, capturers: &[UnitId]) -> Option<bool> {
        let mut rates = vec![0.0; self.sides.len()];
        for capturer in capturers.iter().filter_map(|&capturer| self.objects.get(capturer)) {
            rates[capturer.unit.owner?.0] += self.kind_of(capturer).capturing.as_ref()?.rate;
        }
        let target = self.objects.get(id)?;
        let kind = self.kind_of(target);
        let points = kind.capture_points.as_ref()?;
        let haste = points.haste((target.health() / f64::from(kind.hit_points.max(1))).min(1.0));
        let taken = rates.iter().sum::<f64>() * haste / points.points.max(ROUNDING);
        let captured = &mut self.objects.get_mut(id)?.unit.captured;
        *captured = (*captured + taken).min(1.0);
        if *captured + ROUNDING < 1.0 {
            return Some(true);
        }
        let strongest = (0..rates.len()).rev().max_by(|&a, &b| rates[a].total_cmp(&rates[b]))?;
        self.hand_over(id, Some(PlayerId(strongest)))?;
        Some(false)
    }

    /// Whatever the object was making is lost, and those inside come out.
    fn hand_over(&mut self, id: UnitId, to: Option<PlayerId>) -> Option<()> {
        self.turn_out_guests(id);
        let old = self.objects.get(id)?.clone();
        to.into_iter().for_each(|captor| self.score_kill(&old, captor));
        let kind =
            to.map_or(self.rules.kind(old.unit.kind), |captor| self.rules_of(captor).kind(old.unit.kind));
        let [before, after] = [self.kind_of(&old), kind].map(|it| it.hit_points.max(1));
        let object = self.objects.get_mut(id)?;
        object.set_health(old.health() * f64::from(after) / f64::from(before));
        (object.unit.owner, object.unit.captured, object.unit.activity) = (to, 0.0, None);
        (object.aim, object.delivered) = (None, 0);
        Some(())
    }

    /// Takes capture points from what is cut off from its owner's anchors, and hands it over when it has none.
    pub fn decay(&mut self) {
        if !self.rules.kinds.iter().any(Kind::decays) {
            return;
        }
        let owned = || self.objects.actors().map(|(_, it)| it).filter(|it| it.unit.owner.is_some());
        let anchors: Vec<_> = owned().filter(|it| it.is_active() && self.kind_of(it).is_anchor()).collect();
        let mut losses = Vec::new();
        for object in owned() {
            let Some(points) = self.kind_of(object).capture_points.as_ref().filter(|it| it.decay > 0.0)
            else {
                continue;
            };
            let at = object.unit.position;
            let claims =
                anchors.iter().filter(|it| it.unit.position.distance(at) <= self.kind_of(it).territory);
            if claims.clone().all(|it| self.team_of(it) != self.team_of(object)) {
                let heir = claims.map(|it| it.unit.owner).next().flatten();
                losses.push((object.unit.id, points.decay / points.points, heir));
            }
        }
        for (id, loss, heir) in losses {
            let Some(object) = self.objects.get_mut(id) else { continue };
            object.unit.captured = (object.unit.captured + loss).min(1.0);
            if object.unit.captured + ROUNDING >= 1.0 {
                self.hand_over(id, heir);
            }
        }
    }

    /// Gives back the hit points and capture points that return by themselves, or inside a garrison.
    pub fn recover(&mut self) {
        let mut gains = Vec::new();
        for (index, object) in self.objects.actors() {
            let kind = self.kind_of(object);
            let is_hurt = object.health() < f64::from(kind.hit_points) && !object.is_carcass();
            let host = object.unit.inside.and_then(|host| self.objects.get(host));
            let care =
                host.and_then(|host| self.kind_of(host).garrison.as_ref()).map_or(0.0, |it| it.healing);
            let health = if is_hurt && !object.unit.unfinished { kind.regeneration + care } else { 0.0 };
            let loyalty =
                kind.capture_points.as_ref().filter(|_| object.unit.captured > 0.0).map_or(0.0, |it| {
                    let guests = self.guests(object.unit.id).count() as f64;
                    (it.regeneration + guests * it.garrison_regeneration) / it.points.max(ROUNDING)
                });
            if health > 0.0 || loyalty > 0.0 {
                gains.push((index, health, kind.hit_points, loyalty));
            }
        }
        for (index, health, full, loyalty) in gains {
            let object = &mut self.objects.list[index];
            object.mend(health, full.into());
            object.unit.captured = (object.unit.captured - loyalty).max(0.0);
        }
    }
}
