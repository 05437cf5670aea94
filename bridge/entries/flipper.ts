export { flipperLink } from "../links/flipper-link.ts";
export type { AddPlugin, FlipperConnection, FlipperPlugin } from "../links/flipper-link.ts";
