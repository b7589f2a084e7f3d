"""Korean particles after inserted names and numbers."""

import re

# Each pair is the form after a final consonant, then the form after a vowel.
_PAIRS = [("은", "는"), ("이", "가"), ("을", "를"), ("과", "와"), ("으로", "로")]
PARTICLE = (
    "(?:[은는이가을를](?![가-힣])|(?:으로|로|과|와)(?=(?:는|도|의|만|부터|서|써)?(?![가-힣])))"
)

_NONE, _RIEUL, _OTHER = "vowel", "ㄹ", "consonant"
_DIGITS = "영일이삼사오육칠팔구"
_NAMED = {"%": "퍼센트", "℃": "도", "²": "제곱", "+": "플러스", "-": "마이너스", "∞": "무한대"}
_LETTERS = {"l": _RIEUL, "r": _RIEUL, "m": _OTHER, "n": _OTHER}


def agree(word: str, particle: str) -> str:
    """The form of `particle` that follows `word`. With no word, it stays as written."""
    if not word:
        return particle
    after_consonant, after_vowel = next(pair for pair in _PAIRS if particle in pair)
    ending = _ending(word)
    if ending == _NONE or (ending == _RIEUL and after_vowel == "로"):
        return after_vowel
    return after_consonant


def _ending(word: str) -> str:
    # A remark in brackets is not read: 소득(원)은, 키(cm)는.
    word = re.sub(r"(?<=\S)\s*[(\[][^\d()\[\]][^()\[\]]*[)\]]$", "", word)
    word = re.sub(f"[^\\w{re.escape(''.join(_NAMED))}]+$", "", word).rstrip("_")
    if not word:
        return _NONE
    last = _NAMED.get(word[-1], word[-1])[-1]
    if last.isdecimal():
        last = _DIGITS[int(last)]  # 십, 백, 천, 만 and 억 end in a consonant, as 영 does
    if "가" <= last <= "힣":
        final = (ord(last) - ord("가")) % 28
        return {0: _NONE, 8: _RIEUL}.get(final, _OTHER)
    return _latin_ending(word) if last.isascii() else _NONE


def _latin_ending(word: str) -> str:
    """How an English word or abbreviation usually ends when it is written in Hangul."""
    last = re.findall(r"[A-Z]?[a-z]+$|[A-Z]+$|$", word)[0]
    if len(last) == 1 or (last.isupper() and len(last) <= 3) or not re.search("(?i)[aeiouy]", last):
        return _LETTERS.get(last[-1:].lower(), _NONE)
    last = last.lower()
    if re.search(r"(l|le)$", last):
        return _RIEUL
    if re.search(r"([mn]|ng|[aeiouy][mn]e|ck|oo[kt]|oup|(?<![aeiou])[aeiou][bckpt])$", last):
        return _OTHER
    return _NONE
