//! Grounds the rules of derived predicates.

use super::{Instantiator, Junction};
use crate::meter::Limit;
use crate::model::ObjectId;
use crate::task::Axiom;

impl Instantiator<'_> {
    /// Makes one axiom for each derived fact.
    pub(super) async fn add_axioms(&mut self) -> Result<(), Limit> {
        let model = self.job.source;
        for fact in (0..self.layout.facts.len()).filter(|_| !model.derivations.is_empty()) {
            let key = &self.layout.atoms[self.layout.facts[fact]];
            let rules = model.derivations_of(key[0]);
            let Some(stratum) = rules.first().map(|rule| rule.stratum) else { continue };
            let arguments: Vec<ObjectId> = key[1..].iter().copied().map(ObjectId).collect();
            self.binding.reset(&arguments);
            let [body, refutation] = [true, false].map(|wanted| {
                self.assumed_false = (!wanted).then_some(stratum);
                let mut junction = Junction::new(!wanted);
                for rule in rules {
                    if arguments
                        .iter()
                        .zip(&rule.parameters)
                        .all(|(&object, (_, kind))| model.is_a(object, *kind))
                    {
                        self.add(&rule.body, wanted, &mut junction);
                    }
                }
                if junction.settled {
                    junction = Junction::new(wanted);
                }
                self.conditions.compound(&mut self.task, junction.all, &mut junction.parts)
            });
            self.assumed_false = None;
            let work = std::mem::take(&mut self.work);
            self.task.axioms.push(Axiom { fact: fact as u32, body, refutation, stratum });
            self.task.axiom_work += 1 + work / 12;
            self.job.meter.spend(5 + work).await;
            self.job.check_memory(self.task.bytes() + self.conditions.bytes())?;
        }
        self.task.axioms.sort_by_key(|axiom| axiom.stratum);
        Ok(())
    }
}
