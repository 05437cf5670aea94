type Numbers = Int32Array | Float64Array;

/** A growing list of numbers, kept off the JavaScript heap. */
export class Column {
  length = 0;
  private values: Numbers;

  constructor(private readonly Storage: new (length: number) => Numbers = Int32Array) {
    this.values = new Storage(64);
  }

  at(index: number): number {
    return this.values[index]!;
  }

  push(value: number): void {
    if (this.length === this.values.length) {
      const larger = new this.Storage(Math.ceil(this.length * 1.5));
      larger.set(this.values);
      this.values = larger;
    }
    this.values[this.length++] = value;
  }
}
