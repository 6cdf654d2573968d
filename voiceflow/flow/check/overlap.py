"""Which rule paths can never be taken.

A field's values fall into a few classes that the step's rules cannot tell apart. One sample stands for each class, and
a rule is the set of samples on which it holds: a bit mask, worked out by the comparison that calls use. A path is then
a union of boxes, each a mask for some fields, and it is dead when nothing is left once earlier paths are cut out.
"""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from itertools import pairwise
from typing import Any, get_args

from voiceflow.flow.check.fields import Domain
from voiceflow.flow.model import Op, Path, Rule
from voiceflow.flow.rules import as_boolean, as_number, as_text, holds, is_filled, precedence
from voiceflow.flow.templates import names_in

Box = dict[tuple[Hashable, int], int]
"""A key is a field and the mask of all its samples. A field that is left out may take any value."""

# Past these the answer is "it may hold", so a huge step costs no more than its size.
MAX_RULES_A_FIELD = MAX_EARLIER_BOXES = MAX_PIECES = 64
_OPS = frozenset(get_args(Op))
_OPPOSITES = {"ne": "eq", "not_in": "in", "not_contains": "contains"}
_ISO = re.compile(r"\d{4}-\d\d-\d\d|\d\d:\d\d")
_MISSING_BIT = 1
_UNBOUNDED = (Domain(), Domain("number"), Domain("text"))
_FILLED = Rule.model_construct(field="", op="filled")


class Overlap:
    def __init__(self, domains: dict[str, Domain]) -> None:
        self._domains = domains
        self._masks: dict[tuple[Domain, str], tuple[list[int], int]] = {}

    def dead_paths(self, paths: Sequence[Path], *, first_wins: bool) -> Iterator[tuple[int, bool]]:
        """The index of each dead rule path, and whether it is earlier paths that leave it nothing."""
        ruled = [
            (index, path)
            for index, path in enumerate(paths)
            if path.type == "rule" and path.rules and all(rule.op in _OPS for rule in path.rules)
        ]
        rules = [rule for _, path in ruled for rule in path.rules]
        if not rules or (len(rules) == 1 and self._plainly_can_hold(rules[0])):
            return
        box_of = self._boxes(rules)
        earlier: list[Box] = []
        for index, path in sorted(ruled, key=lambda entry: precedence(entry[1])):
            boxes = [box_of[id(rule)] for rule in path.rules]
            boxes = [box for box in (boxes if path.match == "any" else [_common(boxes)]) if all(box.values())]
            if not boxes:
                yield index, False
            elif first_wins and earlier and _covered(boxes, earlier[-MAX_EARLIER_BOXES:]):
                yield index, True
            earlier += boxes

    def _plainly_can_hold(self, rule: Rule) -> bool:
        """Spares most steps the sampling: some number or text meets any one comparison with a number."""
        return type(rule.value) in (int, float) and self._domains.get(rule.field, Domain()) in _UNBOUNDED

    def _boxes(self, rules: list[Rule]) -> dict[int, Box]:
        by_field = defaultdict(list)
        for rule in rules:
            by_field[rule.field].append(rule)
        boxes: dict[int, Box] = {}
        for field, its_rules in by_field.items():
            domain = self._domains.get(field, Domain())
            sampled = [rule for rule in its_rules[:MAX_RULES_A_FIELD] if _can_sample(rule, domain)]
            (filled, *masks), everything = self._sampled_masks(domain, [_FILLED, *sampled])
            for rule, mask in zip(sampled, masks, strict=True):
                boxes[id(rule)] = {(field, everything): mask}
            for rule in its_rules:
                if id(rule) not in boxes:
                    # A question of its own, whose answer is yes, no, or neither (a template with no value).
                    question = (field, _OPPOSITES.get(rule.op, rule.op), repr(rule.value))
                    boxes[id(rule)] = {(question, 0b111): 0b010 if rule.op in _OPPOSITES else 0b001}
                    if rule.op == "contains" and is_filled(rule.value) and not any(names_in(rule.value)):
                        boxes[id(rule)][field, everything] = filled
                    elif rule.op != "empty" and not domain.always_set:
                        boxes[id(rule)][field, everything] = everything & ~_MISSING_BIT
        return boxes

    def _sampled_masks(self, domain: Domain, rules: list[Rule]) -> tuple[list[int], int]:
        key = domain, repr([(rule.op, rule.value) for rule in rules])
        if key not in self._masks:
            constants = [constant for rule in rules for constant in _constants(rule)]
            samples = [*([] if domain.always_set else [None]), *_samples(domain, constants)]
            masks = [
                sum(1 << place for place, sample in enumerate(samples) if holds(sample, rule.op, rule.value))
                for rule in rules
            ]
            self._masks[key] = masks, (1 << len(samples)) - 1
        return self._masks[key]


def _constants(rule: Rule) -> list[Any]:
    return [] if rule.op in ("filled", "empty") else rule.value if isinstance(rule.value, list) else [rule.value]


def _can_sample(rule: Rule, domain: Domain) -> bool:
    constants = _constants(rule)
    if len(constants) > MAX_RULES_A_FIELD or any(names_in(constants)):
        return False
    if "contains" in rule.op:
        return bool(domain.members)
    if domain.type in ("date", "time", "phone"):  # A call rewrites other spellings before it compares.
        return all(_ISO.fullmatch(str(constant)) for constant in constants)
    return all(isinstance(constant, str | int | float) for constant in constants)


def _samples(domain: Domain, constants: list[Any]) -> Sequence[Any]:
    if domain.members or domain.type == "boolean":
        return domain.members or (True, False)
    numbers = sorted({number for constant in constants if (number := as_number(constant)) is not None})
    if whole := domain.whole_numbers:
        near = {math.floor(number) + step for number in numbers for step in (-1, 0, 1)}
        return [number for number in {whole[0], whole[-1], *near} if number in whole]
    between = [(low + high) / 2 for low, high in pairwise(numbers)]
    beyond = [sign * (abs(number) * 2 + 1) for number in numbers[:1] + numbers[-1:] for sign in (-1, 1)]
    samples: list[Any] = [0, 1, *map(str, (*numbers, *between, *beyond))]
    if domain.type != "number":
        texts = {as_text(constant) for constant in constants}
        samples += ["", "\0", *texts, *(f"{text}\0" for text in texts)]
        if any(as_boolean(constant) is not None for constant in constants):
            samples += [True, False, "true", "false", "yes", "no"]
    return samples


def _common(boxes: list[Box]) -> Box:
    common: Box = {}
    for box in boxes:
        for key, mask in box.items():
            common[key] = common.get(key, mask) & mask
    return common


def _covered(pieces: list[Box], earlier: list[Box]) -> bool:
    for cut in earlier:
        pieces = [rest for piece in pieces for rest in _without(piece, cut)]
        if not pieces or len(pieces) > MAX_PIECES:
            break
    return not pieces


def _without(box: Box, cut: Box) -> Iterator[Box]:
    if any(not box.get(key, mask) & mask for key, mask in cut.items()):
        yield box
        return
    for key, mask in cut.items():
        held = box.get(key, key[1])
        if held & ~mask:
            yield box | {key: held & ~mask}
        box = box | {key: held & mask}
