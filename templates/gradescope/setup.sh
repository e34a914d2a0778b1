#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
{% include "gradescope/root.sh" %}
umask 022  # The account that runs notebooks must be able to read Python and its libraries.

if [ ! -x "$environment/bin/python" ]; then
  if ! python3 -m pip --version >/dev/null 2>&1 || ! ldconfig -p | grep libseccomp.so.2 >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends python3-pip libseccomp2
  fi
  # Ubuntu 22.04 has Python 3.10, which is too old. uv fetches the version that is asked for if the image lacks it.
  python3 -m pip install --quiet --target "$root/covary/uv" uv
  UV_PYTHON_INSTALL_DIR=$root/covary/python "$root/covary/uv/bin/uv" venv --no-project --seed --python {{ python }} "$environment"
fi

"$environment/bin/python" -m pip install --quiet --no-cache-dir --requirement "$root/source/requirements.txt"
"$environment/bin/python" -m pip install --quiet --no-deps --ignore-installed "$root/source/{{ wheel }}"
# Covary's own files hold the built-in exercises' solutions.
chmod go-rwx "$environment"/lib/python*/site-packages/grader
"$environment/bin/python" -I -c "from grader.integrations.gradescope.__main__ import trial; trial()"
