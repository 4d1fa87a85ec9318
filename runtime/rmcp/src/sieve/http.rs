//! The sieve for streamable HTTP.

use std::collections::HashMap;
use std::sync::Arc;

use futures_util::TryFutureExt;
use futures_util::stream::{BoxStream, StreamExt, TryStreamExt};
use http::{HeaderName, HeaderValue};
use rmcp::model::{ClientJsonRpcMessage, JsonRpcMessage, ServerJsonRpcMessage, ServerResult};
use rmcp::transport::streamable_http_client::{
    SseError, StreamableHttpClient, StreamableHttpError, StreamableHttpPostResponse,
    StreamableHttpResponseLimits,
};
use sse_stream::Sse;

use super::sift;

type Events = BoxStream<'static, Result<Sse, SseError>>;
type Headers = HashMap<HeaderName, HeaderValue>;

/// An HTTP client whose responses come [without the tools that rmcp cannot read](super), for
/// `StreamableHttpClientTransport::with_client`. Needs the `gateway-http` feature.
#[derive(Clone, Debug, Default)]
pub struct SievedClient<C>(C);

impl<C: StreamableHttpClient> SievedClient<C> {
    /// Sends requests with `client`.
    pub fn new(client: C) -> Self {
        Self(client)
    }
}

/// Implements methods by the inner client's, with `$sift` applied to what they give.
macro_rules! sifted {
    ($sift:expr => $output:ty; $(fn $method:ident($($argument:ident: $type:ty),*);)*) => {$(
        fn $method(
            &self,
            $($argument: $type),*
        ) -> impl Future<Output = Result<$output, StreamableHttpError<C::Error>>> + Send + '_ {
            self.0.$method($($argument),*).map_ok($sift)
        }
    )*};
}

#[deny(clippy::missing_trait_methods)]
impl<C: StreamableHttpClient> StreamableHttpClient for SievedClient<C> {
    type Error = C::Error;

    sifted! {
        sift_response => StreamableHttpPostResponse;
        fn post_message(uri: Arc<str>, message: ClientJsonRpcMessage, session: Option<Arc<str>>,
            auth: Option<String>, headers: Headers);
        fn post_message_with_max_sse_event_size(uri: Arc<str>, message: ClientJsonRpcMessage,
            session: Option<Arc<str>>, auth: Option<String>, headers: Headers, size: usize);
        fn post_message_with_response_limits(uri: Arc<str>, message: ClientJsonRpcMessage,
            session: Option<Arc<str>>, auth: Option<String>, headers: Headers,
            limits: StreamableHttpResponseLimits);
    }

    sifted! {
        sift_events => Events;
        fn get_stream(uri: Arc<str>, session: Option<Arc<str>>, last_event: Option<String>,
            auth: Option<String>, headers: Headers);
        fn get_stream_with_max_sse_event_size(uri: Arc<str>, session: Option<Arc<str>>,
            last_event: Option<String>, auth: Option<String>, headers: Headers, size: usize);
    }

    sifted! {
        drop => ();
        fn delete_session(uri: Arc<str>, session: Arc<str>, auth: Option<String>, headers: Headers);
    }
}

fn sift_response(response: StreamableHttpPostResponse) -> StreamableHttpPostResponse {
    match response {
        StreamableHttpPostResponse::Json(message, session) => {
            StreamableHttpPostResponse::Json(sift_parsed(&message).unwrap_or(message), session)
        }
        StreamableHttpPostResponse::Sse(events, session) => {
            StreamableHttpPostResponse::Sse(sift_events(events), session)
        }
        other => other,
    }
}

/// A page with an odd entry has been parsed as a result of no known kind.
fn sift_parsed(message: &ServerJsonRpcMessage) -> Option<ServerJsonRpcMessage> {
    let JsonRpcMessage::Response(response) = message else { return None };
    let ServerResult::CustomResult(_) = response.result else { return None };
    serde_json::from_str(&sift(&serde_json::to_vec(message).ok()?)?).ok()
}

fn sift_events(events: Events) -> Events {
    let sift_event = |mut event: Sse| {
        event.data = event.data.map(|data| sift(data.as_bytes()).unwrap_or(data));
        event
    };
    events.map_ok(sift_event).boxed()
}
