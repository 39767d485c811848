from usr.plugins.code_intelligence.plugin.shim import extension, saves


class UserChangedFiles(extension.AsyncHook):
    handler = saves.user_changed_files
