// Rules that the grammars share. Lines end in \n by the time that a text gets here.

{{
  const NUMBER = /[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?(?![\d.+-])/iy;
  const SPACE = /\s+|\/\/[^\n]*|\/\*.*?\*\//sy;
  const COUNT = /\d+/y;
  const QUOTED = /"[^"\n]+"/y;
  // A blank, "#", "/" or anything beyond ASCII.
  const mayBeSpace = (code) => code <= 35 || code === 47 || code > 126;
}}

{
  // Tokens are matched by sticky expressions, several times faster than Peggy's steps of one character.
  // `take` moves to a token's last character, and a `.` after it shows Peggy that the rule consumes input.
  function take(pattern) {
    pattern.lastIndex = peg$currPos;
    if (!pattern.test(input)) return false;
    peg$currPos = pattern.lastIndex - 1;
    return true;
  }

  // The name that the current rule has matched. After backtracking, it isn't counted again.
  let lastName = -1;
  function word(name) {
    if (offset() > lastName) options.onName((lastName = offset()));
    return { text: name, at: offset() };
  }

  // Moves past any matches of `pattern`, which are spaces or comments.
  function skip(pattern) {
    while (input[peg$currPos] === " " || (mayBeSpace(input.charCodeAt(peg$currPos)) && take(pattern))) peg$currPos++;
    if (input[peg$currPos] === "/" && input[peg$currPos + 1] === "*") {
      error("this comment is never closed", { start: { offset: peg$currPos } });
    }
    return true;
  }
}

Number "a number"
  = &{ return take(NUMBER); } . { return Number(text()); }

Count "a whole number"
  = &{ return take(COUNT); } . { return Number(text()); }

Quoted
  = &{ return take(QUOTED); } . { return text().slice(1, -1); }

WordEnd
  = !&{ return take(/[\p{L}\p{M}\p{N}_]/uy); }

_
  = &{ return skip(SPACE); }
