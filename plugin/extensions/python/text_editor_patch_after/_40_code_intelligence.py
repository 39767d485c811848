from usr.plugins.code_intelligence.plugin.shim import extension, feedback


class FilePatched(extension.AsyncHook):
    handler = feedback.file_written
