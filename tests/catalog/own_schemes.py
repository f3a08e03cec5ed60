"""Writes and builds small scheme folders, as a user would."""

from pqpico import catalog
from pqpico.build.builder import build
from pqpico.images.settings import BuildSettings
from tests.support import timed_request

REFERENCE = "void twice(int *sum, const int *term) { *sum = 2 * *term % 17; }\n"
KERNEL = """
[kernels.double]
function = "twice"
files = ["twice.S"]
reference = "twice"
reference_files = ["reference.c"]
buffers = [
    { name = "sum", use = "out", type = "int32", count = 1, modulus = 17 },
    { name = "term", use = "in", type = "int32", count = 1, range = [-100, 100] },
]
"""


DOUBLING = "ldr r1, [r1]; adds r1, r1; str r1, [r0]; bx lr"


def kernel(root, body=DOUBLING, prelude="", reference=REFERENCE, declaration=KERNEL):
    folder = root / "mine"
    folder.mkdir(exist_ok=True)
    (folder / "kernels.toml").write_text(declaration)
    (folder / "reference.c").write_text(reference)
    (folder / "twice.S").write_text(f".syntax unified\n{prelude}\n.global twice\n.thumb_func\ntwice: {body}\n")
    return folder


def built(root, selector, **settings):
    implementation = catalog.select_one(catalog.load([root]), selector)
    return implementation.scheme, build([implementation], BuildSettings(**settings))[0]


def answers_rightly(simulator, scheme, image, operation):
    case, request = timed_request(scheme, image, operation)
    simulator.load(image)
    return simulator.call(request).outputs == case.expected
