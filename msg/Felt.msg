# What the jaw's force sensor told of a push.

# It met something on the way down.
bool blocked
bool touched
# From the start to the touch [m]. Read only if `touched`.
float64 touch_distance
# The force limit ended the push.
bool jammed
# [N]
float64 peak_force
# From the touch to where the jaw stopped [m].
float64 pushed
