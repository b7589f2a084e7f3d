"""Columns that tell who or which a row is. They predict nothing, and must not be published."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from report.dataset.categories import Categories
from report.dataset.dataset import FEWEST_ROWS, Reason
from report.dataset.dates import are_numeric_dates
from report.dataset.numeric import Numbers
from report.dataset.polarity import is_yes_or_no
from report.reading.numbers import is_number

MAX_LEVELS = 100
# Dates, codes and people are categories only with so few levels, so well filled on average.
FEW_LEVELS, WELL_FILLED = 20, 5
NEARLY_ALL = 0.85
# In fewer rows, 1, 2, 3, … may well be the x of a textbook example.
MIN_ROWS_OF_A_NAMELESS_INDEX = 30

# The name patterns are searched in the output of `name_words`.
_ID_NAME = re.compile(
    r"^(id|ids|identifier|id (no|nr|num|number|code)|아이디|식별자)$|\b(uid|uuid|guid|ssn|mrn)$"
    r"|\b(user|patient|student|subject|participant|respondent|person|customer|client|employee|emp"
    r"|member|account|roll) ?(id|no|nr|num|number)$"
    r"|(학번|사번|군번)$|(학생|환자|고객|회원|직원|사원|수험|주민|등록|전화) ?(번호|id|아이디)$"
)
# These name things, such as stores, which may be few.
_LABEL_NAME = re.compile(
    r"^id |\b(id|ids|identifier|zip|zipcode|postcode)$|\b(sample|case)id$|\b(zip|postal) code$"
    r"|\b(serial|record|case|card|ticket|order) (no|nr|num|number|code)$"
    r"|\b(patient|student|subject|customer|account|employee|member) code$"
    r"|(아이디|식별자|[가-힣] ?번호|[가-힣]id)$|(학생|환자|고객|회원|직원|사원|[가-힣]자) ?코드$"
)
_CODE_NAME = re.compile(r"(?<!of )\b(code|barcode|key|serial|ref)\b|. (no|nr|num|number)$|코드$")
_INDEX_NAME = re.compile(
    r"^(\d*|unnamed \d+|index|idx|index level \d+|row|row ?(names?|no|num|number)|obs|observation"
    r"|pid|sid|no|nr|num|number|seq|serial|s ?n|sl no|sr no|번호|순번|연번|순서)$"
)
_CONTACT_NAME = re.compile(
    r"\b(name|names|surname|(first|last|full|user|nick)name|initials|e ?mail|phone|telephone|tel"
    r"|mobile|address)( (no|number|\d))?$"
    r"|(이름|성명|성함|닉네임|메일|전화|연락처|휴대폰|핸드폰|주소)$"
    r"|(학생|환자|고객|회원|[가-힣]자) ?명$"
)
_PERSON_NAME = re.compile(
    r"^(patient|student|subject|participant|respondent|person|individual|customer|client|user"
    r"|member|employee|teacher|instructor|advisor|doctor|physician|surgeon|nurse|manager|author"
    r"|owner|who|학생|환자|고객|회원|응답자|참가자|지원자|작성자|보호자"
    r"|담당자?|담당의|주치의|담임|.*교수|.*교사)$"
)
_OF_A_PERSON = re.compile(r" ?(id|no|number|code|번호|코드)$")
_BIRTH_NAME = re.compile(r"birth|\bdob\b|생년|생일")
_MEASURE_NAME = re.compile(
    r"^(x|t)\d?$|\b(rank|ranking|age|year|month|week|day|hour|time|trial|dose|score|income|price)s?\b"
    r"|석차|순위|등수|나이|연도|시간|점수|소득|금액"
)
_CONTACT = re.compile(
    r"\S+@\S+\.\w+|https?://\S+|(\+\d{1,3}[ -]?)?\(?\d{1,4}\)?[ -]\d{3,4}[ -]\d{4}"
    r"|\d{6}-[\d*]{7}|\d{3}-\d\d-\d{4}|[0-9a-f]{8}(-?[0-9a-f]{4}){3,}[0-9a-f]*"
)
_KOREAN_NAME = re.compile(
    "[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민진나]"
    "[가-힣*○O](?![도시군구동과부팀급형층업직원반점권])[가-힣*○O]"
)
_WESTERN_NAME = re.compile(
    r"(James|John|Robert|Michael|William|David|Richard|Joseph|Thomas|Daniel|Paul|Mark|Peter|Tom|Bob"
    r"|Alex|Chris|Mary|Jennifer|Linda|Susan|Sarah?|Karen|Lisa|Emma|Emily|Ann[ae]?|Alice|Jane|Maria"
    r"|Carol|Laura|Smith|Johnson|Jones|Miller|Kim|Lee|Choi|Wang|Chen)\b.*|[A-Z]\. ?[A-Z][a-z]+"
    r"|(Dr|Mr|Mrs|Ms|Prof)\.? \w.*"
)
_SERIAL = re.compile(r"\D{1,12}\d{3,}")


def surely_identifies(words: str, sample: Sequence[str]) -> bool:
    """Told from the name and a sample alone, so that ids like 1042 and 1042B are no typo."""
    contacts = sum(bool(_CONTACT.fullmatch(cell)) and not is_number(cell) for cell in sample)
    dialled = r"\+?\d[\d .-]{6,}" if _CONTACT_NAME.search(words) else r"0\d{8,}"
    contacts += sum(re.fullmatch(dialled, cell) is not None for cell in sample)
    return 2 * contacts > len(sample) or bool(_ID_NAME.search(words) and _may_be_labels(sample))


def are_labels(words: str, sample: Sequence[str]) -> bool:
    """Whether the cells name things even where they are digits, as store ids and zip codes do."""
    padded = any(re.fullmatch(r"0\d{3,}", cell) for cell in sample)
    if padded and len(set(map(len, sample))) <= 2 and all(map(str.isdigit, sample)):
        return True
    if _PERSON_NAME.search(words) and any(re.fullmatch(r"\d+[a-zA-Z]", cell) for cell in sample):
        return True
    return bool(_LABEL_NAME.search(words)) and _may_be_labels(sample)


def _may_be_labels(sample: Sequence[str]) -> bool:
    distinct = set(sample)
    if distinct <= {"0", "1"} or _are_plain_answers(distinct):
        return False  # "id" may say whether one was shown.
    return not any(re.fullmatch(r"-?\d+[.,]\d*[1-9]", cell) for cell in distinct)


def _are_plain_answers(cells: Iterable[str]) -> bool:
    return all(
        (len(cell) == 1 and cell.isascii() and cell.isalpha()) or is_yes_or_no(cell)
        for cell in cells
    )


def numeric_role(words: str, values: Numbers) -> Reason | None:
    """Distinct values alone prove nothing: incomes are distinct too."""
    if (values[:100] % 1 > 0).any():
        return None
    values = values[~np.isnan(values)]
    low, high, rows = values.min(), values.max(), len(values)
    if low < 0 or (values != np.floor(values)).any():
        return None
    # A few small values under "doctor" are visits, not doctors.
    if _PERSON_NAME.search(words) and len(np.unique(values)) > min(10, rows - 1):
        return "identifier"
    if _INDEX_NAME.search(words) and _is_index(words, values):
        return "index"
    if _CODE_NAME.search(words) and len(np.unique(values)) >= max(10, NEARLY_ALL * rows):
        return "identifier"
    if _MEASURE_NAME.search(words) and high < 1e9:
        return None
    unbroken = high - low + 1 == rows >= MIN_ROWS_OF_A_NAMELESS_INDEX
    if unbroken and len(np.unique(values)) == rows:
        return "index" if low <= 1 else "identifier"
    # Student and phone numbers: long, of one length, and not rounded as amounts are.
    one_length = low >= 1e6 and len(f"{low:.0f}") == len(f"{high:.0f}")
    if one_length and (high < 1.01 * low or (low >= 1e9 and high < 1.1 * low and rows >= 10)):
        return "identifier" if np.mean(values % 10 == 0) < 0.5 else None
    return None


def _is_index(words: str, values: Numbers) -> bool:
    steps = np.diff(values)
    if np.mean(steps == 1) > 0.75:  # It may restart where files or classes were joined.
        return True
    # A column headed 2024 is named; one headed #1 is not.
    return not (words.isdigit() and words != "1") and len(np.unique(values)) == len(values)


def has_few_levels(column: Categories) -> bool:
    counts = column.counts()
    common = counts[counts >= FEWEST_ROWS]
    filled = common.sum() >= max(WELL_FILLED * len(common), 0.75 * counts.sum())
    return 2 <= len(common) <= FEW_LEVELS and bool(filled)


def levels_identify(words: str, column: Categories) -> bool:
    counts = column.counts()
    rows, common = counts.sum(), counts[counts >= FEWEST_ROWS]
    if len(counts) > max(2, rows / 2) or len(common) > min(MAX_LEVELS, max(10, rows / 5)):
        return True
    if len(counts) > 10 and 2 * common.sum() < rows:
        return True
    return (
        len(counts) > FEW_LEVELS
        and suggests_people(words, column.levels)
        and not has_few_levels(column)
    )


def suggests_people(words: str, levels: Sequence[str]) -> bool:
    def matching(pattern: re.Pattern[str]) -> int:
        return sum(pattern.fullmatch(level) is not None for level in levels)

    count = len(levels)
    if _are_plain_answers(levels):
        return False
    if matching(_CONTACT) or 3 * matching(_WESTERN_NAME) >= count:
        return True
    if any(pattern.search(words) for pattern in (_ID_NAME, _CONTACT_NAME, _BIRTH_NAME)):
        # "birth order" and "birthplace" are no birthdays.
        return not _BIRTH_NAME.search(words) or all(len(re.findall(r"\d", v)) > 4 for v in levels)
    names, serials = matching(_KOREAN_NAME), matching(_SERIAL)
    if _PERSON_NAME.search(_OF_A_PERSON.sub("", words)):
        # "subject" may hold school subjects, and "customer" new or returning.
        kinds = words in {"subject", "customer", "client", "patient", "user", "member"}
        return not kinds or count > 5 or serials + names > 0 or not all(map(str.isalpha, levels))
    if all(re.fullmatch(r"\d{7,}", level) for level in levels):
        return not are_numeric_dates(words, levels)
    padded = any(re.search(r"\D00\d", level) for level in levels)
    return names >= max(min(3, count), 0.75 * count) or (
        serials == count and (count > 10 or padded)
    )
