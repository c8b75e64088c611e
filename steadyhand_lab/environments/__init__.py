"""Gymnasium environments on the bench's own core. Importing this registers them."""

import gymnasium

gymnasium.register("steadyhand/Course-v0", f"{__name__}.course:CourseEnv")
gymnasium.register("steadyhand/Glasses-v0", f"{__name__}.glasses:GlassesEnv")
