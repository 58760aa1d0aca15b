# The team's settings. "memrepo config list" shows them all, with their defaults.
format: 1
profile: minimal

# Turned on by memrepo connect.
capture:
  enabled: true
