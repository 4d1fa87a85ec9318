//! A running proxy, and the lines that go into it and come out of it.

use std::fmt::Display;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::process::{Child, ChildStderr, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

/// Only a test that is failing waits this long.
pub const PATIENCE: Duration = Duration::from_secs(20);

/// Joins its standard input and output to a port on which the test plays the server.
const PUPPET: &str = r#"exec 3<>"/dev/tcp/127.0.0.1/$0"; cat <&0 >&3 & exec cat <&3"#;

pub fn tools() -> Value {
    json!({ "tools": [
        { "name": "search", "description": "Finds things", "inputSchema": {
            "type": "object",
            "properties": {
                "limit": { "type": "integer", "maximum": 100 },
                "region": { "type": "string", "x-mcp-header": "Region" },
                "filter": { "type": "object", "properties": { "kind": { "maxLength": 3 } } },
            },
        } },
        { "name": "count", "inputSchema": { "type": "object" }, "outputSchema": {
            "type": "object", "properties": { "total": { "minimum": 0 } }, "required": ["total"],
        } },
    ] })
}

pub fn request(id: impl Into<Value>, method: &str, params: Value) -> Value {
    let mut request = notification(method, params);
    request["id"] = id.into();
    request
}

pub fn notification(method: &str, params: Value) -> Value {
    let mut notification = json!({ "jsonrpc": "2.0", "method": method });
    notification["params"] = params;
    notification
}

pub fn call(id: impl Into<Value>, tool: &str, arguments: Value) -> Value {
    let mut call = request(id, "tools/call", json!({ "name": tool }));
    call["params"]["arguments"] = arguments;
    call
}

pub fn modern(mut request: Value) -> Value {
    request["params"]["_meta"]["io.modelcontextprotocol/protocolVersion"] = "2026-07-28".into();
    request["params"]["_meta"]["io.modelcontextprotocol/clientCapabilities"] = json!({});
    request
}

pub fn result(request: &Value, result: Value) -> Value {
    let mut response = json!({ "jsonrpc": "2.0", "id": request["id"] });
    response["result"] = result;
    response
}

pub fn total(total: i32) -> Value {
    json!({ "content": [], "structuredContent": { "total": total } })
}

/// One end of a conversation in lines.
pub struct Peer<S>(BufReader<S>);

impl<S: Read + Write> Peer<S> {
    pub fn send(&mut self, message: impl Display) {
        self.send_bytes(format!("{message}\n").as_bytes());
    }

    pub fn send_bytes(&mut self, bytes: &[u8]) {
        self.0.get_mut().write_all(bytes).unwrap();
    }

    /// Empty at the end.
    pub fn line(&mut self) -> Vec<u8> {
        let mut line = Vec::new();
        self.0.read_until(b'\n', &mut line).unwrap();
        line
    }

    pub fn next(&mut self) -> Value {
        serde_json::from_slice(&self.line()).unwrap()
    }

    /// Answers the next request, which must be for the list, and gives it back.
    #[track_caller]
    pub fn list(&mut self, page: Value) -> Value {
        let request = self.next();
        assert_eq!(request["method"], "tools/list");
        self.send(result(&request, page));
        request
    }

    pub fn stream(&self) -> &S {
        self.0.get_ref()
    }
}

pub struct Proxy {
    pub client: Peer<UnixStream>,
    process: Child,
    log: BufReader<ChildStderr>,
    puppets: TcpListener,
}

impl Proxy {
    /// With no server among `arguments`, the server is a puppet.
    pub fn start(arguments: &[&str]) -> Self {
        let (near, far) = UnixStream::pair().unwrap();
        near.set_read_timeout(Some(PATIENCE)).unwrap();
        let puppets = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_toolgate"));
        command.arg("proxy").args(arguments).env("TOKEN", "Bearer s3cret\n");
        if !arguments.iter().any(|it| ["--", "--url"].contains(it)) {
            let port = puppets.local_addr().unwrap().port();
            command.args(["--", "bash", "-c", PUPPET, &port.to_string()]);
        }
        command.stdin(OwnedFd::from(far.try_clone().unwrap())).stdout(OwnedFd::from(far));
        let mut process = command.stderr(Stdio::piped()).spawn().unwrap();
        let log = BufReader::new(process.stderr.take().unwrap());
        Self { client: Peer(BufReader::new(near)), process, log, puppets }
    }

    /// A proxy whose client has been listed [`tools`], and its server.
    pub fn listed(arguments: &[&str]) -> (Self, Peer<TcpStream>) {
        let mut proxy = Self::start(arguments);
        let mut server = proxy.server();
        proxy.client.send(request("list", "tools/list", json!({})));
        server.list(tools());
        assert_eq!(proxy.client.next()["result"], tools());
        (proxy, server)
    }

    /// A proxy for HTTP clients, and its address.
    pub fn listening(arguments: &[&str]) -> (Self, String) {
        let mut proxy = Self::start(&[&["--listen", "0"], arguments].concat());
        let line = proxy.log_line();
        let address = line.split('/').nth(2).unwrap().to_owned();
        assert!(address.starts_with("127.0.0.1:"), "{line}");
        (proxy, address)
    }

    /// The next child that has started.
    pub fn server(&self) -> Peer<TcpStream> {
        Peer(BufReader::new(accept(&self.puppets)))
    }

    pub fn signal(&self, name: &str) {
        let kill = format!("kill -{name} {}", self.process.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    }

    pub fn close_input(&self) {
        self.client.stream().shutdown(std::net::Shutdown::Write).unwrap();
    }

    /// The exit code and the log. The log ends only once every child has.
    pub fn ended(&mut self) -> (i32, String) {
        let mut log = String::new();
        self.log.read_to_string(&mut log).unwrap();
        (self.process.wait().unwrap().code().unwrap(), log)
    }

    pub fn log_line(&mut self) -> String {
        self.log.by_ref().lines().next().unwrap().unwrap()
    }

    /// Ends the proxy, and gives its log.
    pub fn log(&mut self) -> String {
        self.signal("TERM");
        self.ended().1
    }

    /// Shows that neither side has been sent anything, by what each gets next.
    #[track_caller]
    pub fn assert_quiet(&mut self, server: &mut Peer<TcpStream>) {
        let mark = notification("mark", json!({}));
        self.client.send(&mark);
        assert_eq!(server.next(), mark);
        server.send(&mark);
        assert_eq!(self.client.next(), mark);
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

pub fn accept(listener: &TcpListener) -> TcpStream {
    listener.set_nonblocking(true).unwrap();
    let start = Instant::now();
    loop {
        if let Ok((stream, _)) = listener.accept() {
            stream.set_nonblocking(false).unwrap();
            stream.set_nodelay(true).unwrap();
            stream.set_read_timeout(Some(PATIENCE)).unwrap();
            return stream;
        }
        assert!(start.elapsed() < PATIENCE, "nothing connected");
        std::thread::sleep(Duration::from_millis(2));
    }
}
