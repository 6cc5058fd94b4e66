//! A review as a report for people.

use std::fmt;

use super::{Appraisal, Review};

fn table<'a>(
    f: &mut fmt::Formatter<'_>,
    title: &str,
    rows: impl Iterator<Item = (&'a Appraisal, String)>,
) -> fmt::Result {
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|(row, _)| row.name.chars().count()).max().unwrap_or(0);
    if !rows.is_empty() {
        write!(f, "\n\n{title}")?;
    }
    rows.iter().try_for_each(|(row, text)| write!(f, "\n  {:width$}  {text}", row.name))
}

/// `house, house, barracks` as `2 × house, barracks`.
fn tallied(names: &[String]) -> String {
    let words = |same: &[String]| {
        if same.len() > 1 { format!("{} × {}", same.len(), same[0]) } else { same[0].clone() }
    };
    names.chunk_by(String::eq).map(words).collect::<Vec<_>>().join(", ")
}

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let have: Vec<String> = self.have.iter().map(|(name, count)| format!("{count} × {name}")).collect();
        let have = if have.is_empty() { "nothing".into() } else { have.join(", ") };
        write!(
            f,
            "From a start with {have}. A beat is {:.0} ticks, and a span {:.1} cells.",
            self.beat, self.span
        )?;
        let all = || self.kinds.iter().chain(&self.upgrades);
        let roles = |it: &Appraisal| {
            let names: Vec<String> = it.roles.iter().map(|role| format!("{role:?}").to_lowercase()).collect();
            if names.is_empty() { "none".into() } else { names.join(", ") }
        };
        table(f, "Roles", all().map(|it| (it, roles(it))))?;
        let mut made: Vec<&Appraisal> =
            all().filter(|it| it.never.is_none() && !it.made_by.is_empty()).collect();
        made.sort_by_key(|it| it.after.len());
        let way = |it: &Appraisal| match it.after.is_empty() {
            true => format!("by {}", it.made_by.join(" or ")),
            false => format!("by {}, after {}", it.made_by.join(" or "), tallied(&it.after)),
        };
        table(f, "Tech tree", made.into_iter().map(|it| (it, way(it))))?;
        let beaten = |it: &Appraisal| {
            it.beats.iter().map(|(foe, odds)| format!("{foe} {odds:.1}")).collect::<Vec<_>>().join(", ")
        };
        let victors = all().filter(|it| !it.beats.is_empty());
        table(f, "What beats what, with the odds at equal cost", victors.map(|it| (it, beaten(it))))?;
        table(f, "Never made", all().filter_map(|it| Some((it, it.never.clone()?))))?;
        if !self.warnings.is_empty() {
            write!(f, "\n\nWarnings\n  {}", self.warnings.join("\n  "))?;
        }
        self.build_order.iter().try_for_each(|order| write!(f, "\n\nA first build order\n{order}"))
    }
}
