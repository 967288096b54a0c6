"""Finding authors in a list of people. What could be either of two people is matched to neither."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

from slopegrade.gradebook.records import Author, HandIn, Person

Work = Mapping[Author, Collection[str | None]]  # the homeworks that each author handed in


class Directory:
    """People, found by their positions in the list."""

    def __init__(self, people: Sequence[Person]) -> None:
        self.people = people
        self._has_canvas_ids = any(person.canvas_id for person in people)
        self._index: defaultdict[tuple[str, str], set[int]] = defaultdict(set)
        for position, person in enumerate(people):
            exact = [*person.ids, person.email, *person.aliases]
            keys = {
                "exact": exact,
                "loose": map(_loose, [*exact, person.email.partition("@")[0]]),
                "participant": [number for alias in person.aliases for number in re.findall(r"^\D+(\d+)$", alias)],
                "name": _name_orders(person.name),
                "group": [squashed(person.group)],
                "canvas": [person.canvas_id],
            }
            for kind, values in keys.items():
                for value in filter(None, values):
                    self._index[kind, value].add(position)

    def find(self, text: str) -> set[int]:
        """Those whom the text fits best."""
        return self._exactly(text) or self._by("loose", _loose(text)) or self._named(text) or self.members(text)

    def members(self, group: str) -> set[int]:
        return self._by("group", squashed(group))

    def match(self, work: Work) -> dict[Author, set[int]]:
        """Each author's person, or a group's members. An author who is not surely someone is left out."""
        identified = {author: found for author in work if len(found := self._identified(author)) == 1}
        matches = identified | {author: found for author in work if (found := self.members(author.name))}
        # Where the list knows a platform's ids, an unknown id is someone else, whatever the name.
        known = {author.platform for author in identified if author.platform in ("canvas", "brightspace")}
        claims: defaultdict[int, list[Author]] = defaultdict(list)
        for author in work:
            if author not in matches and author.platform in known:
                continue
            found = identified.get(author) or (set() if author in matches else self.resemble(author))
            if len(found) == 1:
                claims[min(found)].append(author)
        for position, authors in claims.items():
            for author in authors:
                if author not in matches and not any(are_different(author, other, work) for other in authors):
                    matches[author] = {position}
        return matches

    def identify(self, person: Person) -> set[int]:
        """Those who share an email address or an id with a person from another list."""
        found = (self._by("loose", _loose(text)) for text in [person.email, *person.ids, *person.aliases])
        return next(filter(None, found), set())

    def resemble(self, someone: Author | Person) -> set[int]:
        """Those of the same name, unless their email addresses show them to be someone else."""
        found = self._by("loose", _loose(someone.name)) or self._named(someone.name)
        return {each for each in found if not (someone.email and self.people[each].email)}

    def _identified(self, author: Author) -> set[int]:
        if author.platform == "moodle":
            return self._exactly(author.label) or self._by("participant", author.id)
        if author.platform == "canvas" and self._has_canvas_ids:
            return self._exactly(author.label) or self._by("canvas", author.id)
        texts = [author.label, author.email, author.id]
        found = [*map(self._exactly, texts), *(self._by("loose", _loose(text)) for text in texts[1:])]
        return next(filter(None, found), set())

    def _named(self, name: str) -> set[int]:
        return self._by("name", squashed(name))

    def _exactly(self, text: str) -> set[int]:
        return self._by("exact", text)

    def _by(self, kind: str, value: str) -> set[int]:
        return self._index.get((kind, value), set())


def work_by_author(hand_ins: Iterable[HandIn]) -> Work:
    work: dict[Author, set[str | None]] = {}
    for hand_in in hand_ins:
        for author in hand_in.receipt.authors:
            work.setdefault(author, set()).add(hand_in.assignment)
    return work


def are_different(first: Author, second: Author, work: Work) -> bool:
    """Whether two authors of one name must be two people."""
    if first.platform != second.platform or first.key == second.key:
        return False
    has_lasting_ids = first.platform not in ("folder", "moodle")
    return has_lasting_ids or any(name in work[second] for name in work[first] if name)


def _loose(identifier: str) -> str:
    """An id without its letter case, or the leading zeros that a spreadsheet drops."""
    text = unicodedata.normalize("NFKC", identifier).casefold()
    return re.sub(r"^0+(?=\d+$)", "", text)


def squashed(name: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name.casefold())))


def _name_orders(name: str) -> Iterable[str]:
    """Platforms put the family name first or last, and do not say where it starts."""
    words = name.replace(",", " ").split()
    return {squashed("".join(words[start:] + words[:start])) for start in range(len(words))}
