//! The wrapping handler, which passes on every method of rmcp's `ServerHandler`.

use std::borrow::Cow;

use rmcp::service::{MaybeSendFuture, NotificationContext, RequestContext, SubscriptionContext};
use rmcp::{ErrorData, RoleServer, ServerHandler, model};

use crate::gate::Gate;
use crate::tasks::HandlerId;

/// A server behind a [`Gate`], made by [`Gate::wrap`].
///
/// Tool calls and the results of tasks are checked. Everything else, `tools/list` included, goes to
/// the server and back unchanged.
#[derive(Debug)]
pub struct Gated<S> {
    pub(crate) gate: Gate,
    pub(crate) server: S,
    pub(crate) id: HandlerId,
}

impl<S> Gated<S> {
    pub(crate) fn new(gate: Gate, server: S) -> Self {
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

/// Implements asynchronous methods, given their arguments before the context, by the server's own.
macro_rules! forward {
    ($context:ty; $(fn $method:ident($($argument:ident: $type:ty)?) -> $output:ty;)*) => {$(
        fn $method(
            &self,
            $($argument: $type,)?
            context: $context,
        ) -> impl Future<Output = $output> + MaybeSendFuture + '_ {
            self.server.$method($($argument,)? context)
        }
    )*};
}

type Reply<T> = Result<T, ErrorData>;
type Page = Option<model::PaginatedRequestParams>;

// Every method has a default, which would silently replace the server's own if it were left out.
#[warn(clippy::missing_trait_methods)]
#[expect(deprecated, reason = "servers still implement the methods of earlier protocol versions")]
impl<S: ServerHandler> ServerHandler for Gated<S> {
    fn call_tool(
        &self,
        request: model::CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> impl Future<Output = Reply<model::CallToolResponse>> + MaybeSendFuture + '_ {
        self.checked_call(request, context)
    }

    fn get_task(
        &self,
        request: model::GetTaskParams,
        context: RequestContext<RoleServer>,
    ) -> impl Future<Output = Reply<model::GetTaskResult>> + MaybeSendFuture + '_ {
        self.checked_task(request, context)
    }

    forward! {
        RequestContext<RoleServer>;
        fn initialize(request: model::InitializeRequestParams) -> Reply<model::InitializeResult>;
        fn discover() -> Reply<model::DiscoverResult>;
        fn ping() -> Reply<()>;
        fn set_level(request: model::SetLevelRequestParams) -> Reply<()>;
        fn complete(request: model::CompleteRequestParams) -> Reply<model::CompleteResult>;
        fn list_tools(page: Page) -> Reply<model::ListToolsResult>;
        fn update_task(request: model::UpdateTaskParams) -> Reply<()>;
        fn cancel_task(request: model::CancelTaskParams) -> Reply<()>;
        fn list_prompts(page: Page) -> Reply<model::ListPromptsResult>;
        fn get_prompt(request: model::GetPromptRequestParams) -> Reply<model::GetPromptResponse>;
        fn list_resources(page: Page) -> Reply<model::ListResourcesResult>;
        fn list_resource_templates(page: Page) -> Reply<model::ListResourceTemplatesResult>;
        fn read_resource(request: model::ReadResourceRequestParams)
            -> Reply<model::ReadResourceResponse>;
        fn read_resource_directory(request: model::ReadResourceDirectoryRequestParams)
            -> Reply<model::ReadResourceDirectoryResult>;
        fn subscribe(request: model::SubscribeRequestParams) -> Reply<()>;
        fn unsubscribe(request: model::UnsubscribeRequestParams) -> Reply<()>;
        fn list_skills(page: Page) -> Reply<model::ListSkillsResult>;
        fn get_skill(request: model::GetSkillRequestParams) -> Reply<model::GetSkillResult>;
        fn on_custom_request(request: model::CustomRequest) -> Reply<model::CustomResult>;
    }

    forward! {
        NotificationContext<RoleServer>;
        fn on_initialized() -> ();
        fn on_cancelled(notification: model::CancelledNotificationParam) -> ();
        fn on_progress(notification: model::ProgressNotificationParam) -> ();
        fn on_roots_list_changed() -> ();
        fn on_custom_notification(notification: model::CustomNotification) -> ();
    }

    forward! {
        SubscriptionContext;
        fn listen() -> Reply<()>;
    }

    fn accepted_subscription_filter(
        &self,
        requested: &model::SubscriptionFilter,
    ) -> Option<model::SubscriptionFilter> {
        self.server.accepted_subscription_filter(requested)
    }

    fn negotiate_initialize(
        &self,
        request: &model::InitializeRequestParams,
    ) -> Reply<model::InitializeResult> {
        self.server.negotiate_initialize(request)
    }

    fn supported_protocol_versions(&self) -> Cow<'static, [model::ProtocolVersion]> {
        self.server.supported_protocol_versions()
    }

    fn get_info(&self) -> model::ServerConfig {
        self.server.get_info()
    }

    fn get_tool(&self, name: &str) -> Option<model::Tool> {
        self.server.get_tool(name)
    }
}
