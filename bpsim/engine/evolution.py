"""Two ways to breed starting weights.

Each yields a population, a row per member, and is sent the members' errors. The next population overwrites it.
Members are bred a few at a time, since a large network's population is too large for many copies.
"""

from collections.abc import Callable, Generator

import numpy as np

from bpsim.row_blocks import row_blocks

Populations = Generator[np.ndarray, np.ndarray, None]
Evolve = Callable[[np.ndarray, int, np.random.Generator], Populations]

BOUND = 3.0
_TOURNAMENT, _CROSSOVER, _BLEND, _MUTATION = 3, 0.8, 0.25, 0.1
_FIRST_INERTIA, _LAST_INERTIA, _PULL, _TOP_SPEED = 0.9, 0.4, 1.5, 1.0


def genetic(members: np.ndarray, generations: int, random: np.random.Generator) -> Populations:
    """A real-coded genetic algorithm."""
    count, parts, children = len(members), list(row_blocks(*members.shape)), np.empty_like(members)
    errors = yield members
    for generation in range(generations):
        rivals = random.integers(count, size=(2, count, _TOURNAMENT))
        parents = np.take_along_axis(rivals, errors[rivals].argmin(axis=2)[..., None], 2)[..., 0]
        crossed = random.random((count, 1)) < _CROSSOVER
        for part in parts:
            mothers, fathers = members[parents[:, part]]
            blend = crossed[part] * random.uniform(-_BLEND, 1 + _BLEND, mothers.shape)
            children[part] = mothers + blend * (fathers - mothers)
        mutated = [random.random(members[part].shape) < _MUTATION for part in parts]
        for part, chosen in zip(parts, mutated, strict=True):
            children[part] += chosen * random.normal(0, 1 - generation / generations, chosen.shape)
        children[0] = members[errors.argmin()]  # the elite
        errors = yield children.clip(-BOUND, BOUND, out=members)


def swarm(places: np.ndarray, generations: int, random: np.random.Generator) -> Populations:
    """Particle swarm optimisation: each particle is pulled to its own best place, and to the best of all."""
    speeds, best_places, parts = np.zeros_like(places), places.copy(), list(row_blocks(*places.shape))
    best_errors = yield places
    for inertia in np.linspace(_FIRST_INERTIA, _LAST_INERTIA, generations):
        speeds *= inertia
        for goals in (best_places, np.broadcast_to(best_places[best_errors.argmin()], places.shape)):
            for part in parts:
                speeds[part] += _PULL * random.random(places[part].shape) * (goals[part] - places[part])
        places += speeds.clip(-_TOP_SPEED, _TOP_SPEED, out=speeds)
        errors = yield places.clip(-BOUND, BOUND, out=places)
        np.copyto(best_places, places, where=(errors < best_errors)[:, None])
        best_errors = np.minimum(errors, best_errors)
