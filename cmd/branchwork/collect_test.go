package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestCollectInspectReplay(t *testing.T) {
	dir := t.TempDir()
	collected := succeed(t, "collect", "--instances", "cauctions", "--generator", "n_items=40", "--generator", "n_bids=120", "--rate", "0.5",
		"--decision", "branch:pseudo_candidates=true", "--samples", "7", "--seed", "3", "--workers", "2", "--out", dir)
	var got struct {
		Samples, Episodes int
		Complete          bool
		Digest            string
	}
	if err := json.Unmarshal([]byte(succeed(t, "inspect", dir, "--json")), &got); err != nil {
		t.Fatal(err)
	}
	if got.Samples != 7 || got.Episodes < 1 || !got.Complete || len(got.Digest) != 64 || !strings.Contains(collected, got.Digest) {
		t.Errorf("%+v after %q", got, collected)
	}
	if text := succeed(t, "inspect", dir) + succeed(t, "replay", dir); !strings.Contains(text, got.Digest) || !strings.Contains(text, "7 samples replay") {
		t.Error(text)
	}
}

func TestBadCollectionsGiveOneError(t *testing.T) {
	dir := t.TempDir()
	collect := func(more ...string) []string {
		return append([]string{"collect", "--instances", "setcover", "--samples", "1", "--out", dir}, more...)
	}
	expectOneError(t, map[string][]string{
		`"out"`:             {"collect", "--instances", "setcover", "--samples", "1"},
		"--workers":         collect("--workers", "-1"),
		"--generator takes": collect("--generator", "n_rows"),
		"branch: takes":     collect("--decision", "branch:pseudo"),
		"is not a dump":     {"inspect", dir},
		"one directory":     {"replay"},
	})
}
