"""What the generator learns from clang, in a form that outlives a translation unit."""

from dataclasses import dataclass, field
from typing import NamedTuple

CALLABLE = {"function", "method", "constructor"}
LOCAL = {"local", "parameter", "template_parameter", "label"}


class Place(NamedTuple):
    """Where a name is. The column is 0 for a declaration that a macro makes."""

    path: str
    line: int
    column: int


@dataclass(eq=False)
class Entity:
    """One declared thing: one overload, one local, one specialization."""

    name: str
    qualified: str
    category: str
    usr: str
    overloaded: str = "no"
    macro_made: bool = False
    is_member: bool = False
    is_tag: bool = False
    is_template: bool = False
    # True until the definition is found. Such an entity is never sampled, as its right answer is unknown.
    incomplete: bool = False
    definitions: list[Place] = field(default_factory=list)
    declarations: list[Place] = field(default_factory=list)
    # The struct X of `typedef struct X X`.
    tag: "Entity | None" = None
    # Set when another translation unit turns out to define this entity.
    merged_into: "Entity | None" = None

    def root(self) -> "Entity":
        return self.merged_into or self

    def is_typedef_of(self, other: "Entity") -> bool:
        return self.tag is not None and self.tag.root() is other

    def places(self) -> list[Place]:
        """Returns the right answers. The forward declarations of a defined class are not among them."""
        places = list(self.definitions)
        if not self.is_tag or self.is_template:
            places += self.declarations
        if self.tag:
            places += self.tag.root().definitions
        return list(dict.fromkeys(places))


@dataclass
class Use:
    """A name in the source, and the entity that it means."""

    place: Place
    entity: Entity
    tags: set[str] = field(default_factory=set)
    # One of "call", "assigns", "initializes" and "others".
    access: str = "others"
    # The class, if the name means one of its constructors.
    constructed: Entity | None = None


@dataclass
class Function:
    """A function's definition, with the byte range of its text."""

    place: Place
    qualified: str
    start: int
    end: int
    neutral: set[str] = field(default_factory=set)


@dataclass
class FileFacts:
    """Everything that one file says."""

    path: str
    uses: dict[int, Use] = field(default_factory=dict)  # by byte offset
    functions: list[Function] = field(default_factory=list)
    # The lines that declare an entity or reach it without spelling it.
    neutral: list[tuple[Entity, int]] = field(default_factory=list)
    # For each name, the lines on which clang gives it no single meaning.
    unknown: dict[str, set[int]] = field(default_factory=dict)
