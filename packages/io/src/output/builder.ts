import { POWERS_OF_TEN } from "../powers";
import { digitCount, prepareDigits, writeDigits, writeShortest } from "./digits";

const CHUNK_BYTES = 1 << 16;
const NUMBER_BYTES = 32;
const [SPACE, MINUS, POINT] = [32, 45, 46];

/** Text that is written many times, encoded once. */
export interface Phrase {
  readonly words: Int32Array;
  readonly length: number;
}

export function phrase(text: string): Phrase {
  const bytes = new Uint8Array(3 * text.length + 3);
  const { written } = new TextEncoder().encodeInto(text, bytes);
  const view = new DataView(bytes.buffer);
  const words = Int32Array.from({ length: Math.ceil(written / 4) }, (_, i) => view.getInt32(4 * i, true));
  return { words, length: written };
}

/** Builds long text in chunks, without a string for each number or each join. */
export class TextBuilder {
  private bytes = new Uint8Array(2 * CHUNK_BYTES);
  private view = new DataView(this.bytes.buffer);
  private size = 0;
  private readonly encoder = new TextEncoder();
  private readonly decoder = new TextDecoder("utf-8", { ignoreBOM: true });

  constructor() {
    prepareDigits();
  }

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

  /** One ASCII character, by its code. */
  character(code: number): this {
    this.reserve(1)[this.size++] = code;
    return this;
  }

  spaces(count: number): this {
    for (let i = 0; i < count; i++) this.character(SPACE);
    return this;
  }

  /** Rounded to `decimals`, at the right of `width` characters. What rounds to 0 has no sign. */
  fixed(value: number, decimals: number, width = 0): this {
    const scale = POWERS_OF_TEN[decimals];
    const digits = Math.round(Math.abs(value) * scale);
    if (!(digits < 2 ** 31)) return this.text(value.toFixed(decimals).padStart(width));
    const whole = Math.floor(digits / scale);
    const [count, isNegative] = [digitCount(whole), value < 0 && digits > 0];
    this.spaces(width - Number(isNegative) - count - (decimals > 0 ? decimals + 1 : 0));
    if (isNegative) this.character(MINUS);
    this.reserve(count + 1 + decimals);
    this.size = writeDigits(whole, count, this.view, this.size);
    if (decimals > 0) this.size = writeDigits(digits, decimals, this.view, this.character(POINT).size);
    return this;
  }

  phrase({ words, length }: Phrase): this {
    this.reserve(length + 3);
    const { view, size } = this;
    for (let i = 0; i < words.length; i++) view.setInt32(size + 4 * i, words[i], true);
    this.size = size + length;
    return this;
  }

  /** As `String` writes it. */
  number(value: number): this {
    this.reserve(NUMBER_BYTES)[this.size] = MINUS;
    const size = Math.abs(value);
    const start = this.size + (value < 0 ? 1 : 0);
    const end =
      (size | 0) === size
        ? writeDigits(size, digitCount(size), this.view, start)
        : writeShortest(size, this.view, start);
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
      this.view = new DataView(larger.buffer);
    }
    return this.bytes;
  }
}
