//! The two requests that the gate checks: `tools/call`, and `tasks/get` for its late results.

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, GetTaskParams,
    GetTaskResult, TaskPayload, Tool,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use toolgate_core::printable::Printable;

use crate::contract::{Contract, Promise};
use crate::gate::{Gate, InvalidArguments, Lookup, Mode};
use crate::gated::Gated;
use crate::listing;
use crate::rejection::{Fault, Rejection};

impl<S: ServerHandler> Gated<S> {
    pub(crate) async fn checked_call(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let gate = &self.gate;
        let tool = self.advertised(&request.name, &context).await;
        let promise = match tool.and_then(|tool| gate.check_call(tool, &request, &context)) {
            Ok(promise) => promise,
            Err(fault) => match gate.reject(Some(&request.name), fault) {
                Err(fault) => return gate.answer(&request.name, &fault),
                // An enforcing gate would have stopped here, so there is no more to observe.
                Ok(()) => Promise::Anything,
            },
        };

        let response = self.server.call_tool(request, context).await?;
        let structured = match &response {
            CallToolResponse::Complete(result) if result.is_error == Some(true) => {
                return Ok(response);
            }
            CallToolResponse::InputRequired(_) => return Ok(response),
            CallToolResponse::Task(created) => {
                gate.tasks.record(&created.task.task_id, self.id, promise);
                return Ok(response);
            }
            CallToolResponse::Complete(result) => result.structured_content.as_ref(),
            // A kind of response that a later rmcp adds keeps no promise until it is known here.
            _ => None,
        };
        if let Err((tool, fault)) = promise.check(structured) {
            gate.reject(Some(tool), fault).map_err(|_| internal_error())?;
        }
        Ok(response)
    }

    pub(crate) async fn checked_task(
        &self,
        request: GetTaskParams,
        context: RequestContext<RoleServer>,
    ) -> Result<GetTaskResult, ErrorData> {
        let promises = self.gate.tasks.recall(&request.task_id, self.id);
        let response = self.server.get_task(request, context).await?;
        if let TaskPayload::Completed { result } = &response.task.payload
            && result.get("isError").is_none_or(|is_error| is_error != true)
        {
            let structured = result.get("structuredContent");
            let passed = match promises.iter().try_for_each(|promise| promise.check(structured)) {
                Ok(()) if promises.is_empty() => self.gate.reject(None, Fault::UnknownTask),
                Ok(()) => Ok(()),
                Err((tool, fault)) => self.gate.reject(Some(tool), fault),
            };
            passed.map_err(|_| internal_error())?;
        }
        Ok(response)
    }

    async fn advertised(
        &self,
        name: &str,
        context: &RequestContext<RoleServer>,
    ) -> Result<Tool, Fault> {
        if self.gate.lookup == Lookup::GetTool
            && let Some(tool) = self.server.get_tool(name)
        {
            return Ok(tool);
        }
        listing::find(&self.server, name, context).await
    }
}

impl Gate {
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
        rejection.log();
        if let Some(callback) = &self.on_rejection {
            callback(&rejection);
        }
        if enforced { Err(rejection.fault) } else { Ok(()) }
    }

    /// What the client gets for a call that did not reach the handler.
    fn answer(&self, tool: &str, fault: &Fault) -> Result<CallToolResponse, ErrorData> {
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
            _ => Err(internal_error()),
        }
    }
}

fn internal_error() -> ErrorData {
    ErrorData::internal_error("Internal error", None)
}
