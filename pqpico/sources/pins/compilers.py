"""The Debian packages of each compiler that pqpico fetches."""

from typing import NamedTuple


class Packages(NamedTuple):
    title: str
    release: str
    pinned: dict[str, str]
    """The SHA-256 of each package, by NAME=VERSION. These decide an image's bytes."""
    host_libraries: tuple[str, ...] = ()
    """What the programs run on, if the host may lack it. Debian replaces these at each point release, so they are
    taken as its signed index lists them."""


GCC_12 = Packages(
    "Arm GCC 12.2.1",
    "bookworm",
    {
        "gcc-arm-none-eabi=15:12.2.rel1-1": "2bbd4f4145e9a3669f58ddab6a3190b768949f07cc444d23e98743d905f83e16",
        "binutils-arm-none-eabi=2.40-2+18+b1": "c8f9da2a434366bfe5a66a8267cb3b1df028f1d95278715050c222b43e1c221c",
        "libnewlib-arm-none-eabi=3.3.0-1.3+deb12u1": "c80278e8332940eaf9738910258bb85b21c30aacf246a5e363fee230d3605e84",
        "libnewlib-dev=3.3.0-1.3+deb12u1": "ab5e6e80d66a6f2f8b9b22b9297154a676a5434ac82e48b88e8164548bc72115",
    },
)

GCC_12_SHA256 = "be6c9084abe0930ac970b46153d52e3828682693f305d16ffeea0741181bbaf3"
"""Toolchain.sha256 of those packages, by which an installed copy of them is known."""

GCC_14 = Packages(
    "Arm GCC 14.2.1",
    "trixie",
    {
        "gcc-arm-none-eabi=15:14.2.rel1-1": "99252fdda02ad134e8c3c344d3c843f7aa5c0d006e92a5b3d53daf4bd935b5d3",
        "binutils-arm-none-eabi=2.44-3+23+b1": "c9c4944e54de852536b4f6a238a682c38a6243cdc2843dd1c4f587e046c0615b",
        "libnewlib-arm-none-eabi=4.5.0.20241231-1": "b444760d62896f03db89d6db94936929f300b72445763557fa94da32b7732f51",
        "libnewlib-dev=4.5.0.20241231-1": "feb2ed49a464b0346e42c3506088a41025273bff5f8e6bc5777afeac3704b3c1",
    },
    ("libc6", "libgcc-s1", "libgmp10", "libisl23", "libmpc3", "libmpfr6", "libstdc++6", "libzstd1", "zlib1g"),
)

CLANG_19 = Packages(
    "clang 19.1.7",
    "bookworm",
    {
        f"{name}=1:19.1.7-3~deb12u1": sha256
        for name, sha256 in {
            "clang-19": "89ab931a9bbfd567a76df3141af5d5ec67b01d800150e614f2c9bf4671da9b08",
            "libclang-common-19-dev": "811c2d398ad772204ec05ffde485cbbc4c210abc5dcf0068ff9ca3e647591ce7",
            "libclang-cpp19": "5daa784e1d747db320c16604729ffa805e6bfd72d3ac0b7cb0ee5f1a7ebc8aae",
            "libllvm19": "6edf3a8b28495cdba883d9760e0dca1a81983fc497a5f989dc64d0d96d23b4aa",
            "lld-19": "416e084363a16a7060eaa6343ed641dfe864b8208c39170ee00a5679e4b486a2",
        }.items()
    },
    ("libbsd0", "libedit2", "libffi8", "libicu72", "libxml2", "libz3-4"),
)

CXX_12 = Packages(
    "the C++ library of Arm GCC 12.2.1",
    "bookworm",
    {
        f"libstdc++-arm-none-eabi-{part}=15:12.2.rel1-1+23": sha256
        for part, sha256 in {
            "dev": "5f643e7507bd84150e820602cc086393c441e28f158b745370b2105333d9e2ec",
            "newlib": "9d5b31c174f71733b933e3b6b152f172ae2b0dbc2cabc5ea949212568ce4dbce",
        }.items()
    },
)

CXX_14 = Packages(
    "the C++ library of Arm GCC 14.2.1",
    "trixie",
    {
        f"libstdc++-arm-none-eabi-{part}=15:14.2.rel1-1+29": sha256
        for part, sha256 in {
            "dev": "2523955f5f08466fad8166e78b78bc0d3ee4a19f0d52d97f7960a1fcbf261e81",
            "newlib": "bf7024f3829ee9581f5b5492f16b58eeee0394f72f78c673a5afa7e3122c05b9",
        }.items()
    },
)
