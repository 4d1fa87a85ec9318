//! Sorting a tool list into what the gate can enforce and clients can use, and the rest.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt;

use rmcp::ServerHandler;
use rmcp::model::Tool;
use toolgate_mcp::definition::check_input_schema;
use toolgate_mcp::fault::describe;
use toolgate_mcp::paging::Listed;

use crate::Fault;
use crate::contract::{contract_of, have_same_schemas};
use crate::gate::Gate;
use crate::listing;

/// A tool list, sorted by [`Gate::admit`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Admission {
    /// The tools to advertise: unchanged, in their order, each name once.
    pub admitted: Vec<Tool>,
    /// The others, each with its reason.
    pub refused: Vec<Refusal>,
}

/// A tool that the gate could not enforce, or that clients would drop.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Refusal {
    /// The tool's name, which may be any text. `None` for a malformed definition that has none, or
    /// a list that could not be read.
    pub tool: Option<String>,
    /// What is wrong.
    pub fault: Fault,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, self.tool.as_deref(), &self.fault)
    }
}

/// What [`Gate::check`] found. `Debug` shows the message too, so `?` in `main` reads well.
#[derive(Clone)]
#[non_exhaustive]
pub struct CheckError {
    /// At least one refusal.
    pub refused: Vec<Refusal>,
}

impl fmt::Display for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the server's tools are not all usable:")?;
        self.refused.iter().try_for_each(|refusal| write!(f, "\n{refusal}"))
    }
}

impl fmt::Debug for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for CheckError {}

impl Gate {
    /// Admits every tool that `server` lists, so that a bad one stops it at start-up rather than
    /// failing on each call. The schemas stay compiled for the first calls.
    ///
    /// The list is the one that an anonymous caller of the latest protocol version gets; give any
    /// other to [`admit`](Self::admit). Must run within a Tokio runtime.
    ///
    /// # Errors
    ///
    /// With every tool that is refused, or if the tools cannot be listed.
    pub async fn check(&self, server: &impl ServerHandler) -> Result<(), CheckError> {
        let refused = match listing::for_anyone(server).await {
            Ok(tools) => self.admit(tools).refused,
            Err(fault) => vec![Refusal { tool: None, fault }],
        };
        if refused.is_empty() { Ok(()) } else { Err(CheckError { refused }) }
    }

    /// Admits a list one tool at a time, so that a bad schema costs only its own tool. A tool that
    /// clients must drop, for its input's root or an `x-mcp-header`, is refused too.
    ///
    /// When the list changes, admit the new one: schemas that are still cached are not compiled
    /// again.
    #[must_use]
    pub fn admit(&self, tools: impl IntoIterator<Item = Tool>) -> Admission {
        let mut admission = Admission::default();
        for listed in merge_repeats(tools) {
            match self.admit_one(&listed) {
                Ok(()) => admission.admitted.push(listed.tool),
                Err(fault) => {
                    admission.refused.push(Refusal { tool: Some(listed.tool.name.into()), fault });
                }
            }
        }
        admission
    }

    fn admit_one(&self, Listed { tool, is_conflicting }: &Listed<Tool>) -> Result<(), Fault> {
        if *is_conflicting {
            return Err(Fault::ConflictingDefinitions);
        }
        contract_of(tool, &self.schemas)?;
        check_input_schema(&tool.input_schema).map_err(Fault::InvalidDefinition)
    }
}

fn merge_repeats(tools: impl IntoIterator<Item = Tool>) -> Vec<Listed<Tool>> {
    let mut merged = Vec::new();
    let mut places = HashMap::new();
    for tool in tools {
        match places.entry(tool.name.clone()) {
            Entry::Vacant(place) => {
                place.insert(merged.len());
                merged.push(Listed::new(tool));
            }
            Entry::Occupied(place) => merged[*place.get()].merge(&tool, have_same_schemas),
        }
    }
    merged
}
