//! JSON-RPC with a server at a URL, one request at a time.

use std::mem;

use bytes::Bytes;
use hyper::header::HeaderValue;
use hyper::{HeaderMap, Method, StatusCode};
use serde_json::{Value, json};
use tokio::time::timeout;
use toolgate_mcp::client::outdates_list;
use toolgate_mcp::errors::ErrorObject;
use toolgate_mcp::raw::Members;

use super::{Connection, MOST_MESSAGE_BYTES};
use crate::error::Error;
use crate::guard::ListError;
use crate::http::{Endpoint, Exchange, Failure, header, mirror};
use crate::message::{Id, Parcel, compose, method};
use crate::pipe::GRACE;

pub(super) struct OverHttp<'a> {
    endpoint: &'a Endpoint,
    session: HeaderMap,
    last_id: i64,
    is_list_outdated: bool,
}

impl<'a> OverHttp<'a> {
    pub fn open(endpoint: &'a Endpoint) -> Self {
        Self { endpoint, session: HeaderMap::new(), last_id: 0, is_list_outdated: false }
    }

    async fn post(&self, message: Vec<u8>) -> Result<Exchange<'a>, Error> {
        let mirrored =
            Parcel::cut(&message).single().filter(|it| it.is_modern()).map(mirror::headers_of);
        let headers = mirrored.unwrap_or_else(|| self.session.clone());
        Ok(Exchange::post(self.endpoint, None, headers, message.into(), MOST_MESSAGE_BYTES).await?)
    }
}

impl Connection for OverHttp<'_> {
    async fn request(
        &mut self,
        method: &str,
        params: Value,
    ) -> Result<Result<Vec<u8>, ErrorObject>, Error> {
        self.last_id += 1;
        let id = Id::Number(self.last_id);
        let mut exchange =
            self.post(compose::request(&id, method, params.to_string().as_bytes())).await?;
        self.session
            .extend(exchange.headers.get(header::SESSION).map(|id| (header::SESSION, id.clone())));
        let result = match exchange
            .result(&id, |it| self.is_list_outdated |= outdates_list(it))
            .await
        {
            Ok(result) => result,
            Err(
                ListError::Error(_, status @ (StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN), _)
                | ListError::Status(_, status, _),
            ) => {
                return Err(Failure::Status(status).into());
            }
            Err(ListError::Error(error, ..)) => return Ok(Err(ErrorObject::read(&error))),
            Err(ListError::Unanswered(reason)) => return Err(Error::Http(reason)),
            Err(ListError::TimedOut(limit)) => return Err(Error::TimedOut(limit)),
        };
        if method == method::INITIALIZE {
            let version = Members::of(&result).and_then(|it| it.string("protocolVersion"));
            self.session.extend(
                version.and_then(|it| Some((header::VERSION, HeaderValue::from_str(&it).ok()?))),
            );
        }
        Ok(Ok(result))
    }

    async fn notify(&mut self, method: &str) -> Result<(), Error> {
        self.post(json!({ "jsonrpc": "2.0", "method": method }).to_string().into()).await.map(drop)
    }

    fn take_list_outdated(&mut self) -> bool {
        mem::take(&mut self.is_list_outdated)
    }

    async fn close(self) {
        if self.session.contains_key(header::SESSION) {
            let _ = timeout(
                GRACE,
                self.endpoint.send(Method::DELETE, None, self.session, Bytes::new()),
            )
            .await;
        }
    }
}
