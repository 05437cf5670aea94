import { expect, test } from "vitest";
import { parseHubLink } from "./hub-link.ts";

test.each([
  ["http://localhost:8398/#token=abc", { url: "ws://localhost:8398/viewer", token: "abc" }],
  [
    "  See https://example.org/.\r\n  Viewer: http://[::1]:9000/#token=a-b&session=s1\r\n",
    { url: "ws://[::1]:9000/viewer", token: "a-b", session: "s1" },
  ],
  ["http://localhost:8398/", undefined],
  ["http://[#token=abc", undefined],
])("finds the hub's link in %j", (text, expected) => {
  expect(parseHubLink(text)).toEqual(expected);
});
