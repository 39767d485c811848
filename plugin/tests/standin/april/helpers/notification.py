from types import SimpleNamespace
from typing import Any

sent: list[dict[str, Any]] = []

NotificationType = SimpleNamespace(INFO="info", ERROR="error")
NotificationPriority = SimpleNamespace(NORMAL=10, HIGH=20)
NotificationManager = SimpleNamespace(send_notification=lambda **item: sent.append(item))
