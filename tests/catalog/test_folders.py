"""Users' own code: folders in PQClean's and pqm4's layouts, kernels, and `new`."""

import hashlib
import re
import shutil

import pytest

from pqpico import catalog
from pqpico.calls.plan import Planner
from pqpico.errors import InputError
from pqpico.protocol.messages import Request
from pqpico.runs.record import Campaign
from pqpico.sources import pins
from tests.catalog.own_schemes import DOUBLING, KERNEL, answers_rightly, built, kernel
from tests.support import TESTS, image_of, pqpico, pqpico_json, record_of, rows_of, timed_request

pytestmark = pytest.mark.xdist_group("build")


def copy_of_pqclean(root, scheme, name, edit=lambda text: text):
    original = next(pins.PQCLEAN.locate().path.glob(f"crypto_*/{scheme}/clean"))
    folder = root / original.parent.parent.name / scheme / name
    folder.mkdir(parents=True)
    for file in original.glob("*.[ch]"):
        (folder / file.name).write_text(edit(file.read_text()))
    return folder


def toy_signature(root, *, attached=False, context=False, length="size_t", prefix="", more=""):
    folder = root / "crypto_sign/Toy-1/ref"
    folder.mkdir(parents=True)
    (folder / "sign.c").symlink_to(TESTS / "folders/toy_signature.c")
    rest = f"const uint8_t *, {length}, {'const uint8_t *, size_t, ' if context else ''}const uint8_t *"
    first = f"uint8_t *, {length} *" if attached else f"const uint8_t *, {length}"
    sign, verify = ("", "_open") if attached else ("_signature", "_verify")
    (folder / "api.h").write_text(f"""
        #include <stddef.h>
        #include <stdint.h>
        #define NAME(name) {prefix and f"{prefix}##"}name
        #define LENGTH {length}
        #define {prefix}CRYPTO_PUBLICKEYBYTES (2 * 8)
        #define {prefix}CRYPTO_SECRETKEYBYTES {prefix}CRYPTO_PUBLICKEYBYTES
        #define {prefix}CRYPTO_BYTES sizeof(uint64_t[3])
        {"#define ATTACHED" if attached else ""}
        {"#define WITH_CONTEXT" if context else ""}
        {more}
        int {prefix}crypto_sign_keypair(uint8_t *, uint8_t *);
        int {prefix}crypto_sign{sign}(uint8_t *, {length} *, {rest});
        int {prefix}crypto_sign{verify}({first}, {rest});
    """)
    return folder


class TestLayouts:
    def test_pqcleans_own_folder_is_our_clean_to_the_cycle(self, tmp_path, simulator):
        copy_of_pqclean(tmp_path / "my [own] {code,s}", "ml-kem-512", "clean")
        cycles = []
        for scheme, image in (built(tmp_path / "my [own] {code,s}", "ml-kem-512:clean"), image_of("ml-kem-512:clean")):
            case, request = timed_request(scheme, image, "decaps")
            simulator.load(image)
            call = simulator.call(request)
            assert call.outputs == case.expected
            cycles.append(call.cycles)
        assert cycles[0] == cycles[1]

    def test_pqm4s_links_and_unreleased_contexts_take_no_heap(self, tmp_path, simulator):
        def as_pqm4(text):
            return re.sub(r"(?m)^ +\w+_release\(.*\);$", "", text.replace("PQCLEAN_MLKEM512_CLEAN_", ""))

        shared = copy_of_pqclean(tmp_path / "elsewhere", "ml-kem-512", "ref", as_pqm4)
        folder = tmp_path / "pqm4/crypto_kem/ml-kem-512/ref"
        folder.mkdir(parents=True)
        for file in shared.iterdir():
            (folder / file.name).symlink_to(file)
        scheme, image = built(folder, "ml-kem-512:ref")
        case, request = timed_request(scheme, image, "decaps")
        simulator.load(image)
        call = simulator.call(request)
        assert (call.outputs, call.heap_bytes) == (case.expected, 0)

        (shared / "ntt.c").unlink()
        with pytest.raises(InputError, match=r"ntt\.c is a link to .* which is missing"):
            built(folder, "ml-kem-512:ref")

    @pytest.mark.parametrize(
        "form",
        [
            {"prefix": "TOY_REF_"},
            {"context": True},
            {"attached": True, "length": "unsigned long long"},
            {"attached": True, "context": True, "more": "#define MESSAGE_FIRST"},
        ],
    )
    def test_each_form_of_signing(self, tmp_path, simulator, form):
        toy_signature(tmp_path, **form)
        scheme, image = built(tmp_path, "toy-1:ref")
        simulator.load(image)

        def call(name, **inputs):
            return simulator.call(Request.placed(scheme.operations[name], inputs, False, 10**6))

        assert scheme.operations["sign"].input("ctx").max_bytes == (255 if "context" in form else 0)
        key, ctx, msg = bytes(range(16)), b"here" if "context" in form else b"", b"a message"
        sig = call("sign", sk=key, msg=msg, ctx=ctx, coins=bytes(32)).outputs["sig"]
        assert sig == hashlib.shake_256(key + ctx + msg).digest(24)
        assert call("verify", pk=key, msg=msg, ctx=ctx, sig=sig).status == 0
        assert call("verify", pk=key, msg=msg.upper(), ctx=ctx, sig=sig).status != 0

    def test_a_known_scheme_without_a_context_gives_none_to_its_rivals(self, tmp_path):
        copy_of_pqclean(tmp_path, "ml-dsa-44", "old", lambda text: re.sub(r"int \w+_ctx\([^)]*\);", "", text))
        chosen = catalog.select(catalog.load([tmp_path]), ["ml-dsa-44:old", "ml-dsa-44:clean"])
        assert [item.scheme.operations["sign"].input("ctx").max_bytes for item in chosen] == [255, 0]
        (shared,) = catalog.shared_schemes(chosen).values()
        assert (shared.oracle, shared.operations["verify"].input("ctx").max_bytes) == ("ml-dsa", 0)

        asked = ("sim", *map(str, chosen), "--scheme-dir", tmp_path, "--operation", "verify", "--runs", 1)
        pqpico(*asked, "--shard", "1/2", "--out", tmp_path / "shard")
        (image,), stored = record_of(tmp_path / "shard")["images"], tmp_path / "shard/inputs/ml-dsa-44.jsonl"
        assert (image["impl"], set(re.findall(r'"ctx":"(\w*)"', stored.read_text()))) == ("clean", {""})

    def test_a_known_name_with_other_sizes_is_refused(self, tmp_path):
        toy_signature(tmp_path).parent.rename(tmp_path / "crypto_sign/mldsa44")
        with pytest.raises(InputError, match="has 16 bytes for pk, and ml-dsa-44 has 1,312"):
            built(tmp_path, "ml-dsa-44:ref")

    def test_a_broken_header_bars_only_its_own_folder(self, tmp_path):
        shutil.copytree(toy_signature(tmp_path), tmp_path / "crypto_sign/other/ref")
        (tmp_path / "crypto_sign/other/ref/api.h").write_text("#error not yet\n")
        built(tmp_path, "toy-1")
        assert "error: #error not yet" in pqpico("build", "other", "--scheme-dir", tmp_path, expect=2).stderr

    def test_a_header_outside_the_folder_is_an_input_too(self, tmp_path):
        toy_signature(tmp_path, attached=True, more='#include "../../../order.h"')
        hashes = set()
        for text in ("", "#define MESSAGE_FIRST\n"):
            (tmp_path / "order.h").write_text(text)
            hashes.add(built(tmp_path, "toy-1")[1].record.sha256)
        assert len(hashes) == 2


class TestCortexM4:
    @pytest.mark.parametrize(
        ("body", "named"),
        [
            ("smlad r0, r1, r2, r3; bx lr", "`smlad r0, r1, r2, r3` in twice"),
            ("cbz r0, 1f; nop; 1: bx lr", "`cbz r0"),
            ("it eq; moveq r0, r1; bx lr", "`it eq` in twice"),
            ("bx lr; .word 0; .thumb_func; helper: ldr r8, [r0]; bx lr", "`ldr.w r8, [r0]` in helper"),
        ],
    )
    def test_its_instructions_are_named_even_if_they_assemble(self, tmp_path, body, named):
        kernel(tmp_path, body, ".cpu cortex-m4")
        with pytest.raises(InputError, match=r"twice\.S has Cortex-M4 instructions") as refusal:
            built(tmp_path, "double")
        assert named in str(refusal.value)

    def test_they_are_the_reason_given_when_they_do_not_assemble(self, tmp_path):
        kernel(tmp_path, "smlad r0, r1, r2, r3")
        with pytest.raises(InputError, match=r"(?s)has Cortex-M4 instructions.*does not support `smlad"):
            built(tmp_path, "double")
        kernel(tmp_path, "smlda r0")
        with pytest.raises(InputError, match="bad instruction") as refusal:
            built(tmp_path, "double")
        assert "Cortex-M4" not in str(refusal.value)

    def test_data_and_padding_are_not_taken_for_them(self, tmp_path, simulator):
        smlad = 0x3002FB21
        kernel(tmp_path, f"dmb; mrs r2, primask; {DOUBLING}; .balign 32; .word {smlad}", ".cpu cortex-m4")
        assert answers_rightly(simulator, *built(tmp_path, "double", sram_functions=("twice",)), "double")


class TestKernels:
    def test_a_wrong_kernel_differs_from_its_reference(self, tmp_path, simulator):
        kernel(tmp_path, DOUBLING.replace("str", "adds r1, #1; str"))
        assert not answers_rightly(simulator, *built(tmp_path, "double"), "double")

    def test_inputs_keep_to_their_range_and_reach_its_ends(self, tmp_path):
        kernel(tmp_path)
        scheme = catalog.select_one(catalog.load([tmp_path]), "double").scheme
        cases = Planner(scheme, Campaign(runs=30), seed=0).timed(scheme.operations["double"])
        terms = [int.from_bytes(case.inputs["term"], "little", signed=True) for case in cases]
        assert (min(terms), max(terms)) == (-100, 100)
        assert len(set(terms)) > 10

    @pytest.mark.parametrize(
        ("changes", "said"),
        [
            ({"reference": "void twice(int *sum) { sum[1] = 0; }"}, "wrote past the 4 bytes of sum"),
            ({"reference": "void _exit(int); void twice(void) { _exit(1); }"}, "crashed"),
            ({"reference": "void other(void) {}"}, "has no function twice"),
            ({"reference": "void twice(void) { oops }"}, r"reference\.c:1:\d+: error"),
            ({"declaration": KERNEL.replace("-100", "101")}, r"kernels\.toml: .*range must be"),
            ({"declaration": KERNEL.replace('"out"', '"in"')}, "needs a buffer that is `out`"),
        ],
    )
    def test_a_mistake_is_named(self, tmp_path, changes, said):
        kernel(tmp_path, **changes)
        with pytest.raises(InputError, match=said):
            timed_request(*built(tmp_path, "double"), "double")


def test_new_writes_a_folder_that_passes_and_never_overwrites_it(tmp_path):
    written = pqpico_json("new", tmp_path, "--scheme", "ML_KEM_512")
    assert written["selectors"] == ["ml-kem-512:mine", "mlkem512_ntt:mine"]
    assert "is there already" in pqpico("new", tmp_path, "--scheme", "ml-kem-512", expect=2).stderr

    toy_signature(tmp_path)
    asked = (*written["selectors"], "toy-1", "--scheme-dir", tmp_path, "--runs", 1)
    pqpico("sim", *asked, "--jobs", 2, "--out", tmp_path / "run")
    assert {row["operation"] for row in rows_of(tmp_path / "run")} >= {"decaps", "sign", "verify", "mlkem512_ntt"}
    assert pqpico_json("ct", "ml-kem-512:mine", "--scheme-dir", tmp_path, "--operation", "keygen", "--secrets", 0)[
        "passed"
    ]
    assert any("toy-1 had no known answers" in warning for warning in record_of(tmp_path / "run")["warnings"])
