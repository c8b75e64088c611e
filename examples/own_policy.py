"""A policy of your own. See what delay and latency do to it, from the repository's root:

./run sweep examples/own_policy.yaml
"""

import numpy as np


class Slalom:
    """Weaves through the posts that it is told of, on the bench's arm: two links of 0.5 m."""

    def reset(self) -> None:
        """Called before each episode. This policy remembers nothing."""

    def infer(self, observation: dict) -> dict:
        shoulder, elbow = observation["state"]
        posts, steps = observation["posts"], observation["steps"]
        now = 0.5 * (np.cos(shoulder) + np.cos(shoulder + elbow))

        x = now + 0.12 * observation["period"] * np.arange(1, steps + 1)
        y = np.interp(x, *posts.T) + 0.09 * np.cos(np.pi * (x - posts[0, 0]) / 0.2)
        x = np.minimum(x, 0.62)

        bend = 2 * np.arccos(np.minimum(np.hypot(x, y), 1))
        return {"actions": np.stack([np.arctan2(y, x) - bend / 2, bend], axis=1)}  # (steps, joints) [rad]
