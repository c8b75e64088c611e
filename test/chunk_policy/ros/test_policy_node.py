import io
import re

import numpy as np
import own_policies
import PIL.Image
import pytest
from geometry_msgs.msg import Pose
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CompressedImage, Image, JointState
from std_msgs.msg import Float64MultiArray, String
from steadyhand.msg import Chunk, ChunkRequest
from toy_arm import ToyArm, tracker

from chunk_policy.observed import as_observed
from steadyhand_base.errors import InputError
from steadyhand_base.ros.wire import LATCHED
from steadyhand_lab.experiments.batch import simulate
from steadyhand_lab.experiments.trial import Trial
from steadyhand_lab.graph.arm import run_arms
from steadyhand_lab.graph.description import Process

PIXELS = np.arange(24, dtype=np.uint8).reshape(2, 4, 3) * 10


def own(name, **more):
    return Process(
        "policy_node", {"policy": f"{own_policies.__file__}:{name}", "policy_timeout": 60.0} | more
    )


def image(pixels, encoding, padding=0, **more):
    rows = [row.tobytes() + bytes(padding) for row in pixels]
    size = {"height": len(rows), "width": pixels.shape[1], "step": len(rows[0])}
    return Image(encoding=encoding, data=b"".join(rows), **size, **more)


@pytest.mark.parametrize("name", ["Raises", "Hangs", "NotANumber", "Turned"])
def test_a_faulty_policy_stops_the_arm_and_is_named(probe, name):
    graph = probe(tracker(), own(name, policy_timeout=2.0 if name == "Hangs" else 60.0))
    arm = ToyArm(graph, obeys=False)  # It never arrives, so only a stop can zero its commands.
    graph.until(lambda: arm.moving)
    said = f'policy ".*:{name}" .*{own_policies.FAULTS[name]}'
    graph.until(lambda: all(re.search(said, graph.log(node)) for node in ("tracker", "policy")))
    graph.until(lambda: not arm.moving)
    assert graph.until(graph.run.children["policy"].poll) == 1


def test_the_observation_holds_the_latest_image_and_task(probe):
    graph = probe(tracker(), own("Watches", observe=["camera/image", "/task"]))
    arm, red = ToyArm(graph), [200]
    graph.node.create_publisher(String, "task", LATCHED).publish(String(data="wave"))
    graph.until(lambda: "camera/image has sent no message yet" in graph.log("policy"))
    assert not np.any(arm.commands)
    camera = graph.node.create_publisher(Image, "camera/image", qos_profile_sensor_data)
    frame = lambda: image(np.full((48, 64, 3), [0, 0, red[0]], np.uint8), "bgr8")  # noqa: E731
    graph.node.create_timer(0.05, lambda: camera.publish(frame()))
    graph.until(lambda: np.allclose(arm.pose, [0.2, 0.4], atol=0.01))
    red[0] = 50
    graph.until(lambda: np.allclose(arm.pose, [0.05, 0.4], atol=0.01))


def test_demonstrations_are_served_in_the_order_of_the_arms_joints(probe, tmp_path):
    rows = (f"{step / 20},{step / 100},{-step / 50},1" for step in range(60))
    (tmp_path / "shown.csv").write_text("\n".join(["time,a.position,b.position,c.position", *rows]))
    graph = probe(Process("policy_node", {"policy": str(tmp_path / "shown.csv")}))
    chunks, requests = graph.listen(Chunk, "chunk"), graph.publisher(ChunkRequest, "chunk_request")
    request = ChunkRequest(joint_names=["b", "c", "a"], position=[-0.2, 1.0, 0.1], steps=2, episode=1)
    graph.node.create_timer(0.1, lambda: requests.publish(request))
    assert graph.until(lambda: chunks)[0].values == pytest.approx([-0.22, 1, 0.11, -0.24, 1, 0.12])
    request.joint_names = ["x", "y", "z"]
    graph.until(lambda: "is for the joints a, b, c, but the arm has x, y, z" in graph.log("policy"))


def test_the_learned_policy_gives_the_batch_engines_run(tmp_path):
    trial = Trial(policy="learned", shift=0.07, tilt=-0.15, runs=1)
    ((over_ros,),) = run_arms([trial], tmp_path)
    assert len(over_ros.poses) > 150
    assert over_ros.poses == pytest.approx(simulate(trial, range(1)).poses[: len(over_ros.poses)], abs=1e-9)


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        (image(PIXELS, "rgb8", padding=4), PIXELS),
        (image(PIXELS[..., ::-1], "bgr8"), PIXELS),
        (image(np.dstack([PIXELS[..., ::-1], PIXELS[..., 0]]), "bgra8"), PIXELS[..., [0, 1, 2, 0]]),
        (image(PIXELS[..., 0], "mono8"), PIXELS[..., 0]),
        (image(PIXELS[..., 0].astype(">u2"), "16UC1", is_bigendian=1), PIXELS[..., 0].astype("u2")),
        (image(PIXELS[..., 0].astype("f4"), "32FC1"), PIXELS[..., 0].astype("f4")),
        (image(np.uint8([[[81, 90], [16, 240]]]), "yuv422_yuy2"), np.uint8([[[254, 0, 0], [179, 0, 0]]])),
        (Float64MultiArray(data=[1.0, 2.0]), np.array([1.0, 2.0])),
    ],
    ids=lambda value: getattr(value, "encoding", ""),
)
def test_images_are_arrays_that_the_policy_may_write_to(message, expected):
    found = as_observed(message)
    np.testing.assert_array_equal(found, expected, strict=True)
    assert found.flags.writeable


def test_a_compressed_image_is_decoded():
    PIL.Image.fromarray(PIXELS).save(packed := io.BytesIO(), "png")
    np.testing.assert_array_equal(as_observed(CompressedImage(data=packed.getvalue())), PIXELS)
    with pytest.raises(InputError, match="not a whole JPEG or PNG"):
        as_observed(CompressedImage(data=packed.getvalue()[:45]))


def test_other_messages_are_dicts():
    state = as_observed(JointState(name=["a"], position=[0.5]))
    assert (state["name"], state["position"].tolist(), state["header"]["stamp"]["sec"]) == (["a"], [0.5], 0)
    assert as_observed(Pose())["orientation"]["w"] == 1


@pytest.mark.parametrize(("change", "cause"), [({"encoding": "nv21"}, "nv21"), ({"height": 3}, "24 bytes")])
def test_an_image_that_cannot_be_read_says_why(change, cause):
    message = image(PIXELS, "rgb8")
    setattr(message, *change.popitem())
    with pytest.raises(InputError, match=cause):
        as_observed(message)
