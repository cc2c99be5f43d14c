"""Checks that a name has one meaning, and that comments and the manual mention only things that exist.

The checks read the source as text. A mention is a word in a comment of src/, or anywhere in a page of docs/.
"""

import re
import unittest

from support.program import SOURCE

C_LIKE = {".c", ".h", ".cpp", ".cl", ".vert", ".frag", ".js"}
CODE_FOLDERS = ["src", "include", "bench", "python", "shaders", "examples", "tests", "cmake", "scripts"]

# Literals are matched too, so that a // inside one does not start a comment.
LITERAL_OR_COMMENT = re.compile(r""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|(//[^\n]*|/\*.*?\*/)""", re.DOTALL)
IDENTIFIER = re.compile(r"\b(?:bp|BP)_\w+")

# A path is recognised by a top folder of the repository at its start, or by the extension of a source file or a page.
# Other paths, such as pile.ballpit or /proc/self, belong to the user or to the system.
FOLDERS = [*CODE_FOLDERS, "docs", ".ci"]
PATH = re.compile(r"(?<![\w./<*$-])(?:(?:" + "|".join(map(re.escape, FOLDERS)) + r")/[\w./-]*[\w/]"
                  r"|\w[\w./-]*\.(?:c|h|cpp|cl|vert|frag|md))(?![\w/*>-]|\.\w)")

# These look like files of the repository, but are headers of other libraries, or the reader's own files in examples.
FOREIGN_FILES = {"mpi.h", "xxhash.h", "my-broadphase.c", "my-engine.c"}


def files_in(*folders):
    return sorted(file for folder in folders for file in (SOURCE / folder).rglob("*")
                  if file.is_file() and "__pycache__" not in file.parts)


def read(file):
    return file.read_text(encoding="utf-8", errors="replace")


def code_of(file):
    """Returns the text of a file, without its comments if it is in a language like C."""
    if file.suffix not in C_LIKE:
        return read(file)
    return LITERAL_OR_COMMENT.sub(lambda match: " " if match[1] else match[0], read(file))


def prose():
    """Yields (file, text) for the comments of each file of src/, and for each page of docs/."""
    for file in files_in("src"):
        if file.suffix in C_LIKE:
            yield file, "\n".join(LITERAL_OR_COMMENT.findall(read(file)))
    for file in files_in("docs"):
        if file.suffix == ".md":
            yield file, re.sub(r"\w+://\S+", "", read(file))


def types_defined(code):
    """Returns the bp_ names that some code defines as types. A typedef that only declares a struct defines none."""
    names = set(re.findall(r"\b(?:struct|union|enum)\s+(bp_\w+)\s*\{", code))
    count = 1
    while count:  # remove the bodies, innermost first, so that each typedef ends at its first semicolon
        code, count = re.subn(r"\{[^{}]*\}", "@", code)
    for typedef in re.findall(r"\btypedef\b([^;]*);", code):
        if not re.fullmatch(r"\s*(?:struct|union)\s+(\w+)\s+\1\s*", typedef):
            name = re.search(r"\(\*(\w+)\)|(\w+)\s*(?:\((?!\*)|\[|$)", typedef)
            names.add(name[1] or name[2])
    return {name for name in names if name.startswith("bp_")}


class Names(unittest.TestCase):
    def assert_mentions_exist(self, pattern, exists, at_least):
        """Checks exists(word) for each mention. `at_least` catches a pattern that has stopped matching."""
        mentions = {(file, word) for file, text in prose() for word in re.findall(pattern, text)}
        self.assertGreater(len(mentions), at_least)
        missing = sorted(f"{file.relative_to(SOURCE)}: {word}" for file, word in mentions if not exists(word))
        if missing:
            self.fail("these are mentioned, but do not exist:\n" + "\n".join(missing))

    def test_each_form_of_definition_is_recognised(self):
        code = """struct bp_a { struct { int x; } y; }; typedef struct { bp_used x; } bp_b; typedef bp_used bp_c[2];
                  typedef bp_used (*bp_d)(bp_used x); typedef void bp_e(bp_used x); typedef enum bp_f { X } bp_f;
                  typedef struct bp_declared bp_declared; struct bp_declared *pointer;"""
        self.assertEqual(types_defined(code), {"bp_a", "bp_b", "bp_c", "bp_d", "bp_e", "bp_f"})

    def test_no_two_headers_define_the_same_type(self):
        headers = {}
        for file in files_in("src", "bench", "include"):
            if file.suffix == ".h":
                for name in types_defined(code_of(file)):
                    headers.setdefault(name, []).append(str(file.relative_to(SOURCE)))
        self.assertGreater(len(headers), 100)
        self.assertEqual({name: files for name, files in headers.items() if len(files) > 1}, {})

    def test_every_identifier_that_is_mentioned_exists(self):
        # CMake's files count, because they name the arrays that are generated from kernels and shaders.
        files = [file for file in files_in(*CODE_FOLDERS) if file.suffix in C_LIKE | {".txt", ".cmake"}]
        names = {name for file in files for name in IDENTIFIER.findall(code_of(file))}

        def exists(word):  # a word that ends in _ stands for a family of names, as in bp_world_*
            return word in names or word.endswith("_") and any(name.startswith(word) for name in names)
        self.assert_mentions_exist(IDENTIFIER, exists, at_least=100)

    def test_every_path_that_is_mentioned_exists(self):
        files = [file.relative_to(SOURCE) for file in [*SOURCE.glob("*.md"), *files_in(*FOLDERS)]]
        paths = {path.parts for file in files for path in [file, *file.parents]}
        # A mention may leave out the first folders of a path, as cpu/grid.h does.
        endings = FOREIGN_FILES | {"/".join(parts[first:]) for parts in paths for first in range(len(parts))}
        self.assert_mentions_exist(PATH, lambda word: word.rstrip("/") in endings, at_least=100)

    def test_every_test_that_is_cited_exists(self):
        # A citation is the word "test" or "tests", and then a list of names of at least three words each.
        tests = "\n".join(code_of(file) for file in files_in("tests") if file.suffix in (".c", ".py"))
        names = set(re.findall(r"(?:cmocka_unit_test\(|def test_)(\w+)", tests))
        self.assert_mentions_exist(r"\btests?:?[\s/]+((?:[a-z0-9]+_){2,}[a-z0-9]+(?:,[\s/]+(?:[a-z0-9]+_){2,}\w+)*)",
                                   lambda words: names.issuperset(re.findall(r"\w+", words)), at_least=10)


if __name__ == "__main__":
    unittest.main()
