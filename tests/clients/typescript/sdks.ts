// Both major versions of the official TypeScript SDK, behind one interface.

import assert from "node:assert/strict";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { Client as Client1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as Stdio1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as Http1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CreateMessageRequestSchema } from "@modelcontextprotocol/sdk/types.js";

/** A command to start, or a URL. */
export type Route = [string, ...string[]] | string;

export interface Call {
  name: string;
  arguments?: Record<string, unknown>;
}

export type Result = Record<string, unknown>;

interface CallOptions {
  signal?: AbortSignal;
  onprogress?: () => void;
}

export interface Connection<Sdk = Client1 | Client> {
  client: Sdk;
  /** Every message from the server, those that the SDK passes over included. */
  received: Record<string, unknown>[];
  /** Gives the text with which a sampling request is answered. */
  sample: () => Promise<string>;
  call(call: Call, options?: CallOptions): Promise<Result>;
}

export function setting(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set; use ../run`);
}

export function textOf(result: Result): string {
  return (result.content as { text: string }[]).map((block) => block.text).join("");
}

const identity = { name: "toolgate-tests", version: "0" };
const capabilities = { sampling: {} };

function program([command, ...args]: Exclude<Route, string>) {
  return { command, args, stderr: "ignore" } as const;
}

function connectionOf<Sdk>(client: Sdk, call: Connection["call"]): Connection<Sdk> {
  return { client, call, received: [], sample: () => assert.fail("nothing should be sampled") };
}

async function sampled({ sample }: Connection) {
  const content = { type: "text", text: await sample() } as const;
  return { model: "none", role: "assistant", content } as const;
}

export async function connect1(route: Route): Promise<Connection<Client1>> {
  const client = new Client1(identity, { capabilities });
  const connection = connectionOf(client, (call, options) =>
    client.callTool(call, undefined, options),
  );
  client.setRequestHandler(CreateMessageRequestSchema, () => sampled(connection));
  const transport =
    typeof route === "string" ? new Http1(new URL(route)) : new Stdio1(program(route));
  transport.onmessage = (message) => connection.received.push(message);
  await client.connect(transport);
  return connection;
}

/** Insists on 2026-07-28, or else tries it and falls back to the handshake. */
export async function connect2(route: Route, isModern = true): Promise<Connection<Client>> {
  const mode = isModern ? { pin: "2026-07-28" } : "auto";
  const client = new Client(identity, { capabilities, versionNegotiation: { mode } });
  const connection = connectionOf(client, (call, options) => client.callTool(call, options));
  client.setRequestHandler("sampling/createMessage", () => sampled(connection));
  const transport =
    typeof route === "string"
      ? new StreamableHTTPClientTransport(new URL(route))
      : new StdioClientTransport(program(route));
  transport.onmessage = (message) => connection.received.push(message);
  await client.connect(transport);
  return connection;
}

export const sdks = [
  { version: "1.x", connect: connect1, isLegacy: true },
  { version: "2.x", connect: connect2, isLegacy: false },
];
