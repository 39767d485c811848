//go:build soak && linux

package soak

import (
	"math/rand/v2"
	"time"

	"codeintel/internal/testbed"
)

// card is one kind of move. It is played again until it succeeds, so what a run
// has done does not depend on the machine's speed.
type card struct {
	name string
	// play returns the refusal that kept the move from succeeding. A wrong answer ends the test.
	play func(*agent) error
	// A hand holds this many copies; or else, one hand in oneIn holds one. An odd
	// oneIn reaches both languages.
	copies, oneIn int
	// fragile cards go only to the projects that are closed and opened again. The
	// others' contexts last the whole run, so that what they hoard shows.
	fragile bool
}

var deck = []card{
	{name: "edit", play: (*agent).edit, copies: 8},
	{name: "break and mend a dependant", play: (*agent).breakAndMend, copies: 2},
	{name: "save with feedback", play: (*agent).saveWithFeedback, copies: 3},
	{name: "check a file", play: (*agent).checkAny, copies: 4},
	{name: "check the folder", play: (*agent).checkFolder, oneIn: 3},
	{name: "status", play: (*agent).status, copies: 2},
	{name: "references", play: (*agent).references, copies: 2},
	{name: "search", play: (*agent).search, copies: 1},
	{name: "hang up on a call", play: (*agent).hangUp, copies: 2},
	{name: "switch branch", play: (*agent).switchBranch, copies: 1},
	{name: "rename and undo", play: (*agent).renameAlone, copies: 1},
	{name: "rename among edits", play: (*agent).renameAmongEdits, oneIn: 3},
	{name: "rename with a write refused", play: (*agent).renameWithRefusal, oneIn: 3},
	{name: "rename on a full disk", play: (*agent).renameOnFullDisk, oneIn: 5},
	{name: "rename during a save", play: (*agent).renameDuringSave, oneIn: 5},
	{name: "change a signature", play: (*agent).changeSignature, oneIn: 5},
	{name: "rewrite", play: (*agent).rewrite, oneIn: 5},
	{name: "patch", play: (*agent).patch, oneIn: 5},
	{name: "extract", play: (*agent).extract, oneIn: 7},
	{name: "inline", play: (*agent).inline, oneIn: 7},
	{name: "fix imports", play: (*agent).fixImports, oneIn: 7},
	{name: "move a symbol", play: (*agent).moveSymbol, oneIn: 7},
	{name: "move a file", play: (*agent).moveFile, oneIn: 7},
	{name: "move a folder", play: (*agent).moveFolder, oneIn: 7},
	{name: "run tests", play: (*agent).runTests, oneIn: 7},
	{name: "list unused code", play: (*agent).listUnused, oneIn: 7},
	{name: "trace", play: (*agent).traceJob, oneIn: 7},
	{name: "debug", play: (*agent).debug, oneIn: 3},
	{name: "kill a debugged program", play: (*agent).killDebugged, oneIn: 7},
	{name: "kill a server", play: (*agent).killServer, oneIn: 3},
	{name: "pause a server", play: (*agent).pauseServer, oneIn: 3},
	{name: "freeze a server", play: (*agent).freezeServer, oneIn: 7},
	{name: "refuse a watch", play: (*agent).refuseWatch, oneIn: 3, fragile: true},
	{name: "reopen without events", play: (*agent).reopenDeaf, oneIn: 3, fragile: true},
	{name: "reopen", play: (*agent).reopen, oneIn: 3, fragile: true},
}

func played(c card) string { return "played: " + c.name }

// hand is an agent's cards for one round.
func (a *agent) hand(round int) (hand []card) {
	for i, c := range deck {
		if c.fragile && a.project.number < projectCount/2 {
			continue
		}
		if c.oneIn > 0 && (uint64(a.number+round+i)+*seed)%uint64(c.oneIn) == 0 {
			c.copies = 1
		}
		for range c.copies {
			hand = append(hand, c)
		}
	}
	shuffler := rand.New(rand.NewPCG(*seed, uint64(round*agentCount+a.number)))
	shuffler.Shuffle(len(hand), func(i, j int) { hand[i], hand[j] = hand[j], hand[i] })
	return hand
}

// play plays one whole hand, and then more cards until the end.
func (a *agent) play(end time.Time) {
	for round := 0; ; round++ {
		for _, c := range a.hand(round) {
			if round > 0 && time.Now().After(end) {
				return
			}
			a.insist(c.name, func() error { return c.play(a) })
			a.tally.add(played(c))
			a.memory.sample(a.tally.add("cards"))
		}
	}
}

// askAgain paces an agent that was refused.
const askAgain = 200 * time.Millisecond

// insist repeats a move until it succeeds: the product must come back from every fault.
func (a *agent) insist(what string, move func() error) {
	a.t.Helper()
	for deadline := time.Now().Add(2 * testbed.Patience); ; time.Sleep(askAgain) {
		if a.failed.Err() != nil {
			a.t.SkipNow()
		}
		err := move()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			a.t.Fatalf("%s never succeeds: %v", what, err)
		}
	}
}
