// The Bayesian network interchange format. The result's type is in ../bif.ts.

{{
  const NAME = /(?:[^\s,;|(){}"/]+|\/(?![/*])){1,100}/y;
}}

File
  = _ blocks:(@(Network / Variable / Probability) _)* { return blocks.filter(Boolean); }

Network
  = "network"i WordEnd _ (Name _)* "{" _ Properties "}" { return null; }

Variable
  = "variable"i WordEnd _ name:Name _ "{" _ Properties
    "type"i _ "discrete"i _ "[" _ count:Count _ "]" _ "{" _ values:Names "}" _ ";" _ Properties "}"
    { return { type: "variable", name, count, values }; }

Probability
  = "probability"i _ "(" _ child:Name _ ([|,] _)? parents:Names? ")" _ "{" _ Properties rows:(@Row _ Properties)* "}"
    { return { type: "probability", child, parents: parents ?? [], rows }; }

Row
  // A copy has no spare capacity, and a large network has a great many short lists.
  = key:RowKey _ numbers:(@Number Separator)+ ";" { return { key, numbers: numbers.slice(), at: offset() }; }

RowKey
  = "(" _ @Names ")"
  / "table"i { return "table"; }
  / "default"i { return "default"; }

Properties
  = ("property"i (Quoted / &{ return take(/[^;"]+|"/y); } .)* ";" _)*

Names
  = names:(@Name Separator)+ { return names.slice(); }

Separator
  = &{ return skip(SPACE) && (input[peg$currPos] !== "," || (peg$currPos++, skip(SPACE))); }

Name "a name"
  = name:(Quoted / $(&{ return take(NAME); } .)) { return word(name); }
