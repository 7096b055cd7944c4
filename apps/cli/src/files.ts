import { readFileSync, statSync } from "node:fs";
import { getSystemErrorMap } from "node:util";
import { formatCount, LiftpgmError } from "@liftpgm/core";
import { decodeFile, LIMITS, type TextFile } from "@liftpgm/io";

const STANDARD_INPUT = "standard input";
const CHUNK_CHARACTERS = 1 << 16;

/** A failure of the system's as one for the user. Any other error is returned as it is. */
function fileError(error: unknown, action: string, source: string): unknown {
  const description = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];
  return description ? new LiftpgmError(`can't be ${action}: ${description}`, { source }) : error;
}

function checkSize(bytes: number, source: string): void {
  if (bytes <= LIMITS.fileBytes) return;
  throw new LiftpgmError(`more than the limit of ${formatCount(LIMITS.fileBytes)} bytes in a file`, { source });
}

async function readStream(stream: AsyncIterable<Buffer>, source: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    checkSize(size, source);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

async function readBytes(path: string): Promise<Buffer> {
  if (path === "-") return readStream(process.stdin, STANDARD_INPUT);
  const stats = statSync(path);
  if (!stats.isFile()) return readStream((await import("node:fs")).createReadStream(path), path);
  checkSize(stats.size, path);
  return readFileSync(path);
}

/** Reads the files in order; `-` is standard input. */
export async function readFiles(paths: readonly string[]): Promise<TextFile[]> {
  if (paths.indexOf("-") !== paths.lastIndexOf("-")) throw new LiftpgmError("only one file can be - (standard input)");
  const files: TextFile[] = [];
  for (const path of paths) {
    const name = path === "-" ? STANDARD_INPUT : path;
    try {
      files.push(decodeFile(name, await readBytes(path)));
    } catch (error) {
      throw fileError(error, "read", name);
    }
  }
  return files;
}

/** Joins small pieces of text, so that there are few writes and little is held at a time. */
function* chunksOf(pieces: Iterable<string>): Generator<string> {
  let chunk = "";
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    yield chunk;
    chunk = "";
  }
  yield chunk;
}

/** Writes to standard output as fast as its reader takes it, and stops quietly when the reader leaves. */
export async function print(pieces: Iterable<string>): Promise<void> {
  // Each write's callback gets its error; without a listener the stream would also throw it.
  process.stdout.on("error", () => {});
  for (const chunk of chunksOf(pieces)) {
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) =>
      process.stdout.write(chunk, done),
    );
    if (error?.code === "EPIPE") return;
    if (error) throw fileError(error, "written", "standard output");
  }
}

/** Writes through a temporary file, so that a failure leaves the old file whole. */
export async function writeFile(path: string, pieces: Iterable<string>): Promise<void> {
  const { writeFileSync } = await import("atomically");
  const bytes = Buffer.concat(Array.from(chunksOf(pieces), (chunk) => Buffer.from(chunk)));
  try {
    writeFileSync(path, bytes);
  } catch (error) {
    throw fileError(error, "written", path);
  }
}
