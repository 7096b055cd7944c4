// Rules that the grammars share. Lines end in \n by the time that a text gets here.

Number "a number"
  = [+-]? ([0-9]+ ("." [0-9]*)? / "." [0-9]+) ([eE] [+-]? [0-9]+)? !([0-9.+-]) { return Number(text()); }

Count "a whole number"
  = [0-9]+ { return Number(text()); }

Quoted
  = '"' @$[^"\n]+ '"'

// Anything beyond ASCII that isn't a space counts as a letter.
Letter
  = [A-Za-z_\u00a1-\u1fff\u2070-\u2fff\u3001-\ufefe]

WordEnd
  = !(Letter / [0-9])

Blank
  = [ \t\f\u00a0]

Comment
  = "//" [^\n]*
  / "/*" ([^*]+ / "*" !"/")* ("*/" / !. { error("this comment is never closed"); })

_ "space"
  = [ \n\t\f\u00a0]* (Comment [ \n\t\f\u00a0]*)*
