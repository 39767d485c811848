from usr.plugins.code_intelligence.plugin.shim import tool


class DebugEvaluate(tool.SidecarTool):
    tool_name = "debug_evaluate"
