import asyncio
import pickle
import queue
import socket
import threading
import time
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import assert_type

import httpx
import pytest

import countersign
from countersign import AsyncClient, Client, verify_webhook
from countersign.models import Payment
from deployment import Deployment, User


def lose_reply(request, forward):
    forward()
    raise httpx.ReadError("connection reset")


def answer(status, code, **headers):
    sent = {name.replace("_", "-"): value for name, value in headers.items()}
    return lambda *_: httpx.Response(status, headers=sent, json={"code": code, "detail": "No."})


def test_a_lost_reply_is_retried_under_the_same_key_and_pays_once(connect, service, user, network, pauses):
    orchestrator = connect("orchestrator")
    user.confirm(orchestrator.propose_payment(user.order(1), idempotency_key="first")["id"])
    network.faults = [lose_reply, lambda *_: httpx.Response(502, html="<h1>Bad gateway</h1>")]

    reply = orchestrator.propose_payment.with_reply(user.order(9), idempotency_key="second")

    assert (reply.replayed, reply.data["status"]) == (True, "executed")
    assert [request.headers["idempotency-key"] for request in network.requests[1:]] == ["second"] * 3
    assert sorted(service.charged(user)) == [100, 900]


def test_an_optional_key_is_made_once_for_all_attempts(connect, user, network, pauses):
    network.faults = [lose_reply]
    task = {"userId": user.id, "agentId": "assistant", "purpose": "shopping"}
    assert connect("orchestrator").open_task.with_reply(task).replayed
    assert not connect("orchestrator").open_task.with_reply(task).replayed


@pytest.mark.parametrize("fault", [lose_reply, answer(503, "storage_unavailable"), answer(429, "factor_locked")])
def test_a_write_without_a_key_is_sent_once(connect, user, network, pauses, fault):
    network.faults = [fault]
    with pytest.raises(countersign.CountersignError):
        connect("app").open_session(user.id)
    assert len(network.requests) == 1


def test_retry_after_is_heeded_or_handed_over(connect, user, network, pauses):
    network.faults = [
        answer(429, "rate_limited", retry_after="3"),
        answer(429, "rate_limited", retry_after=formatdate(time.time() + 25, usegmt=True)),
    ]
    assert connect("app").open_session(user.id)["token"]
    assert 3 < pauses[0] <= 3.25
    assert 4 < pauses[1] <= 25.5

    network.faults = [answer(503, "service_paused", retry_after="3600")]
    with pytest.raises(countersign.ServerError) as caught:
        connect("app").get_user(user.id)
    assert caught.value.retry_after == 3600


def test_giving_up_names_the_key(connect, user, network, pauses):
    network.faults = [lose_reply] * 9
    with pytest.raises(countersign.ApiConnectionError) as caught:
        connect("orchestrator", max_retries=2).propose_payment(user.order(), idempotency_key="k")
    assert (len(network.requests), caught.value.idempotency_key) == (3, "k")


def test_retries_go_on_for_as_long_as_a_restart_takes(connect, network, pauses):
    network.faults = [lose_reply] * 9
    with pytest.raises(countersign.ApiConnectionError):
        connect("app").check_alive()
    assert sum(pauses) > 7.5


def test_a_refused_retry_does_not_pass_for_a_payment_that_was_not_made(connect, user, network, pauses):
    network.faults = [lose_reply, answer(401, "unauthenticated")]
    with pytest.raises(countersign.ApiConnectionError, match="may have taken effect") as caught:
        connect("orchestrator").propose_payment(user.order(), idempotency_key="k")
    assert caught.value.idempotency_key == "k"
    network.faults = [answer(429, "rate_limited"), answer(401, "unauthenticated")]
    with pytest.raises(countersign.AuthenticationError):
        connect("orchestrator").propose_payment(user.order(), idempotency_key="k")


def test_a_silent_server_times_out():
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}"
        with Client(url, timeout=0.05) as client, pytest.raises(countersign.ApiConnectionError, match="in time"):
            client.check_alive(max_retries=0)


def test_errors_have_types_and_survive_pickling(connect, user):
    orchestrator = connect("orchestrator")
    with pytest.raises(countersign.AuthenticationError):
        connect("csk_00").get_payment("x")
    with pytest.raises(countersign.PermissionDeniedError):
        orchestrator.list_keys()
    with pytest.raises(countersign.NotFoundError, match="404 payment_not_found"):
        orchestrator.get_payment("../keys?x=#")
    with pytest.raises(countersign.ConflictError):
        connect("admin").set_payment_policy({}, headers={"If-Match": '"999"'})
    with pytest.raises(countersign.InvalidRequestError) as caught:
        orchestrator.propose_payment({**user.order(), "amountMinor": 19.9}, idempotency_key="k")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert (copy.code, copy.idempotency_key) == ("invalid_request", "k")
    assert copy.problem["errors"][0].startswith("amountMinor must be")


@pytest.mark.parametrize(
    ("status", "headers"),
    [(200, {"content-type": "text/html"}), (200, {"content-type": "application/json"}), (307, {"location": "/"})],
)
def test_another_servers_answer_is_no_result(connect, network, status, headers):
    network.faults = [lambda *_: httpx.Response(status, headers=headers, content="<form>")]
    with pytest.raises(countersign.ApiError, match="unexpected_reply"):
        connect("admin").list_keys()


def test_wrong_arguments_send_nothing(connect, user, network):
    with pytest.raises(ValueError, match="must be an id"):
        connect("app").close_sessions("..")
    for key in (None, "", "订单一"):
        with pytest.raises(ValueError, match="idempotency_key"):
            connect("orchestrator").propose_payment(user.order(), idempotency_key=key)
    with pytest.raises(ValueError, match=r"^The token is empty or malformed\.$"):
        connect("csk_se\ncret").list_keys()
    with pytest.raises(ValueError, match="base_url"):
        Client(None)  # type: ignore[arg-type]
    with pytest.raises(ValueError, match="secret is missing"):
        verify_webhook(None, b"{}", {})  # type: ignore[arg-type]
    assert network.requests == []


def test_a_cookie_is_never_sent_on(connect, service, network):
    client = connect(service.keys["admin"] + "\r\n")
    assert "set-cookie" in client.sign_in_staff.with_reply({"key": service.keys["admin"]}).headers
    client.list_keys()
    assert "cookie" not in network.requests[-1].headers


def test_pages_are_fetched_as_they_are_needed(connect, service, user, network):
    ids = [service.orchestrator.propose_payment(user.order(), idempotency_key=f"k{n}")["id"] for n in range(5)]
    payments = connect("finance").list_payments.all(user_id=user.id, limit=2, from_="2020-01-01T00:00:00+08:00")
    assert (next(payments)["id"], len(network.requests)) == (ids[4], 1)
    assert [payment["id"] for payment in payments] == ids[3::-1]


def test_text_and_empty_replies(connect, user):
    assert connect("app").close_sessions(user.id) is None
    assert isinstance(connect("finance").export_journal(format="csv"), str)


def test_waiting_outlasts_an_outage(connect, service, user, network, pauses):
    id = service.orchestrator.propose_payment(user.order(), idempotency_key="k")["id"]

    def confirm_afterwards(_, forward):
        response = forward()
        user.confirm(id)
        return response

    network.faults = [*[lose_reply] * 6, confirm_afterwards]
    assert connect("orchestrator").wait_for_payment(id)["status"] == "executed"
    assert len(network.requests) == 8


def test_waiting_ends_at_its_deadline_or_at_a_refusal(connect, service, user):
    payment = service.orchestrator.propose_payment(user.order(), idempotency_key="k")
    with pytest.raises(countersign.WaitTimeoutError) as caught:
        connect("orchestrator").wait_for_payment(payment["id"], timeout=0.05)
    assert caught.value.last == payment
    with pytest.raises(countersign.NotFoundError):
        connect("orchestrator").wait_for_payment("pay_1")


def test_following_misses_and_repeats_nothing(connect, service, user, network, pauses):
    def pay_afterwards(_, forward):
        response = forward()
        user.confirm(service.orchestrator.propose_payment(user.order(), idempotency_key="k")["id"])
        return response

    network.faults = [pay_afterwards, lose_reply]
    feed = connect("app").follow(start="now", user_id=user.id, kind=["confirmation_needed", "payment_made"], limit=1)
    first, second = next(feed), next(feed)

    assert [first["kind"], second["kind"]] == ["confirmation_needed", "payment_made"]
    assert next(connect("app").follow(cursor=first["cursor"], user_id=user.id, kind=["payment_made"])) == second
    with pytest.raises(countersign.InvalidRequestError):
        next(connect("app").follow(cursor="nonsense"))


def test_a_real_delivery_verifies_and_a_changed_one_does_not(service, user):
    received: queue.Queue[tuple[bytes, dict[str, str]]] = queue.Queue()

    class Receiver(BaseHTTPRequestHandler):
        def do_POST(self):
            received.put((self.rfile.read(int(self.headers["content-length"])), dict(self.headers)))
            self.send_response(204)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        webhook = service.admin.create_webhook({"url": url, "kinds": ["confirmation_needed"]})
        payment = service.orchestrator.propose_payment({**user.order(), "reference": "订单一"}, idempotency_key="k")
        body, headers = received.get(timeout=60)
        service.admin.remove_webhook(webhook["id"])

    event = verify_webhook(webhook["secret"], body, headers)
    assert event["type"] == "confirmation_needed"
    assert (event["data"]["subjectId"], event["data"]["reference"]) == (payment["id"], "订单一")
    for wrong in [
        (webhook["secret"], body.replace(b"19900", b"19901"), headers),
        (webhook["secret"], body, {}),
        (webhook["secret"], body, {**headers, "webhook-timestamp": "1"}),
        ("whsec_" + "A" * 32, body, headers),
    ]:
        with pytest.raises(countersign.WebhookVerificationError):
            verify_webhook(*wrong)


def test_concurrent_tasks_with_one_key_make_one_payment(service: Deployment, user: User) -> None:
    order = user.order()

    async def pay_ten_times() -> list[Payment]:
        async with AsyncClient(service.url + "/", lambda: service.keys["orchestrator"]) as client:
            async with client.with_token(service.keys["finance"]) as finance:
                assert [
                    assert_type(payment, Payment) async for payment in finance.list_payments.all(user_id=user.id)
                ] == []
            calls = [client.propose_payment(order, idempotency_key="k") for _ in range(10)]
            return assert_type(await asyncio.gather(*calls), list[Payment])

    (id,) = {payment["id"] for payment in asyncio.run(pay_ten_times())}
    assert assert_type(service.orchestrator.get_payment(id), Payment)["status"] == "needs_confirmation"
