# The tracker asks the policy for a chunk.

# The stamp is the time to plan from. The answer carries it back.
std_msgs/Header header

# Never zero. Each tracker starts from a random number, and adds one at every reset. The answer carries it back.
uint32 episode

string[] joint_names

# The pose to plan from [rad or m]: the measured one, or the predicted one under the predictive law.
float64[] position

# How many steps the tracker would like. A chunk of another length is followed too.
uint32 steps
