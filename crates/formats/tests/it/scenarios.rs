//! Moving AI scenario files.

use fieldcraft_formats::parse_scenarios;
use fieldcraft_raster::Cell;
use rand_core::SeedableRng;
use rand_pcg::Pcg32;

const CLEAN: &str = "version 1\n0\tmy maps/a.map\t9\t7\t1\t2\t3\t4\t2.83\n1 a.map 9 7 8 6 0 0 10\n";

fn ends(text: &str) -> Result<Vec<[Cell; 2]>, String> {
    let scenarios = parse_scenarios("a.scen", text.as_bytes()).map_err(|error| error.to_string())?;
    Ok(scenarios.iter().map(|scenario| [scenario.from, scenario.to]).collect())
}

#[test]
fn scenarios_read_alike_however_they_were_saved() {
    let expected = Ok(vec![[Cell::new(1, 2), Cell::new(3, 4)], [Cell::new(8, 6), Cell::new(0, 0)]]);
    assert_eq!(ends(CLEAN), expected);
    assert_eq!(ends(&format!("\u{feff}{}", CLEAN.to_uppercase().replace('\n', " \r\n\r\n"))), expected);
    assert_eq!(ends(&CLEAN.replace('\n', "\r")), expected);
    assert_eq!(ends(&CLEAN.replace("version 1\n", "")), expected);
}

#[test]
fn a_bad_scenario_is_named_by_line_and_field() {
    let error = ends(&CLEAN.replace("8 6", "8 six")).unwrap_err();
    assert_eq!(error, "a.scen:3: the start y must be a whole number of cells, not \"six\"");
    assert!(ends(&CLEAN.replace(" 10\n", "\n")).unwrap_err().starts_with("a.scen:3: expected bucket"));
    assert!(ends("\n").unwrap_err().contains("empty"));
}

#[test]
fn damaged_scenarios_are_read_or_refused() {
    let mut random = Pcg32::seed_from_u64(5);
    let is_refused = |_: &usize| {
        let mut bytes = CLEAN.as_bytes().to_vec();
        crate::mutation::damage(&mut bytes, &mut random);
        parse_scenarios("a.scen", &bytes).is_err()
    };
    assert!((1..2000).contains(&(0..2000).filter(is_refused).count()));
}
