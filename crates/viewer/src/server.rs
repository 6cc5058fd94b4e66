//! Listens on loopback, and answers only pages that it served itself.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use crate::http::{Connection, Head, Response};
use crate::seats::Seats;
use crate::{Opening, page};

const MAX_CONNECTIONS: usize = 64;
/// Calls longer than this take turns, so that many at once need little more memory than one.
const LARGE_CALL_BYTES: u64 = 1 << 20;

/// The map table's server.
pub struct Server {
    listener: TcpListener,
    address: SocketAddr,
    shared: Arc<Shared>,
}

/// What every connection's thread holds.
struct Shared {
    seats: Seats,
    large_call: Mutex<()>,
}

impl Server {
    /// Listens on `port` of 127.0.0.1, or on any free port if that is 0.
    pub fn bind(port: u16, opening: Opening) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let shared = Arc::new(Shared { seats: Seats::new(opening), large_call: Mutex::default() });
        Ok(Self { address: listener.local_addr()?, listener, shared })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves until the process ends.
    pub fn run(self) -> ! {
        loop {
            // Each connection's thread holds one share, so the shares count the connections.
            let has_room = Arc::strong_count(&self.shared) <= MAX_CONNECTIONS;
            if !has_room || self.accept().is_err() {
                thread::sleep(Duration::from_millis(20));
            }
        }
    }

    fn accept(&self) -> io::Result<()> {
        let (stream, _) = self.listener.accept()?;
        let shared = Arc::clone(&self.shared);
        thread::Builder::new().spawn(move || serve(stream, &shared)).map(drop)
    }
}

fn serve(stream: TcpStream, shared: &Shared) -> io::Result<()> {
    let mut connection = Connection::new(stream);
    let (Ok(response) | Err(response)) = answer(&mut connection, shared);
    connection.respond(&response)
}

fn answer(connection: &mut Connection, shared: &Shared) -> Result<Response, Response> {
    let head = connection.read_head()?;
    if !is_from_own_page(&head) {
        return Err(Response::refusal(
            "403 Forbidden",
            "this server answers only its own page, on localhost",
        ));
    }
    let missing = || Response::refusal("404 Not Found", "there is no such page");
    match (head.method.as_str(), head.path.as_str()) {
        ("POST", "/call") => {
            let _turn = (head.length > LARGE_CALL_BYTES).then(|| shared.large_call.lock());
            Ok(Response::ok("application/octet-stream", shared.seats.answer(&connection.read_body(&head)?)))
        }
        ("GET" | "HEAD", path) => {
            page::file(path).map(|(content_type, text)| Response::ok(content_type, text)).ok_or_else(missing)
        }
        _ => Err(missing()),
    }
}

/// Another site can reach loopback by pointing its own name at it, or by posting to it. Host gives away the
/// first, and Origin the second. Any port will do, so that the page works through a forwarded one.
fn is_from_own_page(head: &Head) -> bool {
    let Some(host) = &head.host else { return false };
    let name = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok())
        .map_or(&**host, |(name, _)| name);
    let is_local = ["127.0.0.1", "localhost", "[::1]"].iter().any(|local| local.eq_ignore_ascii_case(name));
    is_local && head.origin.as_ref().is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}
