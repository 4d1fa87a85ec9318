//! Clients that send one call at a time, and make sure that the server has answered it.

use std::io::{BufRead, BufReader, Write};
use std::process::{ChildStdin, ChildStdout};
use std::time::{Duration, Instant};

use bytes::Bytes;
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::client::conn::http1::{SendRequest, handshake};
use hyper::{HeaderMap, Request, Response};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;

use crate::process::Process;
use crate::workload::{Calls, DONE, INITIALIZE, INITIALIZED, LIST, SUBSCRIBE};

pub trait Client {
    async fn exchange(&mut self, message: String) -> String;

    /// How long the next of `calls` takes.
    async fn time(&mut self, calls: &mut Calls) -> Duration {
        let (call, start) = (calls.next(), Instant::now());
        let answer = self.exchange(call).await;
        let time = start.elapsed();
        assert!(answer.contains(DONE), "{answer}");
        time
    }
}

pub struct OverStdio {
    input: ChildStdin,
    output: BufReader<ChildStdout>,
    pub process: Process,
}

impl OverStdio {
    pub async fn open(command: &[&str]) -> Self {
        let mut process = Process::start(command);
        let (input, output) = process.pipes();
        let mut client = Self { input, output: BufReader::new(output), process };
        client.exchange(INITIALIZE.to_owned()).await;
        client.exchange(format!("{INITIALIZED}\n{LIST}")).await;
        client
    }
}

impl Client for OverStdio {
    async fn exchange(&mut self, mut message: String) -> String {
        message.push('\n');
        self.input.write_all(message.as_bytes()).unwrap();
        message.clear();
        self.output.read_line(&mut message).unwrap();
        message
    }
}

pub struct OverHttp {
    sender: SendRequest<Full<Bytes>>,
    path: String,
    headers: HeaderMap,
}

impl OverHttp {
    async fn connect(url: &str) -> Self {
        let (address, path) = url.split_at(url.find('/').unwrap());
        let start = Instant::now();
        let stream = loop {
            match TcpStream::connect(address).await {
                Ok(stream) => break stream,
                Err(error) => assert!(start.elapsed() < Duration::from_mins(1), "{url}: {error}"),
            }
            std::thread::sleep(Duration::from_millis(20));
        };
        stream.set_nodelay(true).unwrap();
        let (sender, connection) = handshake(TokioIo::new(stream)).await.unwrap();
        tokio::spawn(connection);
        let mut client = Self { sender, path: path.to_owned(), headers: HeaderMap::new() };
        client.set("host", address);
        client.set("content-type", "application/json");
        client.set("accept", "application/json, text/event-stream");
        client
    }

    /// Goes through the handshake, and reads the list. `url` has no scheme.
    pub async fn open(url: &str) -> Self {
        let mut client = Self::connect(url).await;
        let (head, body) = client.post(INITIALIZE.to_owned()).await.into_parts();
        body.collect().await.unwrap();
        if let Some(session) = head.headers.get("mcp-session-id") {
            client.set("mcp-session-id", session.to_str().unwrap());
        }
        client.set("mcp-protocol-version", "2025-11-25");
        client.exchange(INITIALIZED.to_owned()).await;
        client.exchange(LIST.to_owned()).await;
        client
    }

    /// A stream that has had its first event, and stays open.
    pub async fn subscribe(url: &str) -> (Self, Incoming) {
        let mut client = Self::connect(url).await;
        client.set("mcp-protocol-version", "2026-07-28");
        client.set("mcp-method", "subscriptions/listen");
        let mut body = client.post(SUBSCRIBE.to_owned()).await.into_body();
        let first = body.frame().await.unwrap().unwrap().into_data().unwrap();
        assert!(String::from_utf8_lossy(&first).contains("acknowledged"));
        (client, body)
    }

    fn set(&mut self, name: &'static str, value: &str) {
        self.headers.insert(name, value.parse().unwrap());
    }

    async fn post(&mut self, message: String) -> Response<Incoming> {
        let mut request = Request::post(&self.path).body(Full::from(message)).unwrap();
        request.headers_mut().clone_from(&self.headers);
        self.sender.ready().await.unwrap();
        self.sender.send_request(request).await.unwrap()
    }
}

impl Client for OverHttp {
    async fn exchange(&mut self, message: String) -> String {
        let body = self.post(message).await.into_body().collect().await.unwrap();
        String::from_utf8(body.to_bytes().into()).unwrap()
    }
}
