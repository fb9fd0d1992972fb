# List the recipes.
default:
    @just --list

# Run the demo.
demo *flags:
    go run ./hub/cmd/hubbub demo {{ flags }}

# Run the tests.
test:
    go test ./...

# These have no goroutines, or are slow under the race detector and take only paths that others do.
unraced := "Fuzz|HubsEndInOneState|ExportWithOneCharacter|MeteringChanges|AHundredThousandCalls|KillsLoseNoExecution|ValuesPastTheirLimits|LargeBodiesAreGiven|A2ASDK|NoKeyLeavesAndNobody|AThousandSolana|TestConsole(Shows|Leads|Edits|Loads|Adds|Trusts|Draws|Copies)"

# Run the tests under the race detector, but for those that drive a built binary.
race:
    #!/usr/bin/env bash
    set -euo pipefail
    # Under the detector, wazero's compiler takes most of a minute over the bundled module.
    compiler=(-gcflags=github.com/tetratelabs/wazero/internal/engine/wazevo/{backend/...,frontend,ssa}=-race=false)
    race() { go test -race "${compiler[@]}" -timeout 15m -skip '{{ unraced }}' "$@"; }
    race $(go list ./hub/internal/... ./protocol/... ./plugins/... | grep -Ev '/(markdown|diff|onboarding|plan|prose)$')
    # The hub's own run one after another, and so would leave a core idle.
    race ./hub -run '^Test[A-M]' &
    race ./hub -run '^Test[^A-M]' || failed=$?
    wait $!
    exit "${failed:-0}"

# Lint all code, and type-check the source for each platform.
lint:
    golangci-lint run ./...
    GOOS=wasip1 GOARCH=wasm golangci-lint run --tests=false --disable=unused ./sdk ./wasm-tools/internal/guest
    cd hub/bench && golangci-lint run ./...
    cd hub/internal/console && biome ci --error-on-warnings && tsc
    cd hub/testdata/a2a && biome ci --error-on-warnings --indent-style=space --line-width=140 --assist-enabled=false
    cd hub/internal/document/onboarding/templates && ruff check --no-cache . && ruff format --no-cache --check nexus_push.py && mypy --strict --cache-dir=/dev/null .
    GOOS=darwin GOARCH=arm64 go build -gcflags='all=-N -l -dwarf=false' ./...
    GOOS=windows GOARCH=amd64 go build -gcflags='all=-N -l -dwarf=false' ./...

# Lint and test the Rust SDK and the Rust peer. With UPDATE=1, rebuild the SDK's messages from plugin.proto.
rust:
    for crate in sdk/rust conformance/rustpeer; do \
        (cd $crate && cargo test --locked && cargo fmt --check && cargo clippy --locked --all-targets -- -D warnings) || exit; \
    done
    cd sdk/rust && cargo clippy --locked --target wasm32-unknown-unknown -- -D warnings

# Rebuild the committed protobuf code, the console's templates and the bundled WASM module.
generate:
    buf generate
    go tool templ fmt hub/internal/console
    go generate ./...
    go mod tidy
    cd hub/bench && go mod tidy

# Fail if `generate` would change anything.
current: generate
    git diff --exit-code --stat

# Build the archives and the .deb into dist/, for targets such as linux/amd64. By default for all six, and as the commit's version.
[positional-arguments]
release version="" *targets:
    @packaging/release dist "$@"

# Install from an archive and by `go install`, and use both as a user other than root.
installed:
    packaging/installed

# Measure the hub beside its peers; or with --doors on a small and a large home, or with --saturate under rising load. Try --help.
[positional-arguments]
bench *flags:
    @cd hub/bench && go run . "$@"

# Take pictures of the console's pages, wide and narrow, light and dark.
screenshots folder:
    mkdir -p {{ quote(folder) }}
    go test ./hub -run Console -screenshots {{ quote(absolute_path(folder)) }}

# Run each fuzz target for a while.
fuzz time="10s":
    #!/usr/bin/env bash
    set -euo pipefail
    git grep '^func Fuzz' -- '*_test.go' | sed -E 's|(.*)/[^/]*:func (\w+).*|\1 \2|' | while read -r dir target; do
        go test "./$dir" -run '^$' -fuzz "^$target\$" -fuzztime {{ time }} -fuzzminimizetime 50x # By default, minimizing one large input takes a minute.
    done

# Soak 20 hubs for ten minutes, in network namespaces. Try --hubs 5 --time 1m, --seed 2 or --help.
[positional-arguments]
soak *flags:
    #!/usr/bin/env bash
    set -euo pipefail
    bin=$(mktemp -d)
    trap 'rm -r "$bin"' EXIT
    go build -o "$bin" ./hub/cmd/hubbub ./hub/soak
    "$bin/soak" --program "$bin/hubbub" "$@"
