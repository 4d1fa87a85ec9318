//! As much of HTTP as the tests need, with a connection for each request.

use std::fmt::{Display, Write as _};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use serde_json::Value;

use crate::rig::{PATIENCE, accept, result};

pub type Headers<'a> = &'a [(&'a str, &'a str)];

pub const SESSION: &str = "mcp-session-id";

/// A request or a response, whose head has been read.
pub struct Received {
    pub first_line: String,
    headers: Vec<(String, String)>,
    stream: BufReader<TcpStream>,
    unread: String,
}

/// A request whose response has not been read yet.
pub struct Sent(TcpStream);

pub fn send(address: &str, line: &str, headers: Headers<'_>, body: impl Display) -> Sent {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    let host = [("host", address)].into_iter().filter(|_| headers.iter().all(|it| it.0 != "host"));
    let headers: Vec<_> = host.chain(headers.iter().copied()).collect();
    write_message(&mut stream, &format!("{line} HTTP/1.1"), &headers, Some(&body.to_string()));
    Sent(stream)
}

/// Posts `message`. One that stands alone gets the headers that mirror it, unless they are given.
pub fn post(address: &str, headers: Headers<'_>, message: &Value) -> Sent {
    let version = message["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"].as_str();
    let mirrored = [
        ("mcp-protocol-version", version),
        ("mcp-method", version.and(message["method"].as_str())),
        ("mcp-name", version.and(message["params"]["name"].as_str())),
    ];
    let mirrored = mirrored.into_iter().filter_map(|(name, value)| Some((name, value?)));
    let mirrored = mirrored.filter(|(name, _)| headers.iter().all(|it| it.0 != *name));
    send(
        address,
        "POST /mcp",
        &mirrored.chain(headers.iter().copied()).collect::<Vec<_>>(),
        message,
    )
}

impl Sent {
    pub fn response(self) -> Received {
        Received::from(self.0)
    }
}

fn write_message(stream: &mut TcpStream, line: &str, headers: Headers<'_>, body: Option<&str>) {
    let mut text = format!("{line}\r\nconnection: close\r\n");
    let length = body.map(|body| body.len().to_string());
    for (name, value) in
        headers.iter().copied().chain(length.as_deref().map(|it| ("content-length", it)))
    {
        write!(text, "{name}: {value}\r\n").unwrap();
    }
    stream.write_all(format!("{text}\r\n{}", body.unwrap_or_default()).as_bytes()).unwrap();
}

impl From<TcpStream> for Received {
    fn from(stream: TcpStream) -> Self {
        let mut stream = BufReader::new(stream);
        let mut head = stream.by_ref().lines().map(Result::unwrap).take_while(|it| !it.is_empty());
        let first_line = head.next().unwrap();
        let header = |line: String| {
            let (name, value) = line.split_once(": ").unwrap();
            (name.to_lowercase(), value.to_owned())
        };
        Self { first_line, headers: head.map(header).collect(), stream, unread: String::new() }
    }
}

impl Received {
    pub fn status(&self) -> u16 {
        self.first_line[9..12].parse().unwrap()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|it| it.0 == name).map(|it| &*it.1)
    }

    pub fn body(&mut self) -> String {
        if let Some(length) = self.header("content-length").map(|it| it.parse().unwrap()) {
            self.stream.by_ref().take(length).read_to_string(&mut self.unread).unwrap();
        } else {
            while self.header("transfer-encoding").is_some() && self.read_chunk() {}
        }
        std::mem::take(&mut self.unread)
    }

    pub fn json(&mut self) -> Value {
        serde_json::from_str(&self.body()).unwrap()
    }

    /// The message in the next event of a response.
    pub fn event(&mut self) -> Value {
        while !self.unread.contains("\n\n") {
            assert!(self.read_chunk(), "the stream has ended");
        }
        let event: String = self.unread.drain(..self.unread.find("\n\n").unwrap() + 2).collect();
        serde_json::from_str(event.lines().find_map(|it| it.strip_prefix("data: ")).unwrap())
            .unwrap()
    }

    pub fn chunk(&mut self) -> String {
        self.read_chunk();
        std::mem::take(&mut self.unread)
    }

    fn read_chunk(&mut self) -> bool {
        let mut size = String::new();
        self.stream.read_line(&mut size).unwrap();
        let size = u64::from_str_radix(size.trim(), 16).unwrap();
        self.stream.by_ref().take(size).read_to_string(&mut self.unread).unwrap();
        self.stream.read_line(&mut String::new()).unwrap();
        size > 0
    }

    pub fn respond(&mut self, status: u16, headers: Headers<'_>, body: impl Display) {
        let headers = [&[("content-type", "application/json")], headers].concat();
        let line = format!("HTTP/1.1 {status} -");
        write_message(self.stream.get_mut(), &line, &headers, Some(&body.to_string()));
    }

    /// Answers the request with `outcome`, and gives its message.
    pub fn answer(&mut self, outcome: Value) -> Value {
        let request = self.json();
        self.respond(200, &[], result(&request, outcome));
        request
    }

    pub fn start_events(&mut self) {
        self.start("text/event-stream");
    }

    pub fn start(&mut self, content_type: &str) {
        let headers = [("content-type", content_type)];
        write_message(self.stream.get_mut(), "HTTP/1.1 200 OK", &headers, None);
    }

    pub fn write(&mut self, text: impl Display) {
        self.stream.get_mut().write_all(text.to_string().as_bytes()).unwrap();
    }

    /// Whether the other side hangs up, with no more to say.
    pub fn is_hung_up_on(&mut self) -> bool {
        self.stream.read(&mut [0]).unwrap() == 0
    }
}

/// A server at a URL.
pub struct Site {
    pub url: String,
    listener: TcpListener,
}

impl Site {
    pub fn new() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        Self { url: format!("http://{}/rpc", listener.local_addr().unwrap()), listener }
    }

    pub fn next(&self) -> Received {
        Received::from(accept(&self.listener))
    }
}
