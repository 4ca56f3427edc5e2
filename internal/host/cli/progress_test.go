package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestProgress(t *testing.T) {
	const line = "perflint: 3 of 10 packages"
	for duration, want := range map[time.Duration]string{
		progressDelay / 2:                  "",
		progressDelay + progressInterval/2: "\r" + line + "\r" + strings.Repeat(" ", len(line)) + "\r",
	} {
		synctest.Test(t, func(t *testing.T) {
			var terminal strings.Builder
			p := startProgress(t.Context(), &terminal)
			p.update(3, 10)
			time.Sleep(duration)
			p.stop()
			if terminal.String() != want {
				t.Errorf("a run of %v shows %q, want %q", duration, &terminal, want)
			}
		})
	}
}
