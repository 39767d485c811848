package main

import (
	"math"
	"slices"
	"time"
)

// sample is the measurements of one thing.
type sample []float64

func (s sample) quantile(q float64) float64 {
	if len(s) == 0 {
		return math.NaN()
	}
	sorted, at := slices.Sorted(slices.Values(s)), q*float64(len(s)-1)
	low, high := sorted[int(at)], sorted[int(math.Ceil(at))]
	return low + (high-low)*(at-math.Floor(at))
}

func (s sample) median() float64 { return s.quantile(0.5) }

func (s *sample) add(value float64) { *s = append(*s, value) }

// time adds how many milliseconds work takes.
func (s *sample) time(work func()) {
	start := time.Now()
	work()
	s.add(float64(time.Since(start)) / float64(time.Millisecond))
}

// inTurns runs each rival once a round, starting with another each time.
func inTurns(rounds int, rivals ...func(round int)) {
	for round := range rounds {
		for i := range rivals {
			rivals[(i+round)%len(rivals)](round)
		}
	}
}
