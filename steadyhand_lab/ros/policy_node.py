"""The policy node: serves whatever the `policy` setting names."""

from typing import Any

import numpy as np

from chunk_policy.ros.server import PolicyServer
from steadyhand_base.ros.shell import ShellNode, run_node
from steadyhand_lab.experiments.policies import make_policy
from steadyhand_lab.graph.policy_settings import PolicyNodeSettings


class PolicyNode(ShellNode[PolicyNodeSettings]):
    def __init__(self, host: ShellNode[Any] | None = None) -> None:
        super().__init__("policy", PolicyNodeSettings, host)
        settings = self.settings
        posts = None if settings.posts is None else np.array(settings.posts)
        PolicyServer(self, make_policy(settings, settings.course), settings.lockstep, posts, settings.observe)


def main() -> int:
    return run_node(PolicyNode)
