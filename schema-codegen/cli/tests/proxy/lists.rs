//! Where the proxy gets the schemas from.

use std::thread::sleep;
use std::time::Duration;

use serde_json::{Value, json};

use crate::rig::{Proxy, call, modern, notification, request, result, tools};

fn capped(maximum: u32) -> Value {
    let schema = json!({ "type": "object", "properties": { "limit": { "maximum": maximum } } });
    json!({ "tools": [{ "name": "search", "inputSchema": schema }] })
}

fn with_cursor(mut page: Value, cursor: &str) -> Value {
    page["nextCursor"] = cursor.into();
    page
}

#[test]
fn a_call_that_comes_first_waits_for_every_page_and_so_does_what_follows_it() {
    let mut proxy = Proxy::start(&[]);
    let mut server = proxy.server();
    let sent = [call(1, "search", json!({ "limit": 5 })), request(2, "ping", json!({}))];
    proxy.client.send(format!("{}\n{}", sent[0], sent[1]));
    server.list(with_cursor(json!({ "tools": [] }), ""));
    assert_eq!(server.list(capped(5))["params"], json!({ "cursor": "" }));
    assert_eq!([server.next(), server.next()], sent);
    proxy.assert_quiet(&mut server);
}

#[test]
fn pages_that_pass_are_enough_until_the_list_changes() {
    let mut proxy = Proxy::start(&[]);
    let mut server = proxy.server();
    let pages = [
        (json!({}), with_cursor(capped(5), "2")),
        (json!({ "cursor": "2" }), json!({ "tools": [] })),
    ];
    for (params, page) in pages {
        proxy.client.send(request(1, "tools/list", params));
        server.list(page);
        proxy.client.next();
    }
    let six = call(2, "search", json!({ "limit": 6 }));
    proxy.client.send(&six);
    assert_eq!(proxy.client.next()["result"]["isError"], true);

    server.send(notification("notifications/tools/list_changed", json!({})));
    assert_eq!(proxy.client.next()["method"], "notifications/tools/list_changed");
    proxy.client.send(&six);
    server.list(capped(6));
    assert_eq!(server.next(), six);
}

#[test]
fn a_list_that_changes_while_it_is_read_is_read_again() {
    let mut proxy = Proxy::start(&[]);
    let mut server = proxy.server();
    proxy.client.send(call(1, "search", json!({ "limit": 6 })));
    let asked = server.next();
    server.send(notification("notifications/tools/list_changed", json!({})));
    server.send(result(&asked, capped(5)));
    server.list(capped(6));
    assert_eq!(server.next()["id"], 1);
}

#[test]
fn an_unknown_tool_gets_a_second_look() {
    let (mut proxy, mut server) = Proxy::listed(&[]);
    proxy.client.send(call(1, "new", json!({})));
    server.list(json!({ "tools": [{ "name": "new", "inputSchema": {} }] }));
    assert_eq!(server.next()["id"], 1);
}

#[test]
fn a_request_that_stands_alone_is_asked_for_in_its_own_name_and_its_list_expires() {
    let mut proxy = Proxy::start(&[]);
    let mut server = proxy.server();
    let mut six = modern(call(1, "search", json!({ "limit": 6 })));
    six["params"]["_meta"]["progressToken"] = "p".into();
    proxy.client.send(&six);
    assert_eq!(server.list(capped(6))["params"], modern(json!({}))["params"]);
    server.next();

    sleep(Duration::from_millis(1100));
    six["id"] = 2.into();
    proxy.client.send(&six);
    server.list(capped(5));
    assert_eq!(proxy.client.next()["result"]["isError"], true);
}

#[test]
fn responses_and_cancellations_overtake_a_waiting_call_and_a_cancelled_one_never_goes() {
    let mut proxy = Proxy::start(&[]);
    let mut server = proxy.server();
    proxy.client.send(call(1, "search", json!({})));
    proxy.client.send(call(2, "search", json!({})));
    let asked = server.next();
    server.send(request(1, "roots/list", json!({})));
    let roots = result(&proxy.client.next(), json!({ "roots": [] }));
    for overtaking in [roots, notification("notifications/cancelled", json!({ "requestId": 1 }))] {
        proxy.client.send(&overtaking);
        assert_eq!(server.next(), overtaking);
    }
    server.send(result(&asked, tools()));
    assert_eq!(server.next()["id"], 2);
}

#[test]
fn a_list_that_does_not_come_fails_the_calls_and_is_not_shown_when_it_does() {
    let mut proxy = Proxy::start(&["--list-timeout", "0.5"]);
    let mut server = proxy.server();
    proxy.client.send(format!(
        "{}\n{}",
        call(1, "search", json!({})),
        call(2, "search", json!({}))
    ));
    let asked = server.next();
    for _ in 0..2 {
        assert_eq!(proxy.client.next()["error"]["code"], -32603);
    }
    server.send(result(&asked, tools()));
    proxy.assert_quiet(&mut server);
}

#[test]
fn an_entry_that_cannot_be_read_costs_only_its_tool() {
    let mut proxy = Proxy::start(&[]);
    let mut server = proxy.server();
    proxy.client.send(call(1, "half", json!({})));
    let id = server.next()["id"].take();
    server.send(format!(
        r#"{{"id":{id},"result":{{"tools":[7,{{"name":"half","inputSchema":{{"title":"\ud83d"}}}},
        {{"name":"fine","description":"\ud83d","inputSchema":{{}}}}]}}}}"#
    ).replace('\n', ""));
    assert_eq!(proxy.client.next()["error"]["code"], -32603);
    proxy.client.send(call(2, "fine", json!({})));
    assert_eq!(server.next()["id"], 2);
}

#[test]
fn a_list_that_has_only_expired_serves_while_the_server_is_too_busy_to_give_another() {
    let mut proxy = Proxy::start(&["--list-timeout", "1"]);
    let mut server = proxy.server();
    proxy.client.send(modern(call(1, "search", json!({}))));
    server.list(tools());
    server.next();
    sleep(Duration::from_millis(1100));
    proxy.client.send(modern(call(2, "search", json!({}))));
    assert_eq!(server.next()["method"], "tools/list");
    assert_eq!(server.next()["id"], 2);
}
