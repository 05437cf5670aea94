import fc from "fast-check";
import { expect, test } from "vitest";
import { readHubLink } from "./hub-address.ts";

test.each([
  "http://localhost:8398/#token=abc",
  "  http://localhost:8398/#token=abc\r\n",
  "Viewer    http://localhost:8398/#token=abc\nApps      ws://localhost:8398",
  "Demo  http://127.0.0.1:4000\nViewer  http://localhost:8398/#token=abc",
])("%j holds the hub's link", (text) => {
  expect(readHubLink(text)).toEqual({ url: "ws://localhost:8398/viewer", token: "abc" });
});

test.each([
  ["", /not the hub's link/],
  ["ws://localhost:8398", /not the hub's link/],
  ["http://localhost:8398/", /no #token/],
  ["http://192.168.1.20:8398/#token=abc", /own machine/],
  ["http://localhost.foreign.example/#token=abc", /own machine/],
  ["http://localhost@foreign.example/#token=abc", /own machine/],
])("%j is refused with its reason", (text, reason) => {
  expect(readHubLink(text).problem).toMatch(reason);
});

test("no link leads the panel off this machine", () => {
  const links = fc.webUrl({ authoritySettings: { withPort: true, withUserInfo: true } });
  fc.assert(
    fc.property(links, (link) => {
      expect(readHubLink(`${link}#token=abc`)).toHaveProperty("problem");
    }),
  );
});
