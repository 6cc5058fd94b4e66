use serde_json::json;

use crate::calls::{ask, packet_with, send, wall};
use crate::serve_with;

#[test]
fn work_outlasts_more_pages_than_are_held_and_the_server_itself() {
    let folder = tempfile::tempdir().unwrap();
    let [first, second] = [(); 2].map(|()| serve_with(|opening| opening.keeping_work_in(folder.path())));
    let served = ask(first, "a", json!({"name": "start"}))["served"].take();
    ask(first, "a", wall());
    (0..20).for_each(|page| drop(ask(first, &page.to_string(), json!({"name": "start"}))));
    let terrain = |address, table: &str, served| {
        send(
            address,
            &packet_with(json!({"table": table, "served": served, "call": {"name": "terrain"}}), &[]),
        )
        .0
    };
    assert!(terrain(second, "a", json!("another"))["error"].is_string());
    ask(second, "b", json!({"name": "start", "after": ["unknown", "../a", "a"]}));
    for (address, table, components) in [(first, "a", 2), (second, "a", 2), (second, "b", 2), (first, "0", 1)]
    {
        assert_eq!(terrain(address, table, served.clone())["analysis"]["components"], components, "{table}");
    }
    assert_eq!(ask(second, "b", json!({"name": "undo"}))["analysis"]["components"], 1);
    ask(second, "b", json!({"name": "keep", "sketch": {}}));
    let files = std::fs::read_dir(folder.path().join(served.as_str().unwrap())).unwrap();
    let is_set_aside = |name: std::ffi::OsString| name.to_string_lossy().starts_with("replaced-");
    assert_eq!(files.filter(|file| is_set_aside(file.as_ref().unwrap().file_name())).count(), 1);
    assert!(ask(first, "../c", json!({"name": "start"}))["error"].is_string());
}

#[test]
fn work_that_cannot_be_opened_is_set_aside_and_a_folder_that_cannot_be_written_is_told_of() {
    let folder = tempfile::tempdir().unwrap();
    let address = serve_with(|opening| opening.keeping_work_in(folder.path()));
    let shelf = folder.path().join(ask(address, "a", json!({"name": "start"}))["served"].as_str().unwrap());
    std::fs::write(&shelf, "").unwrap();
    ask(address, "a", wall());
    let refusal = ask(address, "a", json!({"name": "keep", "sketch": {}}));
    assert!(refusal["error"].as_str().unwrap().contains("save your work by hand"), "{refusal}");

    std::fs::remove_file(&shelf).and_then(|()| std::fs::create_dir(&shelf)).unwrap();
    std::fs::write(shelf.join("b.fieldcraft"), "torn").unwrap();
    let greeting = ask(address, "b", json!({"name": "start"}))["greeting"].take();
    let path = greeting.as_str().unwrap().rsplit_once("It is at ").unwrap().1.trim_end_matches('.');
    assert_eq!(std::fs::read(path).unwrap(), b"torn");
}
