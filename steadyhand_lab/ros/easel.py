"""Shows a scene to rviz. Nothing is drawn while nobody listens, and then only what has changed is sent."""

from collections.abc import Callable
from functools import partial
from typing import Any

from geometry_msgs.msg import Point, Pose, Quaternion, Vector3
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.subscription import Subscription
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from steadyhand_lab.views.shapes import Scene, Shape

FRAME_SECONDS = 0.05
CHANGES_A_WHOLE_SCENE = 50
MARKERS = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Easel:
    """The whole scene is sent when a listener joins, and now and then for those who watch a bag's middle."""

    def __init__(self, node: Node, scene: Callable[[], Scene]) -> None:
        self._node, self._scene = node, scene
        self._markers = node.create_publisher(MarkerArray, "markers", MARKERS)
        self._shown: dict[tuple[str, int], Shape] = {}
        self._listeners = self._changes = 0
        self._stale = False
        self._openers: list[Callable[[], Subscription]] = []
        self._opened: list[Subscription] = []
        node.create_timer(FRAME_SECONDS, self.draw)

    def follow(self, kind: Any, topic: str, qos: QoSProfile, update: Callable[[Any], None]) -> Subscription:
        """Subscribe to messages that change the scene."""

        def heard(message: Any) -> None:
            update(message)
            self._stale = True

        return self._node.create_subscription(kind, topic, heard, qos)

    def follow_while_watched(
        self, kind: Any, topic: str, qos: QoSProfile, update: Callable[[Any], None]
    ) -> None:
        """For messages that leave nothing behind, so that their publisher rests while nobody listens."""
        self._openers.append(partial(self.follow, kind, topic, qos, update))

    def draw(self) -> None:
        before, self._listeners = self._listeners, self._markers.get_subscription_count()
        if self._listeners and not before:
            self._opened = [opener() for opener in self._openers]
        while self._opened and not self._listeners:
            self._node.destroy_subscription(self._opened.pop())
        joined = self._listeners > before
        if joined or (self._listeners and self._stale):
            self._changes = 0 if joined else (self._changes + 1) % CHANGES_A_WHOLE_SCENE
            self._send(everything=not self._changes)

    def _send(self, everything: bool) -> None:
        shapes = {
            (group, index): shape for group, each in self._scene().items() for index, shape in enumerate(each)
        }
        markers = [
            _marker(key, shape)
            for key, shape in shapes.items()
            if everything or self._shown.get(key) != shape
        ]
        markers += [_marker(key, None) for key in self._shown if key not in shapes]
        self._shown, self._stale = shapes, False
        if markers:
            self._markers.publish(MarkerArray(markers=markers))


def _marker(key: tuple[str, int], shape: Shape | None) -> Marker:
    marker = Marker(ns=key[0], id=key[1], action=Marker.DELETE if shape is None else Marker.ADD)
    marker.header.frame_id = "world"
    if shape is None:
        return marker
    w, x, y, z = shape.turn
    marker.type = getattr(Marker, shape.form.upper())
    marker.pose = Pose(position=_triple(Point, shape.position), orientation=Quaternion(w=w, x=x, y=y, z=z))
    marker.color = ColorRGBA(**dict(zip("rgba", map(float, shape.colour), strict=True)))
    marker.points, marker.text = [_triple(Point, point) for point in shape.points], shape.text
    marker.scale = _triple(Vector3, shape.size)
    return marker


def _triple(kind: Any, values: tuple[float, ...]) -> Any:
    x, y, z = values
    return kind(x=float(x), y=float(y), z=float(z))
