"""`logitlab grade`"""

from argparse import Namespace

from report.course.grading.session import grade


def run(options: Namespace) -> int:
    grades = grade(
        options.answers,
        options.keys,
        options.out,
        gradebook=options.gradebook,
        column=options.column,
        language=options.lang,
        templates=options.templates,
    )
    print(grades.summary, f"Wrote {', '.join(map(str, grades.files))}", sep="\n")
    return 0
