package main

import (
	"fmt"
	"time"
)

// architecture puts the same questions to our graph and to CodeGraph's, through MCP.
func (t *trial) architecture() {
	type explorer struct {
		name, tool string
		server     *server
		arguments  object
	}
	peers := []explorer{{"architecture", "code_intel", connect(t.command(t.codeintel, "serve")), object{"operation": "architecture", "timeoutMs": 120000}}}
	if t.codegraph != "" {
		peers = append(peers, explorer{"codegraph explore", "codegraph_explore", connect(t.command(t.codegraph, "serve", "--mcp")), object{}})
	}
	sizes := make([]int, len(peers))
	for round, label := range []string{"first asking, ", "asked again, "} {
		for number, question := range questions {
			for i, peer := range peers {
				row := label + peer.name
				if round+number == 0 {
					row = "restart to first answer, " + peer.name
				}
				peer.arguments["query"] = question
				t.time(row, func() {
					answer := peer.server.request("tools/call", object{"name": peer.tool, "arguments": peer.arguments})
					if sizes[i] += len(answer); !sourceFile.MatchString(answer) && round+number == 0 {
						must(fmt.Errorf("%s found no file: %s", peer.name, answer))
					}
				})
			}
		}
	}
	for i, peer := range peers {
		peer.server.stop()
		fmt.Printf("  %s: %d bytes an answer, %v of CPU for all %d\n", peer.name, sizes[i]/2/len(questions),
			cpu(peer.server.Cmd).Round(time.Millisecond), 2*len(questions))
	}
}
