//! Stands in for a model: it makes the usual mistakes, and mends each when it is told of it.

use toolgate::serde_json::{Value, json};

/// The assistant's message for a request.
pub fn complete(request: &Value) -> Value {
    let messages = request["messages"].as_array().map_or(&[][..], Vec::as_slice);
    let heard = messages.last().and_then(|last| last["content"].as_str()).unwrap_or_default();
    let call = |tool: usize, arguments: &str| {
        let function =
            json!({ "name": request["tools"][tool]["function"]["name"], "arguments": arguments });
        let id = format!("call_{}", messages.len());
        json!({ "role": "assistant", "tool_calls": [{ "id": id, "type": "function", "function": function }] })
    };
    match heard {
        _ if messages.len() == 1 => call(1, ""),
        _ if heard.starts_with("[\"Lisbon\"") => {
            call(0, r#"{"city": "Lisbon", "days": 7, "units": "F"}"#)
        }
        _ if heard.contains("did you mean \"unit\"") => call(0, r#"{"city": "Lisbon", "da"#),
        _ if heard.contains("cut off") => {
            call(0, r#"{"city": "Lisbon", "days": "2", "unit": "Fahrenheit"}"#)
        }
        _ => json!({ "role": "assistant", "content": format!("The forecast is {heard}") }),
    }
}
