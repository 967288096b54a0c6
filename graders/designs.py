"""Simulation designs that several homeworks share. Students get this file, so it holds no solution."""

import numpy as np


def uniform_ball(rng: np.random.Generator, shape: tuple[int, ...]) -> np.ndarray:
    """Points uniform in the unit ball, whose dimension is the last entry of `shape`."""
    directions = rng.normal(size=shape)
    directions /= np.linalg.norm(directions, axis=-1, keepdims=True)
    return directions * rng.random((*shape[:-1], 1)) ** (1 / shape[-1])


def random_signs(rng: np.random.Generator, shape: int | tuple[int, ...]) -> np.ndarray:
    """Independent fair ±1 draws: noise of variance one with the lightest possible tails."""
    return rng.choice([-1.0, 1.0], size=shape)


def midpoints(count: int, low: float = 0.0, high: float = 1.0) -> np.ndarray:
    """The centres of `count` equal cells of [low, high]."""
    return low + (high - low) * (np.arange(count) + 0.5) / count


def cone_design(rng: np.random.Generator, n: int, d: int) -> tuple[np.ndarray, np.ndarray]:
    """n points of the unit ball, and the cone ‖x‖ at each: a function that is Lipschitz at the origin and no smoother.

    Each of n shells of equal volume holds one point, so a smoother's bias at the origin does not vary between draws.
    """
    radii = rng.permutation(midpoints(n)) ** (1 / d)
    directions = rng.normal(size=(n, d))
    return directions * (radii / np.linalg.norm(directions, axis=1))[:, None], radii


def jittered_grid(rng: np.random.Generator, count: int, low: float = 0.0, high: float = 1.0) -> np.ndarray:
    """Random points of [low, high] in random order, neither crowded nor sparse: one mid-way along each equal cell."""
    return rng.permutation(midpoints(count, low, high)) + rng.uniform(-0.25, 0.25, count) * (high - low) / count
