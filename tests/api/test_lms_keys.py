"""`verify` and `pubkey` with keys of LMS and HSS, against published signatures."""

import re

import pytest
from Crypto.IO import PEM

import pqpico
from pqpico import catalog
from pqpico.oracles import oracle_for
from tests.firmware.m0plus import vectors

# SEQUENCE { SEQUENCE { id-alg-hss-lms-hashsig }, BIT STRING }, before a key of 60 bytes.
SPKI = bytes.fromhex("304e300d060b2a864886f70d0109100311033d00")


@pytest.fixture
def verify(tmp_path):
    def on_files(pk, message, sig, **options):
        for name, data in (("vendor.pub", pk), ("app.bin", message), ("app.sig", sig)):
            (tmp_path / name).write_bytes(data)
        return pqpico.verify(
            tmp_path / "app.bin", key=tmp_path / "vendor.pub", signature=tmp_path / "app.sig", **options
        )

    return on_files


@pytest.fixture(scope="module")
def case():
    return next(iter(vectors.rfc_8554()))


def test_the_rfcs_signatures_are_good_with_the_key_in_any_form(verify):
    cases = list(vectors.rfc_8554())
    assert [verify(*case).scheme for case in cases] == ["hss-sha256-h5-w8", "hss-sha256-h10-w4"]
    for pk, message, sig in cases:
        for key in (pk, SPKI + pk, PEM.encode(SPKI + pk, "PUBLIC KEY").encode()):
            assert verify(key, message, sig).passed


def test_single_trees_get_their_published_verdicts(verify):
    published = list(oracle_for(catalog.select_one(catalog.load(), "lms-sha256-h10-w8").scheme).published())
    assert published
    for vector in published:
        result = verify(*(vector.inputs[name] for name in ("pk", "msg", "sig")))
        assert (result.scheme, result.passed) == ("lms-sha256-h10-w8", vector.accepted), vector.name


def test_a_damaged_signature_or_message_is_bad(verify, case):
    pk, message, sig = case
    flipped = [sig[:at] + bytes([sig[at] ^ 1]) + sig[at + 1 :] for at in (*range(12), *range(12, len(sig), 97))]
    for other in (b"", sig[:3], sig[:1300], sig[:-1], sig + b"\0", *flipped):
        assert "is not a signature of" in verify(pk, message, other).problem
    assert not verify(pk, message + b"\0", sig).passed


def test_a_key_that_the_device_would_refuse_is_refused_by_name(verify, case):
    pk, message, sig = case
    for key, cause in (
        (pk[:-1], "56 bytes, or 60 for HSS, and not 59"),
        (pk[:7] + b"\x0f" + pk[8:], "types are 15 and 4"),
        (b"\0\0\0\x09" + pk[4:], "9 levels"),
    ):
        with pytest.raises(pqpico.InputError, match=cause):
            verify(key, message, sig)
    for option in ({"context": "boot"}, {"pre_hash": "sha256"}):
        with pytest.raises(pqpico.InputError, match="no context and no pre-hash"):
            verify(*case, **option)


def test_its_key_becomes_a_c_array_and_nothing_signs_or_replaces_the_private_one(tmp_path, case):
    (public := tmp_path / "vendor.pub").write_bytes(case[0])
    (private := tmp_path / "vendor.prv").write_bytes(b"state")
    text = pqpico.public_key(public, out=tmp_path / "key.h").read_text()
    assert bytes.fromhex("".join(re.findall(r"0x(\w\w),", text))) == case[0]
    with pytest.raises(pqpico.InputError, match="never overwritten"):
        pqpico.public_key(public, out=private, format="raw")
    with pytest.raises(pqpico.InputError, match="has state"):
        pqpico.sign(private, key=public, out=tmp_path / "sig")
    assert private.read_bytes() == b"state"
