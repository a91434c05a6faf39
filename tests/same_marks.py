"""`python -m tests.same_marks OUT OUT` fails unless two output folders give every student the same marks."""

import json
import sys
from pathlib import Path


def marks(out):
    found = {}
    for result in json.loads(Path(out, "results.json").read_bytes())["results"]:
        who = f"{result['assignment']} {result['student']}"
        found[who] = result["status"], result["total"]
        found |= {f"{who} {check['id']}": (check["state"], check["earned"]) for check in result["checks"]}
    return found


if __name__ == "__main__":
    first, second = map(marks, sys.argv[1:])
    keys = sorted(key for key in first | second if first.get(key) != second.get(key))
    if keys or not first:
        sys.exit("\n".join(["The marks differ:", *(f"{key}: {first.get(key)}, {second.get(key)}" for key in keys)]))
    print(f"All {len(first)} marks are the same.")
