package server

import (
	"testing"

	"github.com/rs/zerolog"
	"google.golang.org/protobuf/proto"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/instance"
	"github.com/branchwork/branchwork/internal/testenv"
)

// BenchmarkTransition times what the server adds to a solver step: extracting NodeBipartite, finding its changes and
// encoding the response. The steps themselves are not timed, so run it with -benchtime 200x.
func BenchmarkTransition(b *testing.B) {
	for _, family := range instance.Families() {
		b.Run(family, func(b *testing.B) {
			e := newEpisode(testenv.Generate(b, family, nil), zerolog.Nop())
			var buffer []byte
			t, sent := env.Transition{Done: true}, 0
			for b.Loop() {
				b.StopTimer()
				var err error
				if !t.Done {
					t, err = e.env.Step(b.Context(), env.Pick(t.Actions[0]))
					testenv.Must(b, err)
				}
				if t.Done {
					e = e.copy(false)
					_, err = e.start(b.Context(), branching(0))
					testenv.Must(b, err)
					t, err = e.env.Step(b.Context(), env.Default())
					testenv.Must(b, err)
				}
				b.StartTimer()
				response, err := e.transition(b.Context(), t)
				testenv.Must(b, err)
				buffer, err = proto.MarshalOptions{}.MarshalAppend(buffer[:0], response)
				testenv.Must(b, err)
				sent += len(buffer)
			}
			b.ReportMetric(float64(sent)/float64(b.N), "bytes/step")
		})
	}
}
