"""Inputs that take ML-DSA down the paths that random ones seldom reach, made with dilithium-py."""

import functools
import hashlib
import random
from typing import NamedTuple

from dilithium_py.ml_dsa import ML_DSA_44, ML_DSA_65, ML_DSA_87

DSA = {"ml-dsa-44": ML_DSA_44, "ml-dsa-65": ML_DSA_65, "ml-dsa-87": ML_DSA_87}
T0_BYTES = 416


class Verification(NamedTuple):
    name: str
    inputs: dict
    valid: bool


@functools.cache
def signing_inputs(scheme):
    pk, sk = DSA[scheme].key_derive(bytes(32))
    return {"pk": pk, "sk": sk, "msg": b"", "ctx": b"", "coins": bytes(32)}


def with_large_t0(scheme, count):
    """A secret key whose t0 has `count` coefficients at its limits, and then zeros. More mean more hints."""
    dsa, sk, draw = DSA[scheme], signing_inputs(scheme)["sk"], random.Random(0)
    t0 = [draw.choice((-4095, 4096)) if index < count else 0 for index in range(256 * dsa.k)]
    fields = sum((4096 - value) << 13 * index for index, value in enumerate(t0))
    return sk[: -T0_BYTES * dsa.k] + fields.to_bytes(T0_BYTES * dsa.k, "little")


def with_secret_field(scheme, index, field):
    """A secret key with one field of s1 and s2 replaced. Fields above 2 * eta are out of range."""
    dsa, sk = DSA[scheme], signing_inputs(scheme)["sk"]
    bits = (2 * dsa.eta).bit_length()
    at = 8 * 128 + bits * (index % (256 * (dsa.k + dsa.l)))
    return (int.from_bytes(sk, "little") & ~((1 << bits) - 1 << at) | field << at).to_bytes(len(sk), "little")


def _forged(dsa, z, hints):
    """With t1 = 0 the challenge drops out of verification, so any z and hints have a c-tilde that suits them."""
    pk = bytes(dsa._pk_size())
    response = dsa.M.vector([dsa.R([z.get((column, j), 0) for j in range(256)]) for column in range(dsa.l)])
    h = dsa.M.vector([dsa.R([int((row, j) in hints) for j in range(256)]) for row in range(dsa.k)])
    w = (dsa._expand_matrix_from_seed(pk[:32]) @ response.to_ntt()).from_ntt()
    mu = hashlib.shake_256(hashlib.shake_256(pk).digest(64) + bytes(2)).digest(64)
    w1 = h.use_hint(w, 2 * dsa.gamma_2).bit_pack_w(dsa.gamma_2)
    c_tilde = hashlib.shake_256(mu + w1).digest(dsa.c_tilde_bytes)
    packed = c_tilde + response.bit_pack_z(dsa.gamma_1)
    return {"pk": pk, "msg": b"", "ctx": b"", "sig": packed + (dsa._pack_h(h) if hints else bytes(dsa.omega + dsa.k))}


@functools.cache
def verifications(scheme):
    """Each invalid one would pass but for the one check that it is named for."""
    dsa = DSA[scheme]
    bound, last = dsa.gamma_1 - dsa.beta, dsa.k - 1
    cases = [
        Verification(f"z = {value} at {place}", _forged(dsa, {place: value}, ()), abs(value) < bound)
        for place, sign in (((0, 0), 1), ((dsa.l - 1, 255), -1))
        for value in (sign * (bound - 1), sign * bound)
    ]
    every_hint = {(last, 255 - j) for j in range(dsa.omega)}
    cases.append(Verification("omega hints in one row, on w = 0", _forged(dsa, {}, every_hint), True))

    few = _forged(dsa, {(0, 1): 5}, {(0, 0), (0, 9)})

    def encoded(name, positions, ends, valid=False):
        hints = bytes(positions).ljust(dsa.omega, b"\0") + bytes(ends + ends[-1:] * (dsa.k - len(ends)))
        return Verification(name, few | {"sig": few["sig"][: -len(hints)] + hints}, valid)

    return [
        *cases,
        encoded("two hints", [0, 9], [2], valid=True),
        encoded("hints out of order", [9, 0], [2]),
        encoded("a hint twice", [0, 9, 9], [3]),
        encoded("a byte just after the hints", [0, 9, 1], [2]),
        encoded("a byte at the padding's end", [0, 9, *[0] * (dsa.omega - 3), 1], [2]),
        encoded("a row that ends before it starts", [0, 9], [2, 1, 2]),
        encoded("a row that ends past omega", [*range(dsa.omega)], [dsa.omega] * last + [255]),
    ]
