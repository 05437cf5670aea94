export const jsonl = (values: unknown[], indent = 0) =>
  values.map((value) => JSON.stringify(value, null, indent) + "\n").join("");

export const sse = (values: unknown[]) =>
  values.map((value) => `data: ${JSON.stringify(value)}\n\n`).join("");
