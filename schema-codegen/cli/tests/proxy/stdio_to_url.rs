//! A client on standard input and output, and a server at a URL.

use serde_json::json;

use crate::rig::{Proxy, call, modern, notification, request, result, tools, total};
use crate::web::{Received, SESSION, Site};

/// A proxy with a session, and the request for the server's own stream.
fn with_session(site: &Site) -> (Proxy, Received) {
    let mut proxy = Proxy::start(&["--url", &site.url, "--header-env", "Authorization=TOKEN"]);
    proxy.client.send(request(0, "initialize", json!({})));
    proxy.client.send(notification("notifications/initialized", json!({})));
    let mut opening = site.next();
    let opened = result(&opening.json(), json!({ "protocolVersion": "2025-06-18" }));
    opening.respond(200, &[(SESSION, "s1")], format!("{opened:#}"));
    assert_eq!(proxy.client.next(), opened);

    let mut initialized = site.next();
    initialized.body();
    initialized.respond(202, &[], "");
    let stream = site.next();
    for request in [&initialized, &stream] {
        let headers =
            [SESSION, "mcp-protocol-version", "authorization"].map(|it| request.header(it));
        assert_eq!(headers, ["s1", "2025-06-18", "Bearer s3cret"].map(Some));
    }
    assert_eq!(stream.first_line, "GET /rpc HTTP/1.1");
    (proxy, stream)
}

#[test]
fn a_session_is_kept_listened_to_and_ended() {
    let site = Site::new();
    let (mut proxy, mut stream) = with_session(&site);
    stream.respond(503, &[], "");
    let mut stream = site.next();
    stream.start_events();
    let asking = request(1, "roots/list", json!({}));
    stream.write(format!(": hello\n\ndata: {asking}\n\n"));
    assert_eq!(proxy.client.next(), asking);

    proxy.close_input();
    let mut ending = site.next();
    assert_eq!((&*ending.first_line, ending.header(SESSION)), ("DELETE /rpc HTTP/1.1", Some("s1")));
    ending.respond(200, &[], "");
    assert_eq!(proxy.ended().0, 0);
}

#[test]
fn a_result_is_checked_on_the_stream_that_resumes_its_call() {
    let site = Site::new();
    let (mut proxy, mut stream) = with_session(&site);
    stream.respond(405, &[], "");
    proxy.client.send(call(1, "count", json!({})));
    site.next().answer(tools());
    let mut first = site.next();
    let sent = first.json();
    first.start_events();
    first.write("id: e1\nretry: 10\ndata:\n\n");
    drop(first);

    let mut second = site.next();
    assert_eq!(second.header("last-event-id"), Some("e1"));
    second.start_events();
    second.write(format!("id: e2\ndata: {}\n\n", result(&sent, total(-1))));
    assert_eq!(proxy.client.next()["error"]["message"], "Internal error");
}

#[test]
fn every_request_gets_an_answer_and_a_lost_session_ends_the_proxy() {
    let site = Site::new();
    let (mut proxy, _stream) = with_session(&site);
    let refusal =
        json!({ "jsonrpc": "2.0", "id": null, "error": { "code": -32000, "message": "no" } });
    let failures = [
        (400, refusal.to_string(), -32000),
        (401, r#"{"error":"invalid_token"}"#.to_owned(), -32603),
        (202, String::new(), -32603),
        (404, "gone".to_owned(), -32603),
    ];
    for (status, body, code) in failures {
        proxy.client.send(request(status, "ping", json!({})));
        let mut request = site.next();
        request.body();
        request.respond(status, &[], body);
        let answer = proxy.client.next();
        assert_eq!((&answer["id"], &answer["error"]["code"]), (&json!(status), &json!(code)));
    }
    let (code, log) = proxy.ended();
    assert!(code == 1 && log.contains("ended the session") && !log.contains("s3cret"), "{log}");
}

#[test]
fn a_request_that_stands_alone_gets_its_headers_and_is_cancelled_by_hanging_up() {
    let site = Site::new();
    let mut proxy = Proxy::start(&["--url", &site.url]);
    proxy.client.send(modern(call(1, "search", json!({ "region": "é\r\nx: y" }))));
    let mut listing = site.next();
    assert_eq!(
        (listing.header("mcp-method"), listing.header("mcp-name")),
        (Some("tools/list"), None)
    );
    listing.answer(tools());

    let mut calling = site.next();
    let names = ["mcp-protocol-version", "mcp-method", "mcp-name", "mcp-param-region"];
    let expected = ["2026-07-28", "tools/call", "search", "=?base64?w6kNCng6IHk=?="];
    assert_eq!(names.map(|name| calling.header(name)), expected.map(Some));
    calling.body();
    calling.start_events();
    proxy.client.send(notification("notifications/cancelled", json!({ "requestId": 1 })));
    assert!(calling.is_hung_up_on());
}

#[test]
fn a_redirect_is_followed_only_within_the_server() {
    let (site, other) = (Site::new(), Site::new());
    let mut proxy = Proxy::start(&["--url", &site.url]);
    proxy.client.send(request(1, "ping", json!({})));
    for (line, location) in [("POST /rpc HTTP/1.1", "/rpc/"), ("POST /rpc/ HTTP/1.1", &other.url)] {
        let mut request = site.next();
        assert_eq!((request.json()["id"].as_i64(), &*request.first_line), (Some(1), line));
        request.respond(307, &[("location", location)], "");
    }
    assert!(proxy.client.next()["error"]["message"].as_str().unwrap().contains("redirects"));
}
