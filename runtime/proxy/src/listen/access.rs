//! Which requests are let in at all. Any web page can make a browser send one to loopback.

use std::net::IpAddr;

use hyper::header::{
    ACCESS_CONTROL_ALLOW_HEADERS, ACCESS_CONTROL_ALLOW_METHODS, ACCESS_CONTROL_ALLOW_ORIGIN,
    ACCESS_CONTROL_EXPOSE_HEADERS, ACCESS_CONTROL_REQUEST_HEADERS, CONTENT_TYPE, HOST, HeaderValue,
    ORIGIN, VARY,
};
use hyper::http::uri::Authority;
use hyper::{HeaderMap, StatusCode, Uri};

use super::reply::Reply;
use crate::http::is_encoded;
use crate::settings::Listen;

pub(super) struct Access(Listen);

impl Access {
    pub fn new(listen: Listen) -> Self {
        Self(listen)
    }

    pub fn check(&self, headers: &HeaderMap) -> Result<(), (StatusCode, &'static str)> {
        let refusal = if !headers.get_all(ORIGIN).iter().all(|it| self.is_named(it) || is_local(it))
        {
            (StatusCode::FORBIDDEN, "this Origin is not allowed; see --allow-origin")
        } else if !headers.get_all(HOST).iter().all(|host| self.allows_host(host)) {
            (StatusCode::FORBIDDEN, "this Host is not allowed; see --allow-host")
        } else if is_encoded(headers) || headers.get_all(CONTENT_TYPE).iter().any(has_other_charset)
        {
            // A server would decode the body into something that was never checked.
            (StatusCode::UNSUPPORTED_MEDIA_TYPE, "the body must be UTF-8, and not compressed")
        } else {
            return Ok(());
        };
        Err(refusal)
    }

    /// The page that sent a request with these headers, if its origin was named.
    pub fn named_page(&self, headers: &HeaderMap) -> Option<Page> {
        let origin = headers.get(ORIGIN).filter(|it| self.is_named(it))?.clone();
        Some(Page { origin, asks_to_send: headers.get(ACCESS_CONTROL_REQUEST_HEADERS).cloned() })
    }

    fn is_named(&self, origin: &HeaderValue) -> bool {
        let mut named = self.0.origins.iter().map(|it| it.trim_end_matches('/').as_bytes());
        named.any(|it| it.eq_ignore_ascii_case(origin.as_bytes()))
    }

    /// A foreign name for a loopback address is the sign of DNS rebinding.
    fn allows_host(&self, host: &HeaderValue) -> bool {
        let Listen { address, hosts, .. } = &self.0;
        if !address.ip().is_loopback() && hosts.is_empty() {
            return true;
        }
        Authority::try_from(host.as_bytes()).is_ok_and(|authority| {
            let is_named =
                |it: &String| it.eq_ignore_ascii_case(authority.host()) || authority == **it;
            is_loopback(authority.host()) || hosts.iter().any(is_named)
        })
    }
}

pub(super) struct Page {
    origin: HeaderValue,
    asks_to_send: Option<HeaderValue>,
}

impl Page {
    /// Lets the page read `reply`, where no HTTP server is there to say so.
    pub fn share(self, mut reply: Reply) -> Reply {
        let headers = reply.headers_mut();
        headers.extend([
            (ACCESS_CONTROL_ALLOW_ORIGIN, self.origin),
            (ACCESS_CONTROL_ALLOW_METHODS, HeaderValue::from_static("GET, POST, DELETE")),
            (ACCESS_CONTROL_EXPOSE_HEADERS, HeaderValue::from_static("Mcp-Session-Id")),
            (VARY, HeaderValue::from_static("Origin")),
        ]);
        headers.extend(self.asks_to_send.map(|names| (ACCESS_CONTROL_ALLOW_HEADERS, names)));
        reply
    }
}

fn is_local(origin: &HeaderValue) -> bool {
    Uri::try_from(origin.as_bytes())
        .is_ok_and(|it| it.scheme().is_some() && it.host().is_some_and(is_loopback))
}

fn is_loopback(host: &str) -> bool {
    host.eq_ignore_ascii_case("localhost")
        || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: IpAddr| ip.is_loopback())
}

fn has_other_charset(content_type: &HeaderValue) -> bool {
    let parameters = content_type.as_bytes().split(|&byte| byte == b';').skip(1);
    parameters
        .map(|it| String::from_utf8_lossy(it).to_ascii_lowercase().replace([' ', '\t', '"'], ""))
        .any(|it| it.starts_with("charset") && !matches!(&*it, "charset=utf-8" | "charset=utf8"))
}
