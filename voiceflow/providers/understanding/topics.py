"""What callers say about the topics that most phone agents have.

A condition such as "asks about billing" shares no word with "I was charged twice". These supply the link.
"""

import re
from dataclasses import dataclass

from voiceflow.flow.numbers import pattern
from voiceflow.providers.understanding.words import NEGATION, content_words, has, word_set

_VAGUE = word_set("""
    question questions issue issues matter matters enquiry inquiry query queries request requests related regarding
    concerning information info details discuss talk speak describes described reports reported mentions mentioned
    indicates explicitly clearly assistance department team existing current new general office clinic business store
""")
_STAFF = (
    "person|human(?: being)?|agent|representative|rep|operator|receptionist|manager|supervisor|advis[eo]r|staff|"
    "employee|colleague|front desk|reception|customer service|team member|someone|somebody|people"
)


@dataclass(frozen=True, slots=True)
class Topic:
    names: str
    """A condition is about the topic if it has one of these, and no other content but `also`."""
    also: str
    cue: str
    """Words of a caller that settle it."""
    examples: tuple[str, ...] = ()
    negative: bool = False
    """Its cues are refusals, such as "don't call again"."""

    @property
    def by_cue_only(self) -> bool:
        """The condition's own words would draw in too much: "a table for one person" asks for no person."""
        return not self.examples


PERSON = Topic(
    rf"(?:speak|talk|transfer|connect|through|hand)\w*(?: \w+){{0,4}} (?:{_STAFF})(?! elses)|"
    r"(?:asks? for|wants?|requests?|reach|prefers?|needs?|"
    rf"demands?)(?: (?!to\b)\w+){{0,2}} (?:{_STAFF})(?! to (?!help|talk|speak))|"
    r"human|operator|representative|live agent|real person|escalat\w+",
    r"\w+",
    rf"(?:speak|talk|speaking|talking|chat|connect me|transfer me|put me|through) (?:\w+ )?(?:to|with) (?:\w+ ){{0,3}}"
    rf"(?:{_STAFF})|(?:real|live|actual) (?:{_STAFF})|human|operator|representative|supervisor|put me through|"
    rf"(?:want|need|get me|give me|like) (?:an?|the|your) (?:{_STAFF})(?! (?:to|who))|transfer (?:me|my call)$|"
    rf"^(?:an? |the )?(?:{_STAFF})(?: please)?$",
)
ABANDON = Topic(
    r"(?:cancel|abandon|abort|drop|scrap|stop|quit|call|give|gives|withdraw|back)\w* (?:\w+ ){0,3}(?:whole|entire|"
    r"everything|altogether|entirely|completely|all)|calls? (?:it )?off|gives? up|abandons?|abort|never mind|"
    r"backs? out|"
    r"any of it|forget (?:about )?it|(?:scrap|withdraw|drop)s? (?:the|their) request|(?:continue|go on) at all|"
    r"(?:stop|quit) (?:and|or) cancel",
    r"\w+",
    r"cancel|forget (?:it|about|the whole)|never ?mind|call (?:it|the whole thing) off|scrap|abort|^stop|give up",
)
TOPICS = (
    PERSON,
    ABANDON,
    Topic(r"(?:speak|talk) (?:to|with) an? \w+", r"", PERSON.cue, ("Can I talk to someone",)),
    Topic(
        r"emergency|emergencies|urgent|life threatening|danger",
        r"\w+",
        r"emergency|urgent|ambulance|911|chest (?:pains?|hurts)|(?:cant|cannot|trouble|not|difficulty|"
        r"hard to) breath\w+|"
        r"bleeding|unconscious|passed out|collapsed|heart attack|stroke|seizure|overdose\w*|choking|on fire|"
        r"smell (?:of )?gas|gas leak|flood\w*|burst|knocked out|(?:severe|unbearable|terrible|extreme) pain|agony",
        ("This is an emergency", "I am badly hurt and need help right now", "There is blood everywhere"),
    ),
    Topic(
        r"reschedul\w+|(?:move|change|postpone|rebook)\w* (?:\w+ ){0,2}(?:appointment|booking|reservation|visit)",
        r"mov\w+|appointments?|booking|reservation|visit|time|day|date",
        r"reschedul\w+|postpone|rebook|(?:move|change|push|shift|switch) (?:\w+ ){1,3}(?:appointment|booking|"
        r"reservation|visit|cleaning|check ?up)|(?:move|push) (?:it|that)|^(?:move|change)$",
        ("I need to move my appointment", "Can I come on a different day instead"),
    ),
    Topic(
        r"cancel\w*",
        r"appointments?|booking|reservation|visit|order|subscription|account|service|membership|close",
        r"cancel\w*|call (?:it )?off|(?:close|end|terminate|stop) my (?:account|subscription|membership|service|plan)",
        ("I want to cancel", "I won't be coming after all"),
    ),
    Topic(
        r"appointments?|book|booking|schedule",
        r"visit|dental|doctor|dentist|arrange|slot|time|consultation",
        r"^(?!.*\b(?:cancel|resched|move|change|my appointment|my booking))(?:.* )?(?:book|schedule|appointment|"
        r"come in|be seen|(?:need|want|like) an? .*(?:day|tomorrow)|check ?up|cleaning|consultation|"
        r"see (?:a|the|my) (?:doctor|dentist|hygienist|vet)|openings?)",
        (
            "I'd like to book an appointment",
            "Do you have any slots free this week",
            "Can you fit me in",
            "Something hurts and I need it looked at",
        ),
    ),
    Topic(
        r"billing|invoices?|charges?|payments|(?:about|with) (?:a|their|the) (?:bill|payment)",
        r"bills?|payments?|account|problems?|refunds?",
        r"bill(?:s|ed|ing)?|invoices?|(?:over)?charged|charges?(?= on| for)|payments?|refund|owe|statement|pay",
        ("I was charged twice", "There is a problem with my bill", "You took too much money from my card"),
    ),
    Topic(
        r"technical|tech|troubleshoot\w*|support|outage|fault|broken|not working",
        r"problems?|support|product|service|device|internet|trouble|difficulty|difficulties|working",
        r"(?:not|isnt|stopped|doesnt|wont|cant|cannot) (?:work|turn|start|load|connect|log|sign|open|print)\w*|broken|"
        r"(?:is|are|went|been) down|crash\w*|error|outage|keeps \w+ing|frozen|tech(?:nical)? support|so slow",
        ("My internet is not working", "The app keeps crashing", "I can't log in", "My device won't turn on"),
    ),
    Topic(
        r"sales|buy|buying|purchase|upgrade",
        r"products?|services?|plans?|pricing|sign|subscription",
        r"sales|buy|purchase|upgrade|sign up|subscribe|new (?:plan|customer|line)|quote|demo",
        ("I'd like to buy something", "I'm interested in signing up", "What plans do you offer"),
    ),
    Topic(
        r"prices?|pricing|costs?|fees?|rates",
        r"services?|products?|plans?|treatment",
        r"how much (?:is|are|does|do you|would|will|for)|prices?|pricing|costs?|fees?|expensive",
        ("How much does it cost", "What do you charge"),
    ),
    Topic(
        r"hours|opening times|(?:is|are) open",
        r"opening|open|closing|times|working|shop|restaurant|practice",
        r"hours|(?:are|do|does|is|will) (?:you|the \w+|it)(?: guys| still| be)? (?:open|close|closed|shut)",
        ("What time do you open", "Are you open on Sundays"),
    ),
    Topic(
        r"directions|(?:about|for) (?:the|our) (?:location|address)|where (?:we|the \w+) (?:is|are)|^location$",
        r"location|address|shop|restaurant|practice",
        r"where (?:are you|is (?:the|your))|your address|directions|located|how do i (?:get|find)",
        ("Where are you located", "How do I get there"),
    ),
    Topic(
        r"status|track\w*|where (?:their|an|the) (?:order|package|parcel|delivery)|existing order",
        r"orders?|package|parcel|delivery|shipment|shipping",
        r"wheres? (?:is )?my|track\w*|(?:hasnt|not|never|didnt) (?:yet )?(?:arrive|come|came|show|turn|"
        r"been deliver)\w*|"
        r"status|still waiting|when will (?:my|it)",
        ("Where is my order", "My package hasn't arrived"),
    ),
    Topic(
        r"(?:place|make|start)s? (?:an|a new) order|to order",
        r"order|place|food|pizza|pizzas|delivery|takeaway|takeout",
        r"(?:to|can i|could i|id like an|place an|make an) order|(?:can|could) i (?:get|have) (?:a|an|two|three|some)",
        ("I'd like to order", "I'll have a large one, please"),
    ),
    Topic(
        r"pick ?up|pick (?:\w+ ){1,2}up|collect(?:ion)?|take ?(?:out|away)|carry ?out",
        r"order|food|chooses",
        r"pick(?:ing)? ?(?:\w+ )?up|collect\w*|take ?(?:out|away)|carry ?out|come (?:and |by and )?get",
        ("I'll come and get it",),
    ),
    Topic(
        r"deliver(?:y|ed)?",
        r"order|food|chooses|home",
        r"deliver(?:y|ed)?|(?:bring|send) (?:\w+ ){1,2}(?:to|over|round)",
        ("Can you bring it to my house",),
    ),
    Topic(
        r"(?:existing|returning|current|established) (?:patient|customer|client|member)",
        r"",
        r"(?:been|come|came|visited) (?:\w+ ){0,2}(?:before|years)|existing|returning|already (?:an? |have an )",
        ("I have been a customer for years",),
    ),
    Topic(
        r"new (?:patient|customer|client|member)",
        r"",
        r"first (?:time|visit)|never been|(?:im|am) new|new (?:patient|customer|client|member)",
        ("I have never been there before",),
    ),
    Topic(
        r"satisfied|pleased|positive feedback",
        r"service|experience|happy|stay|visit",
        r"good|great|wonderful|excellent|lovely|fantastic|amazing|perfect|happy|loved|enjoyed",
        ("It was very good",),
    ),
    Topic(
        r"refunds?|returns?|exchange",
        r"items?|products?|order|money|back|purchase",
        r"refund\w*|money back|return|exchange|send (?:\w+ ){1,3}back",
        ("I want my money back", "It doesn't fit and I'd like to return it"),
    ),
    Topic(
        r"complain\w*|unhappy|dissatisfied|angry|upset|frustrated|annoyed",
        r"service|unhappy|rude|sounds|seems|file|abusive",
        r"complain\w*|ridiculous|unacceptable|furious|angry|fed up|terrible|awful|worst|rude|"
        r"not (?:\w+ )?(?:good|great|happy)|bad|poor|(?:came|was|arrived) (?:cold|late|burnt)|disappoint\w+|"
        r"disgust\w+|useless",
        ("I want to make a complaint", "I am very unhappy with your service"),
    ),
    Topic(
        r"call(?:ed)? (?:\w+ )?(?:back|later)|callback|busy|bad time|not a good time",
        r"\w+",
        r"call (?:\w+ )?(?:back|later|tomorrow)|callback|busy|at work|bad time|not a (?:good|great) time|driving|"
        r"in a meeting|cant talk|in the middle of|try (?:me|again) (?:later|tomorrow)",
        negative=True,
    ),
    Topic(
        r"wrong (?:number|person)|not the (?:right|intended) person|someone else answer\w+",
        r"\w+",
        r"wrong (?:number|person)|no ?(?:one|body) (?:here )?by that name|(?:doesnt|does not) live here|"
        r"not (?:here|home)|"
        r"no \w+ here|never heard of",
        negative=True,
    ),
    Topic(
        r"opts? out(?! of the)|unsubscribe|do not call|stop call\w+|not (?:to )?be (?:called|contacted)|"
        r"removed from|no more calls",
        r"\w+",
        r"(?:stop|quit) (?:call|contact|ring)\w+|(?:dont|do not|never) (?:ever )?(?:call|contact|ring)|"
        r"(?:take|remove) (?:me|my number)|unsubscribe|opt out|leave me alone",
        negative=True,
    ),
    Topic(
        r"to repeat|repeated$|repetition|hear (?:\w+ ){1,2}again",
        r"hear|options|menu|agent|last",
        r"repeat|say (?:that|it) again|come again|pardon|didnt (?:catch|hear)|what was that|one more time",
    ),
    Topic(
        r"go back|start (?:over|again)|main menu|previous (?:step|menu)",
        r"back|start|main|menu|previous|step|return|beginning",
        r"go back|start (?:over|again)|main menu|previous|from the (?:top|beginning)",
    ),
    Topic(
        r"leave (?:a )?(?:message|voicemail)",
        r"leave|message|voicemail",
        r"(?:leave|take|pass on) (?:\w+ ){1,2}(?:message|voicemail|note)",
        ("Can I leave a message",),
    ),
)


def topics_of(alternative: str) -> tuple[Topic, ...]:
    """The topics that this part of a condition names as a whole. "Pay a bill" is narrower than billing."""
    found = []
    for topic in TOPICS:
        named = pattern(rf"\b(?:{topic.names})\b").search(alternative)
        if named and (topic is ABANDON or not NEGATION.search(alternative[: named.start()])):
            rest = content_words(f"{alternative[: named.start()]} {alternative[named.end() :]}")
            if all(word in _VAGUE or re.fullmatch(f"{topic.also}|{topic.names}", word) for word in rest):
                found.append(topic)
    return next(((topic,) for topic in (ABANDON, PERSON) if topic in found), tuple(found))


def cued(topic: Topic, words: str) -> bool:
    return has(rf"\b(?:{topic.cue})\b", words)
