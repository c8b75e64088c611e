"""What joins the four packages: commands, experiments, graphs, logs and reports."""
