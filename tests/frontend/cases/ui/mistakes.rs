//! Each line that ends in a marker has one mistake. It must give one error, at the marked text.

use toolgate::validated_tool;

validated_tool! {
    pub static FINE = { "name": "fine", "inputSchema": { "type": "object" } };
    pub static REFUSED = {
        "name": "refused",
        "inputSchema": { "properties": { "q": { "type": "str" } } }, //~ "type": "str"
        "outputSchema": { "items": { "$ref": "#/$defs/hit" } }, //~ "$ref": "#/$defs/hit"
    };
    pub static REPEATED = {
        "name": "repeated",
        "inputSchema": { "minimum": 1, "minimum": 2 }, //~ "minimum"
    };
    pub static MISSPELLED = { "name": "misspelled", "inputShema": {} }; //~ "inputShema"
    pub static NO_COMMA = { "name": "no-comma", "inputSchema": { "enum": [1 2] } }; //~ 1
    pub static EXPRESSION = { "name": NAME, "inputSchema": {} }; //~ NAME
    pub static SUFFIX = { "name": "suffix", "inputSchema": { "maximum": 5u8 } }; //~ 5u8
}

validated_tool! {
    pub static IN_FILE = {
        "name": "in-file",
        "inputSchema": include("schemas/refused.json"), //~ "schemas/refused.json"
    };
    pub static NOT_JSON = {
        "name": "not-json",
        "inputSchema": include("schemas/trailing-comma.json"), //~ "schemas/trailing-comma.json"
    };
    pub static LIST = include("schemas/list.json"); //~ "schemas/list.json"
    pub static ABSENT = include("schemas/absent.json"); //~ "schemas/absent.json"
    pub static BANG = include!("schemas/list.json"); //~ include
}

validated_tool! {
    #[formats(on)] //~ formats(on)
    pub static MODE = { "name": "mode", "inputSchema": {} };
}

validated_tool! {
    pub static FIRST = { "name": "first", "inputSchema": {} }
    pub static SECOND = { "name": "second", "inputSchema": {} }; //~ pub
}

// Using the statics adds no errors.
pub static TOOLS: toolgate::Catalog = toolgate::catalog![
    FINE, REFUSED, REPEATED, MISSPELLED, NO_COMMA, EXPRESSION, SUFFIX, IN_FILE, NOT_JSON, LIST,
    ABSENT, BANG, MODE, FIRST, SECOND
];

pub fn accepts_nothing() -> bool {
    REFUSED.check_arguments(None).is_ok()
}
