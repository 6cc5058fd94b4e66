//! What a technology does, as changes to the numbers of kinds. What the seam has no number for is left out.

use fieldcraft_game::{Change, Stat};

use super::Draft;
use super::arms::{damage_factor, weapons};
use crate::catalogue::{CELL, Modification, TICKS_PER_SECOND, Technology, Template};

const PER_SECOND: f64 = 1.0 / TICKS_PER_SECOND;
const METRES: f64 = 1.0 / CELL;

impl Draft<'_> {
    /// The changes that `technology` makes to the kinds of `player`, with kinds that change alike listed together.
    pub(super) fn changes(&self, technology: &Technology, player: usize) -> Vec<Change> {
        let mut all = Vec::new();
        let mut load_changed = Vec::new();
        for modification in &technology.modifications {
            let mut changes: Vec<Change> = Vec::new();
            for id in self.kinds_where(|it| it.player == player && affects(modification, it)) {
                let Some(mut change) = self.change(modification, &self.templates[id.0]) else { continue };
                // The engine has a load for each resource, and the seam has one.
                if change.stat == Stat::Load {
                    if load_changed.contains(&id) {
                        continue;
                    }
                    load_changed.push(id);
                }
                match changes.iter_mut().find(|it| (it.times, it.add) == (change.times, change.add)) {
                    Some(like) => like.kinds.push(id),
                    None => {
                        change.kinds.push(id);
                        changes.push(change);
                    }
                }
            }
            all.append(&mut changes);
        }
        all
    }

    fn change(&self, modification: &Modification, template: &Template) -> Option<Change> {
        let (times, add) = match modification.replace {
            Some(value) => (0.0, value),
            None => (modification.multiply.unwrap_or(1.0), modification.add.unwrap_or(0.0)),
        };
        // `unit` is one of the engine's units in ours.
        let plain = |stat, unit: f64| Change::new(stat, times, add * unit);
        let entries = |stat, unit, only: Vec<usize>| {
            let mut change = plain(stat, unit);
            change.only = only;
            (!change.only.is_empty()).then_some(change)
        };
        let damage_type = |name: &str| self.rules.damage_types.iter().position(|it| it == name);
        let weapon = |name: &str| weapons(template).next().filter(|attack| attack.name == name);
        let arrows = || template.arrows.as_ref().map(|it| it.count).filter(|&count| count > 0.0);
        let gatherer = template.gatherer.as_ref();
        Some(match modification.path.split('/').collect::<Vec<_>>().as_slice() {
            ["Cost", "Resources", name] => entries(Stat::Cost, 1.0, vec![self.resource(name)?])?,
            ["Cost", "BuildTime"] => plain(Stat::BuildTime, TICKS_PER_SECOND),
            ["Cost", "Population"] => plain(Stat::Population, 1.0),
            ["Population", "Bonus"] => plain(Stat::Housing, 1.0),
            ["Health", "Max"] => plain(Stat::HitPoints, 1.0),
            ["Health", "RegenRate"] => plain(Stat::Regeneration, PER_SECOND),
            ["UnitMotion", "WalkSpeed"] => plain(Stat::Speed, METRES * PER_SECOND),
            ["Vision", "Range"] => plain(Stat::Sight, METRES),
            ["TerritoryInfluence", "Radius"] => plain(Stat::Territory, METRES),
            ["Resistance", "Entity", "Damage", name] => entries(Stat::Armour, 1.0, vec![damage_type(name)?])?,
            ["ResourceTrickle", "Rates", name] if add == 0.0 => {
                entries(Stat::Income, 1.0, vec![self.resource(name)?])?
            }
            ["ResourceGatherer", "BaseSpeed"] if add == 0.0 => {
                gatherer.map(|_| plain(Stat::GatherRate, 1.0))?
            }
            ["ResourceGatherer", "Capacities", _] => gatherer.map(|_| plain(Stat::Load, 1.0))?,
            ["ResourceGatherer", "Rates", sort] => {
                let speed = gatherer.filter(|it| it.rates.contains_key(*sort))?.speed;
                let deposits = self.kinds_where(|it| it.supply.as_ref().is_some_and(|it| it.r#type == *sort));
                entries(Stat::GatherRate, speed * PER_SECOND, deposits.iter().map(|id| id.0).collect())?
            }
            ["Attack", "Capture", "Capture"] => {
                let attack = template.attacks.iter().find(|it| it.capture > 0.0)?;
                plain(Stat::CaptureRate, PER_SECOND / attack.repeat_time)
            }
            ["Attack", name, "Damage", sort] => {
                let attack = weapon(name).filter(|it| it.damage.contains_key(*sort))?;
                entries(Stat::Damage, damage_factor(template, attack), vec![damage_type(sort)?])?
            }
            ["Attack", name, "MaxRange"] => weapon(name).map(|_| plain(Stat::Range, METRES))?,
            ["Attack", name, "RepeatTime"] => {
                weapon(name).map(|_| plain(Stat::Cooldown, TICKS_PER_SECOND / 1000.0))?
            }
            ["Attack", name, "Spread"] => {
                let attack = weapon(name)?;
                let before = Some(self.miss_chance(attack, attack.spread)).filter(|&chance| chance > 0.0)?;
                Change::new(
                    Stat::MissChance,
                    self.miss_chance(attack, attack.spread * times + add) / before,
                    0.0,
                )
            }
            ["BuildingAI", "DefaultArrowCount"] => Change::new(Stat::Damage, times + add / arrows()?, 0.0),
            ["BuildingAI", "GarrisonArrowMultiplier"] => plain(Stat::Firepower, 1.0 / arrows()?),
            ["GarrisonHolder", "Max"] => plain(Stat::Capacity, 1.0),
            ["Capturable", "CapturePoints"] => plain(Stat::CapturePoints, 1.0),
            ["Heal", "Range"] => plain(Stat::HealingRange, METRES),
            ["Heal", "Health"] if add == 0.0 => plain(Stat::HealingRate, 1.0),
            ["Heal", "Interval"] if add == 0.0 && times > 0.0 => {
                Change::new(Stat::HealingRate, 1.0 / times, 0.0)
            }
            _ => return None,
        })
    }
}

fn affects(modification: &Modification, template: &Template) -> bool {
    let matches = |term: &Vec<String>| template.matches_all(term.iter().map(String::as_str));
    modification.affects.is_empty() || modification.affects.iter().any(matches)
}
