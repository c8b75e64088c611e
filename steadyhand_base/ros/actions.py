"""Serving and awaiting actions on the single-threaded executor."""

import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from rclpy.action import ActionClient, ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from steadyhand_base.errors import SteadyhandError
from steadyhand_base.ros.peers import Peer
from steadyhand_base.ros.shell import STEADY, ShellNode

PATIENCE_SECONDS = 60.0
POLL_SECONDS = 0.02
WATCH_SECONDS = 0.5
SOON_SECONDS = 0.0001

# Every change of status publishes all the goals that a server still keeps. With rclpy's default of
# 15 minutes, each goal is slower than the one before.
RESULT_SECONDS = 5


def serve(
    node: ShellNode[Any], action: Any, name: str, execute: Callable[[ServerGoalHandle], Awaitable[Any]]
) -> ActionServer:
    """An action server that accepts every goal and every request to cancel.

    If `execute` raises, the node ends. rclpy alone would log it and leave the arm moving.
    """

    async def guarded(goal: ServerGoalHandle) -> Any:
        try:
            return await execute(goal)
        except Exception as error:
            node.finish(error)
            return action.Result()

    return ActionServer(
        node,
        action,
        name,
        guarded,
        cancel_callback=lambda _goal: CancelResponse.ACCEPT,
        result_timeout=RESULT_SECONDS,
    )


async def pause(node: Node, seconds: float) -> None:
    """Let other callbacks run for a while, by the machine's clock."""
    over = Future()
    with _every(node, seconds, lambda: over.done() or over.set_result(None)):
        await over


async def until(
    node: Node, ready: Callable[[], object], what: str, seconds: float = PATIENCE_SECONDS
) -> None:
    """Let other callbacks run until `ready()`. `what` names the thing awaited, for the error."""
    deadline = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > deadline:
            raise SteadyhandError(f"{what} did not appear within {seconds:g} s.")
        await pause(node, POLL_SECONDS)


def patience(silence: str, peers: Sequence[Peer]) -> Callable[[], None]:
    """A check for a thread that waits. It raises if a peer goes, or with `silence` once the time is up."""
    deadline = time.monotonic() + PATIENCE_SECONDS

    def check() -> None:
        for peer in peers:
            peer.check()
        if time.monotonic() > deadline:
            raise SteadyhandError(f"{silence} within {PATIENCE_SECONDS:g} s.")

    return check


async def together(node: ShellNode[Any], *works: Awaitable[None]) -> None:
    """Await coroutines side by side, and raise the first of their failures once all have ended."""

    async def outcome(work: Awaitable[None]) -> Exception | None:
        try:
            await work
        except Exception as error:
            return error
        return None

    tasks = [node.spinner.create_task(outcome, work) for work in works]
    for error in [await _promptly(node, task) for task in tasks]:
        if error:
            raise error


async def answer(node: ShellNode[Any], future: Future, server: Peer) -> Any:
    """Await a call's answer, or raise once the node that owes it is gone."""

    def watch() -> None:
        try:
            server.check()
        except SteadyhandError as error:
            if not future.done():
                future.set_exception(error)

    with _every(node, WATCH_SECONDS, watch):
        return await _promptly(node, future)


async def achieve(client: ActionClient, goal: Any, server: Peer, on_feedback: Callable[[Any], None]) -> Any:
    """Send a goal and await its end. The answer has a `status` and a `result`."""
    sent = client.send_goal_async(goal, feedback_callback=lambda message: on_feedback(message.feedback))
    handle = await answer(client._node, sent, server)
    if not handle.accepted:
        raise SteadyhandError(f"{type(goal).__name__.removesuffix('_Goal')} rejected its goal.")
    return await answer(client._node, handle.get_result_async(), server)


@contextmanager
def _every(node: Node, seconds: float, callback: Callable[[], object]) -> Iterator[None]:
    """A passing timer. It has a group of its own, as a group keeps a trace of every timer that it had."""
    timer = node.create_timer(seconds, callback, ReentrantCallbackGroup(), STEADY)
    try:
        yield
    finally:
        node.destroy_timer(timer)


def _promptly(node: ShellNode[Any], future: Future) -> Future:
    """EventsExecutor resumes a waiting task only after an event, so a timer follows the future's end."""
    future.add_done_callback(lambda _: node.spinner.create_task(pause, node, SOON_SECONDS))
    return future
