"""Which of two labels means that the event happened."""

import re
from collections.abc import Sequence

from report.reading.text import fold, name_words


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
_SPELLINGS = (
    _words("yes y true t o 1 예 네 참"), _words("no n false f x 0 아니오 아니요 거짓"),
    _words("positive pos +"), _words("negative neg -"), _words("pass passed p 합격 합"),
    _words("fail failed f 불합격 불합"),
)  # fmt: skip
_NEGATION = re.compile(r"(?:didnot|not|non|no|un|in|im|ir|il|dis|불|부|비|미|무|안|못)[-_]?")
_PLAINLY_NEGATED = re.compile(r"(no|not|non|never)[ _-].*|.*(없음|안 ?함|않음|아님)", re.IGNORECASE)
_ENUMERATOR = re.compile(
    r"^([①-⑳]|\(?\d\d? ?[.):=_-]|\(?[a-z](\)|\. )) ?(?=[^\W\d])| ?\(\d\)$", re.I
)
_ASKING = re.compile(r"^(is|has|had|was|did) | (flag|yn)$| ?(여부|유무)$")


def named_by(heading: str, first: str, second: str) -> int | None:
    """0 or 1 for the label that the heading asks about, as is_fraud does for Fraudulent."""
    words = name_words(heading)
    subject = _ASKING.sub("", words)
    labels = [_unnumbered(first), _unnumbered(second)]
    scores = [_likeness(subject, label, asks=subject != words) for label in labels]
    return None if scores[0] == scores[1] else int(scores[1] > scores[0])


def _likeness(subject: str, label: str, *, asks: bool) -> int:
    said = fold(name_words(label))
    if said and said == fold(subject):
        return 2
    # A column "health" does not ask who is healthy, nor "disease" who is disease-free.
    denies = said.endswith(("free", "less")) or (said in _NO and not asks)
    if denies or any(map(_PLAINLY_NEGATED.fullmatch, (label, subject))):
        return 0
    if said.isascii():
        return any(_share_a_stem(word, said) for word in subject.split())
    before, found, after = fold(subject).rpartition(said)
    ends_it = found and not after and not _NEGATION.fullmatch(before[-1:])
    return len(said) > 1 and len(subject) > 1 and bool(ends_it or said.startswith(fold(subject)))


def _share_a_stem(word: str, other: str) -> bool:
    stem = max(4, min(len(word), len(other)) - 2)
    return len(word) >= stem and word[:stem] == other[:stem]


def _unnumbered(label: str) -> str:
    return _ENUMERATOR.sub("", label)


def affirmative(first: str, second: str) -> int | None:
    """0 or 1 for the label whose meaning makes it the positive one; None if neither's does."""
    labels = (_unnumbered(first), _unnumbered(second))
    a, b = map(fold, labels)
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
    return fold(_unnumbered(label)) in _YES | _NO


def respelt(labels: Sequence[str]) -> bool:
    """Whether some labels are one answer spelt twice, such as Y beside yes."""
    words = {fold(label) for label in labels}
    return any(len(words & spellings) > 1 for spellings in _SPELLINGS) and all(
        word in _YES | _NO or word in ("0", "1") for word in words
    )


def _negates(label: str, other: str) -> bool:
    return label.endswith(other) and _NEGATION.fullmatch(label[: -len(other)]) is not None
