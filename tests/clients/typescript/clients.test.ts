// Both major versions of the official TypeScript SDK against the example server. Started by ../run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";

type Answer = { structured: unknown } | { text: string } | { toolError: string } | { code: number };

interface Case {
  about: string;
  tool: string;
  arguments?: Record<string, unknown>;
  expect: Answer;
  expectLegacy?: Answer;
}

/** What the clients of both versions have in common. */
interface Connection {
  listTools(): Promise<{ tools: unknown[] }>;
  callTool(call: { name: string; arguments?: Case["arguments"] }): Promise<Record<string, unknown>>;
  close(): Promise<void>;
}

type Transport = "stdio" | "HTTP";

function setting(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set; use ../run`);
}

const identity = { name: "toolgate-tests", version: "0" };
const program = { command: setting("MCP_SERVER"), stderr: "ignore" } as const;
const url = new URL(setting("MCP_URL"));
const cases: Case[] = JSON.parse(
  readFileSync(new URL("../../cases.json", import.meta.url), "utf8"),
);

async function connect1(transport: Transport): Promise<Connection> {
  const client = new Client1(identity);
  await client.connect(transport === "stdio" ? new Stdio1(program) : new Http1(url));
  return client;
}

async function connect2(transport: Transport): Promise<Connection> {
  const client = new Client(identity, { versionNegotiation: { mode: { pin: "2026-07-28" } } });
  await client.connect(
    transport === "stdio"
      ? new StdioClientTransport(program)
      : new StreamableHTTPClientTransport(url),
  );
  return client;
}

async function answer(client: Connection, { tool, arguments: args }: Case): Promise<Answer> {
  let result: Record<string, unknown>;
  try {
    result = await client.callTool({ name: tool, arguments: args });
  } catch (error) {
    assert(error instanceof Error && "code" in error && typeof error.code === "number", `${error}`);
    return { code: error.code };
  }
  const text = (result.content as { text: string }[]).map((block) => block.text).join("");
  if (result.isError) {
    assert.equal(result.structuredContent, undefined);
    return { toolError: text };
  }
  return result.structuredContent === undefined
    ? { text }
    : { structured: result.structuredContent };
}

const sdks = [
  { version: "1.x", connect: connect1, isLegacy: true },
  { version: "2.x", connect: connect2, isLegacy: false },
];

for (const { version, connect, isLegacy } of sdks) {
  for (const transport of ["stdio", "HTTP"] as const) {
    test(`SDK ${version} over ${transport}`, async (t) => {
      const client = await connect(transport);
      t.after(() => client.close());
      // Having seen the list, the SDK holds every result to its tool's output schema.
      assert.equal((await client.listTools()).tools.length, 4);
      for (const each of cases) {
        const expected = (isLegacy && each.expectLegacy) || each.expect;
        await t.test(each.about, async () =>
          assert.deepEqual(await answer(client, each), expected),
        );
      }
    });
  }
}
