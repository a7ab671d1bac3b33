# shellcheck shell=bash
# What the scripts in this directory share. They expect Debian or Ubuntu, as root or with sudo.

has() {
  command -v "$1" >/dev/null
}

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# need COMMAND PACKAGE...: installs the packages unless the command is there already.
need() {
  has "$1" && return
  shift
  if [[ ! -v package_lists_are_fresh ]]; then
    as_root apt-get update -qq >&2
    package_lists_are_fresh=yes
  fi
  as_root env DEBIAN_FRONTEND=noninteractive \
    apt-get install --yes -qq --no-install-recommends "$@" >&2
}

# install_from_conda COMMAND: for commands that Debian 12 lacks, or has in too old a version. The
# conda-forge package has the command's name.
install_from_conda() {
  local prefix=$PWD/target/ci/conda-$1
  PATH=$PATH:$prefix/bin
  if ! has "$1" && has micromamba; then
    micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$1"
  fi
}

# install_python_packages ENVIRONMENT ARGUMENT...: runs `pip install` in that virtual environment
# under target/ci, which it creates if necessary.
install_python_packages() {
  local environment=$PWD/target/ci/$1
  if [[ ! -x $environment/bin/pip ]]; then
    python3 -c 'import ensurepip' || need python3-venv python3-venv
    python3 -m venv "$environment"
  fi
  "$environment/bin/pip" install --quiet --disable-pip-version-check "${@:2}"
}

# run_go DIRECTORY COMMAND ARGUMENT...: every command has the flags with which the harness builds
# adapters, so that all share one cache. Debian 12's Go is too old for these modules.
run_go() {
  install_from_conda go
  CGO_ENABLED=0 go -C "$1" "$2" -trimpath "${@:3}"
}

# lint_go DIRECTORY...
lint_go() {
  local unformatted directory
  install_from_conda go
  unformatted=$(gofmt -l "$@")
  [[ -z $unformatted ]] || { echo "gofmt would change: $unformatted" >&2 && return 1; }
  for directory; do
    run_go "$directory" vet ./...
  done
}

# copy_jars DIRECTORY GROUP:ARTIFACT:VERSION...: copies those jars from Maven Central to the
# directory, with their runtime dependencies.
copy_jars() {
  local directory=$1 pom coordinates group artifact artifact_version
  shift
  pom=$(mktemp --suffix .xml)
  {
    echo '<project><modelVersion>4.0.0</modelVersion>'
    echo '<groupId>ackaudit</groupId><artifactId>jars</artifactId><version>0</version><dependencies>'
    for coordinates; do
      IFS=: read -r group artifact artifact_version <<<"$coordinates"
      echo "<dependency><groupId>$group</groupId><artifactId>$artifact</artifactId>"
      echo "<version>$artifact_version</version></dependency>"
    done
    echo '</dependencies></project>'
  } >"$pom"
  mvn --batch-mode --quiet --file "$pom" dependency:copy-dependencies \
    -DincludeScope=runtime -DoutputDirectory="$directory"
  rm "$pom"
}
