VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
ARCHIVE = netbreed-$(VERSION)-$(shell go env GOOS)-$(shell go env GOARCH)

.PHONY: test generate lint bench dist

test:
	go test ./...

# The assembly kernels and the Swagger document.
generate:
	go generate ./...

lint: node_modules
	golangci-lint run
	cd engine/kernel/gen && golangci-lint run
	npm run --silent lint
	npm run --silent check

node_modules: package-lock.json
	npm ci

# Netbreed's side of docs/performance.md. Run it on a quiet machine.
# ARGS may name single workloads, and --peers FILE.
bench:
	go build -o dist/netbreed ./cmd/api
	go run ./cmd/bench speed dist/netbreed $(ARGS)

dist:
	go build -trimpath -ldflags '-s -w -X main.version=$(VERSION)' -o dist/netbreed ./cmd/api
	mkdir -p dist/$(ARCHIVE)/docs
	cp dist/netbreed README.md CHANGELOG.md LICENSE dist/$(ARCHIVE)
	cp -R docs/*.md docs/images dist/$(ARCHIVE)/docs
	tar -czf dist/$(ARCHIVE).tar.gz -C dist $(ARCHIVE)
	rm -r dist/$(ARCHIVE)
