"""Parsing, cursors and locations: what the generator needs beyond libclang's bindings."""

import ctypes
import functools
import os
from enum import IntEnum
from typing import Iterator, NamedTuple

from clang import cindex
from clang.cindex import Cursor, SourceLocation, TranslationUnit


class Kind(IntEnum):
    """Values of CXCursorKind. The bindings' own table lacks some kinds, and raises when it meets one."""

    UNEXPOSED_DECL = 1
    STRUCT = 2
    UNION = 3
    CLASS = 4
    ENUM = 5
    FIELD = 6
    ENUMERATOR = 7
    FUNCTION = 8
    VARIABLE = 9
    PARAMETER = 10
    TYPEDEF = 20
    METHOD = 21
    NAMESPACE = 22
    LINKAGE_SPEC = 23
    CONSTRUCTOR = 24
    DESTRUCTOR = 25
    CONVERSION = 26
    TYPE_PARAMETER = 27
    VALUE_PARAMETER = 28
    TEMPLATE_PARAMETER = 29
    FUNCTION_TEMPLATE = 30
    CLASS_TEMPLATE = 31
    PARTIAL_SPECIALIZATION = 32
    TYPE_ALIAS = 36
    TYPE_REF = 43
    TEMPLATE_REF = 45
    NAMESPACE_REF = 46
    MEMBER_REF = 47
    LABEL_REF = 48
    OVERLOADED_REF = 49
    VARIABLE_REF = 50
    UNEXPOSED_EXPR = 100
    DECL_REF_EXPR = 101
    MEMBER_EXPR = 102
    CALL = 103
    PAREN = 111
    UNARY = 112
    SUBSCRIPT = 113
    BINARY = 114
    COMPOUND_ASSIGNMENT = 115
    FUNCTIONAL_CAST = 128
    NEW = 134
    LAMBDA = 144
    LABEL = 201
    RANGE_FOR = 225
    MACRO_DEFINITION = 501
    MACRO_EXPANSION = 502
    ALIAS_TEMPLATE = 601


CLASSES = {Kind.STRUCT, Kind.UNION, Kind.CLASS, Kind.CLASS_TEMPLATE, Kind.PARTIAL_SPECIALIZATION}
TAGS = CLASSES | {Kind.ENUM}
FUNCTIONS = {Kind.FUNCTION, Kind.METHOD, Kind.CONSTRUCTOR, Kind.DESTRUCTOR, Kind.CONVERSION, Kind.FUNCTION_TEMPLATE}

KEEP_GOING = 0x200  # CXTranslationUnit_KeepGoing
MACRO_BIT = 1 << 31  # of clang's encoding of a location


def kind(cursor: Cursor) -> int:
    return cursor._kind_id


def is_expression(cursor: Cursor) -> bool:
    return Kind.UNEXPOSED_EXPR <= kind(cursor) < 200


def children(cursor: Cursor) -> list[Cursor]:
    """Does what get_children does, several times faster."""
    found: list[Cursor] = []

    def visit(child: Cursor, _parent: Cursor, _data: object) -> int:
        child._tu = cursor._tu
        found.append(child)
        return 1  # CXChildVisit_Continue

    cindex.conf.lib.clang_visitChildren(cursor, cindex.callbacks["cursor_visit"](visit), None)
    return found


def operand(cursor: Cursor) -> Cursor | None:
    return next((child for child in children(cursor) if is_expression(child)), None)


def unwrap(cursor: Cursor, wrappers: tuple[Kind, ...] = (Kind.UNEXPOSED_EXPR, Kind.PAREN)) -> Cursor:
    """Looks through parentheses and implicit conversions."""
    while kind(cursor) in wrappers:
        inner = children(cursor)
        if len(inner) != 1:
            break
        cursor = inner[0]
    return cursor


def template_of(cursor: Cursor) -> Cursor | None:
    return cindex.conf.lib.clang_getSpecializedCursorTemplate(cursor)


def in_macro(location: SourceLocation) -> bool:
    return bool(location.int_data & MACRO_BIT)


def spelled_token(cursor: Cursor, location: SourceLocation) -> cindex.Token | None:
    """Returns the token as it is written, which may be in a macro's body. Only the tokenizer tells that."""
    extent = cindex.SourceRange.from_locations(location, location)
    return next(cursor._tu.get_tokens(extent=extent), None)


class Position(NamedTuple):
    path: str  # empty outside the tree
    line: int
    column: int
    offset: int


class Tree:
    """A source tree, and the flags that compile it."""

    def __init__(self, root: str, flags: list[str]) -> None:
        self.root = os.path.realpath(root)
        self.flags = flags
        self._index = cindex.Index.create()
        self._paths: dict[int | None, str] = {}

    @functools.cache
    def text(self, path: str) -> bytes:
        with open(os.path.join(self.root, path), "rb") as file:
            return file.read()

    def parse(self, path: str, options: int, content: str | None = None) -> TranslationUnit:
        """Parses a file. Cursors of the unit that was parsed before must no longer be used."""
        self._paths = {None: ""}
        name = os.path.join(self.root, path)
        unsaved = [] if content is None else [(name, content)]
        flags = [f"-working-directory={self.root}", "-w", "-ferror-limit=0", *self.flags]
        return self._index.parse(name, flags, unsaved, options | KEEP_GOING)

    def position(self, location: SourceLocation, outermost: bool = False) -> Position:
        """Returns where a macro's argument is written, or else where the macro is used."""
        library = cindex.conf.lib
        decode = library.clang_getInstantiationLocation if outermost else library.clang_getFileLocation
        file = cindex.c_object_p()
        numbers = [ctypes.c_uint() for _ in range(3)]
        decode(location, ctypes.byref(file), *map(ctypes.byref, numbers))
        handle = ctypes.cast(file, ctypes.c_void_p).value
        if handle not in self._paths:
            name = os.path.realpath(os.path.join(self.root, cindex.File(file).name))
            inside = name.startswith(self.root + os.sep) and os.path.exists(name)
            self._paths[handle] = os.path.relpath(name, self.root) if inside else ""
        return Position(self._paths[handle], *(number.value for number in numbers))

    def spells(self, position: Position, name: str) -> bool:
        if not position.path or not name.isidentifier():
            return False
        end = position.offset + len(name)
        text = self.text(position.path)
        following = text[end : end + 1]
        return text[position.offset : end] == name.encode() and not following.isalnum() and following != b"_"


def namespace_members(scope: Cursor) -> Iterator[Cursor]:
    """Yields every declaration that is not inside a class or a function."""
    for child in children(scope):
        if kind(child) in (Kind.NAMESPACE, Kind.LINKAGE_SPEC, Kind.UNEXPOSED_DECL):
            yield from namespace_members(child)
        elif kind(child) < Kind.TYPE_REF:
            yield child
