packages:
  - packages/*
  - apps/*
  - tooling/*
verifyDepsBeforeRun: install
engineStrict: true
# No dependency needs an install script, and the root's `prepare` serves only npm installing from a git URL.
ignoreScripts: true
