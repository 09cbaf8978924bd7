"""Runs `weft` under caps on its processor time, memory and file size."""

import resource

from weft_case import WEFT, WeftCase

# A sanitizer reserves terabytes of address space, and is several times slower.
SANITIZED = b"__asan_init" in WEFT.read_bytes()


def caps(seconds=2, mebibytes=1024, file_bytes=None):
    def apply():
        limit = seconds * (10 if SANITIZED else 1)
        resource.setrlimit(resource.RLIMIT_CPU, (limit, limit))
        if not SANITIZED:
            resource.setrlimit(resource.RLIMIT_AS, (mebibytes << 20, mebibytes << 20))
        if file_bytes is not None:
            resource.setrlimit(resource.RLIMIT_FSIZE, (file_bytes, file_bytes))
    return apply


class CappedCase(WeftCase):
    def capped(self, words, status=0, **limits):
        return self.weft(words, status=status, preexec_fn=caps(**limits))
