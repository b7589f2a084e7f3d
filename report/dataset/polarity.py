"""Which of two labels means that the event happened."""

import re

from report.reading.text import fold


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Findings that outrank everything else: beside 악성, 양성 means benign.
_FINDINGS = _words("""
    malignant abnormal dead died death deceased 악성 비정상 이상 사망
""")
_YES = _words("""
    yes y true t o ○ ◯ ✓ ✔ + positive pos p pass passed success successful succeeded present
    admit admitted accept accepted approved win won good high on case sick disease diseased spam
    fraud default churn churned survived
    예 네 참 양성 합격 합 성공 통과 있음 있다 유 승인 승 찬성 발생 발병 이탈 연체 불량 생존 환자
""")
_NO = _words("""
    no n false f x × ✗ ✕ - negative neg fail failed failure absent reject rejected denied declined
    lose loss lost bad low off control healthy normal benign ham alive none stayed retained
    아니오 아니요 아님 거짓 음성 불합격 불합 실패 탈락 없음 없다 무 부 거절 패 반대 정상 유지 대조군
""")
_NEGATION = re.compile(r"(?:didnot|not|non|no|un|in|im|ir|il|dis|불|부|비|미|무|안|못)[-_]?")
_PLAINLY_NEGATED = re.compile(r"(no|not|non|never)[ _-].*|.*(없음|안 ?함|않음|아님)", re.IGNORECASE)


def affirmative(first: str, second: str) -> int | None:
    """0 or 1 for the label whose meaning makes it the positive one; None if neither's does."""
    labels = (first, second)
    a, b = fold(first), fold(second)
    for says in (
        (a in _FINDINGS, b in _FINDINGS),
        (_negates(b, a), _negates(a, b)),
        [not _PLAINLY_NEGATED.fullmatch(label) for label in labels],
        (a in _YES, b in _YES),
        (b in _NO, a in _NO),
    ):
        if says[0] != says[1]:
            return int(says[1])
    return None


def is_yes_or_no(label: str) -> bool:
    return fold(label) in _YES or fold(label) in _NO


def _negates(label: str, other: str) -> bool:
    return label.endswith(other) and _NEGATION.fullmatch(label[: -len(other)]) is not None
