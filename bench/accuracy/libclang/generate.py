#!/usr/bin/python3
"""Writes what libclang 16 says each name means in some files of a tree, as truth for bench/accuracy.

It needs Debian's python3-clang-16 and libclang-16-dev.
"""

import argparse
import os
import sys

from cursors import Tree
from definitions import Finder
from entities import Entities
from model import FileFacts
from tables import Tables
from uses import ParseError, collect


class Options(argparse.Namespace):
    tree: str
    files: str
    out: str
    seed: int
    uniform: int
    definitions: list[str]
    batch: int
    flags: list[str]


def parse_options() -> Options:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tree", required=True, help="the root of the sources")
    parser.add_argument("--files", required=True, help="a file that lists the paths to sample, one on each line")
    parser.add_argument("--out", required=True, help="the directory for the tables")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--uniform", type=int, default=3000, help="how many uses to draw evenly")
    parser.add_argument(
        "--definitions", action="append", default=[], help="a folder to search for definitions (default: the tree)"
    )
    parser.add_argument("--batch", type=int, default=1, help="how many C++ files that search parses as one")
    parser.add_argument("flags", nargs="*", help="the compiler's flags, after --; paths start at the tree")
    return parser.parse_args(namespace=Options())


def main() -> None:
    options = parse_options()
    out = os.path.abspath(options.out)  # Clang changes the process's working directory to the tree.
    sys.setrecursionlimit(20000)  # A long chain of else-if or << nests deeply.
    entities = Entities(Tree(options.tree, options.flags))
    with open(options.files, encoding="utf-8") as listing:
        paths = sorted(listing.read().split())

    files: list[FileFacts] = []
    for path in paths:
        try:
            files.append(collect(entities, path))
            print(f"{path}: {len(files[-1].uses)} uses", file=sys.stderr)
        except ParseError as error:
            print(f"{path}: left out: {error}", file=sys.stderr)
    if not files:
        sys.exit("no file parses without errors")

    entities.merge()
    uses = [use for file in files for use in file.uses.values()]
    for use in uses:
        use.entity = use.entity.root()
        use.constructed = use.constructed and use.constructed.root()
    used = {use.entity for use in uses}
    used |= {entity.tag.root() for entity in used if entity.tag}
    Finder(entities, {entity for entity in used if entity.incomplete}).run(options.definitions or ["."], options.batch)

    unknown = sum(use.entity.incomplete for use in uses)
    print(f"{len(uses)} uses, of which {unknown} are left out as no definition was found", file=sys.stderr)
    Tables(files, out, options.seed).write_all(options.uniform)


if __name__ == "__main__":
    main()
