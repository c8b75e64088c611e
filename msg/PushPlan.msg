# Descend at `start`, feel forward for up to `reach`, go on by `travel` from the touch, back off and lift.

int32 glass
# The fingertips' x and y [m].
float64[2] start
# Anticlockwise from +x [rad].
float64 heading
float64 reach
float64 travel
