import { literal, stringLiteral } from "./literal.ts";
import type { Expected } from "./literal.ts";

/** The parts of a test that depend on what it plays into. Only `expected` may hold a user's text. */
export interface TestBody {
  imports: string[];
  steps: string[];
  /** Says where `expected` comes from. */
  about: string;
  expected: Expected;
}

export function testFile(title: string, fixtureName: string, body: TestBody): string {
  return `import { join } from "node:path";
import { loadSession, replay } from "agui-inspector/testing";
import { expect, test } from "vitest";
${body.imports.join("\n")}

const fixture = join(import.meta.dirname, ${stringLiteral(fixtureName)});

test(${stringLiteral(title)}, async () => {
  const session = await loadSession(fixture);
${body.steps.map((line) => line && `  ${line}`).join("\n")}
});

// ${body.about}
// Secrets are masked as in the fixture. If this shows a bug, change it to what should be.
const expected = ${literal(body.expected)};
`;
}
