package main

import (
	"fmt"
	"io"
	"time"

	"github.com/schollz/progressbar/v3"
)

// Anything but a terminal gets a line this often.
const logPause = 30 * time.Second

// bar shows a count with its rate and the time left.
type bar struct {
	out   io.Writer
	total int64
	unit  string

	shown   *progressbar.ProgressBar // nil before the first count
	earlier int64                    // the first count, which would distort the rate
	logged  time.Time
}

func newBar(out io.Writer, total int64, unit string) *bar {
	return &bar{out: out, total: total, unit: unit, logged: time.Now()}
}

func (b *bar) set(count int64) {
	if b.shown == nil {
		b.begin(count)
		return
	}
	_ = b.shown.Set64(count - b.earlier)
	if !isTerminal(b.out) && time.Since(b.logged) >= logPause && count > b.earlier {
		left := time.Duration(b.shown.State().SecondsLeft) * time.Second
		fmt.Fprintf(b.out, "%d of %d %s, %v left\n", count, b.total, b.unit, left)
		b.logged = time.Now()
	}
}

func (b *bar) begin(earlier int64) {
	if earlier >= b.total {
		return
	}
	screen, description := io.Discard, b.unit
	if isTerminal(b.out) {
		screen = b.out
	}
	if b.earlier = earlier; earlier > 0 {
		description = fmt.Sprintf("%s after the first %d", b.unit, earlier)
	}
	b.shown = progressbar.NewOptions64(b.total-earlier, progressbar.OptionSetWriter(screen), progressbar.OptionSetDescription(description),
		progressbar.OptionThrottle(shortestPause), progressbar.OptionShowCount(), progressbar.OptionShowIts(),
		progressbar.OptionSetWidth(20), progressbar.OptionSetRenderBlankState(true))
}

func (b *bar) close() {
	if b.shown != nil {
		_ = b.shown.Clear()
	}
}
