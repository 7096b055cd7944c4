import { checkLimit } from "../limits";
import { readBif } from "./bif";
import { readBlog } from "./blog";
import { type GroundModel, groundNetwork } from "./ground-network";
import { readMln } from "./mln";
import { type ImportedModel, Source } from "./source";
import { readUai } from "./uai";
import { writeBif, writeUai } from "./write";

export type { GroundModel, ImportedModel };

const READERS = { bif: readBif, uai: readUai, mln: readMln, blog: readBlog } as const;
const WRITERS = { bif: writeBif, uai: writeUai } as const;

/** A syntax tree is many times the size of its text, and most of it is names, each time that one stands. */
const TEXT_LIMITS = {
  bif: { characters: 30_000_000, names: 2_000_000 },
  uai: { characters: 30_000_000, names: 0 },
  mln: { characters: 5_000_000, names: 500_000 },
  blog: { characters: 10_000_000, names: 1_000_000 },
} as const;

export type FormatName = keyof typeof READERS;

/**
 * Reads another tool's model file as a parfactor model. `source` names the file in messages.
 * @throws ModelError with the line and the column or, past a limit on size, TooCostlyError.
 */
export function readFormat(format: FormatName, text: string, source?: string): ImportedModel {
  const { characters, names } = TEXT_LIMITS[format];
  checkLimit(text.length, characters, `characters in a .${format} file`, source);
  return READERS[format](new Source(text, names, source));
}

/**
 * Writes a checked model whose variables are all discrete and have no arguments.
 * @throws ModelError, with its path, for what the format can't hold.
 */
export function writeFormat(format: keyof typeof WRITERS, model: GroundModel): string {
  return WRITERS[format](groundNetwork(model));
}
