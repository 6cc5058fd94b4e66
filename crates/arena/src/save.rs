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
        world.objects.index(world.terrain.width(), world.terrain.height());
        Ok(Self(world))
    }
}

impl Arena {
    /// A fingerprint of the tick, the stocks, the scores and every object. Equal games have equal hashes on any CPU.
    pub fn state_hash(&self) -> u64 {
        let sides =
            self.0.sides.iter().flat_map(|side| [side.stock.into(), side.score, side.upgrades.len() as u64]);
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
        });
        let bytes = [self.tick().into()].into_iter().chain(sides).chain(units).flat_map(u64::to_le_bytes);
        // FNV-1a
        bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    }
}

impl World {
    fn check(&self) -> Result<(), String> {
        rule_book::check(&self.rules)?;
        let teams: Vec<_> = self.sides.iter().map(|side| side.team).collect();
        check_teams(&teams)
            .and(check_size(self.terrain.width(), self.terrain.height()))
            .and(check_time_limit(&self.rules))
            .map_err(|error| error.to_string())?;
        let is_sound = Some(self.tick) <= self.rules.time_limit
            && self.ticks_per_second > 0
            && self.neutrals_made <= MAX_OBJECTS_MADE
            && self.explored.iter().all(|explored| explored.fits(&self.terrain))
            && self.objects.list.is_sorted_by(|a, b| a.unit.id < b.unit.id)
            && self.sides.iter().all(|side| {
                side.objects_made <= MAX_OBJECTS_MADE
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
        let made = match unit.owner {
            Some(owner) => self.sides.get(owner.0).map(|side| (side.objects_made, owner.0 as u64)),
            None => Some((self.neutrals_made, series - 1)),
        };
        let Some(kind) = self.rules.kinds.get(unit.kind.0) else { return false };
        let action_is_sound = match object.action() {
            Some(Action::Produce { kind, .. }) => kind.0 < self.rules.kinds.len(),
            Some(Action::Research { upgrade }) => upgrade.0 < self.rules.upgrades.len(),
            Some(&Action::Move { to }) => crate::steps::is_sane(to),
            _ => true,
        };
        action_is_sound
            && made
                .is_some_and(|(made, place)| unit.id.0 / series < made.into() && unit.id.0 % series == place)
            && object.footprint == kind.footprint
            && self.terrain.contains(unit.position)
            && (!unit.absent || matches!(object.action(), Some(Action::Produce { .. })))
            && object.builder.is_none_or(|id| {
                let mut list = self.objects.list.iter();
                list.clone().filter(|site| site.builder == Some(id)).count() == 1
                    && list.any(|builder| builder.unit.id == id && builder.unit.absent)
            })
    }
}
