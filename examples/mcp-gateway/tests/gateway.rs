//! The example does what its README says.

use std::process::Command;
use std::time::Duration;

use rmcp::model::{ServerNotification, SubscriptionFilter};
use rmcp::service::NotificationContext;
use rmcp::transport::TokioChildProcess;
use rmcp::{ClientHandler, Peer, RoleClient, ServiceExt};
use serde_json::json;
use tokio::sync::Notify;
use tokio::time::timeout;
use toolgate_rmcp_testbed::client::{Answer, Era, call, play, spawn};

const GATEWAY: &str = env!("CARGO_BIN_EXE_mcp-gateway");

#[test]
fn the_session_plays_as_described() {
    let (answers, log) = play(GATEWAY, "session.jsonl");
    let expected = [
        Answer::Text(r#"order ran with {"boxes":2}"#.into()),
        Answer::invalid_arguments("/boxes: must be at least 1"),
        Answer::unknown_tool("ship"),
    ];
    assert_eq!(answers, expected);
    let refusal = r#"tool "ship": inputSchema is refused: unresolved-reference at /properties/zip"#;
    assert!(log.starts_with(refusal) && log.contains("\n2 admitted, 1 refused\n"), "{log}");
}

#[test]
fn a_command_that_does_not_exist_is_named() {
    let output = Command::new(GATEWAY).arg("./no-such-server").output().unwrap();
    assert!(!output.status.success());
    assert!(output.stderr.starts_with(b"cannot start ./no-such-server: "));
}

async fn ship_works_after_the_upgrade(gateway: &Peer<RoleClient>, announcement: impl Future) {
    let names = async || -> Vec<_> {
        gateway.list_all_tools().await.unwrap().into_iter().map(|tool| tool.name).collect()
    };
    assert_eq!(names().await, ["order", "upgrade"]);
    call(gateway, "upgrade", json!({})).await;
    // The limit only turns a hang into a failure.
    timeout(Duration::from_mins(1), announcement).await.unwrap();

    assert_eq!(names().await, ["order", "ship", "upgrade"]);
    let ship = |zip| call(gateway, "ship", json!({ "zip": zip }));
    assert_eq!(ship("10115").await, Answer::Text(r#"ship ran with {"zip":"10115"}"#.into()));
    assert!(matches!(ship("Berlin").await, Answer::ToolError(text) if text.contains("/zip: ")));
}

#[tokio::test]
async fn a_changed_list_is_admitted_and_announced_to_a_session() {
    struct Listener(Notify);
    impl ClientHandler for Listener {
        async fn on_tool_list_changed(&self, _: NotificationContext<RoleClient>) {
            self.0.notify_one();
        }
    }

    let child = TokioChildProcess::new(tokio::process::Command::new(GATEWAY)).unwrap();
    let client = Listener(Notify::new()).serve(child).await.unwrap();
    ship_works_after_the_upgrade(&client, client.service().0.notified()).await;
}

#[tokio::test]
async fn a_changed_list_is_admitted_and_announced_to_a_subscriber() {
    let client = spawn(GATEWAY, &[], Era::Modern).await;
    let filter = SubscriptionFilter::builder().tools_list_changed().build();
    let mut subscription = client.listen(filter).await.unwrap();
    let announcement = async {
        let news = subscription.next().await.unwrap();
        assert!(matches!(news, Some(ServerNotification::ToolListChangedNotification(_))));
    };
    ship_works_after_the_upgrade(&client, announcement).await;
}
