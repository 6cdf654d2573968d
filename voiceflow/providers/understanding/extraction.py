"""Finds the values of fields in a turn. Every candidate gets a score, and each stretch of words fills one field."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from voiceflow.engine.requests import DecisionRequest
from voiceflow.flow.dates import dates_in, times_in
from voiceflow.flow.model import CollectedField
from voiceflow.flow.numbers import Mention, digit_runs_in, numbers_in, pattern
from voiceflow.flow.values import looks_back, mentions_of
from voiceflow.flow.yes_no import plain_words
from voiceflow.providers.understanding import phrases
from voiceflow.providers.understanding.fields import ENDS, STARTS, Sought, read_field
from voiceflow.providers.understanding.turns import Turn, last_question
from voiceflow.providers.understanding.words import (
    FILLER,
    NEGATION,
    Likeness,
    content_words,
    stem,
    stems,
    written_stems,
)

ENOUGH = 0.5
TYPED = ("date", "time", "phone", "email")
_RULED_OUT_BEFORE = (
    r"\b(?:not|instead of|rather than|other than|except|anything but|(?:cant|cannot|dont|do not) (?:do|make|want|like|come)"
    r"(?: it)?|busy|away)(?: (?:on|at|the|an?|in|for|to))*$"
)
_RULED_OUT_AFTER = r"^(?:\w+ )?(?:doesnt|does not|wont|isnt|is not|is no good|is bad|is too|is out|im busy|i cant)\b"
_CORRECTED = r"\b(?:no|wait|actually|sorry|i mean|make (?:it|that)|or rather|scratch that)\b"
_MONEY = r"(?: (?:dollars?|bucks?|euros?|pounds?|rupees?|usd))"
_PARTY = {
    r"just (?:me|myself)|only (?:me|myself)|(?:by|for) myself|alone": 1,
    r"me and my \w+[^s\W]|my \w+[^s\W] and (?:i|me)|both of us": 2,
}
_LEAD_IN = (
    r"^(?:(?:well|um+|uh+|so|yes|yeah|hi|hello|oh|okay|ok|just|i think|it['’]?s|it is|because|about|for|"
    r"i['’]?m calling|i(?:['’]ve| have)(?: had| got| been having)?|i(?:['’]m| am) having|i (?:just )?(?:need|want|got)|"
    r"i(?:['’]d| would) like|an?|some)\b[ ,]*)+"
)
_ORDINALS = {
    "first": 0,
    "earlier": 0,
    "earliest": 0,
    "former": 0,
    "second": 1,
    "third": 2,
    "last": -1,
    "later": -1,
    "latter": -1,
}


@dataclass(frozen=True, slots=True)
class Found:
    value: object
    start: int
    end: int
    score: float


class Extractor:
    """The values in one turn."""

    def __init__(self, turn: Turn, request: DecisionRequest, likeness: Likeness) -> None:
        self._turn, self._request, self._likeness = turn, request, likeness
        self._text = turn.text
        self._prompt_words = plain_words(turn.prompt)
        questions = re.findall(r"[^.?!]*\?", turn.prompt) or [turn.prompt]
        self._question_words = plain_words(" ".join(questions))
        self._question_stems = stems(self._question_words)

    def values(
        self,
        fields: Iterable[CollectedField],
        *,
        expected: bool = False,
        amending: bool = False,
        taken: Iterable[Found] = (),
    ) -> dict[str, Found]:
        """With `expected`, the step is there to get these. With `amending`, what the agent read back does not count."""
        sought = [read_field(field) for field in fields]
        missing = [one for one in sought if one.field.name not in self._request.known and one.field.required]
        ranked = []
        for position, one in enumerate(sought):
            asked = not amending and ((expected and [one] in (missing, sought)) or self.was_asked(one))
            candidates = [found for found in self._candidates(one, asked) if not self._ruled_out(found, one)]
            for found in candidates:
                score = found.score + self._fit(one, found, candidates)
                score -= 0.1 * (len(missing) > 0 and one not in missing and one.field.required)
                if amending:
                    score += self._amendment(one, found)
                # Equal scores pair the fields with the values in the order of both.
                ranked.append(
                    (-round(score, 3), one.direction, position, found.start, one, replace(found, score=score))
                )
        values: dict[str, Found] = {}
        used = list(taken)
        for *_, one, found in sorted(ranked, key=lambda entry: entry[:4]):
            if found.score >= ENOUGH and one.field.name not in values and not _overlaps(found, used):
                values[one.field.name] = found
                used.append(found)
        return values

    def was_asked(self, one: Sought) -> bool:
        if one.asked_in(self._question_words):
            return True
        own = written_stems(f"{one.field.name} {' '.join(one.field.allowed)}") - {"name", "number"}
        if one.sort in ("thing", "allowed"):
            return bool((own | one.own_stems) & self._question_stems) or bool(
                re.search(r"\b(?:kind|type|sort|mood)\b", self._question_words)
            )
        which = one.sort != "title" or bool(re.search(r"\b(?:which|what|name)\b", self._question_words))
        return which and bool(own & self._question_stems)

    def offered(self, fields: Iterable[CollectedField]) -> dict[str, Found]:
        """Values that the agent named and the caller only pointed at: "yes", or "the second one"."""
        pointed = re.search(rf"\bthe ({'|'.join(_ORDINALS)})(?: one| option| slot| time| please|$)", self._turn.words)
        if not pointed and not self._turn.answer:
            return {}
        prompt = self._turn.prompt
        values = {}
        for one in map(read_field, fields):
            if one.sort in TYPED:
                offers = list(mentions_of(one.sort, prompt, self._request.today))
            else:
                offers = sorted(_allowed_in(one.field, prompt), key=lambda offer: offer.start)
            index = _ORDINALS[pointed[1]] if pointed else 0
            if len(offers) > max(index, 1) if pointed else len(offers) == 1:
                values[one.field.name] = Found(_as_kept(one, offers[index], prompt), 0, 0, 0.8)
        return values

    def _candidates(self, one: Sought, asked: bool) -> Iterator[Found]:
        finders: dict[str, Callable[[Sought, bool], Iterator[Found]]] = {
            "allowed": self._allowed,
            "boolean": self._boolean,
            "number": self._numbers,
            "money": self._numbers,
            "code": self._codes,
            "message": self._statement,
            "reason": self._statement,
        }
        return finders.get(one.sort, self._typed if one.sort in TYPED else self._named)(one, asked)

    def _before(self, span: Mention | Found | phrases.Word, count: int = 4) -> str:
        return " ".join(plain_words(re.split(r"[.?!;]\s", self._text[: span.start])[-1]).split()[-count:])

    def _after(self, span: Mention | Found | phrases.Word, count: int = 4) -> str:
        return " ".join(plain_words(re.split(r"[.?!;,]", self._text[span.end :])[0]).split()[:count])

    def _ruled_out(self, found: Found, one: Sought) -> bool:
        if one.sort in ("boolean", "message", "reason") or found.end - found.start == len(self._text):
            return False
        return bool(
            pattern(_RULED_OUT_BEFORE).search(self._before(found, 5))
            or pattern(_RULED_OUT_AFTER).search(self._after(found))
        )

    def _fit(self, one: Sought, found: Found, rivals: Sequence[Found]) -> float:
        """What the words round a candidate say for or against it."""
        fit = 0.02 * min(len(one.own_stems & self._question_stems), 3)
        later = [rival for rival in rivals if rival.start >= found.end and rival.score >= found.score - 0.2]
        if later:
            between = plain_words(self._text[found.end : later[0].start])
            if re.search(_CORRECTED, between) or (self._turn.amends and between == "to"):
                fit -= 0.3
        if one.direction:
            cues = list(
                pattern(rf"\b(?:({STARTS})|{ENDS})\b(?! (?:be|go|have|get|leave|pick|start|check)\b)").finditer(
                    self._before(found, 6)
                )
            )
            if cues:
                fit += 0.15 if (-1 if cues[-1][1] else 1) == one.direction else -0.15
            elif re.search(
                rf"\b(?:{STARTS if one.direction < 0 else ENDS})\b", self._question_words.replace(" to ", " ")
            ):
                fit += 0.05
        return fit

    def _amendment(self, one: Sought, found: Found) -> float:
        said = plain_words(self._text[found.start : found.end])
        if one.sort in TYPED:
            today = self._request.today
            new = {mention.value for mention in mentions_of(one.sort, said, today)}
            if new and new <= {mention.value for mention in mentions_of(one.sort, self._turn.prompt, today)}:
                return -0.3
        elif one.sort in ("number", "money"):
            said = f"{said} {self._after(found, 1)}"
        if re.search(rf"\b{re.escape(said.strip())}\b", self._prompt_words):
            return -0.3
        return 0.1 + 0.1 * bool(written_stems(one.field.name) & stems(self._turn.words))

    @cached_property
    def _words(self) -> list[phrases.Word]:
        return phrases.split_words(self._text)

    @cached_property
    def _addresses(self) -> list[Mention]:
        return list(phrases.addresses_in(self._text))

    @cached_property
    def _moments(self) -> list[Mention]:
        """Dates, and times that could not be a mere number."""
        times = (time for time in times_in(self._text) if not self._is_bare_number(time))
        return [*dates_in(self._text, self._request.today), *times]

    def _is_bare_number(self, mention: Mention) -> bool:
        said = self._text[mention.start : mention.end]
        return self._before(mention, 1) != "at" and [(0, len(said))] == [number[1:] for number in numbers_in(said)]

    def _typed(self, one: Sought, asked: bool) -> Iterator[Found]:
        mentions = list(mentions_of(one.sort, self._text, self._request.today, past=looks_back(one.field)))
        if one.sort == "time" and not mentions and (asked or self._turn.amends):
            mentions = list(self._hours_alone())
        if one.sort == "phone" and not mentions:
            mentions = list(self._rest_of_phone_number())
        for mention in mentions:
            unsure = one.sort == "time" and self._is_bare_number(mention)
            yield Found(
                _as_kept(one, mention, self._text),
                mention.start,
                mention.end,
                (0.4 + 0.3 * (asked or self._turn.amends)) if unsure else 0.9,
            )
        if not mentions and asked and one.field.type == "text" and one.sort in ("date", "time"):
            for vague in re.finditer(
                r"(?i)\b(?:(?:next|this) (?:week(?:end)?|month)|(?<!good )(?:morning|afternoon|evening)|any ?(?:time|day))s?\b",
                self._text,
            ):
                yield Found(vague[0], *vague.span(), 0.6)

    def _hours_alone(self) -> Iterator[Mention]:
        for number in self._free_numbers:
            if not content_words(self._after(number, 1)):
                yield from (number._replace(value=time.value) for time in times_in(str(number.value)))

    def _rest_of_phone_number(self) -> Iterator[Mention]:
        """A number given over two turns."""
        earlier = [message.text[-200:] for message in self._request.messages if message.role == "caller"][-2:-1]
        heads, tails = list(digit_runs_in("".join(earlier))), list(digit_runs_in(self._text))
        if heads and tails:
            for whole in mentions_of("phone", f"{heads[-1].value}{tails[0].value}", self._request.today):
                yield tails[0]._replace(value=whole.value)

    @cached_property
    def _free_numbers(self) -> list[Mention]:
        def is_pronoun(number: Mention) -> bool:
            if self._text[number.start : number.end].lower() != "one":
                return False
            return bool(
                re.search(
                    r"\b(?:the|that|this|which|find|an?|first|second|last|other|good|new|no)$", self._before(number)
                )
                or re.match(r"(?:way|that|which|in|near|moment|second|more (?:thing|question))\b", self._after(number))
            )

        taken = [*self._moments, *self._addresses]
        return [number for number in numbers_in(self._text) if not _overlaps(number, taken) and not is_pronoun(number)]

    def _numbers(self, one: Sought, asked: bool) -> Iterator[Found]:
        counts_people = stem("people") in one.counted
        for number in self._free_numbers:
            unit = pattern(_MONEY + r"\b").match(self._text, number.end)
            after = self._after(number, 3).removeprefix("of ").split()
            following = (
                [stem(word) for word in after[:2]] if after and (after[0] not in FILLER or after[0] == "us") else []
            )
            if unit or self._text[number.start] in "$€£₹":
                about_money = one.sort == "money" or re.search(
                    r"amount|price|pay|cost|budget|dollar", f"{one.field.name} {one.about}"
                )
                score = 0.9 if about_money else 0.2 + 0.35 * asked
            elif following:
                score = (
                    0.9 if following[0] in one.counted else 0.75 if one.counted & set(following) else 0.25 + 0.3 * asked
                )
            else:
                score = 0.45 + 0.35 * asked + 0.15 * (counts_people and self._before(number, 1) in ("for", "of"))
                score += 0.2 * bool(one.counted & stems(self._before(number)))
            end = unit.end() if unit else number.end
            yield Found(
                self._text[number.start : end] if one.field.type == "text" else number.value, number.start, end, score
            )
        if counts_people:
            for form, count in _PARTY.items():
                if match := pattern(rf"\b(?:{form})\b").search(self._text):
                    yield Found(count, *match.span(), 0.6)

    def _codes(self, one: Sought, asked: bool) -> Iterator[Found]:
        mixed = re.finditer(
            r"\b(?:[A-Za-z]{1,4}-?\d[\w-]*|\d+[A-Za-z]+\d[\w-]*|(?:[A-Z]{1,3} )+\d[\d ]*\d)\b", self._text
        )
        codes = [Mention(match[0].replace(" ", ""), *match.span()) for match in mixed]
        codes += [run for run in digit_runs_in(self._text) if len(str(run.value)) > 2 and not _overlaps(run, codes)]
        for code in codes:
            said = self._text[code.start : code.end]
            named = bool(one.own_stems & stems(self._before(code)))
            yield Found(
                said if re.fullmatch(r"[\d-]+", said) else code.value,
                code.start,
                code.end,
                0.45 + 0.4 * (asked or named),
            )
        if not codes and asked:
            yield from (Found(str(number.value), number.start, number.end, 0.6) for number in self._free_numbers)

    def _boolean(self, one: Sought, asked: bool) -> Iterator[Found]:
        named = next((word for word in self._words if stem(word.plain) in written_stems(one.field.name)), None)
        if named and not self._turn.question:
            yield Found(not NEGATION.search(self._before(named)), named.start, named.end, 0.8)
        elif asked and self._turn.answer is not None:
            yield Found(self._turn.answer, 0, 0, 0.9)

    def _allowed(self, one: Sought, asked: bool) -> Iterator[Found]:
        answers = one.field.allowed
        whole = list(_allowed_in(one.field, self._text))
        # "Small or large, what's the difference?" chooses neither.
        if len(whole) > 1 and re.search(r"\bor\b", self._turn.words):
            return
        yield from (Found(*mention, 0.9) for mention in whole)
        if any(not self._ruled_out(Found(*mention, 0), one) for mention in whole):
            return
        by_words = {plain_words(answer): answer for answer in answers}
        if asked and self._turn.answer is not None and (answer := by_words.get("yes" if self._turn.answer else "no")):
            yield Found(answer, 0, 0, 0.85)
        if none := by_words.get("none"):
            for refusal in re.finditer(r"\b(?:no|without|any|remove|off)(?: the)? (\w+)", self._turn.words):
                if stem(refusal[1]) in one.own_stems:
                    yield Found(none, 0, 0, 0.8)
        for number in self._free_numbers:
            if answer := by_words.get(str(number.value)):
                yield Found(answer, number.start, number.end, 0.55 + 0.3 * asked)
        for word in self._words:
            sharing = [answer for answer in answers if stem(word.plain) in written_stems(answer) - one.own_stems]
            if len(sharing) == 1:
                yield Found(sharing[0], word.start, word.end, 0.7)
        if len(answers) > 1 and not whole and not self._turn.evasive:
            for run in self._phrases:
                if run := phrases.trimmed(run, one.own_stems):
                    said = self._text[run[0].start : run[-1].end]
                    (second, _), (best, answer) = sorted(
                        (self._likeness.nearest(said, (answer,)), answer) for answer in answers
                    )[-2:]
                    if best - second > 0.12:
                        yield Found(answer, run[0].start, run[-1].end, min(0.65, best - 0.1 + 0.15 * asked))

    def _statement(self, one: Sought, asked: bool) -> Iterator[Found]:
        turn = self._turn
        if not asked or turn.evasive or not content_words(turn.rest) or (turn.question and one.sort == "reason"):
            return
        start, end = 0, len(self._text)
        if one.sort == "reason":
            start = lead.end() if (lead := pattern(_LEAD_IN).match(self._text)) else 0
            end = start + len(
                re.split(
                    r"(?i),? (?:since|please|thanks|and (?:i|my) (?:need|want|name))\b|[.!]*$", self._text[start:]
                )[0]
            )
        # It claims no words, since a day or a name inside it may fill another field.
        yield Found(self._text[start:end], 0, 0, 0.62)

    @cached_property
    def _phrases(self) -> list[list[phrases.Word]]:
        taken = [*self._moments, *self._addresses, *self._free_numbers]
        return list(phrases.phrases_in(self._text, self._words, taken))[-8:]

    def _named(self, one: Sought, asked: bool) -> Iterator[Found]:
        if one.sort == "person" and (given := list(phrases.names_given_in(self._text))):
            own = not re.search(r"recipient|receiver|payee|doctor|dentist|therapist|stylist", one.field.name)
            yield from (_name_part(one, Found(*name, 0.95 if own else 0.6)) for name in given)
            return
        if one.sort == "place" and self._addresses and not re.search(r"\b(?:city|town)\b", one.about):
            for address in self._addresses:
                town = re.match(r"(?:, | in )[A-Z]\w+(?:,? (?:[A-Z]\w+|\d{5}))*", self._text[address.end :])
                end = address.end + (town.end() if town else 0)
                yield Found(self._text[address.start : end], address.start, end, 0.95)
        if self._turn.evasive:
            return
        for whole in self._phrases:
            edges = one.own_stems - {stem("city")} if len(whole) > 1 else one.own_stems
            if run := phrases.trimmed(whole, edges):
                found = Found(self._text[run[0].start : run[-1].end], run[0].start, run[-1].end, 0)
                found = replace(found, score=self._phrase_score(one, found, run, asked, labelled=len(run) < len(whole)))
                yield _name_part(one, found) if one.sort == "person" else self._with_list(one, found)

    def _with_list(self, one: Sought, found: Found) -> Found:
        """ "Ham, olives and onions" is one answer."""
        end = found.end
        for run in self._phrases if one.sort == "thing" else ():
            if run[0].start > end and self._text[end : run[0].start] in (", ", " and ", ", and "):
                end = run[-1].end
        return Found(self._text[found.start : end], found.start, end, found.score + 0.15 * (end > found.end))

    def _phrase_score(
        self, one: Sought, found: Found, run: list[phrases.Word], asked: bool, *, labelled: bool
    ) -> float:
        said, before = str(found.value), self._before(found, 2)
        place, person, common = (
            self._likeness.typical(said.lower(), members)
            for members in (phrases.PLACES, phrases.PEOPLE, phrases.COMMON_NOUNS)
        )
        score = 0.25 + 0.25 * asked + 0.1 * run[0].proper + 0.08 * (len(self._phrases) == 1)
        score -= 0.3 * (self._turn.question and not self._turn.request)
        score -= 0.2 * (stems(said) <= self._question_stems and " or " not in self._question_words)
        if one.sort == "place":
            cued = re.search(r"\b(?:in|to|from|near|around|at|of|visiting|leaving)(?: the)?$", before)
            return min(0.92, score + 0.2 * bool(cued) + _clipped(1.5 * (place - max(common, person - 0.1))))
        if one.sort == "person":
            cued = re.search(r"\b(?:im|i am|this is|its|it is|to|with|for|dr|doctor)$", before) or self._after(
                found, 1
            ) in ("here", "speaking")
            return min(0.92, score + 0.15 * bool(cued) + _clipped(1.5 * (person - max(common, place - 0.1))))
        labelled = (
            labelled
            or bool(one.own_stems & stems(f"{before} {self._after(found, 1)}"))
            or before.endswith(("called", "named"))
        )
        score += 0.15 * labelled + 0.5 * (self._likeness.nearest(said, (one.about,)) - 0.2)
        if re.search(r"\b(?:in|near|around|from)$", before) or one.sort == "thing":
            score -= max(0, _clipped(2 * (place - max(common, person) - 0.05)))
        return min(0.8, score)


def _clipped(evidence: float) -> float:
    return max(-0.35, min(0.35, evidence))


def _overlaps(span: Mention | Found, others: Iterable[Mention | Found]) -> bool:
    return any(other.start < span.end and span.start < other.end for other in others)


def _as_kept(one: Sought, mention: Mention, text: str) -> object:
    """A text field keeps a day or a time in the caller's own words."""
    return (
        text[mention.start : mention.end]
        if one.field.type == "text" and one.sort in ("date", "time")
        else mention.value
    )


def _allowed_in(field: CollectedField, text: str) -> Iterator[Mention]:
    """Longer answers first, so that "extra large" is not also "large"."""
    found: list[Mention] = []
    for answer in sorted(field.allowed, key=len, reverse=True):
        if parts := re.findall(r"\w+", answer):
            for match in re.finditer(rf"(?i)\b{'[ _-]?'.join(parts)}s?\b", text):
                if not _overlaps(mention := Mention(answer, *match.span()), found):
                    found.append(mention)
    return iter(found)


def _name_part(one: Sought, found: Found) -> Found:
    """Of a full name, the part that a first-name or last-name field wants."""
    first, _, last = str(found.value).partition(" ")
    if last and re.match(r"(?i)first|given", one.field.name):
        return replace(found, value=first, end=found.start + len(first))
    if last and re.match(r"(?i)last|sur|family", one.field.name):
        return replace(found, value=last, start=found.end - len(last))
    return found
