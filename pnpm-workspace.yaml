packages:
  - packages/*
  - apps/*
  - tooling/*
verifyDepsBeforeRun: install
engineStrict: true
onlyBuiltDependencies:
  - esbuild
