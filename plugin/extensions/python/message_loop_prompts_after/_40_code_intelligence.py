from usr.plugins.code_intelligence.plugin.shim import extension, feedback


class PromptBuilt(extension.AsyncHook):
    handler = feedback.prompt_built
