//! The labelled calls and results of ten real catalogs.

use std::collections::HashMap;
use std::fs;

use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};

use crate::rig::Proxy;

#[derive(Deserialize)]
struct Labelled {
    tool: String,
    side: String,
    valid: bool,
    data: Box<RawValue>,
}

#[test]
#[cfg_attr(not(outside_data), ignore = "needs ../shared/data or TOOLGATE_DATA")]
fn each_gets_its_label() {
    let folders = fs::read_dir(toolgate_corpus::data_directory().unwrap().join("tools")).unwrap();
    let mut count = 0;
    for folder in folders.map(|it| it.unwrap().path()).filter(|it| it.is_dir()) {
        let list: Value =
            serde_json::from_slice(&fs::read(folder.join("tools.json")).unwrap()).unwrap();
        let lines = fs::read_to_string(folder.join("calls.jsonl")).unwrap();
        let cases: Vec<Labelled> =
            lines.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        let valid_inputs = cases.iter().filter(|it| it.valid && it.side == "input");
        let arguments: HashMap<_, _> = valid_inputs.map(|it| (&it.tool, &it.data)).collect();

        let mut proxy = Proxy::start(&[]);
        let mut server = proxy.server();
        proxy.client.send(r#"{"id":0,"method":"tools/list"}"#);
        server.list(list);
        proxy.client.next();
        for Labelled { tool, side, valid, data } in &cases {
            let is_input = side == "input";
            let params = format!(
                r#"{{"name":{},"arguments":{}}}"#,
                json!(tool),
                if is_input { data } else { arguments[tool] }
            );
            let call = format!("{{\"id\":1,\"method\":\"tools/call\",\"params\":{params}}}\n");
            let result = if is_input {
                r#""isError":true"#.to_owned()
            } else {
                format!(r#""structuredContent":{data}"#)
            };
            let response = format!("{{\"id\":1,\"result\":{{{result}}}}}\n");
            proxy.client.send_bytes(call.as_bytes());
            if *valid || !is_input {
                assert_eq!(server.line(), call.as_bytes());
                server.send_bytes(response.as_bytes());
            }
            assert_eq!(proxy.client.line() == response.as_bytes(), *valid, "{tool}: {data}");
            // The log's pipe would fill up.
            if !valid {
                proxy.log_line();
            }
            count += 1;
        }
        proxy.assert_quiet(&mut server);
    }
    assert_eq!(count, 4492);
}
