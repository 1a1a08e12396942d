# shellcheck shell=bash
# Shared by the scripts, which source it. It moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

cache=${MESOLITH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/mesolith}
torch_version=2.11.0
torch_environment=$cache/torch-$torch_version

# need_packages NAME...: installs the Debian packages that are missing.
need_packages() {
  local missing=() package as_root=()
  # Elsewhere than on Debian, whatever needs them will say what it lacks.
  command -v apt-get >/dev/null || return 0
  for package in "$@"; do
    [[ $(dpkg-query -W -f='${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}

# need_python FOLDER REQUIREMENT...: makes a private Python environment, unless it has these already.
need_python() {
  local folder=$1
  shift
  [[ -f $folder/installed && $(<"$folder/installed") == "$*" ]] && return 0
  /usr/bin/python3 -c 'import ensurepip' 2>/dev/null || need_packages python3-venv
  echo "Installing with pip into $folder: $*"
  /usr/bin/python3 -m venv "$folder"
  "$folder/bin/pip" install --quiet --no-compile --no-cache-dir "$@"
  echo "$*" >"$folder/installed"
}

need_torch() { need_python "$torch_environment" "torch==$torch_version" numpy; }
