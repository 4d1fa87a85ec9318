//! What happens when either side ends. A log ends only once every child that shares it has.

use serde_json::json;

use crate::rig::{Proxy, call, request};

fn script(script: &str) -> Proxy {
    Proxy::start(&["--", "sh", "-c", script])
}

#[test]
fn a_server_that_ends_fails_its_calls_and_takes_its_children_along() {
    for (ending, code) in [("exit 7", 7), ("exit 0", 1), ("kill -9 $$", 137)] {
        let mut proxy = script(&format!("sleep 600 & read -r line; {ending}"));
        proxy.client.send(request(1, "ping", json!({})));
        let answer = proxy.client.next();
        assert_eq!((&answer["id"], &answer["error"]["code"]), (&json!(1), &json!(-32603)));
        let (actual, log) = proxy.ended();
        assert!(actual == code && log.contains("the server ended"), "{actual}: {log}");
    }
}

#[test]
fn a_call_that_waits_for_its_list_is_failed_too() {
    let mut proxy = script("read -r line; exit 3");
    proxy.client.send(call(1, "search", json!({})));
    proxy.client.send(request(2, "ping", json!({})));
    assert_eq!([proxy.client.next()["id"].take(), proxy.client.next()["id"].take()], [1, 2]);
    assert_eq!(proxy.ended().0, 3);
}

#[test]
fn a_client_that_ends_still_gets_its_answers_and_a_stubborn_server_is_killed() {
    let mut proxy =
        script(r#"trap '' TERM; cat >/dev/null; sleep 2; echo '{"id":1,"result":{}}'; sleep 600"#);
    proxy.client.send(request(1, "ping", json!({})));
    proxy.close_input();
    assert_eq!(proxy.client.next(), json!({ "id": 1, "result": {} }));
    assert_eq!(proxy.ended().0, 0);
}

#[test]
fn signals_are_passed_on() {
    let mut proxy = script(
        "trap 'echo 1' USR1; trap 'echo interrupted >&2; exit' INT; echo 0; while :; do sleep 0.05; done",
    );
    assert_eq!(proxy.client.next(), 0);
    proxy.signal("USR1");
    assert_eq!(proxy.client.next(), 1);
    proxy.signal("INT");
    let (code, log) = proxy.ended();
    assert!(code == 130 && log.contains("interrupted"), "{code}: {log}");
}

#[test]
fn a_failure_of_the_server_is_not_hidden_by_the_end_of_the_client() {
    let mut proxy = script("cat >/dev/null; exit 3");
    proxy.close_input();
    assert_eq!(proxy.ended().0, 3);
}
