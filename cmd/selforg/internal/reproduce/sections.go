package reproduce

import (
	"fmt"
	"slices"
	"strings"
)

// A section is one table of the dissertation, RFC's regret, or the claims.
type section struct {
	name          string
	title         string
	computeChecks func(cache *experimentCache, name string) []check
}

const (
	rfcName    = "rfc"
	claimsName = "claims"
	costsTitle = "keys and mean costs by α and t; a % is over optimal, from the printed costs"
	zipfTitle  = "keys and optimal cost by α and t; zipf is D/ln D and random D/2, from the printed D"
)

var sections = []section{
	newExampleSection("3.1", "mtf"),
	newExampleSection("3.2", "transpose"),
	newExampleSection("3.3", "count"),
	newExampleSection("3.4", "move-ahead:2"),
	newExampleSection("3.5", "jump:1"),
	newExampleSection("3.6", "every:2"),
	newExampleSection("3.7", "in-a-row:3"),
	newExampleSection("3.8", "batched:2"),
	newExampleSection("3.9", "wait:3"),
	newExampleSection("3.10", "pos:4"),
	newExampleSection("3.11", "switch:4", "bitner:4"),
	{"4.1", "equation 4.1 and the exact cost of MTF, by α and t", checkBoundAgainstExactCost},
	{"4.2", "equation 4.1 and equation 4.15, by α", checkBoundAgainstOptimalCost},
	{"5.1", zipfTitle, checkSimulationTable},
	{"5.1.1", zipfTitle, checkSimulationTable},
	{"5.2", costsTitle, checkSimulationTable},
	{"5.3", costsTitle, checkSimulationTable},
	{"5.4", costsTitle, checkSimulationTable},
	{"5.5", costsTitle, checkSimulationTable},
	{"5.6", costsTitle, checkSimulationTable},
	{"5.7", costsTitle, checkSimulationTable},
	{"5.8", "the best distance for move-ahead, by α", checkSimulationTable},
	{"5.9", costsTitle, checkSimulationTable},
	{"5.10", costsTitle, checkSimulationTable},
	{"5.11", costsTitle, checkSimulationTable},
	{"5.12", "mean costs of longer runs, by α and t", checkSimulationTable},
	{"5.13", "mean costs on five files, and with locality at their entry rates", checkSimulationTable},
	{"6.1", "the words of a short text, counted", checkWordCounts},
	{"6.2", "the update of a word's probability", checkProbabilityUpdate},
	{rfcName, "regret on BAAB repeated, beside n²√T for n = 2", checkRegretBounds},
	{claimsName, "what the papers conclude; costs are at t = 500 unless stated", checkClaims},
}

func listSectionNames() (names []string) {
	for _, s := range sections {
		names = append(names, s.name)
	}
	return names
}

// getChapter returns "5" for Table 5.1.1.
func getChapter(name string) string {
	number, _, _ := strings.Cut(name, ".")
	return number
}

// selectSections returns the sections that args name, each once, in the papers' order.
func selectSections(args []string) ([]section, error) {
	isSelected := map[string]bool{}
	for _, arg := range args {
		names := slices.DeleteFunc(listSectionNames(), func(name string) bool {
			return !slices.Contains([]string{"all", name, getChapter(name)}, strings.ToLower(arg))
		})
		if len(names) == 0 {
			return nil, fmt.Errorf("no table %q; choose from %s", arg, validTables)
		}
		for _, name := range names {
			isSelected[name] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(sections), func(s section) bool { return len(args) > 0 && !isSelected[s.name] }), nil
}

const validTables = "3.1 to 3.11, 4.1, 4.2, 5.1 to 5.13, 5.1.1, 6.1, 6.2, a chapter such as 5, rfc, claims or all"

// A result is a section, checked.
type result struct {
	Name   string  `json:"table"`
	Title  string  `json:"title"`
	Checks []check `json:"checks"`
}

func (s section) runChecks(cache *experimentCache) result {
	return result{s.name, s.title, applyErrata(s.computeChecks(cache, s.name), errata[s.name])}
}
