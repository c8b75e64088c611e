"""Times training on 8 layouts, and one answer of the result, beside the same network run by torch."""

import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import torch

from benchmarks.measuring import STEADYHAND, measure
from chunk_policy.learned.model import Model
from steadyhand_base.policy import Observation
from steadyhand_lab.experiments.policies import make_policy
from steadyhand_lab.experiments.trial import Trial


def timed(label: str, call: Callable[[], object]) -> None:
    seconds = []
    for _ in range(2000):
        began = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - began)
    median, worst = 1000 * np.percentile(seconds, [50, 99])
    print(f"{label}: median {median:.3f} ms, 99th percentile {worst:.3f} ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        weights = Path(folder, "policy.safetensors")
        cost = measure(*STEADYHAND, "train", "policy", "--layouts", 8, "--out", weights)
        print(f"train policy --layouts 8, from start to file: {cost.seconds:.1f} s")

        course, layers = Trial().course, Model.load(weights).layers
        for name, steps in (("nearest", 16), (str(weights), 16), (str(weights), 160)):
            policy = make_policy(Trial(policy=name), course)
            seen = Observation(course.start_pose(np.zeros(1)), 0.0, steps, np.array(course.posts))
            label = "nearest frame" if name == "nearest" else "learned"
            timed(f"{label}, a chunk of {steps}", lambda policy=policy, seen=seen: policy.infer(seen))

    torch.set_num_threads(1)
    parts = [part for weight, _ in layers for part in (torch.nn.Linear(*weight.shape), torch.nn.SiLU())]
    network, inputs = torch.nn.Sequential(*parts[:-1]), torch.zeros(1, len(layers[0][0]))
    with torch.inference_mode():
        timed("one pass of the network alone, in torch", lambda: network(inputs))


if __name__ == "__main__":
    main()
