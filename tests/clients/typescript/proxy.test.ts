// Both major versions of the official TypeScript SDK through the proxy to real servers. Started by
// ../run, under ../python/stage.py.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { takeResult } from "@modelcontextprotocol/sdk/shared/responseMessage.js";
import { CreateTaskResultSchema } from "@modelcontextprotocol/sdk/types.js";
import { type Call, type Connection, connect1, type Route, sdks, setting, textOf } from "./sdks.js";

interface Server {
  direct: Route;
  proxied: Record<string, Route>;
  isModern: boolean;
  valid: Call[];
  invalid: Call;
  report: string;
}

const stage: Record<"everything" | "time", Server> = JSON.parse(setting("MCP_STAGE"));
const sampling = { name: "trigger-sampling-request", arguments: { prompt: "Name a colour." } };
const sideBySide = { concurrency: true, timeout: 240_000 };

/** Runs `check` on a connection by each route through the proxy. */
async function onEveryRoute<C extends Connection>(
  t: TestContext,
  server: Server,
  connect: (route: Route, isModern: boolean) => Promise<C>,
  check: (connection: C) => Promise<void>,
): Promise<void> {
  const subtests = Object.entries(server.proxied).map(([name, route]) =>
    t.test(name, async (t) => {
      const connection = await connect(route, server.isModern);
      t.after(() => connection.client.close());
      await check(connection);
    }),
  );
  await Promise.all(subtests);
}

async function validAnswers({ client, call }: Connection, server: Server): Promise<unknown[]> {
  const list = await client.listTools();
  const results = await Promise.all(server.valid.map((each) => call(each)));
  assert(!results.some((result) => result.isError), JSON.stringify(results));
  return [list, ...results];
}

async function progressArrivesInOrder({ call, received }: Connection): Promise<void> {
  const operation = {
    name: "trigger-long-running-operation",
    arguments: { duration: 0, steps: 3 },
  };
  await call(operation, { onprogress() {} });
  // The SDK's callback misses progress that is read together with the result.
  const steps = received
    .filter((message) => message.method === "notifications/progress")
    .map((message) => (message.params as { progress: number }).progress);
  assert.deepEqual(steps, [1, 2, 3]);
}

async function samplingIsAnswered(connection: Connection): Promise<void> {
  connection.sample = async () => "ultramarine";
  assert.match(textOf(await connection.call(sampling)), /ultramarine/);
}

/** The server withholds a result only if it has heard that the call is cancelled. */
async function cancellationArrives(connection: Connection): Promise<void> {
  const caller = new AbortController();
  let answer = (_text: string) => {};
  connection.sample = () => {
    caller.abort("no longer wanted");
    return new Promise((resolve) => {
      answer = resolve;
    });
  };
  await assert.rejects(connection.call(sampling, { signal: caller.signal }), /no longer wanted/);
  await connection.client.ping();
  answer("vermilion");
  await samplingIsAnswered(connection);
  assert.doesNotMatch(JSON.stringify(connection.received), /vermilion/);
}

for (const { version, connect } of sdks) {
  for (const [name, server] of Object.entries(stage)) {
    test(`SDK ${version} to ${name}: only an invalid call differs`, sideBySide, async (t) => {
      const direct = await connect(server.direct, server.isModern);
      const expected = await validAnswers(direct, server).finally(() => direct.client.close());
      await onEveryRoute<Connection>(t, server, connect, async (connection) => {
        // This comes first, so that the proxy has to ask for the list itself.
        const refusal = await connection.call(server.invalid);
        assert.deepEqual([refusal.isError, textOf(refusal)], [true, server.report]);
        assert.deepEqual(await validAnswers(connection, server), expected);
      });
    });
  }

  test(`SDK ${version}: progress, sampling and cancellation`, sideBySide, (t) =>
    onEveryRoute<Connection>(t, stage.everything, connect, async (connection) => {
      await progressArrivesInOrder(connection);
      await samplingIsAnswered(connection);
      await cancellationArrives(connection);
    }),
  );
}

// Only 1.x has the tasks of 2025-11-25.
test("SDK 1.x: tasks are refused, completed and cancelled", sideBySide, (t) =>
  onEveryRoute(t, stage.everything, connect1, async ({ client }) => {
    const { tasks } = client.experimental;
    const research = (topic: unknown) => ({
      name: "simulate-research-query",
      arguments: { topic },
    });
    const start = (params: Call) =>
      client.request({ method: "tools/call", params }, CreateTaskResultSchema, { task: {} });

    await assert.rejects(start(research(7)), {
      code: -32602,
      message: /\/topic: must be a string/,
    });

    const updates = tasks.callToolStream(research("tides"), undefined, { task: {} });
    assert.match(textOf(await takeResult(updates)), /^# Research Report: tides/);

    const { task } = await start(research("comets"));
    await tasks.cancelTask(task.taskId);
    assert.equal((await tasks.getTask(task.taskId)).status, "cancelled");
  }),
);
