"""Finds the definitions that lie outside the sampled translation units.

A text search proposes files, and clang confirms each definition by its USR.
"""

import itertools
import os
import re
import sys
from collections import defaultdict

from clang.cindex import Cursor, TranslationUnit

from cursors import CLASSES, FUNCTIONS, Kind, kind, namespace_members
from entities import Entities, definition_of, name_of, parent_kind
from model import Entity

SOURCES = (".c", ".cc", ".cpp", ".cxx")
HEADERS = (".h", ".hpp")
UNINDENTED_LINE = re.compile(rb"^[A-Za-z_*&][^\n]*(?<!\);)$", re.MULTILINE)
DECLARATOR = re.compile(rb"(?:(\w+)(?:<[^<>]*>)?::)?(\w+)\)?\s*(?:[(=\[;,]|$)")
TAG_DEFINITION = re.compile(rb"\b(?:struct|class|union|enum) (?:[A-Z_]+ )?(?:\w+::)*(\w+)\s*(?:final\s*)?(?::[^:]|\{)")
BODY_FOLLOWS = re.compile(rb"[^;{]*\{")


def search_key(entity: Entity) -> str:
    if entity.is_tag:
        return "tag " + entity.name
    if entity.is_member:
        return "::".join(entity.qualified.split("::")[-2:])
    return entity.name


def keys_in(path: str, text: bytes) -> set[str]:
    keys = {"tag " + name.decode() for name in TAG_DEFINITION.findall(text)}
    for line in UNINDENTED_LINE.findall(text) if path.endswith(SOURCES) else ():
        for scope, name in DECLARATOR.findall(line):
            keys |= {name.decode(), f"{scope.decode()}::{name.decode()}"}
    return keys


def candidates(root: str, folders: list[str], wanted: set[str]) -> dict[str, set[str]]:
    """Returns the files that may define something wanted, each with the keys that it may define."""
    found = {}
    for folder in folders:
        for directory, _, names in os.walk(os.path.join(root, folder)):
            for path in (os.path.join(directory, name) for name in names if name.endswith(SOURCES + HEADERS)):
                with open(path, "rb") as file:
                    found[os.path.relpath(path, root)] = keys_in(path, file.read()) & wanted
    return {path: keys for path, keys in sorted(found.items()) if keys}


class Finder:
    def __init__(self, entities: Entities, wanted: set[Entity]) -> None:
        self.entities = entities
        self.tree = entities.tree
        self.wanted: dict[str, dict[str, Entity]] = defaultdict(dict)
        for entity in sorted(wanted, key=lambda entity: entity.usr):
            self.wanted[entity.name][entity.usr] = entity

    def missing(self) -> set[str]:
        return {search_key(entity) for named in self.wanted.values() for entity in named.values() if entity.incomplete}

    def run(self, folders: list[str], batch: int) -> None:
        files = candidates(self.tree.root, folders, self.missing())
        print(f"looking for definitions in {len(files)} files", file=sys.stderr)
        if batch == 1:
            for path in files:
                self.scan(self.tree.parse(path, 0))
            return
        # Files that are parsed as one share the cost of their headers. They may also clash, which hides a
        # definition, so a smaller batch tries again.
        for size in (batch, max(batch // 8, 1)):
            missing = self.missing()
            print(f"{len(missing)} names to find, in batches of {size}", file=sys.stderr)
            paths = [path for path, keys in files.items() if keys & missing]
            for _, group in itertools.groupby(paths, key=lambda path: path.split("/")[:2]):
                related = list(group)
                for start in range(0, len(related), size):
                    includes = "".join(f'#include "{path}"\n' for path in related[start : start + size])
                    self.scan(self.tree.parse("batch.cpp", TranslationUnit.PARSE_SKIP_FUNCTION_BODIES, includes))

    def scan(self, unit: TranslationUnit) -> None:
        for cursor in namespace_members(unit.cursor):
            named = self.wanted.get(name_of(cursor))
            entity = named.get(cursor.get_usr()) if named else None
            if entity is None or not self.defines(cursor):
                continue
            places = self.entities.places(cursor)
            entity.definitions += [place for place in places if place not in entity.definitions]
            entity.incomplete = not entity.definitions

    def defines(self, cursor: Cursor) -> bool:
        if cursor.is_definition() or parent_kind(cursor) in CLASSES and kind(cursor) not in CLASSES:
            return True
        if kind(cursor) == Kind.VARIABLE:
            return definition_of(cursor) is cursor
        # A function whose body was skipped does not count as a definition for libclang.
        end = self.tree.position(cursor.extent.end)
        return kind(cursor) in FUNCTIONS and bool(end.path and BODY_FOLLOWS.match(self.tree.text(end.path), end.offset))
