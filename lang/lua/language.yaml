name: lua
title: Lua
extensions: {.lua: lua}
root_markers: [.luarc.json]
servers:
  - name: lua
    title: LuaLS
    command: [lua-language-server]
    find: {install: "install lua-language-server"}
    runs_project: plugins that .luarc.json names
