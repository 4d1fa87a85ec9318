"""An MCP server with one tool, which checks nothing and needs only Python. Started by ./wheel."""

import json
import sys

TOOL = {
    "name": "add",
    "inputSchema": {
        "type": "object",
        "properties": {"a": {"type": "integer"}, "b": {"type": "integer"}},
    },
}

for line in sys.stdin:
    request = json.loads(line)
    result: dict[str, object]
    match request:
        case {"method": "initialize", "params": {"protocolVersion": version}}:
            result = {
                "protocolVersion": version,
                "capabilities": {"tools": {}},
                "serverInfo": {"name": "adding", "version": "0"},
            }
        case {"method": "tools/list"}:
            result = {"tools": [TOOL]}
        case {"method": "tools/call", "params": {"arguments": {"a": a, "b": b}}}:
            result = {"content": [{"type": "text", "text": f"the sum is {a + b}"}]}
        case _:
            continue
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": result}), flush=True)
