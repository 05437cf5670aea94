import fc from "fast-check";
import { expect, it, vi } from "vitest";
import { makeRecord } from "../../protocol/records.ts";
import { RecordLog } from "./record-log.ts";

const entry = fc.record({
  text: fc.string({ unit: "binary" }),
  repeat: fc.constantFrom(1, 1, 1, 900, 20_000),
  lost: fc.option(fc.nat(4), { freq: 2 }),
});

it("gives back every record as it went in, across pages and gaps", () => {
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 30, size: "max" }), (entries) => {
      const log = new RecordLog();
      const records = entries.map(({ text, repeat, lost }, time) => {
        const stamp = { seq: log.lastSeq + 1, time, source: "agent-1" };
        const record =
          lost === null
            ? makeRecord(stamp, "event", text.repeat(repeat))
            : makeRecord(stamp, "gap", { through: stamp.seq + lost, reason: "evicted" });
        log.append(record);
        return record;
      });

      expect([...log.seqs()]).toEqual(records.map(({ seq }) => seq));
      for (const [index, record] of [...records.entries()].reverse()) {
        expect(log.record(record.seq)).toEqual(record);
        expect(log.size(record.seq)).toBe(Buffer.byteLength(record.json));
        expect(log.previous(record.seq)).toBe(records[index - 1]?.seq ?? 0);
        if (record.kind === "gap") expect(log.record(record.data.through)).toEqual(record);
      }
    }),
    { numRuns: 40 },
  );
});

it("reads the text of a record whose data is at hand only when that is asked for", () => {
  const log = new RecordLog();
  const record = makeRecord({ seq: 1, time: 5, source: "agent-1" }, "event", { a: 1 });
  log.append(record);
  const read = vi.spyOn(log.text, "line");
  const again = log.recordWith(1, { a: 1 });
  expect(read).not.toHaveBeenCalled();
  expect({ ...again }).toEqual(record);
});

it("refuses a record that is out of order", () => {
  const second = makeRecord({ seq: 2, time: 0, source: "agent-1" }, "event", {});
  expect(() => new RecordLog().append(second)).toThrow("Record 2 cannot follow record 0.");
});
