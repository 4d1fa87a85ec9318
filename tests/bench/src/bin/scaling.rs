//! Shows how time and memory grow when a schema, a catalog or an instance is ten times its usual size.
//!
//! It is a program of its own because it counts allocations, which would slow the other timings.

#[path = "../race.rs"]
#[expect(dead_code, reason = "only the timer is used")]
mod race;

use std::hint::black_box;

use serde_json::{Value, json};
use toolgate::Validator;

type Work = Box<dyn Fn()>;

/// A schema with `size` properties, no two of them alike.
fn schema(size: usize, salt: usize) -> Value {
    let property = |index: usize| match index % 4 {
        0 => json!({ "type": "string", "maxLength": 100 + index + salt }),
        1 => {
            json!({ "anyOf": [{ "type": "integer", "maximum": index + salt }, { "type": "null" }] })
        }
        2 => json!({ "enum": [format!("on {index}"), format!("off {salt}")] }),
        _ => {
            json!({ "type": "array", "items": { "type": "object", "required": [format!("id {index} {salt}")] } })
        }
    };
    let properties: Value =
        (0..size).map(|index| (format!("property_{index}"), property(index))).collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn compile(scale: usize) -> Work {
    let schema = schema(20 * scale, 0);
    Box::new(move || _ = black_box(Validator::compile(&schema).unwrap()))
}

fn generate(scale: usize) -> Work {
    let tools: Vec<_> = (0..30 * scale)
        .map(|index| json!({ "name": format!("tool_{index}"), "inputSchema": schema(8, index) }))
        .collect();
    let file = std::env::current_exe().unwrap().with_file_name(format!("tools-{scale}.json"));
    std::fs::write(&file, json!({ "tools": tools }).to_string()).unwrap();
    Box::new(move || {
        _ = black_box(toolgate_codegen::Builder::new().file(&file).generate().unwrap());
    })
}

/// A recursive, tagged schema, and a list of trees in which the last `leaf` is given.
fn trees(scale: usize, leaf: Value) -> (Validator, Value) {
    let branch = |kind: &str| {
        let properties = json!({ "kind": { "const": kind }, "name": { "type": "string" }, "children": { "$ref": "#" } });
        json!({ "type": "object", "properties": properties, "required": ["kind"] })
    };
    let schema =
        json!({ "type": "array", "items": { "oneOf": [branch("folder"), branch("file")] } });
    let tree =
        |name: Value| json!({ "kind": "folder", "children": [{ "kind": "file", "name": name }] });
    let names = (1..1000 * scale).map(|index| json!(format!("file {index}"))).chain([leaf]);
    (Validator::compile(&schema).unwrap(), names.map(tree).collect())
}

fn on_value(scale: usize) -> Work {
    let (validator, instance) = trees(scale, json!("last"));
    Box::new(move || assert!(validator.is_valid(black_box(&instance))))
}

fn on_text(scale: usize) -> Work {
    let (validator, instance) = trees(scale, json!("last"));
    let text = instance.to_string();
    Box::new(move || assert!(validator.is_valid_json(black_box(text.as_bytes()))))
}

fn report(scale: usize) -> Work {
    let (validator, instance) = trees(scale, json!(0));
    Box::new(move || assert!(validator.validate(black_box(&instance)).is_err()))
}

fn main() {
    let jobs = [
        ("Compile a schema of 20 properties", compile as fn(usize) -> Work),
        ("Generate a catalog of 30 tools", generate),
        ("Validate 1,000 trees, `Value`", on_value),
        ("Validate 1,000 trees, text", on_text),
        ("Report the last of 1,000 trees", report),
    ];
    println!(
        "\n| Job | Time | At ten times the size | Peak heap | At ten times the size |\n| --- | ---: | ---: | ---: | ---: |"
    );
    for (title, job) in jobs {
        let works = [job(1), job(10)];
        let passes = works.iter().map(|work| {
            let pass: race::Pass<'_> = Box::new(move || {
                work();
                0
            });
            ("", pass)
        });
        let times = race::race(1, passes.collect());
        let [small, large] =
            works.each_ref().map(|work| allocation_counter::measure(work).bytes_max as f64 / 1e3);
        let (time, growth) = (race::duration(times[0].1), times[1].1 / times[0].1);
        println!("| {title} | {time} | {growth:.1}x | {small:.1} kB | {large:.1} kB |");
    }
}
