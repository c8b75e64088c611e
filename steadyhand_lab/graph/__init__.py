"""The ROS graphs: what they hold, and how they start, record and stop."""
