"""Brings a class set's folder up to date with a roster."""

from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.json import encode
from msgspec.structs import replace

from report.course.classset.answers import ANSWERS, answers_csv
from report.course.classset.collisions import check_distinct
from report.course.classset.folder import KEYS, files_present, is_complete, write_bundle
from report.course.classset.history import check_same_ids, check_same_variant, continue_class
from report.course.classset.jobs import Crew, crew, solve_student, typeset_student
from report.course.classset.key import END_POINT_FORMAT, Key, read_keys
from report.course.classset.questions import QUESTIONS, posed_questions
from report.course.classset.roster import Student
from report.course.classset.stored_table import TABLE
from report.course.classset.variants import Course
from report.course.classset.wording import calls_python, wording_digests
from report.messages import progress, warn
from report.reading.text import quote_some
from report.settings.lab import Lab
from report.storage.output import write_output
from report.storage.privacy import keep_out_of_git


@dataclass
class Outcome:
    written: int = 0
    kept: int = 0
    failed: list[str] = field(default_factory=list)  # a line for each student


class ClassSet:
    def __init__(self, lab: Lab, out: Path) -> None:
        self._lab, self._out = lab, out
        self._keys = read_keys(out / KEYS)
        self._table, self._format, self._recipe = continue_class(out, self._keys, lab)
        self._wordings = wording_digests(lab)
        self._calls_python = calls_python(lab)
        self._outcome = Outcome()

    def update(self, roster: list[Student], jobs: int) -> Outcome:
        check_same_ids(self._out, self._keys, roster)
        if gone := sorted(self._keys.keys() - {student.id for student in roster}):
            warn(f"Not on the roster, but their keys and handouts are kept: {quote_some(gone)}.")
        pending = [student for student in roster if not self._is_done(student)]
        self._outcome.kept = len(roster) - len(pending)
        if pending:
            with (
                TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
                crew(min(jobs, len(pending)), apart=self._calls_python) as hands,
            ):
                runs = {one.id: Path(scratch, str(place)) for place, one in enumerate(pending)}
                course = Course.of(self._lab, self._table.dataset, self._format > END_POINT_FORMAT)
                self._write(hands, course, self._solve(hands, course, pending, runs), runs)
        if self._keys:
            keep_out_of_git(self._out)
            files = {ANSWERS: answers_csv(self._keys.values()), TABLE: self._table.encode()}
            if questions := posed_questions(self._lab.settings):
                files[QUESTIONS] = encode(questions)
            for notice in write_output(self._out / KEYS, files):
                warn(notice)
        return self._outcome

    def _is_done(self, student: Student) -> bool:
        key = self._keys.get(student.id)
        return (
            key is not None
            and not self._calls_python
            and is_complete(key, files_present(self._out, key))
            and key.name == student.name
            and key.wording in self._wordings
        )

    def _solve(
        self, hands: Crew, course: Course, pending: list[Student], runs: dict[str, Path]
    ) -> list[Key]:
        """All of them before any is written, so that a refusal leaves nothing behind."""
        progress(f"Drawing and solving the variants ({len(pending)})")
        keys = []
        jobs = ((course, one, self._recipe, runs[one.id]) for one in pending)
        for key in hands.each(solve_student, jobs):
            if old := self._keys.get(key.id):
                check_same_variant(self._out, key, old)
                key = replace(key, schemes=old.schemes, files=files_present(self._out, old))
            keys.append(replace(key, format=self._format, wording=self._wordings[0]))
        check_distinct([key for key in keys if key.id not in self._keys], self._keys.values())
        return keys

    def _write(self, hands: Crew, course: Course, keys: list[Key], runs: dict[str, Path]) -> None:
        keep_out_of_git(self._out)
        remarks: set[str] = set()
        bundles = hands.each(typeset_student, ((course, key, runs[key.id]) for key in keys))
        for count, bundle in enumerate(bundles, 1):
            key = bundle.key
            if bundle.failed_checks:
                self._outcome.failed.append(f"{key.id}: {', '.join(bundle.failed_checks)}")
            else:
                write_bundle(self._out, bundle)
                self._keys[key.id] = key
                self._outcome.written += 1
            remarks.update(bundle.remarks)
            progress(f"{count}/{len(keys)} {key.id}")
        for remark in sorted(remarks):
            warn(remark)
