"""Small pieces of English that every interface needs."""

from collections.abc import Sequence


def spoken(words: Sequence[str]) -> str:
    """As in "a, b and c"."""
    return " and ".join(filter(None, [", ".join(words[:-1]), words[-1]]))


def sentence(text: str) -> str:
    """With a capital, and the rest as it is."""
    return text[:1].upper() + text[1:]


def uncapitalised(text: str) -> str:
    """Return the text without its opening capital, unless it opens with an abbreviation such as "CT"."""
    return text if text[:2].isupper() else text[:1].lower() + text[1:]


def unmarked(text: str) -> str:
    """One of our own sentences, without its Markdown."""
    return text.replace("**", "")
