"""The rows that the problems were solved on, written out."""

from report.facts import Findings
from report.facts.rows import Rows
from report.studies.experiment import Experiment


def study(experiment: Experiment) -> Findings[Rows]:
    assert experiment.settings.data.public
    features, y = experiment.dataset.features, experiment.dataset.y
    text = "".join(
        ",".join(repr(value).removesuffix(".0") for value in (label, *row)) + "\n"
        for label, row in zip(y.tolist(), features.tolist(), strict=True)
    )
    order = "F" if features.strides[0] < features.strides[1] else "C"
    return {"facts": Rows(text=text, order=order), "tables": {}}
