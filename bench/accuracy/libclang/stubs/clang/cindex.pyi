# The part of libclang's bindings that the generator uses. They ship without types.
import ctypes
from typing import Callable, Iterable, Iterator

class File:
    name: str
    def __init__(self, handle: object) -> None: ...

class SourceLocation:
    int_data: int

class SourceRange:
    start: SourceLocation
    end: SourceLocation
    @staticmethod
    def from_locations(start: SourceLocation, end: SourceLocation) -> SourceRange: ...

class Token:
    spelling: str
    location: SourceLocation

class Type:
    spelling: str
    def get_canonical(self) -> Type: ...
    def get_declaration(self) -> Cursor: ...

class Cursor:
    _kind_id: int
    _tu: TranslationUnit
    canonical: Cursor
    displayname: str
    extent: SourceRange
    hash: int
    location: SourceLocation
    referenced: Cursor | None
    result_type: Type
    semantic_parent: Cursor | None
    spelling: str
    type: Type
    underlying_typedef_type: Type
    def get_definition(self) -> Cursor | None: ...
    def get_usr(self) -> str: ...
    def is_default_method(self) -> bool: ...
    def is_definition(self) -> bool: ...
    def is_pure_virtual_method(self) -> bool: ...
    def is_scoped_enum(self) -> bool: ...

class Diagnostic:
    Error: int
    severity: int
    def format(self) -> str: ...

class TranslationUnit:
    PARSE_DETAILED_PROCESSING_RECORD: int
    PARSE_SKIP_FUNCTION_BODIES: int
    cursor: Cursor
    diagnostics: Iterable[Diagnostic]
    def get_tokens(self, *, extent: SourceRange) -> Iterator[Token]: ...

class Index:
    @staticmethod
    def create() -> Index: ...
    def parse(
        self, path: str, args: list[str], unsaved_files: list[tuple[str, str]], options: int
    ) -> TranslationUnit: ...

class _Library:
    def clang_Cursor_getStorageClass(self, cursor: Cursor) -> int: ...
    def clang_getFileLocation(self, location: SourceLocation, *results: object) -> None: ...
    def clang_getInstantiationLocation(self, location: SourceLocation, *results: object) -> None: ...
    def clang_getSpecializedCursorTemplate(self, cursor: Cursor) -> Cursor | None: ...
    def clang_visitChildren(self, cursor: Cursor, visitor: object, data: object) -> int: ...

class Config:
    lib: _Library

conf: Config
c_object_p: Callable[[], ctypes.c_void_p]
callbacks: dict[str, Callable[[Callable[[Cursor, Cursor, object], int]], object]]
