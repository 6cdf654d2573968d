"""Works out from a condition's words what kind of turn it waits for."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from voiceflow.flow.numbers import pattern
from voiceflow.flow.yes_no import plain_words
from voiceflow.providers.understanding.topics import ABANDON, PERSON, Topic, topics_of
from voiceflow.providers.understanding.words import GRAMMAR, NEGATION, content_words, word_set

Kind = Literal["yes", "no", "done", "more", "change", "gives", "question", "unsure", "otherwise", "topic"]

_SUBJECT = (
    r"^(?:(?:if|when|once|after) )?(?:the )?(?:caller|user|customer|patient|client|guest|person|callee|they|he|she)s? "
    r"(?:(?:clearly|explicitly|now) )?"
)
_WISH = (
    r"^(?:(?:wants?|would like|needs?|wishes|asks?|is asking|is calling|is looking|is trying|is interested|requests?|"
    r"is after|enquires|inquires)(?: (?:help|to know|to find out))?(?: (?:to|for|about|in|with))? )"
)
_NOT = r"(?:not|no|never|cannot|(?:do|does|did|is|are|ca|wo|would|has|have)nt)"
_FURTHER = r"(?:else|more|further|other|additional|another)"
_AGREE = (
    r"yes|agree[sd]?|agreement|accept(?:s|ed|able)?|confirm(?:s|ed)?|approve[sd]?|consent(?:s|ed)?|affirm\w*|okays|"
    r"go(?:es)? ahead|proceeds?|continue|carry on|correct|right(?! now| away)|accurate|happy|satisfied|fine|ok|okay|"
    r"good(?! time)|willing|ready|takes? (?:\w+ )?(?:up|offer)|takes? the \w+ offer|signs? off|verif(?:y|ies|ied)|"
    r"positive(?:ly)?|acknowledge[sd]?|assents?|suits?|works(?= for|$)|go(?:es)? along|interested$|in order|green light"
)
# The first that matches wins.
_KINDS: tuple[tuple[Kind, str], ...] = (
    (
        "otherwise",
        r"^(?:otherwise|(?:says? |for )?(?:anything|everything)(?: else| at all)?|any other \w+|none of the above|"
        r"(?:in )?(?:all|any) other cases?|always|default|responds?|responded|replies|answers?|has (?:answered|replied))$",
    ),
    (
        "unsure",
        r"unsure|not (?:sure|certain)|undecided|uncertain|(?:does not|doesnt|do not|dont) (?:know|remember)|hesita\w+",
    ),
    (
        "done",
        rf"(?:nothing|no) {_FURTHER}|{_NOT} (?:\w+ ){{0,3}}(?:anything|any) {_FURTHER}|"
        rf"{_NOT} (?:need|want|require|have) (?:anything$|{_FURTHER} (?:help|assistance|questions?|requests?))|"
        r"(?:is|are|has|have|theyre) (?:all )?(?:done|finished|set|through)(?! \w+ing (?:their|the|a))|good ?bye|bye|"
        r"(?:end|ends|finish|close|wrap up) the (?:call|conversation|chat)|hang up|wrap\w* (?:\w+ )?up|signs? off$|"
        r"(?:thats|that is|that will be|that was) (?:all|everything|it)|(?:all|everything|what) they (?:need|came)\w*|"
        r"no (?:questions|requests)|no longer needs|(?:needs?|wants?) nothing|nothing (?:left|to add)|"
        r"(?:call|conversation) (?:is over|can end)",
    ),
    (
        "more",
        rf"(?:something|anything) (?:{_FURTHER}|new)|(?:{_FURTHER}|a new|a second|a different|follow up|extra) "
        r"(?:\w+ )?(?:requests?|questions?|help|assistance|things?|matters?|needs?|tasks?|issues?|topics?|business)$|"
        r"(?:wants?|needs?|asks for|has) more$|still (?:needs|wants|has)|not (?:yet )?(?:done|finished)",
    ),
    (
        "change",
        r"(?:chang|amend|modif|alter|updat|revis|adjust|fix|edit|replac|swap)\w* (?:\w+ ){0,3}(?:details?|something|"
        r"anything|information|value|answer)|corrects|corrected|correcting|to correct|corrections?|"
        r"(?:make|makes|requests?|wants?|for) (?:a |some )?changes?|change$|"
        r"(?:another|different|other) (?:\w+ )?(?:day|date|time|slot|value|option|one|size|address|number)s?",
    ),
    (
        "no",
        r"(?:says?|said|answers?|answered|replies|responds?|with) no|^no$|declin\w+|refus\w+|reject\w+|den(?:y|ies|ied)|"
        r"disagree\w*|disputes?|turn\w* (?:\w+ ){0,3}down|pass(?:es)?(?: on|$)|negative(?:ly)?|wrong(?! number| person)|"
        r"incorrect|inaccurate|mistake|unhappy with|unwilling|uninterested|rather not|holds? off|opts? (?:not|against)|"
        r"(?:decides?|is) against|changed? their mind|changes their mind|^(?:none|neither)|"
        rf"^(?:\w+ ){{0,4}}{_NOT}(?! (?:working|arrived|received|log|sign|access|be called))",
    ),
    (
        "yes",
        rf"^(?!(?:\w+ ){{1,2}}to (?:confirm|verify|accept) (?:an?|their)\b)(?:\w+ )*(?:{_AGREE})|(?:wants?|like) (?:it|that|what)",
    ),
    (
        "gives",
        r"^(?:(?:has|have) )?(?:(?:now|already) )?(?:g[ai]ves?|given|provide[sd]?|suppl(?:y|ies|ied)|state[sd]?|names?|"
        r"named|tells?|told|specif(?:y|ies|ied)|share[sd]?|picks?|picked|cho(?:oses?|se|sen)|select(?:s|ed)?|"
        r"enter(?:s|ed)?|spell(?:s|ed)?|answer(?:s|ed)|(?:says?|said|explain(?:s|ed)?|describe[sd]?) (?:what|which|"
        r"when|where|why|how|who|their|the))|(?:is|are|been|was|were) (?:all )?(?:given|provided|known|collected|"
        r"supplied|stated)|^we (?:now )?(?:have|know)",
    ),
    ("question", r"^(?:asks?|asked|has|is asking) (?:an? |any |some )?(?:general |side )?questions?$"),
)
# A condition made of these alone says nothing but yes, no or finished.
_BARE = word_set("""
    says say said answers answer answered replies responds indicates wants want wish wishes would like needs need require
    requires offer offered proposal proposed suggestion suggested details detail information read back readback summary
    booking book booked order reservation appointment request requests questions question help assistance further more
    additional call conversation end hang goodbye bye finished set go goes ahead proceed continue agree agrees agreed
    accept accepts accepted confirm confirms confirmed approve approves approved consents correct right accurate happy
    fine good decline declines declined refuses refused rejects rejected disagrees denies wrong incorrect interested
    turns turned down takes affirmatively negatively
""")


@dataclass(frozen=True, slots=True)
class Alternative:
    text: str
    topics: tuple[Topic, ...]


@dataclass(frozen=True, slots=True)
class Condition:
    kind: Kind
    gist: str
    """Without its "The caller wants to"."""
    bare: bool
    """It means its kind and nothing narrower."""
    alternatives: tuple[Alternative, ...]
    """The whole gist, then each part of an "a, b or c"."""
    keys: frozenset[str]
    """Keypad keys that it names."""


@lru_cache(8192)
def read_condition(when: str) -> Condition:
    clause = pattern(_SUBJECT).sub("", plain_words(when))
    gist = pattern(_WISH).sub("", clause)
    parts = [pattern(_SUBJECT).sub("", plain_words(part)) for part in re.split(r"[,;/]|\bor\b", when)]
    alternatives = [Alternative(pattern(_WISH).sub("", part), topics_of(part)) for part in parts if content_words(part)]
    if len(parts) > 1:
        whole = topics_of(clause)
        if not any(alternative.topics for alternative in alternatives) or whole in ((PERSON,), (ABANDON,)):
            alternatives.insert(0, Alternative(gist, whole))
    kind = _kind(clause, [topic for alternative in alternatives for topic in alternative.topics])
    # In "the caller is over 18 and agrees", a yes settles only half.
    bare = all(word in GRAMMAR or word in _BARE for word in clause.split()) and not re.search(
        r"\b(?:but|if|unless|only|when|after|before|without|already|another|also|someone|and (?!says))\b", clause
    )
    if kind == "yes" and NEGATION.search(clause):
        bare = False
    keys = re.findall(r"\b(?:press|dial|key)\w* (\w+)", clause)
    return Condition(kind, gist, bare, tuple(alternatives), frozenset(keys))


def _kind(clause: str, topics: list[Topic]) -> Kind:
    kind = next((kind for kind, form in _KINDS if pattern(rf"\b(?:{form})\b").search(clause)), "topic")
    if kind == "done" and re.search(rf"\b{_NOT} (?:yet )?(?:done|finished|want to (?:end|hang))", clause):
        return "more"
    if kind == "no" and re.search(rf"\b{_NOT} (?:\w+ )?(?:objections?|changes|corrections?|wrong|mind)\b", clause):
        return "yes"
    # "Wants to stop altogether" and "would rather not talk to a machine" are requests, not answers.
    if any(not topic.examples for topic in topics) and not re.search(r"\b(?:yes|no|declines|agrees)\b", clause):
        return "topic"
    return kind
