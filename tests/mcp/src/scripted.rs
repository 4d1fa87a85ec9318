//! A gated server that lists and answers whatever a test tells it to.
//!
//! It may run in another process, so tests talk to it through the protocol: the custom request
//! `script` sets its lists, `journal` tells what happened behind the gate, and the `_meta` of a call
//! names the `caller` and the [`Reply`].

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, CreateTaskResult, CustomRequest,
    CustomResult, GetTaskParams, GetTaskResult, InputRequiredResult, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
};
use rmcp::service::RequestContext;
use rmcp::task_manager::{TaskManager, TaskOptions};
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use toolgate::{Catalog, Formats, Repairs};
use toolgate_rmcp::{Gate, Gated, InvalidArguments, Lookup, Mode};

toolgate::validated_tool! {
    pub static SEARCH = {
        "name": "search",
        "inputSchema": {
            "type": "object",
            "properties": {
                "q": { "type": "string", "maxLength": 8 },
                "limit": { "type": "integer", "maximum": 100, "default": 10 }
            },
            "required": ["q"]
        }
    };
    pub static COUNT = {
        "name": "count",
        "inputSchema": { "type": "object" },
        "outputSchema": {
            "type": "object",
            "properties": { "total": { "type": "integer", "minimum": 0 } },
            "required": ["total"]
        }
    };
    pub static DIARY = {
        "name": "diary",
        "inputSchema": { "type": "object", "properties": { "day": { "type": "string", "format": "date" } } }
    };
    #[formats(assertion)]
    pub static BOOK = {
        "name": "book",
        "inputSchema": { "type": "object", "properties": { "day": { "format": "date" } } }
    };
}

static READING: Catalog = toolgate::catalog![SEARCH, COUNT, DIARY];
static BOOKING: Catalog = toolgate::catalog![BOOK];

/// The caller of a request whose `_meta` names none.
pub const ANYONE: &str = "anyone";

/// One departure from `Gate::new()`.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Setting {
    /// Generated code for the tools of this module, from two catalogs.
    Catalogs,
    /// [`Formats::Assertion`].
    Asserting,
    /// [`Gate::translate`].
    Translating,
    /// [`Gate::format`], with which no string is a `date`.
    NoDates,
    /// [`Gate::allow_unlisted`].
    AllowUnlisted,
    /// [`Gate::repair`], of every kind.
    Repair,
    /// [`Gate::reject_misspellings`].
    RejectMisspellings,
    /// [`Mode::Observe`].
    Observe,
    /// [`InvalidArguments::ProtocolError`].
    ProtocolError,
    /// [`Lookup::GetTool`].
    GetTool,
    /// Room for one schema.
    OneSchema,
    /// Room for one task.
    OneTask,
}

/// What the server advertises.
#[derive(Default, Serialize, Deserialize)]
pub struct Script {
    /// The pages for each caller. A cursor is an index; asking for a missing page is an error.
    pub lists: BTreeMap<String, Vec<ListToolsResult>>,
    /// What `get_tool` knows.
    pub gettable: Vec<Tool>,
}

/// How the handler answers a call.
#[derive(Serialize, Deserialize)]
pub enum Reply {
    /// With this result.
    Now(CallToolResult),
    /// With a task that ends in this result or error.
    Later(Result<CallToolResult, ErrorData>),
    /// By asking for more input.
    InputRequired,
    /// With this error.
    Error(ErrorData),
}

/// What has happened behind the gate.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Journal {
    /// The arguments of each call that reached the handler: null if there were none.
    pub arguments: Vec<Value>,
    /// What the callback got: the fault's kind, the rejection's text, and whether it was enforced.
    pub rejections: Vec<(String, String, bool)>,
    /// The text of each repair that the callback got.
    pub repairs: Vec<String>,
    /// How often `list_tools` ran.
    pub pages_listed: usize,
    /// Whether `list_tools` had a progress token the last time that it ran.
    pub listed_with_progress: bool,
    /// Whether `call_tool` had one.
    pub called_with_progress: bool,
    /// The gate's counters.
    pub counters: Value,
}

/// The server. Its clones share everything, as those of an HTTP server must.
#[derive(Clone)]
pub struct Scripted {
    gate: Gate,
    script: Arc<Mutex<Script>>,
    journal: Arc<Mutex<Journal>>,
    tasks: TaskManager,
}

impl Scripted {
    /// A server with no tools, behind a gate with these settings.
    #[must_use]
    #[expect(clippy::missing_panics_doc, reason = "only after a test has already panicked")]
    pub fn gated(settings: &[Setting]) -> Gated<Self> {
        let journal = Arc::<Mutex<Journal>>::default();
        let shared = Arc::clone(&journal);
        let gate = Gate::new().on_rejection(move |it| {
            let entry = (it.fault.kind().to_owned(), it.to_string(), it.enforced);
            shared.lock().unwrap().rejections.push(entry);
        });
        let shared = Arc::clone(&journal);
        let gate = gate.on_repair(move |it| shared.lock().unwrap().repairs.push(it.to_string()));
        let gate = settings.iter().fold(gate, |gate, setting| match setting {
            Setting::Catalogs => gate.catalog(&READING).catalog(&BOOKING),
            Setting::Asserting => gate.formats(Formats::Assertion),
            Setting::Translating => gate.translate(true),
            Setting::NoDates => gate.format("date", |_| false),
            Setting::AllowUnlisted => gate.allow_unlisted(true),
            Setting::Repair => gate.repair(Repairs::ALL),
            Setting::RejectMisspellings => gate.reject_misspellings(true),
            Setting::Observe => gate.mode(Mode::Observe),
            Setting::ProtocolError => gate.invalid_arguments(InvalidArguments::ProtocolError),
            Setting::GetTool => gate.lookup(Lookup::GetTool),
            Setting::OneSchema => gate.schema_capacity(1),
            Setting::OneTask => gate.task_capacity(1),
        });
        let (script, tasks) = Default::default();
        gate.wrap(Self { gate: gate.clone(), script, journal, tasks })
    }
}

impl ServerHandler for Scripted {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().enable_tasks().build())
    }

    fn get_tool(&self, name: &str) -> Option<Tool> {
        self.script.lock().unwrap().gettable.iter().find(|tool| tool.name == name).cloned()
    }

    async fn list_tools(
        &self,
        request: Option<PaginatedRequestParams>,
        context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let mut journal = self.journal.lock().unwrap();
        journal.pages_listed += 1;
        journal.listed_with_progress = context.meta.get_progress_token().is_some();
        let caller = context.meta.get("caller").and_then(Value::as_str).unwrap_or(ANYONE);
        let index = request.and_then(|it| it.cursor).map_or(0, |cursor| cursor.parse().unwrap());
        let script = self.script.lock().unwrap();
        let page = script.lists.get(caller).and_then(|pages| pages.get(index));
        page.cloned().ok_or_else(|| ErrorData::internal_error("the database is down", None))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let mut journal = self.journal.lock().unwrap();
        journal.arguments.push(json!(request.arguments));
        journal.called_with_progress = context.meta.get_progress_token().is_some();
        let Some(reply) = context.meta.get("reply") else {
            return Ok(CallToolResult::default().into());
        };
        match Reply::deserialize(reply).unwrap() {
            Reply::Now(result) => Ok(result.into()),
            Reply::Later(outcome) => {
                let task =
                    self.tasks.spawn(TaskOptions::new(), |_| Box::pin(async { Ok(outcome?) }));
                Ok(CreateTaskResult::new(task).into())
            }
            Reply::InputRequired => Ok(InputRequiredResult::from_request_state("asked").into()),
            Reply::Error(error) => Err(error),
        }
    }

    async fn get_task(
        &self,
        request: GetTaskParams,
        _: RequestContext<RoleServer>,
    ) -> Result<GetTaskResult, ErrorData> {
        self.tasks.get_task(&request.task_id).map(GetTaskResult::new)
    }

    async fn on_custom_request(
        &self,
        request: CustomRequest,
        _: RequestContext<RoleServer>,
    ) -> Result<CustomResult, ErrorData> {
        if request.method == "script" {
            *self.script.lock().unwrap() = request.params_as().unwrap().unwrap();
        }
        let journal = self.journal.lock().unwrap().clone();
        Ok(CustomResult(json!(Journal { counters: json!(self.gate.counters()), ..journal })))
    }
}
