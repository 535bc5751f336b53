"""Maps clang's declarations to entities, which are the same in every translation unit."""

import re
from collections import defaultdict

from clang.cindex import Cursor, TranslationUnit, conf

from cursors import CLASSES, FUNCTIONS, TAGS, Kind, Tree, children, in_macro, kind, namespace_members
from cursors import spelled_token, template_of
from model import CALLABLE, LOCAL, Entity, Place

CATEGORIES: dict[int, str] = {
    **{tag: "type" for tag in TAGS},
    Kind.TYPEDEF: "type",
    Kind.TYPE_ALIAS: "type",
    Kind.FIELD: "field",
    Kind.ENUMERATOR: "enumerator",
    Kind.PARAMETER: "parameter",
    Kind.TYPE_PARAMETER: "template_parameter",
    Kind.VALUE_PARAMETER: "template_parameter",
    Kind.TEMPLATE_PARAMETER: "template_parameter",
    Kind.NAMESPACE: "namespace",
    Kind.LABEL: "label",
    Kind.MACRO_DEFINITION: "macro",
}
EXPLICIT_SPECIALIZATION = re.compile(rb"template\s*<\s*>")
STORAGE_EXTERN = 2  # CX_SC_Extern


def name_of(cursor: Cursor) -> str:
    """Returns the identifier, or "" if there is none. Clang appends a template's arguments to its constructors."""
    name = cursor.spelling
    if name.startswith("operator") and not name.isidentifier():
        return ""
    name = name.partition("<")[0]
    return name if name.isidentifier() else ""


def qualified_name(cursor: Cursor) -> str:
    parts = [name_of(cursor) or cursor.spelling]
    scope = cursor.semantic_parent
    while scope is not None:
        if kind(scope) in CLASSES | FUNCTIONS or kind(scope) == Kind.NAMESPACE or scope.is_scoped_enum():
            parts.append(name_of(scope))
        scope = scope.semantic_parent
    return "::".join(filter(None, reversed(parts)))


def parent_kind(cursor: Cursor) -> int:
    parent = cursor.semantic_parent
    return 0 if parent is None else kind(parent)


def category_of(cursor: Cursor) -> str:
    if kind(cursor) in (Kind.VARIABLE, Kind.UNEXPOSED_DECL):
        return "local" if parent_kind(cursor) in FUNCTIONS else "variable"
    if kind(cursor) not in FUNCTIONS:
        return CATEGORIES.get(kind(cursor), "")
    parent = cursor.semantic_parent
    if parent is None or kind(parent) not in CLASSES:
        return "function"
    return "constructor" if name_of(parent) == name_of(cursor) else "method"


def same_location(a: Cursor, b: Cursor | None) -> bool:
    return b is not None and a.location.int_data == b.location.int_data


def definition_of(cursor: Cursor) -> Cursor | None:
    if kind(cursor) in FUNCTIONS and cursor.canonical.is_default_method():
        return cursor.canonical
    if kind(cursor) not in FUNCTIONS | TAGS | {Kind.VARIABLE}:
        return cursor
    definition = cursor.get_definition()
    if definition is None and kind(cursor) == Kind.VARIABLE and parent_kind(cursor) not in CLASSES:
        # C's tentative definition.
        return None if conf.lib.clang_Cursor_getStorageClass(cursor) == STORAGE_EXTERN else cursor
    return definition


class Entities:
    def __init__(self, tree: Tree) -> None:
        self.tree = tree
        self._by_key: dict[object, Entity] = {}
        self._by_cursor: dict[tuple[int, int], Entity | None] = {}
        self._members: dict[int, list[Cursor]] = {}

    def all(self) -> list[Entity]:
        return [entity for entity in self._by_key.values() if not entity.merged_into]

    def pattern(self, cursor: Cursor) -> Cursor:
        """Returns the declaration that an instantiation was made from."""
        if kind(cursor) == Kind.ALIAS_TEMPLATE:
            return next((child for child in children(cursor) if kind(child) == Kind.TYPE_ALIAS), cursor)
        while True:
            template = template_of(cursor)
            if template is None or self._is_specialization(cursor, template):
                return cursor
            cursor = template

    def _is_specialization(self, cursor: Cursor, template: Cursor) -> bool:
        if any(same_location(cursor, other) for other in (template, template.canonical, template.get_definition())):
            return False
        if kind(cursor) == Kind.PARTIAL_SPECIALIZATION or in_macro(cursor.location):
            return True
        start = self.tree.position(cursor.extent.start)
        return bool(start.path and EXPLICIT_SPECIALIZATION.match(self.tree.text(start.path), start.offset))

    def places(self, cursor: Cursor) -> list[Place]:
        """Returns the places of one declaration: none if it is outside the tree, several if a macro makes it."""
        position = self.tree.position(cursor.location)
        if not position.path:
            return []
        if not in_macro(cursor.location):
            spelled = self.tree.spells(position, name_of(cursor))
            return [Place(position.path, position.line, position.column)] if spelled else []
        lines = [position]
        if category_of(cursor) not in LOCAL:
            lines.append(self.tree.position(cursor.location, outermost=True))
        # A pasted name is written nowhere, so the start of its declaration gives the line of the macro's body.
        for location in (cursor.location, cursor.extent.start):
            token = spelled_token(cursor, location)
            if token is not None and self.tree.position(token.location).path:
                lines.append(self.tree.position(token.location))
                break
        return list(dict.fromkeys(Place(line.path, line.line, 0) for line in lines if line.path))

    def get(self, cursor: Cursor) -> Entity | None:
        """Returns the entity of a declaration, or None if the truth leaves it out."""
        key = (cursor.hash, cursor.location.int_data)
        if key not in self._by_cursor:
            self._by_cursor[key] = self._find(self.pattern(cursor))
        return self._by_cursor[key]

    def _find(self, cursor: Cursor) -> Entity | None:
        name = name_of(cursor)
        category = category_of(cursor)
        if not name or not category:
            return None
        if category == "namespace":
            qualified = qualified_name(cursor)
            if qualified.partition("::")[0] == "std" or not (self.places(cursor) or self.places(cursor.canonical)):
                return None
            return self._by_key.setdefault(qualified, Entity(name, qualified, category, ""))

        definition = definition_of(cursor)
        defined_at = [] if definition is None else self.places(definition)
        declared_at = self.places(cursor)
        if category not in LOCAL and category != "macro":
            declared_at = self.places(cursor.canonical) + declared_at
        if not (declared_at if definition is None else defined_at):
            return None

        # Overloads that differ only in a constraint share a USR, so the definition is the better key.
        key = (name, category, *defined_at) if defined_at else cursor.get_usr()
        if key not in self._by_key:
            self._by_key[key] = self._create(cursor, defined_at, declared_at)
        entity = self._by_key[key]
        entity.declarations += [place for place in declared_at if place not in entity.declarations]
        return entity

    def _create(self, cursor: Cursor, defined_at: list[Place], declared_at: list[Place]) -> Entity:
        category = category_of(cursor)
        entity = Entity(name_of(cursor), "", category, "", definitions=defined_at)
        entity.macro_made = (defined_at or declared_at)[0].column == 0
        if category == "macro":
            entity.qualified = entity.name
            entity.declarations = self._alternative_macros(entity.name, defined_at[0])
        elif category not in LOCAL:
            entity.qualified = qualified_name(cursor)
            entity.usr = cursor.get_usr()
        entity.is_member = parent_kind(cursor) in CLASSES
        entity.is_tag = kind(cursor) in TAGS
        if not defined_at:
            entity.is_template = kind(cursor) == Kind.CLASS_TEMPLATE
            entity.incomplete = not cursor.is_pure_virtual_method()
        if category in ("method", "constructor"):
            entity.overloaded = self._member_overloads(cursor)
        if kind(cursor) == Kind.TYPEDEF:
            tag = cursor.underlying_typedef_type.get_declaration()
            if kind(tag) in TAGS and tag.spelling == entity.name:
                entity.tag = self.get(tag)
        return entity

    def _alternative_macros(self, name: str, place: Place) -> list[Place]:
        """Returns the macro's definitions in the other branches of an #if, which only a build can choose among."""
        lines = self.tree.text(place.path).split(b"\n")
        define = re.compile(rb"(\s*#\s*define\s+)%b\b" % name.encode())
        undefine = re.compile(rb"\s*#\s*undef\s+%b\b" % name.encode())
        if any(map(undefine.match, lines)):
            return []
        matches = enumerate(map(define.match, lines), 1)
        return [Place(place.path, number, match.end(1) + 1) for number, match in matches if match]

    def _member_overloads(self, cursor: Cursor) -> str:
        parent = cursor.semantic_parent
        if parent is None:
            return "no"
        if parent.hash not in self._members:
            self._members[parent.hash] = [child for child in children(parent) if kind(child) in FUNCTIONS]
        name = name_of(cursor)
        overloads = [member.displayname for member in self._members[parent.hash] if name_of(member) == name]
        if len(overloads) < 2:
            return "no"
        return "const" if len(overloads) == 2 and overloads[0] == overloads[1] else "yes"

    def finish_unit(self, unit: TranslationUnit) -> None:
        """Adds what the rest of the unit says of the known entities: redeclarations, overloads and specializations."""
        names = {entity.name for entity in self._by_key.values() if entity.is_tag or entity.category in CALLABLE}
        names |= {entity.name for entity in self._by_key.values() if entity.category == "variable"}
        functions: dict[str, set[Entity]] = defaultdict(set)
        for cursor in namespace_members(unit.cursor):
            if cursor.spelling not in names:
                continue
            entity = self.get(cursor)
            if entity is not None and entity.category == "function":
                functions[entity.qualified].add(entity)
            template = template_of(cursor) if kind(cursor) in CLASSES else None
            primary = None if template is None else self.get(template)
            if primary is not None and primary.is_template and cursor.is_definition():
                primary.declarations += self.places(cursor)
                primary.incomplete = False
        for overloads in functions.values():
            for entity in overloads if len(overloads) > 1 else ():
                entity.overloaded = "yes"
        self._by_cursor.clear()
        self._members.clear()

    def merge(self) -> None:
        """Joins each entity that one unit only declares to the one that another unit defines."""
        defined = {entity.usr: entity for entity in self.all() if entity.definitions and entity.usr}
        for entity in self.all():
            if not entity.definitions and entity.usr in defined:
                entity.merged_into = defined[entity.usr]
                entity.merged_into.declarations += entity.declarations
