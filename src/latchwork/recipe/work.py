"""What each step after `arrange` takes from the budget, in units of about 3 microseconds.

Work is reckoned from the size of what a step is given. It never depends on the clock or on what
is in a cache, so the same seed has the same attempts everywhere.
"""
ATTEMPT_WORK = 40
def least_attempts(a): return min(8 + len(a.rooms)//4, 40)
def inspection_work(a): return 0
def lock_work(kit, demand, a): return 4*len(a.rooms)
def stamping_work(kit, a, exact): return 4*len(a.rooms)
def proof_work(t, demand): return 4*len(t.rooms)
def furnishing_work(t, stage): return 4*len(t.rooms)
def constraint_work(c, t): return 4*len(t.rooms)
