"""Includes flow one way between the folders."""

import re
import unittest
from graphlib import TopologicalSorter

from support.program import SOURCE

# What the back ends share of the engine's own folder: the world, and what it holds.
CORE = ["base", "engine/state", "engine/rules", "engine/measure", "engine/walls", "engine/world.h", "engine/backend.h",
        "engine/balls.h", "engine/contacts.h", "engine/tally.h", "engine/build.h"]
# The engine's headers that the programs may use beside ballpit.h, by purpose.
READING = ["base", "engine/inspect.h", "engine/state/boundary.h", "engine/state/limits.h",
           "engine/state/substep_report.h"]
BUILDING = ["engine/build.h", "engine/device.h", "engine/checkpoint/checkpoint.h",
            "engine/checkpoint/encoding.h"]
MEASURING = ["engine/instrument.h", "engine/measure/reduce.h", "engine/measure/field.h", "engine/measure/gather.h",
             "engine/measure/palette.h", "engine/measure/bins.h", "engine/measure/filter.h", "engine/state/body.h"]
COLUMNS = ["engine/state/columns.h"]
# The grid of obstacles' lines, which placing balls shares with the engine. It knows nothing of worlds.
LINE_GRID = ["engine/walls/line_grid.h", "engine/rules/lines.h", "engine/rules/vector.h"]
# Plain types that those headers bring along.
PLAIN = ["engine/measure/terms.h", "engine/state/box.h", "engine/state/energy_sums.h", "engine/state/work.h"]
SCENE = [*READING, *BUILDING, "options", "scene"]

# A folder, and what it may include besides itself. A subfolder without a row of its own goes by its parent's.
USES = {
    "base": [],
    "engine/state": ["base"],
    "engine/rules": ["base", "engine/state/body.h", "engine/state/box.h", "engine/state/boundary.h",
                     "engine/state/energy_sums.h", "engine/state/limits.h", "engine/state/substep_report.h"],
    "engine/measure": CORE,
    "engine/walls": CORE,
    "engine/cpu": CORE,
    "engine/gpu": CORE,
    "engine/reference.c": [*CORE, "engine/reference.h"],
    "engine/ranks": [*CORE, "engine/cpu/slab.h"],
    "engine/checkpoint": CORE,
    "engine": ["base"],
    "job": [*READING, *BUILDING],
    "options": [*READING, *BUILDING],
    "scene": [*SCENE, *LINE_GRID],
    "formats": [*SCENE, *COLUMNS, "engine/measure/gather.h"],
    "report": ["base"],
    "analysis": [*SCENE, *MEASURING, *COLUMNS, "report"],
    "render": [*READING, *MEASURING, *COLUMNS],
    "viewer": [*SCENE, *MEASURING, "report", "analysis", "render"],
    "viewer/file_formats.c": [*SCENE, "viewer", "formats"],
    "web": [*SCENE, "render", "viewer"],
    "app": [*SCENE, "formats", "job", "analysis/census.h", "analysis/energy.h"],
    "app/bookmark.h": ["formats", "analysis/log.h"],  # only for the type of the log's state
    "mpi": [*READING, *BUILDING, *COLUMNS, "job", "formats"],
    "bench": [*SCENE, *MEASURING, "job", "report", "analysis", "render", "app"],
    "bench/peers/textbook-gpu.c": ["base", "bench/peers", "engine/gpu/opencl.h"],
    "cli": [*SCENE, "formats", "job", "report", "analysis", "render", "viewer", "app", "mpi", "bench"],
    "python": [*SCENE, "formats", "app"],
}


def is_within(path, place):
    return path == place or path.startswith(place + "/")


def folder_of(path):
    return max((folder for folder in USES if is_within(path, folder)), key=len, default=None)


def includes():
    """Yields (file, included path), both as an include names them."""
    for file in [file for folder in ("src", "bench", "python") for pattern in ("*.[ch]", "*.cl")
                 for file in (SOURCE / folder).rglob(pattern)]:
        for path in re.findall(r'^#\s*include [<"]([^>"]+)', file.read_text(), re.MULTILINE):
            yield file.relative_to(SOURCE).as_posix().removeprefix("src/"), path


# The headers of C, and those of POSIX that the programs use.
C_HEADERS = set("assert ctype errno fenv float inttypes limits locale math setjmp signal stdalign stdarg stdatomic "
                "stdbool stddef stdint stdio stdlib string time wchar wctype".split())
POSIX_HEADERS = set("dirent fcntl spawn strings sys/stat sys/types sys/utsname sys/wait unistd".split())
OF_ONE_SYSTEM = r"(sys|linux|mach|bits)/|(windows|io|sched|dlfcn|malloc|stdio_ext|alloca|endian|err|error)\.h"


class Layers(unittest.TestCase):
    def assert_none(self, is_wrong):
        found = list(includes())
        self.assertGreater(len(found), 100)
        self.assertEqual([f"{file}: {path}" for file, path in found if is_wrong(file, path)], [])

    def test_every_file_is_in_a_layer(self):
        self.assert_none(lambda file, path: not folder_of(file))

    def test_a_layer_includes_only_those_below_it(self):
        self.assert_none(lambda file, path: folder_of(path) and not any(
            is_within(path, place) for place in [folder_of(file), *USES[folder_of(file)]]))

    def test_the_programs_headers_bring_nothing_else_of_the_engine(self):
        offered = {*READING, *BUILDING, *MEASURING, *COLUMNS, *LINE_GRID, *PLAIN}
        self.assert_none(lambda file, path: file in offered and is_within(path, "engine") and path not in offered)

    def test_scenes_and_formats_know_nothing_of_ranks(self):
        self.assert_none(lambda file, path: folder_of(file) in ("options", "scene", "formats") and
                         (folder_of(path) in ("job", "mpi") or path in ("base/comm.h", "mpi.h")))

    def test_scenes_and_formats_have_no_process_wide_state(self):
        # A variable that is static, or is declared outside a function, must be const.
        variable = re.compile(r"^(?: *static |(?=\w)(?!typedef |enum |struct \w+[; ]))(?!.*\bconst\b)[^(\n]*[=;{].*",
                              re.MULTILINE)
        for line in "static int count;", "    static char name[8] = {0};", "int count = 0;", "static struct {":
            self.assertRegex(line, variable)
        files = [file for folder in ("options", "scene", "formats")
                 for file in (SOURCE / "src" / folder).rglob("*.[ch]")]
        self.assertGreater(len(files), 30)
        self.assertEqual([f"{file.name}: {line}" for file in files for line in variable.findall(file.read_text())], [])

    def test_inspecting_takes_only_const_worlds(self):
        worlds = re.findall(r"(const )?bp_world \*", (SOURCE / "src/engine/inspect.h").read_text())
        self.assertEqual(set(worlds), {"const "})

    def test_the_headers_have_no_circle(self):
        graph = {}
        for file, path in includes():
            graph.setdefault(file, set()).add(path)
        TopologicalSorter(graph).prepare()  # raises, and names the circle

    def test_the_engines_folders_have_no_circle_of_modules(self):
        graph = {}
        for file, path in includes():
            if is_within(file, "engine") and file[:-2] != path[:-2]:
                graph.setdefault(file[:-2], set()).add(path[:-2])
        TopologicalSorter(graph).prepare()

    def test_only_drawing_sees_opengl(self):
        self.assert_none(lambda file, path:
                         folder_of(file) not in ("render", "viewer") and re.match(r"(glad|GL|GLES3|EGL|GLFW)/", path))

    def test_only_the_gpu_sees_opencl(self):
        self.assert_none(lambda file, path: folder_of(file) != "engine/gpu" and path.startswith("CL/"))

    def test_no_line_asks_which_system_this_is(self):
        files = [file for folder in ("src", "include", "bench", "python", "examples", "tests")
                 for pattern in ("*.[ch]", "*.cpp", "*.cl") for file in (SOURCE / folder).rglob(pattern)]
        asking = re.compile(r"^\s*#\s*(if|elif)(.*\\\n)*.*\b_*(WIN32|WIN64|MINGW|CYGWIN|MSC_VER|APPLE|MACH_|"
                            r"linux|unix|GLIBC|EMSCRIPTEN|\w*BSD_)", re.MULTILINE)
        self.assertGreater(len(files), 100)
        self.assertEqual([file for file in files if asking.search(file.read_text())], [])
        extending = {file.parent for file in files if file.is_relative_to(SOURCE / "src") and
                     re.search(r"#define _\w+_SOURCE", file.read_text())}
        self.assertEqual(extending, {SOURCE / "src/base/platform"})

    def test_the_programs_need_no_more_than_posix(self):
        self.assert_none(lambda file, path: not is_within(file, "base/platform") and (
            is_within(path, "base/platform") or re.match(OF_ONE_SYSTEM, path) and path[:-2] not in POSIX_HEADERS))

    def test_the_library_needs_no_more_than_c_and_threads(self):
        allowed = C_HEADERS | {"ballpit", "pthread", "omp", "xxhash", "CL/cl"}
        self.assert_none(lambda file, path: re.match("base/(?!platform/)|engine/(?!cpu/simd/)", file) and
                         not folder_of(path) and path[:-2] not in allowed)

    def test_intrinsics_stay_in_one_folder(self):
        self.assert_none(lambda file, path:
                         not is_within(file, "engine/cpu/simd") and re.search(r"(intrin|arm_neon|simd128)\.h", path))


if __name__ == "__main__":
    unittest.main()
