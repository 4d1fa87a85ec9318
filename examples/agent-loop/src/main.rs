//! An agent loop in the shape of the Chat Completions API, against a scripted model.

mod model;

use toolgate::serde_json::{Value, json};
use toolgate::{Provider, Repairs};

toolgate::include_catalog!();

const MOST_TURNS: usize = 10;
const HIGHS: [(&str, [i64; 5]); 2] = [("Lisbon", [20, 25, 22, 19, 21]), ("Oslo", [5, 0, 3, 4, 2])];

fn main() -> Result<(), String> {
    let mut messages = vec![json!({ "role": "user", "content": "How warm will Lisbon be?" })];
    let tools = CATALOG.definitions(Provider::OpenAiChat);
    for _ in 0..MOST_TURNS {
        let reply = model::complete(&json!({ "messages": messages, "tools": tools }));
        messages.push(reply.clone());
        let Some(calls) = reply["tool_calls"].as_array() else {
            println!("model: {}", text(&reply["content"]));
            return Ok(());
        };
        for call in calls {
            let (name, arguments) =
                (text(&call["function"]["name"]), text(&call["function"]["arguments"]));
            let content = answer(name, arguments);
            println!("model: {name}({arguments})\n tool: {}", content.replace('\n', "\n       "));
            messages
                .push(json!({ "role": "tool", "tool_call_id": call["id"], "content": content }));
        }
    }
    Err(format!("no answer within {MOST_TURNS} turns"))
}

/// What goes back to the model: the tool's result, or what to put right.
fn answer(name: &str, arguments: &str) -> String {
    // A slip that can mean only one thing is not worth another turn.
    let repaired = Call::from_json_repaired(name, arguments.as_bytes(), Repairs::ALL);
    match repaired.map(|(call, _changes)| call) {
        // A new tool in `schemas/` is a compile error here until it is handled.
        Ok(Call::GetForecast(input)) => match forecast(&input) {
            Some(output) => json!(output).to_string(),
            None => "There is no forecast for that city.".to_owned(),
        },
        Ok(Call::ListCities(_)) => json!(HIGHS.map(|(city, _)| city)).to_string(),
        Err(error) if error.is_truncated() => "The call was cut off. Send it again.".to_owned(),
        Err(error) => error.to_string(),
    }
}

fn forecast(input: &get_forecast::Input) -> Option<get_forecast::Output> {
    let (_, highs) = HIGHS.iter().find(|(city, _)| *city == input.city)?;
    let convert = |(&celsius, _): (&i64, _)| match input.unit() {
        get_forecast::Unit::Celsius => celsius,
        get_forecast::Unit::Fahrenheit => celsius * 9 / 5 + 32,
    };
    Some(get_forecast::Output { highs: highs.iter().zip(0..input.days()).map(convert).collect() })
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}
