//! Clients over Streamable HTTP.

mod access;
mod cancelled;
mod children;
mod early;
mod forwarded;
mod reply;
mod reviewed;
mod to_url;

use std::convert::Infallible;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use hyper::body::Incoming;
use hyper::http::request::Parts;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Semaphore;
use tokio::time::{sleep, timeout};

use self::access::Access;
use self::children::Children;
use self::early::Preface;
use self::reply::Reply;
use self::to_url::ToUrl;
use crate::error::Error;
use crate::guard::Guard;
use crate::http::{Failure, collect};
use crate::message::compose;
use crate::run::Ending;
use crate::settings::{Listen, Server};
use crate::signals::Signals;

/// Further connections wait to be accepted.
const MOST_CONNECTIONS: usize = 16_384;

/// How long a client has to send its headers, and so how long a connection stays open unused.
const HEAD_TIMEOUT: Duration = Duration::from_secs(75);

const BODY_TIMEOUT: Duration = Duration::from_mins(5);

/// How long the last answers get to leave before the process ends.
const FLUSH: Duration = Duration::from_millis(100);

struct Service {
    guard: Arc<Guard>,
    access: Access,
    behind: Behind,
}

enum Behind {
    Url(Arc<ToUrl>),
    Children(Arc<Children>),
}

pub(crate) async fn serve(
    guard: Arc<Guard>,
    listen: Listen,
    server: Server,
    mut signals: Signals,
) -> Result<Ending, Error> {
    let listener = TcpListener::bind(listen.address).await;
    let listener = listener.map_err(|error| Error::Listen(listen.address, error))?;
    let address = listener.local_addr().map_err(Error::Io)?;
    let behind = match server {
        Server::Url(endpoint) => Behind::Url(Arc::new(ToUrl::new(Arc::clone(&guard), *endpoint))),
        Server::Child(command) => {
            Behind::Children(Children::new(Arc::clone(&guard), command, &listen)?)
        }
    };
    guard.log.event("listening", format_args!("listening on http://{address}/mcp"));
    let service = Arc::new(Service { guard, access: Access::new(listen), behind });
    let accepting = tokio::spawn(accept(listener, Arc::clone(&service)));

    let signal = loop {
        match (signals.next().await, &service.behind) {
            (signal, _) if signal.ends => break signal,
            (signal, Behind::Children(children)) => children.pass_on(signal),
            (_, Behind::Url(_)) => {}
        }
    };
    accepting.abort();
    match &service.behind {
        Behind::Children(children) => children.stop(signal).await,
        Behind::Url(url) => url.endpoint.hang_up(),
    }
    sleep(FLUSH).await;
    Ok(signal.into())
}

async fn accept(listener: TcpListener, service: Arc<Service>) {
    let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    while let Ok(place) = Arc::clone(&room).acquire_owned().await {
        match listener.accept().await {
            Ok((stream, _)) => {
                let service = Arc::clone(&service);
                tokio::spawn(async move {
                    service.converse(stream).await;
                    drop(place);
                });
            }
            // Out of descriptors, most likely, until some connection ends.
            Err(_) => sleep(Duration::from_millis(50)).await,
        }
    }
}

impl Service {
    async fn converse(self: &Arc<Self>, stream: TcpStream) {
        let _ = stream.set_nodelay(true);
        let answer =
            service_fn(|request| async { Ok::<_, Infallible>(self.answer(request).await) });
        let mut http = http1::Builder::new();
        http.timer(TokioTimer::new()).header_read_timeout(HEAD_TIMEOUT);
        // A client that breaks off is no fault of anyone else's.
        let _ = http.serve_connection(TokioIo::new(stream), answer).await;
    }

    async fn answer(self: &Arc<Self>, request: Request<Incoming>) -> Reply {
        let (head, body) = request.into_parts();
        if let Err((status, reason)) = self.access.check(&head.headers) {
            self.guard.turn_away_request(reason);
            return reply::invalid(status, reason);
        }
        let page = self.access.named_page(&head.headers);
        let body = match self.read_body(body).await {
            Ok(body) => body,
            Err(reply) => return reply,
        };
        let (service, preface) = (Arc::clone(self), Preface::default());
        let replying = {
            let preface = preface.clone();
            Box::pin(async move { service.pass_on(head, body, &preface).await })
        };
        let reply = preface.before(replying).await;
        match (&self.behind, page) {
            (Behind::Children(_), Some(page)) => page.share(reply),
            _ => reply,
        }
    }

    async fn pass_on(&self, head: Parts, body: Bytes, preface: &Preface) -> Reply {
        match &self.behind {
            Behind::Url(url) => url.answer(head, body, preface).await,
            Behind::Children(children) => children.answer(&head, &body, preface).await,
        }
    }

    async fn read_body(&self, mut body: Incoming) -> Result<Bytes, Reply> {
        match timeout(BODY_TIMEOUT, collect(&mut body, self.guard.most_bytes)).await {
            Ok(Ok(body)) => Ok(body),
            Ok(Err(Failure::TooLarge(_))) => {
                // Closing on unread bytes would reset the connection before the answer is read.
                tokio::spawn(timeout(Duration::from_secs(5), reply::discard(body)));
                let breach = self.guard.too_large();
                Err(reply::json(breach.status(), compose::error(None, &breach.to_error())))
            }
            Ok(Err(_)) => Err(reply::invalid(StatusCode::BAD_REQUEST, "the body is cut short")),
            Err(_) => Err(reply::invalid(StatusCode::REQUEST_TIMEOUT, "the body took too long")),
        }
    }
}
