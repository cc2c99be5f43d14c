"""Includes flow one way between the folders."""

import re
import unittest

from support.program import SOURCE

USES = {
    "src/engine": [],
    "src/crew": ["engine"],
    "src/scene": ["engine", "crew"],
    "src/formats": ["engine", "crew", "scene"],
    "src/analysis": ["engine", "crew", "scene"],
    "src/render": ["engine"],
    "src/viewer": ["engine", "crew", "scene", "analysis", "render"],
    "src/mpi": ["engine", "crew", "formats"],
    "bench": ["engine", "crew", "scene", "analysis", "render"],
    "src/cli": ["engine", "crew", "scene", "formats", "analysis", "render", "viewer", "mpi", "bench"],
}
LAYERS = {folder.split("/")[-1] for folder in USES}


def includes():
    """Yields (layer, layers that it may use, file, included path)."""
    for folder, uses in USES.items():
        for file in (SOURCE / folder).rglob("*.[ch]"):
            for path in re.findall(r'^#\s*include [<"]([^>"]+)', file.read_text(), re.MULTILINE):
                yield folder.split("/")[-1], uses, file.relative_to(SOURCE).as_posix(), path


class Layers(unittest.TestCase):
    def assert_none(self, is_wrong):
        found = list(includes())
        self.assertGreater(len(found), 100)
        self.assertEqual([f"{row[2]}: {row[3]}" for row in found if is_wrong(*row)], [])

    def test_a_layer_includes_only_those_below_it(self):
        self.assert_none(lambda layer, uses, file, path: path.split("/")[0] in LAYERS - {layer, *uses})

    def test_other_layers_see_only_what_inspect_h_gathers(self):
        gathered = {path for _, _, file, path in includes() if file == "src/engine/inspect.h"} | {"engine/inspect.h"}
        self.assert_none(lambda layer, uses, file, path:
                         layer != "engine" and path.startswith("engine/") and path not in gathered)

    def test_only_drawing_sees_opengl(self):
        self.assert_none(lambda layer, uses, file, path:
                         layer not in ("render", "viewer") and re.match(r"(glad|GL|EGL|GLFW)/", path))

    def test_intrinsics_stay_in_one_folder(self):
        self.assert_none(lambda layer, uses, file, path:
                         not file.startswith("src/engine/simd/") and re.search(r"intrin\.h|arm_neon\.h", path))


if __name__ == "__main__":
    unittest.main()
