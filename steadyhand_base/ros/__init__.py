"""What every node shares. In each package, only ros/ imports ROS."""
