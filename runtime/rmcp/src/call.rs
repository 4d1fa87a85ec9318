//! The two requests that the gate checks: `tools/call`, and `tasks/get` for its late results.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, DetailedTask,
    GetTaskParams, GetTaskResult, TaskPayload, Tool, object,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::json;
use toolgate::Code;
use toolgate_core::printable::Printable;

use crate::contract::{Contract, Promise};
use crate::gate::{Gate, InvalidArguments, Lookup, Mode};
use crate::listing;
use crate::rejection::{Fault, Rejection};
use crate::tasks::HandlerId;

impl Gate {
    pub(crate) async fn checked_call(
        &self,
        server: &impl ServerHandler,
        handler: HandlerId,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let check = |tool| self.check_call(tool, &request, &context);
        let checked = match self.advertised(server, &request.name, &context).await {
            Err(Fault::UnknownTool) if self.allows_unlisted => {
                server.get_tool(&request.name).map_or(Ok(Promise::Anything), check)
            }
            tool => tool.and_then(check),
        };
        let promise = match checked {
            Ok(promise) => promise,
            Err(fault) => match self.reject(Some(&request.name), fault) {
                Err(fault) => return self.answer(&request.name, fault),
                // An enforcing gate would have stopped here, so there is no more to observe.
                Ok(()) => Promise::Anything,
            },
        };

        let response = server.call_tool(request, context).await?;
        let structured = match &response {
            CallToolResponse::Complete(result) if result.is_error == Some(true) => {
                return Ok(response);
            }
            CallToolResponse::InputRequired(_) => return Ok(response),
            CallToolResponse::Task(created) => {
                self.tasks.record(&created.task.task_id, handler, promise);
                return Ok(response);
            }
            CallToolResponse::Complete(result) => result.structured_content.as_ref(),
            // A kind of response that a later rmcp adds keeps no promise until it is known here.
            _ => None,
        };
        if let Err((tool, fault)) = promise.check(structured) {
            self.reject(Some(tool), fault).map_err(|_| internal_error())?;
        }
        Ok(response)
    }

    pub(crate) async fn checked_task(
        &self,
        server: &impl ServerHandler,
        handler: HandlerId,
        request: GetTaskParams,
        context: RequestContext<RoleServer>,
    ) -> Result<GetTaskResult, ErrorData> {
        let promises = self.tasks.recall(&request.task_id, handler);
        let mut response = server.get_task(request, context).await?;
        let TaskPayload::Completed { result } = &response.task.payload else { return Ok(response) };
        if result.get("isError").is_some_and(|is_error| is_error == true) {
            return Ok(response);
        }
        // After a restart, or on another replica, withholding it would lose the result for good.
        if promises.is_empty() {
            self.report(&Rejection { tool: None, fault: Fault::UnknownTask, enforced: false });
        }
        let structured = result.get("structuredContent");
        if let Err((tool, fault)) = promises.iter().try_for_each(|it| it.check(structured))
            && self.reject(Some(tool), fault).is_err()
        {
            // An error for this request would leave the client polling a task that never ends.
            let mut task = response.task.task;
            task.status_message = None;
            let error = object(json!(internal_error()));
            response.task = DetailedTask::new(task, TaskPayload::Failed { error });
        }
        Ok(response)
    }

    async fn advertised(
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
        listing::find(server, name, context).await
    }

    fn check_call(
        &self,
        tool: Tool,
        request: &CallToolRequestParams,
        context: &RequestContext<RoleServer>,
    ) -> Result<Promise, Fault> {
        let contract = Contract::of(&tool, &self.schemas)?;
        self.tally.count_call(contract.is_generated());
        let arguments = request.arguments.as_ref();
        contract.input.check_arguments(arguments).map_err(Fault::InvalidArguments)?;
        Ok(contract.promise(tool, context))
    }

    /// Tells the operator of `fault`, and gives it back unless the gate only observes.
    #[cold]
    fn reject(&self, tool: Option<&str>, fault: Fault) -> Result<(), Fault> {
        let enforced = self.mode == Mode::Enforce;
        let rejection = Rejection { tool: tool.map(str::to_owned), fault, enforced };
        self.tally.count_rejection();
        self.report(&rejection);
        if enforced { Err(rejection.fault) } else { Ok(()) }
    }

    fn report(&self, rejection: &Rejection) {
        rejection.log();
        if let Some(callback) = &self.on_rejection {
            callback(rejection);
        }
    }

    /// What the client gets for a call that did not reach the handler.
    fn answer(&self, tool: &str, fault: Fault) -> Result<CallToolResponse, ErrorData> {
        match (fault, self.invalid_arguments) {
            (Fault::InvalidArguments(report), InvalidArguments::ToolError) => {
                // Text alone: TypeScript SDK 1.x holds even an error's structured content to the
                // output schema, and throws.
                let text = ContentBlock::text(format!("Invalid arguments:\n{report}"));
                Ok(CallToolResult::error(vec![text]).into())
            }
            (Fault::InvalidArguments(_), InvalidArguments::ProtocolError) => {
                Err(ErrorData::invalid_params("Invalid params", None))
            }
            (Fault::UnknownTool, _) => {
                let message = format!("Unknown tool: {}", Printable::quoted(tool));
                Err(ErrorData::invalid_params(message, None))
            }
            // The caller would get the same by asking for the list, and may be able to act on it.
            (Fault::ListFailed(error), _) => Err(*error),
            // MCP requires an error that says so.
            (Fault::RefusedInputSchema(error) | Fault::RefusedOutputSchema(error), _)
                if error.code() == Code::UnsupportedDialect =>
            {
                let message = "Unsupported JSON Schema dialect: \
                               this tool's schemas must be in 2020-12 or draft-07";
                Err(ErrorData::internal_error(message, None))
            }
            _ => Err(internal_error()),
        }
    }
}

pub(crate) fn internal_error() -> ErrorData {
    ErrorData::internal_error("Internal error", None)
}
