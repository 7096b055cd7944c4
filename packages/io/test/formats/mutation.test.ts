import { LiftpgmError } from "@liftpgm/core";
import { parfactorModel } from "@liftpgm/switched-ljt";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { readFormat } from "../../src/formats";
import { SAMPLES } from "./samples";

const ODD_PIECES = ["", "0", "-1", "1e999", "99999999999", "__proto__", "/*", '"', "\n", "\0", "é", "*", "\ud800"];

/** The text with a few of its words, spaces or marks replaced by others. */
function mutants(text) {
  const pieces = text.match(/\w+|./gs);
  const edit = fc.tuple(fc.nat(pieces.length - 1), fc.constantFrom(...pieces, ...ODD_PIECES), fc.nat(3));
  return fc.noBias(fc.array(edit, { minLength: 1, maxLength: 3 })).map((edits) => {
    const mutant = [...pieces];
    for (const [at, piece, removed] of edits) mutant.splice(at, removed, piece);
    return mutant.join("");
  });
}

test.each(Object.entries(SAMPLES))(
  "a mutated %s file gives a model that compiles or an error with its place",
  async (format, text) => {
    let models = 0;
    await fc.assert(
      fc.property(mutants(text), (mutant) => {
        let imported: ReturnType<typeof readFormat>;
        try {
          imported = readFormat(format, mutant, "m");
        } catch (error) {
          if (!(error instanceof LiftpgmError)) throw error;
          expect(error.message).toMatch(/^m, line \d+, column \d+: /);
          return;
        }
        parfactorModel(imported.model);
        models++;
      }),
      { numRuns: 1500 },
    );
    expect(models).toBeGreaterThan(15);
  },
);
