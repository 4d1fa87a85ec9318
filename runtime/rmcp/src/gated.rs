//! The wrapping handler, which passes on every method of rmcp's `ServerHandler`.

use rmcp::service::{MaybeSendFuture, NotificationContext, RequestContext};
use rmcp::{RoleServer, ServerHandler, model};
use toolgate_mcp::tasks::HandlerId;

use crate::forward::{PageParams, Reply, forward, forward_the_rest};
use crate::gate::Gate;
use crate::router::IntoHandler;

/// A server behind a [`Gate`], made by [`Gate::wrap`].
///
/// Tool calls and the results of tasks are checked. Everything else, `tools/list` included, goes to
/// the server and back unchanged.
#[derive(Debug)]
pub struct Gated<S> {
    gate: Gate,
    server: S,
    id: HandlerId,
}

impl Gate {
    /// Puts `server`, a `ServerHandler` or rmcp's `Router`, behind this gate.
    ///
    /// Serve the result as it is. Whatever is put around it, a `Router` included, can answer calls
    /// that the gate never sees.
    #[must_use]
    pub fn wrap<S: IntoHandler<Kind>, Kind>(&self, server: S) -> Gated<S::Handler> {
        Gated::new(self.clone(), server.into_handler())
    }
}

impl<S> Gated<S> {
    fn new(gate: Gate, server: S) -> Self {
        Self { gate, server, id: HandlerId::unique() }
    }

    /// The gate in front of the server.
    pub fn gate(&self) -> &Gate {
        &self.gate
    }

    /// The server behind the gate.
    pub fn inner(&self) -> &S {
        &self.server
    }
}

impl<S: Clone> Clone for Gated<S> {
    fn clone(&self) -> Self {
        // A clone of the server may number its tasks by itself.
        Self::new(self.gate.clone(), self.server.clone())
    }
}

#[deny(clippy::missing_trait_methods)]
#[expect(deprecated, reason = "servers still implement the methods of earlier protocol versions")]
impl<S: ServerHandler> ServerHandler for Gated<S> {
    fn call_tool(
        &self,
        request: model::CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> impl Future<Output = Reply<model::CallToolResponse>> + MaybeSendFuture + '_ {
        self.gate.checked_call(&self.server, self.id, request, context)
    }

    fn get_task(
        &self,
        request: model::GetTaskParams,
        context: RequestContext<RoleServer>,
    ) -> impl Future<Output = Reply<model::GetTaskResult>> + MaybeSendFuture + '_ {
        self.gate.checked_task(&self.server, self.id, request, context)
    }

    fn get_info(&self) -> model::ServerConfig {
        self.server.get_info()
    }

    fn get_tool(&self, name: &str) -> Option<model::Tool> {
        self.server.get_tool(name)
    }

    forward! {
        RequestContext<RoleServer>;
        fn initialize(request: model::InitializeRequestParams) -> Reply<model::InitializeResult>;
        fn discover() -> Reply<model::DiscoverResult>;
        fn list_tools(page: PageParams) -> Reply<model::ListToolsResult>;
        fn list_prompts(page: PageParams) -> Reply<model::ListPromptsResult>;
        fn get_prompt(request: model::GetPromptRequestParams) -> Reply<model::GetPromptResponse>;
    }

    forward! {
        NotificationContext<RoleServer>;
        fn on_initialized() -> ();
    }

    forward_the_rest!();
}
