from usr.plugins.code_intelligence.plugin.shim import tool


class CodeIntel(tool.SidecarTool):
    tool_name = "code_intel"
