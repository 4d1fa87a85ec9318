//! From rmcp's definition of a tool to its validators.

use rmcp::model::Tool;
use toolgate_mcp::contract::Contract;

use crate::Fault;
use crate::schemas::Schemas;

pub(crate) fn contract_of(tool: &Tool, schemas: &Schemas) -> Result<Contract, Fault> {
    let reading = schemas.reading_of(&tool.name);
    let output = tool.output_schema.as_ref();
    Contract::admit(tool.name.clone(), &tool.input_schema, output, |schema| {
        schemas.resolve(schema, reading)
    })
}

/// Whether two definitions of one name can be enforced as one.
pub(crate) fn have_same_schemas(a: &Tool, b: &Tool) -> bool {
    a.input_schema == b.input_schema && a.output_schema == b.output_schema
}
