"""`proxy --url` and `snapshot --url` to a real server behind HTTPS. Started by ../run."""

import json
import logging
import subprocess
import unittest
from pathlib import Path
from tempfile import TemporaryDirectory

import trustme
from mcp import Client, MCPError, StdioServerParameters

from processes import TIME_OVER_HTTP, TOOLGATE, listening


class Https(unittest.IsolatedAsyncioTestCase):
    url: str
    trusting: dict[str, str]
    distrusting: dict[str, tuple[str, dict[str, str]]]

    @classmethod
    def setUpClass(cls) -> None:
        folder = Path(cls.enterClassContext(TemporaryDirectory()))
        authority = trustme.CA()

        def serve(host: str) -> str:
            pem = folder / f"{host}.pem"
            authority.issue_cert(host).private_key_and_cert_chain_pem.write_to_path(pem)
            return cls.enterClassContext(listening(*TIME_OVER_HTTP, str(pem)))

        def trust(name: str, issuer: trustme.CA) -> dict[str, str]:
            issuer.cert_pem.write_to_path(folder / name)
            return {"SSL_CERT_FILE": str(folder / name)}

        cls.url = serve("127.0.0.1")
        cls.trusting = trust("ours.pem", authority)
        cls.distrusting = {
            "the system's authorities": (cls.url, {}),
            "another authority": (cls.url, trust("other.pem", trustme.CA())),
            "a certificate for another host": (serve("other.test"), cls.trusting),
        }

    def snapshot(self, url: str, env: dict[str, str]) -> subprocess.CompletedProcess[str]:
        command = [TOOLGATE, "snapshot", "--output", "-", "--url", url]
        return subprocess.run(
            command, env=env, capture_output=True, text=True, timeout=60, check=False
        )

    def test_snapshot_saves_the_list(self) -> None:
        saved = self.snapshot(self.url, self.trusting)
        self.assertEqual(saved.returncode, 0, saved.stderr)
        names = [tool["name"] for tool in json.loads(saved.stdout)["tools"]]
        self.assertEqual(names, ["convert_time", "get_current_time"])

    def test_snapshot_refuses_an_untrusted_server(self) -> None:
        for about, (url, env) in self.distrusting.items():
            with self.subTest(about):
                refused = self.snapshot(url, env)
                self.assertEqual((refused.returncode, refused.stdout), (2, ""))
                self.assertIn("certificate", refused.stderr)

    async def test_proxy_checks_calls(self) -> None:
        arguments = ["proxy", "--url", self.url]
        over_stdio = StdioServerParameters(command=TOOLGATE, args=arguments, env=self.trusting)
        with listening(TOOLGATE, *arguments, "--listen", "0", env=self.trusting) as over_http:
            for route in (over_stdio, over_http):
                async with Client(route, read_timeout_seconds=60) as client:
                    valid = await client.call_tool("get_current_time", {"timezone": "UTC"})
                    invalid = await client.call_tool("get_current_time", {"timezone": 0})
                self.assertEqual(valid.structured_content["timezone"], "UTC")
                self.assertIn("/timezone: must be a string", str(invalid.content))

    async def test_proxy_refuses_an_untrusted_server(self) -> None:
        for about, (url, env) in self.distrusting.items():
            with self.subTest(about):
                proxy = StdioServerParameters(
                    command=TOOLGATE, args=["proxy", "--url", url], env=env
                )
                async with Client(proxy, mode="2026-07-28", read_timeout_seconds=60) as client:
                    with self.assertRaisesRegex(MCPError, "certificate"):
                        await client.list_tools()


if __name__ == "__main__":
    # unittest has asyncio warn of every step that takes a tenth of a second.
    logging.getLogger("asyncio").setLevel(logging.ERROR)
    unittest.main()
