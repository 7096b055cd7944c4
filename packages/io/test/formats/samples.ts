/** One file of each format that uses most of its syntax. */
export const SAMPLES = {
  bif: `// A garden.
network "Wet grass" { property note = "made up; for tests" ; }
variable rain { type discrete [ 2 ] { yes, no }; property position = (1, 2) ; }
variable age { type discrete [ 3 ] { <5, 5-7.5, >=7.5 }; }
variable wet { type discrete [ 2 ] { TRUE, Dry/Damp }; }
probability ( rain ) { table 2e-1 0.8; }
probability ( age | rain ) {
  (no) 0.5, 0.25, 0.25; /* out of order */
  (yes) 0.3333333, 0.3333333, 0.3333333;
}
probability ( wet | rain, age ) {
  default 0.5, 0.5;
  (no, <5) 0.1, 0.9;
  (yes, >=7.5) 0.7, 0.3;
}
`,
  uai: `MARKOV # three variables
3
2 3 2
2
2 1 0
2 0 2

6
1 2 3 4 5 6e0
4
0.5 0 1 2
`,
  mln: `person = {Ann, "Bo B"}
day = {1,...,2}
smokes(person)
friends(person, person)
rains(day)
crisis
// Rules
1.5 friends(x,y) ^ smokes(x) => smokes(y)
-2e-1 (crisis <=> rains(d)) v !smokes(Ann)
friends(x,y) => x != y.
`,
  blog: `type P; /* people */
guaranteed P boss, e[2];
random Boolean Busy(P);
random Boolean Asks(P, P);
random Boolean Deadline;
parfactor P X, P Y : X != Y & Y != boss. MultiArrayPotential[[1, 2, 3, 4]](Busy(X), Asks(X,Y));
factor MultiArrayPotential[[5, 6, 7, 8e0]]
  (Deadline, Busy(boss));
obs Busy(e1) = false;
query Deadline;
`,
} as const;
