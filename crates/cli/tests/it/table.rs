//! `demo` and `serve`. What their pages do is tested in a browser, from `crates/viewer/browser`.

use std::fs;
use std::net::TcpListener;

use crate::fieldcraft;

#[test]
fn demo_tells_its_story_and_writes_the_same_page_every_time() {
    let folder = tempfile::tempdir().unwrap();
    let pages = ["one.html", "two.html"].map(|name| {
        let args = ["demo", "--map", "crossroads", "--opponent", "idle", "--output", name];
        let run = fieldcraft().current_dir(&folder).args(args).assert().success();
        let story = String::from_utf8_lossy(&run.get_output().stdout);
        assert!(
            story.contains("fieldcraft wins") && story.contains("because") && story.lines().count() <= 10,
            "{story}"
        );
        fs::read_to_string(folder.path().join(name)).unwrap()
    });
    assert!(pages[0] == pages[1]);
    assert!(!pages[0].contains(" src=") && !pages[0].contains("stylesheet"));
}

#[test]
fn serve_refuses_a_bad_file_and_a_port_in_use() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cut.replay"), [0x1f, 0x8b, 8]).unwrap();
    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = format!("--port={}", taken.local_addr().unwrap().port());
    for (arg, cause) in [
        ("cut.replay", "cut.replay: not a sound replay"),
        ("lost.map", "lost.map: cannot be read"),
        (&port, "cannot listen"),
    ] {
        let refusal = fieldcraft().current_dir(&folder).args(["serve", arg]).assert().code(2);
        assert!(String::from_utf8_lossy(&refusal.get_output().stderr).contains(cause), "{arg}");
    }
}
