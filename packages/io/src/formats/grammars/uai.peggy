// The format of the UAI inference competitions: a word, then numbers whose meaning ../uai.ts works out.

{{
  const GAP = /\s+|#[^\n]*/y;
}}

{
  const offsets = [];
}

File
  = Gap isBayesian:("MARKOV"i { return false; } / "BAYES"i { return true; }) Gap numbers:(@Located Gap)*
    { return { isBayesian, numbers, offsets }; }

Located
  = number:Number { offsets.push(offset()); return number; }

Gap
  = &{ return skip(GAP); }
