"""Users' policies, good and bad, for an arm of two joints."""

import sys
import threading

import numpy as np


class Steady:
    """Goes to 2 rad on each joint. The others do so too, until their third chunk."""

    def __init__(self):
        self.calls = 0

    def reset(self):
        self.calls = 0

    def infer(self, observation):
        self.calls += 1
        actions = np.full((observation["steps"], 2), 2.0)
        return {"actions": actions if self.calls < 3 else self.spoil(actions)}

    def spoil(self, actions):
        return actions


def _spoiled(spoil):
    return type("Spoiled", (Steady,), {"spoil": staticmethod(spoil)})


Raises = _spoiled(lambda _: {}["camera"])
Exits = _spoiled(lambda _: sys.exit(0))
Hangs = _spoiled(lambda _: threading.Event().wait())
NotANumber = _spoiled(lambda actions: actions * [1, np.nan])
Infinite = _spoiled(lambda actions: actions * np.inf)
Turned = _spoiled(lambda actions: actions.T)
Flat = _spoiled(lambda actions: actions[0])
Empty = _spoiled(lambda actions: actions[:0])
Words = _spoiled(lambda _: [["left", "right"]])
Nothing = _spoiled(lambda _: None)
FAULTS = {
    "Raises": r"raised KeyError: 'camera' \(own_policies.py, line \d+\)",
    "Exits": "raised SystemExit",
    "Hangs": "hung",
    "NotANumber": "returned NaN for (joint 2|wrist) at step 0",
    "Infinite": "returned inf",
    "Turned": r"shape \(2, 16\). The shape should be \(steps, 2\)",
    "Flat": r"shape \(2,\)",
    "Empty": r"shape \(0, 2\)",
    "Words": "not an array of numbers",
    "Nothing": "returned None",
}


class Chatty(Steady):
    def infer(self, observation):
        print("thinking")
        observation["state"][:] = np.nan
        observation["posts"][:] = np.nan
        return super().infer(observation)["actions"].tolist()


class Watches(Steady):
    """Its targets are the red of the camera's first pixel, and the length of the task."""

    def infer(self, observation):
        target = [observation["camera/image"][0, 0, 0] / 1000, len(observation["/task"]) / 10]
        return {"actions": [target] * observation["steps"]}


instance = Steady()


def factory():
    return Steady()
