//go:build integration

package main

import "testing"

func TestShortRun(t *testing.T) {
	if err := run(t.Context(), settings{seed: 1, temp: t.TempDir()}, t.Output()); err != nil {
		t.Fatal(err)
	}
}

func TestClusterOnS3(t *testing.T) {
	if err := run(t.Context(), settings{seed: 2, temp: t.TempDir(), s3: true, only: "^Commits"}, t.Output()); err != nil {
		t.Fatal(err)
	}
}
