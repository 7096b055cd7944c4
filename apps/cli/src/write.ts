import * as fs from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { LiftpgmError } from "@liftpgm/core";
import { printable } from "@liftpgm/io";
import { fileError } from "./system-error";

const CHUNK_CHARACTERS = 1 << 16;
const STANDARD_OUTPUT = 1;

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

function writeAll(file: number, pieces: Iterable<string>): void {
  for (const chunk of chunksOf(pieces)) fs.writeFileSync(file, chunk);
}

/** Writes as fast as the reader takes it, and stops quietly when the reader leaves. */
async function print(pieces: Iterable<string>): Promise<void> {
  // A file takes everything at once, and the stream would first copy each chunk.
  if (fs.fstatSync(STANDARD_OUTPUT).isFile()) return writeAll(STANDARD_OUTPUT, pieces);
  // Each write's callback gets its error; without a listener the stream would also throw it.
  process.stdout.on("error", () => {});
  for (const chunk of chunksOf(pieces)) {
    const error = await new Promise<NodeJS.ErrnoException | null | undefined>((done) =>
      process.stdout.write(chunk, done),
    );
    if (error?.code === "EPIPE") return;
    if (error) throw error;
  }
}

function writeInPlace(path: string, flags: "w" | "wx", pieces: Iterable<string>, mode?: number): void {
  const file = fs.openSync(path, flags, mode);
  try {
    if (mode !== undefined) fs.fchmodSync(file, mode);
    writeAll(file, pieces);
    if (flags === "wx") fs.fsyncSync(file);
  } finally {
    fs.closeSync(file);
  }
}

/** Streams into a temporary file and then renames it, which the libraries for atomic writes can't do in pieces. */
function replaceFile(path: string, pieces: Iterable<string>, mode?: number): void {
  const temporary = join(dirname(path), `.${basename(path).slice(0, 50)}.${process.pid}.tmp`);
  try {
    writeInPlace(temporary, "wx", pieces, mode);
    fs.renameSync(temporary, path);
  } finally {
    fs.rmSync(temporary, { force: true });
  }
}

/** Writes to `path`, or to standard output if there is none or it is `-`. A failure leaves an old file whole. */
export async function write(path: string | undefined, pieces: Iterable<string>): Promise<void> {
  const isFile = path !== undefined && path !== "-";
  try {
    if (!isFile) return await print(pieces);
    const old = fs.statSync(path, { throwIfNoEntry: false });
    if (!old) return replaceFile(path, pieces);
    if (!old.isFile()) return writeInPlace(path, "w", pieces);
    fs.accessSync(path, fs.constants.W_OK);
    replaceFile(fs.realpathSync(path), pieces, old.mode);
  } catch (error) {
    throw fileError(error, "written", isFile ? path : "standard output");
  }
}

/** Refuses, before any work is done, an output that has no folder or would replace an input or another output. */
export function checkOutputs(outputs: readonly (string | undefined)[], inputs: readonly string[]): void {
  const identityOf = (path: string): string => (fs.existsSync(path) ? fs.realpathSync.native(path) : resolve(path));
  const paths = outputs.filter((path): path is string => path !== undefined && path !== "-");
  const used = new Set(paths.length > 0 ? inputs.map(identityOf) : []);
  for (const source of paths) {
    if (!fs.existsSync(dirname(source))) throw new LiftpgmError("can't be written: no such folder", { source });
    if (used.has(identityOf(source))) {
      throw new LiftpgmError("this command already uses that file; write to another one", { source });
    }
    used.add(identityOf(source));
  }
}

/** One line on standard error. */
export function tell(message: string): void {
  console.error(`liftpgm: ${printable(message)}`);
}
