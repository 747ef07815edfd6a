// Package released holds only tests. They load what a released provider stored into a lab, and have the built
// provider open it and finish its work under the real terraform.
//
// Each directory of testdata is a set: the configurations as one release ran them, and below each the moments at
// which it was stopped. A set is never edited. To add one, copy the configurations and charts to a new directory, and
// run the tests as root with that release's binary, which then records instead:
//
//	UPGRADE_TEST_SLOW=1 go test -timeout=1h ./internal/released -record=/path/to/terraform-provider-upgrade -into=format-2
//
// The set format-1 is from commit a059d0b.
package released
