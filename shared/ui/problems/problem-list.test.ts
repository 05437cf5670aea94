import fc from "fast-check";
import { expect, it } from "vitest";
import { problemsAfter, SEVERITIES } from "./problem-list.ts";

const listed = (list) => Array.from({ length: list.length }, (_, index) => list.at(index));

it("keeps problems in the order of their records, in whatever order they are found", () => {
  const problem = fc.record({
    seq: fc.option(fc.integer({ min: 1, max: 20 })),
    severity: fc.constantFrom(...SEVERITIES),
  });
  fc.assert(
    fc.property(fc.array(fc.array(problem)), fc.nat(20), (batches, cleared) => {
      const session: any = { problems: [] };
      for (const batch of batches) {
        session.problems.push(...batch);
        const expected = session.problems
          .filter(({ seq }) => cleared === 0 || seq > cleared)
          .sort((a, b) => a.seq - b.seq);
        const { all, warning } = problemsAfter(session, cleared);
        expect(listed(all)).toEqual(expected);
        expect(listed(warning)).toEqual(expected.filter(({ severity }) => severity === "warning"));
      }
    }),
  );
});

it("adds a problem to 10,000 without going through them", () => {
  let reads = 0;
  const problemAt = (seq) => ({
    severity: "error",
    get seq() {
      reads++;
      return seq;
    },
  });
  const session: any = { problems: Array.from({ length: 10_000 }, (_, at) => problemAt(at + 1)) };
  problemsAfter(session, 0);
  reads = 0;
  session.problems.push(problemAt(9999));
  expect(problemsAfter(session, 100).error.length).toBe(9901);
  expect(reads).toBeLessThan(200);
});
