//! Takes a client's lines to a server in order, and answers those that are refused.
//!
//! One thread reads, and forwards what it can at once. A call whose list must be asked for goes to
//! a second thread, and so do the lines after it. The first goes on reading, since the server may
//! need the client's response before it can list.

use std::io;
use std::sync::Arc;

use hyper::StatusCode;
use tokio::sync::oneshot;
use toolgate_mcp::answer::Error;

use super::backlog::Backlog;
use crate::guard::{Ask, Caller, Context, Guard, Lookup, Passage, Refusal, Upstream};
use crate::message::{Message, Parcel, Sighting, compose, strict};
use crate::pipe::{Blocking, Line, Lines, Outlet, on_thread};

/// The other end of a client on standard input and output.
pub(super) trait Server: Ask + Send + 'static {
    fn guard(&self) -> &Guard;

    fn upstream(&self) -> &Upstream;

    /// Whether forwarding `parcel` waits for its answer.
    fn waits_for(&self, _parcel: &Parcel<'_>) -> bool {
        false
    }

    /// The error is for every request of `parcel`.
    fn forward(
        self: &Arc<Self>,
        parcel: &Parcel<'_>,
        passage: Passage,
    ) -> impl Future<Output = Result<(), Error>> + Send;
}

struct Client<S> {
    server: Arc<S>,
    output: Arc<Outlet>,
    backlog: Arc<Backlog>,
}

/// Serves the client. Once its input has ended and all of it has been dealt with, this runs `then`,
/// and the receiver is told.
pub(super) fn serve<S: Server>(
    server: Arc<S>,
    output: Arc<Outlet>,
    then: impl FnOnce(&S) + Send + 'static,
) -> (oneshot::Receiver<()>, Arc<Backlog>) {
    let backlog = Arc::<Backlog>::default();
    let client = Arc::new(Client { server, output, backlog: Arc::clone(&backlog) });
    let reader = Arc::clone(&client);
    on_thread(async move { reader.read().await });
    let input_end = on_thread(async move {
        client.work_off_backlog().await;
        then(&client.server);
    });
    (input_end, backlog)
}

impl<S: Server> Client<S> {
    async fn read(&self) {
        let mut lines = Lines::new(Blocking(io::stdin()), self.server.guard().most_bytes);
        while let Ok(Some(line)) = lines.next().await {
            match line {
                Line::Whole(line) if line.trim_ascii().is_empty() => {}
                Line::Whole(line) => self.take(&strict::read_line(line)).await,
                Line::TooLong(sighting) => self.refuse_too_long(&sighting).await,
            }
        }
        self.backlog.close();
    }

    async fn take(&self, parcel: &Parcel<'_>) {
        if (self.backlog.is_empty() || self.may_overtake(parcel)) && !self.server.waits_for(parcel)
        {
            let lookup = self.look_up(parcel);
            if !lookup.is_wanted() {
                return self.pass(parcel, &lookup).await;
            }
        }
        self.backlog.push(parcel.text, parcel.single().and_then(Message::request_id)).await;
    }

    fn may_overtake(&self, parcel: &Parcel<'_>) -> bool {
        match parcel.single().and_then(Message::cancelled) {
            Some(id) => self.backlog.cancel(&id),
            None => !parcel.messages.is_empty() && parcel.messages.iter().all(Message::is_response),
        }
    }

    async fn work_off_backlog(&self) {
        let (guard, upstream) = (self.server.guard(), self.server.upstream());
        while let Some((line, came_at)) = self.backlog.first().await {
            let parcel = strict::read_line(&line);
            let lookup = self.look_up(&parcel);
            let lookup = guard.complete(lookup, &parcel, upstream, &*self.server, came_at).await;
            if self.backlog.release_first() {
                self.pass(&parcel, &lookup).await;
            }
            self.backlog.remove_first();
        }
    }

    fn look_up(&self, parcel: &Parcel<'_>) -> Lookup {
        self.server.guard().look_up(parcel, self.server.upstream(), Caller::default())
    }

    async fn pass(&self, parcel: &Parcel<'_>, lookup: &Lookup) {
        let context = Context::sole(self.server.upstream());
        let refusal = match self.server.guard().screen(parcel, lookup, context) {
            Err(refusal) => refusal,
            Ok(passage) => match self.server.forward(parcel, passage).await {
                Err(error) if parcel.request_ids().next().is_some() => {
                    Refusal::of_all(parcel, &error, StatusCode::OK)
                }
                _ => return,
            },
        };
        if let Some(answer) = refusal.answer {
            self.output.send(compose::line(&answer)).await;
        }
    }

    async fn refuse_too_long(&self, sighting: &Sighting) {
        let breach = self.server.guard().too_large();
        if let Some(id) = sighting.response_id() {
            let error = compose::line(&compose::error(Some(id), &breach.to_server_error()));
            self.take(&strict::read_line(&error)).await;
        } else {
            let error = compose::error(sighting.request_id(), &breach.to_error());
            self.output.send(compose::line(&error)).await;
        }
    }
}
