export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]!;
}

/** The median of several measurements, taken one after another. */
export async function medianOf(count: number, measure: (index: number) => Promise<number>) {
  const values: number[] = [];
  while (values.length < count) values.push(await measure(values.length));
  return percentile(values, 0.5);
}
