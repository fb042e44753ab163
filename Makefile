# `make test` needs Go and a C compiler, and fetches its servers as docs/contributing.md describes.

LINT := github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v2.15.0
APIDIFF := golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f
WITH := go run ./internal/dev/withstack
STACK := hive,mysql,hbase,hdfs
SECURED := hive2,hive-nosasl,hive-tls,hive-http,hive-https,hive-kerberos,hive-kerberos-http
ON_OTHER_SERVERS := ./hivesql/hs2 ./ddlgen ./transfer/hivetext ./rowkey

TRIALS ?= 320
SEED ?= 1
FUZZTIME ?= 10m
BENCH ?= Peers|Scale|Growth
ROUNDS ?= 5
# The last release, whose API every later commit must keep.
BASE ?= 2680391

.PHONY: test test-mariadb lint build compat faults fuzz bench apidiff

test:
	$(WITH) $(STACK) go test -race -count=1 -p 2 -timeout 15m -tags integration ./...

test-mariadb:
	HIVEBRIDGE_TEST_MYSQL=mariadb $(WITH) hive,mariadb,hdfs go test -race -count=1 -tags integration ./transfer/mysqlsink ./transfer/hiveload ./ddlgen

lint:
	go run $(LINT) run
	go mod tidy -diff

build:
	for os in linux darwin windows; do CGO_ENABLED=0 GOOS=$$os go build ./... || exit 1; done

compat:
	HIVEBRIDGE_TEST_HIVE=hive2 $(WITH) hive2,mysql,hdfs go test -count=1 -p 1 -tags integration $(ON_OTHER_SERVERS) ./transfer/hiveload ./transfer/hdfsdir
	HIVEBRIDGE_TEST_HIVE=spark $(WITH) spark,mysql go test -count=1 -p 1 -tags integration $(ON_OTHER_SERVERS)
	$(WITH) $(SECURED) sh -c 'go test -count=1 -tags compat -run Compat ./hivesql/hs2 && \
		HIVEBRIDGE_TEST_KERBEROS=1 go test -count=1 -tags compat,kerberos -run CompatKerberos ./hivesql/hs2'

faults:
	$(WITH) $(STACK) go test -v -count=1 -timeout 2h -tags integration ./internal/dev/faults -trials $(TRIALS) -seed $(SEED)

fuzz:
	grep -rHo --include='*_test.go' '^func Fuzz[A-Za-z]*' . | sed 's|/[^/]*:func | |' | while read -r package target; do \
		go test -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) "$$package" || exit 1; \
	done

bench:
	$(WITH) $(STACK) go test -count=1 -timeout 2h -tags bench -run '^$$' -bench '$(BENCH)' -benchtime 1x ./internal/dev/bench -rounds $(ROUNDS)

# Fails if a program written against the commit BASE might not compile now.
apidiff:
	@old=$$(mktemp -d) && trap 'rm -rf "$$old"' EXIT && git archive $(BASE) | tar -x -C "$$old" && \
	(cd "$$old" && go run $(APIDIFF) -m -w api github.com/hivebridge/hivebridge 2>/dev/null) && \
	go run $(APIDIFF) -m "$$old/api" github.com/hivebridge/hivebridge >"$$old/changes" 2>/dev/null && \
	cat "$$old/changes" && ! grep -q '^Incompatible' "$$old/changes"
