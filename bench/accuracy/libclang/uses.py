"""Finds what each name in a file means."""

import re

from clang.cindex import Cursor, Diagnostic, TranslationUnit

from cursors import CLASSES, FUNCTIONS, Kind, Position, children, in_macro, is_expression, kind, operand
from cursors import spelled_token, template_of, unwrap
from entities import Entities, name_of, qualified_name, same_location
from model import CALLABLE, FileFacts, Function, Place, Use

TYPE_REFERENCES = {Kind.TYPE_REF, Kind.TEMPLATE_REF}
NAME_EXPRESSIONS = {Kind.DECL_REF_EXPR, Kind.MEMBER_EXPR}
OTHER_REFERENCES = {Kind.NAMESPACE_REF, Kind.MEMBER_REF, Kind.LABEL_REF, Kind.VARIABLE_REF, Kind.MACRO_EXPANSION}
REFERENCES = TYPE_REFERENCES | NAME_EXPRESSIONS | OTHER_REFERENCES
CONSTRUCTING = {Kind.CALL, Kind.FUNCTIONAL_CAST, Kind.NEW, Kind.CONSTRUCTOR, Kind.FUNCTION_TEMPLATE}
OPERATORS = {Kind.BINARY, Kind.COMPOUND_ASSIGNMENT, Kind.UNARY, Kind.CALL}

# Only an identifier is captured. The other branches step over comments and literals.
TOKEN = re.compile(
    rb"""//[^\n]*|/\*.*?\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d[\w.']*|([A-Za-z_]\w*)""", re.DOTALL
)
ASSIGNMENT = re.compile(rb"[\s)]*(=(?!=)|(?:[-+*/%&|^]|<<|>>)=)")
MUTATING_OPERATOR = re.compile(r"operator(\+\+|--|(?:[-+*/%&|^]|<<|>>)?=)")
CALL_FOLLOWS = re.compile(rb"\s*[(<{]")
KEYWORDS = {"alignof", "const", "decltype", "do", "else", "for", "if", "new", "return", "sizeof", "switch", "while"}


class ParseError(Exception):
    pass


def collect(entities: Entities, path: str) -> FileFacts:
    unit = entities.tree.parse(path, TranslationUnit.PARSE_DETAILED_PROCESSING_RECORD)
    for diagnostic in unit.diagnostics:
        if diagnostic.severity >= Diagnostic.Error:
            raise ParseError(diagnostic.format())
    facts = Collector(entities, path).run(unit)
    entities.finish_unit(unit)
    return facts


def is_dependent(spelling: str) -> bool:
    return "type-parameter-" in spelling or "<dependent type>" in spelling or spelling in ("", "NULL TYPE")


def skip_template_arguments(text: bytes, offset: int) -> int:
    """Returns the offset of the first token after the <...> at offset, if there is one."""
    depth = 0
    while offset < len(text):
        character = text[offset : offset + 1]
        if character == b"<":
            depth += 1
        elif depth and character == b">" and text[offset - 1 : offset] != b"-":
            depth -= 1
        elif not depth and not character.isspace():
            break
        offset += 1
    return offset


class Collector:
    """Walks one file. Names are identified by their byte offsets."""

    def __init__(self, entities: Entities, path: str) -> None:
        self.entities = entities
        self.tree = entities.tree
        self.text = self.tree.text(path)
        self.facts = FileFacts(path)
        self.function: Function | None = None
        self.explained: set[int] = set()  # names of things outside the tree
        self.declared: set[int] = set()
        self.ambiguous: set[int] = set()
        self.macros: set[int] = set()
        self.access: dict[int, str] = {}
        self.constructors: dict[int, Cursor] = {}

    def run(self, unit: TranslationUnit) -> FileFacts:
        # Macro expansions come first, so that they own their names.
        top = sorted(children(unit.cursor), key=lambda cursor: kind(cursor) != Kind.MACRO_EXPANSION)
        for cursor in top:
            if self.tree.position(cursor.location, outermost=True).path == self.facts.path:
                self.visit(cursor)
        for offset in self.ambiguous | self.declared:
            self.facts.uses.pop(offset, None)
        self.note_unknown_names((self.explained | self.facts.uses.keys() | self.declared) - self.ambiguous)
        return self.facts

    def position(self, cursor: Cursor) -> Position:
        return self.tree.position(cursor.location)

    def visit(self, cursor: Cursor) -> None:
        outer = self.function
        inner = children(cursor)
        if kind(cursor) in REFERENCES:
            self.note_reference(cursor)
        elif kind(cursor) < Kind.TYPE_REF or kind(cursor) in (Kind.LABEL, Kind.MACRO_DEFINITION):
            self.note_declaration(cursor)
        elif kind(cursor) == Kind.RANGE_FOR and self.function:
            self.function.neutral |= {"begin", "end"}
        if kind(cursor) == Kind.CALL:
            self.note_call(cursor, inner)
        if kind(cursor) in CONSTRUCTING:
            self.note_constructions(cursor, inner)
        if kind(cursor) in OPERATORS and inner:
            self.note_assignment(cursor, inner[0])
        for child in inner:
            self.visit(child)
        self.function = outer

    def note_declaration(self, cursor: Cursor) -> None:
        position = self.position(cursor)
        if position.path != self.facts.path:
            return
        named = [cursor]
        if kind(cursor) in (Kind.CONSTRUCTOR, Kind.DESTRUCTOR, Kind.FUNCTION_TEMPLATE):
            parent = cursor.semantic_parent
            if parent is not None and name_of(parent) == cursor.spelling.lstrip("~").partition("<")[0]:
                named.append(parent)
        for entity in filter(None, map(self.entities.get, named)):
            self.facts.neutral.append((entity, position.line))
        specializes = kind(cursor) in CLASSES | FUNCTIONS and template_of(cursor) is not None
        if not self.tree.spells(position, name_of(cursor)):
            return
        if specializes:
            self.ambiguous.add(position.offset)
        elif kind(cursor) in CLASSES and not cursor.is_definition():
            # In `struct X *p`, the same name may both declare X and use it.
            self.ambiguous.add(position.offset)
        elif cursor.spelling and self.entities.get(cursor) is not None and position.offset not in self.macros:
            self.declared.add(position.offset)
        if kind(cursor) in FUNCTIONS and cursor.is_definition() and not in_macro(cursor.location):
            if self.function is None:
                place = Place(position.path, position.line, position.column)
                end = self.tree.position(cursor.extent.end).offset
                self.function = Function(place, qualified_name(cursor), position.offset, end)
                self.facts.functions.append(self.function)

    def note_reference(self, cursor: Cursor) -> None:
        position = self.position(cursor)
        target = cursor.referenced
        if kind(cursor) == Kind.MACRO_EXPANSION:
            self.macros.add(position.offset)
        if target is None or kind(target) == Kind.OVERLOADED_REF or position.path != self.facts.path:
            return
        entity = self.entities.get(target)
        hidden = position.offset in self.macros and kind(cursor) != Kind.MACRO_EXPANSION
        spelled = not hidden and self.tree.spells(position, name_of(target))
        listed = spelled and entity is not None and self.access.get(position.offset) == "call"
        if kind(target) in FUNCTIONS and not listed:
            self.note_neutral_callee(target)
        if not spelled:
            if entity is not None:
                self.facts.neutral.append((entity, position.line))
            return
        if entity is None:
            if kind(cursor) != Kind.MACRO_EXPANSION and not self.position(target).path:
                self.explained.add(position.offset)
            return
        place = Place(position.path, position.line, position.column)
        if place in entity.definitions or self.is_injected_specialization(target):
            self.ambiguous.add(position.offset)
            return

        use = Use(place, entity, self.tags(cursor), self.access.get(position.offset, "others"))
        if kind(cursor) == Kind.MEMBER_REF and self.text[: position.offset].rstrip()[-1:] in b":,.":
            use.access = "initializes"
        if use.access == "call" and entity.category not in CALLABLE:
            use.access = "others"
        if position.offset in self.constructors:
            self.redirect_to_constructor(use, position.offset)
        # A macro may use its argument twice, with two meanings.
        earlier = self.facts.uses.setdefault(position.offset, use)
        if earlier.entity is not use.entity:
            self.ambiguous.add(position.offset)
        elif use.access != "others":
            earlier.access = use.access

    def is_injected_specialization(self, target: Cursor) -> bool:
        """Inside a specialization, the bare name may stand for either it or the primary template."""
        return kind(target) in CLASSES and template_of(self.entities.pattern(target)) is not None

    def note_neutral_callee(self, callee: Cursor) -> None:
        if self.function and name_of(callee):
            self.function.neutral.add(name_of(callee))

    def note_call(self, call: Cursor, inner: list[Cursor]) -> None:
        callee = call.referenced
        if callee is not None and kind(callee) == Kind.CONSTRUCTOR:
            self.note_neutral_callee(callee)
            line = self.position(call).line
            for declaration in (callee, callee.semantic_parent):
                entity = None if declaration is None else self.entities.get(declaration)
                if entity is not None:
                    self.facts.neutral.append((entity, line))
        elif inner and kind(unwrap(inner[0])) in NAME_EXPRESSIONS:
            name = unwrap(inner[0])
            if callee is None or name.spelling == callee.spelling:
                self.access.setdefault(self.position(name).offset, "call")

    def note_constructions(self, cursor: Cursor, inner: list[Cursor]) -> None:
        """Finds the type names that mean a constructor: `T(1)`, `new T(1)` and a base's initializer."""
        if kind(cursor) == Kind.CALL:
            self.note_construction([child for child in inner if kind(child) in TYPE_REFERENCES], cursor)
            return
        start = self.position(cursor).offset
        names: list[Cursor] = []
        for child in inner:
            if kind(child) in TYPE_REFERENCES and self.position(child).offset >= start:
                names.append(child)
            elif kind(child) in (Kind.MEMBER_REF, Kind.PARAMETER):
                names = []
            elif is_expression(child) and self.note_construction(names, unwrap(child, (Kind.UNEXPOSED_EXPR,))):
                names = []

    def note_construction(self, names: list[Cursor], call: Cursor) -> bool:
        """Reports whether the expression initializes the named type, rather than being a template argument of it."""
        name = self.constructed_name(names)
        if name is None:
            return False
        start = self.position(call).offset
        callee = call.referenced if kind(call) == Kind.CALL else None
        if callee is not None and kind(callee) == Kind.CONSTRUCTOR and start <= name.start:
            self.constructors[name.start] = callee
        return not name.start < start < name.stop

    def constructed_name(self, names: list[Cursor]) -> range | None:
        """Returns the offsets of `C<D>`, given the references in `A<B>::C<D>`."""
        resume = 0
        for position in sorted(map(self.position, names)):
            token = TOKEN.match(self.text, position.offset)
            if position.path != self.facts.path or position.offset < resume or token is None:
                continue
            resume = skip_template_arguments(self.text, token.end())
            if not self.text.startswith(b"::", resume):
                return range(position.offset, resume)
        return None

    def redirect_to_constructor(self, use: Use, offset: int) -> None:
        constructor = self.constructors[offset]
        implicit = same_location(constructor, constructor.semantic_parent)
        if implicit or not use.entity.is_tag:
            return  # No constructor is written, or the name is an alias.
        entity = self.entities.get(constructor)
        if entity is None or entity.name != use.entity.name:
            self.ambiguous.add(offset)  # The constructor is inherited.
            return
        use.constructed = use.entity
        use.entity = entity
        use.access = "call"

    def note_assignment(self, operation: Cursor, first: Cursor) -> None:
        # A built-in operator converts the operands that it only reads. An overloaded one may convert any.
        target = unwrap(first) if kind(operation) == Kind.CALL else unwrap(first, (Kind.PAREN,))
        if kind(target) == Kind.MEMBER_EXPR and self.assigns(operation, first, target):
            self.access[self.position(target).offset] = "assigns"

    def assigns(self, operation: Cursor, first: Cursor, target: Cursor) -> bool:
        if kind(operation) == Kind.COMPOUND_ASSIGNMENT:
            return True
        if kind(operation) == Kind.UNARY:
            token = spelled_token(operation, operation.extent.start)
            postfix = operation.extent.start.int_data == first.extent.start.int_data
            return postfix or token is not None and token.spelling in ("++", "--")
        if kind(operation) == Kind.CALL and operation.spelling:
            return bool(MUTATING_OPERATOR.fullmatch(operation.spelling)) and target.spelling != operation.spelling
        if ASSIGNMENT.match(self.text, self.position(target).offset + len(target.spelling)):
            return True
        # The operator may be in a macro's body, where libclang does not tell which it is.
        result = operation.type.get_canonical().spelling
        same_type = result == target.type.get_canonical().spelling and not is_dependent(result)
        return kind(operation) == Kind.BINARY and in_macro(target.location) and same_type

    def tags(self, cursor: Cursor) -> set[str]:
        tags = {"macro_argument"} if in_macro(cursor.location) else set()
        link = operand(cursor) if kind(cursor) == Kind.MEMBER_EXPR else None
        while link is not None:
            target = link.referenced if kind(link) in NAME_EXPRESSIONS or kind(link) == Kind.CALL else None
            if target is not None:
                tags |= self.deductions(target)
                if kind(link) != Kind.CALL and kind(target) not in FUNCTIONS:
                    break
                if kind(target) in FUNCTIONS and not tags - {"macro_argument"}:
                    break
            link = operand(link)
        return tags

    def deductions(self, declaration: Cursor) -> set[str]:
        """Tells what must be deduced to know the type of a variable, a field or a function's result."""
        if kind(declaration) in FUNCTIONS:
            result = self.entities.pattern(declaration).result_type.get_canonical().spelling
            return {"template"} if result and is_dependent(result) else set()
        parent = declaration.semantic_parent
        if kind(declaration) == Kind.FIELD:
            return {"template"} if parent is not None and template_of(parent) is not None else set()
        tags = set()
        if kind(declaration) == Kind.PARAMETER and parent is not None and parent.spelling == "operator()":
            closure = parent.semantic_parent
            if closure is not None and not name_of(closure):
                tags.add("lambda")
        start = self.tree.position(declaration.extent.start)
        end = self.position(declaration).offset
        if start.path and re.search(rb"\bauto\b", self.tree.text(start.path)[start.offset : end]):
            tags.add("auto")
        return tags

    def note_unknown_names(self, known: set[int]) -> None:
        line = 1
        counted = 0
        for token in TOKEN.finditer(self.text):
            if not token[1] or token.start() in known:
                continue
            line += self.text.count(b"\n", counted, token.start())
            counted = token.start()
            name = token[1].decode()
            self.facts.unknown.setdefault(name, set()).add(line)
            if name not in KEYWORDS and CALL_FOLLOWS.match(self.text, token.end()):
                for function in self.facts.functions:
                    if function.start < token.start() < function.end:
                        function.neutral.add(name)
