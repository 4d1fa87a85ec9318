// Both major versions of the official TypeScript SDK against the example server. Started by ../run.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { type Connection, type Result, type Route, sdks, setting, textOf } from "./sdks.js";

type Answer = { structured: unknown } | { text: string } | { toolError: string } | { code: number };

interface Case {
  about: string;
  tool: string;
  arguments?: Record<string, unknown>;
  expect: Answer;
  expectLegacy?: Answer;
}

const routes: Record<string, Route> = { stdio: [setting("MCP_SERVER")], HTTP: setting("MCP_URL") };
const cases: Case[] = JSON.parse(
  readFileSync(new URL("../../cases.json", import.meta.url), "utf8"),
);

async function answer(connection: Connection, { tool, arguments: args }: Case): Promise<Answer> {
  let result: Result;
  try {
    result = await connection.call({ name: tool, arguments: args });
  } catch (error) {
    assert(error instanceof Error && "code" in error && typeof error.code === "number", `${error}`);
    return { code: error.code };
  }
  const text = textOf(result);
  if (result.isError) {
    assert.equal(result.structuredContent, undefined);
    return { toolError: text };
  }
  return result.structuredContent === undefined
    ? { text }
    : { structured: result.structuredContent };
}

for (const { version, connect, isLegacy } of sdks) {
  for (const [transport, route] of Object.entries(routes)) {
    test(`SDK ${version} over ${transport}`, async (t) => {
      const connection = await connect(route);
      t.after(() => connection.client.close());
      // Having seen the list, the SDK holds every result to its tool's output schema.
      assert.equal((await connection.client.listTools()).tools.length, 4);
      for (const each of cases) {
        const expected = (isLegacy && each.expectLegacy) || each.expect;
        await t.test(each.about, async () =>
          assert.deepEqual(await answer(connection, each), expected),
        );
      }
    });
  }
}
