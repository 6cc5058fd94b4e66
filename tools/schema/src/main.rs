//! Writes the JSON Schemas in `crates/fieldcraft/schema`. A test keeps the committed ones equal to them.

use fieldcraft::{command, game, opponent, routes, tactics, terrain};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};

/// What a program gives to the library.
#[derive(JsonSchema)]
#[expect(dead_code)]
struct Inputs {
    start: game::Start,
    observation: game::Observation,
    instruction: command::Instruction,
    doctrine: command::Doctrine,
    orders: tactics::Orders,
    opening: command::Opening,
    question: opponent::explain::Question,
    edit: terrain::Edit,
    enemy: routes::sight::Enemy,
}

/// What a program gets from the library.
#[derive(JsonSchema)]
#[expect(dead_code)]
struct Outputs {
    start: game::Start,
    observation: game::Observation,
    order: game::Order,
    note: opponent::replay::Note,
    review: command::Review,
    place: terrain::Place,
    chokepoint: terrain::Chokepoint,
    changes: terrain::Changes,
    brief: tactics::Brief,
    orders: tactics::Orders,
}

/// Turns rustdoc's links, such as ``[`Kind::needs`](crate::Kind::needs)``, into their text.
fn unlink(schema: &mut Schema) {
    let Some(text) = schema.get("description").and_then(|text| text.as_str()) else { return };
    let text = text.split("\n\n```").next().unwrap_or_default();
    let mut parts = text.split('[');
    let mut plain = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.split_once(']') {
            Some((link, rest)) if rest.starts_with('(') => {
                plain.extend([link, rest.split_once(')').map_or("", |it| it.1)])
            }
            Some((link, rest)) if link.starts_with('`') => plain.extend([link, rest]),
            _ => plain.extend(["[", part]),
        }
    }
    schema.insert("description".into(), plain.into());
}

fn text_of<T: JsonSchema>(settings: SchemaSettings) -> String {
    let schema =
        settings.with_transform(RecursiveTransform(unlink)).into_generator().into_root_schema_for::<T>();
    serde_json::to_string_pretty(&schema).expect("a schema is JSON") + "\n"
}

fn schemas() -> [(&'static str, String); 5] {
    // Editors know this draft best.
    let read = SchemaSettings::draft07;
    [
        ("rules", text_of::<game::Rules>(read())),
        ("doctrine", text_of::<command::Doctrine>(read())),
        ("orders", text_of::<tactics::Orders>(read())),
        ("inputs", text_of::<Inputs>(read())),
        ("outputs", text_of::<Outputs>(read().for_serialize())),
    ]
}

fn main() -> std::io::Result<()> {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../crates/fieldcraft/schema");
    schemas().into_iter().try_for_each(|(name, text)| std::fs::write(format!("{folder}/{name}.json"), text))
}

#[test]
fn the_committed_schemas_are_the_generated_ones() {
    for ((name, generated), (_, committed)) in schemas().into_iter().zip(fieldcraft::SCHEMAS) {
        assert!(generated.lines().eq(committed.lines()), "{name}.json is stale; run tools/schema/update.sh");
    }
}
