"""The library's LMS and HSS, against published signatures and those of Russ Housley's pyhsslms."""

import hashlib
import itertools
import random
import re
import shlex
import subprocess
import sys

import pytest
from pyhsslms import pyhsslms

from pqpico import catalog, resources
from pqpico.oracles import oracle_for
from tests.firmware.m0plus import vectors
from tests.firmware.m0plus.library import sized, slow_in_renode

pytestmark = pytest.mark.xdist_group("m0plus library")

OK, INVALID_SIGNATURE, UNSUPPORTED_KEY, NOT_STARTED = range(4)
HEIGHTS, WIDTHS = (5, 10, 15, 20, 25), (1, 2, 4, 8)


def signed(message, height, width, leaf=0):
    """An LMS key and signature. A whole tree would take hours, so the nodes beside the leaf's path are random."""
    chance = random.Random(f"{height} {width} {leaf}")
    name, path = chance.randbytes(16), [chance.randbytes(32) for _ in range(height)]
    tree, one_time = getattr(pyhsslms, f"lms_sha256_m32_h{height}"), getattr(pyhsslms, f"lmots_sha256_n32_w{width}")
    key = pyhsslms.LmotsPrivateKey(name, leaf.to_bytes(4), chance.randbytes(32), one_time)
    number = 2**height + leaf
    node = hashlib.sha256(name + number.to_bytes(4) + pyhsslms.D_LEAF + key.publicKey().K).digest()
    for sibling in path:
        children, number = sibling + node if number % 2 else node + sibling, number // 2
        node = hashlib.sha256(name + number.to_bytes(4) + pyhsslms.D_INTR + children).digest()
    return tree + one_time + name + node, b"".join([leaf.to_bytes(4), key.sign(message), tree, *path])


def signed_in_levels(message, *sets):
    pk, sig = signed(message, *sets[-1])
    for parameters in reversed(sets[:-1]):
        above, sig_of_pk = signed(pk, *parameters)
        pk, sig = above, sig_of_pk + pk + sig
    pk, sig = len(sets).to_bytes(4) + pk, (len(sets) - 1).to_bytes(4) + sig
    assert pyhsslms.HssPublicKey.deserialize(pk).verify(message, sig)
    return pk, sig


def verdict(verify, pk, message, sig, *more):
    return verify(*sized(sig), *sized(message), *sized(pk), *more)


def changed(data, at, new):
    return data[:at] + new + data[at + len(new) :]


def test_rfc_8554s_signatures_verify(library):
    cases = list(vectors.rfc_8554())
    assert len(cases) == 2
    for pk, message, sig in cases:
        assert verdict(library.hss_verify, pk, message, sig) == OK
        assert verdict(library.hss_verify_in_pieces, pk, message, sig, 7) == OK
        assert verdict(library.hss_verify_in_pieces, pk, message[:-1], sig, 64) == INVALID_SIGNATURE


@slow_in_renode
def test_other_implementations_signatures_get_their_verdicts(library):
    cases = list(vectors.liboqs_hss())
    assert len(cases) >= 16
    for case in cases:
        assert verdict(library.hss_verify, *case) == OK
    for vector in oracle_for(catalog.select_one(catalog.load(), "lms-sha256-h10-w8").scheme).published():
        status = verdict(library.lms_verify, *(vector.inputs[name] for name in ("pk", "msg", "sig")))
        assert (status == OK) == vector.accepted, vector.name


@slow_in_renode
def test_every_parameter_set_verifies_at_its_first_and_last_leaf(library):
    for height, width in itertools.product(HEIGHTS, WIDTHS):
        for leaf, message in ((0, b""), (2**height - 1, bytes(range(height + width)))):
            pk, sig = signed(message, height, width, leaf)
            assert pyhsslms.LmsPublicKey.deserialize(pk).verify(message, sig)
            assert verdict(library.lms_verify, pk, message, sig) == OK, (height, width, leaf)
        assert verdict(library.lms_verify, pk, message + b"\0", sig) == INVALID_SIGNATURE


def test_eight_levels_of_different_sets_verify(library):
    sets = [(HEIGHTS[level % 5], (2, 4, 1)[level % 3], 3 * level) for level in range(8)]
    pk, sig = signed_in_levels(b"message", *sets)
    assert verdict(library.hss_verify, pk, b"message", sig) == OK


def test_any_change_to_a_key_or_signature_is_refused(host):
    """Under sanitizers, with each buffer at the end of its allocation."""
    pk, sig = signed_in_levels(b"message", (5, 4, 9), (10, 4, 1000))
    type_at = 4 + 40 + 67 * 32
    lower_pk_at = type_at + 4 + 5 * 32
    fields = [
        *range(12),
        *range(type_at, type_at + 4),
        *range(lower_pk_at, lower_pk_at + 56 + 8),
        *range(12, len(sig), 31),
    ]
    for at in fields:
        for damaged in (changed(sig, at, bytes([sig[at] ^ 1])), sig[:at]):
            assert verdict(host.hss_verify, pk, b"message", damaged) == INVALID_SIGNATURE, at
    assert verdict(host.hss_verify, pk, b"message", sig + b"\0") == INVALID_SIGNATURE
    assert verdict(host.hss_verify, pk, b"message", changed(sig, 4, (32 + 9).to_bytes(4))) == INVALID_SIGNATURE
    for at in range(len(pk)):
        assert verdict(host.hss_verify, changed(pk, at, bytes([pk[at] ^ 1])), b"message", sig) != OK, at

    numbers = [(0, 0), (0, 9), (4, 4), (4, 10), (8, 0), (8, 5)]  # levels, and types just outside the RFC's
    for key in (b"", pk[4:], pk + b"\0", *(changed(pk, at, number.to_bytes(4)) for at, number in numbers)):
        assert verdict(host.hss_verify, key, b"message", sig) == UNSUPPORTED_KEY
        assert verdict(host.hss_verify_in_pieces, key, b"message", sig, 3) == NOT_STARTED


def test_the_manuals_commands_sign_what_the_library_verifies(host, tmp_path):
    commands = re.findall(r"^hsslms ([^#\n]*)", (resources.CHECKOUT / "docs/m0plus.md").read_text(), re.MULTILINE)
    assert len(commands) == 2
    (tmp_path / "app.bin").write_bytes(image := random.Random(0).randbytes(5000))
    for command in commands:
        program = [sys.executable, "-c", "from pyhsslms.hsslms import main; main()", *shlex.split(command)]
        subprocess.run(program, cwd=tmp_path, check=True)
    pk, sig = ((tmp_path / name).read_bytes() for name in ("vendor.pub", "app.bin.sig"))
    assert verdict(host.hss_verify, pk, image, sig) == OK
