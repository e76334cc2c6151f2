# Sourced by .ci/run. Without these tools, the tests that need them skip.

as_root() { if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi; }

install_tools() {
	local packages=(avr-libc chromium curl fonts-dejavu-core g++ gcc-arm-none-eabi gcc-avr gnuplot-nox graphviz jq libnewlib-arm-none-eabi llvm pgbouncer postgresql qemu-user simavr)
	if ! dpkg -s "${packages[@]}" >/dev/null 2>&1; then
		as_root apt-get update -qq
		as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${packages[@]}" >/dev/null
	fi

	local prefix=${XDG_CACHE_HOME:-$HOME/.cache}/netbreed-ci
	local conda=(golangci-lint=2.12.2 docker-compose python=3.12 onnx onnxruntime pandas)
	if [ "$(cat "$prefix/packages" 2>/dev/null)" != "${conda[*]}" ]; then # a cache of another list is made anew
		micromamba create -q -y -p "$prefix" -c conda-forge "${conda[@]}"
		echo "${conda[*]}" >"$prefix/packages"
	fi
	export PATH=$PATH:$prefix/bin NETBREED_TEST_PYTHON=$prefix/bin/python

	npm ci --no-audit --no-fund --silent
}

# start_postgres runs a throwaway server on loopback until the script ends.
start_postgres() {
	local port=${NETBREED_CI_POSTGRES_PORT:-54320} owner=()
	postgres_bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort -V | tail -n 1)
	postgres_data=$(mktemp -d)
	if [ "$(id -u)" = 0 ]; then # PostgreSQL refuses to run as root
		chown postgres "$postgres_data"
		owner=(runuser -u postgres --)
	fi
	pg_ctl=(env -C / "${owner[@]}" "$postgres_bin/pg_ctl" --silent -D "$postgres_data")
	trap '"${pg_ctl[@]}" stop -m immediate; rm -rf "$postgres_data"' EXIT
	"${pg_ctl[@]}" init -o "--auth=trust --username=postgres --no-sync"
	"${pg_ctl[@]}" start -l "$postgres_data/log" -o "-h 127.0.0.1 -p $port -k $postgres_data -c fsync=off -c max_connections=300"
	export NETBREED_TEST_POSTGRES="postgres://postgres@127.0.0.1:$port/postgres?sslmode=disable"
}
