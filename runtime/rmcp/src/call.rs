//! The two requests that the gate checks: `tools/call`, and `tasks/get` for its late results.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, DetailedTask, ErrorCode,
    GetTaskParams, GetTaskResult, ProtocolVersion, TaskPayload, Tool, object,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use toolgate_mcp::answer::{Answer, Error};
use toolgate_mcp::rules::Outcome;
use toolgate_mcp::tasks::HandlerId;

use crate::contract::contract_of;
use crate::gate::{Gate, Lookup};
use crate::{Fault, listing};

impl Gate {
    pub(crate) async fn checked_call(
        &self,
        server: &impl ServerHandler,
        handler: HandlerId,
        mut request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let tool = self.definition(server, &request.name, &context).await;
        let contract = tool.and_then(|tool| contract_of(&tool, &self.schemas));
        let contract = contract.as_ref().map_err(Fault::clone);
        let is_modern =
            || context.protocol_version().is_some_and(|it| it >= ProtocolVersion::V_2026_07_28);
        let checked =
            self.rules.check_call(&request.name, contract, &mut request.arguments, is_modern);
        let promise = match checked {
            Ok(promise) => promise,
            Err(Answer::ToolError(text)) => {
                return Ok(CallToolResult::error(vec![ContentBlock::text(text)]).into());
            }
            Err(Answer::Error(error)) => return Err(to_rmcp(error)),
            Err(Answer::ListError(error)) => return Err(*error),
        };

        let response = server.call_tool(request, context).await?;
        let outcome = match &response {
            CallToolResponse::Complete(result) if result.is_error == Some(true) => Outcome::Exempt,
            CallToolResponse::InputRequired(_) => Outcome::Exempt,
            CallToolResponse::Task(created) => Outcome::Task(&created.task.task_id),
            CallToolResponse::Complete(result) => {
                Outcome::Success(result.structured_content.as_ref())
            }
            // A kind of response that a later rmcp adds keeps no promise until it is known here.
            _ => Outcome::Success(None),
        };
        self.rules.check_result(&promise, handler, outcome).map_err(to_rmcp)?;
        Ok(response)
    }

    pub(crate) async fn checked_task(
        &self,
        server: &impl ServerHandler,
        handler: HandlerId,
        request: GetTaskParams,
        context: RequestContext<RoleServer>,
    ) -> Result<GetTaskResult, ErrorData> {
        let promises = self.rules.promises_of(&request.task_id, handler);
        let mut response = server.get_task(request, context).await?;
        let TaskPayload::Completed { result } = &response.task.payload else { return Ok(response) };
        let outcome = match result.get("isError") {
            Some(is_error) if is_error == true => Outcome::Exempt,
            _ => Outcome::Success(result.get("structuredContent")),
        };
        if let Err(error) = self.rules.check_task_result(&promises, outcome) {
            // An error for this request would leave the client polling a task that never ends.
            let mut task = response.task.task;
            task.status_message = None;
            let error = object(json!(to_rmcp(error)));
            response.task = DetailedTask::new(task, TaskPayload::Failed { error });
        }
        Ok(response)
    }

    async fn definition(
        &self,
        server: &impl ServerHandler,
        name: &str,
        context: &RequestContext<RoleServer>,
    ) -> Result<Tool, Fault> {
        if self.lookup == Lookup::GetTool
            && let Some(tool) = server.get_tool(name)
        {
            return Ok(tool);
        }
        match listing::find(server, name, context).await {
            Ok(listed) if listed.is_conflicting => Err(Fault::ConflictingDefinitions),
            Err(Fault::UnknownTool) if self.rules.allows_unlisted => {
                server.get_tool(name).ok_or(Fault::UnknownTool)
            }
            found => found.map(|listed| listed.tool),
        }
    }
}

pub(crate) fn to_rmcp(Error { code, message }: Error) -> ErrorData {
    ErrorData::new(i32::try_from(code).map_or(ErrorCode::INTERNAL_ERROR, ErrorCode), message, None)
}
