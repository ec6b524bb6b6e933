/** A list of 32-bit integers that takes four bytes for each. */
export class IntegerList {
  length = 0;
  /** The integers, followed by room for more. Replaced as the list grows. */
  items = new Int32Array(1024);

  push(value: number): void {
    if (this.length === this.items.length) {
      const larger = new Int32Array(2 * this.length);
      larger.set(this.items);
      this.items = larger;
    }
    this.items[this.length++] = value;
  }

  get view(): Int32Array {
    return this.items.subarray(0, this.length);
  }
}
