"""The class list: a sheet of the staff's own, or a platform's export."""

import re
from pathlib import Path

from slopegrade.errors import UsageError
from slopegrade.gradebook.records import Person
from slopegrade.gradebook.sheets import Row, Sheet

# Headings, in their plain form. Moodle translates its own.
_NAME = "(full|student|display|sortable)?name|vollständigername|nomcomplet|nombrecompleto|nomecompleto|volledigenaam"
_FIRST, _LAST = "(first|given)names?|forename", "(last|family)name|surname"
_IDS = (
    "(sis)?login(id)?|username|user|netid|github(username)?",
    "(student|user|canvas|sisuser|orgdefined)?(id|number|no)|idnumber|sid|uid",
)
_EMAIL = "(student)?email(address|adresse|adres)?|adressedecourriel|direccióndecorreo|endereçodeemail|indirizzoemail"
_ALIASES = "alias(es)?|identifier|identifiant|identificador|identificativo"
_GROUP = "(group|team)(name)?|gruppe|groupe|grupo"
_HEADING = "|".join([_NAME, _FIRST, _LAST, *_IDS, _EMAIL, _ALIASES, _GROUP, "students?"])


def read_roster(path: Path) -> list[Person]:
    people = list(people_of(read_class_sheet(path)).values())
    if not people:
        raise UsageError(f"{path} lists no students.")
    # Rows that are alike in every way are one student, unless a name is all that they hold.
    return list({each if each.ids or each.email else index: each for index, each in enumerate(people)}.values())


def read_class_sheet(path: Path) -> Sheet:
    return Sheet.read(
        path, lambda heading: bool(re.fullmatch(_HEADING, heading)), "a student, name, id or email column"
    )


def people_of(sheet: Sheet) -> dict[int, Person]:
    """The sheet's students, by row index."""
    name, first, last, email, group = map(sheet.column, (_NAME, _FIRST, _LAST, _EMAIL, _GROUP))
    ids = [column for pattern in _IDS for column in sheet.columns(pattern)]
    aliases = sheet.columns(_ALIASES)
    canvas_id = sheet.column("id") if sheet.columns("sis(login|user)id") else None
    if (student := sheet.column("students?")) is not None:  # Canvas keeps names under this heading, and others ids
        name, ids = (student, ids) if name is None and last is None else (name, [student, *ids])
    people = {}
    for row in sheet.rows:
        person = Person(
            name=" ".join((row[name] or f"{row[first]} {row[last]}").split()),
            ids=tuple(dict.fromkeys(_id(sheet, row, column) for column in ids if row[column])),
            email=row[email],
            aliases=tuple(each.strip() for column in aliases for each in row[column].split("|") if each.strip()),
            group=row[group],
            canvas_id=_id(sheet, row, canvas_id) if canvas_id is not None else "",
        )
        is_canvas_extra = person.name.casefold() in ("points possible", "student, test")
        if (person.name or person.ids or person.email or person.aliases) and not is_canvas_extra:
            people[row.index] = person
    return people


def participant(sheet: Sheet, row: Row) -> str:
    """A Moodle worksheet's "Participant 7731". It is first, under a heading in the site's language, unless moved."""
    return row[sheet.column(_ALIASES) or 0]


def _id(sheet: Sheet, row: Row, column: int) -> str:
    if re.fullmatch(r"\d[.,]\d+E\+\d+", row[column], re.IGNORECASE):
        raise sheet.error(row, column, "was rounded by the spreadsheet. Format the column as text and enter it again")
    return re.sub(r'^="(.*)"$|^#(?=.)|(?<=\d)\.0$', r"\1", row[column])  # Brightspace starts its ids with #
