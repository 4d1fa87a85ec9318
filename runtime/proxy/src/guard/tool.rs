//! One entry of a server's list, which is compiled when it is first called.

use std::sync::{Arc, OnceLock};

use quick_cache::Weighter;
use quick_cache::sync::Cache;
use serde_json::{Map, Value};
use toolgate::{Options, Validator};
use toolgate_mcp::contract::Contract;
use toolgate_mcp::definition::{HeaderParameter, header_parameters};
use toolgate_mcp::raw::{self, Members};

use super::{Fault, Pin};

/// How much text of definitions is kept for the next list that has them.
const MOST_CACHED_BYTES: u64 = 64 << 20;

pub(crate) struct Tool {
    pub name: Box<str>,
    /// Whether it is as the snapshot has it, if there is one.
    pub is_approved: bool,
    entry: Arc<[u8]>,
    compiled: OnceLock<Result<Compiled, Fault>>,
}

struct Compiled {
    contract: Contract,
    headers: Vec<HeaderParameter>,
}

type Schema = Map<String, Value>;

impl Tool {
    /// The arguments that HTTP headers mirror. None until the tool has a contract.
    pub fn header_parameters(&self) -> &[HeaderParameter] {
        self.compiled.get().and_then(|it| it.as_ref().ok()).map_or(&[], |it| &it.headers)
    }

    /// Whether two definitions of one name can be enforced as one.
    pub(super) fn have_same_schemas(a: &Arc<Self>, b: &Arc<Self>) -> bool {
        a.entry == b.entry || a.is_approved == b.is_approved && a.schemas() == b.schemas()
    }

    fn schemas(&self) -> Result<(Schema, Option<Schema>), String> {
        let members = Members::of(&self.entry).unwrap_or_default();
        let read = |key: &str| match members.present(key).map(serde_json::from_slice) {
            None => Ok(None),
            Some(Ok(Value::Object(schema))) => Ok(Some(schema)),
            Some(Ok(_)) => Err(format!("its {key:?} is not an object")),
            Some(Err(error)) => Err(raw::explain(&error)),
        };
        let input = read("inputSchema")?.ok_or(r#"it has no "inputSchema""#)?;
        Ok((input, read("outputSchema")?))
    }

    fn compile(&self, options: &Options) -> Result<Compiled, Fault> {
        let (input, output) = self.schemas().map_err(Fault::MalformedDefinition)?;
        let contract =
            Contract::admit(self.name.to_string().into(), &input, output.as_ref(), |schema| {
                Ok(Validator::compile_with(&schema.clone().into(), options)?)
            })?;
        Ok(Compiled { contract, headers: header_parameters(&input.into()).unwrap_or_default() })
    }
}

/// Every definition that has been seen lately. Callers who are listed the same text share one.
pub(super) struct Tools {
    pub pin: Option<Pin>,
    options: Options,
    by_entry: Cache<Arc<[u8]>, Arc<Tool>, ByLength>,
}

impl Tools {
    pub fn new(options: Options, pin: Option<Pin>) -> Self {
        Self { pin, options, by_entry: Cache::with_weighter(256, MOST_CACHED_BYTES, ByLength) }
    }

    /// The tool that `entry` defines, unless it has no name. `on_new` sees one that was not known.
    pub fn get(&self, entry: &[u8], on_new: impl FnOnce(&Tool)) -> Option<Arc<Tool>> {
        if let Some(tool) = self.by_entry.get(entry) {
            return Some(tool);
        }
        let name: Box<str> = Members::of(entry)?.string("name")?.into();
        let is_approved = self.pin.as_ref().is_none_or(|pin| pin.holds(&name, entry));
        let tool =
            Arc::new(Tool { name, is_approved, entry: entry.into(), compiled: OnceLock::new() });
        on_new(&tool);
        self.by_entry.insert(Arc::clone(&tool.entry), Arc::clone(&tool));
        Some(tool)
    }

    pub fn contract<'t>(&self, tool: &'t Tool) -> Result<&'t Contract, Fault> {
        let compiled = tool.compiled.get_or_init(|| tool.compile(&self.options));
        compiled.as_ref().map(|it| &it.contract).map_err(Fault::clone)
    }
}

#[derive(Clone)]
struct ByLength;

impl Weighter<Arc<[u8]>, Arc<Tool>> for ByLength {
    fn weight(&self, entry: &Arc<[u8]>, _: &Arc<Tool>) -> u64 {
        (entry.len() + size_of::<Tool>()) as u64
    }
}
