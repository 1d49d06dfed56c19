import os
import subprocess
import sys

import httpx
import pytest
from langchain_core.messages import AIMessage, HumanMessage, ToolMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

import langgraph_agent
from countersign import Client, ConversationError, ServerError
from langgraph_agent import build_graph, new_thread, scripted_model

WORDS = "帮我续费会员，199元"


def test_it_pauses_until_the_user_confirms_and_pays_once_however_often_it_runs(service, user):
    checkpoints = InMemorySaver()
    thread = new_thread(user.id)

    def run(command, config=thread):
        # A new graph each time, as after a restart.
        return build_graph(scripted_model, service.orchestrator, checkpoints).invoke(command, config)

    question = run({"messages": [HumanMessage(WORDS)]})["__interrupt__"][0].value
    assert run(Command(resume="The user said yes"))["__interrupt__"][0].value == question
    assert service.charged(user) == []

    user.confirm(question["paymentId"])
    assert '"status": "executed"' in run(Command(resume=True))["messages"][-1].text

    history = build_graph(scripted_model, service.orchestrator, checkpoints).get_state_history(thread)
    before_paying = next(state for state in history if state.next == ("tools",))
    rewound = {"configurable": {**thread["configurable"], **before_paying.config["configurable"]}}
    assert '"status": "executed"' in run(None, rewound)["messages"][-1].text
    assert service.charged(user) == [19900]
    assert len(list(user.client.list_own_payments.all())) == 1


class Chat:
    """The model asks after the first message, and after each later one pays ¥9 whatever that says."""

    def __init__(self, service, network):
        self.user, self.checkpoints, self.is_model_down = service.new_regular(), InMemorySaver(), False
        self.thread = new_thread(self.user.id)
        http = httpx.Client(transport=httpx.MockTransport(network))
        self.orchestrator = Client(service.url, service.keys["orchestrator"], http=http, max_retries=0)

    def model(self, messages, tools):
        if self.is_model_down:
            raise TimeoutError
        calls = [call["id"] for message in messages if isinstance(message, AIMessage) for call in message.tool_calls]
        assert calls == [message.tool_call_id for message in messages if isinstance(message, ToolMessage)]
        if len(messages) == 1:
            return AIMessage("现在付9元吗？")
        if isinstance(messages[-1], ToolMessage):
            return scripted_model(messages, tools)
        args = {"merchant_id": "video", "yuan": "9", "order": "1"}
        return AIMessage("", tool_calls=[{"name": "pay", "args": args, "id": f"call_{len(messages)}"}])

    @property
    def graph(self):
        return build_graph(self.model, self.orchestrator, self.checkpoints)

    def say(self, words):
        return self.graph.invoke({"messages": [HumanMessage(words)]}, self.thread)


@pytest.mark.parametrize(
    ("first", "words", "charges"), [("你好", "付9元", [100, 900]), ("付9元", "算了，不要了", [100])]
)
def test_a_later_turn_is_recorded_with_what_it_answers(service, network, first, words, charges):
    chat = Chat(service, network)
    chat.say(first)
    assert ("__interrupt__" in chat.say(words)) == (900 not in charges)
    assert sorted(service.charged(chat.user)) == charges

    for step in [state for state in chat.graph.get_state_history(chat.thread) if state.next == ("record",)]:
        chat.graph.invoke(None, {"configurable": {**chat.thread["configurable"], **step.config["configurable"]}})
    assert network.recorded == [{"utterance": first}, {"utterance": words, "shown": "现在付9元吗？"}]


def test_a_turn_that_was_lost_is_recorded_before_the_next(service, network):
    chat = Chat(service, network)
    chat.say("付9元")
    network.faults = [lambda *_: httpx.Response(503)]
    with pytest.raises(ServerError):
        chat.say("算了，不要了")
    assert "__interrupt__" in chat.say("谢谢")
    chat.say("真的不要")
    assert network.said == ["付9元", "算了，不要了", "谢谢", "真的不要"]
    assert service.charged(chat.user) == [100]


def test_an_unanswered_order_does_not_carry_into_later_tasks(service, network):
    chat = Chat(service, network)
    chat.is_model_down = True
    for words in ("付9元", "在吗", "喂"):
        with pytest.raises(TimeoutError):
            chat.say(words)
        chat.user.client.end_task(chat.graph.get_state(chat.thread).values["task_id"])
    assert network.said == ["付9元", "在吗", "喂"]


def test_a_message_that_is_too_long_stops_the_order_and_not_the_thread(service, network):
    chat = Chat(service, network)
    chat.say("付9元")
    with pytest.raises(ConversationError):
        chat.say("不要付" * 3_000)
    assert "__interrupt__" in chat.say("你好")
    assert service.charged(chat.user) == [100]


def test_a_fraction_of_a_fen_goes_back_to_the_model(service, user):
    def model(messages, tools):
        if len(messages) > 1:
            return scripted_model(messages, tools)
        args = {"merchant_id": "video", "yuan": "199.005", "order": "1"}
        return AIMessage("", tool_calls=[{"name": "pay", "args": args, "id": "call_1"}])

    graph = build_graph(model, service.orchestrator, InMemorySaver())
    state = graph.invoke({"messages": [HumanMessage(WORDS)]}, new_thread(user.id))
    assert "2 decimal places" in state["messages"][-1].text
    assert list(user.client.list_own_payments.all()) == []


def test_as_a_program_it_reports_that_the_user_declined(service, user):
    env = {"PATH": os.environ["PATH"], "COUNTERSIGN_URL": service.url, "ORCHESTRATOR_KEY": service.keys["orchestrator"]}
    command = [sys.executable, langgraph_agent.__file__, user.id]
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, encoding="utf-8") as program:
        try:
            assert program.stdout
            user.client.decline_payment(program.stdout.readline().strip().rpartition("/")[2])
            assert '"status": "declined"' in program.stdout.read()
            assert program.wait() == 0
        finally:
            program.kill()
    assert service.charged(user) == []
