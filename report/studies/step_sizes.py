"""Gradient descent on two coefficients, with steps from far too short to far too long."""

import numpy as np

from report.facts.methods import StepRun, Steps
from report.storage.spreadsheet import csv_text
from report.studies.contour import Slice
from solvers import Plan, Stopping, solve
from solvers.arrays import Array

ITERATIONS = 20
# In units of 1 / L.
GUARANTEED = 0.03, 0.1, 0.3, 0.6, 1.0, 1.5, 2.0
# L is only a bound, so trouble starts later: at 2 over the greatest curvature at the optimum.
SHARES_OF_THE_EDGE = 0.3, 0.5, 0.7, 0.85, 0.95, 1.1, 1.4, 2.0
DIRECTIONS = 32


def step_sizes(plane: Slice) -> Steps:
    hessian = np.nan_to_num(plane.curvature)
    edge = 2 * plane.lipschitz / (float(np.linalg.norm(hessian, 2)) or plane.lipschitz)
    longer = (float(f"{share * edge:.2g}") for share in SHARES_OF_THE_EDGE)
    multiples = sorted({*GUARANTEED, *(multiple for multiple in longer if multiple > 2)})
    return Steps(
        terms=plane.terms,
        optimum=plane.optimum.tolist(),
        reach=plane.reach.tolist(),
        rings=_rings(plane, hessian).tolist(),
        runs=[_run(plane, multiple, edge) for multiple in multiples],
    )


def _run(plane: Slice, multiple: float, edge: float) -> StepRun:
    step = multiple / plane.lipschitz
    plan = Plan("gradient_descent", "fixed", step, Stopping(ITERATIONS))
    trace = solve(plane, plane.at(plane.start), plan).trace
    run = StepRun(
        step=step,
        multiple=multiple,
        zone="short" if multiple < 1 else "safe",
        points=trace.beta[:, plane.pair].tolist(),
        gaps=plane.problem.visible_gaps(trace.cost).tolist(),
    )
    if multiple > 2:
        run["zone"] = "unproven" if multiple < edge else "unstable"
    return run


def _rings(plane: Slice, hessian: Array) -> Array:
    """A convex function rises along every ray from its optimum, so a ray meets a contour once."""

    def depth(point: Array) -> float:
        """The root of the gap, which is nearly linear along a ray."""
        return float(np.sqrt(max(0, plane.value(plane.at(point)) - plane.problem.least)))

    # The rays are spread evenly over the ellipse that the contours are near the optimum.
    curvatures, axes = np.linalg.eigh(hessian * np.outer(plane.reach, plane.reach))
    ellipse = plane.reach[:, None] * axes / np.sqrt(curvatures.clip(1e-12))
    angles = np.linspace(0, 2 * np.pi, DIRECTIONS, endpoint=False)
    rays = np.column_stack([np.cos(angles), np.sin(angles)]) @ ellipse.T
    start = depth(plane.start)
    radii = start * np.array([0, 0.5, 1, 1.6, 2.4, 3.5, 6, 12])
    depths = np.array([[0, *(depth(plane.optimum + r * ray) for r in radii[1:])] for ray in rays])
    levels = start * np.arange(1, 11) / 5
    levels = levels[levels <= depths[:, -1].min()]
    lengths = np.array([np.interp(levels, along, radii) for along in depths])
    rings: Array = plane.optimum + lengths.T[:, :, None] * rays
    return rings


def steps_csv(steps: Steps) -> str:
    rows = (
        [run["step"], run["multiple"], k, gap, *point]
        for run in steps["runs"]
        for k, (gap, point) in enumerate(zip(run["gaps"], run["points"], strict=True))
    )
    return csv_text([["step", "step_times_L", "iteration", "gap", *steps["terms"]], *rows])
