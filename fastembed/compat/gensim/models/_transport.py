"""The earth mover's distance between two bags of words, exactly, with SciPy's solvers."""

import math

import numpy as np

from ....basics.arrays import Doubles, Longs

_MOST_PARCELS = 300  # up to which an assignment is quicker than a linear program


def transport_cost(supply: Longs, demand: Longs, costs: Doubles) -> float:
    """The least mean cost of moving the one's shares onto the other's. Both are counts."""
    from scipy import optimize, sparse

    total = math.lcm(int(supply.sum()), int(demand.sum()))
    supply, demand = supply * (total // supply.sum()), demand * (total // demand.sum())
    if total <= _MOST_PARCELS:  # some best plan moves whole parcels
        parcels = costs.repeat(supply, axis=0).repeat(demand, axis=1)
        return float(parcels[optimize.linear_sum_assignment(parcels)].mean())
    sources, targets = np.divmod(routes := np.arange(costs.size), len(demand))
    ends = np.concatenate([sources, len(supply) + targets]), np.tile(routes, 2)
    plan = optimize.linprog(
        costs.ravel(),
        A_eq=sparse.csc_array((np.ones(2 * costs.size), ends)),
        b_eq=np.concatenate([supply, demand]),
        options={"presolve": False},
    )
    return float(plan.fun / total)
