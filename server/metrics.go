package server

import (
	"context"
	"crypto/tls"
	"errors"
	"log"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"github.com/branchwork/branchwork/internal/access"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
)

// metrics take their labels from the protocol and the solver, never from a client's text.
type metrics struct {
	registry             *prometheus.Registry
	steps, refusedTokens prometheus.Counter
	ended, errors        *prometheus.CounterVec
	latency              *prometheus.HistogramVec
	memory               prometheus.Histogram
}

func newMetrics(s *Server) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	create := promauto.With(prometheus.WrapRegistererWithPrefix("branchwork_", registry))
	gauge := func(name, help string, value *atomic.Int64) {
		create.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(value.Load()) })
	}
	gauge("sessions", "Open sessions.", &s.sessions.used)
	gauge("episodes", "Episodes held, with loaded models and forks.", &s.episodes.used)
	gauge("episodes_running", "Episodes that have started and not ended.", &s.running)
	return &metrics{
		registry:      registry,
		steps:         create.NewCounter(prometheus.CounterOpts{Name: "steps_total", Help: "Steps taken."}),
		refusedTokens: create.NewCounter(prometheus.CounterOpts{Name: "refused_tokens_total", Help: "Calls without the token."}),
		ended:         create.NewCounterVec(prometheus.CounterOpts{Name: "episodes_ended_total", Help: "Episodes played to an end."}, []string{"status"}),
		errors:        create.NewCounterVec(prometheus.CounterOpts{Name: "errors_total", Help: "Requests answered with an error."}, []string{"code"}),
		latency: create.NewHistogramVec(prometheus.HistogramOpts{
			Name: "request_seconds", Help: "From a request's arrival to its response.", Buckets: prometheus.ExponentialBuckets(25e-6, 4, 12),
		}, []string{"operation"}),
		memory: create.NewHistogram(prometheus.HistogramOpts{
			Name: "episode_memory_bytes", Help: "The solver's memory at an episode's end.", Buckets: prometheus.ExponentialBuckets(megabyte, 4, 8),
		}),
	}
}

var operations = new(pb.SessionRequest).ProtoReflect().Descriptor().Oneofs().ByName("operation")

func operationOf(request *pb.SessionRequest) string {
	if field := request.ProtoReflect().WhichOneof(operations); field != nil {
		return string(field.Name())
	}
	return "none"
}

func (m *metrics) record(j job, response *pb.SessionResponse) {
	m.latency.WithLabelValues(operationOf(j.request)).Observe(time.Since(j.arrived).Seconds())
	if refusal := response.GetError(); refusal != nil {
		m.errors.WithLabelValues(strings.ToLower(strings.TrimPrefix(refusal.Code.String(), "ERROR_CODE_"))).Inc()
	}
	t := response.GetTransition()
	if t != nil && j.request.GetStep() != nil {
		m.steps.Inc()
	}
	if t != nil && t.Decision == "" {
		m.ended.WithLabelValues(t.Statistics.Status).Inc()
		m.memory.Observe(float64(t.Statistics.MemoryBytes))
	}
}

// ServeMetrics serves /metrics for Prometheus until ctx ends, under the same access rules as Serve.
func (s *Server) ServeMetrics(ctx context.Context, listener net.Listener) error {
	if err := s.mayServe(listener.Addr()); err != nil {
		return errors.Join(err, listener.Close())
	}
	private, page := isUnix(listener.Addr()), promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{})
	if config := s.tlsConfig(); config != nil && !private {
		listener = tls.NewListener(listener, config)
	}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /metrics", func(w http.ResponseWriter, r *http.Request) {
		if private || s.authorized(r.Header.Values(access.TokenHeader), r.RemoteAddr) {
			page.ServeHTTP(w, r)
			return
		}
		w.Header().Set("WWW-Authenticate", "Bearer")
		http.Error(w, wrongToken, http.StatusUnauthorized)
	})
	web := &http.Server{
		Handler: routes, ReadTimeout: handshakeTime, WriteTimeout: handshakeTime, MaxHeaderBytes: headerBytes,
		ErrorLog: log.New(s.options.Log, "", 0),
	}
	defer context.AfterFunc(ctx, func() { _ = web.Close() })()
	if err := web.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
