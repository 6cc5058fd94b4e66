//! One request and one response a connection, within limits of size and time.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::time::{Duration, Instant};

const MAX_HEAD_BYTES: usize = 64 << 10;
const MAX_HEADERS: usize = 100;
const MAX_BODY_BYTES: u64 = 64 << 20;
/// How long a client has to send its whole request.
const PATIENCE: Duration = Duration::from_secs(30);
/// The page runs only its own scripts, talks only to this server, and cannot be framed.
const POLICY: &str =
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

pub struct Head {
    pub method: String,
    pub path: String,
    pub host: Option<String>,
    pub origin: Option<String>,
    pub length: u64,
}

pub struct Response {
    status: &'static str,
    content_type: &'static str,
    body: Vec<u8>,
}

impl Response {
    pub fn ok(content_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: "200 OK", content_type, body: body.into() }
    }

    pub fn refusal(status: &'static str, reason: impl Into<String>) -> Self {
        Self { status, content_type: "text/plain; charset=utf-8", body: reason.into().into_bytes() }
    }
}

fn bad_request(reason: impl ToString) -> Response {
    Response::refusal("400 Bad Request", reason.to_string())
}

fn unread(error: io::Error) -> Response {
    match error.kind() {
        io::ErrorKind::TimedOut | io::ErrorKind::WouldBlock => {
            let reason = format!("a request must arrive within {} seconds", PATIENCE.as_secs());
            Response::refusal("408 Request Timeout", reason)
        }
        _ => bad_request(error),
    }
}

pub struct Connection {
    stream: TcpStream,
    deadline: Instant,
    /// Bytes that came with the head but belong to the body.
    early: Vec<u8>,
    /// False for a HEAD request.
    wants_body: bool,
}

impl Read for Connection {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.checked_duration_since(Instant::now()).ok_or(io::ErrorKind::TimedOut)?;
        self.stream.set_read_timeout(Some(left))?;
        self.stream.read(buffer)
    }
}

impl Connection {
    pub fn new(stream: TcpStream) -> Self {
        Self { stream, deadline: Instant::now() + PATIENCE, early: Vec::new(), wants_body: true }
    }

    pub fn read_head(&mut self) -> Result<Head, Response> {
        let mut chunk = [0; 4096];
        while self.early.len() <= MAX_HEAD_BYTES {
            match self.read(&mut chunk).map_err(unread)? {
                0 => return Err(bad_request("the request is cut short")),
                count => self.early.extend_from_slice(&chunk[..count]),
            }
            self.wants_body = !self.early.starts_with(b"HEAD ");
            if let Some((head, length)) = parse_head(&self.early)? {
                self.early.drain(..length);
                return Ok(head);
            }
        }
        Err(Response::refusal("431 Request Header Fields Too Large", "the headers are too long"))
    }

    pub fn read_body(&mut self, head: &Head) -> Result<Vec<u8>, Response> {
        if head.length > MAX_BODY_BYTES {
            let reason = format!("a request may be at most {} MiB", MAX_BODY_BYTES >> 20);
            return Err(Response::refusal("413 Content Too Large", reason));
        }
        let (early, mut body) = (std::mem::take(&mut self.early), Vec::new());
        early.chain(self).take(head.length).read_to_end(&mut body).map_err(unread)?;
        if body.len() as u64 == head.length { Ok(body) } else { Err(bad_request("the body is cut short")) }
    }

    pub fn respond(mut self, response: &Response) -> io::Result<()> {
        let Response { status, content_type, body } = response;
        let head = format!(
            "HTTP/1.1 {status}\r\nContent-Type: {content_type}\r\nContent-Length: {}\r\nConnection: close\r\n\
             Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\nContent-Security-Policy: {POLICY}\r\n\r\n",
            body.len()
        );
        self.stream.set_nodelay(true)?;
        self.stream.set_write_timeout(Some(PATIENCE))?;
        self.stream.write_all(head.as_bytes())?;
        if self.wants_body {
            self.stream.write_all(body)?;
        }
        self.stream.shutdown(Shutdown::Write)?;
        // Closing with bytes unread would reset the connection, and the client could lose the answer.
        self.deadline = Instant::now() + Duration::from_secs(1);
        io::copy(&mut self, &mut io::sink()).map(drop)
    }
}

/// The head and its length in bytes, or `None` if more must be read.
fn parse_head(bytes: &[u8]) -> Result<Option<(Head, usize)>, Response> {
    let mut headers = [httparse::EMPTY_HEADER; MAX_HEADERS];
    let mut request = httparse::Request::new(&mut headers);
    let httparse::Status::Complete(head_bytes) = request.parse(bytes).map_err(bad_request)? else {
        return Ok(None);
    };
    let header = |name: &str| {
        let mut found = request.headers.iter().filter(|header| header.name.eq_ignore_ascii_case(name));
        match (found.next(), found.next()) {
            (_, Some(_)) => Err(bad_request(format_args!("the {name} header is repeated"))),
            (only, None) => Ok(only.map(|header| String::from_utf8_lossy(header.value).into_owned())),
        }
    };
    if header("Transfer-Encoding")?.is_some() {
        return Err(Response::refusal("411 Length Required", "give a Content-Length"));
    }
    let target = request.path.unwrap_or_default();
    let head = Head {
        method: request.method.unwrap_or_default().to_owned(),
        path: target.split_once('?').map_or(target, |(path, _)| path).to_owned(),
        host: header("Host")?,
        origin: header("Origin")?,
        length: header("Content-Length")?.map_or(Ok(0), |text| text.parse()).map_err(bad_request)?,
    };
    Ok(Some((head, head_bytes)))
}
