from usr.plugins.code_intelligence.plugin.shim import tool


class CodeApply(tool.SidecarTool):
    tool_name = "code_apply"
