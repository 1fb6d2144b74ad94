package server

import (
	"context"
	"fmt"
	"slices"

	"github.com/branchwork/branchwork/observation"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
	"github.com/branchwork/branchwork/reward"
	"github.com/branchwork/branchwork/solver/param"
)

// plan is a Query whose functions have been looked up.
type plan struct {
	feeds   []*feed
	rewards []reward.Function
	resend  bool
}

func (e *episode) plan(query *pb.Query) (plan, error) {
	p := plan{resend: query.GetResend()}
	for _, function := range query.GetObservations() {
		f, err := e.feed(function)
		if err != nil {
			return plan{}, err
		}
		if slices.Contains(p.feeds, f) {
			return plan{}, refuse(pb.ErrorCode_ERROR_CODE_INVALID_REQUEST, "the query repeats the observation %q", function.Name)
		}
		p.feeds = append(p.feeds, f)
	}
	for _, function := range query.GetRewards() {
		f := reward.Named(function.Name)
		if f == nil {
			return plan{}, unknownFunction("reward", function)
		}
		if err := assign(new(param.Table), function.Options); err != nil {
			return plan{}, err
		}
		p.rewards = append(p.rewards, f)
	}
	return p, nil
}

// feed finds or makes the episode's feed for a function. Options count by value, however they were spelt.
func (e *episode) feed(function *pb.Function) (*feed, error) {
	extractor := observation.New(function.Name)
	if extractor == nil {
		return nil, unknownFunction("observation", function)
	}
	options, err := setOptions(extractor, function)
	if err != nil {
		return nil, err
	}
	key := function.Name
	for _, option := range options.Params {
		key += fmt.Sprint(" ", option.Value())
	}
	if e.feeds[key] == nil {
		e.feeds[key] = &feed{extractor: extractor}
	}
	return e.feeds[key], nil
}

// observe extracts all the observations before it records any as sent, so that an error leaves the feeds as the client
// knows them.
func (e *episode) observe(ctx context.Context, p plan) ([]*pb.Observation, error) {
	for _, f := range p.feeds {
		if err := e.env.Observe(ctx, f.extractor); err != nil {
			return nil, err
		}
	}
	observations := make([]*pb.Observation, len(p.feeds))
	for k, f := range p.feeds {
		if p.resend {
			f.mirrors = nil
		}
		observations[k] = f.changes()
	}
	return observations, nil
}

// totals are the rewards for the episode so far.
func (e *episode) totals(p plan) []float64 {
	totals := make([]float64, len(p.rewards))
	for k, f := range p.rewards {
		totals[k] = f(reward.Progress{}, e.env.Progress())
	}
	return totals
}

func unknownFunction(role string, function *pb.Function) error {
	return refuse(pb.ErrorCode_ERROR_CODE_INVALID_REQUEST, "there is no %s named %q", role, function.Name)
}
