// Markov logic as Alchemy and Forclift write it. The result's type is in ../mln.ts.

{{
  const MAX_NESTING = 100;
  const NAME = /[\p{L}\p{N}_][\p{L}\p{M}\p{N}_'-]{0,999}/uy;
  const GAP = /[^\S\n]+|\/\/[^\n]*|\/\*.*?\*\//sy;
  const joined = (type, parts) => (parts.length === 1 ? parts[0] : { type, parts });
}}

{
  let depth = 0;
}

File
  = _ @(@Statement LineEnd _)*

LineEnd "the end of the line"
  = Gap ("\n" / !.)

Statement
  = name:Name Gap "=" _ "{" _ members:Member|1.., _ "," _| _ "}" { return { type: "domain", name, members }; }
  / weight:Number Gap formula:Formula { return { type: "soft", weight, formula, at: offset() }; }
  / formula:Formula period:(Gap ".")? { return { type: period ? "hard" : "bare", formula, at: offset() }; }

Member
  = first:Count _ "," _ "..." _ "," _ last:Count { return { text: "", first, last, at: offset() }; }
  / Argument

Formula
  = parts:Implication|1.., Gap "<=>" Gap| { return joined("iff", parts); }

Implication
  = parts:Disjunction|1.., Gap "=>" Gap| {
      if (parts.length > 2) error("a => b => c can be read in two ways; add parentheses");
      return parts.length === 1 ? parts[0] : { type: "or", parts: [{ type: "not", part: parts[0] }, parts[1]] };
    }

Disjunction
  = parts:Conjunction|1.., Gap "v" WordEnd Gap| { return joined("or", parts); }

Conjunction
  = parts:Literal|1.., Gap "^" Gap| { return joined("and", parts); }

Literal
  = signs:("!" Gap)* part:(Group / Quantifier / Comparison / Atom)
    { return signs.length % 2 === 1 ? { type: "not", part } : part; }

Group
  = Open Gap formula:Formula Gap ")" { depth--; return formula; }

Open
  = "(" { if (++depth > MAX_NESTING) error(`parentheses nest more than ${MAX_NESTING} deep`); }

Quantifier "a name"
  = word:$("exists"i / "exist"i / "forall"i) WordEnd Gap Name
    { error(`the quantifier "${word}" is not supported; every logical variable ranges over its whole formula`); }

Comparison
  = left:Argument Gap operator:("!=" / @"=" !">") Gap right:Argument {
      const part = { type: "equal", left, right };
      return operator === "=" ? part : { type: "not", part };
    }

Atom
  = name:Name args:(Gap "(" Gap @Argument|.., Gap "," Gap| Gap ")")? { return { type: "atom", name, args: args ?? [] }; }

Argument "a name"
  = name:Quoted { return { ...word(name), quoted: true }; }
  / &{ return take(NAME); } . { return word(text()); }

Name "a name"
  = ![0-9"] @Argument

// Space within a line.
Gap
  = &{ return skip(GAP); }
