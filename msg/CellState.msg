# The truth about the simulated cell, for scoring and drawing. No planner listens to it.

# `happening` is one of these three once all is at rest, and else the phase of the push under way.
string LAID=laid
string PUSHED=pushed
string TAKEN=taken

# The stamp is simulated time.
std_msgs/Header header
# Counts the tables laid, from 0.
uint32 round
string happening
# The glass that was pushed or taken.
int32 glass
# Only when laid: the table as JSON, as in a tables file.
string table

# The centre of each glass's base, by id. Those that were taken stand far away.
geometry_msgs/Pose[] glasses
bool[] on_table
# The jaw's tip, with +x forward.
geometry_msgs/Pose jaw
# Looks spent on this table.
uint32 looks
