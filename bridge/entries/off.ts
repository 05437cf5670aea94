// Every entry's exports, as a production Metro bundle gets them.
import type { Inspector, Link } from "../api.ts";
import { inert } from "../inert.ts";

export const createInspector = (): Inspector => inert;

const noLink = (): Link => ({ listen: () => () => {}, send() {} });

export const flipperLink = noLink;
export const rozeniteLink = noLink;
