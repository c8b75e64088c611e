# One step of a clearing, and the reasons for it. A number that doesn't apply is NaN.

# A glass has been taken.
string TAKE=take
# A push has been chosen, and is about to be made.
string PUSH=push
# The same push again, with what was felt and where the glass was found.
string LANDED=landed
# A glass is left on the table.
string REFUSE=refuse
# The clearing is over, however it ended.
string END=end

# From the goal.
uint32 round
string kind
int32 glass
# The decision as a sentence. For a refusal, the reason.
string explanation

# Take: the room believed to be left over [m].
float64 spare

# Push and landed. Each vetoed candidate counts once, under the first veto that it met.
PushPlan plan
uint32 candidates
string[] vetoes
uint32[] vetoed
float64 topple_chance
# Pushes in the plan that this one begins.
uint32 depth
float64[2] predicted
float64[2] landed
Felt felt

# End: looks spent on the table, and seconds spent thinking.
uint32 looks
float64 thinking
