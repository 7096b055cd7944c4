import { writeShortest } from "./digits";

const CHUNK_BYTES = 1 << 16;
const NUMBER_BYTES = 32;
const MINUS = 45;

/** Builds long text in chunks, without a string for each number or each join. */
export class TextBuilder {
  private bytes = new Uint8Array(2 * CHUNK_BYTES);
  private size = 0;
  private readonly encoder = new TextEncoder();
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });

  /** Whether it is time to `take`. */
  get isFull(): boolean {
    return this.size >= CHUNK_BYTES;
  }

  text(text: string): this {
    const bytes = this.reserve(3 * text.length);
    const start = this.size;
    for (let i = 0; i < text.length; i++) {
      const code = text.charCodeAt(i);
      if (code > 127) {
        this.size += this.encoder.encodeInto(text, bytes.subarray(start)).written;
        return this;
      }
      bytes[start + i] = code;
    }
    this.size += text.length;
    return this;
  }

  /** As `String` writes it. */
  number(value: number): this {
    const bytes = this.reserve(NUMBER_BYTES);
    bytes[this.size] = MINUS;
    const end = writeShortest(Math.abs(value), bytes, this.size + (value < 0 ? 1 : 0));
    if (end < 0) return this.text(String(value));
    this.size = end;
    return this;
  }

  /** The text so far, which is then forgotten. */
  take(): string {
    const text = this.decoder.decode(this.bytes.subarray(0, this.size));
    this.size = 0;
    return text;
  }

  private reserve(count: number): Uint8Array {
    if (this.size + count > this.bytes.length) {
      const larger = new Uint8Array(2 * (this.size + count));
      larger.set(this.bytes);
      this.bytes = larger;
    }
    return this.bytes;
  }
}
