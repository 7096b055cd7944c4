import { createReadStream, fstatSync, readFileSync, statSync } from "node:fs";
import { LiftpgmError } from "@liftpgm/core";
import { checkFileSize, decodeFile, type TextFile } from "@liftpgm/io";
import { fileError } from "./system-error";

async function readStream(stream: AsyncIterable<Buffer>, name: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    checkFileSize(size, name);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

function readBytes(path: string, name: string): Buffer | Promise<Buffer> {
  const stats = path === "-" ? fstatSync(0) : statSync(path);
  if (!stats.isFile()) return readStream(path === "-" ? process.stdin : createReadStream(path), name);
  checkFileSize(stats.size, name);
  return readFileSync(path === "-" ? 0 : path);
}

/** Reads the files in order; `-` is standard input. */
export async function readFiles(paths: readonly string[]): Promise<TextFile[]> {
  if (paths.indexOf("-") !== paths.lastIndexOf("-")) throw new LiftpgmError("only one file can be - (standard input)");
  const files: TextFile[] = [];
  for (const path of paths) {
    const name = path === "-" ? "standard input" : path;
    try {
      files.push(decodeFile(name, await readBytes(path, name)));
    } catch (error) {
      throw fileError(error, "read", name);
    }
  }
  return files;
}
