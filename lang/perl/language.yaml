name: perl
title: Perl
extensions: {.pl: perl, .pm: perl}
comments: {line: ["#"]}
root_markers: [cpanfile, Makefile.PL]
build_output:
  - {files: [Makefile.PL, Build.PL], folders: [blib]}
servers:
  - name: perl
    title: Perl Navigator
    command: [perlnavigator, --stdio]
    find: {install: "run `npm install -g perlnavigator-server`"}
    runs_project: BEGIN blocks
