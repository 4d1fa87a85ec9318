//! A server that does as little as it can, so that a proxy's share is as large as it can be. And a
//! relay that only copies bytes.

use std::convert::Infallible;
use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::os::fd::AsFd;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http_body_util::{BodyExt, Full, StreamBody};
use hyper::body::{Frame, Incoming};
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, Response};
use hyper_util::rt::TokioIo;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use crate::workload::{DONE, catalog};

const LISTEN: &str = "subscriptions/listen";

#[derive(Deserialize)]
struct Message<'a> {
    id: Option<&'a RawValue>,
    method: &'a str,
}

/// What the server says at once.
fn answer(Message { id, method }: &Message<'_>) -> Option<String> {
    static TOOLS: LazyLock<String> = LazyLock::new(|| {
        serde_json::from_slice::<Value>(&std::fs::read(catalog().join("tools.json")).unwrap())
            .unwrap()
            .to_string()
    });
    let id = (*id)?;
    let result = match *method {
        "tools/call" => &format!(r#"{{"content":[{{"type":"text","text":"{DONE}"}}]}}"#),
        "tools/list" => &*TOOLS,
        "initialize" => {
            r#"{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"bench","version":"0"}}"#
        }
        "ping" => "{}",
        LISTEN => {
            let params =
                format!(r#"{{"_meta":{{"io.modelcontextprotocol/subscriptionId":{id}}}}}"#);
            return Some(format!(
                r#"{{"jsonrpc":"2.0","method":"notifications/subscriptions/acknowledged","params":{params}}}"#
            ));
        }
        _ => {
            return Some(format!(
                r#"{{"jsonrpc":"2.0","id":{id},"error":{{"code":-32601,"message":"Method not found"}}}}"#
            ));
        }
    };
    Some(format!(r#"{{"jsonrpc":"2.0","id":{id},"result":{result}}}"#))
}

fn unbuffered(stream: impl AsFd) -> File {
    stream.as_fd().try_clone_to_owned().unwrap().into()
}

pub fn over_stdio() {
    let mut output = unbuffered(io::stdout());
    for line in io::BufReader::with_capacity(1 << 16, unbuffered(io::stdin())).lines() {
        if let Some(answer) = answer(&serde_json::from_str(&line.unwrap()).unwrap()) {
            output.write_all((answer + "\n").as_bytes()).unwrap();
        }
    }
}

pub async fn over_http(address: &str) {
    let listener = tokio::net::TcpListener::bind(address).await.unwrap();
    let respond = async |request: Request<Incoming>| {
        let body = request.into_body().collect().await.unwrap().to_bytes();
        let message = serde_json::from_slice(&body).unwrap();
        let (status, kind, body) = match answer(&message) {
            None => (202, "text/plain", Full::default().boxed_unsync()),
            Some(first) if message.method == LISTEN => {
                let first =
                    stream::iter([Ok(Frame::data(Bytes::from(format!("data: {first}\n\n"))))]);
                (
                    200,
                    "text/event-stream",
                    StreamBody::new(first.chain(stream::pending())).boxed_unsync(),
                )
            }
            Some(answer) => (200, "application/json", Full::from(answer).boxed_unsync()),
        };
        Ok::<_, Infallible>(
            Response::builder().status(status).header("content-type", kind).body(body).unwrap(),
        )
    };
    loop {
        let (stream, _) = listener.accept().await.unwrap();
        stream.set_nodelay(true).unwrap();
        tokio::spawn(
            http1::Builder::new().serve_connection(TokioIo::new(stream), service_fn(respond)),
        );
    }
}

/// A thread for each direction, which blocks in `read` and then in `write`.
pub fn copy(command: &[String]) {
    fn pump(mut from: impl Read, mut to: impl Write) {
        let mut buffer = vec![0; 1 << 16];
        while let Ok(count @ 1..) = from.read(&mut buffer)
            && to.write_all(&buffer[..count]).is_ok()
        {}
    }
    let mut server = Command::new(&command[0]);
    let mut server =
        server.args(&command[1..]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let input = server.stdin.take().unwrap();
    std::thread::spawn(|| pump(unbuffered(io::stdin()), input));
    pump(server.stdout.take().unwrap(), unbuffered(io::stdout()));
    server.wait().unwrap();
}
