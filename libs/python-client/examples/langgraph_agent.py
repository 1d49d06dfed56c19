"""A LangGraph agent that pays, pauses for the user's confirmation, and resumes.

LangGraph resumes a node by running it again from its first line, so `pay` proposes its payment again. The idempotency
key is the tool call's id, which is in the checkpoint: each run gets the same payment back, as it now stands.

    COUNTERSIGN_URL=... ORCHESTRATOR_KEY=... python langgraph_agent.py USER_ID
"""

import json
import os
import sys
import uuid
from collections.abc import Callable, Sequence
from decimal import Decimal
from typing import Annotated, Any

from langchain_core.messages import AIMessage, AnyMessage, HumanMessage, ToolMessage
from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool, InjectedToolCallId, tool
from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt
from pydantic import Field

from countersign import Client, ConflictError, InvalidRequestError

Model = Callable[[Sequence[AnyMessage], list[BaseTool]], AIMessage]
"""With a real one: `lambda messages, tools: chat_model.bind_tools(tools).invoke(messages)`."""

Graph = CompiledStateGraph[MessagesState, None, MessagesState, MessagesState]

TASK_SECONDS = 86_400
"""As long as the user has to confirm, so that the graph can still resume then."""


def payment_tool(orchestrator: Client) -> BaseTool:
    @tool
    def pay(
        merchant_id: str,
        yuan: Annotated[Decimal, Field(gt=0, max_digits=12, decimal_places=2)],
        order: str,
        call_id: Annotated[str, InjectedToolCallId],
        config: RunnableConfig,
    ) -> str:
        """Pay a merchant for an order. `yuan` is a decimal such as "19.90"."""
        # A fresh token on each run: a pause can outlast one, and a checkpoint is no place for a credential.
        agent = orchestrator.with_token(orchestrator.renew_task_token(config["configurable"]["task_id"])["token"])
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


def build_graph(model: Model, orchestrator: Client, checkpointer: BaseCheckpointSaver[Any]) -> Graph:
    tools = [payment_tool(orchestrator)]
    graph = StateGraph(MessagesState)
    graph.add_node("model", lambda state: {"messages": [model(state["messages"], tools)]})
    graph.add_node("tools", ToolNode(tools))
    graph.add_edge(START, "model")
    graph.add_conditional_edges("model", tools_condition)
    graph.add_edge("tools", "model")
    return graph.compile(checkpointer)


def open_thread(orchestrator: Client, user_id: str, words: str) -> RunnableConfig:
    """The user's words reach Countersign from this code, and never through the model."""
    task = orchestrator.open_task(
        {
            "userId": user_id,
            "agentId": "assistant",
            "purpose": "shopping",
            "utterance": words,
            "lifetimeSeconds": TASK_SECONDS,
        }
    )
    return {"configurable": {"thread_id": task["id"], "task_id": task["id"]}}


def scripted_model(messages: Sequence[AnyMessage], _tools: list[BaseTool]) -> AIMessage:
    """Stands in for a language model: it calls `pay`, and then reports the result."""
    if isinstance(messages[-1], ToolMessage):
        return AIMessage(f"Result: {messages[-1].text}")
    args = {"merchant_id": "video", "yuan": "199.00", "order": f"order-{uuid.uuid4()}"}
    return AIMessage("", tool_calls=[{"name": "pay", "args": args, "id": f"call_{uuid.uuid4().hex}"}])


def main(user_id: str, words: str = "帮我续费会员，199元") -> None:
    with Client(os.environ["COUNTERSIGN_URL"], os.environ["ORCHESTRATOR_KEY"]) as orchestrator:
        graph = build_graph(scripted_model, orchestrator, InMemorySaver())
        thread = open_thread(orchestrator, user_id, words)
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
