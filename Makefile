GO ?= go
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)
LDFLAGS = -s -w -X main.version=$(VERSION)
GOLANGCI_LINT ?= golangci-lint

# The race detector needs cgo, and so a C compiler, on most platforms.
RACE ?= $(shell $(GO) build -race -o /dev/null ./internal/parallel 2>/dev/null && command -v $$($(GO) env CC) >/dev/null && echo -race)

.PHONY: build run demo test lint clean

build: ## Build bin/rasad
	CGO_ENABLED=0 $(GO) build -trimpath -ldflags '$(LDFLAGS)' -o bin/rasad ./cmd/rasad

run: build ## Start Rasad, with its data in .data
	bin/rasad serve --data .data $(ARGS)

demo: ## Watch a sample shop on loopback, edit it, and show what Rasad finds
	$(GO) run ./internal/demo/cmd $(ARGS)

test: ## Run every test that needs only Go
	$(GO) test $(RACE) ./...

lint: ## Check formatting, and run go vet and golangci-lint
	@unformatted=$$(gofmt -l cmd functions internal infra); test -z "$$unformatted" || { echo "gofmt: $$unformatted"; exit 1; }
	$(GO) vet -tags aws,browser,bench ./...
	$(GOLANGCI_LINT) run ./...

clean: ## Remove what was built; .data stays
	rm -rf bin dist .aws-sam

-include infra/aws.mk
