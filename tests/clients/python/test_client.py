"""The official Python SDK against the example server. Started by ../run."""

import json
import os
import unittest
from pathlib import Path
from typing import Any

from mcp import Client, MCPError, StdioServerParameters
from mcp.types import TextContent

CASES: list[dict[str, Any]] = json.loads((Path(__file__).parents[1] / "cases.json").read_bytes())


async def answer(client: Client, case: dict[str, Any]) -> dict[str, object]:
    """What the client gets for a case, in the form of its `expect`."""
    try:
        result = await client.call_tool(case["tool"], case.get("arguments"))
    except MCPError as error:
        return {"code": error.code}
    text = "".join(block.text for block in result.content if isinstance(block, TextContent))
    if result.structured_content is not None:
        return {"structured": result.structured_content}
    return {"toolError" if result.is_error else "text": text}


class ExampleServer(unittest.IsolatedAsyncioTestCase):
    async def check(self, server: StdioServerParameters | str) -> None:
        for mode, expectation in [("legacy", "expectLegacy"), ("2026-07-28", "expect")]:
            async with Client(server, mode=mode, read_timeout_seconds=60) as client:
                self.assertEqual(len((await client.list_tools()).tools), 4)
                for case in CASES:
                    with self.subTest(case["about"], mode=mode):
                        expected = case.get(expectation, case["expect"])
                        self.assertEqual(await answer(client, case), expected)

    async def test_stdio(self) -> None:
        await self.check(StdioServerParameters(command=os.environ["MCP_SERVER"]))

    async def test_http(self) -> None:
        await self.check(os.environ["MCP_URL"])


if __name__ == "__main__":
    unittest.main()
