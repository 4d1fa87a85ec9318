//! What is not refused passes as it is.

use std::io::Write;
use std::time::Duration;

use serde_json::json;

use crate::rig::{Proxy, call, modern, notification, request, result, total};

#[test]
fn bytes_and_order_are_kept_both_ways() {
    let (mut proxy, mut server) = Proxy::listed(&[]);
    let deep = ["[".repeat(500), "]".repeat(500)].concat();
    let odd =
        format!(r#"{{"id":"x","method":"x/y","params":{{"Name":"\ud83d","n":1e999,"d":{deep}}}}}"#);
    let from_client = [
        " { \"id\": 1.0, \"\\u006dethod\": \"tools/call\", \"x\": 1, \"params\": {\"name\": \"s\\u0065arch\", \
         \"arguments\": {\"limit\": 1e1, \"big\": 123456789012345678901234567890}} }\r\n",
        &format!("{odd}\n"),
        "[{\"id\":2,\"method\":\"tools/call\",\"params\":{\"name\":\"search\",\"arguments\":null}}, {\"method\":\"n\"}]\n",
        "{\"id\":0.5,\"result\":{}}\n",
    ];
    proxy.client.send_bytes(from_client.concat().as_bytes());
    assert_eq!(from_client.map(|_| server.line()), from_client.map(Vec::from));

    let from_server: [&[u8]; 4] = [
        b"listening \xff\n",
        b"{\"id\":1,\"method\":\"roots/list\"}\n",
        b"{ \"result\": {\"content\": [], \"n\": NaN, \"s\": \"\\ud83d\"}, \"id\": 1 }\r\n",
        b"[ {\"id\":2,\"result\":{}} ]\n",
    ];
    server.send_bytes(&from_server.concat());
    assert_eq!(from_server.map(|_| proxy.client.line()), from_server);
}

#[test]
fn each_result_is_held_to_its_own_call_even_if_late_repeated_or_respelled() {
    let (mut proxy, mut server) = Proxy::listed(&[]);
    for id in 1..=4 {
        proxy.client.send(call(id, if id == 2 { "search" } else { "count" }, json!({})));
        server.next();
    }
    proxy.client.send(notification("notifications/cancelled", json!({ "requestId": 4 })));
    server.next();
    for (id, is_withheld) in [
        (json!("3"), true),
        (json!(2), false),
        (json!(1.0), true),
        (json!(4), true),
        (json!(1), true),
    ] {
        server.send(result(&json!({ "id": id }), total(-1)));
        assert_eq!(proxy.client.next()["error"]["code"] == -32603, is_withheld, "{id}");
    }
}

#[test]
fn a_rejection_is_a_complete_result_only_where_results_have_a_type() {
    let (mut proxy, mut server) = Proxy::listed(&[]);
    proxy.client.send(call(1, "search", json!({ "limit": 101 })));
    assert_eq!(proxy.client.next()["result"].get("resultType"), None);
    proxy.client.send(modern(call(2, "search", json!({ "limit": 101 }))));
    server.list(crate::rig::tools());
    assert_eq!(proxy.client.next()["result"]["resultType"], "complete");
}

#[test]
fn a_task_of_2025_is_refused_with_an_error_and_checked_when_fetched() {
    let (mut proxy, mut server) = Proxy::listed(&[]);
    let as_task = |mut call: serde_json::Value| {
        call["params"]["task"] = json!({});
        call
    };
    proxy.client.send(as_task(call(1, "search", json!({ "limit": 101 }))));
    let error =
        json!({ "code": -32602, "message": "Invalid arguments:\n/limit: must be at most 100" });
    assert_eq!(proxy.client.next()["error"], error);

    let mut exchange = |request, outcome| {
        proxy.client.send(&request);
        server.next();
        server.send(result(&request, outcome));
        proxy.client.next()
    };
    let task = json!({ "taskId": "t", "status": "completed" });
    assert_eq!(
        exchange(as_task(call(2, "count", json!({}))), json!({ "task": task }))["result"]["task"],
        task
    );
    assert_eq!(
        exchange(request(3, "tasks/get", json!({ "taskId": "t" })), task.clone())["result"],
        task
    );
    let fetch = |id| request(id, "tasks/result", json!({ "taskId": "t" }));
    assert_eq!(exchange(fetch(4), total(1))["result"], total(1));
    assert_eq!(exchange(fetch(5), total(-1))["error"]["code"], -32603);
}

#[test]
fn a_bad_result_in_a_task_notification_becomes_a_failed_task() {
    let (mut proxy, mut server) = Proxy::listed(&[]);
    proxy.client.send(call(1, "count", json!({})));
    let sent = server.next();
    server.send(result(&sent, json!({ "resultType": "task", "taskId": "t" })));
    proxy.client.next();
    let task = |result| json!({ "taskId": "t", "status": "completed", "statusMessage": "done", "result": result });
    server.send(notification("notifications/tasks", task(total(1))));
    assert_eq!(proxy.client.next()["params"], task(total(1)));
    server.send(notification("notifications/tasks", task(total(-1))));
    let error = json!({ "code": -32603, "message": "Internal error" });
    assert_eq!(
        proxy.client.next()["params"],
        json!({ "taskId": "t", "status": "failed", "error": error })
    );
}

#[test]
fn a_client_that_does_not_read_holds_back_the_server() {
    let (_proxy, server) = Proxy::listed(&[]);
    let line = format!("{}\n", notification("note", json!({ "text": "a".repeat(1 << 20) })));
    server.stream().set_write_timeout(Some(Duration::from_millis(500))).unwrap();
    assert!((0..100).any(|_| server.stream().write_all(line.as_bytes()).is_err()));
}

#[test]
fn a_message_over_the_limit_costs_only_its_own_request() {
    let (mut proxy, mut server) = Proxy::listed(&["--max-message-size", "1KiB"]);
    let long = "a".repeat(200_000);
    proxy.client.send(format!(r#"{{"method":"m","params":{{"id":0,"a":"{long}"}},"id":1}}"#));
    let answer = proxy.client.next();
    assert_eq!((&answer["id"], &answer["error"]["code"]), (&json!(1), &json!(-32600)));
    // The answer does not wait for the end of the line.
    proxy.client.send_bytes(format!(r#"{{"id":2,"method":"m","params":"{long}"#).as_bytes());
    assert_eq!(proxy.client.next()["id"], 2);
    proxy.client.send(r#""}"#);

    proxy.client.send(request(3, "ping", json!({})));
    assert_eq!(server.next()["id"], 3);
    server.send(format!(r#"{{"result":"{long}","id":3}}"#));
    let answer = proxy.client.next();
    assert_eq!((&answer["id"], &answer["error"]["code"]), (&json!(3), &json!(-32603)));
    proxy.client.send(format!(r#"{{"result":"{long}","id":4}}"#));
    assert_eq!(server.next()["error"]["code"], -32603);
    proxy.assert_quiet(&mut server);
}
