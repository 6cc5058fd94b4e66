//! Saving, resuming and fingerprinting a game. What is read back is checked, so that it can be indexed without fear.

use fieldcraft_game::Action;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::arena::{World, check_size, check_teams, check_time_limit};
use crate::objects::Object;
use crate::{Arena, rule_book};

/// Bounds the table that finds objects by id.
const MAX_OBJECTS_MADE: u32 = 1 << 22;

impl Serialize for Arena {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Arena {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut world = World::deserialize(deserializer)?;
        world.check().map_err(de::Error::custom)?;
        world.derive();
        world.recall_efforts();
        Ok(Self(world))
    }
}

impl Arena {
    /// A fingerprint of the tick, the stocks, the scores and every object. Equal games have equal hashes on any CPU.
    pub fn state_hash(&self) -> u64 {
        let sides = self.0.sides.iter().flat_map(|side| {
            let stock = side.stock.amounts.iter().copied().map(u64::from);
            stock.chain([side.score, side.upgrades.len() as u64])
        });
        let units = self.units().flat_map(|unit| {
            [
                unit.id.0,
                unit.kind.0 as u64,
                unit.position.x.to_bits(),
                unit.position.y.to_bits(),
                unit.hit_points.into(),
                unit.amount.into(),
                unit.cooldown.into(),
                unit.mode.map_or(0, |mode| mode as u64 + 1),
            ]
            .into_iter()
            .chain(unit.carrying.map(|resource| resource as u64))
            .chain(unit.inside.map(|host| host.0))
            .chain((unit.captured > 0.0).then(|| unit.captured.to_bits()))
        });
        let bytes = [self.tick().into()].into_iter().chain(sides).chain(units).flat_map(u64::to_le_bytes);
        // FNV-1a
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    }
}

impl World {
    /// Release 0.1.0 saved only when a load would be full. How far the gatherer has got follows from that.
    fn recall_efforts(&mut self) {
        self.objects.change_actors(|object| {
            if let (None, Some(activity)) = (object.effort, &object.unit.activity)
                && let (Action::Gather { .. }, Some(ends)) = (&activity.action, activity.ends)
                && let Some(gathering) = &self.rules.kind(object.unit.kind).gathering
            {
                let each = (gathering.load_time / gathering.load.max(1)).max(1);
                let waited = (each - ends.saturating_sub(self.tick) % each) % each;
                object.effort = Some(f64::from(waited) / f64::from(each));
            }
        });
    }

    fn check(&self) -> Result<(), String> {
        rule_book::check(&self.rules)?;
        let teams: Vec<_> = self.sides.iter().map(|side| side.team).collect();
        check_teams(&teams)
            .and(check_size(self.terrain.width(), self.terrain.height()))
            .and(check_time_limit(&self.rules))
            .map_err(|error| error.to_string())?;
        let is_sound = Some(self.tick) <= self.rules.time_limit
            && self.ticks_per_second > 0
            && self.terrain.terrains_used() <= self.rules.terrains.len()
            && self.borders.is_sound(&self.terrain, self.sides.len())
            && self.neutrals_made <= MAX_OBJECTS_MADE
            && self.explored.iter().all(|explored| explored.fits(&self.terrain))
            && self.objects.list.is_sorted_by(|a, b| a.unit.id < b.unit.id)
            && self.sides.iter().all(|side| {
                side.objects_made <= MAX_OBJECTS_MADE
                    && side.stock.is_sound(self.rules.resources.len())
                    && side.upgrades.iter().all(|upgrade| upgrade.0 < self.rules.upgrades.len())
                    && (!self.rules.fog || side.team.0 < self.explored.len())
            });
        if !is_sound {
            return Err("the saved game contradicts itself".into());
        }
        match self.objects.list.iter().find(|object| !self.is_sound(object)) {
            Some(object) => Err(format!("object {} of the saved game breaks its rules", object.unit.id)),
            None => Ok(()),
        }
    }

    fn is_sound(&self, object: &Object) -> bool {
        let unit = &object.unit;
        let series = self.sides.len() as u64 + 1;
        // A captured object keeps the id that its first owner gave it.
        let first_owner = self.sides.get((unit.id.0 % series) as usize);
        let made = first_owner.map_or(self.neutrals_made, |side| side.objects_made);
        let Some(kind) = self.rules.kinds.get(unit.kind.0) else { return false };
        let action_is_sound = match object.action() {
            Some(Action::Produce { kind, .. } | Action::ProduceMany { kind, .. }) => {
                kind.0 < self.rules.kinds.len()
            }
            Some(Action::Research { upgrade }) => upgrade.0 < self.rules.upgrades.len(),
            Some(&Action::Move { to }) => crate::steps::is_sane(to),
            _ => true,
        };
        action_is_sound
            && unit.id.0 / series < made.into()
            && unit.owner.map_or(first_owner.is_none() && !unit.absent, |owner| owner.0 < self.sides.len())
            && unit.carrying.is_none_or(|resource| resource < self.rules.resources.len())
            && [unit.progress, unit.captured, object.scratch, object.effort.unwrap_or(0.0)]
                .iter()
                .all(|share| (0.0..=1.0).contains(share))
            && unit.inside.is_none_or(|id| {
                let host = self.objects.list.binary_search_by_key(&id, |host| host.unit.id);
                unit.absent && host.is_ok_and(|host| !self.objects.list[host].unit.absent)
            })
            && object.footprint == kind.footprint
            && self.terrain.contains(unit.position)
            && (!unit.absent
                || unit.inside.is_some()
                || matches!(object.action(), Some(Action::Produce { .. })))
            && object.builder.is_none_or(|id| {
                let mut list = self.objects.list.iter();
                list.clone().filter(|site| site.builder == Some(id)).count() == 1
                    && list.any(|builder| builder.unit.id == id && builder.unit.absent)
            })
    }
}
