//! Lets a file name a kind, upgrade, class, resource, damage type or terrain where the seam has its index.

use std::collections::BTreeMap;
use std::ops::Range;

use toml::de::{DeTable, DeValue};

/// The lists of `[rules]` whose entries have names.
const LISTS: [&str; 6] = ["kinds", "upgrades", "classes", "resources", "damage_types", "terrains"];

/// `text` with each name that stands for an index replaced by it. Lines keep their numbers, for later messages.
pub(super) fn numbered(text: &str) -> Result<String, String> {
    // A file that is not TOML is left for its reader to explain.
    let Ok(table) = DeTable::parse(text).map(toml::Spanned::into_inner) else { return Ok(text.into()) };
    let root = DeValue::Table(table);
    let mut names = BTreeMap::new();
    for list in LISTS {
        let entries = field(&root, "rules").and_then(|rules| field(rules, list)).and_then(DeValue::as_array);
        for (index, entry) in entries.into_iter().flatten().map(toml::Spanned::get_ref).enumerate() {
            let name = field(entry, "name").unwrap_or(entry).as_str().unwrap_or("").to_ascii_lowercase();
            names.entry((list, name)).and_modify(|only| *only = None).or_insert(Some(index));
        }
    }
    let mut finder = Finder { text, names, edits: Vec::new() };
    finder.visit(&root, 0..0, &mut Vec::new(), None)?;
    finder.edits.sort_by_key(|(span, _)| span.start);
    let (mut numbered, mut copied) = (String::new(), 0);
    for (span, index) in finder.edits {
        numbered.push_str(&text[copied..span.start]);
        numbered.push_str(&index.to_string());
        copied = span.end;
    }
    Ok(numbered + &text[copied..])
}

fn field<'a, 'i>(value: &'a DeValue<'i>, key: &str) -> Option<&'a DeValue<'i>> {
    value
        .as_table()?
        .iter()
        .find(|(it, _)| it.get_ref().eq_ignore_ascii_case(key))
        .map(|(_, it)| it.get_ref())
}

/// The list that the value at `path` indexes. `stat` is that of the change that it is in.
fn list_at(path: &[&str], stat: Option<&str>) -> Option<&'static str> {
    let path = path.join(".").to_ascii_lowercase();
    Some(match path.split('.').collect::<Vec<_>>()[..] {
        ["rules", _] | [.., "name"] => return None,
        ["rules", "upgrades", "needs"] | [.., "upgrade" | "without"] => "upgrades",
        [.., "kind" | "kinds" | "made_by" | "needs" | "by" | "on" | "deposit"]
        | [.., "researched_by" | "also_researched_by" | "applies_to" | "for_each"] => "kinds",
        [
            ..,
            "class" | "classes" | "targets" | "spares" | "against" | "admits" | "gunners" | "destroy_class",
        ] => "classes",
        [.., "resource" | "depot_for"] => "resources",
        [.., "terrain"] => "terrains",
        [.., "only"] => match stat?.to_ascii_lowercase().as_str() {
            "cost" | "income" => "resources",
            "armour" | "damage" => "damage_types",
            _ => "kinds",
        },
        _ => return None,
    })
}

struct Finder<'a> {
    text: &'a str,
    /// The index of each name in each list; `None` if several entries have it.
    names: BTreeMap<(&'static str, String), Option<usize>>,
    edits: Vec<(Range<usize>, usize)>,
}

impl<'a> Finder<'a> {
    fn visit(
        &mut self,
        value: &'a DeValue<'a>,
        span: Range<usize>,
        path: &mut Vec<&'a str>,
        stat: Option<&'a str>,
    ) -> Result<(), String> {
        match value {
            DeValue::Table(table) => {
                let stat = field(value, "stat").and_then(DeValue::as_str);
                for (key, inner) in table {
                    path.push(key.get_ref());
                    self.visit(inner.get_ref(), inner.span(), path, stat)?;
                    path.pop();
                }
            }
            DeValue::Array(items) => {
                items.iter().try_for_each(|item| self.visit(item.get_ref(), item.span(), path, stat))?;
            }
            DeValue::String(name) => {
                let Some(list) = list_at(path, stat) else { return Ok(()) };
                match self.names.get(&(list, name.to_ascii_lowercase())) {
                    Some(&Some(index)) => self.edits.push((span, index)),
                    found => {
                        let line = fieldcraft_text::line_at(self.text, span.start);
                        let how_many = if found.is_some() { "more than one" } else { "none" };
                        return Err(format!("line {line}: {how_many} of the {list} is called {name:?}"));
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}
