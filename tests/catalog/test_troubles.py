"""Candidates' code, unchanged: each kind of trouble gives a checked figure, a true misfit, or a named fault."""

import csv
import hashlib
import re
import shutil

import pytest
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes

import pqpico as api
from pqpico import catalog, diagnosis
from pqpico.analysis.reading.pqm4 import Benchmarks, Published
from pqpico.errors import CheckError, InputError
from pqpico.oracles import responses as response_files
from pqpico.protocol.messages import Request
from pqpico.sources import pins
from tests.catalog.own_schemes import answers_rightly, built
from tests.catalog.troubles import TROUBLES, responses, troubled
from tests.support import TESTS, pqpico, pqpico_json, record_of, rows_of

pytestmark = pytest.mark.xdist_group("troubles")

OPERATIONS = ("keygen", "sign", "verify")
BENCHMARKS = """\
Speed Evaluation,,,,,,,,,,
Signature Schemes,,,,,,,,,,
Scheme,Implementation,Key Generation [cycles] (mean),Sign [cycles] (min),Sign [cycles] (mean),Verify [cycles] (mean)
Masked (10 executions),ref,1000,999,2000,3000
Masked (10 executions),m4f,1,1,1,1
Memory Evaluation,,,,,
Scheme,Implementation,Key Generation [bytes],Sign [bytes],Verify [bytes],
Masked,ref,100,200,300,
Hashing Evaluation,,,,,
Scheme,Implementation,Key Generation [%],Sign [%],Verify [%],
Masked,ref,0.0,80.5,90.5,
Size Evaluation,,,,,
Scheme,Implementation,.text [bytes],.data [bytes],.bss [bytes],Total [bytes]
Masked,ref,4000,1,2,4003
"""


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    root = tmp_path_factory.mktemp("checkout")
    for name in TROUBLES:
        troubled(root, name)
    return root


@pytest.fixture(scope="module")
def run(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("run")
    names = {name.partition("/")[0] for name in TROUBLES}
    pqpico("sim", *names, "--scheme-dir", checkout, "--keep-going", "--runs", 1, "--jobs", 1, "--out", folder, expect=1)
    return folder


def row(run, name, operation):
    (found,) = (
        item for item in rows_of(run) if f"{item['scheme']}:{item['impl']} {item['operation']}" == f"{name} {operation}"
    )
    return found


def statuses(run, name):
    return [row(run, name, operation)["status"] for operation in OPERATIONS]


def image_and_checks(run, name):
    record = record_of(run)
    image = next(item for item in record["images"] if f"{item['scheme']}:{item['impl']}" == name)
    return image, record["checks"][image["name"]]


class TestOneRun:
    @pytest.mark.parametrize("name", ["masked:ref", "deep:ref", "nested:ref", "answered:ref"])
    def test_sound_code_passes_every_check(self, run, name):
        _, checks = image_and_checks(run, name)
        assert (statuses(run, name), checks["failures"]) == (["0"] * 3, {})
        assert checks["oracle"] == f"a host build of {name}"

    def test_a_scheme_with_no_heap_has_it_as_stack(self, run):
        assert int(row(run, "deep:ref", "verify")["stack_bytes"]) > 236_000

    def test_what_is_too_big_hides_nothing_else(self, run):
        assert statuses(run, "verifier:ref") == ["does_not_fit", "does_not_fit", "0"]
        keygen, sign = sorted(record_of(run)["does_not_fit"], key=lambda misfit: misfit["operation"])
        assert (keygen["basis"], keygen["stack_bytes"] >= 400_000) == ("overflow", True)
        assert (sign["basis"], 300_000 < sign["needed_bytes"] < 320_000) == ("linker", True)

    def test_every_unaligned_place_is_listed_once(self, run):
        assert statuses(run, "unaligned:ref") == ["0", "hard_fault", "0"]
        source = (TESTS / "folders/troubled_signature.c").read_text().splitlines()
        lines = [number for number, line in enumerate(source, 1) if "_t *)odd_place" in line]
        message = image_and_checks(run, "unaligned:ref")[1]["failures"]["Every Timed Call Gives The Right Answer"]
        assert re.findall(r"^  (.*)", message, re.MULTILINE) == [
            f"read_oddly, sign.c:{lines[0]}: a read of 4 bytes",
            f"read_oddly, sign.c:{lines[1]}: a read of 2 bytes",
            f"write_oddly, sign.c:{lines[2]}: a write of 4 bytes",
        ]

    def test_what_cannot_be_run_is_recorded_with_its_cause(self, run):
        not_run = record_of(run)["not_run"]
        assert sorted(not_run) == ["crashing:ref", "openssl:ref"]
        assert "includes openssl/evp.h, which is missing. OpenSSL is not on the chip" in not_run["openssl:ref"]
        assert "keygen raised a HardFault in crypto_sign_keypair" in not_run["crashing:ref"]
        assert "openssl:ref, crashing:ref" in (run / "report.html").read_text()

    def test_known_answers_catch_a_reference_that_agrees_with_itself(self, run):
        assert image_and_checks(run, "answered:ref")[1]["cases"]["published"] == 2 * len(OPERATIONS)
        (message,) = image_and_checks(run, "misanswered:ref")[1]["failures"].values()
        assert "sign, PQCsignKAT_16.rsp, count 0: sig is wrong from byte" in message
        assert not any(warning.startswith("answered had no known") for warning in record_of(run)["warnings"])

    def test_the_host_build_catches_an_implementation_that_agrees_with_itself(self, run):
        assert statuses(run, "nested:fast") == ["0", "wrong_answer", "wrong_answer"]

    def test_what_was_supplied_is_shown_with_its_share(self, run):
        record, (image, _) = record_of(run), image_and_checks(run, "masked:ref")
        percents = record["substitute_percents"][image["name"]]
        assert (percents["keygen"], 90 < percents["sign"]["SHA-3"] < 100) == ({"SHA-3": 0}, True)
        said = next(warning for warning in record["warnings"] if warning.startswith("masked:ref ran with"))
        assert f"m0plus's permutation: 0.0% of keygen, {percents['sign']['SHA-3']:.1f}% of sign" in said
        assert image_and_checks(run, "nested:ref")[0]["substitutes"] == {}  # it has its own, in a subfolder


def test_profile_and_watch_reach_the_one_operation_that_fits_and_have_sims_cycles(run, checkout):
    cycles = int(row(run, "verifier:ref", "verify")["cycles"])
    assert api.profile("verifier", "verify", scheme_dir=checkout).profile.cycles == cycles
    (tried,) = api.watch("verifier", operation="verify", scheme_dir=checkout, tries=1)
    assert (tried.error, [item.cycles for item in tried.operations]) == (None, [cycles])


def test_profile_and_watch_judge_by_the_reference_what_would_pass_a_round_trip(tmp_path):
    troubled(tmp_path, "tuned/ref", "")
    header = troubled(tmp_path, "tuned/fast", "#define DOMAIN 1") / "api.h"
    with pytest.raises(CheckError, match="sig"):
        api.profile("tuned:fast", "sign", scheme_dir=tmp_path)
    tries = api.watch("tuned:fast", scheme_dir=tmp_path, tries=3)
    assert "sig" in next(tries).error
    shutil.copy(header, tmp_path / "crypto_sign/tuned/ref")
    assert next(tries).passed
    header.write_text(header.read_text().replace("DOMAIN 1", "DOMAIN 2"))
    assert [item.passed for item in tries] == [False]


def test_a_message_within_the_signature_is_named_and_then_measured(tmp_path):
    folder = troubled(tmp_path, "framed/ref", "#define MESSAGE_AT 4")
    # The header of the hash comes through a file that is no header.
    (folder / "sign.c").rename(folder / "sign.inc")
    (folder / "all.c").write_text('#include "sign.inc"\n')
    assert 'defines = ["PQ_MESSAGE_AT=N"]' in api.survey(scheme_dir=tmp_path, out=tmp_path / "survey").problem
    (folder / "manifest.toml").write_text('defines = ["PQ_MESSAGE_AT=4"]')
    (surveyed,) = api.survey(scheme_dir=tmp_path, out=tmp_path / "survey").implementations
    assert ([finding.status for finding in surveyed.findings], surveyed.warnings) == (["0"] * 3, ())


def test_a_submission_in_nists_own_style_runs_unchanged(tmp_path):
    (folder := tmp_path / "crypto_kem/submitted/ref").mkdir(parents=True)
    sizes = "".join(f"#define CRYPTO_{name}BYTES 16\n" for name in ("PUBLICKEY", "SECRETKEY", "CIPHERTEXT", ""))
    files = {
        "api.h": sizes,
        "rng.h": "int randombytes(unsigned char *x, unsigned long long xlen);\n",
        "rng.c": "#include <openssl/evp.h>\nvoid randombytes_init(void) {}\n",
        "mask.c": "static void mask(u8 *c, const u8 *a, const u8 *b) { for (int i = 16; i--;) c[i] = a[i] ^ b[i]; }\n",
        "all.c": '#include "rng.h"\ntypedef unsigned char u8;\n#include "kem.c"\n',
        "kem.c": """
            #include <math.h>
            #include "mask.c"
            int crypto_kem_keypair(u8 *pk, u8 *sk) {
                randombytes(sk, 16);
                for (int i = 0; i < 16; i++) pk[i] = lround(sk[i] + 0.25);
                return 0;
            }
            int crypto_kem_enc(u8 *ct, u8 *ss, const u8 *pk) { randombytes(ss, 16); mask(ct, ss, pk); return 0; }
            int crypto_kem_dec(u8 *ss, const u8 *ct, const u8 *sk) { mask(ss, ct, sk); return 0; }
        """,
    }
    for name, text in files.items():
        (folder / name).write_text(text)
    (surveyed,) = api.survey(scheme_dir=tmp_path, out=tmp_path / "survey").implementations
    assert [(finding.status, finding.message) for finding in surveyed.findings] == [("0", "")] * 3
    assert surveyed.checked_by == "a host build of submitted:ref"


def test_sets_that_share_headers_by_links_keep_their_own_sizes(tmp_path):
    """As CROSS's do. The link's target has the shorter path, which is when GCC would prefer it."""
    shared, linked = (troubled(tmp_path, f"{name}/ref", "") for name in ("a", "a-longer-name"))
    (shared / "sizes.h").write_text('#include "params.h"\n')
    (linked / "sizes.h").symlink_to(shared / "sizes.h")
    for folder, size in ((shared, 24), (linked, 40)):
        (folder / "params.h").write_text(f"#define CRYPTO_BYTES {size}\n")
        text = (folder / "api.h").read_text()
        (folder / "api.h").write_text(text.replace("#define CRYPTO_BYTES 24", '#include "sizes.h"'))
    scheme = catalog.select_one(catalog.load([tmp_path]), "a-longer-name").scheme
    assert scheme.operations["sign"].outputs[0].max_bytes == 40


def test_a_wild_pointer_is_not_blamed_on_alignment(tmp_path):
    troubled(tmp_path, "wild/ref", "#define IN_KEYGEN odd_place = (uint8_t *)0xa2430323; write_oddly()")
    with pytest.raises(CheckError, match="no memory at that address"):
        api.call("wild", "keygen", scheme_dir=tmp_path)


def test_without_keep_going_a_build_failure_stops_the_run(checkout, tmp_path):
    with pytest.raises(InputError, match=r"includes openssl/evp\.h"):
        api.simulate(["masked", "openssl"], scheme_dir=checkout, out=tmp_path / "run")


def test_a_survey_is_one_table_and_carries_on_where_it_stopped(checkout, tmp_path):
    (tmp_path / "m4.csv").write_text(BENCHMARKS)
    asked = ("--scheme-dir", checkout, "--m4", tmp_path / "m4.csv", "--out", tmp_path / "survey")
    first = pqpico_json("survey", "masked", *asked)
    result = pqpico("survey", "masked", "verifier", "openssl", "unaligned", *asked, expect=1)
    assert ("Measuring masked" in result.stderr, "Measuring verifier" in result.stderr) == (False, True)
    assert "write_oddly, sign.c" in result.stderr

    rows = csv.DictReader((tmp_path / "survey/survey.csv").read_text().splitlines())
    table = {(cells["implementation"], cells["operation"]): cells for cells in rows}
    assert [
        [table[f"{name}:ref", item]["result"] for item in OPERATIONS] for name in ("verifier", "openssl", "unaligned")
    ] == [
        ["does_not_fit", "does_not_fit", "ok, alone"],
        ["does_not_build"] * 3,
        ["ok", "hard_fault", "ok"],
    ]
    sign = table["masked:ref", "sign"]
    assert [sign[f"M4 {name}"] for name in ("cycles", "stack", "code", "hashing %")] == ["2000", "200", "4000", "80.5"]
    assert int(sign["cycles"]) == first["implementations"][0]["findings"][1]["cycles"]
    assert float(sign["times M4"]) == int(sign["cycles"]) / 2000
    assert 80 < float(sign["hashing %"]) < 100


def test_a_masked_implementation_of_a_known_scheme_may_draw_in_every_operation(tmp_path, simulator):
    folder = tmp_path / "crypto_kem/ml-kem-512/masked"
    shutil.copytree(pins.PQCLEAN.locate().path / "crypto_kem/ml-kem-512/clean", folder)
    text = (folder / "kem.c").read_text()
    (folder / "kem.c").write_text(text.replace("return 0;", "uint8_t masks[999]; return randombytes(masks, 999);"))
    scheme, image = built(tmp_path, "ml-kem-512:masked")
    assert all(answers_rightly(simulator, scheme, image, operation) for operation in scheme.operations)


@pytest.fixture
def primitives(tmp_path):
    folder = tmp_path / "crypto_sign/primitives/ref"
    folder.mkdir(parents=True)
    shutil.copy(TESTS / "folders/primitives.c", folder)
    (folder / "api.h").write_text("""
        #include <stddef.h>
        #include <stdint.h>
        #define CRYPTO_PUBLICKEYBYTES 1
        #define CRYPTO_SECRETKEYBYTES 33
        #define CRYPTO_BYTES 4500
        int crypto_sign_keypair(uint8_t *, uint8_t *);
        int crypto_sign_signature(uint8_t *, size_t *, const uint8_t *, size_t, const uint8_t *);
        int crypto_sign_verify(const uint8_t *, size_t, const uint8_t *, size_t, const uint8_t *);
    """)
    return tmp_path


def test_of_the_supplied_primitives_only_the_aes_for_public_inputs_depends_on_a_secret(primitives):
    (check,) = api.check_constant_time("primitives", scheme_dir=primitives, operation="sign", secrets=0, runs=1).checks
    assert check.findings
    assert all("_publicinputs" in str(finding.call_chain) for finding in check.findings)


def test_the_supplied_aes_and_sha2_are_right_and_take_no_heap(primitives, simulator):
    scheme, image = built(primitives, "primitives")
    assert list(image.record.substitutes) == ["SHA-2", "AES", "AES for public inputs"]
    simulator.load(image)
    for length in (256, 257, 272, 312, 313, 368, 369):  # around the ends of a block, and of SHA-2's padding
        sk, msg = hashlib.shake_128(b"key %d" % length).digest(33), hashlib.shake_128(b"%d" % length).digest(length)
        expected = b"\0"
        for key in [sk[1 : 1 + size] for size in (16, 24, 32)] * 2:
            expected += Cipher(algorithms.AES(key), modes.ECB()).encryptor().update(msg[1:241])
            expected += Cipher(algorithms.AES(key), modes.CTR(msg[1:13] + bytes(4))).encryptor().update(bytes(length))
        for name in ("sha224", "sha256", "sha384", "sha512"):
            expected += hashlib.new(name, msg[1:]).digest() + hashlib.new(name, msg).digest()
        inputs = {"sk": sk, "msg": msg, "ctx": b"", "coins": bytes(32)}
        call = simulator.call(Request.placed(scheme.operations["sign"], inputs, False, 10**6))
        assert (call.outputs["sig"], call.heap_bytes) == (expected, 0)


@pytest.fixture(scope="module")
def toy(checkout):
    return catalog.select_one(catalog.load([checkout / "crypto_sign/answered"]), "answered").scheme


class TestResponseFiles:
    @pytest.mark.parametrize(
        "saved",
        [
            lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
            lambda text: text.encode("utf-16"),
            lambda text: text.lower().replace(" = ", "=").replace("\n\n", "\n").rstrip().encode(),
        ],
    )
    def test_any_way_of_saving_reads_the_same(self, tmp_path, toy, saved):
        (path := tmp_path / "a.rsp").write_text(responses())
        clean = response_files.read([path], toy)
        path.write_bytes(saved(responses()))
        assert (response_files.read([path], toy), len(clean)) == (clean, 2)

    @pytest.mark.parametrize(
        ("damage", "said"),
        [
            (lambda text: "", "has no known answers"),
            (lambda text: text[:-12], "line 12: smlen is 90, and sm has 85 bytes"),
            (lambda text: re.sub(r"(?m)^(pk|sk|sm|smlen) =.*", r"\1 =", text), "pk is missing.*a request"),
            (lambda text: text.replace("pk = ", "pk = 00"), "pk has 17 bytes, and answered has 16"),
            (lambda text: text.replace("sk = ", "sk = x0"), "sk is not an even number of hex digits"),
            (lambda text: text.replace("smlen", "ct"), "line 9: expected one of"),
            (lambda text: text.replace("count = 1\n", ""), "`count =` must come before this seed"),
        ],
    )
    def test_damage_is_named(self, tmp_path, toy, damage, said):
        (path := tmp_path / "a.rsp").write_text(damage(responses()))
        with pytest.raises(InputError, match=said):
            response_files.read([path], toy)


@pytest.mark.quick
class TestPqm4sFigures:
    def test_a_spreadsheets_copy_reads_the_same(self, tmp_path):
        (path := tmp_path / "m4.csv").write_bytes(BENCHMARKS.replace(",", ";").replace(".5", ",5").encode("utf-16"))
        assert Benchmarks(path).of("masked", "ref", "verify") == Published(3000, 300, 90.5, 4000)
        assert Benchmarks(path).of("masked", "opt", "verify") == Published()

    @pytest.mark.parametrize(
        ("text", "said"),
        [("a,b\n1,2\n", "has no table of cycles"), (BENCHMARKS.replace("2000", "n/a"), "line 4.*not a number")],
    )
    def test_another_file_is_refused(self, tmp_path, text, said):
        (path := tmp_path / "m4.csv").write_text(text)
        with pytest.raises(InputError, match=said):
            Benchmarks(path)


@pytest.mark.quick
@pytest.mark.parametrize(
    ("output", "said"),
    [
        (
            "/a b/x.c:3:10: fatal error: immintrin.h: No such file or directory",
            "x.c:3 includes immintrin.h.*another proc",
        ),
        ("x.c:3:10: fatal error: 'params.h' file not found", "x.c:3 includes params.h.*`includes`"),
        (
            "ld: x.c:9: undefined reference to `gf_mul'\ncollect2: error: ld returned 1",
            "Nothing defines gf_mul.*`files`",
        ),
        ("ld: b.o:(.bss+0x0): multiple definition of `table'; a.o: first defined here", "Two files define table"),
        (
            "x.c:1:1: warning: odd\nx.c:2:9: error: expected expression before '__int128'",
            "x.c:2: .*no 128-bit integers",
        ),
        ("x.c:2:9: error: 'MODE' undeclared here\nx.c:5:1: error: later", "x.c:2: 'MODE' undeclared here.*`defines`"),
    ],
)
def test_a_build_failure_has_its_first_cause_and_a_remedy(output, said):
    assert re.match(said, diagnosis.first_cause(output))
