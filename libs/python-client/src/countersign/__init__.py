"""A client for Countersign, the payment and consent ledger for AI agents."""

from . import models
from ._client import AsyncClient, Client
from ._conversation import Conversation
from ._reply import Reply
from ._request import Options, Page
from .errors import (
    ApiConnectionError,
    ApiError,
    AuthenticationError,
    ConflictError,
    ConversationError,
    CountersignError,
    InvalidRequestError,
    NotFoundError,
    PermissionDeniedError,
    RateLimitError,
    ServerError,
    WaitTimeoutError,
    WebhookVerificationError,
)
from .webhooks import verify_webhook

__all__ = [
    "ApiConnectionError",
    "ApiError",
    "AsyncClient",
    "AuthenticationError",
    "Client",
    "ConflictError",
    "Conversation",
    "ConversationError",
    "CountersignError",
    "InvalidRequestError",
    "NotFoundError",
    "Options",
    "Page",
    "PermissionDeniedError",
    "RateLimitError",
    "Reply",
    "ServerError",
    "WaitTimeoutError",
    "WebhookVerificationError",
    "models",
    "verify_webhook",
]
