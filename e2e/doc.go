// Package e2e tests the real binary from outside: it builds it once, starts it
// on loopback with temporary databases, drives it over HTTP, and kills it.
//
// With -short every test is skipped. The tests of a cluster run when
// NETBREED_TEST_POSTGRES is set, on a PostgreSQL server of their own, which they
// restart. Latencies, the full soak and the speed-up of a cluster are benchmarks:
//
//	go test ./e2e -run '^$' -bench . -benchtime 1x
package e2e
