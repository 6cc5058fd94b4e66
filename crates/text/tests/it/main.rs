//! Files as people save and type them.

use std::collections::BTreeMap;

use fieldcraft_text::{decode, decode_commented, from_json, from_toml};
use serde::Deserialize;

#[test]
fn a_byte_order_mark_picks_the_encoding_and_is_dropped() {
    let marked = "\u{feff}Forêt 🌲\r\n";
    let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
    for bytes in [&marked.as_bytes()[3..], marked.as_bytes(), &little, &big] {
        assert_eq!(decode(bytes).unwrap(), "Forêt 🌲\r\n");
    }
    let cut_short = decode(&little[..little.len() - 1]).unwrap_err();
    assert_eq!(cut_short.to_string(), "line 1: this is not UTF-16LE text; save the file as UTF-8");
}

#[test]
fn bytes_that_are_no_text_are_refused_by_line_unless_in_a_comment() {
    assert_eq!(decode(b"one\n; Ren\xe9\n").unwrap_err().line, 2);
    assert!(decode_commented(b"one\n; Ren\xe9\ntwo", Some(';')).unwrap().ends_with("\ntwo"));
    assert_eq!(decode_commented(b"; Ren\xe9\n\ncaf\xe9 ; x", Some(';')).unwrap_err().line, 3);
    assert_eq!(decode("\u{fffd}".as_bytes()).unwrap(), "\u{fffd}");
}

#[derive(Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Mine {
    amount: u32,
    rate: f64,
    at: Option<[i32; 2]>,
    ore: Option<Ore>,
    jobs: Vec<Job>,
    stock: BTreeMap<String, u8>,
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Ore {
    Gold,
    Alloy { parts: u8 },
}

#[derive(Debug, PartialEq, Deserialize)]
#[serde(tag = "do")]
enum Job {
    Dig { depth: u8 },
}

#[test]
fn whole_numbers_may_have_a_point_and_names_any_case() {
    let expected = Mine {
        amount: 1500,
        rate: 2.0,
        at: Some([-1, 0]),
        ore: Some(Ore::Alloy { parts: 3 }),
        jobs: vec![Job::Dig { depth: 4 }],
        stock: [("Wood".into(), 5)].into(),
    };
    let json = r#"{"Amount": 1.5e3, "rate": 2.0, "AT": [-1.0, -0.0], "ore": {"Alloy": {"Parts": 3.0}},
        "jobs": [{"do": "Dig", "depth": 4.0}], "stock": {"Wood": 5.0}}"#;
    let toml = "Amount = 1.5e3\nrate = 2.0\nAT = [-1.0, -0.0]\nore.Alloy.Parts = 3.0\n\
        jobs = [{do = 'Dig', depth = 4.0}]\nstock.Wood = 5.0";
    assert_eq!(from_json::<Mine>(json).unwrap(), expected);
    assert_eq!(from_toml::<Mine>(toml).unwrap(), expected);
    assert_eq!(from_toml::<Mine>("ore = 'GOLD'").unwrap().ore, Some(Ore::Gold));
}

#[test]
fn what_is_ambiguous_is_refused() {
    for amount in ["1.5", "-1.0", "1e10", "1e300", "inf", "nan"] {
        assert_eq!(from_toml::<Mine>(&format!("\namount = {amount}")).unwrap_err().line, 2, "{amount}");
    }
    assert!(from_json::<Mine>(r#"{"amount": 1, "AMOUNT": 2}"#).is_err());
    assert!(from_json::<Mine>("{} {}").is_err());
}

#[test]
fn a_misspelt_field_is_refused_but_a_foreign_one_is_passed_over() {
    for slip in ["ammount", "amuont", "Amont", "amounts"] {
        let error = from_json::<Mine>(&format!(r#"{{"{slip}": 5}}"#)).unwrap_err().to_string();
        assert!(error.starts_with(&format!("unknown field `{slip}`; did you mean `amount`?")), "{error}");
    }
    assert_eq!(from_json::<Mine>(r#"{"amount2": 1, "owner": 2, "amount": 5}"#).unwrap().amount, 5);
}

#[test]
fn a_number_by_itself_follows_the_same_rule() {
    let read = ["7", " +7.0 ", "0.7e1", "7.5", "-7.0", "256.0", "inf", ""].map(fieldcraft_text::number::<u8>);
    assert_eq!(read, [Some(7), Some(7), Some(7), None, None, None, None, None]);
}
