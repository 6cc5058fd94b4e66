//! Measures the router against its peers, and checks its routes. `docs/figures/routes.md` has the method.
//!
//! Arguments choose parts (`queries`, `setup`, `exact`, `radius`, `cautious`, `edits`, `built`, `dug`, `growth`), maps
//! (`map=TEXT`, `every=N`) and the sample size (`sample=N`). With none, everything runs.

mod cautious;
#[path = "../../../crates/routes/tests/it/clearance.rs"]
mod clearance;
mod detour;
mod edits;
mod exact;
mod living;
mod maps;
mod peers;
mod queries;
mod report;

use std::collections::BTreeMap;

use maps::Case;
use report::{Report, Row};

type Part = fn(&Case, &mut Row);

const PARTS: [(&str, Part); 8] = [
    ("queries", queries::against_peers),
    ("setup", queries::setup),
    ("exact", exact::check),
    ("radius", queries::with_radius),
    ("cautious", cautious::measure),
    ("edits", edits::measure),
    ("built", living::built_on),
    ("dug", living::dug_into),
];

fn main() {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let setting = |name: &str| arguments.iter().find_map(|argument| argument.strip_prefix(name));
    let number = |name: &str, default: usize| setting(name).map_or(default, |text| text.parse().expect(name));
    let mut parts = PARTS.to_vec();
    if arguments.iter().any(|argument| !argument.contains('=')) {
        parts.retain(|(name, _)| arguments.iter().any(|argument| argument == name));
    }
    if parts.len() == PARTS.len() || arguments.iter().any(|argument| argument == "growth") {
        living::growth();
    }
    if parts.is_empty() {
        return;
    }
    let measure = |case: &Case| {
        let mut row = Row::new(&case.name);
        parts.iter().for_each(|(_, part)| part(case, &mut row));
        println!("{row}");
        row
    };
    let wanted = |name: &str| name.contains(setting("map=").unwrap_or(""));
    let (mut report, sample) = (Report::default(), number("sample=", 30));
    let mut families = BTreeMap::<_, Report>::new();
    for file in
        maps::files().iter().filter(|file| wanted(&file.to_string_lossy())).step_by(number("every=", 1))
    {
        let row = measure(&Case::read(file, sample));
        families.entry(file.parent().expect("a folder").to_owned()).or_default().add(row.clone());
        report.add(row);
    }
    Case::forests(sample).filter(|case| wanted(&case.name)).for_each(|case| drop(measure(&case)));
    families.iter().for_each(|(folder, family)| println!("\n{}:\n{family}", folder.display()));
    println!("\nAll maps but the forests:\n{report}");
}
