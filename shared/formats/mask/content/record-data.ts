import { setChild } from "../../../model/json/containers.ts";
import type { Json, JsonObject } from "../../../protocol/json.ts";
import { parseJson } from "../../../protocol/parse-json.ts";
import type { RawRecord } from "../../../protocol/records.ts";
import { detached } from "../../json-text.ts";
import { LARGE_CHARS } from "../masker.ts";
import { Parts } from "../parts.ts";
import { LooseJson } from "../secrets/loose-json.ts";
import type { Node } from "../secrets/loose-json.ts";

/** Whether a record's data may share objects with others. An app state's is changed when followed. */
export const sharesParts = ({ json, kind }: RawRecord) =>
  json.length > LARGE_CHARS && kind !== "app-state";

/** Parses records. The small objects that large ones repeat are parsed once, and shared. */
export class RecordData {
  private readonly parts = new Parts();

  of(record: RawRecord): Json {
    if (!sharesParts(record)) return parseJson(record.json);
    return valueOf(new LooseJson(record.json, 0, this.parts).root!);
  }
}

function valueOf(node: Node): Json {
  if (node.kind === "unread") return (node.part.value ??= JSON.parse(node.part.json) as Json);
  if (!("items" in node))
    return node.kind === "string" ? detached(node.text) : JSON.parse(node.text);
  if (node.kind === "array") return node.items.map(valueOf);
  const object: JsonObject = {};
  node.items.forEach((item, index) => setChild(object, node.keys[index]!.text, valueOf(item)));
  return object;
}
