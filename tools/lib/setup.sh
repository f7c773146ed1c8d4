# shellcheck shell=bash
# Installs what is missing and builds. Sourced by the scripts beside this folder.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build${REINS_SANITIZE:+-${REINS_SANITIZE%%,*}}
# shellcheck source=tools/lib/zenoh.sh
source "$root/tools/lib/zenoh.sh"

# Installs the missing packages of the named lists (tools/lib/packages-NAME.txt).
install_packages() {
  local list package system missing=() as_root=()
  # shellcheck source=/dev/null
  system=$(source /etc/os-release && echo "${UBUNTU_CODENAME:-${VERSION_CODENAME:-}}")
  for list in "$@"; do
    while read -r package; do
      [[ $system != noble ]] || package=${package/1.81/1.83}  # Ubuntu 24.04's own Boost, which ROS uses too.
      [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done <"$root/tools/lib/packages-$list.txt"
  done
  ((${#missing[@]})) || return 0

  if [[ $system != bookworm && $system != noble ]]; then
    echo "This is neither Debian 12 nor Ubuntu 24.04, so nothing is installed for you. If the build fails," \
      "install your system's equivalents of: ${missing[*]}"
    return 0
  fi
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}"
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" </dev/null
}

# Configures with the given CMake options, and builds.
build_reins() {
  if (($#)) || [[ ! -f $build/build.ninja ]]; then
    cmake -S "$root" -B "$build" -G Ninja --log-level=NOTICE -DREINS_SANITIZE="${REINS_SANITIZE:-}" "$@"
  fi
  provide_zenoh "$build"
  cmake --build "$build" --parallel "$(nproc)"
}
