# One glass in one look. Metres, with the robot's base at (0, 0).

# Stays with the glass from look to look.
int32 id
# Its axis is less than 20 degrees from vertical.
bool standing
# The centre of its base.
float64 x
float64 y
float64 height
# Diameters.
float64 widest
float64 foot
