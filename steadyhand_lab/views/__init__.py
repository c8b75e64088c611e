"""The course and the cell as scenes, which rviz and the animations both draw. Nothing here needs ROS."""
