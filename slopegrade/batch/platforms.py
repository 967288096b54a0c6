"""What each platform's download says about a file: whose it is, when it came, and the student's own name for it."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Any

from slopegrade.errors import UnreadableError
from slopegrade.gradebook.records import Author, Receipt

Named = tuple[Receipt, str]  # with the rest of the name, which is empty for a folder

GRADESCOPE_METADATA = "submission_metadata.yml"

_MOODLE = re.compile(r"(?P<name>.*)_(?P<id>\d+)_assignsubmission_[a-z]+_?(?P<rest>.*)")
_BLACKBOARD = re.compile(r"(?P<front>.*_.+?)_attempt_(?P<time>\d{4}(-\d\d){5})_?(?P<rest>.*)")
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<time>\w+\.? \d\d?, \d{4} \d{3,4}(\s[AP]M)?)( - (?P<rest>.*))?"
)
# A group's name may end in a short number, so long ids are tried first. A date is no id.
_CANVAS = [
    re.compile(rf"(?P<name>[^\W_]\w*?)(?P<late>_LATE)?_(?!20\d\d_\d\d_)(?P<id>{digits})_{upload}")
    for digits in (r"\d{3,}", r"\d+")
    for upload in (r"(?P<serial>\d+)_(?P<rest>.+)", r"(?P<serial>)(?P<rest>(text|link)\.html)")
]
_CANVAS_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{5})_(?P<serial>\d+)_(?P<rest>.+)")
_CANVAS_REPEAT = re.compile(r"-(\d|[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12})(?=\.\w+$)")


def read_name(name: str) -> Named | None:
    """A name that only Moodle, Blackboard or Brightspace would give."""
    if match := _MOODLE.fullmatch(name):
        person = "" if match["name"] == "Participant" else match["name"]  # blind marking
        return Receipt((Author("moodle", person, match["id"]),)), match["rest"]
    if match := _BLACKBOARD.fullmatch(name):
        # Both the title and the user name may hold underscores. A title ends in a number, or has none.
        front = re.fullmatch(r"(?:.*? \d+|(?i:hw|homework)_?\d+|.* [^_]*|[^_]*)_(.+)", match["front"])
        author = Author("blackboard", id=front[1] if front else match["front"])
        return Receipt((author,), _time(match["time"], "%Y-%m-%d-%H-%M-%S")), match["rest"]
    if match := _BRIGHTSPACE.fullmatch(name):
        clock = re.sub(r"(\d\d)(\s[AP]M)?$", r":\1\2", match["time"])
        time = _time(clock, "%b %d, %Y %I:%M %p") or _time(clock, "%b %d, %Y %H:%M")
        return Receipt((Author("brightspace", match["name"], match["id"]),), time), match["rest"] or ""
    return None


def read_canvas_name(name: str) -> Named | None:
    """Students also write names of this form, so the caller must judge by the file's neighbours."""
    for pattern in (_CANVAS_ANONYMOUS, *_CANVAS):
        if (match := pattern.fullmatch(name)) and match["name"] == match["name"].lower():
            author = Author("canvas", match["name"], match["id"])
            return Receipt((author,), is_late=bool(match["late"]), serial=int(match["serial"] or 0)), match["rest"]
    return None


def before_renaming(name: str) -> str:
    """A file's name before Canvas told it apart from an earlier upload."""
    return _CANVAS_REPEAT.sub("", name)


def read_gradescope(metadata: bytes) -> dict[str, Receipt]:
    """The receipt for each folder of an export."""
    import yaml

    try:
        # The base loader leaves every value as text, so an id keeps its leading zeros.
        document = yaml.load(metadata, Loader=getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {folder: _gradescope_receipt(record) for folder, record in document.items() if record[":submitters"]}
    except (yaml.YAMLError, AttributeError, KeyError, TypeError, ValueError):
        raise UnreadableError("This is not Gradescope's record of an export. Download it again.") from None


def _gradescope_receipt(record: dict[str, Any]) -> Receipt:
    authors = (
        Author("gradescope", *(str(each.get(key, "")) for key in (":name", ":sid", ":email")))
        for each in record[":submitters"]
    )
    created = re.sub(r" (?=Z|[+-]\d)", "", record.get(":created_at", ""))
    return Receipt(tuple(authors), datetime.fromisoformat(created) if created else None)


def _time(text: str, form: str) -> datetime | None:
    with suppress(ValueError):
        return datetime.strptime(text, form)
    return None
