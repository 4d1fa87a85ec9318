// Loaded before a server that would listen on every interface. Gives it a free port on loopback
// instead, and announces the URL.

import { Server } from "node:http";
import { type AddressInfo, Server as TcpServer } from "node:net";

Server.prototype.listen = function (this: Server) {
  TcpServer.prototype.listen.call(this, { host: "127.0.0.1", port: 0 }, () => {
    console.error(`listening on http://127.0.0.1:${(this.address() as AddressInfo).port}/mcp`);
  });
  return this;
};
