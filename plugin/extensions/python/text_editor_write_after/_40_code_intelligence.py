from usr.plugins.code_intelligence.plugin.shim import extension, feedback


class FileWritten(extension.AsyncHook):
    handler = feedback.file_written
