//! Clients over HTTP, and a server at a URL.

use serde_json::json;

use crate::rig::{Proxy, call, modern, notification, request, result, tools, total};
use crate::web::{SESSION, Site, post, send};

fn start(flags: &[&str]) -> (Proxy, String, Site) {
    let site = Site::new();
    let (proxy, address) = Proxy::listening(&[&["--url", &site.url], flags].concat());
    (proxy, address, site)
}

#[test]
fn bodies_headers_and_statuses_pass_and_events_do_not_wait() {
    let (_proxy, address, site) = start(&[]);
    let body = "{ \"id\": 1.0,\r\n  \"method\": \"x/y\" }";
    let headers = [("authorization", "a"), ("mcp-param-new", "b"), ("accept-encoding", "gzip")];
    let sent = send(&address, "POST /mcp?key=1", &headers, body);
    let mut request = site.next();
    assert_eq!((&*request.body(), &*request.first_line), (body, "POST /rpc?key=1 HTTP/1.1"));
    assert_eq!(headers.map(|(name, _)| request.header(name)), [Some("a"), Some("b"), None]);
    request.respond(401, &[("www-authenticate", "Bearer")], "who?");
    let mut response = sent.response();
    assert_eq!(
        (response.status(), &*response.body(), response.header("www-authenticate")),
        (401, "who?", Some("Bearer"))
    );

    let sent = send(&address, "GET /mcp", &[], "");
    let mut request = site.next();
    request.start_events();
    request.write("data: 1\n\n");
    let mut response = sent.response();
    assert_eq!(response.event(), 1);
    let rest = ": alive\r\nid: 2\r\ndata: {\r\ndata: }\r\n\r\n";
    request.write(rest);
    drop(request);
    assert_eq!(response.body(), rest);
}

#[test]
fn one_callers_list_is_never_used_for_another() {
    let (_proxy, address, site) = start(&[]);
    for header in ["authorization", "x-api-key", SESSION] {
        let sent = post(
            &address,
            &[(header, "ann"), ("x-request-id", "1")],
            &request(1, "tools/list", json!({})),
        );
        site.next().answer(tools());
        sent.response();
        let sent = post(
            &address,
            &[(header, "ann"), ("x-request-id", "2")],
            &call(2, "search", json!({})),
        );
        assert_eq!(site.next().answer(json!({}))["method"], "tools/call");
        sent.response();

        let sent = post(&address, &[(header, "bob")], &call(3, "search", json!({})));
        let mut listing = site.next();
        assert_eq!(listing.header(header), Some("bob"));
        assert_eq!(listing.answer(json!({ "tools": [] }))["method"], "tools/list");
        assert_eq!(sent.response().json()["error"]["code"], -32602);
    }
}

#[test]
fn a_challenge_to_the_proxys_own_request_reaches_the_client() {
    let (_proxy, address, site) = start(&[]);
    let sent = post(&address, &[], &call(1, "search", json!({})));
    let mut listing = site.next();
    listing.body();
    listing.respond(401, &[("www-authenticate", "Bearer")], r#"{"error":"invalid_token"}"#);
    let response = sent.response();
    assert_eq!((response.status(), response.header("www-authenticate")), (401, Some("Bearer")));
}

#[test]
fn a_result_is_checked_every_time_that_it_is_replayed() {
    let (_proxy, address, site) = start(&[]);
    let (session, count) = ([(SESSION, "s1")], call(1, "count", json!({})));
    let sent = post(&address, &session, &count);
    site.next().answer(tools());
    let mut calling = site.next();
    calling.body();
    calling.start_events();
    calling.write("id: e1\ndata:\n\n");
    drop(calling);
    assert_eq!(sent.response().body(), "id: e1\ndata:\n\n");
    for _ in 0..2 {
        let sent = send(&address, "GET /mcp", &[session[0], ("last-event-id", "e1")], "");
        let mut replay = site.next();
        replay.start_events();
        replay.write(format!("id: e2\ndata: {}\n\n", result(&count, total(-1))));
        assert_eq!(sent.response().event()["error"]["code"], -32603);
    }
}

#[test]
fn a_change_that_any_stream_announces_outdates_the_list() {
    let (_proxy, address, site) = start(&[]);
    for _ in 0..2 {
        let sent = post(&address, &[], &call(1, "search", json!({})));
        assert_eq!(site.next().answer(tools())["method"], "tools/list");
        let mut calling = site.next();
        calling.body();
        calling.start_events();
        calling.write(format!(
            "data: {}\n\n",
            notification("notifications/tools/list_changed", json!({}))
        ));
        sent.response().event();
    }
}

#[test]
fn headers_that_disagree_with_the_body_are_refused_and_follow_a_repair() {
    let (_proxy, address, site) = start(&["--repair"]);
    let mut list = tools();
    list["ttlMs"] = 60_000.into();
    let sent = post(&address, &[], &modern(call(1, "search", json!({ "region": 7 }))));
    site.next().answer(list);
    let mut calling = site.next();
    assert_eq!(calling.answer(json!({}))["params"]["arguments"], json!({ "region": "7" }));
    assert_eq!(calling.header("mcp-param-region"), Some("7"));
    sent.response();

    let search = modern(call(2, "search", json!({ "region": "eu" })));
    for headers in [
        &[("mcp-name", "count")][..],
        &[("mcp-name", "search"), ("mcp-name", "count")],
        &[("mcp-method", "ping")],
        &[("mcp-param-region", "=?base64?dXM=?=")],
    ] {
        let mut response = post(&address, headers, &search).response();
        assert_eq!(
            (response.status(), response.json()["error"]["code"].as_i64()),
            (400, Some(-32020))
        );
    }
}

#[test]
fn foreign_pages_and_bodies_that_cannot_be_checked_are_kept_out() {
    let (_proxy, address, site) =
        start(&["--allow-origin", "https://app.example", "--max-message-size", "100"]);
    let ping = request(1, "ping", json!({}));
    for (header, status) in [
        (("origin", "https://evil.example"), 403),
        (("origin", "http://localhost.evil.example"), 403),
        (("origin", "null"), 403),
        (("host", "evil.example"), 403),
        (("content-encoding", "br"), 415),
        (("content-type", "application/json; Charset=\"UTF-7\""), 415),
    ] {
        assert_eq!(post(&address, &[header], &ping).response().status(), status, "{header:?}");
    }
    assert_eq!(send(&address, "POST /mcp", &[], " ".repeat(101)).response().status(), 413);
    assert_eq!(
        send(&address, "PUT /mcp", &[], r#"{"method":"tools/call"}"#).response().status(),
        400
    );
    for origin in ["https://app.example", "http://localhost:6274"] {
        let sent = post(&address, &[("origin", origin)], &ping);
        site.next().answer(json!({}));
        assert_eq!(sent.response().status(), 200);
    }
}

#[test]
fn either_side_hanging_up_reaches_the_other() {
    let (_proxy, address, site) = start(&[]);
    let ping = request(1, "ping", json!({}));
    let sent = post(&address, &[], &ping);
    let mut request = site.next();
    request.body();
    drop(sent);
    assert!(request.is_hung_up_on());

    let sent = post(&address, &[], &ping);
    site.next().body();
    let mut response = sent.response();
    assert_eq!((response.status(), response.json()["id"].as_i64()), (502, Some(1)));
}

#[test]
fn messages_that_are_streamed_as_plain_json_do_not_wait_and_are_each_checked() {
    let (_proxy, address, site) = start(&[]);
    let sent = post(&address, &[], &call(1, "count", json!({})));
    site.next().answer(tools());
    let mut calling = site.next();
    let (count, note) = (calling.json(), notification("note", json!({})));
    calling.start("application/json");
    calling.write(format!("{note}\n"));
    let mut response = sent.response();
    assert_eq!(response.chunk(), format!("{note}\n"));
    calling.write(result(&count, total(-1)));
    assert!(response.chunk().contains("Internal error"));
}

#[test]
fn a_question_on_the_proxys_own_stream_goes_to_the_client_ahead_of_the_result() {
    let (_proxy, address, site) = start(&[]);
    let search = call(1, "search", json!({}));
    let sent = post(&address, &[], &search);
    let mut listing = site.next();
    let (page, asking) = (result(&listing.json(), tools()), request(7, "roots/list", json!({})));
    listing.start_events();
    listing.write(format!("data: {asking}\n\n"));
    let mut stream = sent.response();
    assert_eq!(stream.event(), asking);
    listing.write(format!("data: {page}\n\n"));
    site.next().answer(json!({}));
    assert_eq!(stream.event(), result(&search, json!({})));
}

#[test]
fn a_stream_that_ends_early_or_by_a_signal_has_an_error_for_its_request() {
    let (proxy, address, site) = start(&[]);
    for is_by_signal in [false, true] {
        let sent = post(&address, &[], &request(1, "ping", json!({})));
        let mut request = site.next();
        request.body();
        request.start_events();
        let mut stream = sent.response();
        if is_by_signal {
            proxy.signal("TERM");
        } else {
            drop(request);
        }
        assert_eq!(stream.event()["error"]["code"], -32603);
    }
}
