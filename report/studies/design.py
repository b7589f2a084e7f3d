"""The data as all problems of a lab see it, and whether it determines an unpenalised fit."""

from functools import cached_property

import numpy as np

from report.dataset import Dataset
from report.settings import INTERCEPT, ModelSettings
from report.studies.scaling import Scaling
from solvers.arrays import Array
from solvers.existence import Dependence, Separation, find_dependence, find_separation
from solvers.existence.dependence import independent_columns
from solvers.losses import Loss, loss_for


class Design:
    def __init__(self, dataset: Dataset, model: ModelSettings) -> None:
        self.terms, self.y = (INTERCEPT, *dataset.names), dataset.y
        self.classes = dataset.classes
        self.standard = Scaling.standard(dataset.features)
        self.standard_X = self.standard.design(dataset.features)
        self.scaling, self.X = self.standard, self.standard_X
        if model.scaling == "none":
            self.scaling = Scaling.none(dataset.features)
            self.X = self.scaling.design(dataset.features)
        self.penalise_intercept = model.penalise_intercept

    def loss(self, *, penalised: bool) -> Loss:
        return self._losses[penalised and len(self.classes) > 2]

    @cached_property
    def _losses(self) -> list[Loss]:
        return [loss_for(self.X, self.y, penalised=penalised) for penalised in (False, True)]

    @cached_property
    def lam_max(self) -> float:
        """The least L1 strength at which every feature's coefficient is 0, the intercept free."""
        members = (self.y == label for label in range(len(self.classes) == 2, len(self.classes)))
        return max(float(np.abs(self.X.T @ (m - m.mean()))[1:].max()) for m in members)

    @cached_property
    def column_size(self) -> Array:
        """The root mean square of each column: all ones once standardised."""
        size = np.sqrt(np.einsum("ij,ij->j", self.X, self.X) / len(self.y))
        return np.where(size > 0, size, 1)  # a sample may lose a rare indicator

    @cached_property
    def separation(self) -> Separation | None:
        return find_separation(self.standard_X, self.y)

    @cached_property
    def dependence(self) -> Dependence | None:
        return find_dependence(self.standard_X)

    @cached_property
    def independent(self) -> np.ndarray:
        """A mask of columns that span the rest."""
        if self.dependence:
            return independent_columns(self.standard_X, self.dependence.rank)
        return np.ones(len(self.terms), bool)
