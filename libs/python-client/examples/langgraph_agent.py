"""A LangGraph agent that pays, pauses for the user's confirmation, and resumes.

LangGraph resumes a node by running it again from its first line, so `pay` proposes its payment again. The idempotency
key is the tool call's id, which is in the checkpoint: each run gets the same payment back, as it now stands.

Send each message of the user as new input, also while the graph is paused, so that the `record` node sees it.

    COUNTERSIGN_URL=... ORCHESTRATOR_KEY=... python langgraph_agent.py USER_ID
"""

import hashlib
import json
import logging
import os
import sys
import uuid
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Annotated, Any, NotRequired

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, InjectedToolCallId, tool
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.prebuilt import InjectedState, ToolNode, tools_condition
from langgraph.types import Command, interrupt
from pydantic import Field

from countersign import Client, ConflictError, Conversation, InvalidRequestError

Model = Callable[[Sequence[AnyMessage], list[BaseTool]], AIMessage]
"""With a real one: `lambda messages, tools: chat_model.bind_tools(tools).invoke(messages)`."""


class State(MessagesState):
    task_id: NotRequired[str | None]
    """A checkpoint holds the task's id, and never a token."""
    recorded: NotRequired[list[str]]
    """Messages stay unanswered when the model fails. Recorded again in a later task, they would order again."""


Graph = CompiledStateGraph[State, None, State, State]

TASK_SECONDS = 86_400
"""As long as the user has to confirm, so that the graph can still resume then."""
UNDECIDED = json.dumps({"status": "undecided", "advice": "It may yet be paid. Do not pay again."})


def resume(orchestrator: Client, task_id: str | None, config: RunnableConfig) -> Conversation[Client]:
    user_id = config["configurable"]["user_id"]
    return orchestrator.conversation(
        {"userId": user_id, "agentId": "assistant", "purpose": "shopping", "lifetimeSeconds": TASK_SECONDS}, task_id
    )


def payment_tool(orchestrator: Client) -> BaseTool:
    @tool
    def pay(
        merchant_id: str,
        yuan: Annotated[Decimal, Field(gt=0, max_digits=12, decimal_places=2)],
        order: str,
        call_id: Annotated[str, InjectedToolCallId],
        task_id: Annotated[str | None, InjectedState("task_id")],
        config: RunnableConfig,
    ) -> str:
        """Pay a merchant for an order. `yuan` is a decimal such as "19.90"."""
        agent = resume(orchestrator, task_id, config).agent
        try:
            payment = agent.propose_payment(
                {"merchantId": merchant_id, "amountMinor": int(yuan * 100), "currency": "CNY", "reference": order},
                idempotency_key=call_id,
            )
        except (InvalidRequestError, ConflictError) as error:
            # The model can mend these. Any other error stops the graph, whose next run asks under the same key.
            return json.dumps({"error": error.problem["detail"]})
        # What the graph is resumed with counts for nothing. Only Countersign knows whether the user said yes.
        while payment["status"] == "needs_confirmation":
            interrupt({"paymentId": payment["id"], "approvalUrl": payment["approvalUrl"]})
            payment = agent.get_payment(payment["id"])
        if payment["status"] == "processing":
            payment = agent.wait_for_payment(payment["id"])
        return json.dumps({"status": payment["status"], "reasons": payment["reasons"]}, ensure_ascii=False)

    return pay


def unanswered(messages: Sequence[AnyMessage]) -> list[tuple[AnyMessage, str | None]]:
    """The user's messages since the assistant's last, and for the first of them, the message that it answers."""
    start = len(messages)
    while start > 0 and isinstance(messages[start - 1], HumanMessage):
        start -= 1
    shown = messages[start - 1].text if start > 0 and isinstance(messages[start - 1], AIMessage) else None
    return [(message, shown if index == 0 else None) for index, message in enumerate(messages[start:])]


def with_results(messages: Sequence[AnyMessage]) -> list[AnyMessage]:
    """A message sent during a pause leaves a tool call without a result, which a model's API would refuse."""
    finished = {message.tool_call_id for message in messages if isinstance(message, ToolMessage)}
    history: list[AnyMessage] = []
    for message in messages:
        calls = message.tool_calls if isinstance(message, AIMessage) else []
        history.append(message)
        history += [ToolMessage(UNDECIDED, tool_call_id=call["id"]) for call in calls if call["id"] not in finished]
    return history


def build_graph(model: Model, orchestrator: Client, checkpointer: BaseCheckpointSaver[Any]) -> Graph:
    def record(state: State, config: RunnableConfig) -> dict[str, object]:
        """The user's words reach Countersign from this node, never through the model. If it fails, no model runs."""
        conversation = resume(orchestrator, state.get("task_id"), config)
        keys = []
        for message, shown in unanswered(state["messages"]):
            # A message that was edited keeps its id, and is a new turn.
            keys.append(key := hashlib.sha256(f"{message.id} {message.text}".encode()).hexdigest())
            try:
                if key not in state.get("recorded", []):
                    conversation.record(message.text, shown=shown, message_id=key)
            except InvalidRequestError as error:
                # As for a message that is too long. The task has been ended, and the user's next message opens another.
                logging.warning("A message cannot be recorded: %s", error)
        return {"task_id": conversation.task_id, "recorded": keys}

    tools = [payment_tool(orchestrator)]
    graph = StateGraph(State)
    graph.add_node("record", record)
    graph.add_node("model", lambda state: {"messages": [model(with_results(state["messages"]), tools)]})
    graph.add_node("tools", ToolNode(tools))
    graph.add_edge(START, "record")
    graph.add_edge("record", "model")
    graph.add_conditional_edges("model", tools_condition)
    graph.add_edge("tools", "model")
    return graph.compile(checkpointer)


def new_thread(user_id: str) -> RunnableConfig:
    return {"configurable": {"thread_id": str(uuid.uuid4()), "user_id": user_id}}


def scripted_model(messages: Sequence[AnyMessage], _tools: list[BaseTool]) -> AIMessage:
    """Stands in for a language model: it calls `pay`, and then reports the result."""
    if isinstance(messages[-1], ToolMessage):
        return AIMessage(f"Result: {messages[-1].text}")
    args = {"merchant_id": "video", "yuan": "199.00", "order": f"order-{uuid.uuid4()}"}
    return AIMessage("", tool_calls=[{"name": "pay", "args": args, "id": f"call_{uuid.uuid4().hex}"}])


def main(user_id: str, words: str = "帮我续费会员，199元") -> None:
    with Client(os.environ["COUNTERSIGN_URL"], os.environ["ORCHESTRATOR_KEY"]) as orchestrator:
        graph = build_graph(scripted_model, orchestrator, InMemorySaver())
        thread = new_thread(user_id)
        state = graph.invoke({"messages": [HumanMessage(words)]}, thread)
        while "__interrupt__" in state:
            question = state["__interrupt__"][0].value
            print(f"Confirm at {question['approvalUrl']}", flush=True)
            # A server would return here, and resume the thread when a webhook or the feed names this payment.
            orchestrator.wait_for_payment(question["paymentId"], timeout=TASK_SECONDS)
            state = graph.invoke(Command(resume=True), thread)
        print(state["messages"][-1].text)


if __name__ == "__main__":
    main(*sys.argv[1:])
