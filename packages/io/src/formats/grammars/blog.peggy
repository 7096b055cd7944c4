// The parfactor dialect of BLOG, as GC-FOVE and LJT read it. The result's type is in ../blog.ts.

{{
  const NAME = /[\p{L}_][\p{L}\p{M}\p{N}_]{0,999}/uy;
}}

File
  = _ statements:(@Statement _ ";" _)* { return statements.filter(Boolean); }

Statement
  = "type" WordEnd _ name:Name { return { type: "type", name }; }
  / "guaranteed" WordEnd _ domain:Name _ members:Member|1.., Comma| { return { type: "members", domain, members }; }
  / "random" WordEnd _ "Boolean" WordEnd _ atom:Atom { return { type: "random", atom }; }
  / "parfactor" WordEnd _ variables:LogicalVariable|.., Comma| _ constraints:(":" _ @Constraint|1.., _ "&" _| _)? "." _
    potential:Potential { return { type: "factor", variables, constraints: constraints ?? [], ...potential }; }
  / "factor" WordEnd _ potential:Potential { return { type: "factor", variables: [], constraints: [], ...potential }; }
  / "obs" WordEnd _ atom:Atom _ "=" _ value:("true"i { return true; } / "false"i { return false; })
    { return { type: "obs", atom, value }; }
  / "query" WordEnd _ Atom|1.., Comma| { return null; }

Member
  = name:Name _ "[" _ last:Count _ "]" { return { ...name, first: 1, last }; }
  / Name

LogicalVariable
  = domain:Name _ name:Name { return { domain, name }; }

Constraint
  = left:Name _ operator:("!=" / "==" / "=") _ right:Name { return { left, right, equal: operator !== "!=" }; }

Potential
  = "MultiArrayPotential" _ "[" _ "[" _ numbers:Number|1.., Comma| _ "]" _ "]" _ "(" _ atoms:Atom|1.., Comma| _ ")"
    {
      options.reserve("factors", 1, offset());
      return { numbers, atoms, at: offset() };
    }

Atom
  = name:Name args:(_ "(" _ @Name|.., Comma| _ ")")? { return { name, args: args ?? [] }; }

Name "a name"
  = &{ return take(NAME); } . { return word(text()); }

Comma
  = _ "," _
