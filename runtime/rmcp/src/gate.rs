//! The gate's settings, and the state that its connections share.

use std::fmt;
use std::sync::Arc;

use rmcp::ErrorData;
use toolgate::{Catalog, Formats, Options, Repairs};
use toolgate_mcp::counters::Counters;
use toolgate_mcp::rules::{InvalidArguments, Mode, Repair, Rules};

use crate::Rejection;
use crate::log;
use crate::schemas::{Schemas, Sources};

#[cfg(feature = "gateway")]
const DEFAULT_UPSTREAM_TIMEOUT: std::time::Duration = std::time::Duration::from_secs(30);

/// Where the gate finds the definition of a called tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Lookup {
    /// In the server's `list_tools`, asked on every call with the caller's own context.
    #[default]
    ListTools,
    /// From the server's `get_tool`, and in its list only where that gives `None`.
    ///
    /// This saves building the list, but `get_tool` does not know who is calling. Choose it only if
    /// every caller is advertised the same tools: a tool that `list_tools` hides from someone, or
    /// narrows for them, would be checked against the definition that `get_tool` returns.
    GetTool,
}

/// Checks tool calls and their results against the schemas that a server advertises.
///
/// Set a gate up once, then [`wrap`](Self::wrap) the handler of each connection. Those handlers, and
/// clones of the gate, share its compiled schemas, its counters and its record of tasks.
#[derive(Clone)]
pub struct Gate {
    pub(crate) rules: Rules<ErrorData>,
    pub(crate) lookup: Lookup,
    #[cfg(feature = "gateway")]
    pub(crate) upstream_timeout: std::time::Duration,
    pub(crate) schemas: Arc<Schemas>,
}

impl Gate {
    /// A gate that enforces, and compiles each schema when a call first needs it.
    #[must_use]
    pub fn new() -> Self {
        Self {
            rules: Rules::new(log::rejection, log::repair),
            lookup: Lookup::default(),
            #[cfg(feature = "gateway")]
            upstream_timeout: DEFAULT_UPSTREAM_TIMEOUT,
            schemas: Arc::new(Schemas::new(Sources::default())),
        }
    }

    /// Uses generated code, in the format mode it was built with, for every advertised schema that
    /// equals one in `catalog`. Of several catalogs, the first that holds a schema wins.
    ///
    /// A tool that asserts formats in a catalog does so under its name even after its schemas have
    /// changed, and moved to the fallback.
    #[must_use]
    pub fn catalog(self, catalog: &'static Catalog) -> Self {
        self.with_sources(|sources| sources.catalogs.push(catalog))
    }

    /// Sets how every tool treats `format`, at the least. Generated code that asserts less than this
    /// gives way to the fallback.
    #[must_use]
    pub fn formats(self, formats: Formats) -> Self {
        self.with_options(|options| options.formats(formats))
    }

    /// Asserts a format of your own for every tool, as [`Options::format`] does.
    #[must_use]
    pub fn format(self, name: &'static str, check: fn(&str) -> bool) -> Self {
        self.with_options(|options| options.format(name, check))
    }

    /// Sets whether schemas are translated, as [`Options::translate`] does. They are advertised
    /// unchanged. Generated code that was built the other way serves only if translation makes no
    /// difference to its schema.
    #[must_use]
    pub fn translate(self, translates: bool) -> Self {
        self.with_options(|options| options.translate(translates))
    }

    /// Lets calls through to tools that are not in the caller's list, for a server that means to have
    /// such tools. They are checked against the definition that `get_tool` gives, if it gives one.
    #[must_use]
    pub fn allow_unlisted(mut self, allows_unlisted: bool) -> Self {
        self.rules.allows_unlisted = allows_unlisted;
        self
    }

    /// Repairs these slips in a call that is invalid, so that the handler gets the one valid call
    /// that it stands for. A valid call is never changed, and nor is any call when only observing.
    #[must_use]
    pub fn repair(mut self, repairs: Repairs) -> Self {
        self.rules.repairs = repairs;
        self
    }

    /// Refuses an undeclared property that is a near miss of a declared, absent one, although the
    /// schema allows it. With [`repair`](Self::repair), slips of case and separators are renamed.
    #[must_use]
    pub fn reject_misspellings(mut self, rejects_misspellings: bool) -> Self {
        self.rules.rejects_misspellings = rejects_misspellings;
        self
    }

    /// Enforces, which is the default, or only observes.
    #[must_use]
    pub fn mode(mut self, mode: Mode) -> Self {
        self.rules.mode = mode;
        self
    }

    /// Chooses how clients are told of invalid arguments.
    #[must_use]
    pub fn invalid_arguments(mut self, invalid_arguments: InvalidArguments) -> Self {
        self.rules.invalid_arguments = invalid_arguments;
        self
    }

    /// Chooses where a called tool's definition is found.
    #[must_use]
    pub fn lookup(self, lookup: Lookup) -> Self {
        Self { lookup, ..self }
    }

    /// Hands every rejection to `callback`, besides logging it with `tracing`. The callback runs
    /// before the client is answered, so it should not block.
    #[must_use]
    pub fn on_rejection(mut self, callback: impl Fn(&Rejection) + Send + Sync + 'static) -> Self {
        self.rules.on_rejection = Arc::new(move |rejection| {
            log::rejection(rejection);
            callback(rejection);
        });
        self
    }

    /// Hands every repair to `callback`, as [`on_rejection`](Self::on_rejection) does a rejection.
    #[must_use]
    pub fn on_repair(mut self, callback: impl Fn(&Repair) + Send + Sync + 'static) -> Self {
        self.rules.on_repair = Arc::new(move |repair| {
            log::repair(repair);
            callback(repair);
        });
        self
    }

    /// Caches about this many schemas; the default is 4,096. One that has been dropped from the
    /// cache is compiled again when it is next needed.
    #[must_use]
    pub fn schema_capacity(self, capacity: usize) -> Self {
        self.with_sources(|sources| sources.capacity = capacity)
    }

    /// Remembers at most this many tasks; the default is 65,536. The task that has gone longest
    /// without being fetched is forgotten first, and its result then passes unchecked.
    #[must_use]
    pub fn task_capacity(mut self, capacity: usize) -> Self {
        self.rules.set_task_capacity(capacity);
        self
    }

    /// What this gate has seen so far, over all its connections.
    #[must_use]
    pub fn counters(&self) -> Counters {
        self.rules.counters()
    }

    fn with_options(self, change: impl FnOnce(Options) -> Options) -> Self {
        self.with_sources(|sources| sources.options = change(sources.options.clone()))
    }

    fn with_sources(self, change: impl FnOnce(&mut Sources)) -> Self {
        let mut sources = self.schemas.sources().clone();
        change(&mut sources);
        Self { schemas: Arc::new(Schemas::new(sources)), ..self }
    }
}

impl Default for Gate {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Gate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gate")
            .field("mode", &self.rules.mode)
            .field("invalid_arguments", &self.rules.invalid_arguments)
            .field("lookup", &self.lookup)
            .field("options", &self.schemas.sources().options)
            .field("allow_unlisted", &self.rules.allows_unlisted)
            .field("repair", &self.rules.repairs)
            .field("reject_misspellings", &self.rules.rejects_misspellings)
            .field("counters", &self.counters())
            .finish_non_exhaustive()
    }
}
