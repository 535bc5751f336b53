"""Samples the facts, and writes them as the tables that ../exact/README.md describes."""

import os
import random
from collections import Counter, defaultdict
from typing import Callable, Iterable, Sequence, TypeVar

from model import LOCAL, Entity, FileFacts, Function, Place, Use

STRATUM_SIZE = 150
SUBJECTS = 150
FIELDS = 60
CALLERS = 150
MEMBERS = {"field", "method", "enumerator", "variable"}

STRATA: dict[str, Callable[[Use], bool]] = {
    "label": lambda use: use.entity.category == "label",
    "constructor": lambda use: use.entity.category == "constructor",
    "macro_member": lambda use: use.entity.macro_made and use.entity.category in MEMBERS,
    "overloaded": lambda use: use.entity.overloaded == "yes" and use.access == "call" and not use.constructed,
    "deduced": lambda use: bool(use.tags & {"auto", "template", "lambda"}),
}

T = TypeVar("T")
Row = Sequence[str | int]


def format_places(places: Iterable[Place], own_path: str = "") -> str:
    return " ".join(
        f"{'' if path == own_path else path}:{line}" + (f":{column}" if column else "") for path, line, column in places
    )


def format_lines(lines: Iterable[int]) -> str:
    return ",".join(map(str, sorted(lines)))


def subject_place(entity: Entity) -> Place:
    """Returns the place to ask by: a function's or variable's first declaration, and anything else's definition."""
    if entity.category in ("type", "macro"):
        return entity.places()[0]
    return (entity.declarations or entity.definitions)[0]


class Tables:
    def __init__(self, files: list[FileFacts], directory: str, seed: int) -> None:
        self.files = files
        self.directory = directory
        self.random = random.Random(seed)
        self.uses = [use for file in files for _, use in sorted(file.uses.items()) if not use.entity.incomplete]
        self.uses_of: dict[Entity, list[Use]] = defaultdict(list)
        for use in self.uses:
            for entity in filter(None, (use.entity, use.constructed)):
                self.uses_of[entity].append(use)

    def write_all(self, uniform: int) -> None:
        os.makedirs(self.directory, exist_ok=True)
        with open(os.path.join(self.directory, "files.txt"), "w", encoding="utf-8") as out:
            out.writelines(file.path + "\n" for file in self.files)
        self.write_uses(uniform)
        self.write_references()
        self.write_writes()
        self.write_calls()

    def write(self, name: str, header: str, rows: Iterable[Row]) -> None:
        with open(os.path.join(self.directory, name), "w", encoding="utf-8") as out:
            for row in [header.split(), *sorted(tuple(row) for row in rows)]:
                out.write("\t".join(map(str, row)) + "\n")

    def sample(self, population: list[T], size: int) -> list[T]:
        return self.random.sample(population, min(size, len(population)))

    def write_uses(self, uniform: int) -> None:
        chosen = {use.place: (use, "uniform") for use in self.sample(self.uses, uniform)}
        for stratum, belongs in STRATA.items():
            rest = [use for use in self.uses if use.place not in chosen and belongs(use)]
            chosen |= {use.place: (use, stratum) for use in self.sample(rest, STRATUM_SIZE)}

        rows: list[Row] = []
        forward: set[tuple[str, str]] = set()
        for use, sample in chosen.values():
            entity = use.entity
            tags = ",".join(sorted(use.tags | ({"macro_made"} if entity.macro_made else set())))
            places = format_places(entity.places(), use.place.path)
            described: Row = [entity.name, entity.category, entity.overloaded]
            rows.append([*use.place, *described, sample, tags, entity.qualified, places])
            declarations = sorted(set(entity.declarations) - set(entity.places()))
            if declarations:
                forward.add((format_places(entity.definitions[:1]), format_places(declarations)))
        self.write("uses.tsv", "path line column name category overloaded sample tags entity places", rows)
        self.write("forward.tsv", "definition places", forward)

    def subjects(self) -> list[Entity]:
        """Returns the entities that can be asked for by a place."""
        unlisted = LOCAL | {"namespace"}
        named = [entity for entity in self.uses_of if entity.category not in unlisted and not entity.incomplete]
        return [entity for entity in named if subject_place(entity).column]

    def neutral_lines(self, entity: Entity, file: FileFacts) -> set[int]:
        lines = {line for other, line in file.neutral if other.root() is entity}
        lines |= {place.line for place in entity.places() if place.path == file.path}
        # The name of `typedef struct X X` stands for both.
        for other, uses in self.uses_of.items():
            if other.is_typedef_of(entity) or entity.is_typedef_of(other):
                lines |= {use.place.line for use in uses if use.place.path == file.path}
                lines |= {place.line for place in other.places() if place.path == file.path}
        return lines | file.unknown.get(entity.name, set())

    def write_references(self) -> None:
        subjects = [entity for entity in self.subjects() if len(self.uses_of[entity]) >= 3]
        namesakes = Counter(entity.name for entity in self.uses_of if entity.category not in LOCAL)
        chosen = self.sample([entity for entity in subjects if entity.overloaded == "yes"], SUBJECTS // 3)
        common = [entity for entity in subjects if namesakes[entity.name] > 1 and entity not in chosen]
        chosen += self.sample(common, SUBJECTS // 3)
        chosen += self.sample([entity for entity in subjects if entity not in chosen], SUBJECTS - len(chosen))

        rows: list[Row] = []
        for entity in chosen:
            subject: Row = [entity.qualified, *subject_place(entity), entity.category, entity.overloaded]
            for file in self.files:
                lines = {use.place.line for use in self.uses_of[entity] if use.place.path == file.path}
                neutral = self.neutral_lines(entity, file) - lines
                if lines or neutral:
                    rows.append([*subject, file.path, format_lines(lines), format_lines(neutral)])
        header = "entity decl_path decl_line decl_column category overloaded path lines neutral"
        self.write("references.tsv", header, rows)

    def write_writes(self) -> None:
        fields = [entity for entity in self.subjects() if entity.category == "field"]
        assigned = [entity for entity in fields if any(use.access == "assigns" for use in self.uses_of[entity])]
        rows: list[Row] = []
        for entity in self.sample(assigned, FIELDS):
            for file in self.files:
                uses = [use for use in self.uses_of[entity] if use.place.path == file.path]
                taken: set[int] = set()
                columns = []
                for access in ("assigns", "initializes", "others"):
                    columns.append({use.place.line for use in uses if use.access == access} - taken)
                    taken |= columns[-1]
                # A line may read the field by name and also write it through a macro's body.
                neutral = self.neutral_lines(entity, file) - columns[0] - columns[1]
                columns[2] -= neutral
                if taken or neutral:
                    lines = map(format_lines, [*columns, neutral])
                    rows.append([entity.qualified, *subject_place(entity), file.path, *lines])
        self.write("writes.tsv", "entity decl_path decl_line decl_column path assigns initializes others neutral", rows)

    def write_calls(self) -> None:
        candidates: list[tuple[Function, list[Use]]] = []
        for file in self.files:
            calls = [(offset, use) for offset, use in sorted(file.uses.items()) if use.access == "call"]
            for function in file.functions:
                inside = [use for offset, use in calls if function.start < offset < function.end]
                if inside and not any(use.entity.incomplete for use in inside):
                    candidates.append((function, inside))

        callers: list[Row] = []
        rows: list[Row] = []
        for function, inside in self.sample(candidates, CALLERS):
            callers.append([*function.place, function.qualified, " ".join(sorted(function.neutral))])
            for callee in dict.fromkeys(use.entity for use in inside):
                sites = " ".join(f"{use.place.line}:{use.place.column}" for use in inside if use.entity is callee)
                places = format_places(callee.places(), function.place.path)
                rows.append([*function.place, callee.qualified, callee.overloaded, sites, places])
        self.write("callers.tsv", "path line column caller neutral", callers)
        self.write("calls.tsv", "path line column callee overloaded sites places", rows)
