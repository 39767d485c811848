from usr.plugins.code_intelligence.plugin.shim import extension, release


class ChatRemoved(extension.SyncHook):
    handler = release.chat_removed
