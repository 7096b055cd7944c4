// The Bayesian network interchange format. The result's type is in ../bif.ts.

{{
  const NAME = /(?:[^\s,;|(){}"/]+|\/(?![/*])){1,100}/y;
  const PROPERTY = /property/iy;
  // A quoted text may hold a semicolon.
  const PROPERTY_PART = /(?:[^;"]+|"[^"\n]+"|"){1,100}/y;
}}

{
  // Rows repeat the same few values, which would otherwise be most of the tree.
  const keyTexts = new Map();

  // Peggy's own repetition would keep a result for each part of each property.
  function skipProperties() {
    for (let start = peg$currPos; (input[start] === "p" || input[start] === "P") && take(PROPERTY); start = peg$currPos) {
      do peg$currPos++;
      while (take(PROPERTY_PART));
      if (input[peg$currPos++] !== ";") error("this property has no semicolon at its end", { start: { offset: start } });
      skip(SPACE);
    }
    return true;
  }
}

File
  = _ blocks:(@(Network / Variable / Probability) _)* { return blocks.filter(Boolean); }

Network
  = "network"i WordEnd _ (Name _)* "{" _ Properties "}" { return null; }

Variable
  = "variable"i WordEnd _ name:Name _ "{" _ Properties
    "type"i _ "discrete"i _ "[" _ count:Count _ "]" _ "{" _ values:Names "}" _ ";" _ Properties "}"
    {
      options.reserve("variables", 1, name.at);
      options.reserve("values", values.length, name.at);
      return { type: "variable", name, count, values };
    }

Probability
  = "probability"i _ "(" _ child:Name _ ([|,] _)? parents:Names? ")" _ "{" _ Properties rows:(@Row _ Properties)* "}"
    { return { type: "probability", child, parents: parents ?? [], rows }; }

Row
  = key:RowKey _ numbers:(@Number Separator)+ ";"
    {
      options.reserve("rows", 1, offset());
      // A copy has no spare capacity, and a large network has a great many short lists.
      return { key, numbers: numbers.length < 1000 ? numbers.slice() : numbers, at: offset() };
    }

RowKey
  = "(" _ names:Names ")" { return names.map(({ text }) => keyTexts.getOrInsert(text, text)); }
  / "table"i { return "table"; }
  / "default"i { return "default"; }

Properties
  = &{ return skipProperties(); }

Names
  = names:(@Name Separator)+ { return names.slice(); }

Separator
  = &{ return skip(SPACE) && (input[peg$currPos] !== "," || (peg$currPos++, skip(SPACE))); }

Name "a name"
  = name:(Quoted / $(&{ return take(NAME); } .)) { return word(name); }
