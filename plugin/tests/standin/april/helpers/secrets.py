from types import SimpleNamespace
from typing import Any

values: dict[str, str] = {}


def _mask(text: str) -> str:
    for name, value in values.items():
        text = text.replace(value, f"§§secret({name})")
    return text


def get_secrets_manager(context: Any = None) -> Any:
    return SimpleNamespace(load_secrets=lambda: values, mask_values=_mask)
