"""HQC, as submitted to round 4: a host build of PQClean."""

from pqpico.oracles.pqclean import HostBuild


class Hqc(HostBuild):
    key = "hqc"
    name = "a host build of the same source"
    nistkat_generator = "shake"
