//! A server at a URL.

use std::fmt;
use std::iter::successors;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::Full;
use hyper::body::Incoming;
use hyper::header::{HeaderName, HeaderValue, LOCATION};
use hyper::http::uri::{PathAndQuery, Scheme};
use hyper::rt::Executor;
use hyper::{HeaderMap, Method, Request, Response, StatusCode, Uri};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::Client;
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioTimer;
use parking_lot::Mutex;
use rustls::crypto::aws_lc_rs;
use rustls::{ClientConfig, RootCertStore};
use tokio::task::JoinSet;
use toolgate_core::printable::Printable;

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
const MOST_IDLE_CONNECTIONS: usize = 256;
const MOST_REDIRECTS: usize = 3;

/// A server at a URL, with the headers that go on every request to it.
pub struct Endpoint {
    client: Client<HttpsConnector<HttpConnector>, Full<Bytes>>,
    url: Uri,
    headers: HeaderMap,
    connections: Connections,
}

/// The tasks that drive the connections.
#[derive(Clone, Default)]
struct Connections(Arc<Mutex<JoinSet<()>>>);

impl<F: Future<Output = ()> + Send + 'static> Executor<F> for Connections {
    fn execute(&self, task: F) {
        let mut tasks = self.0.lock();
        while tasks.try_join_next().is_some() {}
        tasks.spawn(task);
    }
}

/// Why a request got no answer. Displays as one line that is safe to print, with no credential.
#[derive(Debug)]
pub(crate) enum Failure {
    Transport(String),
    Status(StatusCode),
    Redirected,
    Compressed,
    /// A message has more than this many bytes.
    TooLarge(usize),
    NoAnswer,
}

impl Endpoint {
    /// # Errors
    /// With what is wrong, in words that hold neither the URL nor a header's value.
    pub fn new(url: &str, headers: &[(String, String)]) -> Result<Self, String> {
        let url: Uri =
            url.trim().parse().map_err(|error| format!("the URL is malformed: {error}"))?;
        if url.authority().is_some_and(|authority| authority.as_str().contains('@')) {
            return Err("the URL holds a credential; give it with --header-env".to_owned());
        }
        let (tls, crypto) = (HttpsConnectorBuilder::new(), Arc::new(aws_lc_rs::default_provider()));
        let tls = match url.scheme() {
            Some(scheme) if *scheme == Scheme::HTTPS => tls
                .with_provider_and_native_roots(crypto)
                .map_err(|error| format!("cannot read the system's certificates: {error}"))?,
            // Nothing is trusted, since nothing but this URL's own server is ever reached.
            Some(scheme) if *scheme == Scheme::HTTP => tls.with_tls_config(
                ClientConfig::builder_with_provider(crypto)
                    .with_safe_default_protocol_versions()
                    .map_err(|error| error.to_string())?
                    .with_root_certificates(RootCertStore::empty())
                    .with_no_client_auth(),
            ),
            _ => return Err("the URL must start with http:// or https://".to_owned()),
        };
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        tcp.set_connect_timeout(Some(CONNECT_TIMEOUT));
        tcp.set_keepalive(Some(Duration::from_mins(1)));
        let connections = Connections::default();
        let client = Client::builder(connections.clone())
            .pool_timer(TokioTimer::new())
            .pool_max_idle_per_host(MOST_IDLE_CONNECTIONS)
            .build(tls.https_or_http().enable_http1().wrap_connector(tcp));
        Ok(Self {
            client,
            url,
            connections,
            headers: headers.iter().map(header).collect::<Result<_, _>>()?,
        })
    }

    /// Closes every connection, which fails the requests on them.
    pub(crate) fn hang_up(&self) {
        self.connections.0.lock().abort_all();
    }

    /// The URL with `query` added to its own.
    pub(crate) fn with_query(&self, query: &str) -> Option<Uri> {
        let separator = if self.url.query().is_some() { '&' } else { '?' };
        self.at(&format!("{}{separator}{query}", self.url.path_and_query()?))
    }

    /// Another path on the same server.
    pub(crate) fn at(&self, path: &str) -> Option<Uri> {
        let mut parts = self.url.clone().into_parts();
        parts.path_and_query = Some(path.parse::<PathAndQuery>().ok()?);
        Uri::from_parts(parts).ok()
    }

    /// Sends a request to `target`, or else to the URL itself.
    ///
    /// A redirect within the server is followed. Any other fails: a client that followed it would
    /// leave the proxy out, and the proxy would hand its credentials to a stranger.
    pub(crate) async fn send(
        &self,
        method: Method,
        target: Option<&Uri>,
        mut headers: HeaderMap,
        body: Bytes,
    ) -> Result<Response<Incoming>, Failure> {
        if !self.headers.is_empty() {
            headers.extend(self.headers.clone());
        }
        let mut target = target.unwrap_or(&self.url).clone();
        for _ in 0..=MOST_REDIRECTS {
            let mut request = Request::new(Full::new(body.clone()));
            (*request.method_mut(), *request.uri_mut()) = (method.clone(), target);
            request.headers_mut().clone_from(&headers);
            let response = self.client.request(request).await.map_err(|it| Failure::of(&it))?;
            let location =
                response.headers().get(LOCATION).filter(|_| response.status().is_redirection());
            let Some(location) = location else {
                return if super::is_encoded(response.headers()) {
                    Err(Failure::Compressed)
                } else {
                    Ok(response)
                };
            };
            target = self.within(location).ok_or(Failure::Redirected)?;
        }
        Err(Failure::Redirected)
    }

    fn within(&self, location: &HeaderValue) -> Option<Uri> {
        let location = Uri::try_from(location.as_bytes()).ok()?;
        let is_ours = location.authority().is_none_or(|it| Some(it) == self.url.authority())
            && location.scheme().is_none_or(|it| Some(it) == self.url.scheme());
        self.at(location.path_and_query().filter(|_| is_ours)?.as_str())
    }
}

fn header((name, value): &(String, String)) -> Result<(HeaderName, HeaderValue), String> {
    let shown = Printable::quoted(name);
    let name = name.parse().map_err(|_| format!("{shown} is no header name"))?;
    // A secret that was read from a file often ends with a line break.
    let mut value = HeaderValue::from_str(value.trim())
        .map_err(|_| format!("the value for {shown} has a character that no header may have"))?;
    value.set_sensitive(true);
    Ok((name, value))
}

impl Failure {
    /// Whether the same request may succeed later.
    pub(crate) fn may_pass(&self) -> bool {
        match self {
            Self::Transport(_) => true,
            Self::Status(status) => matches!(status.as_u16(), 409 | 429 | 500 | 502..),
            _ => false,
        }
    }

    pub(crate) fn of(error: &(dyn std::error::Error + 'static)) -> Self {
        let cause = successors(Some(error), |error| error.source()).last().unwrap_or(error);
        Self::Transport(Printable::new(&cause.to_string(), 300).to_string())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transport(cause) => write!(f, "the connection to the server failed: {cause}"),
            Self::Status(status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN)) => {
                write!(f, "the server answered HTTP {status}; give a credential with --header-env")
            }
            Self::Status(status) => write!(f, "the server answered HTTP {status}"),
            Self::Redirected => f.write_str("the server redirects elsewhere; give its final URL"),
            Self::Compressed => {
                f.write_str("the server compressed its answer, though not asked to")
            }
            Self::TooLarge(most) => {
                write!(f, "the server sent a message over the limit of {most} bytes")
            }
            Self::NoAnswer => f.write_str("the server's response holds no answer"),
        }
    }
}
