name: lua
title: Lua
extensions: {.lua: lua}
comments: {line: ["--"], block: ["--[[", "]]"]}
grammars:
  - {name: lua, queries: [lua/lua.scm]}
folder_modules: [init]
root_markers: &settings [.luarc.json, .luarc.jsonc]
servers:
  - name: lua
    title: LuaLS
    proven: [diagnostics, references, hover, symbols, rename]
    # With --preview, a pull has it check the file and push the result before it answers.
    command: [lua-language-server, --preview, "--logpath={temp}/log", "--metapath={temp}/meta"]
    find: {probe: [--version], min_major: 3, install: "install it (`brew install lua-language-server`, or from conda-forge)"}
    # An addon's config.lua is run, and to apply one is to write to the project.
    runs_project_if: {.luarc.json: &addons 'userThirdParty|"Apply"|\\u', .luarc.jsonc: *addons}
    settings:
      Lua:
        workspace: {checkThirdParty: Disable, preloadFileSize: 2100}
        diagnostics:
          workspaceDelay: -1
          # Those of Neovim, LÖVE, OpenResty, Redis, LuaJIT, Lua 5.1 and busted.
          globals:
            [vim, love, ngx, redis, KEYS, ARGV, cjson, jit, bit, unpack, describe, it, pending, setup, teardown,
             before_each, after_each, lazy_setup, lazy_teardown, finally, insulate, expose, spy, stub, mock]
    asides:
      - {pattern: 'Supported in .*, current is', unless: *settings, note: "it uses syntax of another Lua than 5.4; set runtime.version in .luarc.json"}
      - {code: '^(deprecated|lowercase-global|duplicate-set-field|inject-field|need-check-nil)$', unless: *settings}
    quirks:
      verdict: last_push
      verdict_after: textDocument/diagnostic
      canary: ")"
      ready: at_once
      searches_open_files: true
      reads_late: true
      asks_for_settings: true
