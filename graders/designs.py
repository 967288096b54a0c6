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
