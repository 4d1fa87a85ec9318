//! The gateway as a server: it lists the admitted tools and passes calls upstream.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, Implementation, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, SubscriptionFilter, Tool,
};
use rmcp::service::{NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, Peer, RoleClient, RoleServer, ServerHandler, ServiceError};
use tokio::sync::watch;

pub struct Gateway {
    pub upstream: Peer<RoleClient>,
    pub tools: watch::Receiver<Vec<Tool>>,
}

impl ServerHandler for Gateway {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_tool_list_changed();
        ServerConfig::new(capabilities.build())
            .with_server_info(Implementation::new("gateway", env!("CARGO_PKG_VERSION")))
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.tools.borrow().iter().find(|tool| tool.name == name).cloned()
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.tools.borrow().clone()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        // Dropping the upstream's call cancels it there too.
        match context.ct.run_until_cancelled(self.upstream.call_tool_once(request)).await {
            Some(Ok(response)) => Ok(response),
            Some(Err(ServiceError::McpError(error))) => Err(error),
            _ => Err(ErrorData::internal_error("The upstream server did not answer", None)),
        }
    }

    /// Tells a client from before 2026-07-28 of each change to the list.
    async fn on_initialized(&self, context: NotificationContext<RoleServer>) {
        let mut tools = self.tools.clone();
        tokio::spawn(async move {
            while tools.changed().await.is_ok()
                && context.peer.notify_tool_list_changed().await.is_ok()
            {}
        });
    }

    fn accepted_subscription_filter(&self, _: &SubscriptionFilter) -> Option<SubscriptionFilter> {
        Some(SubscriptionFilter::builder().tools_list_changed().build())
    }

    /// Tells a later client, which subscribes, of the same.
    async fn listen(&self, context: SubscriptionContext) -> Result<(), ErrorData> {
        let mut tools = self.tools.clone();
        let announcing = async {
            while tools.changed().await.is_ok()
                && context.sink().notify_tool_list_changed().await.is_ok()
            {}
        };
        context.request_context().ct.run_until_cancelled(announcing).await;
        Ok(())
    }
}
