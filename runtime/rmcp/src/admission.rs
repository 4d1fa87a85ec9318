//! Sorting somebody else's tool list into what a gateway can enforce and what it cannot.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fmt;

use rmcp::model::Tool;

use crate::contract::{Contract, have_same_schemas};
use crate::gate::Gate;
use crate::rejection::{Fault, describe};

/// A tool list, sorted by [`Gate::admit`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Admission {
    /// The tools to advertise: unchanged, in their order, each name once.
    pub admitted: Vec<Tool>,
    /// The others, each with its reason.
    pub refused: Vec<Refusal>,
}

/// A tool that the gate could not enforce.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Refusal {
    /// The tool's name, which may be any text. `None` for a malformed definition that has none.
    pub tool: Option<String>,
    /// What is wrong.
    pub fault: Fault,
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        describe(f, self.tool.as_deref(), &self.fault)
    }
}

impl Gate {
    /// Admits a list one tool at a time, so that a bad schema costs only its own tool.
    ///
    /// When the list changes, admit the new one: schemas that are still cached are not compiled
    /// again. A server can also call this at start-up, to learn of a bad schema before a client does.
    #[must_use]
    pub fn admit(&self, tools: impl IntoIterator<Item = Tool>) -> Admission {
        let mut admission = Admission::default();
        for Listed { tool, is_conflicting } in merge_repeats(tools) {
            let contract = if is_conflicting {
                Err(Fault::ConflictingDefinitions)
            } else {
                Contract::of(&tool, &self.schemas)
            };
            match contract {
                Ok(_) => admission.admitted.push(tool),
                Err(fault) => {
                    admission.refused.push(Refusal { tool: Some(tool.name.into()), fault });
                }
            }
        }
        admission
    }
}

/// The first definition of a name.
struct Listed {
    tool: Tool,
    is_conflicting: bool,
}

fn merge_repeats(tools: impl IntoIterator<Item = Tool>) -> Vec<Listed> {
    let mut merged = Vec::new();
    let mut places = HashMap::new();
    for tool in tools {
        match places.entry(tool.name.clone()) {
            Entry::Vacant(place) => {
                place.insert(merged.len());
                merged.push(Listed { tool, is_conflicting: false });
            }
            Entry::Occupied(place) => {
                let first = &mut merged[*place.get()];
                first.is_conflicting |= !have_same_schemas(&first.tool, &tool);
            }
        }
    }
    merged
}
