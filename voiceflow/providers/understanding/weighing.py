"""Weighs each option of a step against a turn, and decides."""

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from voiceflow.engine.requests import Decision, DecisionRequest, Option
from voiceflow.flow.model import STAY, CollectedField
from voiceflow.flow.numbers import in_digits, pattern
from voiceflow.flow.values import mentions_of
from voiceflow.flow.yes_no import plain_words
from voiceflow.providers.understanding.conditions import Alternative, Condition, Kind, read_condition
from voiceflow.providers.understanding.extraction import Extractor, Found
from voiceflow.providers.understanding.fields import read_field
from voiceflow.providers.understanding.topics import cued
from voiceflow.providers.understanding.turns import Turn, last_prompt, last_question, read_turn
from voiceflow.providers.understanding.words import NEGATION, Likeness, content_words, stems, written_stems

_MOVE_FROM = 0.5
_PLAINLY_OFFERED = 0.75
_TOO_CLOSE = 0.02
# How conditions of each kind are worded, for one that no rule has placed.
_USUAL_WORDINGS: dict[Kind, tuple[str, ...]] = {
    "yes": ("accepts the offer", "confirms the details are correct", "agrees to go ahead"),
    "no": ("declines the offer", "turns the proposal down"),
    "done": ("needs nothing else", "is finished and ends the conversation"),
    "more": ("has another request", "wants help with something else"),
}


@dataclass(frozen=True, slots=True)
class Evidence:
    score: float
    why: str = ""
    values: dict[str, Found] = field(default_factory=dict)


_NONE = Evidence(0)


def weigh(request: DecisionRequest, likeness: Likeness, model: str) -> Decision:
    prompt = last_prompt(request)
    turn = read_turn(_keys_in_words(request.utterance, prompt), prompt, request.language)
    return _Weighing(request, turn, likeness).decide(model)


def _keys_in_words(utterance: str, prompt: str) -> str:
    """After "for billing, press 2", a 2 means "billing"."""
    if len(key := utterance.strip().rstrip("#")) != 1 or "press" not in prompt.lower():
        return utterance
    menu = in_digits(prompt)
    key_first = re.search(r"press \d (?:for|to|if)\b", re.split(r"(?<=press \d)(?=[.,;]| or )", menu)[0])
    form = (
        r"(?:press |, |or ){} (?:for|to|if) ([^.,;]+?)(?= or | and |[.,;]| press|$)"
        if key_first
        else r"([^.,;?\d]+),? press {}\b"
    )
    item = re.search(form.format(re.escape(key)), menu)
    return f"{re.sub(r'^ ?(?:or )?(?:for|to|if) ', '', item[1])} (key {key})" if item else utterance


class _Weighing:
    def __init__(self, request: DecisionRequest, turn: Turn, likeness: Likeness) -> None:
        self._request, self._turn, self._likeness = request, turn, likeness
        self._extractor = Extractor(turn, request, likeness)
        self._conditions = {option.name: read_condition(option.when or option.name) for option in request.options}

    def decide(self, model: str) -> Decision:
        weighed = sorted(
            ((self._evidence(option), option) for option in self._request.options), key=lambda pair: -pair[0].score
        )
        urgent = [pair for pair in weighed if pair[1].urgent and pair[0].score >= 0.65]
        weighed = urgent[:1] or weighed
        best, option = weighed[0] if weighed else (_NONE, None)
        second = weighed[1][0].score if len(weighed) > 1 else 0
        if option is None or best.score < _MOVE_FROM:
            choice, values, why = STAY, {}, "No condition fits what the caller said."
            confidence = min(0.9, 1 - best.score)
        elif best.score - second < _TOO_CLOSE:
            choice, values, confidence = STAY, {}, 0.5
            why = f"{option.name} and {weighed[1][1].name} fit about equally."
        else:
            choice, values, why = option.name, best.values, best.why
            confidence = min(0.99, best.score) - max(0, second - 0.4) * max(0, 1 - 2 * (best.score - second))
        kept = {name: found.value for name, found in (self._volunteered(values) | values).items()}
        return Decision(
            choice=choice, values=kept, confidence=round(max(0.3, confidence), 2), reasoning=why, model=model
        )

    def _volunteered(self, values: dict[str, Found]) -> dict[str, Found]:
        if self._turn.question and not self._turn.request:
            return {}
        fields = [field for field in self._request.volunteered if field.name not in values]
        offered = self._extractor.values(fields, taken=values.values())
        return {name: found for name, found in offered.items() if found.score >= _PLAINLY_OFFERED}

    def _evidence(self, option: Option) -> Evidence:
        condition, kind = self._conditions[option.name], self._kind(option)
        by_words = max(
            self._by_key(condition),
            self._by_examples(option),
            self._by_answer(option, kind),
            self._by_topic(option, kind, self._turn),
            key=lambda evidence: evidence.score,
        )
        return self._with_values(option, kind, by_words) if option.collect else by_words

    def _kind(self, option: Option) -> Kind:
        condition = self._conditions[option.name]
        if option.collect and condition.kind in ("topic", "no", "more", "yes"):
            amends = re.search(
                r"\b(?:chang|amend|modif|alter|updat|revis|adjust|fix|different|wrong|instead|another|new value)",
                condition.gist,
            )
            if amends and any(other.kind == "yes" for other in self._conditions.values()):
                return "change"
        if (
            condition.kind != "topic"
            or option.collect
            or option.anywhere
            or any(part.topics for part in condition.alternatives)
        ):
            return condition.kind
        if self._turn.asked == "open":
            return "topic"
        nearness, kind = max(
            (self._likeness.nearest(condition.gist, wordings), kind) for kind, wordings in _USUAL_WORDINGS.items()
        )
        return kind if nearness > 0.5 and all(other.kind != kind for other in self._conditions.values()) else "topic"

    def _by_key(self, condition: Condition) -> Evidence:
        pressed = re.fullmatch(r"(\d)#?|.*\(key (\d)\)", self._turn.text)
        key = pressed and (pressed[1] or pressed[2])
        return Evidence(1, f"The caller pressed {key}.") if key and key in map(in_digits, condition.keys) else _NONE

    def _by_examples(self, option: Option) -> Evidence:
        if not option.examples:
            return _NONE
        if self._turn.words in map(plain_words, option.examples):
            return Evidence(1.05, "The caller's words are one of the examples.")
        # Embeddings hardly notice a "not".
        negated = bool(NEGATION.search(self._turn.words))
        nearness = max(
            self._likeness.nearest(self._turn.text, (example,))
            - 0.2 * (bool(NEGATION.search(plain_words(example))) != negated)
            for example in option.examples
        )
        return Evidence(min(0.93, 0.5 + 1.3 * (nearness - 0.47)), "The caller's words are close to an example.")

    def _by_answer(self, option: Option, kind: Kind) -> Evidence:
        turn, condition = self._turn, self._conditions[option.name]
        if kind in ("done", "more") or (turn.asked in ("anything_else", "is_that_all") and kind in ("yes", "no")):
            return self._by_closing(option, kind)
        if kind == "unsure" and turn.evasive:
            return Evidence(0.85, "The caller is not sure.")
        if kind == "question" and turn.question:
            return Evidence(0.66, "The caller asked a question.")
        if kind == "otherwise" and turn.words:
            return Evidence(0.51, "No other condition fits.")
        if kind == "gives" and not option.collect:
            return self._by_giving(condition)
        if kind == "change" and not option.collect:
            if turn.amends or (turn.answer is not True and not turn.question and self._names_a_moment):
                return Evidence(0.86, "The caller wants something changed.")
            return Evidence(0.62, "The caller said no.") if turn.answer is False else _NONE
        answer = False if turn.answer is None and turn.closing and turn.asked == "yes_no" else turn.answer
        if answer is None:
            return (
                Evidence(0.55, "The caller wants something changed.")
                if kind == "no" and turn.amends and not option.anywhere
                else _NONE
            )
        why = f"The caller said {'yes' if answer else 'no'}."
        if kind == ("yes" if answer else "no"):
            more_said = bool(content_words(turn.rest))
            score = (0.97 if not more_said else 0.92 if answer and turn.question else 0.82) if turn.outright else 0.72
            if answer and not turn.question and self._names_a_moment:
                score = 0.45
            score -= 0.3 * (turn.asked == "open" and more_said and bool(answer))
            if not condition.bare:
                score += 0.1 * self._likeness.nearest(turn.prompt, (condition.gist,)) - 0.1 - 0.4 * option.anywhere
            return Evidence(score, why)
        if kind == "topic" and turn.asked == "yes_no" and option.name == self._implied.get(answer):
            return Evidence(0.8 if not content_words(turn.rest) else 0.62, why)
        return _NONE

    @cached_property
    def _names_a_moment(self) -> bool:
        """Whether the caller named a day or a time other than the one just read back."""
        fields = (CollectedField(name=sort, type=sort) for sort in ("date", "time"))
        return any(found.score > 0.9 for found in self._extractor.values(fields, amending=True).values()) and any(
            True for sort in ("date", "time") for _ in mentions_of(sort, self._turn.prompt, self._request.today)
        )

    @cached_property
    def _implied(self) -> dict[bool, str]:
        """The options that a yes and a no stand for, where the question names one: "Would you like an appointment?"."""
        question = last_question(self._turn.prompt)
        kinds = {self._kind(option) for option in self._request.options if not option.anywhere}
        own = [option for option in self._request.options if self._kind(option) == "topic"]
        if not own or "yes" in kinds or re.search(r"\bor\b", question) and len(own) > 1:
            return {}
        gists = {option.name: self._conditions[option.name].gist for option in own}
        ranked = sorted(
            ((self._aboutness(question, Alternative(gist, ())), name) for name, gist in gists.items()), reverse=True
        )
        (best, name), *others = ranked
        local = [
            option.name
            for option in own
            if not option.anywhere
            and not any(
                part.topics and not part.topics[0].examples for part in self._conditions[option.name].alternatives
            )
        ]
        if best < 0.35 or (others and best - others[0][0] < 0.08):
            return {True: local[0]} if len(local) == 1 and "no" in kinds else {}
        # "Is a new patient" and "is an existing patient" are each other's opposite.
        opposite = [
            other
            for other in local
            if other != name and re.match(r"is|has|are", gists[other]) and gists[other][:2] == gists[name][:2]
        ]
        return {True: name} | ({False: opposite[0]} if len(opposite) == 1 and "no" not in kinds else {})

    def _by_closing(self, option: Option, kind: Kind) -> Evidence:
        turn = self._turn
        inverted = turn.asked == "is_that_all"
        wants_done = kind == "done" or kind == ("yes" if inverted else "no")
        kinds = {condition.kind for condition in self._conditions.values()}
        invited = turn.asked in ("anything_else", "is_that_all") or (
            not kinds & {"yes", "no"} and not option.anywhere and (turn.asked != "open" or "more" in kinds)
        )
        asks_more = turn.request or turn.question
        said_done = (
            turn.closing or turn.farewell or (invited and turn.answer is inverted and (turn.outright or not asks_more))
        )
        if (
            invited
            and not asks_more
            and re.search(r"\b(?:thanks?|appreciate\w*)\b", turn.words)
            and not (turn.answer is (not inverted) and re.match(r"ye|sure", turn.words))
        ):
            said_done = said_done or len(content_words(turn.rest)) < 3
        if wants_done:
            if not said_done or asks_more:
                return _NONE
            score = (
                0.97 - 0.09 * min(len(content_words(turn.rest)), 4)
                if invited
                else 0.8
                if turn.farewell
                else 0.6 * (turn.closing and not turn.answer)
            )
            return Evidence(score, "The caller needs nothing else.")
        if not invited or turn.evasive or (said_done and not asks_more):
            return _NONE
        if asks_more or turn.answer is (not inverted) or content_words(turn.rest):
            alone = all(
                self._kind(other) != "topic" or self._by_topic(other, "topic", turn).score < 0.55
                for other in self._request.options
            )
            return Evidence(
                (0.93 if asks_more or turn.outright else 0.7) if alone else 0.52, "The caller has another request."
            )
        return _NONE

    def _by_giving(self, condition: Condition) -> Evidence:
        """For "the caller gave their name" on a path that collects nothing."""
        wanted = CollectedField(name=" ".join(condition.gist.split()[1:]).removeprefix("given ") or "answer")
        if read_field(wanted).sort == "title":
            wanted = CollectedField(name="name")
        found = self._extractor.values([wanted], expected=True).get(wanted.name)
        rivals = sum(other.kind == "gives" for other in self._conditions.values()) > 1
        if (
            not found
            or (self._turn.question and not self._turn.request)
            or (rivals and read_field(wanted).sort == "thing")
        ):
            return _NONE
        return Evidence(min(found.score, 0.85), "The caller answered the question.")

    def _by_topic(self, option: Option, kind: Kind, turn: Turn) -> Evidence:
        condition = self._conditions[option.name]
        if kind not in ("topic", "yes", "no", "gives") or (
            kind != "topic" and (condition.bare or option.collect and kind == "gives")
        ):
            return _NONE
        wanted = turn.words.replace(turn.refused, "") if turn.refused else turn.words
        if kind == "no":
            negated = bool(NEGATION.search(turn.words)) or not NEGATION.search(condition.gist)
            wanted = turn.words if negated else ""
        elif kind == "yes" and (turn.answer is False or turn.amends or turn.question or turn.evasive):
            return _NONE
        score = 0.0
        for part in condition.alternatives:
            if any(
                cued(topic, turn.words if not topic.examples and NEGATION.search(topic.cue) else wanted)
                for topic in part.topics
            ):
                decisive = any(not topic.examples for topic in part.topics)
                score = max(score, 0.98 if decisive else 0.8 + 0.2 * self._aboutness(wanted, part))
            elif (
                wanted.strip()
                and (content_words(wanted) or written_stems(part.text) == frozenset())
                and all(topic.examples for topic in part.topics)
            ):
                score = max(score, _as_score(self._aboutness(wanted, part)))
        if (
            score >= _MOVE_FROM
            and kind == "topic"
            and turn.answer is False
            and not turn.request
            and stems(turn.words) <= stems(turn.prompt)
            and turn.asked == "yes_no"
        ):
            score = 0.4
        return Evidence(score, f"The caller's words fit “{option.when.rstrip('.')}”.")

    def _aboutness(self, said: str, part: Alternative) -> float:
        """A cosine, moved by whether the condition's own words were used."""
        own = written_stems(part.text)
        shared = len(own & stems(said)) / len(own) if own else 0
        nearness = self._likeness.nearest(said, (part.text, f"I want {part.text}")) + 0.16 * shared - 0.04
        examples = tuple(example for topic in part.topics for example in topic.examples)
        return max(nearness, self._likeness.nearest(said, examples) - 0.12) if examples else nearness

    def _with_values(self, option: Option, kind: Kind, by_words: Evidence) -> Evidence:
        turn, extractor = self._turn, self._extractor
        collecting = [other for other in self._request.options if other.collect and not other.anywhere]
        reading_back = any(self._kind(other) == "yes" for other in self._request.options if other is not option)
        amending = kind == "change" or (reading_back and kind != "gives")
        pending = 0.0 if amending or kind == "gives" else self._earlier_support(option, kind)
        expected = not amending and (kind == "gives" or pending >= _MOVE_FROM and by_words.score < _MOVE_FROM)
        values = extractor.values(option.collect, expected=expected, amending=amending)
        if not amending:
            pointed = extractor.offered(option.collect)
            values = values | pointed if re.search(r"\bthe (?:first|second|third)\b", turn.words) else pointed | values
        if not values:
            if (
                amending
                and (turn.amends or turn.answer is False)
                and any(written_stems(field.name) & stems(turn.words) for field in option.collect)
            ):
                return Evidence(0.6, "The caller wants it changed, but has not said to what.")
            return by_words if not amending or by_words.score > 0.95 else _NONE
        strength = min(0.96, max(found.score for found in values.values()))
        if amending:
            strength = min(1.0, max(found.score for found in values.values()) * 0.85 + 0.1)
            strength -= 0.35 * bool(turn.answer and (turn.question or strength < 0.9))
        elif kind in ("yes", "no") and by_words.score < _MOVE_FROM and turn.answer is (kind == "no"):
            strength = 0
        elif kind != "gives":
            asked = any(extractor.was_asked(read_field(field)) for field in option.collect if field.name in values)
            alone = collecting == [option]
            strength = min(
                strength,
                max(0.62 if asked and not option.anywhere else 0, 0.52 * alone, min(pending, 0.8))
                + 0.2 * by_words.score,
            )
        if turn.question and not turn.request and not (amending and turn.answer is False):
            strength -= 0.45 * (not self._answers_before_asking(values))
        why = f"The caller gave {' and '.join(name.replace('_', ' ') for name in values)}."
        if by_words.score >= strength:
            return replace(by_words, score=by_words.score + 0.04 * (not amending), values=values)
        return Evidence(strength, why, values)

    def _answers_before_asking(self, values: dict[str, Found]) -> bool:
        """ "Friday. Do you have parking?" answers; "Are you open on Friday?" does not."""
        first = min(found.start for found in values.values())
        lead = plain_words(self._turn.text[:first])
        return not pattern(
            r"\b(?:what|whats|how|why|when|where|(?:is|are|do|does) (?:you|the|it|they))\b(?! about| have any)"
        ).search(lead)

    def _earlier_support(self, option: Option, kind: Kind) -> float:
        """How well the caller's last turns chose this option, which may still wait for a value."""
        earlier = [message.text for message in self._request.messages if message.role == "caller"][-3:-1]
        turns = (read_turn(text, "", self._request.language) for text in earlier)
        return max((self._by_topic(option, kind, turn).score for turn in turns), default=0)


def _as_score(aboutness: float) -> float:
    """Puts 0.5, where a call moves, at the nearness that best parts on-topic turns from off-topic ones."""
    above = aboutness - 0.36
    return max(0, 0.5 + 1.6 * above) if above < 0.2 else min(0.95, 0.82 + 0.4 * (above - 0.2))
