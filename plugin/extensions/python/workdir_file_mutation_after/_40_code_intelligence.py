from usr.plugins.code_intelligence.plugin.shim import extension, feedback


class UserChangedFiles(extension.AsyncHook):
    handler = feedback.user_changed_files
