"""The official Python SDK through the proxy to real servers. Started by ../run, under stage.py."""

import asyncio
import json
import logging
import os
import unittest
from typing import Any

from mcp import Client, StdioServerParameters
from mcp.types import CallToolResult, ElicitRequestParams, ElicitResult, TextContent

STAGE: dict[str, dict[str, Any]] = json.loads(os.environ["MCP_STAGE"])
PATIENCE = 60


async def introduce_oneself(context: object, params: ElicitRequestParams) -> ElicitResult:
    return ElicitResult(action="accept", content={"name": "Ada Lovelace"})


def connect(route: list[str] | str, mode: str) -> Client:
    return Client(
        route
        if isinstance(route, str)
        else StdioServerParameters(command=route[0], args=route[1:]),
        mode=mode,
        read_timeout_seconds=PATIENCE,
        elicitation_callback=introduce_oneself,
    )


def text_of(result: CallToolResult) -> str:
    return "".join(block.text for block in result.content if isinstance(block, TextContent))


class ThroughTheProxy(unittest.IsolatedAsyncioTestCase):
    async def valid_answers(self, client: Client, server: dict[str, Any]) -> list[object]:
        results = [await client.call_tool(**call) for call in server["valid"]]
        self.assertEqual([result for result in results if result.is_error], [])
        return [client.session.protocol_version, await client.list_tools(), *results]

    async def compare(self, server: dict[str, Any], mode: str, revision: str) -> None:
        async with connect(server["direct"], mode) as client:
            self.assertEqual(client.session.protocol_version, revision)
            expected = await self.valid_answers(client, server)
        for name, route in server["proxied"].items():
            with self.subTest(name):
                async with connect(route, mode) as client:
                    # This comes first, so that the proxy has to ask for the list itself.
                    refusal = await client.call_tool(**server["invalid"])
                    self.assertEqual((refusal.is_error, text_of(refusal)), (True, server["report"]))
                    self.assertEqual(await self.valid_answers(client, server), expected)

    async def test_everything_after_falling_back_to_a_handshake(self) -> None:
        await self.compare(STAGE["everything"], "auto", "2025-11-25")

    async def test_time_with_a_session(self) -> None:
        await self.compare(STAGE["time"], "legacy", "2025-11-25")

    async def test_time_without_a_session(self) -> None:
        await self.compare(STAGE["time"], "2026-07-28", "2026-07-28")

    async def converse(self, client: Client) -> None:
        steps: asyncio.Queue[float] = asyncio.Queue()

        async def note(progress: float, total: float | None, message: str | None) -> None:
            steps.put_nowait(progress)

        tool = "trigger-long-running-operation"
        slow = asyncio.create_task(client.call_tool(tool, {"duration": 600, "steps": 1}))
        await client.call_tool(tool, {"duration": 0, "steps": 3}, progress_callback=note)
        self.assertEqual([await steps.get() for _ in range(3)], [1, 2, 3])
        self.assertTrue(slow.cancel())
        await asyncio.wait([slow])
        # The session outlives the cancelled call.
        result = await client.call_tool("trigger-elicitation-request", {})
        self.assertIn("Ada Lovelace", text_of(result))

    async def test_progress_cancellation_and_elicitation(self) -> None:
        for name, route in STAGE["everything"]["proxied"].items():
            with self.subTest(name):
                async with asyncio.timeout(PATIENCE), connect(route, "legacy") as client:
                    await self.converse(client)


if __name__ == "__main__":
    # unittest has asyncio warn of every step that takes a tenth of a second.
    logging.getLogger("asyncio").setLevel(logging.ERROR)
    unittest.main()
