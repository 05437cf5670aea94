/** A remembered part keeps its whole record in memory, so only so much is kept. */
const MAX_HELD_CHARS = 32 * 1024 * 1024;
const DELTA = ',"delta":"';

/** Parts of records that were scanned before and need not be again. Sessions repeat themselves. */
export class Unchanged {
  private readonly objects = new Set<string>();
  private heldChars = 0;
  private heldRecord = "";
  private tokenHead = "";

  has(object: string): boolean {
    return this.objects.has(object);
  }

  add(object: string, record: string): void {
    if (record.length !== this.heldRecord.length) this.heldChars += record.length;
    if (this.heldChars > MAX_HELD_CHARS || this.objects.size > 1e6) this.forget();
    this.heldRecord = record;
    this.objects.add(object);
  }

  /** Asks `isSuspect` about a record, leaving out a start that it shares with the token before. */
  isSuspect(json: string, isSuspect: (text: string) => boolean): boolean {
    const at = json.indexOf(DELTA);
    if (at < 0) return isSuspect(json);
    const head = json.slice(0, at + 2);
    if (head !== this.tokenHead && isSuspect(head)) return true;
    this.tokenHead = head;
    return isSuspect(json.slice(at));
  }

  forget(): void {
    this.objects.clear();
    this.heldChars = 0;
    this.tokenHead = "";
  }
}
