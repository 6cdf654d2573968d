"""Decisions that need no model. They run on every turn, in front of the decision model."""

from datetime import date
from functools import cache

from voiceflow.engine.requests import Decision, DecisionRequest, Message, Option
from voiceflow.flow.model import STAY, CollectedField
from voiceflow.flow.numbers import pattern
from voiceflow.flow.yes_no import COURTESY, NO, plain_words, yes_or_no
from voiceflow.providers.understanding.conditions import Kind, read_condition
from voiceflow.providers.understanding.turns import (
    CLOSING,
    FAREWELL,
    THANKS,
    last_prompt,
    last_question,
    what_was_asked,
)
from voiceflow.providers.understanding.weighing import weigh
from voiceflow.providers.understanding.words import NEGATION, SharedWords, has, stems, word_set

SHORTCUT = "shortcut"
_LONGEST_SURE_TURN = 80
_LONGEST_GUESSED_TURN = 160
_POLITE = rf"{THANKS}|{COURTESY}|{FAREWELL}"
_FINISHED = rf"(?:(?:{_POLITE}) )*(?:{NO}|{CLOSING}) (?:(?:{NO}|{CLOSING}|{_POLITE}) )*"
_CHOOSING = (
    rf"(?:(?:{COURTESY}) )*(?:(?:id like|i would like|i want|ill (?:have|take|go with)|lets (?:do|go with)|"
    r"make it|its) )?"
    rf"(?:(?:an?|the|my) )?(.+?)(?: one)?(?: (?:{COURTESY}))*"
)
# A yes to "tea or coffee?", "do you mind?" or "is anything wrong?" is no agreement.
_TWISTED_QUESTION = r"\b(?:or|mind|wrong|incorrect|changes?|cancel|rather|instead|problems?|object\w*|mistakes?)\b"
_POLITE_REFUSAL = r"^(?:oh )?(?:that|it)(?:s| is) (?:ok|okay|alright|all right)\b"
_ALARMING = r"pain|hurt|bleed|breath|safe|danger|injur|harm|conscious|emergen|urgent|symptom|fever|fire|gas\b|suicid"
_CHOICE_WORDS = word_set("pick chos chosen choic select provid stat nam specif answer option valid")


def sure_decision(request: DecisionRequest) -> Decision | None:
    """A decision, only if every word of the turn is accounted for and exactly one option can be meant."""
    utterance = request.utterance
    if len(utterance) > _LONGEST_SURE_TURN or "?" in utterance or _continues_a_turn(request):
        return None
    prompt = last_prompt(request)
    if _could_be_urgent(request, prompt):
        return None
    return _plain_answer(request, prompt) or _nothing_else(request, prompt) or _allowed_answer(request)


def guess(request: DecisionRequest) -> Decision | None:
    """The likeliest move by shared words alone. It is often wrong: use it to prepare, never to act."""
    if len(request.utterance) > _LONGEST_GUESSED_TURN:
        return None
    decision = weigh(request, SharedWords(), "guess")
    return None if decision.choice == STAY else decision


@cache
def warm_up() -> None:
    """Compiles the patterns and imports the libraries, which would otherwise hold up a first turn."""
    fields = tuple(
        CollectedField(name=name) for name in ("name", "day", "time", "phone", "email", "count", "city", "reason")
    )
    options = (Option("a", "The caller agrees"), Option("b", "The caller gave it", collect=fields), Option("c", "Done"))
    for utterance in ("yes", "no", "It is Ann, at two on the first of May, 415 555 0100"):
        messages = (Message("agent", "Why, and is there anything else?"), Message("caller", utterance))
        request = DecisionRequest(step="", options=options, messages=messages, today=date(2000, 1, 1))
        sure_decision(request)
        guess(request)


def _continues_a_turn(request: DecisionRequest) -> bool:
    """Two turns in a row from the caller: the second may only make sense with the first."""
    return [message.role for message in request.messages if message.role != "note"][-2:] == ["caller", "caller"]


def _could_be_urgent(request: DecisionRequest, prompt: str) -> bool:
    """A plain yes describes no emergency, unless that is what the agent asked about."""
    urgent = [option for option in request.options if option.urgent]
    return bool(urgent) and bool(has(_ALARMING, prompt) or any(stems(option.when) & stems(prompt) for option in urgent))


def _sure(option: Option, reasoning: str, **values: object) -> Decision:
    return Decision(choice=option.name, values=values, confidence=0.99, reasoning=reasoning, model=SHORTCUT)


def _only_option(request: DecisionRequest, kind: Kind, *rival_kinds: Kind) -> Option | None:
    meant = [option for option in request.options if read_condition(option.when).kind in (kind, *rival_kinds)]
    if len(meant) != 1 or meant[0].collect or meant[0].urgent:
        return None
    condition = read_condition(meant[0].when)
    said = plain_words(request.utterance)
    claimed = any(said in map(plain_words, option.examples) for option in request.options if option is not meant[0])
    return meant[0] if condition.kind == kind and condition.bare and not claimed else None


def _plain_answer(request: DecisionRequest, prompt: str) -> Decision | None:
    answer = yes_or_no(request.utterance, request.language)
    if answer is None or what_was_asked(prompt) != "yes_no" or prompt.count("?") > 1:
        return None
    question = plain_words(last_question(prompt))
    if (
        has(_TWISTED_QUESTION, question)
        or NEGATION.search(question)
        or has(_POLITE_REFUSAL, plain_words(request.utterance))
    ):
        return None
    fields = [field for option in request.options for field in option.collect]
    if any(field.type == "boolean" or "yes" in map(str.lower, field.allowed) for field in fields):
        return None
    option = _only_option(request, "yes") if answer else _only_option(request, "no", "change", "done")
    if not option or option.anywhere:
        return None
    return _sure(option, f"A plain {'yes' if answer else 'no'}.")


def _nothing_else(request: DecisionRequest, prompt: str) -> Decision | None:
    if what_was_asked(prompt) != "anything_else" or prompt.count("?") > 1:
        return None
    option = _only_option(request, "done", "no")
    if option and pattern(_FINISHED).fullmatch(plain_words(request.utterance) + " "):
        return _sure(option, "Nothing else, in answer to an anything-else question.")
    return None


def _allowed_answer(request: DecisionRequest) -> Decision | None:
    words = plain_words(request.utterance)
    chosen = pattern(_CHOOSING).fullmatch(words)
    if not chosen:
        return None
    matches = [
        (option, field, answer)
        for option in request.options
        for field in option.collect
        for answer in field.allowed
        if plain_words(answer) in (words, chosen[1])
    ]
    if len(matches) != 1:
        return None
    option, field, answer = matches[0]
    others = [other for other in request.options if other is not option]
    if any(stems(answer) & stems(" ".join((other.when, *other.examples))) for other in others):
        return None
    if yes_or_no(answer, request.language) is not None or not stems(answer):
        return None
    condition = read_condition(option.when)
    about_the_field = stems(f"{field.name} {field.description} {' '.join(field.allowed)}") | _CHOICE_WORDS
    if (
        len(option.collect) > 1
        or option.anywhere
        or condition.kind != "gives"
        or not stems(condition.gist) <= about_the_field
    ):
        return None
    return _sure(option, "One of the allowed answers, and nothing else.", **{field.name: answer})
