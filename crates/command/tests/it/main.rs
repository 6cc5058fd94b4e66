//! Doctrines as people write them.

use fieldcraft_command::{Doctrine, DoctrineError};

const SAMPLE: &str = include_str!("../samples/doctrine-1.toml");

#[test]
fn every_shipped_doctrine_opens_and_survives_being_written() {
    let default = Doctrine::default();
    for name in Doctrine::built_in_names() {
        let doctrine = Doctrine::built_in(name).unwrap();
        assert_eq!(Doctrine::from_toml(&doctrine.to_toml()).as_ref(), Ok(&doctrine));
        assert_eq!(doctrine == default, ["fieldcraft", "hard"].contains(&name), "{name}");
    }
}

#[test]
fn every_setting_of_version_1_is_still_read() {
    let written = Doctrine::from_toml(SAMPLE).unwrap().to_toml();
    for line in SAMPLE.lines() {
        assert!(written.lines().any(|kept| kept == line), "{line}");
    }
}

#[test]
fn a_file_saved_by_any_editor_reads_the_same() {
    let saved = format!("\u{feff}\r\n{}\r\n", SAMPLE.replace('\n', "  \r\n\r\n"));
    assert_eq!(Doctrine::from_toml(&saved).unwrap(), Doctrine::from_toml(SAMPLE).unwrap());
}

#[test]
fn a_fault_names_its_line_or_setting() {
    for (text, message) in [
        ("\n[economy]\nhorizon = 3", "line 3: unknown field `horizon`, expected one of `horizon_beats`"),
        ("massing = 3", "line 1: invalid type"),
        ("version = 2", "setting `version`: is 2, but this fieldcraft reads version 1"),
        ("[economy]\nhorizon_beats = nan", "setting `economy.horizon_beats`: is NaN"),
        ("[desires]\nguns = -1", "setting `desires.guns`: is -1"),
    ] {
        let error = Doctrine::from_toml(text).unwrap_err().to_string();
        assert!(error.starts_with(message), "{error}");
    }
    assert!(matches!(Doctrine::from_toml(&" ".repeat(2 << 20)), Err(DoctrineError::Malformed { .. })));
}

#[test]
fn a_refused_change_leaves_the_doctrine_alone() {
    let mut doctrine = Doctrine::default();
    for (key, value) in [("massing", "2"), ("economy", "1"), ("navy.size", "1"), ("economy.retries", "-1")] {
        assert!(matches!(doctrine.set(key, value), Err(DoctrineError::Setting { .. })), "{key}");
    }
    assert_eq!(doctrine, Doctrine::default());
    doctrine.set(" Supervisor", "OFF ").unwrap();
    assert_eq!(doctrine, Doctrine::from_toml("supervisor = false").unwrap());
}

#[test]
fn a_cut_or_garbled_file_is_read_or_refused_by_line() {
    for cut in 0..SAMPLE.len() {
        let garbled =
            format!("{}{}{}", &SAMPLE[..cut], ["[", "é", "\0", "-", "9e9"][cut % 5], &SAMPLE[cut + 1..]);
        for text in [&SAMPLE[..cut], &garbled] {
            if let Err(DoctrineError::Malformed { line, .. }) = Doctrine::from_toml(text) {
                assert!(line <= text.lines().count() + 1, "{text}");
            }
        }
    }
}

#[test]
fn each_module_uses_only_those_above_it_in_the_crate_root() {
    let source = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let root = include_str!("../../src/lib.rs");
    let modules: Vec<&str> =
        root.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    for (index, module) in modules.iter().enumerate() {
        let files = [source.join(module), source.join(format!("{module}.rs"))]
            .into_iter()
            .flat_map(walkdir::WalkDir::new);
        let texts: Vec<String> =
            files.flatten().filter_map(|file| std::fs::read_to_string(file.path()).ok()).collect();
        assert!(!texts.is_empty(), "{module}");
        let code =
            texts.iter().flat_map(|text| text.lines()).filter(|line| !line.trim_start().starts_with("//"));
        for path in code.flat_map(|line| line.split("crate::").skip(1)) {
            let used = path.split(|it: char| !it.is_alphanumeric() && it != '_').next().unwrap();
            assert!(modules[..=index].contains(&used), "{module} uses crate::{path}");
        }
    }
}
