//! Units inside buildings and transports.

use fieldcraft_game::{PlayerId, UnitId};

use crate::arena::World;
use crate::objects::Object;
use crate::steps::{Reason, require};

impl World {
    pub fn guests(&self, host: UnitId) -> impl Iterator<Item = &Object> {
        self.objects.actors().map(|(_, object)| object).filter(move |object| object.unit.inside == Some(host))
    }

    pub fn enter(&mut self, player: PlayerId, index: usize, id: UnitId) -> Result<(), Reason> {
        let (guest, host) = (&self.objects.list[index], self.seen(id, player)?);
        let (kind, its_kind) = (self.kind_of(guest), self.kind_of(host));
        let is_friend = self.team_of(host) == self.team_of(guest) && id != guest.unit.id;
        require(is_friend && host.is_active() && its_kind.admits(kind), Reason::BadTarget)?;
        require(self.guests(guest.unit.id).next().is_none(), Reason::Unable)?;
        require(guest.gap(host) <= kind.reach, Reason::OutOfReach)?;
        let capacity = its_kind.garrison.as_ref().map_or(0, |garrison| garrison.capacity);
        require(self.guests(id).count() < capacity as usize, Reason::NoRoom)?;
        let at = host.unit.position;
        self.objects.take_off_map(index);
        let guest = &mut self.objects.list[index];
        (guest.unit.inside, guest.unit.position, guest.unit.activity, guest.aim) = (Some(id), at, None, None);
        Ok(())
    }

    pub fn leave(&mut self, index: usize) -> Result<(), Reason> {
        let guest = &self.objects.list[index].unit;
        let host = guest.inside.and_then(|host| self.objects.get(host)).ok_or(Reason::Unable)?;
        let spot = self.door(host, guest.kind, guest.owner).ok_or(Reason::NoRoom)?;
        self.objects.put_on_map(index, spot);
        self.objects.list[index].appeared = Some(self.tick);
        Ok(())
    }

    /// Empties a host that is about to fall or change. Those with no spot beside it are lost.
    pub fn turn_out_guests(&mut self, host: UnitId) {
        if self.objects.get(host).is_none_or(|host| self.kind_of(host).garrison.is_none()) {
            return;
        }
        for guest in self.guests(host).map(|guest| guest.unit.id).collect::<Vec<_>>() {
            if self.objects.index_of(guest).is_some_and(|index| self.leave(index).is_err()) {
                self.objects.remove(guest);
            }
        }
    }

    /// Keeps those inside a transport where it is.
    pub fn carry_guests(&mut self) {
        let rides: Vec<_> = (self.objects.actors())
            .filter_map(|(index, guest)| Some((index, self.objects.get(guest.unit.inside?)?.unit.position)))
            .collect();
        rides.into_iter().for_each(|(index, at)| self.objects.list[index].unit.position = at);
    }
}
