/** From this length on, the encoder is quicker than a loop. */
const WORTH_ENCODING = 256;

/** Some text with its UTF-16 code units, which loops read several times faster than they can call `charCodeAt`. */
export class Passage {
  text = "";
  /** Has room for one unit past the text. */
  units: Uint16Array = new Uint16Array(16);
  private bytes?: Uint8Array;

  /** Replaces the text, in the same memory where it fits. */
  hold(text: string): this {
    const { length } = text;
    if (length >= this.units.length) this.units = new Uint16Array(length + (length >> 2) + 1);
    const { units } = this;
    this.text = text;
    if (length < WORTH_ENCODING || !this.copyAscii())
      for (let at = 0; at < length; at++) units[at] = text.charCodeAt(at);
    return this;
  }

  /** Says whether the text is ASCII, whose bytes are its units. */
  private copyAscii(): boolean {
    const { text, units } = this;
    if (this.bytes?.length !== units.length) this.bytes = new Uint8Array(units.length);
    const bytes = this.bytes.subarray(0, text.length);
    if (new TextEncoder().encodeInto(text, bytes).read < text.length) return false;
    units.set(bytes);
    return true;
  }
}
