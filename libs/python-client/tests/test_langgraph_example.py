import os
import subprocess
import sys

from langchain_core.messages import AIMessage, HumanMessage
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command

import langgraph_agent
from langgraph_agent import build_graph, open_thread, scripted_model

WORDS = "帮我续费会员，199元"


def test_it_pauses_until_the_user_confirms_and_pays_once_however_often_it_runs(service, user):
    checkpoints = InMemorySaver()
    thread = open_thread(service.orchestrator, user.id, WORDS)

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


def test_a_fraction_of_a_fen_goes_back_to_the_model(service, user):
    def model(messages, tools):
        if len(messages) > 1:
            return scripted_model(messages, tools)
        args = {"merchant_id": "video", "yuan": "199.005", "order": "1"}
        return AIMessage("", tool_calls=[{"name": "pay", "args": args, "id": "call_1"}])

    graph = build_graph(model, service.orchestrator, InMemorySaver())
    state = graph.invoke({"messages": [HumanMessage(WORDS)]}, open_thread(service.orchestrator, user.id, WORDS))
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
