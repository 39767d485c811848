from usr.plugins.code_intelligence.plugin.shim import extension, turns


class ToolFinished(extension.AsyncHook):
    handler = turns.tool_finished
