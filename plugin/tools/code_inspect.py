from usr.plugins.code_intelligence.plugin.shim import tool


class CodeInspect(tool.SidecarTool):
    tool_name = "code_inspect"
