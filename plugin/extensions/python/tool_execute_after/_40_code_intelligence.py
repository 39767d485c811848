from usr.plugins.code_intelligence.plugin.shim import extension, feedback


class ToolFinished(extension.AsyncHook):
    handler = feedback.tool_finished
