import { CapacityError } from "../errors";
import { FUSED, PLAIN } from "./kernel.generated";

/** `product` of assembly/tile.ts. */
type Product = (
  m: number,
  n: number,
  k: number,
  alpha: number,
  beta: number,
  a: number,
  aRow: number,
  aColumn: number,
  b: number,
  bRow: number,
  bColumn: number,
  c: number,
  cRow: number,
  lower: number,
) => void;

const DOUBLES_PER_PAGE: number = 8192;
/** Doubles at the start of a memory, where the kernel packs its operands. */
const RESERVED: number = 5 * DOUBLES_PER_PAGE;
/** A tile at the edge of a matrix reads, and ignores, up to three values past it. */
const OVERHANG: number = 4;

/** The most doubles that one workspace holds: just under 2 GiB. */
export const WORKSPACE_LIMIT: number = 2 ** 28 - RESERVED - DOUBLES_PER_PAGE;

let compiled: WebAssembly.Module | undefined;

function compileKernel(): WebAssembly.Module {
  const fused = Uint8Array.fromBase64(FUSED);
  return new WebAssembly.Module(WebAssembly.validate(fused) ? fused : Uint8Array.fromBase64(PLAIN));
}

/** An instance of the kernel with its memory. It never grows, because growth would detach every view of it. */
export class KernelMemory {
  readonly exports: WebAssembly.Exports;
  readonly product: Product;
  readonly buffer: ArrayBuffer;
  /** The first free double. */
  top: number = RESERVED;
  private readonly end: number;

  constructor(doubles: number) {
    if (!(doubles <= WORKSPACE_LIMIT)) throw new CapacityError(doubles, WORKSPACE_LIMIT);
    compiled ??= compileKernel();
    const pages = Math.ceil((RESERVED + doubles + OVERHANG) / DOUBLES_PER_PAGE);
    const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
    this.exports = new WebAssembly.Instance(compiled, { env: { memory } }).exports;
    this.product = this.exports.product as Product;
    this.buffer = memory.buffer;
    this.end = RESERVED + doubles;
  }

  get free(): number {
    return this.end - this.top;
  }
}
