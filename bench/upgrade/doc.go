// Package upgrade tests a rolling upgrade, and its rollback, with real processes of this checkout and of the release.
//
// Its tests need the integration tag, and a clone with the release in its history.
package upgrade
