//! An upstream that checks nothing, and has one bad schema until its `upgrade` tool is called.

use std::sync::atomic::{AtomicBool, Ordering};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, object,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;

pub async fn serve() -> crate::Outcome {
    Demo::default().serve(rmcp::transport::stdio()).await?.waiting().await?;
    Ok(())
}

#[derive(Default)]
struct Demo {
    is_upgraded: AtomicBool,
}

impl ServerHandler for Demo {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_tool_list_changed();
        ServerConfig::new(capabilities.build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let zip = if self.is_upgraded.load(Ordering::SeqCst) {
            json!({ "type": "string", "pattern": "^[0-9]{5}$" })
        } else {
            json!({ "$ref": "address.json#/zip" })
        };
        let tool = |name, description, properties| {
            let schema = json!({ "type": "object", "properties": properties });
            Tool::new(name, description, object(schema))
        };
        Ok(ListToolsResult::with_all_items(vec![
            tool("order", "Order boxes", json!({ "boxes": { "type": "integer", "minimum": 1 } })),
            tool("ship", "Ship the order", json!({ "zip": zip })),
            tool("upgrade", "Repair the schema of ship", json!({})),
        ]))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        if request.name == "upgrade" {
            self.is_upgraded.store(true, Ordering::SeqCst);
            let notified = context.peer.notify_tool_list_changed().await;
            notified.map_err(|error| ErrorData::internal_error(error.to_string(), None))?;
        }
        let text = format!("{} ran with {}", request.name, json!(request.arguments));
        Ok(CallToolResult::success(vec![ContentBlock::text(text)]).into())
    }
}
