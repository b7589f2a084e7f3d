"""The main process's side of the instructor's module, which itself runs in the worker."""

from contextlib import closing
from typing import TYPE_CHECKING

from report.facts.returned import Call, Returned
from report.pipeline.worker import Runner, Worker
from report.settings.lab import Lab
from report.storage.cache import file_digest

if TYPE_CHECKING:
    from report.dataset import Dataset

JOBS = "report.instructor.jobs"


class OwnPython:
    """Runs the module afresh, so nothing that it imports or reads can be stale."""

    def __init__(self, lab: Lab, runner: Runner, table_digest: str) -> None:
        self._runner = runner
        self.prepared_digest, self.inputs = runner.submit(f"{JOBS}:begin", lab, table_digest)()

    def call(self, request: Call) -> Returned:
        answer: tuple[Returned, list[str]] = self._runner.submit(f"{JOBS}:call", request)()
        returned, self.inputs = answer
        return returned


def prepared_dataset(lab: Lab) -> "Dataset":
    """For the commands that load the table themselves."""
    with closing(Worker()) as worker:
        dataset: Dataset = worker.submit(f"{JOBS}:dataset", lab, file_digest(lab.table))()
    return dataset
