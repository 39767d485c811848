# The entry for Agent Zero's community catalogue. It goes to plugins/code_intelligence/index.yaml
# in agent0ai/a0-plugins, with webui/thumbnail.png beside it.
title: Code Intelligence
description: >-
  Gives agents what an IDE gives people. After each edit the agent is told which errors it caused, and
  new errors send it back to work before it answers. It can find definitions and references, search code,
  preview, apply and undo renames, and debug a program at a breakpoint. Nothing runs until you allow it
  for a project.
# Required: this repository's public address. Fill it in before submitting.
github: ""
tags:
  - tools
  - development
