"""Which process makes a build's PDF."""

import os
import sys

from report.pipeline.worker import Runner, ThisProcess, Worker


class Printer:
    """An idle worker loads WeasyPrint while the text is set, and prints while the page is made."""

    def __init__(self, worker: Worker | None) -> None:
        spare = (os.cpu_count() or 1) > 1 and "weasyprint" not in sys.modules
        self.elsewhere = bool(spare and worker and not worker.busy())
        self.runner: Runner = worker if worker and self.elsewhere else ThisProcess()
        # Waits for the libraries, and says what to install if one is missing.
        self.lacking = self.runner.submit("report.printing.pango:missing_library")
