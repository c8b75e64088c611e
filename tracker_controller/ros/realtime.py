"""The tracker for real arms: it ticks on a timer, waits for nobody, and stops the arm when in doubt."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger
from steadyhand.msg import Chunk, ChunkRequest
from trajectory_msgs.msg import JointTrajectory

from steadyhand_base import chunk as core
from steadyhand_base.errors import InputError
from steadyhand_base.ros.packing import StateReader
from steadyhand_base.ros.shell import STEADY, ShellNode
from steadyhand_base.ros.wire import RELIABLE
from tracker_controller.controller import MAX_SKEW, Controller, skew_message
from tracker_controller.intake import Offer
from tracker_controller.ros.health import Health
from tracker_controller.ros.messages import chunk_offer, request_bytes, trajectory_offer
from tracker_controller.ros.outlet import Outlet
from tracker_controller.settings import TrackerSettings

WATCHDOG_SECONDS = 0.02
HEARD_SECONDS = 0.25
DISCOVERY_SECONDS = 3.0  # Until then, an arm that hasn't been heard is no news.
_UNHEARD_HINT = "Check the topic and ROS_DOMAIN_ID. For an arm on another machine, set discovery to subnet."


class RealTime:
    def __init__(self, node: ShellNode[TrackerSettings], controller: Controller) -> None:
        self.controller = controller
        self.fault = f"no message has come on {node.resolve_topic_name('joint_states')}. {_UNHEARD_HINT}"
        """Why the arm is stopped. Empty while it is free to move."""
        self.goal: object = None
        """The action goal in charge. The policy is not asked while there is one."""
        self.interruption = ""
        """Why the last goal lost its charge."""
        self._node = node
        self._outlet = Outlet(node, controller)
        self._health = Health(node, controller)
        self._unheard = self.fault
        self._latched = ""
        self._born = self._ticked = time.monotonic()
        self._deaf_until = 0.0
        self._stamp = 0.0
        self._states = StateReader()
        self._first_episode = controller.episode
        self._requests = node.create_publisher(ChunkRequest, "chunk_request", RELIABLE)
        node.create_subscription(
            JointState, "joint_states", self._on_state, qos_profile_sensor_data, raw=True
        )
        node.create_subscription(Chunk, "chunk", self._on_chunk, RELIABLE)
        node.create_subscription(JointTrajectory, "joint_trajectory", self._on_trajectory, RELIABLE)
        node.create_service(Trigger, "~/stop", partial(self._on_trigger, "told to stop, until ~/reset."))
        node.create_service(Trigger, "~/reset", partial(self._on_trigger, ""))
        self._simulated = node.get_parameter("use_sim_time").value
        node.create_timer(controller.settings.dt, self.tick, clock=None if self._simulated else STEADY)
        node.create_timer(WATCHDOG_SECONDS, self._watch, clock=STEADY)
        node.create_timer(HEARD_SECONDS, self._check_heard, clock=STEADY)

    def now(self) -> float:
        return self._node.get_clock().now().nanoseconds * 1e-9

    def tick(self) -> None:
        if self._just_woke():
            return
        controller, now = self.controller, self.now()
        if fault := self._find_fault():
            self._stop_for(fault)
            return
        if self.fault:
            self.fault = ""
            controller.begin(now)
        if not self._keep_time(now):
            return
        asked = None if self.goal else controller.request()
        if (output := controller.step()) is not None:
            self._outlet.send(output)
        if asked:
            self._requests.publish(request_bytes(controller, asked))

    def take(self, offer: Offer) -> core.Chunk:
        """Hand a chunk to the controller, in place of any goal. Raises `InputError` to refuse it."""
        if self.fault:
            raise InputError(f"the arm is stopped: {self.fault}")
        self._keep_time(self.now())
        chunk = self.controller.offer(offer, self.now())
        self.goal, self.interruption = None, "a later chunk took over."
        return chunk

    def halt(self, why: str) -> None:
        self._outlet.stop()
        self.controller.halt(self.now())
        self.goal, self.interruption = None, why

    def close(self) -> None:
        self._outlet.close()

    def _just_woke(self) -> bool:
        """Whether to skip this tick: after a stall, the states that came meanwhile take a moment to hear."""
        settings, before, now = self.controller.settings, self._ticked, time.monotonic()
        self._ticked, grace = now, settings.state_timeout / 2
        if self.fault or self._simulated or not self.controller.senses.silent(now - settings.state_timeout):
            self._deaf_until = 0.0
        elif not self._deaf_until and now - before > max(grace, 1.5 * settings.dt):
            self._deaf_until = now + grace
        return now < self._deaf_until

    def _keep_time(self, now: float) -> bool:
        """Count the ticks that were missed. False if they were so many that the plan had to be dropped."""
        controller, timeline = self.controller, self.controller.tracker.timeline
        lateness, timeout = controller.lateness(now), controller.settings.state_timeout
        idle = timeline.target is None and not timeline.remaining
        if not -timeout <= lateness <= (max(timeout, MAX_SKEW) if idle else timeout):
            cause = "With use_sim_time, /clock has jumped" if self._simulated else "It stalled, or was set"
            self.halt(f"stopped: the tracker's clock moved by {lateness:+.2f} s in one tick. {cause}.")
            self._health.warn("clock jumps", self.interruption)
            return False
        if (missed := int(lateness * controller.settings.rate)) > 0:
            controller.miss(missed)
            self._health.counts["missed ticks"] += missed
        return True

    def _find_fault(self) -> str:
        if self._latched or self._node.finished:
            return self._latched or "shutting down."
        timeout, now = self.controller.settings.state_timeout, time.monotonic()
        if self._simulated and now - self._ticked > timeout:
            return "use_sim_time is on, but /clock is silent or paused."
        if silent := self.controller.senses.silent(since=now - timeout):
            return (
                self._unheard
                or f"joint_states has had no position for {', '.join(silent)} within {timeout:g} s."
            )
        return ""

    def _stop_for(self, fault: str) -> None:
        if self.fault:
            self._outlet.stop()
        else:
            self.halt(fault)
            self._tell(fault)  # It may be over before the watchdog looks.
        self.fault = fault

    def _watch(self) -> None:
        """Runs on the machine's steady clock, so it acts even when /clock has stopped the ticks."""
        if self._simulated and (fault := self._find_fault()):
            self._stop_for(fault)
        if self._stamp and not self.fault and abs(self._stamp - self.now()) > MAX_SKEW:
            self._health.warn("clock mismatches", f"joint_states is {skew_message(self._stamp, self.now())}")
        self._tell(self.fault)

    def _check_heard(self) -> None:
        if self.controller.tracker.timeline.remaining and (warning := self._outlet.unheard()):
            self._health.warn("unheard commands", warning)

    def _tell(self, fault: str) -> None:
        starting = (
            self.controller.episode == self._first_episode
            and time.monotonic() < self._born + DISCOVERY_SECONDS
        )
        if not (self._node.finished or (fault and starting)):
            self._health.update(fault)

    def _on_state(self, data: bytes) -> None:
        self._stamp, names, positions = self._states.read(data)
        self.controller.senses.read(names, positions, time.monotonic())
        self._unheard = ""

    def _on_chunk(self, message: Chunk) -> None:
        if message.episode and self.goal:
            return  # an answer that was on its way when the goal came
        if message.failure:
            self.halt(f"stopped: {message.failure}")
            self._health.warn("policy failures", self.interruption)
            return
        chunk = self._try(chunk_offer, message)
        if chunk and message.episode and (advice := self.controller.shortfall(chunk)):
            self._health.warn("short chunks", advice)

    def _on_trajectory(self, message: JointTrajectory) -> None:
        self._try(trajectory_offer, message)

    def _try(self, read: Callable[[Any], Offer], message: Any) -> core.Chunk | None:
        try:
            return self.take(read(message))
        except InputError as error:
            self._health.warn("refused chunks", f"refused a chunk: {error}")
            return None

    def _on_trigger(self, latch: str, _request: Trigger.Request, response: Trigger.Response) -> Any:
        self._latched = latch
        if latch:
            self._stop_for(latch)
        else:
            self.halt("the tracker was reset.")
        response.success, response.message = True, f"episode {self.controller.episode}"
        return response
