"""Every request and reply, as a TypedDict with the keys that it has on the wire."""

from .generated.models import *  # noqa: F403
