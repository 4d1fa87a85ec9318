//! Every method of `ServerHandler` reaches the wrapped server.
#![expect(deprecated, reason = "the methods of earlier protocol versions are forwarded too")]

use std::borrow::Cow;
use std::time::Duration;

use rmcp::model::{self, ProtocolVersion, SubscriptionFilter};
use rmcp::service::{
    NotificationContext, RequestContext, RunningService, SubscriptionContext, serve_directly,
};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::{Value, from_value, json};
use tokio::io::{AsyncWriteExt, DuplexStream};
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};
use tokio::time::timeout;
use toolgate_rmcp::{Gate, Gated, Mode};

use crate::session::capped;

/// Answers each request with an error that holds the method's name and what it was given, and sends
/// the name of each notification and subscription down its channel.
struct Witness(UnboundedSender<&'static str>);

fn witnessed(method: &'static str, request: Value) -> ErrorData {
    ErrorData::internal_error(method, Some(request))
}

fn gated(sender: UnboundedSender<&'static str>) -> Gated<Witness> {
    // The witness has no list, so only a gate that observes lets `call_tool` reach it.
    Gate::new().mode(Mode::Observe).wrap(Witness(sender))
}

/// Implements the witness, and tests each request method with the given parameters.
macro_rules! witness {
    (
        requests { $($method:ident($($type:ty = $params:tt)?) -> $result:ty;)* }
        notifications { $($notified:ident($($notification:ty)?);)* }
        $($others:item)*
    ) => {
        // When rmcp gains a method, this asks for it to be tested.
        #[warn(clippy::missing_trait_methods)]
        impl ServerHandler for Witness {
            $(async fn $method(&self, $(request: $type,)? _: RequestContext<RoleServer>)
                -> Result<$result, ErrorData>
            {
                Err(witnessed(stringify!($method), json!([$(&request as &$type)?])))
            })*
            $(async fn $notified(&self, $(_: $notification,)? _: NotificationContext<RoleServer>) {
                self.0.send(stringify!($notified)).unwrap();
            })*
            $($others)*
        }

        #[tokio::test]
        async fn requests_are_forwarded() {
            let (server, _open) = start(unbounded_channel().0);
            let context = || RequestContext::new(model::RequestId::Number(1), server.peer().clone());
            $(assert_eq!(
                server.service().$method($(from_value(json!($params)).unwrap(),)? context()).await.err(),
                Some(witnessed(stringify!($method), json!([$($params)?]))),
            );)*
        }
    };
}

type Page = Option<model::PaginatedRequestParams>;

witness! {
    requests {
        initialize(model::InitializeRequestParams = {
            "protocolVersion": "2025-11-25",
            "capabilities": {},
            "clientInfo": { "name": "a", "version": "1" }
        }) -> model::InitializeResult;
        discover() -> model::DiscoverResult;
        ping() -> ();
        set_level(model::SetLevelRequestParams = { "level": "debug" }) -> ();
        complete(model::CompleteRequestParams = {
            "ref": { "type": "ref/prompt", "name": "a" },
            "argument": { "name": "b", "value": "c" }
        }) -> model::CompleteResult;
        list_tools(Page = { "cursor": "a" }) -> model::ListToolsResult;
        call_tool(model::CallToolRequestParams = {
            "name": "a", "arguments": { "b": 1 }, "inputResponses": { "c": {} }, "requestState": "d"
        }) -> model::CallToolResponse;
        get_task(model::GetTaskParams = { "taskId": "a" }) -> model::GetTaskResult;
        update_task(model::UpdateTaskParams = { "taskId": "a", "inputResponses": {} }) -> ();
        cancel_task(model::CancelTaskParams = { "taskId": "a" }) -> ();
        list_prompts(Page = { "cursor": "a" }) -> model::ListPromptsResult;
        get_prompt(model::GetPromptRequestParams = { "name": "a" }) -> model::GetPromptResponse;
        list_resources(Page = { "cursor": "a" }) -> model::ListResourcesResult;
        list_resource_templates(Page = { "cursor": "a" }) -> model::ListResourceTemplatesResult;
        read_resource(model::ReadResourceRequestParams = { "uri": "a:b" })
            -> model::ReadResourceResponse;
        read_resource_directory(model::ReadResourceDirectoryRequestParams = { "uri": "a:b" })
            -> model::ReadResourceDirectoryResult;
        subscribe(model::SubscribeRequestParams = { "uri": "a:b" }) -> ();
        unsubscribe(model::UnsubscribeRequestParams = { "uri": "a:b" }) -> ();
        list_skills(Page = { "cursor": "a" }) -> model::ListSkillsResult;
        get_skill(model::GetSkillRequestParams = { "uri": "a:b" }) -> model::GetSkillResult;
        on_custom_request(model::CustomRequest = { "method": "a", "params": { "b": 1 } })
            -> model::CustomResult;
    }

    notifications {
        on_initialized();
        on_cancelled(model::CancelledNotificationParam);
        on_progress(model::ProgressNotificationParam);
        on_roots_list_changed();
        on_custom_notification(model::CustomNotification);
    }

    async fn listen(&self, _: SubscriptionContext) -> Result<(), ErrorData> {
        self.0.send("listen").unwrap();
        Ok(())
    }

    fn accepted_subscription_filter(&self, asked: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(asked.clone())
    }

    fn negotiate_initialize(
        &self,
        _: &model::InitializeRequestParams,
    ) -> Result<model::InitializeResult, ErrorData> {
        Err(witnessed("negotiate_initialize", Value::Null))
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [ProtocolVersion]> {
        vec![ProtocolVersion::V_2026_07_28].into()
    }

    fn get_info(&self) -> model::ServerConfig {
        model::ServerConfig::default().with_instructions("witness")
    }

    fn get_tool(&self, name: &str) -> Option<model::Tool> {
        Some(capped(name, 1))
    }
}

/// Serves the gated witness with no handshake, and returns the client's end too.
fn start(
    sender: UnboundedSender<&'static str>,
) -> (RunningService<RoleServer, Gated<Witness>>, DuplexStream) {
    let (near, far) = tokio::io::duplex(1 << 16);
    (serve_directly(gated(sender), far, None), near)
}

#[tokio::test]
async fn notifications_and_subscriptions_are_forwarded() {
    let meta = json!({
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
        "io.modelcontextprotocol/clientInfo": { "name": "a", "version": "1" },
    });
    let listen = json!({ "notifications": {}, "_meta": meta });
    let progress = json!({ "progressToken": 1, "progress": 1 });
    let messages = [
        ("on_initialized", json!({ "method": "notifications/initialized" })),
        (
            "on_cancelled",
            json!({ "method": "notifications/cancelled", "params": { "requestId": 9 } }),
        ),
        ("on_progress", json!({ "method": "notifications/progress", "params": progress })),
        ("on_roots_list_changed", json!({ "method": "notifications/roots/list_changed" })),
        ("on_custom_notification", json!({ "method": "notifications/custom" })),
        ("listen", json!({ "id": 1, "method": "subscriptions/listen", "params": listen })),
    ];

    let (sender, mut heard) = unbounded_channel();
    let (_server, mut client) = start(sender);
    for (method, mut message) in messages {
        message["jsonrpc"] = json!("2.0");
        client.write_all(format!("{message}\n").as_bytes()).await.unwrap();
        // The limit only turns a hang into a failure.
        assert_eq!(timeout(Duration::from_mins(1), heard.recv()).await, Ok(Some(method)));
    }
}

#[test]
fn synchronous_methods_are_forwarded() {
    let server = gated(unbounded_channel().0);
    assert_eq!(server.get_info().instructions.as_deref(), Some("witness"));
    assert_eq!(server.get_tool("a"), Some(capped("a", 1)));
    assert_eq!(*server.supported_protocol_versions(), [ProtocolVersion::V_2026_07_28]);
    let negotiated = server.negotiate_initialize(&model::ClientConfig::default());
    assert_eq!(negotiated, Err(witnessed("negotiate_initialize", Value::Null)));
    let filter = SubscriptionFilter::builder().tools_list_changed().build();
    assert_eq!(server.accepted_subscription_filter(&filter), Some(filter));
}
