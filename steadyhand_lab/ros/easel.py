"""Shows a scene to rviz. Nothing is drawn while nobody listens, and then only what has changed is sent."""

from collections.abc import Callable
from typing import Any

from geometry_msgs.msg import Point, Pose, Quaternion, Vector3
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from steadyhand_lab.views.shapes import Scene, Shape

FRAME_SECONDS = 0.05
MARKERS = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


class Easel:
    """Whenever a listener joins, the whole scene is sent again."""

    def __init__(self, node: Node, scene: Callable[[], Scene]) -> None:
        self._node, self._scene = node, scene
        self._markers = node.create_publisher(MarkerArray, "markers", MARKERS)
        self._shown: dict[tuple[str, int], Shape] = {}
        self._listeners = 0
        self._stale = False
        node.create_timer(FRAME_SECONDS, self.draw)

    def follow(self, kind: Any, topic: str, qos: QoSProfile, update: Callable[[Any], None]) -> None:
        """Subscribe to messages that change the scene."""

        def heard(message: Any) -> None:
            update(message)
            self._stale = True

        self._node.create_subscription(kind, topic, heard, qos)

    def draw(self) -> None:
        before, self._listeners = self._listeners, self._markers.get_subscription_count()
        joined = self._listeners > before
        if not (joined or (self._listeners and self._stale)):
            return
        shapes = {(group, index): shape for group, each in self._scene().items() for index, shape in enumerate(each)}
        markers = [_marker(key, shape) for key, shape in shapes.items() if joined or self._shown.get(key) != shape]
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
    # rviz warns of any part of the scale that a type has no use for.
    used = {"line_strip": (1, 0, 0), "text_view_facing": (0, 0, 1)}.get(shape.form, (1, 1, 1))
    marker.scale = _triple(Vector3, tuple(size * use for size, use in zip(shape.size, used, strict=True)))
    return marker


def _triple(kind: Any, values: tuple[float, ...]) -> Any:
    x, y, z = values
    return kind(x=float(x), y=float(y), z=float(z))
