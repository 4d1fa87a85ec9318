//! Applies MCP's rules to messages as bytes, whatever carries them.
//!
//! A transport [looks up](Guard::look_up) the caller's list, has the guard [screen](Guard::screen)
//! what the client sent, and has it [review](Guard::review) what the server sends back.

mod arguments;
mod asking;
mod expected;
mod lists;
mod pin;
mod refusal;
mod review;
mod screen;
mod tool;

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use toolgate_mcp::answer::Error;
use toolgate_mcp::fault::Rejection;
use toolgate_mcp::rules::{Mode, Repair, Rules};

pub(crate) use self::asking::{Ask, ListError, Lookup};
pub(crate) use self::expected::Expected;
pub(crate) use self::lists::{Caller, Upstream};
pub use self::pin::Pin;
pub(crate) use self::refusal::Refusal;
pub(crate) use self::screen::{Context, Passage};
pub(crate) use self::tool::Tool;
use self::tool::Tools;
use crate::log::Log;
use crate::message::Breach;
use crate::settings::Settings;

type Fault = toolgate_mcp::fault::Fault<ListError>;

pub(crate) struct Guard {
    pub log: Log,
    pub most_bytes: usize,
    pub list_timeout: Duration,
    rules: Rules<ListError>,
    tools: Tools,
    /// What the ids of the proxy's own requests start with. No client can guess it.
    own_prefix: String,
    own_requests: AtomicU64,
    calls: AtomicU64,
    breaches: AtomicU64,
}

impl Guard {
    pub fn new(settings: Settings) -> std::io::Result<Self> {
        let log = settings.log;
        let mut rules = Rules::new(
            move |Rejection { tool, fault, enforced, .. }| {
                log.finding(fault.kind(), tool.as_deref(), fault, *enforced);
            },
            move |Repair { tool, changes, enforced, .. }| {
                log.finding(Repair::KIND, Some(tool), changes, *enforced);
            },
        );
        rules.mode = settings.mode;
        rules.repairs = settings.repairs;
        rules.rejects_misspellings = settings.rejects_misspellings;
        rules.allows_unlisted = settings.allows_unlisted;
        Ok(Self {
            log,
            most_bytes: settings.most_bytes,
            list_timeout: settings.list_timeout,
            rules,
            tools: Tools::new(settings.options, settings.pin),
            own_prefix: format!("toolgate-{}-", random_token()?),
            own_requests: AtomicU64::new(0),
            calls: AtomicU64::new(0),
            breaches: AtomicU64::new(0),
        })
    }

    /// Tells the operator of `breach`, and says whether the message is to be turned away for it.
    #[cold]
    pub fn rejects(&self, tool: Option<&str>, breach: &Breach) -> bool {
        // Past a limit there is no room to pass a message on, even when only observing.
        let is_limit = matches!(breach, Breach::TooLarge(_) | Breach::TooManyRequests);
        let enforced = is_limit || self.enforces();
        self.breaches.fetch_add(1, Relaxed);
        self.log.finding(breach.kind(), tool, breach, enforced);
        enforced
    }

    /// The error for a message that has a breach, unless it passes all the same.
    pub fn enforce(&self, checked: Result<(), Breach>) -> Result<(), Error> {
        match checked {
            Err(breach) if self.rejects(None, &breach) => Err(breach.to_error()),
            _ => Ok(()),
        }
    }

    /// Tells the operator of a message that is over the limit.
    pub fn too_large(&self) -> Breach {
        let breach = Breach::TooLarge(self.most_bytes);
        self.rejects(None, &breach);
        breach
    }

    /// Tells the operator of an HTTP request that is refused before its body is read.
    pub fn turn_away_request(&self, reason: &str) {
        self.breaches.fetch_add(1, Relaxed);
        self.log.finding("refused-request", None, reason, true);
    }

    pub fn summarize(&self) {
        let (calls, breaches) = (self.calls.load(Relaxed), self.breaches.load(Relaxed));
        self.log.summary(calls, self.rules.counters(), breaches, self.enforces());
    }

    fn enforces(&self) -> bool {
        self.rules.mode == Mode::Enforce
    }
}

/// 128 bits that nobody can guess, in hexadecimal.
pub(crate) fn random_token() -> std::io::Result<String> {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).map_err(std::io::Error::other)?;
    Ok(format!("{:032x}", u128::from_le_bytes(bytes)))
}
