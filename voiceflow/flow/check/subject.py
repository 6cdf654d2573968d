"""The agent under check, with the views of it that several checks share."""

from dataclasses import dataclass
from functools import cached_property

from voiceflow.flow.check.fields import Domain, domains_of
from voiceflow.flow.check.findings import Context
from voiceflow.flow.check.graph import Graph
from voiceflow.flow.check.hints import NearMisses
from voiceflow.flow.check.overlap import Overlap
from voiceflow.flow.document import Location
from voiceflow.flow.model import Agent, Path, Rule, Step
from voiceflow.flow.rules import precedence


@dataclass
class Subject:
    """Where the document was unreadable the agent holds blanks, and findings about those places are dropped."""

    agent: Agent
    context: Context
    near: NearMisses

    @cached_property
    def steps(self) -> list[tuple[Location, Step]]:
        return [(("steps", index), step) for index, step in enumerate(self.agent.steps)]

    @cached_property
    def path_lists(self) -> list[tuple[Location, tuple[Path, ...]]]:
        """Each step's paths, then the `anywhere` paths."""
        return [*(((*at, "paths"), step.paths) for at, step in self.steps), (("anywhere",), self.agent.anywhere)]

    @cached_property
    def paths(self) -> list[tuple[Location, Path]]:
        return [((*at, index), path) for at, paths in self.path_lists for index, path in enumerate(paths)]

    @cached_property
    def rules(self) -> list[tuple[Location, Rule]]:
        ruled = ((at, path) for at, path in self.paths if path.type == "rule")
        return [((*at, "rules", index), rule) for at, path in ruled for index, rule in enumerate(path.rules)]

    @cached_property
    def collected_names(self) -> set[str]:
        saved = {step.save_as for step in self.agent.steps if step.save_as}
        saved |= {name for tool in self.agent.tools for name in tool.keep}
        return saved | {field.name for _, path in self.paths for field in path.collect}

    @cached_property
    def graph(self) -> Graph:
        dead = self.dead_rule_paths
        never_taken = {id(path) for at, path in self.paths if at in dead} if dead else set()
        for step in self.agent.steps:
            if len(always := [path for path in step.paths if path.type == "always"]) > 1:
                never_taken.update(map(id, sorted(always, key=precedence)[1:]))
        return Graph(self.agent, never_taken)

    def node_at(self, at: Location) -> int:
        """The node of the graph that a place in a step, or in `anywhere`, belongs to."""
        return int(at[1]) if at[0] == "steps" else self.graph.anywhere

    @cached_property
    def domains(self) -> dict[str, Domain]:
        return domains_of(self.agent)

    @cached_property
    def dead_rule_paths(self) -> dict[Location, bool]:
        """True where earlier paths are the cause. An `anywhere` rule hides no other: it closes once it has fired."""
        overlap, ruled = Overlap(self.domains), {at[:-3] for at, _ in self.rules}
        return {
            (*at, index): is_hidden
            for at, paths in self.path_lists
            if at in ruled
            for index, is_hidden in overlap.dead_paths(paths, first_wins=at != ("anywhere",))
        }
