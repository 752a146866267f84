package harness

import (
	"fmt"
	"io"
	"iter"
	"math"
	"regexp"
	"slices"
	"strings"
)

// A Row is a named Case, which is built only if it is selected.
type Row struct {
	Name string
	Case func() Case
}

// BestPeer selects the fastest peer of each row.
const BestPeer = "best peer"

// A Suite is a set of rows that are summarized together.
type Suite struct {
	Name        string
	Description string
	Peers       []string // implementation names, or BestPeer; each gets a summary line
	Rows        iter.Seq[Row]
}

// An Outcome is a row's ratio to the first peer of its suite.
type Outcome struct {
	Row   string
	Peer  string
	Ratio float64
}

// Run prints the rows whose "suite/row" name matches filter, and then a summary for
// each peer. A ratio above 1 means that selforg is faster or smaller.
func (s Suite) Run(w io.Writer, filter *regexp.Regexp, rounds int) ([]Outcome, error) {
	var outcomes []Outcome
	ratios := make([][]float64, len(s.Peers))
	for row := range s.Rows {
		name := s.Name + "/" + row.Name
		if !filter.MatchString(name) {
			continue
		}
		benchmark := row.Case()
		scores := benchmark.Run(rounds)
		text := formatRow(row.Name, benchmark.Unit, scores)
		if len(outcomes) == 0 {
			text = fmt.Sprintf("\n## %s: %s\n%s", s.Name, s.Description, text)
		}
		if _, err := io.WriteString(w, text); err != nil {
			return nil, err
		}
		for i, peer := range s.Peers {
			if score := selectScore(scores, peer); score.Name != "" {
				ratios[i] = append(ratios[i], score.Ratio)
			}
		}
		first := selectScore(scores, s.Peers[0])
		outcomes = append(outcomes, Outcome{name, first.Name, first.Ratio})
	}
	for i, peer := range s.Peers {
		if _, err := io.WriteString(w, formatSummary(peer, ratios[i])); err != nil {
			return nil, err
		}
	}
	return outcomes, nil
}

func formatRow(name, unit string, scores []Score) string {
	if unit == "" {
		unit = "ns"
	}
	var b strings.Builder
	fmt.Fprintf(&b, "%-44s %8.2f %s", name, scores[0].Value, unit)
	for _, peer := range scores[1:] {
		fmt.Fprintf(&b, " | %s %.2f (%.2fx)", peer.Name, peer.Value, peer.Ratio)
	}
	return b.String() + "\n"
}

// selectScore returns the score of the named peer, or a Score with no name if it is absent.
func selectScore(scores []Score, peer string) Score {
	best := Score{Ratio: math.Inf(1)}
	for _, score := range scores[1:] {
		if (peer == BestPeer || peer == score.Name) && score.Ratio < best.Ratio {
			best = score
		}
	}
	return best
}

func formatSummary(peer string, ratios []float64) string {
	if len(ratios) == 0 {
		return ""
	}
	return fmt.Sprintf("=> against %s: geometric mean %.2fx, lowest %.2fx\n", peer, computeGeometricMean(ratios), slices.Min(ratios))
}
