"""Translates between Agent Zero and the sidecar, and decides nothing about code.

Every call passes the host's checks in `host.admit` first. Only `host` imports the host's
modules. Nothing here blocks the chats' event loop, and no hook lets an exception reach the host.
"""
