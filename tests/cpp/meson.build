# The shorthands, from C++.
