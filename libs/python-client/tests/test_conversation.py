import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from typing import assert_type

import httpx
import pytest

import countersign
from countersign import AsyncClient, ConversationError
from countersign.models import NewPayment, NewTask
from deployment import Deployment, User
from test_client import answer, lose_reply

NINE: NewPayment = {"merchantId": "video", "amountMinor": 900, "currency": "CNY"}
DOWN = answer(503, "storage_unavailable")


def terms(user: User) -> NewTask:
    return {"userId": user.id, "agentId": "assistant", "purpose": "shopping"}


def pay(conversation):
    return conversation.agent.propose_payment(NINE, idempotency_key="call")["status"]


@pytest.fixture
def user(service):
    return service.new_regular()


@pytest.fixture
def start(connect, user):
    return lambda task_id=None: connect("orchestrator", max_retries=0).conversation(terms(user), task_id)


def test_it_pays_what_the_user_ordered(start, network):
    conversation = start()
    with pytest.raises(ConversationError):
        pay(conversation)
    assert network.requests == []
    conversation.record("付9元")
    assert pay(conversation) == "executed"


def test_the_agent_is_held_back_until_a_lost_turn_is_recorded_once(start, network):
    conversation = start()
    conversation.record("付9元")
    network.faults = [lose_reply]
    with pytest.raises(countersign.ApiConnectionError):
        conversation.record("算了，不要了")
    with pytest.raises(ConversationError, match="not recorded"):
        pay(conversation)
    with pytest.raises(ConversationError, match="not recorded"):
        conversation.token()
    conversation.record("算了，不要了")
    network.faults = [DOWN]
    with pytest.raises(countersign.ServerError):
        conversation.record("真的不要")
    conversation.record("谢谢")
    assert network.said == ["付9元", "算了，不要了", "真的不要", "谢谢"]
    assert pay(conversation) == "needs_confirmation"


def test_a_note_is_recorded_in_place_of_an_assistant_message_that_is_too_long(start, network):
    conversation = start()
    conversation.record("好", shown="😀" * 4_000)
    conversation.record("好", shown="😀" * 4_000 + "付9元吗？")
    assert [turn["shown"] for turn in network.recorded] == [
        "😀" * 4_000,
        "[The assistant's message was too long to record.]",
    ]


@pytest.mark.parametrize(
    ("words", "message_id"),
    [("不要付" * 3_000, None), ("不要付", "m1"), ("不要付", "消息")],
    ids=["too long", "used id", "malformed id"],
)
def test_a_turn_that_can_never_be_recorded_ends_the_task(start, network, words, message_id):
    conversation = start()
    conversation.record("付9元", message_id="m1")
    task_id = conversation.task_id
    with pytest.raises((countersign.InvalidRequestError, ValueError)):
        conversation.record(words, message_id=message_id)
    with pytest.raises(ConversationError):
        pay(start(task_id))
    conversation.record("你好")
    assert conversation.agent.get_own_task()["id"] != task_id
    assert network.said == ["付9元", "你好"]


def test_a_replayed_message_is_recorded_once_in_any_process_and_after_its_task_is_over(start, network):
    def replay(conversation):
        conversation.record("你好", message_id="m1")
        conversation.record("付9元", message_id="m2")
        return conversation.task_id

    first = start()
    task_id = replay(first)
    assert replay(start()) == replay(start(task_id)) == task_id
    first.end()
    assert replay(start(first.task_id)) == task_id
    start().record("你好", message_id="m1")
    first.record("在吗")
    replay(first)
    assert network.said == ["你好", "付9元", "在吗"]


def test_only_a_new_turn_opens_a_task_once_the_user_has_ended_one(start, user, network):
    conversation = start()
    conversation.record("你好")
    network.faults = [DOWN]
    with pytest.raises(countersign.ServerError):
        conversation.record("付9元")
    user.client.end_task(conversation.task_id)
    with pytest.raises(ConversationError, match="The task is over"):
        pay(start(conversation.task_id))
    conversation.record("在吗")
    assert network.said == ["你好", "在吗"]
    assert pay(conversation) == "needs_confirmation"


def test_it_goes_on_after_its_task_has_expired(start, service, user):
    task_id = service.orchestrator.open_task({**terms(user), "lifetimeSeconds": 1})["id"]
    while service.orchestrator.get_task(task_id)["status"] == "live":
        time.sleep(0.1)
    conversation = start(task_id)
    with pytest.raises(ConversationError):
        pay(conversation)
    conversation.record("付9元")
    assert pay(conversation) == "executed"


def test_a_full_task_is_ended_so_that_its_tokens_cannot_act(start, service):
    conversation = start()
    for words in ["你好"] * 199 + ["付9元"]:
        conversation.record(words)
    stale = service.orchestrator.with_token(conversation.token())
    conversation.record("算了，不要了")
    with pytest.raises(countersign.AuthenticationError, match="task_ended"):
        stale.propose_payment(NINE, idempotency_key="k")
    assert pay(conversation) == "needs_confirmation"


def test_an_order_that_was_denied_a_task_is_not_kept_for_later(start, network):
    conversation = start()
    network.faults = [answer(403, "user_frozen")]
    with pytest.raises(countersign.PermissionDeniedError):
        conversation.record("付9元")
    conversation.record("你好")
    assert network.said == ["你好"]


def test_the_agent_is_held_back_when_ending_fails(start, network):
    conversation = start()
    conversation.record("付9元")
    network.faults = [DOWN]
    with pytest.raises(countersign.ServerError):
        conversation.end()
    with pytest.raises(ConversationError, match="no live task"):
        pay(conversation)


def test_the_token_is_renewed_at_half_of_its_life(start, service, network, monkeypatch):
    def after(seconds):
        monkeypatch.setattr("countersign._conversation.time", type("Time", (), {"time": lambda: time.time() + seconds}))
        return conversation.token()

    conversation = start()
    conversation.record("你好")
    first = conversation.token()
    assert after(200) == first
    network.faults = [DOWN]
    assert after(301) == first
    assert after(301) != first
    assert service.orchestrator.with_token(after(301)).get_own_task()["id"] == conversation.task_id


def test_another_users_task_cannot_be_resumed(start, service):
    task_id = service.orchestrator.open_task(terms(service.new_user()))["id"]
    for act in (lambda other: other.record("付9元"), lambda other: other.token(), lambda other: other.end()):
        with pytest.raises(ConversationError, match="another user"):
            act(start(task_id))


@pytest.mark.parametrize("connect", ["sync"], indirect=True)
def test_a_payment_is_not_retried_in_the_next_task(connect, service, user, network, pauses):
    def move_on(request, forward):
        forward()
        conversation.end()
        conversation.record("再付9元")
        raise httpx.ReadError("connection reset")

    conversation = connect("orchestrator").conversation(terms(user))
    conversation.record("付9元")
    network.faults = [move_on]
    with pytest.raises(countersign.ApiConnectionError, match="may have taken effect"):
        pay(conversation)
    assert sorted(service.charged(user)) == [100, 900]


@pytest.mark.parametrize("connect", ["sync"], indirect=True)
def test_threads_share_one_task(start, network):
    conversation = start()
    with ThreadPoolExecutor(8) as threads:
        list(threads.map(conversation.record, "abcdefgh"))
    assert sorted(network.said) == list("abcdefgh")
    assert sum(request.url.path == "/v1/tasks" for request in network.requests) == 1


def test_concurrent_turns_keep_their_order_and_a_cancelled_one_is_not_lost(service: Deployment, user, network) -> None:
    async def main() -> None:
        http = httpx.AsyncClient(transport=httpx.MockTransport(network))
        conversation = AsyncClient(service.url, service.keys["orchestrator"], http=http).conversation(terms(user))
        network.faults = [lose_reply]
        turns = [asyncio.create_task(conversation.record(words)) for words in ("付9元", "算了，不要了")]
        assert (await conversation.agent.propose_payment(NINE, idempotency_key="k"))["status"] == "needs_confirmation"
        await asyncio.gather(*turns)

        network.faults = [DOWN]
        cancelled = asyncio.create_task(conversation.record("真的不要"))
        await asyncio.sleep(0)
        cancelled.cancel()
        with pytest.raises(ConversationError, match="not recorded"):
            await conversation.token()
        await conversation.record("谢谢")
        assert_type(await conversation.token(), str)

    asyncio.run(main())
    assert network.said == ["付9元", "算了，不要了", "真的不要", "谢谢"]
