//! rmcp's `Router` as something that the gate can wrap.
//!
//! A router is a `Service`, and answers for its own routes without asking the handler inside it. So
//! the gate must be outside, where it needs a `ServerHandler`.

use std::fmt;

use rmcp::handler::server::router::Router;
use rmcp::model::{self, ClientRequest, ServerResult};
use rmcp::service::{NotificationContext, RequestContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, Service};

use crate::forward::{PageParams, Reply, forward, forward_the_rest};

/// What [`Gate::wrap`](crate::Gate::wrap) takes: any `ServerHandler`, or rmcp's `Router`.
///
/// `Kind` only keeps the two apart, and is always inferred.
pub trait IntoHandler<Kind> {
    /// The handler that this becomes.
    type Handler: ServerHandler;

    /// Makes the handler.
    fn into_handler(self) -> Self::Handler;
}

impl<S: ServerHandler> IntoHandler<()> for S {
    type Handler = S;

    fn into_handler(self) -> S {
        self
    }
}

impl<S: ServerHandler> IntoHandler<Routed<S>> for Router<S> {
    type Handler = Routed<S>;

    fn into_handler(self) -> Routed<S> {
        Routed(self)
    }
}

/// A `Router` as a `ServerHandler`, made by [`Gate::wrap`](crate::Gate::wrap).
pub struct Routed<S>(Router<S>);

impl<S> Routed<S> {
    /// The router itself.
    #[must_use]
    pub fn router(&self) -> &Router<S> {
        &self.0
    }

    fn inner(&self) -> &S {
        &self.0.service
    }
}

impl<S> fmt::Debug for Routed<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Routed").finish_non_exhaustive()
    }
}

/// Implements methods by a request to the router, whose result must be one of those named.
macro_rules! route {
    ($(fn $method:ident($($argument:ident: $type:ty)?) -> $output:ty
        { $request:expr => $($result:ident)|+ })*
    ) => {$(
        async fn $method(
            &self,
            $($argument: $type,)?
            context: RequestContext<RoleServer>,
        ) -> Reply<$output> {
            match self.0.handle_request(ClientRequest::from($request), context).await? {
                $(ServerResult::$result(result) => Ok(result.into()),)+
                _ => Err(ErrorData::internal_error("The router gave a result of another kind", None)),
            }
        }
    )*};
}

#[deny(clippy::missing_trait_methods)]
#[expect(deprecated, reason = "servers still implement the methods of earlier protocol versions")]
impl<S: ServerHandler> ServerHandler for Routed<S> {
    route! {
        fn initialize(params: model::InitializeRequestParams) -> model::InitializeResult {
            model::InitializeRequest::new(params) => InitializeResult
        }
        fn discover() -> model::DiscoverResult {
            model::DiscoverRequest::new(model::DiscoverRequestParams {}) => DiscoverResult
        }
        fn list_tools(params: PageParams) -> model::ListToolsResult {
            model::ListToolsRequest { params, ..Default::default() } => ListToolsResult
        }
        fn call_tool(params: model::CallToolRequestParams) -> model::CallToolResponse {
            model::CallToolRequest::new(params)
                => CallToolResult | InputRequiredResult | CreateTaskResult
        }
        fn list_prompts(params: PageParams) -> model::ListPromptsResult {
            model::ListPromptsRequest { params, ..Default::default() } => ListPromptsResult
        }
        fn get_prompt(params: model::GetPromptRequestParams) -> model::GetPromptResponse {
            model::GetPromptRequest::new(params) => GetPromptResult | InputRequiredResult
        }
    }

    /// This gives the router the peer to which it announces a changed list.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let notification = model::InitializedNotification::default().into();
        // A handler's notifications cannot fail.
        let _ = self.0.handle_notification(notification, context).await;
    }

    fn get_info(&self) -> model::ServerConfig {
        self.0.get_info()
    }

    fn get_tool(&self, name: &str) -> Option<model::Tool> {
        let routes = &self.0.tool_router;
        if routes.transparent_when_not_found && !routes.map.contains_key(name) {
            self.inner().get_tool(name)
        } else {
            routes.get(name).cloned()
        }
    }

    forward! {
        RequestContext<RoleServer>;
        fn get_task(request: model::GetTaskParams) -> Reply<model::GetTaskResult>;
    }

    forward_the_rest!();
}
