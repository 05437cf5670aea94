import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Batch } from "../../shared/protocol/wire/batch.ts";
import { SentPieces } from "../../shared/protocol/wire/pieces.ts";
import { Log } from "../recording/log.ts";
import type { Entry } from "../recording/log.ts";
import { ScreenLog } from "./screen-log.ts";

function withScreen(capacity?: number, screenCapacity?: number) {
  const log = new Log(capacity);
  const screen = (log.screen = new ScreenLog(log, screenCapacity));
  return { log, screen };
}

function entriesOf(log: Log): Entry[] {
  const entries: Entry[] = [];
  for (let entry; (entry = log.after(entries.at(-1)?.through ?? 0));) entries.push(entry);
  return entries;
}

const text = (chars: number, seed: number) => JSON.stringify(`${seed} `.padEnd(chars, "x"));

test("however much the screen records, the log keeps the same events, and each gap names its loser", () =>
  fc.assert(
    fc.property(
      fc.array(fc.tuple(fc.constantFrom("event", "change", "snapshot"), fc.nat(5000)), {
        maxLength: 80,
        size: "max",
      }),
      (steps) => {
        const { log, screen } = withScreen(60_000, 12_000);
        const alone = new Log(60_000);
        const sources = [""];
        let snapshot = 0;
        screen.onSnapshotLost = () => (snapshot = 0);
        steps.forEach(([what, chars], at) => {
          sources.push(what === "event" ? "agent-1" : "screen");
          if (what === "snapshot") snapshot = at + 1;
          if (what !== "event") screen.append("screen", text(chars, at), what === "snapshot");
          else {
            // Reading gives each event an entry of its own, in both logs.
            for (const each of [log, alone])
              each.after(each.append(at, "agent-1", "event", text(chars, at)));
          }
        });

        const entries = entriesOf(log);
        const events = (some: Entry[]) =>
          some.filter(({ kind }) => kind === "event").map(({ time }) => time);
        expect(events(entries)).toEqual(events(entriesOf(alone)));
        expect(entries.map(({ seq }) => seq - 1)).toEqual(
          [0, ...entries.map((e) => e.through)].slice(0, -1),
        );
        expect(entries.at(-1)?.through ?? 0).toBe(steps.length);
        for (const { seq, through, source } of entries) {
          const within = new Set(sources.slice(seq, through + 1));
          if (source === "session") expect(within).toContain("agent-1");
          else expect([...within]).toEqual([source]);
        }
        expect(screen.size).toBeLessThanOrEqual(12_000);
        if (snapshot) expect(log.after(snapshot - 1)!.kind).toBe("screen");
      },
    ),
  ));

test("a new snapshot is asked for only when the newest is lost", () => {
  const { screen } = withScreen(undefined, 10_000);
  const lost = (screen.onSnapshotLost = vi.fn());
  for (let at = 0; at < 20; at++) screen.append("screen", text(1500, at), true);
  expect(lost).not.toHaveBeenCalled();
  for (let at = 0; at < 20; at++) screen.append("screen", text(1500, at));
  expect(lost).toHaveBeenCalledOnce();
});

test("a stylesheet that every snapshot repeats costs the log and the wire once", () => {
  const { log, screen } = withScreen();
  const _cssText = 'a::after { content: "x" }'.repeat(10_000);
  for (let at = 0; at < 50; at++)
    screen.append("screen", JSON.stringify({ at, attributes: { _cssText }, timestamp: at }));
  const batch = new Batch("s", 1, undefined, new SentPieces());
  for (const entry of entriesOf(log)) batch.add(entry);
  for (const cost of [screen.size, batch.frame().length])
    expect(cost).toBeLessThan(1.3 * _cssText.length);
});
