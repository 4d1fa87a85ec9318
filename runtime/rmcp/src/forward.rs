//! Passing the methods of rmcp's `ServerHandler` on to another handler.
//!
//! Every method has a default, which would silently replace the server's own if a wrapper left it
//! out. So each wrapper denies `clippy::missing_trait_methods`, and `tests/install` runs that lint
//! against the newest rmcp.

use rmcp::{ErrorData, model};

pub(crate) type Reply<T> = Result<T, ErrorData>;
pub(crate) type PageParams = Option<model::PaginatedRequestParams>;

/// Implements asynchronous methods, given their arguments before the context, by `self.inner()`.
macro_rules! forward {
    ($context:ty; $(fn $method:ident($($argument:ident: $type:ty)?) -> $output:ty;)*) => {$(
        fn $method(
            &self,
            $($argument: $type,)?
            context: $context,
        ) -> impl Future<Output = $output> + rmcp::service::MaybeSendFuture + '_ {
            self.inner().$method($($argument,)? context)
        }
    )*};
}

/// Forwards the methods that neither the gate nor a router has any part in.
macro_rules! forward_the_rest {
    () => {
        forward! {
            RequestContext<RoleServer>;
            fn ping() -> Reply<()>;
            fn set_level(request: model::SetLevelRequestParams) -> Reply<()>;
            fn complete(request: model::CompleteRequestParams) -> Reply<model::CompleteResult>;
            fn update_task(request: model::UpdateTaskParams) -> Reply<()>;
            fn cancel_task(request: model::CancelTaskParams) -> Reply<()>;
            fn list_resources(page: PageParams) -> Reply<model::ListResourcesResult>;
            fn list_resource_templates(page: PageParams)
                -> Reply<model::ListResourceTemplatesResult>;
            fn read_resource(request: model::ReadResourceRequestParams)
                -> Reply<model::ReadResourceResponse>;
            fn read_resource_directory(request: model::ReadResourceDirectoryRequestParams)
                -> Reply<model::ReadResourceDirectoryResult>;
            fn subscribe(request: model::SubscribeRequestParams) -> Reply<()>;
            fn unsubscribe(request: model::UnsubscribeRequestParams) -> Reply<()>;
            fn list_skills(page: PageParams) -> Reply<model::ListSkillsResult>;
            fn get_skill(request: model::GetSkillRequestParams) -> Reply<model::GetSkillResult>;
            fn on_custom_request(request: model::CustomRequest) -> Reply<model::CustomResult>;
        }

        forward! {
            NotificationContext<RoleServer>;
            fn on_cancelled(notification: model::CancelledNotificationParam) -> ();
            fn on_progress(notification: model::ProgressNotificationParam) -> ();
            fn on_roots_list_changed() -> ();
            fn on_custom_notification(notification: model::CustomNotification) -> ();
        }

        forward! {
            rmcp::service::SubscriptionContext;
            fn listen() -> Reply<()>;
        }

        fn accepted_subscription_filter(
            &self,
            requested: &model::SubscriptionFilter,
        ) -> Option<model::SubscriptionFilter> {
            self.inner().accepted_subscription_filter(requested)
        }

        fn negotiate_initialize(
            &self,
            request: &model::InitializeRequestParams,
        ) -> Reply<model::InitializeResult> {
            self.inner().negotiate_initialize(request)
        }

        fn supported_protocol_versions(
            &self,
        ) -> std::borrow::Cow<'static, [model::ProtocolVersion]> {
            ServerHandler::supported_protocol_versions(self.inner())
        }
    };
}

pub(crate) use {forward, forward_the_rest};
