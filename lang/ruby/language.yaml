name: ruby
title: Ruby
extensions: {.rb: ruby, .rake: ruby}
comments: {line: ["# "], block: ["=begin", "=end"]}
grammars:
  - {name: ruby, queries: [ruby/ruby.scm]}
root_markers: [Gemfile]
servers:
  - name: ruby
    title: Ruby LSP
    command: [ruby-lsp]
    find: {install: "run `gem install ruby-lsp`"}
    runs_project: the Gemfile, and writes a .ruby-lsp folder
