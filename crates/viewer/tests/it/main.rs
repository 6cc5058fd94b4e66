//! The server's guards and calls, over real sockets. The page itself is tested in `browser/`.

mod calls;
mod games;
mod guards;
mod keeping;

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpStream};

use fieldcraft::formats::bundled;
use fieldcraft::terrain::{Analysis, Profile, Settings};
use fieldcraft_viewer::{Opening, Server};

fn serve() -> SocketAddr {
    serve_with(|opening| opening)
}

fn serve_with(change: impl FnOnce(Opening) -> Opening) -> SocketAddr {
    let loaded = bundled::load("three-passes").unwrap();
    let analysis = Analysis::new(loaded.map.clone(), &Profile::default(), &Settings::default()).unwrap();
    let server = Server::bind(0, change(Opening::new(loaded, analysis))).unwrap();
    let address = server.address();
    std::thread::spawn(|| server.run());
    address
}

/// The whole answer to `request`.
fn answer(address: SocketAddr, request: &[u8]) -> Vec<u8> {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(request).unwrap();
    stream.shutdown(Shutdown::Write).unwrap();
    let mut response = Vec::new();
    stream.read_to_end(&mut response).unwrap();
    response
}

/// The status and the body of the answer to `request`.
fn exchange(address: SocketAddr, request: &[u8]) -> (u16, Vec<u8>) {
    let mut response = answer(address, request);
    let head = response.windows(4).position(|bytes| bytes == b"\r\n\r\n").expect("every request is answered");
    (String::from_utf8_lossy(&response[9..12]).parse().unwrap(), response.split_off(head + 4))
}

fn post(body: &[u8]) -> Vec<u8> {
    [
        format!("POST /call HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n", body.len())
            .as_bytes(),
        body,
    ]
    .concat()
}
