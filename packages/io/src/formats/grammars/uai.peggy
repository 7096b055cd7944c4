// The format of the UAI inference competitions: a word, then numbers. Their meaning depends on those before them, so
// each is handed to ../uai.ts at once, which can then refuse a file from its first lines.

{{
  const GAP = /\s+|#[^\n]*/y;
}}

File
  = Gap isBayesian:("MARKOV"i { return false; } / "BAYES"i { return true; }) Gap Handed* { return isBayesian; }

Handed
  = number:Number Gap { options.onNumber(number, offset()); }

Gap
  = &{ return skip(GAP); }
