import { once } from "node:events";
import { connect, createServer } from "node:net";
import type { Socket } from "node:net";
import { onTestFinished } from "vitest";

/** One connection through the proxy, and what can go wrong with it. */
class Line {
  /** Makes the next chunk the last, and lets only this share of it through. */
  tearAt: number | undefined;

  constructor(readonly ends: Socket[]) {
    ends.forEach((from, index) => {
      const to = ends[1 - index];
      from.on("error", () => {}).on("close", () => to.end());
      from.on("data", (chunk) => {
        if (this.tearAt === undefined) return void to.write(chunk);
        to.end(chunk.subarray(0, chunk.length * this.tearAt));
        from.destroy();
      });
    });
  }

  cut() {
    for (const end of this.ends) end.destroy();
  }

  /** The client sees the connection end, and the hub does not. */
  abandon() {
    this.ends[0].removeAllListeners("close").destroy();
  }

  stall(direction: number) {
    this.ends[direction].pause();
  }
}

/** A TCP proxy on loopback, to the port that `target` gives at each connection. */
export async function faultyProxy(target: () => number) {
  const all: Line[] = [];
  const server = createServer((client) => {
    all.push(new Line([client, connect(target(), "127.0.0.1")]));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const line of all) line.cut();
  });
  return {
    port: (server.address() as any).port as number,
    lines: () => all.filter(({ ends }) => ends.every((end) => !end.destroyed)),
    mend() {
      for (const line of all) {
        line.tearAt = undefined;
        for (const end of line.ends) end.resume();
      }
    },
  };
}
