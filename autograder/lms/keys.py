"""The id that highcard gives to whoever an LMS names."""

import re


def student_key(name: str, lms_id: str = "") -> str:
    """The LMS's id is always part of it, so a namesake who hands in later changes nobody's."""
    return "-".join(re.findall(r"[^\W_]+", f"{name.lower()} {lms_id}"))
