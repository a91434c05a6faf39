#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive
root="${HIGHCARD_ROOT:-/autograder}"
python="python@PYTHON@"

apt-get update
if ! [ -x "/usr/bin/$python" ]; then
    # Ubuntu 22.04 comes with Python 3.10, and its own 3.11 is only a release candidate.
    apt-get install -y --no-install-recommends software-properties-common gnupg
    add-apt-repository -y ppa:deadsnakes/ppa
fi
apt-get install -y --no-install-recommends "$python" "$python-venv" libseccomp2

# Student code runs as this user, who must be able to read Python's libraries.
id highcard-student >/dev/null 2>&1 || useradd --system --no-create-home --shell /usr/sbin/nologin highcard-student
umask 022
"/usr/bin/$python" -m venv "$root/venv"
"$root/venv/bin/python" -m pip install --no-cache-dir -r "$root/source/requirements.txt"

# A faulty image fails here, and not on a student's work.
bash "$root/source/run_autograder" --self-test
