"""Columns that tell who or which a row is. They predict nothing, and must not be published."""

import re
from collections.abc import Sequence

import numpy as np

from report.dataset.categories import Categories
from report.dataset.model import Reason
from report.dataset.numeric import Numbers
from report.dataset.polarity import is_yes_or_no
from report.reading.numbers import is_number

MAX_LEVELS = 100
# In fewer rows, 1, 2, 3, … may well be the x of a textbook example.
MIN_ROWS_OF_A_NAMELESS_INDEX = 30

# The name patterns are searched in the output of `name_words`.
_ID_NAME = re.compile(
    r"(^id |\b(id|ids|uid|uuid|guid|ssn|mrn|identifier|zip|zipcode|postcode)$)"
    r"|\b(user|patient|student|subject|customer|sample|case|emp|member)id$"
    r"|\b(patient|student|subject|customer|account|employee|member|serial|roll|record|case|card"
    r"|ticket|order|id) (no|nr|num|number|code)$|\b(zip|postal) code$"
    r"|(학번|사번|군번|아이디|식별자|[가-힣] ?번호|[가-힣]id)$"
    r"|(학생|환자|고객|회원|직원|사원|[가-힣]자) ?코드$"
)
_INDEX_NAME = re.compile(
    r"^(\d*|unnamed \d+|index|idx|index level \d+|row|row ?(names?|no|num|number)|obs|observation"
    r"|pid|sid|no|nr|num|number|seq|serial|s ?n|sl no|sr no|번호|순번|연번|순서)$"
)
_CONTACT_NAME = re.compile(
    r"\b(name|names|surname|(first|last|full|user|nick)name|initials|e ?mail|phone|telephone|tel"
    r"|mobile|address|contact)( (no|number|\d))?$"
    r"|(이름|성명|성함|닉네임|메일|전화|연락처|휴대폰|핸드폰|주소)$"
    r"|(학생|환자|고객|회원|[가-힣]자) ?명$"
)
_PERSON_NAME = re.compile(
    r"^(patient|student|subject|participant|respondent|person|individual|customer|client|user"
    r"|member|employee|teacher|instructor|advisor|doctor|physician|surgeon|nurse|manager|author"
    r"|owner|who|학생|환자|고객|회원|응답자|참가자|지원자|작성자|보호자"
    r"|담당자?|담당의|주치의|담임|.*교수|.*교사)$"
)
_MEASURE_NAME = re.compile(
    r"^(x|t)\d?$|\b(rank|ranking|age|year|month|week|day|hour|time|trial|dose|score|income|price)s?\b"
    r"|석차|순위|등수|나이|연도|시간|점수|소득|금액"
)
_CONTACT = re.compile(
    r"\S+@\S+\.\w+|https?://\S+|(\+\d{1,3}[ -]?)?\(?\d{1,4}\)?[ -]\d{3,4}[ -]\d{4}"
    r"|\d{6}-[\d*]{7}|\d{3}-\d\d-\d{4}|[0-9a-f]{8}(-?[0-9a-f]{4}){3,}[0-9a-f]*"
    r"|(Dr|Mr|Mrs|Ms|Prof)\.? \w.*"
)
_KOREAN_NAME = re.compile(
    "[김이박최정강조윤장임한오서신권황안송류전홍고문양손배백허유남심노하곽성차주우구민진나]"
    "[가-힣*○O](?![도시군구동과부팀급형층업직원반점권])[가-힣*○O]"
)
_WESTERN_NAME = re.compile(
    r"(James|John|Robert|Michael|William|David|Richard|Joseph|Thomas|Daniel|Paul|Mark|Peter|Tom|Bob"
    r"|Alex|Chris|Mary|Jennifer|Linda|Susan|Sarah?|Karen|Lisa|Emma|Emily|Ann[ae]?|Alice|Jane|Maria"
    r"|Carol|Laura|Smith|Johnson|Jones|Miller|Kim|Lee|Choi|Wang|Chen)\b.*|[A-Z]\. ?[A-Z][a-z]+"
)
_SERIAL = re.compile(r"\D{1,12}\d{3,}")


def name_words(name: str) -> str:
    """patientID and "Patient_Id (new)" both give "patient id"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r"(?<=.)\(.*\)$", "", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def named_as_identifier(words: str, sample: Sequence[str]) -> bool:
    """Told from the name and a sample alone, so that ids like 1042 and 1042B are no typo."""
    distinct = set(sample)
    if all((len(cell) == 1 and not cell.isdigit()) or is_yes_or_no(cell) for cell in distinct):
        return False  # "phone" may say whether there is one.
    if distinct <= {"0", "1"} or any(re.fullmatch(r"-?\d+[.,]\d*[1-9]", c) for c in distinct):
        return False
    if _ID_NAME.search(words):
        return True
    small_numbers = all(is_number(cell) and len(cell) < 7 for cell in distinct)
    return _CONTACT_NAME.search(words) is not None and not small_numbers


def cells_identify(sample: Sequence[str]) -> bool:
    """E-mail addresses, phone numbers, hashes, and codes padded with zeros."""
    padded = sum(re.fullmatch(r"0\d{3,}", cell) is not None for cell in sample)
    if padded and len(set(map(len, sample))) <= 2 and all(map(str.isdigit, sample)):
        return True
    contacts = sum(bool(_CONTACT.fullmatch(cell)) and not is_number(cell) for cell in sample)
    return 2 * contacts > len(sample)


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


def levels_identify(words: str, column: Categories) -> bool:
    levels, rows = column.levels, int(column.counts().sum())
    count = len(levels)
    if count > max(2, rows / 2) or count > max(10, rows / 5) or count > MAX_LEVELS:
        return True
    if all(map(is_yes_or_no, levels)):
        return False
    if any("@" in level and _CONTACT.fullmatch(level) for level in levels):
        return True
    if 3 * sum(_WESTERN_NAME.fullmatch(level) is not None for level in levels) >= count:
        return True
    names = sum(_KOREAN_NAME.fullmatch(level) is not None for level in levels)
    serials = sum(_SERIAL.fullmatch(level) is not None for level in levels)
    if _PERSON_NAME.search(words):
        # "subject" may hold school subjects, and "customer" new or returning.
        kinds = words in {"subject", "customer", "client", "patient", "user", "member"}
        return not kinds or count > 5 or serials + names > 0 or any(" " in v for v in levels)
    padded = any(re.search(r"\D00\d", level) for level in levels)
    return names >= max(3, 0.75 * count) or (serials == count and (count > 10 or padded))
