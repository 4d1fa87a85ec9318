//! Clients over HTTP, and a server that is a child process.

use std::net::TcpStream;

use serde_json::{Value, json};

use crate::rig::{Peer, Proxy, call, modern, notification, request, result, tools};
use crate::web::{SESSION, post, send};

fn open_session(proxy: &Proxy, address: &str) -> (String, Peer<TcpStream>) {
    let sent = send(address, "POST /mcp", &[], "{\"id\": 0,\r\n\"method\": \"initialize\"}");
    let mut server = proxy.server();
    assert_eq!(server.line(), b"{\"id\": 0,  \"method\": \"initialize\"}\n");
    server.send(json!({ "jsonrpc": "2.0", "id": 0, "result": {} }));
    (sent.response().header(SESSION).unwrap().to_owned(), server)
}

fn ping() -> Value {
    request(1, "ping", json!({}))
}

#[test]
fn each_session_has_a_child_of_its_own_up_to_the_cap() {
    let (proxy, address) = Proxy::listening(&["--max-sessions", "2"]);
    let mut sessions = [open_session(&proxy, &address), open_session(&proxy, &address)];
    for (id, server) in &mut sessions {
        let sent = post(&address, &[(SESSION, id)], &ping());
        assert_eq!(server.next(), ping());
        server.send(result(&ping(), json!({ "from": id })));
        assert_eq!(sent.response().json()["result"]["from"], *id);
    }
    let status = |headers, message| post(&address, headers, &message).response().status();
    assert_eq!(status(&[], request(0, "initialize", json!({}))), 503);
    assert_eq!(status(&[], ping()), 400);

    let [(id, server), _] = &mut sessions;
    let session = [(SESSION, &**id)];
    assert_eq!(send(&address, "DELETE /mcp", &session, "").response().status(), 200);
    assert_eq!(status(&session, ping()), 404);
    assert!(server.line().is_empty());
}

#[test]
fn an_idle_session_ends_unless_a_stream_is_open() {
    let (proxy, address) = Proxy::listening(&["--idle-timeout", "1"]);
    let (watched, mut kept) = open_session(&proxy, &address);
    let mut stream = send(&address, "GET /mcp", &[(SESSION, &watched)], "").response();
    let (idle, mut ended) = open_session(&proxy, &address);
    assert!(ended.line().is_empty());
    assert_eq!(post(&address, &[(SESSION, &idle)], &ping()).response().status(), 404);
    kept.send(notification("note", json!({})));
    assert_eq!(stream.event()["method"], "note");
}

#[test]
fn what_a_server_says_during_a_call_comes_on_the_calls_stream() {
    let (proxy, address) = Proxy::listening(&[]);
    let (id, mut server) = open_session(&proxy, &address);
    let session = [(SESSION, &*id)];
    let sent = post(&address, &session, &call(1, "search", json!({})));
    server.list(tools());
    let calling = server.next();
    let asking = request(1, "elicitation/create", json!({}));
    server.send(format!("a log line\n{asking}"));
    let mut stream = sent.response();
    assert_eq!(stream.event(), asking);

    let declined = result(&asking, json!({ "action": "decline" }));
    assert_eq!(post(&address, &session, &declined).response().status(), 202);
    assert_eq!(server.next(), declined);
    server.send(result(&calling, json!({})));
    assert_eq!((stream.event()["id"].as_i64(), &*stream.body()), (Some(1), ""));
}

#[test]
fn a_batch_is_answered_as_one_and_a_child_that_ends_fails_what_is_left() {
    let (proxy, address) = Proxy::listening(&[]);
    let (id, mut server) = open_session(&proxy, &address);
    let sent = post(&address, &[(SESSION, &id)], &json!([ping(), request(2, "ping", json!({}))]));
    let (first, _) = (server.next(), server.next());
    server.send(result(&first, json!({})));
    drop(server);
    let answers = sent.response().json();
    assert_eq!((&answers[0]["result"], &answers[1]["error"]["code"]), (&json!({}), &json!(-32603)));
    assert_eq!(post(&address, &[(SESSION, &id)], &ping()).response().status(), 404);
}

#[test]
fn callers_without_a_session_share_a_child_and_never_hear_of_each_other() {
    let (proxy, address) = Proxy::listening(&[]);
    let mut slow = modern(ping());
    slow["params"]["_meta"]["progressToken"] = "p".into();
    let first_sent = post(&address, &[], &slow);
    let mut server = proxy.server();
    let first = server.next();
    let second_sent = post(&address, &[], &slow);
    let second = server.next();
    assert_ne!(first["id"], second["id"]);

    // Neither of these says whom it is for.
    let cancellation = notification("notifications/cancelled", json!({ "requestId": first["id"] }));
    assert_eq!(
        post(&address, &[("mcp-protocol-version", "2026-07-28")], &cancellation)
            .response()
            .status(),
        202
    );
    server.send(notification("notifications/message", json!({ "data": "private" })));

    let progress = |token: &Value, of| {
        notification("notifications/progress", json!({ "progressToken": token, "of": of }))
    };
    server.send(progress(&second["params"]["_meta"]["progressToken"], 2));
    server.send(progress(&first["params"]["_meta"]["progressToken"], 1));
    server.send(result(&second, json!({})));
    let (mut first_stream, mut second_stream) = (first_sent.response(), second_sent.response());
    assert_eq!(first_stream.event(), progress(&json!("p"), 1));
    assert_eq!(
        [second_stream.event(), second_stream.event()],
        [progress(&json!("p"), 2), result(&slow, json!({}))]
    );

    let third_sent = post(&address, &[], &slow);
    assert_eq!(server.next()["method"], "ping");
    drop(first_stream);
    assert_eq!(server.next(), cancellation);
    drop(third_sent);
}

#[test]
fn a_subscription_is_known_to_its_caller_by_the_callers_id() {
    let (proxy, address) = Proxy::listening(&[]);
    let sent = post(&address, &[], &modern(request("mine", "subscriptions/listen", json!({}))));
    let mut server = proxy.server();
    let listening = server.next();
    let of = |id: &Value| json!({ "_meta": { "io.modelcontextprotocol/subscriptionId": id } });
    server.send(notification(
        "notifications/subscriptions/acknowledged",
        of(&listening["id"].to_string().into()),
    ));
    server.send(result(&listening, of(&listening["id"])));
    let mut stream = sent.response();
    assert_eq!([&stream.event()["params"], &stream.event()["result"]], [&of(&json!("mine")); 2]);
}

#[test]
fn a_request_that_stands_alone_gets_the_statuses_that_tell_the_era() {
    let (proxy, address) = Proxy::listening(&[]);
    let sent = post(&address, &[], &modern(ping()));
    let mut server = proxy.server();
    let id = server.next()["id"].take();
    server.send(json!({ "jsonrpc": "2.0", "id": id, "error": { "code": -32601, "message": "" } }));
    assert_eq!(sent.response().status(), 404);

    let version = [("mcp-protocol-version", "2026-07-28")];
    for (message, code) in [(modern(ping()), -32020), (ping(), -32602)] {
        let mut response = send(&address, "POST /mcp", &version, message).response();
        assert_eq!(
            (response.status(), response.json()["error"]["code"].as_i64()),
            (400, Some(code))
        );
    }
    assert_eq!(send(&address, "GET /mcp", &version, "").response().status(), 405);
}

#[test]
fn a_signal_fails_the_calls_and_ends_every_child() {
    let (mut proxy, address) = Proxy::listening(&[]);
    let (id, mut server) = open_session(&proxy, &address);
    let sent = post(&address, &[(SESSION, &id)], &ping());
    server.next();
    proxy.signal("TERM");
    assert_eq!(sent.response().json()["error"]["code"], -32603);
    assert_eq!(proxy.ended().0, 143);
}

#[test]
fn a_call_that_waits_for_its_list_carries_the_servers_question_and_can_be_cancelled() {
    let (proxy, address) = Proxy::listening(&[]);
    let (id, mut server) = open_session(&proxy, &address);
    let session = [(SESSION, &*id)];
    let sent = post(&address, &session, &call(1, "search", json!({})));
    let (listing, asking) = (server.next(), request(7, "roots/list", json!({})));
    server.send(&asking);
    let mut stream = sent.response();
    assert_eq!(stream.event(), asking);

    let cancellation = notification("notifications/cancelled", json!({ "requestId": 1 }));
    post(&address, &session, &cancellation).response();
    assert_eq!(server.next(), cancellation);
    server.send(result(&listing, tools()));
    assert_eq!(stream.body(), "");
    let _sent = post(&address, &session, &ping());
    assert_eq!(server.next(), ping());
}

#[test]
fn a_message_that_names_no_request_never_goes_to_another_caller() {
    let (proxy, address) = Proxy::listening(&[]);
    let note = notification("notifications/message", json!({ "data": "for ann" }));
    let sent = post(&address, &[("authorization", "ann")], &modern(ping()));
    let mut server = proxy.server();
    let pinged = server.next();
    server.send(format!("{note}\n{}", result(&pinged, json!({}))));
    let mut stream = sent.response();
    assert_eq!([stream.event(), stream.event()], [note.clone(), result(&ping(), json!({}))]);

    let sent = post(&address, &[("authorization", "bob")], &modern(ping()));
    let pinged = server.next();
    server.send(format!("{note}\n{}", result(&pinged, json!({}))));
    assert_eq!(sent.response().json(), result(&ping(), json!({})));
}
