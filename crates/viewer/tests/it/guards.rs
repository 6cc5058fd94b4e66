use std::path::Path;

use crate::{answer, exchange, serve};

#[test]
fn only_the_tables_own_page_is_answered() {
    let address = serve();
    assert!(address.ip().is_loopback());
    let cases = [
        (format!("Host: {address}"), 200),
        ("Host: localhost:9\r\nOrigin: http://localhost:9".into(), 200),
        ("Host: rebound.example".into(), 403),
        ("Host: localhost.example".into(), 403),
        ("Host: localhost:1@other.example".into(), 403),
        ("Accept: */*".into(), 403),
        ("Host: localhost:9\r\nOrigin: http://localhost:8".into(), 403),
        ("Host: localhost\r\nOrigin: http://other.example".into(), 403),
        ("Host: localhost\r\nOrigin: null".into(), 403),
        ("Host: localhost\r\nHost: other.example".into(), 400),
    ];
    for (headers, status) in cases {
        for line in ["GET /", "HEAD /", "POST /call"] {
            assert_eq!(
                exchange(address, format!("{line} HTTP/1.1\r\n{headers}\r\n\r\n").as_bytes()).0,
                status,
                "{line} {headers}"
            );
        }
    }
}

#[test]
fn head_is_answered_as_get_is_but_for_the_body() {
    let address = serve();
    for (path, host) in
        [("/", "localhost"), ("/main.js", "localhost"), ("/lost", "localhost"), ("/", "a.example")]
    {
        let [head, get] = ["HEAD", "GET"].map(|method| {
            let request = format!("{method} {path} HTTP/1.1\r\nHost: {host}\r\n\r\n");
            String::from_utf8(answer(address, request.as_bytes())).unwrap()
        });
        assert_eq!(get.split_inclusive("\r\n\r\n").next(), Some(&*head));
        assert!(head.len() < get.len());
    }
}

#[test]
fn oversized_and_cut_requests_are_refused() {
    let address = serve();
    let cases = [
        ("Content-Length: 67108865".into(), 413),
        ("Content-Length: 5".into(), 400),
        ("Content-Length: -1".into(), 400),
        ("Transfer-Encoding: chunked".into(), 411),
        (format!("Cookie: {}", "x".repeat(100_000)), 431),
    ];
    for (header, status) in cases {
        assert_eq!(
            exchange(
                address,
                format!("POST /call HTTP/1.1\r\nHost: localhost\r\n{header}\r\n\r\n").as_bytes()
            )
            .0,
            status
        );
    }
}

#[test]
fn every_module_is_served_and_nothing_else_on_disk() {
    let address = serve();
    let get =
        |path: &str| exchange(address, format!("GET /{path} HTTP/1.1\r\nHost: localhost\r\n\r\n").as_bytes());
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("page");
    let (mut folders, mut names) = (vec![root.clone()], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if path.extension().is_some_and(|extension| extension == "js") {
                let relative = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
                assert_eq!(get(&relative), (200, std::fs::read(&path).unwrap()), "{relative}");
                assert!(!names.contains(&path.file_name().unwrap().to_owned()), "{relative} repeats a name");
                names.push(path.file_name().unwrap().to_owned());
            }
        }
    }
    assert!(names.len() > 20);
    for path in ["Cargo.toml", "../Cargo.toml", "%2e%2e/Cargo.toml", "types.d.ts", "page/main.js"] {
        assert_eq!(get(path).0, 404, "{path}");
    }
}
