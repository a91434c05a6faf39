"""`bytes_kept` finds a table wherever it is kept, and counts it once."""

import pytest

from assignments.showdown.highcard_showdown import bytes_kept

PLACES = {
    "private_data": "def init(): return bytes(N)",
    "a list of numbers": "def init(): return list(range(1000, 1000 + N // 36))",
    "a dictionary's keys": "def init(): return {'x' * N: 1}",
    "a global": "T = bytes(N)\ndef init(): return len(T)",
    "a helper's global": "T = bytes(N)\ndef f(): return [T[n] for n in (0, 1)]\ndef init(): f()",
    "globals()": "def init(): globals()['T'] = bytes(N)",
    "a closure": "def init():\n t = bytes(N)\n return lambda n: t[n]",
    "a default": "def init(t=bytes(N)): pass",
    "a function's attribute": "def init(): init.t = bytes(N)",
    "a class's attribute": "class C: pass\ndef init(): C.t = bytes(N)",
    "a method's global": "T = bytes(N)\nclass C:\n def f(self): return T\ndef init(): return C()",
    "slots": "class C: __slots__ = 't',\ndef init():\n c = C()\n c.t = bytes(N)\n return c",
    "a cache": "from functools import cache\n@cache\ndef t(): return bytes(N)\ndef init(): t()",
    "an lru_cache": "import functools\n@functools.lru_cache(4)\ndef t(): return bytes(N)\ndef init(): t()",
    "a partial": "from functools import partial\ndef init(): return partial(max, bytes(N))",
    "a bound method": "def init(): return bytes(N).__getitem__",
    "a generator": "def init(): return (n for n in bytes(N))",
    "a module": "import types\nm = types.ModuleType('m')\ndef init(): m.t = bytes(N)",
    "a literal": f"def init(): return len(b'{'x' * 500_000}')",
    "an array": "from array import array\ndef init(): return array('I', bytes(N))",
    "a memoryview": "def init(): return memoryview(bytes(N))[:1]",
    "mmap": "import mmap\ndef init(): return mmap.mmap(-1, N)",
    "NumPy": "import numpy as np\ndef init(): return np.zeros(N // 8)",
    "NumPy views": "import numpy as np\ndef init():\n t = np.zeros(N // 8)\n return t[:1], t[::2], t.view('u1')",
    "NumPy over bytes": "import numpy as np\ndef init(): return np.frombuffer(bytes(N), 'u1')",
    "NumPy objects": "import numpy as np\ndef init(): return np.array([bytes(N), None], object)",
    "two names": "T = U = bytes(N)\ndef init(): return T, U",
    "beside libraries": "import random, sys, collections\ndef init(): return bytes(N), random.choice, sys.exit, "
    "collections.Counter()",
}
SIZES = {  # the browser's tests try these too
    "list(range(2000, 3000))": 40 + 1000 * (8 + 28),
    "{n: n / 2 for n in range(2000, 3000)}": 64 + 1000 * (30 + 28 + 24),
    "{(2**40 + n, str(n)) for n in range(2000, 3000)}": 64 + 1000 * (26 + 56 + 32 + 45),
    "__import__('array').array('l', range(1000))": 8000,
}


@pytest.mark.parametrize("place", PLACES)
def test_a_table_is_found(place):
    names = {"__name__": "student", "N": 500_000}
    exec(PLACES[place], names)
    assert 495_000 < bytes_kept(names["init"](), names["init"]) < 520_000


def test_exactly_the_limit_is_not_over_it():
    assert bytes_kept(bytearray(2**20), lambda: None) == 2**20


@pytest.mark.parametrize(("table", "size"), SIZES.items())
def test_sizes_do_not_depend_on_the_computer(table, size):
    assert bytes_kept(eval(table)) == size
