from usr.plugins.code_intelligence.plugin.shim import extension, release


class ChatReset(extension.SyncHook):
    handler = release.chat_reset
