"""Reads what sort of turn a caller took, and what sort of question the agent had asked."""

import re
from dataclasses import dataclass
from typing import Literal

from voiceflow.engine.requests import DecisionRequest
from voiceflow.flow.numbers import pattern
from voiceflow.flow.yes_no import COURTESY, NO, YES, plain_words, yes_or_no
from voiceflow.providers.understanding.words import NEGATION, content_words, stems

Asked = Literal["anything_else", "is_that_all", "yes_no", "open"]

LONGEST_TURN = 600
"""Of a longer turn, only this many characters from the end are read."""
CLOSING = (
    r"(?:i (?:think|guess|believe) )?(?:(?:that|this|it)(?:s| is| was| will be| would be|ll be|d be| should be)"
    r"(?: about| really)? (?:all|it|everything|enough)(?: (?:that )?i (?:need|want)(?:ed)?)?|"
    r"nothing(?: else| more| further)?|(?:im|i am|were|we are) (?:all )?(?:set|done|good|finished|fine|okay|ok)|"
    r"all (?:set|done)|(?:i )?(?:dont|do not) need anything(?: else| more)?|(?:i have |ive )?(?:got )?(?:all|everything) "
    r"i need(?:ed)?|that(?:ll| will| should) do(?: it)?|no (?:more|other|further) (?:questions|help))"
    r"(?: for (?:now|today|me)| today| now)?"
)
FAREWELL = r"(?:good ?)?bye(?: bye| now)?|see you|take care|have a (?:good|nice|great|lovely) (?:day|one|night|evening)"
THANKS = (
    r"(?:thanks|thank you)(?: (?:so|very) much)?(?: again| anyway| though| for (?:all )?(?:your|the) (?:help|time))"
)
_TURN_ROUND = (
    r"\b(?:no wait|wait no|wait(?= (?:make|i|its|actually))|hang on|scratch that|on second thoughts?|i mean|but|however|"
    r"although|except|(?:^|(?<=yes )|(?<=yeah )|(?<=no )|(?<=well )|(?<=um )|(?<=oh )|(?<=ok )|(?<=okay )|(?<=sure ))"
    r"actually|actually(?= (?:no|yes|not|make|can|could|lets|i|dont)\b))\b"
)
_OPENER = rf"^(?:(?:{COURTESY}|well|hm+|so|hi|hello|hey|(?:im )?sorry|good (?:morning|afternoon|evening)|i (?:think|guess)(?= (?:that|it|yes|i)))\b ?)+"
_YES_IDIOM = (
    r"\b(?:no (?:problem|worries|objections?|changes|doubt)|why not|(?:dont|do not|wouldnt) mind|cant wait|not a problem|"
    r"not bad|dont see why not|couldnt be better|nothing to change)\b"
)
_YES_INSIDE = (
    r"\b(?:yes|yeah|yep|yup|sure|correct|(?:is|thats|youre|are|all|sounds?|it) (?:\w+ )?(?:right|good|fine|great|ok|okay)|"
    r"perfect\w*|approved?|agreed?|confirm\w*|accept\w*|go ahead|works?|suits?|please do|do (?:it|so|that)|take it|deal|"
    r"(?:like|love|want) (?:it|that|to do)|thats (?:it|the one|what i|me)|got it|exactly|mm ?hm+|uh huh|sign me up|"
    r"count me in|think so|guess so|lets go|speaking|nailed it|(?:book|reserve|buy|send|place) (?:it|them))\b|"
    r"^(?:i (?:do|am|have|would|will|can|did)|it is|please)$"
)
_NO_INSIDE = r"\b(?:later|(?:another|other) time|pass|skip|hold off|decline|wrong|incorrect|mistake|changed my mind|think about it|leave it)\b"
_EVASIVE = (
    r"\b(?:not (?:really |quite |too )?(?:sure|certain)|(?:dont|do not|cant|cannot) (?:really )?(?:know|remember|recall|"
    r"understand|decide|hear)|no idea|dunno|(?:hold|hang) on$|(?:one|just a|give me a|wait a) (?:moment|second|sec|minute)|"
    r"let me (?:think|check|see|look)$|rather not say|(?:wont|not) (?:tell|giv)\w+|none of your|it depends|good question)\b|"
    r"^(?:maybe|perhaps|possibly|what|huh|pardon|wait|hold on|hang on)\b(?: \w+)?$(?<!later)(?<!day)(?<!not)"
)
_QUESTION = (
    r"\b(?:whats?|hows?|wheres?|whens?|why|who|whos|which)\b(?! about| not| i | we | you (?:said|have)| is (?:the place|where))|"
    r"(?:^|\b(?:and|also|but) )(?:is|are|does|do|did|will|was|has) (?:it|there|they|you|that|this|the|i|we|my|your)\b.|"
    r"\b(?:tell|give) me (?:the|their|its|about)\b|\b(?:do|does) (?:you|they|it) (?:have|take|accept|offer|serve)\b"
)
_REQUEST = (
    r"\b(?:(?:i|we|id|wed|im|ill)(?: \w+){0,2} (?:want|wanna|need|like|looking|have an?|wondering)|(?:can|could|would|will) "
    r"(?:you|i|we)|help me|one more|another|also|lets|(?:find|book|get|check|make|show|search|play|send|buy|reserve) \w+)\b"
)
_AMENDS = r"\b(?:change|instead|make (?:it|that)|switch|rather|different|another (?:day|time|date)|should be|only if|as long as|provided|move it|earlier|(?:how|what) about)\b"
_REFUSED = r"\b(?:(?:dont|do not|didnt|no longer) (?:want|need|wish|have)|(?:im|i am|its|it is|this is) not|not(?= an? | about )|no need)\b.*?(?=\b(?:i|id|im|but|just|its)\b|$)"


@dataclass(frozen=True, slots=True, kw_only=True)
class Turn:
    text: str
    words: str
    prompt: str
    """The agent's last message."""
    asked: Asked
    answer: bool | None
    """The yes or no that the caller ended on."""
    outright: bool
    """The answer was given in so many words, not inferred."""
    rest: str
    """What was said beside the answer and its courtesies."""
    refused: str
    """What the caller said that they do not want, or are not."""
    amends: bool
    closing: bool
    farewell: bool
    evasive: bool
    question: bool
    request: bool


def last_prompt(request: DecisionRequest) -> str:
    newest = max((index for index, message in enumerate(request.messages) if message.role == "caller"), default=0)
    return next((message.text for message in reversed(request.messages[:newest]) if message.role == "agent"), "")


def last_question(prompt: str) -> str:
    sentences = re.split(r"(?<=[.?!;])\s+", prompt[-LONGEST_TURN:].strip())
    return next((sentence for sentence in reversed(sentences) if sentence.endswith("?")), sentences[-1])


def what_was_asked(prompt: str) -> Asked:
    words = plain_words(last_question(prompt))
    if re.search(r"\b(?:is|will|would) (?:that|this) (?:be )?(?:all|everything|it)(?: for| today| you|$)", words):
        return "is_that_all"
    if re.search(r"\b(?:any ?thing|something|what|how) (?:else|more|further)|\b(?:more|other|further|additional) "
                 r"(?:help|assist\w+|questions?|requests?)|\b(?:help|assist)\w* (?:you )?(?:any )?(?:further|more)", words):  # fmt: skip
        return "anything_else"
    return (
        "open"
        if re.search(
            r"(?:^|, (?:and )?)(?:and |so )?(?:what|which|when|where|who|how|why)\b", last_question(prompt).lower()
        )
        else "yes_no"
    )


def read_turn(utterance: str, prompt: str, language: str) -> Turn:
    text = " ".join(utterance.split())[-LONGEST_TURN:]
    words = plain_words(text)
    *before, last = (part.strip() for part in pattern(_TURN_ROUND).split(words))
    answer, outright, rest = _answer(last)
    if before and not outright:
        first, first_outright, _ = _answer(before[0])
        # A no survives its "but"; a yes survives only a question.
        if first is False or (first and answer is None and _has(_QUESTION, last) and "but" in words.split()):
            answer, outright = first, first_outright
        elif answer:
            answer = None
    if (plain := yes_or_no(text, language)) is not None:
        answer, outright, rest = plain, True, ""
    evasive = _has(_EVASIVE, last or words) and not (
        outright and answer is not None and rest != last and _has(r"^(?:yes|no)\b(?! idea)", last)
    )
    amends = _has(_AMENDS, pattern(_YES_IDIOM).sub("", words)) or bool(
        before and answer is None and _answer(before[0])[0]
    )
    refused = " ".join(pattern(_REFUSED).findall(words))
    rest = pattern(rf"\b(?:{CLOSING}|{FAREWELL}|{THANKS}|{COURTESY})\b").sub("", rest).strip()
    if answer is None and not (amends or before) and _echoes(words, prompt):
        answer = True
    return Turn(
        text=text,
        words=words,
        prompt=prompt[-LONGEST_TURN:],
        asked=what_was_asked(prompt),
        answer=None if evasive or (answer and amends) else answer,
        outright=outright,
        rest=rest,
        refused=refused,
        amends=amends,
        closing=_has(rf"\b(?:{CLOSING})\b(?! (?:wrong|right|correct|with|to (?:change|book)))", last),
        farewell=_has(rf"\b(?:{FAREWELL}|(?:have|got|need) to go|gotta go|hang up)$|\b(?:good ?)?bye\b", last),
        evasive=evasive,
        question=_has(_QUESTION, rest)
        or (text.endswith("?") and bool(content_words(rest)) and _has(r"^(?:is|are|do|does)\b", rest)),
        request=_has(_REQUEST, pattern(_REFUSED).sub("", rest)),
    )


def _has(form: str, words: str) -> bool:
    return bool(pattern(form).search(words))


def _answer(words: str) -> tuple[bool | None, bool, str]:
    """The answer, whether it was outright, and the words after it."""
    words = pattern(_YES_IDIOM).sub("yes", pattern(_OPENER).sub("", words) or words)
    if led := pattern(rf"^(?:(?:{NO})\b ?)+").match(words):
        rest = words[led.end() :]
        # "No, that's right" and "no, go ahead" pull both ways.
        torn = _has(r"^(?:yes|yeah|go ahead|(?:thats|that is|its) (?:right|correct))\b", rest)
        return None if torn else False, True, rest
    led = pattern(rf"^(?:(?:{YES}|{COURTESY})\b ?)+").match(words)
    if led and not _has(rf"\b(?:{YES})\b", led[0]):
        led = None
    rest = words[led.end() :] if led else words
    stated = pattern(rf"\b(?:{CLOSING})\b").sub("", pattern(_QUESTION).split(rest)[0])
    if NEGATION.search(stated) or _has(_NO_INSIDE, stated):
        firm_yes = led and _has(r"\b(?:yes|yep|yup|correct)\b", led[0]) and not _has(rf"^(?:{NO}|not)\b", rest)
        return None if firm_yes else False, False, rest
    if led:
        return True, True, rest
    return True if _has(_YES_INSIDE, pattern(_QUESTION).split(words)[0].strip()) else None, False, rest


def _echoes(words: str, prompt: str) -> bool:
    """ "I'd like a table" in answer to "Shall I book a table?"."""
    said, offered = stems(words), stems(last_question(prompt))
    return (
        what_was_asked(prompt) == "yes_no" and 2 * len(said & offered) >= len(said) > 0 and not _has(_QUESTION, words)
    )
