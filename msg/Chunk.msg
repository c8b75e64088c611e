# A policy's next actions, evenly spaced in time.

# Joint speeds [rad/s or m/s], each held for one step.
string VELOCITY=velocity
# Offsets from `origin`, not from the step before [rad or m].
string RELATIVE=relative
# Joint positions [rad or m].
string ABSOLUTE=absolute

# The stamp is the time that the chunk was planned from. Zero means now.
std_msgs/Header header

# From the ChunkRequest that this answers. Zero if nobody asked.
uint32 episode

string kind
string[] joint_names

# Steps a second. Step i is due (i + 1) / rate after the stamp.
float64 rate

# The pose that the chunk was planned from. If empty, the tracker takes the pose that it saw at the stamp.
float64[] origin

# Steps x joints, one step after another.
float64[] values

# Why the policy has no chunk to give. If not empty, the tracker stops the arm and reports it.
string failure
