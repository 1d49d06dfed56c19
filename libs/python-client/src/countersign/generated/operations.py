# Generated from the OpenAPI document by `npm run generate`. Do not edit.
import typing as t

from .._binding import listing, operation
from .._request import Call, Options, Page, or_random
from . import models as m

class Operations:
    @operation
    def answer_sandbox_challenge(self, token: str, *, answer: t.Literal["pass", "fail"] | None = None, **options: t.Unpack[Options]) -> Call[str]:
        "Show or answer the sandbox's stand-in for 3-D Secure."; return Call("GET", "/v1/sandbox/challenges/{token}", options, path={"token": token}, query={"answer": answer})
    @operation
    def append_utterance(self, id: str, body: m.NewUtterance, *, idempotency_key: str | None = None, **options: t.Unpack[Options]) -> Call[m.Task]:
        "Append the user's words to a task."; return Call("POST", "/v1/tasks/{id}/utterances", options, path={"id": id}, body=body, key=or_random(idempotency_key), takes_key=True)
    @operation
    def approve_consent_request(self, id: str, body: m.ConsentApproval, **options: t.Unpack[Options]) -> Call[m.Grant]:
        "Approve a request, or part of it."; return Call("POST", "/v1/consent-requests/{id}/approve", options, path={"id": id}, body=body)
    @operation
    def approve_refund(self, id: str, **options: t.Unpack[Options]) -> Call[m.Refund]:
        "Approve a refund that waits."; return Call("POST", "/v1/refunds/{id}/approve", options, path={"id": id})
    @operation
    def approve_unsealing(self, id: str, **options: t.Unpack[Options]) -> Call[m.Unsealing]:
        "Approve another principal's request to unseal."; return Call("POST", "/v1/audit/unsealings/{id}/approve", options, path={"id": id})
    @operation
    def attach_payment_method(self, id: str, body: m.PaymentMethod, **options: t.Unpack[Options]) -> Call[None]:
        "Attach the user's way of paying."; return Call("PUT", "/v1/users/{id}/payment-method", options, path={"id": id}, body=body)
    @operation
    def backtest_policy(self, kind: str, body: m.BacktestRequest | None = None, **options: t.Unpack[Options]) -> Call[m.Backtest]:
        "List the past decisions that a draft would change."; return Call("POST", "/v1/policy/{kind}/backtest", options, path={"kind": kind}, body=body)
    @operation
    def begin_passkey(self, **options: t.Unpack[Options]) -> Call[m.PasskeyOptions]:
        "Get the options for creating a passkey."; return Call("POST", "/v1/me/factors/passkey-setup", options)
    @operation
    def begin_totp(self, **options: t.Unpack[Options]) -> Call[m.AuthenticatorSetup]:
        "Get a secret for an authenticator app."; return Call("POST", "/v1/me/factors/totp-setup", options)
    @operation
    def cancel_factor_reset(self, body: m.WithFactor | None = None, **options: t.Unpack[Options]) -> Call[None]:
        "Cancel a reset, with one of the factors that it would end."; return Call("POST", "/v1/me/factor-reset/cancel", options, body=body)
    @operation
    def cancel_payment(self, id: str, **options: t.Unpack[Options]) -> Call[m.Payment]:
        "Cancel a payment that waits for the user or for the checkout."; return Call("POST", "/v1/payments/{id}/cancel", options, path={"id": id})
    @operation
    def cancel_refund(self, id: str, **options: t.Unpack[Options]) -> Call[m.Refund]:
        "Stop retrying a refund that its provider has not accepted."; return Call("POST", "/v1/refunds/{id}/cancel", options, path={"id": id})
    @operation
    def challenge_passkey(self, body: m.PasskeySubject, **options: t.Unpack[Options]) -> Call[m.PasskeyOptions]:
        "Get a challenge for a passkey, bound to what is on the screen."; return Call("POST", "/v1/me/passkey-challenges", options, body=body)
    @operation
    def challenge_sign_in(self, **options: t.Unpack[Options]) -> Call[m.PasskeyOptions]:
        "Get a challenge for signing in with a passkey."; return Call("POST", "/v1/sign-in/passkey-challenges", options)
    @operation
    def change_access_policy(self, body: m.AccessRulesChange | None = None, **options: t.Unpack[Options]) -> Call[m.AccessRules]:
        "Add, replace or remove single nodes and purposes."; return Call("PATCH", "/v1/policy/access", options, body=body)
    @operation
    def change_webhook(self, id: str, body: m.WebhookChanges | None = None, **options: t.Unpack[Options]) -> Call[m.Webhook]:
        "Change a webhook's URL, name or kinds."; return Call("PATCH", "/v1/webhooks/{id}", options, path={"id": id}, body=body)
    @operation
    def check_access(self, body: m.SingleCheck, **options: t.Unpack[Options]) -> Call[m.CheckOutcome]:
        "Ask whether a task may use a node."; return Call("POST", "/v1/access/check", options, body=body)
    @operation
    def check_accesses(self, body: m.BatchOfChecks, **options: t.Unpack[Options]) -> Call[m.CheckOutcomes]:
        "Ask about several nodes at once."; return Call("POST", "/v1/access/checks", options, body=body)
    @operation
    def check_alive(self, **options: t.Unpack[Options]) -> Call[m.Probe]:
        "Check that the process is alive."; return Call("GET", "/healthz", options)
    @operation
    def check_ready(self, **options: t.Unpack[Options]) -> Call[m.Probe]:
        "Check that the instance can take commands."; return Call("GET", "/readyz", options)
    @operation
    def choose_merchant(self, id: str, body: m.MerchantChange, **options: t.Unpack[Options]) -> Call[None]:
        "Add or block a merchant for myself."; return Call("PUT", "/v1/me/merchants/{id}", options, path={"id": id}, body=body)
    @operation
    def close_period(self, period: str, **options: t.Unpack[Options]) -> Call[m.PeriodReport]:
        "Close a day or a month."; return Call("POST", "/v1/journal/periods/{period}/close", options, path={"period": period})
    @operation
    def close_sessions(self, id: str, **options: t.Unpack[Options]) -> Call[None]:
        "End all of a user's sessions."; return Call("DELETE", "/v1/users/{id}/sessions", options, path={"id": id})
    @operation
    def close_staff_sessions(self, id: str, **options: t.Unpack[Options]) -> Call[None]:
        "End all of a staff member's sessions."; return Call("DELETE", "/v1/console/members/{id}/sessions", options, path={"id": id})
    @operation
    def confirm_payment(self, id: str, body: m.PaymentConfirmation, **options: t.Unpack[Options]) -> Call[m.Payment]:
        "Confirm a payment."; return Call("POST", "/v1/payments/{id}/confirm", options, path={"id": id}, body=body)
    @operation
    def create_webhook(self, body: m.NewWebhook, **options: t.Unpack[Options]) -> Call[m.WebhookWithSecret]:
        "Send notices to a URL from now on."; return Call("POST", "/v1/webhooks", options, body=body)
    @operation
    def declare_given_values(self, id: str, body: m.GivenValues, **options: t.Unpack[Options]) -> Call[None]:
        "Name restricted values that the task got other than by a read."; return Call("POST", "/v1/tasks/{id}/given-values", options, path={"id": id}, body=body)
    @operation
    def decline_consent_request(self, id: str, **options: t.Unpack[Options]) -> Call[m.ConsentRequest]:
        "Decline a request."; return Call("POST", "/v1/consent-requests/{id}/decline", options, path={"id": id})
    @operation
    def decline_payment(self, id: str, **options: t.Unpack[Options]) -> Call[m.Payment]:
        "Decline a payment."; return Call("POST", "/v1/payments/{id}/decline", options, path={"id": id})
    @operation
    def decline_refund(self, id: str, **options: t.Unpack[Options]) -> Call[m.Refund]:
        "Decline a refund that waits."; return Call("POST", "/v1/refunds/{id}/decline", options, path={"id": id})
    @operation
    def detach_payment_method(self, id: str, **options: t.Unpack[Options]) -> Call[None]:
        "Leave the user with no way of paying."; return Call("DELETE", "/v1/users/{id}/payment-method", options, path={"id": id})
    @operation
    def diff_policy(self, kind: str, body: m.PolicyDraft, **options: t.Unpack[Options]) -> Call[m.PolicyReview]:
        "Validate a draft, and compare it with the version in force."; return Call("POST", "/v1/policy/{kind}/diff", options, path={"kind": kind}, body=body)
    @operation
    def disable_agent(self, id: str, **options: t.Unpack[Options]) -> Call[m.Agent]:
        "Throw an agent's kill switch."; return Call("POST", "/v1/agents/{id}/disable", options, path={"id": id})
    @operation
    def disable_webhook(self, id: str, **options: t.Unpack[Options]) -> Call[m.Webhook]:
        "Hold back what a webhook would be sent."; return Call("POST", "/v1/webhooks/{id}/disable", options, path={"id": id})
    @operation
    def dry_run_payment(self, body: m.NewPayment, **options: t.Unpack[Options]) -> Call[m.DryRunResult]:
        "See what would happen to a payment, moving and recording nothing."; return Call("POST", "/v1/payments/dry-run", options, body=body)
    @operation
    def enable_agent(self, id: str, **options: t.Unpack[Options]) -> Call[m.Agent]:
        "Switch an agent back on."; return Call("POST", "/v1/agents/{id}/enable", options, path={"id": id})
    @operation
    def enable_webhook(self, id: str, **options: t.Unpack[Options]) -> Call[m.Webhook]:
        "Send again, starting with what was held back."; return Call("POST", "/v1/webhooks/{id}/enable", options, path={"id": id})
    @operation
    def end_task(self, id: str, **options: t.Unpack[Options]) -> Call[m.Task]:
        "End a task, with its sub-tasks, its tokens and all that was granted to it."; return Call("POST", "/v1/tasks/{id}/end", options, path={"id": id})
    @operation
    def end_unsealing(self, id: str, **options: t.Unpack[Options]) -> Call[m.Unsealing]:
        "Decline a request to unseal, or revoke its approval."; return Call("POST", "/v1/audit/unsealings/{id}/end", options, path={"id": id})
    @operation
    def enrol_factor(self, body: m.FactorEnrolment, **options: t.Unpack[Options]) -> Call[m.EnrolledFactor]:
        "Enrol a factor."; return Call("POST", "/v1/me/factors", options, body=body)
    @operation
    def exchange_token(self, body: m.TokenExchange, **options: t.Unpack[Options]) -> Call[m.ExchangedToken]:
        "Exchange a task token for one that a downstream service accepts (RFC 8693)."; return Call("POST", "/v1/oauth/token", options, body=body)
    @operation
    def explain_access(self, body: m.ExplainRequest, **options: t.Unpack[Options]) -> Call[m.Explanation]:
        "Show the path and the rule that decide an access."; return Call("POST", "/v1/access/explain", options, body=body)
    @operation
    def explain_payment(self, id: str, **options: t.Unpack[Options]) -> Call[m.ExplainedPayment]:
        "Explain why a payment was, or was not, paid."; return Call("GET", "/v1/audit/payments/{id}/explanation", options, path={"id": id})
    @operation
    def export_audit_events(self, *, cursor: str | None = None, limit: int | None = None, **options: t.Unpack[Options]) -> Call[m.FhirBundle]:
        "Export accesses to my data as FHIR R4 AuditEvent."; return Call("GET", "/v1/me/fhir/AuditEvent", options, query={"cursor": cursor, "limit": limit})
    @operation
    def export_consents(self, *, cursor: str | None = None, limit: int | None = None, **options: t.Unpack[Options]) -> Call[m.FhirBundle]:
        "Export my grants as FHIR R4 Consent."; return Call("GET", "/v1/me/fhir/Consent", options, query={"cursor": cursor, "limit": limit})
    @operation
    def export_journal(self, *, book: t.Literal["live", "sandbox"] | None = None, from_date: str | None = None, to_date: str | None = None, format: t.Literal["csv", "hledger"] | None = None, **options: t.Unpack[Options]) -> Call[str]:
        "Export the journal as CSV or for hledger."; return Call("GET", "/v1/journal/export", options, query={"book": book, "fromDate": from_date, "toDate": to_date, "format": format})
    @operation
    def export_own_data(self, body: m.WithFactor | None = None, **options: t.Unpack[Options]) -> Call[dict[str, t.Any]]:
        "Download everything that is held about me."; return Call("POST", "/v1/me/export", options, body=body)
    @operation
    def export_user_data(self, id: str, **options: t.Unpack[Options]) -> Call[dict[str, t.Any]]:
        "Download everything that is held about a user."; return Call("POST", "/v1/users/{id}/export", options, path={"id": id})
    @operation
    def fetch_statement(self, body: m.BillRequest, **options: t.Unpack[Options]) -> Call[m.Statement]:
        "Fetch a day's bill from Alipay or the sandbox, and import it."; return Call("POST", "/v1/statements/fetch", options, body=body)
    @operation
    def filter_documents(self, body: m.RetrievedDocuments, **options: t.Unpack[Options]) -> Call[m.FilteredDocuments]:
        "Keep only the retrieved documents that a task may see."; return Call("POST", "/v1/access/filter", options, body=body)
    @operation
    def follow_feed(self, *, cursor: str | None = None, limit: int | None = None, kind: list[t.Literal["confirmation_needed", "action_needed", "authorization_ready", "payment_made", "payment_failed", "payment_rejected", "payment_declined", "payment_expired", "payment_cancelled", "refund_approval_needed", "refund_requested", "refund_made", "refund_failed", "refund_declined", "dispute_opened", "dispute_closed", "alert", "mandate_proposed", "mandate_granted", "mandate_declined", "mandate_revoked", "consent_needed", "review_needed", "consent_granted", "consent_declined", "grant_revoked", "user_erased", "factor_reset_requested", "factor_reset_cancelled", "break_raised", "break_cleared", "break_resolved"]] | None = None, user_id: str | None = None, start: t.Literal["beginning", "now"] | None = None, wait_seconds: int | None = None, **options: t.Unpack[Options]) -> Call[m.FeedItems]:
        "Follow what happens, oldest first."; return Call("GET", "/v1/feed", options, query={"cursor": cursor, "limit": limit, "kind": kind, "userId": user_id, "start": start, "waitSeconds": wait_seconds})
    @operation
    def freeze(self, **options: t.Unpack[Options]) -> Call[None]:
        "Stop everything that agents do for me."; return Call("POST", "/v1/me/freeze", options)
    @operation
    def get_access_policy(self, **options: t.Unpack[Options]) -> Call[m.AccessRules]:
        "Get the permission tree and the purposes."; return Call("GET", "/v1/policy/access", options)
    @operation
    def get_audit_key(self, **options: t.Unpack[Options]) -> Call[m.AuditKey]:
        "Get the public key of checkpoints and receipts."; return Call("GET", "/v1/audit/key", options)
    @operation
    def get_authorization(self, id: str, **options: t.Unpack[Options]) -> Call[m.Authorization]:
        "Get the signed authorization for your own checkout."; return Call("GET", "/v1/payments/{id}/authorization", options, path={"id": id})
    @operation
    def get_balances(self, *, book: t.Literal["live", "sandbox"] | None = None, from_date: str | None = None, to_date: str | None = None, **options: t.Unpack[Options]) -> Call[m.TrialBalance]:
        "Get every account's balance."; return Call("GET", "/v1/journal/balances", options, query={"book": book, "fromDate": from_date, "toDate": to_date})
    @operation
    def get_break(self, id: str, **options: t.Unpack[Options]) -> Call[m.Break]:
        "Get a break."; return Call("GET", "/v1/breaks/{id}", options, path={"id": id})
    @operation
    def get_calendar(self, **options: t.Unpack[Options]) -> Call[m.BooksCalendar]:
        "Get the books' time zone and first open day."; return Call("GET", "/v1/journal/calendar", options)
    @operation
    def get_chart(self, **options: t.Unpack[Options]) -> Call[m.ChartOfAccounts]:
        "Get the chart of accounts."; return Call("GET", "/v1/journal/chart", options)
    @operation
    def get_consent_request(self, id: str, **options: t.Unpack[Options]) -> Call[m.ConsentRequest]:
        "Get a request for consent."; return Call("GET", "/v1/consent-requests/{id}", options, path={"id": id})
    @operation
    def get_consent_request_receipt(self, id: str, *, since: int | None = None, **options: t.Unpack[Options]) -> Call[m.SignedReceipt]:
        "Get a receipt for a consent request."; return Call("GET", "/v1/consent-requests/{id}/receipt", options, path={"id": id}, query={"since": since})
    @operation
    def get_erasure(self, id: str, **options: t.Unpack[Options]) -> Call[m.Erasure]:
        "See how far a user's erasure has got."; return Call("GET", "/v1/users/{id}/erasure", options, path={"id": id})
    @operation
    def get_factor_reset(self, **options: t.Unpack[Options]) -> Call[m.FactorReset]:
        "See whether my factors are being reset."; return Call("GET", "/v1/me/factor-reset", options)
    @operation
    def get_grant_receipt(self, id: str, *, since: int | None = None, **options: t.Unpack[Options]) -> Call[m.SignedReceipt]:
        "Get a receipt for a grant."; return Call("GET", "/v1/grants/{id}/receipt", options, path={"id": id}, query={"since": since})
    @operation
    def get_health(self, **options: t.Unpack[Options]) -> Call[m.ServiceHealth]:
        "Get the health of this instance."; return Call("GET", "/v1/health", options)
    @operation
    def get_label(self, *, id: str, **options: t.Unpack[Options]) -> Call[m.LabelledItem]:
        "Get an item's label."; return Call("GET", "/v1/labels", options, query={"id": id})
    @operation
    def get_latest_checkpoint(self, **options: t.Unpack[Options]) -> Call[m.LogCheckpoint]:
        "Get a checkpoint of the whole log."; return Call("GET", "/v1/audit/checkpoints/latest", options)
    @operation
    def get_limits(self, id: str, **options: t.Unpack[Options]) -> Call[m.UserLimits]:
        "Get a user's limits and what is left of them."; return Call("GET", "/v1/users/{id}/limits", options, path={"id": id})
    @operation
    def get_mandate(self, id: str, **options: t.Unpack[Options]) -> Call[m.Mandate]:
        "Get a mandate."; return Call("GET", "/v1/mandates/{id}", options, path={"id": id})
    @operation
    def get_mandate_receipt(self, id: str, *, since: int | None = None, **options: t.Unpack[Options]) -> Call[m.SignedReceipt]:
        "Get a receipt for a mandate."; return Call("GET", "/v1/mandates/{id}/receipt", options, path={"id": id}, query={"since": since})
    @operation
    def get_merchant(self, id: str, **options: t.Unpack[Options]) -> Call[m.Merchant]:
        "Get a merchant."; return Call("GET", "/v1/merchants/{id}", options, path={"id": id})
    @operation
    def get_own_erasure(self, **options: t.Unpack[Options]) -> Call[m.Erasure]:
        "See what my erasure is waiting for."; return Call("GET", "/v1/me/erasure", options)
    @operation
    def get_own_limits(self, **options: t.Unpack[Options]) -> Call[m.UserLimits]:
        "Get my limits and what is left of them."; return Call("GET", "/v1/me/limits", options)
    @operation
    def get_own_profile(self, **options: t.Unpack[Options]) -> Call[m.User]:
        "Get my profile."; return Call("GET", "/v1/me", options)
    @operation
    def get_own_task(self, **options: t.Unpack[Options]) -> Call[m.Task]:
        "Get the task that my token is for."; return Call("GET", "/v1/task", options)
    @operation
    def get_payment(self, id: str, **options: t.Unpack[Options]) -> Call[m.Payment]:
        "Get a payment."; return Call("GET", "/v1/payments/{id}", options, path={"id": id})
    @operation
    def get_payment_policy(self, **options: t.Unpack[Options]) -> Call[m.PaymentRules]:
        "Get the payment rules in force."; return Call("GET", "/v1/policy/payments", options)
    @operation
    def get_payment_receipt(self, id: str, *, since: int | None = None, **options: t.Unpack[Options]) -> Call[m.SignedReceipt]:
        "Get a receipt for a payment."; return Call("GET", "/v1/payments/{id}/receipt", options, path={"id": id}, query={"since": since})
    @operation
    def get_period(self, period: str, **options: t.Unpack[Options]) -> Call[m.PeriodReport]:
        "Get a closed period's report."; return Call("GET", "/v1/journal/periods/{period}", options, path={"period": period})
    @operation
    def get_policy_shadow(self, kind: str, *, from_: str | None = None, to: str | None = None, user_id: str | None = None, limit: int | None = None, **options: t.Unpack[Options]) -> Call[m.Backtest]:
        "List the decisions that the candidate would have changed since it was staged."; return Call("GET", "/v1/policy/{kind}/candidate/shadow", options, path={"kind": kind}, query={"from": from_, "to": to, "userId": user_id, "limit": limit})
    @operation
    def get_policy_status(self, kind: str, **options: t.Unpack[Options]) -> Call[m.PolicyOverview]:
        "Get the version in force and the candidate."; return Call("GET", "/v1/policy/{kind}/status", options, path={"kind": kind})
    @operation
    def get_policy_version(self, kind: str, version: str, **options: t.Unpack[Options]) -> Call[m.PolicyVersionDetail]:
        "Get a version, and what it changed."; return Call("GET", "/v1/policy/{kind}/versions/{version}", options, path={"kind": kind, "version": version})
    @operation
    def get_public_keys(self, **options: t.Unpack[Options]) -> Call[m.KeySet]:
        "Get the public keys of the tokens that this service signs."; return Call("GET", "/.well-known/jwks.json", options)
    @operation
    def get_rate_limit(self, id: str, **options: t.Unpack[Options]) -> Call[m.KeyRateLimit]:
        "Get an API key's rate limit."; return Call("GET", "/v1/keys/{id}/rate-limit", options, path={"id": id})
    @operation
    def get_reconciliation(self, id: str, **options: t.Unpack[Options]) -> Call[m.Reconciliation]:
        "Get a run, with its report."; return Call("GET", "/v1/reconciliations/{id}", options, path={"id": id})
    @operation
    def get_refund(self, id: str, **options: t.Unpack[Options]) -> Call[m.Refund]:
        "Get a refund."; return Call("GET", "/v1/refunds/{id}", options, path={"id": id})
    @operation
    def get_screening_policy(self, **options: t.Unpack[Options]) -> Call[m.ScreeningRules]:
        "Get the screening rules in force."; return Call("GET", "/v1/policy/screening", options)
    @operation
    def get_sign_in_methods(self, **options: t.Unpack[Options]) -> Call[m.SignInMethods]:
        "See the ways to sign in."; return Call("GET", "/v1/sign-in", options)
    @operation
    def get_staff_profile(self, **options: t.Unpack[Options]) -> Call[m.StaffProfile]:
        "See who I am."; return Call("GET", "/v1/console/session", options)
    @operation
    def get_statement(self, id: str, **options: t.Unpack[Options]) -> Call[m.Statement]:
        "Get an imported statement."; return Call("GET", "/v1/statements/{id}", options, path={"id": id})
    @operation
    def get_stream_state(self, id: str, *, at: str | None = None, revision: int | None = None, **options: t.Unpack[Options]) -> Call[m.PastUser]:
        "Get a user's state by the name of their stream."; return Call("GET", "/v1/audit/streams/{id}/state", options, path={"id": id}, query={"at": at, "revision": revision})
    @operation
    def get_task(self, id: str, **options: t.Unpack[Options]) -> Call[m.Task]:
        "Get a task."; return Call("GET", "/v1/tasks/{id}", options, path={"id": id})
    @operation
    def get_task_limits(self, **options: t.Unpack[Options]) -> Call[m.UserLimits]:
        "Get the limits of my task's user, and what is left."; return Call("GET", "/v1/task/limits", options)
    @operation
    def get_unsealing(self, id: str, **options: t.Unpack[Options]) -> Call[m.Unsealing]:
        "Get a request to unseal."; return Call("GET", "/v1/audit/unsealings/{id}", options, path={"id": id})
    @operation
    def get_user(self, id: str, **options: t.Unpack[Options]) -> Call[m.User]:
        "Get a user."; return Call("GET", "/v1/users/{id}", options, path={"id": id})
    @operation
    def get_user_state(self, id: str, *, at: str | None = None, revision: int | None = None, **options: t.Unpack[Options]) -> Call[m.PastUser]:
        "Get a user's state as of a moment or a revision."; return Call("GET", "/v1/audit/users/{id}/state", options, path={"id": id}, query={"at": at, "revision": revision})
    @operation
    def get_verification(self, **options: t.Unpack[Options]) -> Call[m.LogVerification]:
        "Get the result of the service's own check of its log."; return Call("GET", "/v1/audit/verification", options)
    @operation
    def get_webhook(self, id: str, **options: t.Unpack[Options]) -> Call[m.Webhook]:
        "Get a webhook."; return Call("GET", "/v1/webhooks/{id}", options, path={"id": id})
    @operation
    def grant_mandate(self, id: str, body: m.WithFactor | None = None, **options: t.Unpack[Options]) -> Call[m.Mandate]:
        "Grant a mandate, with a factor."; return Call("POST", "/v1/mandates/{id}/confirm", options, path={"id": id}, body=body)
    @operation
    def import_statement(self, body: bytes, *, provider: str | None = None, from_: str | None = None, to: str | None = None, mapping: str | None = None, time_zone: str | None = None, date_order: t.Literal["dmy", "mdy"] | None = None, decimal_mark: t.Literal[".", ","] | None = None, encoding: str | None = None, **options: t.Unpack[Options]) -> Call[m.Statement]:
        "Import a provider's statement."; return Call("POST", "/v1/statements", options, query={"provider": provider, "from": from_, "to": to, "mapping": mapping, "timeZone": time_zone, "dateOrder": date_order, "decimalMark": decimal_mark, "encoding": encoding}, body=body, media_type="application/octet-stream")
    @operation
    def introspect_token(self, body: m.TokenQuestion, **options: t.Unpack[Options]) -> Call[m.TokenStatus]:
        "Ask whether a task token is active (RFC 7662)."; return Call("POST", "/v1/oauth/introspect", options, body=body)
    @operation
    def issue_key(self, body: m.NewApiKey, **options: t.Unpack[Options]) -> Call[m.IssuedApiKey]:
        "Issue an API key."; return Call("POST", "/v1/keys", options, body=body)
    @operation
    def label_item(self, body: m.ItemText, **options: t.Unpack[Options]) -> Call[m.LabelledItem]:
        "Label a document as it comes in."; return Call("POST", "/v1/labels", options, body=body)
    @operation
    def link_source(self, id: str, name: str, body: m.SourceLink, **options: t.Unpack[Options]) -> Call[None]:
        "Link a user to their patient or their rows in a source."; return Call("PUT", "/v1/users/{id}/sources/{name}", options, path={"id": id, "name": name}, body=body)
    @listing
    def list_agents(self, *, cursor: str | None = None, limit: int | None = None, search: str | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Agent]]:
        "List agents."; return Call("GET", "/v1/agents", options, query={"cursor": cursor, "limit": limit, "search": search})
    @listing
    def list_breaks(self, *, cursor: str | None = None, limit: int | None = None, from_: str | None = None, to: str | None = None, status: t.Literal["open", "cleared", "resolved"] | None = None, kind: t.Literal["missing_at_provider", "missing_in_statement", "missing_in_ledger", "duplicate", "amount_differs", "currency_differs", "status_differs"] | None = None, provider: str | None = None, payment_id: str | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Break]]:
        "Search breaks by when the money moved, newest first."; return Call("GET", "/v1/breaks", options, query={"cursor": cursor, "limit": limit, "from": from_, "to": to, "status": status, "kind": kind, "provider": provider, "paymentId": payment_id})
    @listing
    def list_checkpoints(self, *, cursor: str | None = None, limit: int | None = None, **options: t.Unpack[Options]) -> Call[Page[m.LogCheckpoint]]:
        "List the signed checkpoints, newest first."; return Call("GET", "/v1/audit/checkpoints", options, query={"cursor": cursor, "limit": limit})
    @listing
    def list_consent_requests(self, *, cursor: str | None = None, limit: int | None = None, status: t.Literal["pending", "approved", "declined", "lapsed"] | None = None, **options: t.Unpack[Options]) -> Call[Page[m.ConsentRequest]]:
        "List the requests that are mine to answer, newest first."; return Call("GET", "/v1/consent-requests", options, query={"cursor": cursor, "limit": limit, "status": status})
    @listing
    def list_erasures(self, *, cursor: str | None = None, limit: int | None = None, from_: str | None = None, to: str | None = None, status: t.Literal["deferred", "erasing", "erased"] | None = None, **options: t.Unpack[Options]) -> Call[Page[m.ListedErasure]]:
        "List erasures."; return Call("GET", "/v1/erasures", options, query={"cursor": cursor, "limit": limit, "from": from_, "to": to, "status": status})
    @listing
    def list_factors(self, **options: t.Unpack[Options]) -> Call[Page[m.EnrolledFactor]]:
        "List my factors."; return Call("GET", "/v1/me/factors", options)
    @listing
    def list_failed_jobs(self, *, cursor: str | None = None, limit: int | None = None, **options: t.Unpack[Options]) -> Call[Page[m.FailedJob]]:
        "List the jobs that have used up their attempts."; return Call("GET", "/v1/jobs/failed", options, query={"cursor": cursor, "limit": limit})
    @listing
    def list_grants(self, *, cursor: str | None = None, limit: int | None = None, status: t.Literal["active", "revoked", "ended"] | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Grant]]:
        "List my grants, newest first."; return Call("GET", "/v1/grants", options, query={"cursor": cursor, "limit": limit, "status": status})
    @listing
    def list_journal_totals(self, *, cursor: str | None = None, limit: int | None = None, by: t.Literal["day", "merchant", "agent", "user"], id: str | None = None, book: t.Literal["live", "sandbox"] | None = None, from_date: str | None = None, to_date: str | None = None, **options: t.Unpack[Options]) -> Call[Page[m.JournalTotals]]:
        "List totals by day, merchant, agent or user."; return Call("GET", "/v1/journal/totals", options, query={"cursor": cursor, "limit": limit, "by": by, "id": id, "book": book, "fromDate": from_date, "toDate": to_date})
    @listing
    def list_keys(self, *, cursor: str | None = None, limit: int | None = None, **options: t.Unpack[Options]) -> Call[Page[m.ApiKey]]:
        "List API keys."; return Call("GET", "/v1/keys", options, query={"cursor": cursor, "limit": limit})
    @listing
    def list_label_queue(self, *, cursor: str | None = None, limit: int | None = None, **options: t.Unpack[Options]) -> Call[Page[m.LabelledItem]]:
        "List the items that wait for a label, oldest first."; return Call("GET", "/v1/labels/queue", options, query={"cursor": cursor, "limit": limit})
    @listing
    def list_legal_holds(self, *, cursor: str | None = None, limit: int | None = None, from_: str | None = None, to: str | None = None, user_id: str | None = None, status: t.Literal["active", "released"] | None = None, **options: t.Unpack[Options]) -> Call[Page[m.LegalHold]]:
        "List legal holds."; return Call("GET", "/v1/legal-holds", options, query={"cursor": cursor, "limit": limit, "from": from_, "to": to, "userId": user_id, "status": status})
    @listing
    def list_mandates(self, id: str, **options: t.Unpack[Options]) -> Call[Page[m.Mandate]]:
        "List a user's mandates, newest first."; return Call("GET", "/v1/users/{id}/mandates", options, path={"id": id})
    @listing
    def list_merchants(self, *, cursor: str | None = None, limit: int | None = None, search: str | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Merchant]]:
        "List merchants."; return Call("GET", "/v1/merchants", options, query={"cursor": cursor, "limit": limit, "search": search})
    @listing
    def list_own_accesses(self, *, cursor: str | None = None, limit: int | None = None, from_: str | None = None, to: str | None = None, field: str | None = None, agent_id: str | None = None, outcome: t.Literal["released", "denied"] | None = None, **options: t.Unpack[Options]) -> Call[Page[m.DataAccess]]:
        "List who read what of mine and why, newest first."; return Call("GET", "/v1/me/accesses", options, query={"cursor": cursor, "limit": limit, "from": from_, "to": to, "field": field, "agentId": agent_id, "outcome": outcome})
    @listing
    def list_own_mandates(self, **options: t.Unpack[Options]) -> Call[Page[m.Mandate]]:
        "List my mandates, newest first."; return Call("GET", "/v1/me/mandates", options)
    @listing
    def list_own_merchants(self, **options: t.Unpack[Options]) -> Call[Page[m.ListedMerchant]]:
        "List the merchants that I have added or blocked."; return Call("GET", "/v1/me/merchants", options)
    @listing
    def list_own_notices(self, *, cursor: str | None = None, limit: int | None = None, kind: list[t.Literal["confirmation_needed", "action_needed", "authorization_ready", "payment_made", "payment_failed", "payment_rejected", "payment_declined", "payment_expired", "payment_cancelled", "refund_approval_needed", "refund_requested", "refund_made", "refund_failed", "refund_declined", "dispute_opened", "dispute_closed", "alert", "mandate_proposed", "mandate_granted", "mandate_declined", "mandate_revoked", "consent_needed", "review_needed", "consent_granted", "consent_declined", "grant_revoked", "user_erased", "factor_reset_requested", "factor_reset_cancelled", "break_raised", "break_cleared", "break_resolved"]] | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Notice]]:
        "List my notices, oldest first."; return Call("GET", "/v1/me/notices", options, query={"cursor": cursor, "limit": limit, "kind": kind})
    @listing
    def list_own_payments(self, *, cursor: str | None = None, limit: int | None = None, from_: str | None = None, to: str | None = None, status: t.Literal["needs_confirmation", "processing", "executed", "failed", "rejected", "declined", "cancelled", "expired", "refunded"] | None = None, agent_id: str | None = None, merchant_id: str | None = None, reference: str | None = None, currency: str | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Payment]]:
        "List my payments, newest first."; return Call("GET", "/v1/me/payments", options, query={"cursor": cursor, "limit": limit, "from": from_, "to": to, "status": status, "agentId": agent_id, "merchantId": merchant_id, "reference": reference, "currency": currency})
    @listing
    def list_own_spending(self, *, cursor: str | None = None, limit: int | None = None, period: t.Literal["day", "month"] | None = None, currency: str | None = None, from_date: str | None = None, to_date: str | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Spending]]:
        "List my spending by day or month, oldest first."; return Call("GET", "/v1/me/spending", options, query={"cursor": cursor, "limit": limit, "period": period, "currency": currency, "fromDate": from_date, "toDate": to_date})
    @listing
    def list_payment_events(self, id: str, **options: t.Unpack[Options]) -> Call[Page[m.RecordedEvent]]:
        "List a payment's events, oldest first."; return Call("GET", "/v1/payments/{id}/events", options, path={"id": id})
    @listing
    def list_payment_steps(self, id: str, **options: t.Unpack[Options]) -> Call[Page[m.PaymentStep]]:
        "List what happened to a payment and who did it, oldest first."; return Call("GET", "/v1/payments/{id}/timeline", options, path={"id": id})
    @listing
    def list_payments(self, *, cursor: str | None = None, limit: int | None = None, from_: str | None = None, to: str | None = None, status: t.Literal["needs_confirmation", "processing", "executed", "failed", "rejected", "declined", "cancelled", "expired", "refunded"] | None = None, agent_id: str | None = None, merchant_id: str | None = None, reference: str | None = None, currency: str | None = None, user_id: str | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Payment]]:
        "Search payments, newest first."; return Call("GET", "/v1/payments", options, query={"cursor": cursor, "limit": limit, "from": from_, "to": to, "status": status, "agentId": agent_id, "merchantId": merchant_id, "reference": reference, "currency": currency, "userId": user_id})
    @listing
    def list_periods(self, *, cursor: str | None = None, limit: int | None = None, **options: t.Unpack[Options]) -> Call[Page[m.PeriodReport]]:
        "List the reports of closed periods."; return Call("GET", "/v1/journal/periods", options, query={"cursor": cursor, "limit": limit})
    @listing
    def list_policy_versions(self, kind: str, *, cursor: str | None = None, limit: int | None = None, **options: t.Unpack[Options]) -> Call[Page[m.PolicyVersionSummary]]:
        "List a policy's versions, newest first."; return Call("GET", "/v1/policy/{kind}/versions", options, path={"kind": kind}, query={"cursor": cursor, "limit": limit})
    @listing
    def list_reconciliations(self, *, cursor: str | None = None, limit: int | None = None, from_: str | None = None, to: str | None = None, provider: str | None = None, status: t.Literal["running", "finished", "failed"] | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Reconciliation]]:
        "List runs, newest first."; return Call("GET", "/v1/reconciliations", options, query={"cursor": cursor, "limit": limit, "from": from_, "to": to, "provider": provider, "status": status})
    @listing
    def list_refunds(self, *, cursor: str | None = None, limit: int | None = None, from_: str | None = None, to: str | None = None, status: t.Literal["needs_approval", "processing", "refunded", "failed", "declined"] | None = None, user_id: str | None = None, payment_id: str | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Refund]]:
        "Search refunds, newest first."; return Call("GET", "/v1/refunds", options, query={"cursor": cursor, "limit": limit, "from": from_, "to": to, "status": status, "userId": user_id, "paymentId": payment_id})
    @listing
    def list_sandbox_charges(self, *, cursor: str | None = None, limit: int | None = None, user_id: str | None = None, **options: t.Unpack[Options]) -> Call[Page[m.SandboxCharge]]:
        "List what the sandbox provider's own books say it charged."; return Call("GET", "/v1/sandbox/charges", options, query={"cursor": cursor, "limit": limit, "userId": user_id})
    @listing
    def list_signed_in_staff(self, *, cursor: str | None = None, limit: int | None = None, **options: t.Unpack[Options]) -> Call[Page[m.StaffProfile]]:
        "List the staff who are signed in to the console."; return Call("GET", "/v1/console/members", options, query={"cursor": cursor, "limit": limit})
    @listing
    def list_sources(self, id: str, **options: t.Unpack[Options]) -> Call[Page[m.UserSource]]:
        "List the sources that a user's data is read from."; return Call("GET", "/v1/users/{id}/sources", options, path={"id": id})
    @listing
    def list_spending(self, *, cursor: str | None = None, limit: int | None = None, period: t.Literal["day", "month"] | None = None, currency: str | None = None, from_date: str | None = None, to_date: str | None = None, user_id: str | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Spending]]:
        "List spending by user and day or month, oldest first."; return Call("GET", "/v1/spending", options, query={"cursor": cursor, "limit": limit, "period": period, "currency": currency, "fromDate": from_date, "toDate": to_date, "userId": user_id})
    @listing
    def list_statements(self, *, cursor: str | None = None, limit: int | None = None, from_: str | None = None, to: str | None = None, provider: str | None = None, status: t.Literal["imported", "incomplete"] | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Statement]]:
        "List imported statements, newest first."; return Call("GET", "/v1/statements", options, query={"cursor": cursor, "limit": limit, "from": from_, "to": to, "provider": provider, "status": status})
    @listing
    def list_task_fields(self, **options: t.Unpack[Options]) -> Call[Page[m.TaskField]]:
        "List the fields that my task may read, or ask to."; return Call("GET", "/v1/task/fields", options)
    @listing
    def list_trace_events(self, id: str, *, cursor: str | None = None, limit: int | None = None, **options: t.Unpack[Options]) -> Call[Page[m.TracedEvent]]:
        "List all that happened in a trace, oldest first."; return Call("GET", "/v1/traces/{id}", options, path={"id": id}, query={"cursor": cursor, "limit": limit})
    @listing
    def list_unsealings(self, *, cursor: str | None = None, limit: int | None = None, status: t.Literal["pending", "approved", "declined", "revoked", "expired"] | None = None, trace_id: str | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Unsealing]]:
        "List the last 1,000 requests to unseal, newest first."; return Call("GET", "/v1/audit/unsealings", options, query={"cursor": cursor, "limit": limit, "status": status, "traceId": trace_id})
    @listing
    def list_webhook_deliveries(self, id: str, *, cursor: str | None = None, limit: int | None = None, status: t.Literal["pending", "delivered", "failed"] | None = None, **options: t.Unpack[Options]) -> Call[Page[m.WebhookDelivery]]:
        "List a webhook's deliveries, newest first."; return Call("GET", "/v1/webhooks/{id}/deliveries", options, path={"id": id}, query={"cursor": cursor, "limit": limit, "status": status})
    @listing
    def list_webhooks(self, *, cursor: str | None = None, limit: int | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Webhook]]:
        "List webhooks."; return Call("GET", "/v1/webhooks", options, query={"cursor": cursor, "limit": limit})
    @operation
    def note_break(self, id: str, body: m.NewNote, **options: t.Unpack[Options]) -> Call[m.Break]:
        "Add a note to a break."; return Call("POST", "/v1/breaks/{id}/notes", options, path={"id": id}, body=body)
    @operation
    def open_access_context(self, id: str, body: m.Justification, **options: t.Unpack[Options]) -> Call[m.AccessContext]:
        "Open the sealed context of a denial or a sensitive access."; return Call("POST", "/v1/audit/accesses/{id}/context", options, path={"id": id}, body=body)
    @operation
    def open_policy_context(self, version: str, body: m.Justification, **options: t.Unpack[Options]) -> Call[m.PolicyContext]:
        "Open the sealed context of a change to the permission tree."; return Call("POST", "/v1/audit/access-policy/{version}/context", options, path={"version": version}, body=body)
    @operation
    def open_session(self, id: str, body: m.NewSession | None = None, **options: t.Unpack[Options]) -> Call[m.Session]:
        "Open a session for a user whom you have signed in."; return Call("POST", "/v1/users/{id}/sessions", options, path={"id": id}, body=body)
    @operation
    def open_sub_task(self, id: str, body: m.NewSubTask | None = None, *, idempotency_key: str | None = None, **options: t.Unpack[Options]) -> Call[m.TaskAndToken]:
        "Open a sub-task, which can only narrow and ends with its parent."; return Call("POST", "/v1/tasks/{id}/subtasks", options, path={"id": id}, body=body, key=or_random(idempotency_key), takes_key=True)
    @operation
    def open_task(self, body: m.NewTask, *, idempotency_key: str | None = None, **options: t.Unpack[Options]) -> Call[m.TaskAndToken]:
        "Open a task, and get the token for its agent."; return Call("POST", "/v1/tasks", options, body=body, key=or_random(idempotency_key), takes_key=True)
    @operation
    def ping_webhook(self, id: str, **options: t.Unpack[Options]) -> Call[m.WebhookPing]:
        "Send a signed test message, and say how it went."; return Call("POST", "/v1/webhooks/{id}/ping", options, path={"id": id})
    @operation
    def place_legal_hold(self, body: m.NewLegalHold, **options: t.Unpack[Options]) -> Call[m.LegalHold]:
        "Keep a user from being erased."; return Call("POST", "/v1/legal-holds", options, body=body)
    @operation
    def promote_policy(self, kind: str, body: m.VersionChoice, **options: t.Unpack[Options]) -> Call[m.PolicyOverview]:
        "Put the candidate in force for everyone."; return Call("POST", "/v1/policy/{kind}/promote", options, path={"kind": kind}, body=body)
    @operation
    def propose_mandate(self, body: m.NewMandate, *, idempotency_key: str, **options: t.Unpack[Options]) -> Call[m.Mandate]:
        "Propose a standing permission to pay."; return Call("POST", "/v1/mandates", options, body=body, key=idempotency_key, takes_key=True)
    @operation
    def propose_payment(self, body: m.NewPayment, *, idempotency_key: str, **options: t.Unpack[Options]) -> Call[m.Payment]:
        "Propose a payment."; return Call("POST", "/v1/payments", options, body=body, key=idempotency_key, takes_key=True)
    @operation
    def prove_consistency(self, *, from_: int, to: int | None = None, **options: t.Unpack[Options]) -> Call[m.ConsistencyProof]:
        "Prove that the log has only grown."; return Call("GET", "/v1/audit/proofs/consistency", options, query={"from": from_, "to": to})
    @operation
    def prove_inclusion(self, *, stream: str, revision: int, tree_size: int | None = None, **options: t.Unpack[Options]) -> Call[m.InclusionProof]:
        "Prove that a commit is in the log."; return Call("GET", "/v1/audit/proofs/inclusion", options, query={"stream": stream, "revision": revision, "treeSize": tree_size})
    @operation
    def read_data(self, body: m.DataRead, **options: t.Unpack[Options]) -> Call[m.DataReadResult]:
        "Read the task's user's data."; return Call("POST", "/v1/data/reads", options, body=body)
    @operation
    def read_refund_reason(self, id: str, **options: t.Unpack[Options]) -> Call[m.Refund]:
        "Get a refund with its sealed reason, and be recorded as having read it."; return Call("POST", "/v1/refunds/{id}/read-reason", options, path={"id": id})
    @listing
    def read_stream(self, id: str, *, cursor: str | None = None, limit: int | None = None, from_revision: int | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Commit]]:
        "Read a stream's commits, oldest first."; return Call("GET", "/v1/audit/streams/{id}", options, path={"id": id}, query={"cursor": cursor, "limit": limit, "fromRevision": from_revision})
    @operation
    def read_trace_step(self, id: str, body: m.StepReading, **options: t.Unpack[Options]) -> Call[m.TraceStep]:
        "Get a step with its sealed text, and be recorded as having read it."; return Call("POST", "/v1/trace-steps/{id}/read", options, path={"id": id}, body=body)
    @listing
    def read_unsealed(self, id: str, *, cursor: str | None = None, limit: int | None = None, **options: t.Unpack[Options]) -> Call[Page[m.UnsealedItem]]:
        "Read the trace's sealed content, oldest first."; return Call("POST", "/v1/audit/unsealings/{id}/read", options, path={"id": id}, query={"cursor": cursor, "limit": limit})
    @operation
    def receive_provider_news(self, provider: str, **options: t.Unpack[Options]) -> Call[str]:
        "Take a provider's webhook or notification."; return Call("POST", "/v1/providers/{provider}/webhook", options, path={"provider": provider})
    @operation
    def record_merchant_payout(self, body: m.NewMerchantPayout, *, idempotency_key: str, **options: t.Unpack[Options]) -> Call[m.MerchantPayout]:
        "Record that a merchant was paid from the bank."; return Call("POST", "/v1/journal/merchant-payouts", options, body=body, key=idempotency_key, takes_key=True)
    @operation
    def record_trace_step(self, id: str, body: m.NewTraceStep, *, idempotency_key: str | None = None, **options: t.Unpack[Options]) -> Call[m.TraceStep]:
        "Record a step in a task's trace."; return Call("POST", "/v1/tasks/{id}/steps", options, path={"id": id}, body=body, key=or_random(idempotency_key), takes_key=True)
    @operation
    def redeem_authorization(self, body: m.Redemption, *, idempotency_key: str, **options: t.Unpack[Options]) -> Call[m.Payment]:
        "Redeem an authorization, once, before charging."; return Call("POST", "/v1/authorizations/redeem", options, body=body, key=idempotency_key, takes_key=True)
    @operation
    def redeliver_webhook(self, id: str, **options: t.Unpack[Options]) -> Call[m.Redelivered]:
        "Send all that is pending or has failed again now."; return Call("POST", "/v1/webhooks/{id}/redeliver", options, path={"id": id})
    @operation
    def redeliver_webhook_delivery(self, id: str, delivery_id: str, **options: t.Unpack[Options]) -> Call[m.WebhookDelivery]:
        "Send one notice again now."; return Call("POST", "/v1/webhooks/{id}/deliveries/{deliveryId}/redeliver", options, path={"id": id, "deliveryId": delivery_id})
    @operation
    def refund_payment(self, id: str, body: m.NewRefund, *, idempotency_key: str, **options: t.Unpack[Options]) -> Call[m.Refund]:
        "Refund a payment, in full or in part."; return Call("POST", "/v1/payments/{id}/refunds", options, path={"id": id}, body=body, key=idempotency_key, takes_key=True)
    @operation
    def register_quote(self, body: m.NewQuote, *, idempotency_key: str | None = None, **options: t.Unpack[Options]) -> Call[m.Quote]:
        "Register what a merchant really asks."; return Call("POST", "/v1/quotes", options, body=body, key=or_random(idempotency_key), takes_key=True)
    @operation
    def release_legal_hold(self, id: str, **options: t.Unpack[Options]) -> Call[None]:
        "Release a legal hold."; return Call("DELETE", "/v1/legal-holds/{id}", options, path={"id": id})
    @operation
    def remove_factor(self, id: str, body: m.WithFactor | None = None, **options: t.Unpack[Options]) -> Call[None]:
        "Remove a factor, with a factor."; return Call("POST", "/v1/me/factors/{id}/remove", options, path={"id": id}, body=body)
    @operation
    def remove_rate_limit(self, id: str, **options: t.Unpack[Options]) -> Call[m.KeyRateLimit]:
        "Return an API key to the default rate limit."; return Call("DELETE", "/v1/keys/{id}/rate-limit", options, path={"id": id})
    @operation
    def remove_webhook(self, id: str, **options: t.Unpack[Options]) -> Call[None]:
        "Remove a webhook, with its secret and its deliveries."; return Call("DELETE", "/v1/webhooks/{id}", options, path={"id": id})
    @operation
    def renew_task_token(self, id: str, body: m.TokenLifetime | None = None, **options: t.Unpack[Options]) -> Call[m.TaskAndToken]:
        "Renew a live task's token."; return Call("POST", "/v1/tasks/{id}/token", options, path={"id": id}, body=body)
    @operation
    def report_charge(self, id: str, body: m.OutcomeReport, **options: t.Unpack[Options]) -> Call[m.Payment]:
        "Report how your own charge ended."; return Call("POST", "/v1/payments/{id}/outcome", options, path={"id": id}, body=body)
    @operation
    def report_refund(self, id: str, body: m.OutcomeReport, **options: t.Unpack[Options]) -> Call[m.Refund]:
        "Report how your own refund ended."; return Call("POST", "/v1/refunds/{id}/outcome", options, path={"id": id}, body=body)
    @operation
    def request_consent(self, body: m.NewConsentRequest, **options: t.Unpack[Options]) -> Call[m.ConsentStanding]:
        "Ask for consent, without using it."; return Call("POST", "/v1/consent-requests", options, body=body)
    @operation
    def request_erasure(self, id: str, **options: t.Unpack[Options]) -> Call[m.Erasure]:
        "Erase a user."; return Call("POST", "/v1/users/{id}/erasure", options, path={"id": id})
    @operation
    def request_factor_reset(self, id: str, **options: t.Unpack[Options]) -> Call[m.FactorReset]:
        "Reset the factors of a user who has lost them."; return Call("POST", "/v1/users/{id}/factor-reset", options, path={"id": id})
    @operation
    def request_own_erasure(self, body: m.WithFactor | None = None, **options: t.Unpack[Options]) -> Call[m.Erasure]:
        "Erase me."; return Call("POST", "/v1/me/erasure", options, body=body)
    @operation
    def request_refund(self, id: str, body: m.NewRefund, *, idempotency_key: str, **options: t.Unpack[Options]) -> Call[m.Refund]:
        "Ask finance for a refund."; return Call("POST", "/v1/payments/{id}/refund-requests", options, path={"id": id}, body=body, key=idempotency_key, takes_key=True)
    @operation
    def request_unsealing(self, body: m.NewUnsealing, **options: t.Unpack[Options]) -> Call[m.Unsealing]:
        "Ask to see one trace's sealed content."; return Call("POST", "/v1/audit/unsealings", options, body=body)
    @operation
    def resolve_break(self, id: str, body: m.NewResolution, **options: t.Unpack[Options]) -> Call[m.Break]:
        "Resolve a break."; return Call("POST", "/v1/breaks/{id}/resolve", options, path={"id": id}, body=body)
    @operation
    def resolve_breaks(self, body: m.BulkResolution, **options: t.Unpack[Options]) -> Call[m.BulkOutcome]:
        "Resolve several breaks."; return Call("POST", "/v1/breaks/resolve", options, body=body)
    @operation
    def retry_failed_jobs(self, body: m.JobChoice | None = None, **options: t.Unpack[Options]) -> Call[m.RetriedJobs]:
        "Try failed jobs again now."; return Call("POST", "/v1/jobs/retry", options, body=body)
    @operation
    def review_label(self, body: m.ItemReview, **options: t.Unpack[Options]) -> Call[m.LabelledItem]:
        "Settle or correct an item's label."; return Call("POST", "/v1/labels/reviews", options, body=body)
    @operation
    def revoke_grant(self, id: str, **options: t.Unpack[Options]) -> Call[None]:
        "Revoke a grant."; return Call("DELETE", "/v1/grants/{id}", options, path={"id": id})
    @operation
    def revoke_key(self, id: str, **options: t.Unpack[Options]) -> Call[None]:
        "Revoke an API key."; return Call("DELETE", "/v1/keys/{id}", options, path={"id": id})
    @operation
    def revoke_mandate(self, id: str, **options: t.Unpack[Options]) -> Call[m.Mandate]:
        "Revoke a mandate, or decline one that waits."; return Call("POST", "/v1/mandates/{id}/revoke", options, path={"id": id})
    @operation
    def roll_back_policy(self, kind: str, body: m.VersionChoice, **options: t.Unpack[Options]) -> Call[m.PolicyOverview]:
        "Put everyone back under an earlier version's rules."; return Call("POST", "/v1/policy/{kind}/rollback", options, path={"kind": kind}, body=body)
    @operation
    def rotate_webhook_secret(self, id: str, body: m.SecretRotation | None = None, **options: t.Unpack[Options]) -> Call[m.WebhookWithSecret]:
        "Replace a webhook's secret."; return Call("POST", "/v1/webhooks/{id}/rotate-secret", options, path={"id": id}, body=body)
    @operation
    def save_agent(self, id: str, body: m.AgentChanges, **options: t.Unpack[Options]) -> Call[m.Agent]:
        "Create or change an agent."; return Call("PUT", "/v1/agents/{id}", options, path={"id": id}, body=body)
    @operation
    def save_merchant(self, id: str, body: m.MerchantChanges, **options: t.Unpack[Options]) -> Call[m.Merchant]:
        "Create or change a merchant."; return Call("PUT", "/v1/merchants/{id}", options, path={"id": id}, body=body)
    @operation
    def save_user(self, id: str, body: m.UserChanges | None = None, **options: t.Unpack[Options]) -> Call[m.User]:
        "Create or change a user."; return Call("PUT", "/v1/users/{id}", options, path={"id": id}, body=body)
    @operation
    def screen_output(self, id: str, body: m.Draft, **options: t.Unpack[Options]) -> Call[m.DraftVerdict]:
        "Screen a draft, or text for a cloud model."; return Call("POST", "/v1/tasks/{id}/screenings", options, path={"id": id}, body=body)
    @listing
    def search_accesses(self, *, cursor: str | None = None, limit: int | None = None, from_: str | None = None, to: str | None = None, field: str | None = None, agent_id: str | None = None, outcome: t.Literal["released", "denied"] | None = None, user_id: str | None = None, record: str | None = None, **options: t.Unpack[Options]) -> Call[Page[m.DataAccess]]:
        "Search accesses and denials, newest first."; return Call("GET", "/v1/audit/accesses", options, query={"cursor": cursor, "limit": limit, "from": from_, "to": to, "field": field, "agentId": agent_id, "outcome": outcome, "userId": user_id, "record": record})
    @listing
    def search_trail(self, *, cursor: str | None = None, limit: int | None = None, from_: str | None = None, to: str | None = None, user_id: str | None = None, stream: str | None = None, trace_id: str | None = None, actor_id: str | None = None, **options: t.Unpack[Options]) -> Call[Page[m.Commit]]:
        "Search the audit trail, newest first."; return Call("GET", "/v1/audit/trail", options, query={"cursor": cursor, "limit": limit, "from": from_, "to": to, "userId": user_id, "stream": stream, "traceId": trace_id, "actorId": actor_id})
    @operation
    def set_access_policy(self, body: m.AccessRulesReplacement | None = None, **options: t.Unpack[Options]) -> Call[m.AccessRules]:
        "Replace the whole tree, the purposes, or both."; return Call("PUT", "/v1/policy/access", options, body=body)
    @operation
    def set_calendar(self, body: m.CalendarChanges, **options: t.Unpack[Options]) -> Call[m.BooksCalendar]:
        "Set the books' time zone and when periods close."; return Call("PUT", "/v1/journal/calendar", options, body=body)
    @operation
    def set_chart(self, body: m.ChartOfAccounts, **options: t.Unpack[Options]) -> Call[m.ChartOfAccounts]:
        "Map accounts to your chart."; return Call("PUT", "/v1/journal/chart", options, body=body)
    @operation
    def set_own_limits(self, currency: str, body: m.OwnLimitsChange, **options: t.Unpack[Options]) -> Call[m.UserLimits]:
        "Set my own, lower limits."; return Call("PUT", "/v1/me/limits/{currency}", options, path={"currency": currency}, body=body)
    @operation
    def set_payment_policy(self, body: m.PaymentRules | None = None, **options: t.Unpack[Options]) -> Call[m.PaymentRules]:
        "Change the payment rules."; return Call("PUT", "/v1/policy/payments", options, body=body)
    @operation
    def set_rate_limit(self, id: str, body: m.NewRateLimit, **options: t.Unpack[Options]) -> Call[m.KeyRateLimit]:
        "Give an API key a rate limit of its own."; return Call("PUT", "/v1/keys/{id}/rate-limit", options, path={"id": id}, body=body)
    @operation
    def set_screening_policy(self, body: m.ScreeningRules | None = None, **options: t.Unpack[Options]) -> Call[m.ScreeningRules]:
        "Change the screening rules or the term lists."; return Call("PUT", "/v1/policy/screening", options, body=body)
    @operation
    def sign_in(self, body: m.UserCredential | None = None, **options: t.Unpack[Options]) -> Call[m.BrowserSession]:
        "Sign a user's browser in."; return Call("POST", "/v1/me/session", options, body=body)
    @operation
    def sign_in_staff(self, body: m.StaffCredential, **options: t.Unpack[Options]) -> Call[m.StaffProfile]:
        "Sign a browser in to the console with a key."; return Call("POST", "/v1/console/session", options, body=body)
    @operation
    def sign_out(self, **options: t.Unpack[Options]) -> Call[None]:
        "Sign out."; return Call("DELETE", "/v1/me/session", options)
    @operation
    def sign_out_staff(self, **options: t.Unpack[Options]) -> Call[None]:
        "Sign out of the console."; return Call("DELETE", "/v1/console/session", options)
    @operation
    def stage_policy(self, kind: str, body: m.PolicyStaging | None = None, **options: t.Unpack[Options]) -> Call[m.PolicyOverview]:
        "Put a draft on trial: in shadow, or for chosen agents or a share of users."; return Call("PUT", "/v1/policy/{kind}/candidate", options, path={"kind": kind}, body=body)
    @operation
    def start_reconciliation(self, body: m.NewReconciliation, **options: t.Unpack[Options]) -> Call[m.Reconciliation]:
        "Reconcile the ledger with a provider's API and statements."; return Call("POST", "/v1/reconciliations", options, body=body)
    @operation
    def suggest_fields(self, id: str, body: m.TaskDescription | None = None, **options: t.Unpack[Options]) -> Call[m.SuggestedFields]:
        "Ask the local model which fields the task will need."; return Call("POST", "/v1/tasks/{id}/field-suggestions", options, path={"id": id}, body=body)
    @operation
    def unfreeze(self, body: m.WithFactor | None = None, **options: t.Unpack[Options]) -> Call[None]:
        "Lift my freeze, with a factor."; return Call("POST", "/v1/me/unfreeze", options, body=body)
    @operation
    def unlink_source(self, id: str, name: str, **options: t.Unpack[Options]) -> Call[None]:
        "Remove a user's link to a source."; return Call("DELETE", "/v1/users/{id}/sources/{name}", options, path={"id": id, "name": name})
    @operation
    def verify_now(self, **options: t.Unpack[Options]) -> Call[m.LogVerification]:
        "Check the next 8,192 commits of the log now."; return Call("POST", "/v1/audit/verification", options)
    @operation
    def withdraw_erasure(self, id: str, **options: t.Unpack[Options]) -> Call[m.Erasure]:
        "Withdraw a user's deferred erasure."; return Call("POST", "/v1/users/{id}/erasure/withdraw", options, path={"id": id})
    @operation
    def withdraw_factor_reset(self, id: str, **options: t.Unpack[Options]) -> Call[None]:
        "Take back a reset that is cooling off."; return Call("DELETE", "/v1/users/{id}/factor-reset", options, path={"id": id})
    @operation
    def withdraw_own_erasure(self, body: m.WithFactor | None = None, **options: t.Unpack[Options]) -> Call[m.Erasure]:
        "Withdraw my deferred erasure."; return Call("POST", "/v1/me/erasure/withdraw", options, body=body)
    @operation
    def withdraw_policy(self, kind: str, **options: t.Unpack[Options]) -> Call[m.PolicyOverview]:
        "Withdraw the candidate."; return Call("DELETE", "/v1/policy/{kind}/candidate", options, path={"kind": kind})
