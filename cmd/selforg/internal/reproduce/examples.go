package reproduce

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/selforg-go/selforg/adapt"
	"github.com/selforg-go/selforg/table"
	"github.com/selforg-go/selforg/table/predict"
)

// An example is a table of chapter 3, as printed. The list starts as ABCD.
type example struct {
	accesses string // one letter per access
	costs    string // one digit per access
	total    int
	lists    string // after each access
}

var examples = map[string]example{
	"3.1":  {"ABCDABCD", "12344444", 26, "ABCD BACD CBAD DCBA ADCB BADC CBAD DCBA"},
	"3.2":  {"ABCDABCD", "12344124", 21, "ABCD BACD BCAD BCDA BCAD BCAD CBAD DCBA"},
	"3.3":  {"ABBDCACA", "12244242", 21, "ABCD ABCD BACD BADC BADC BADC BACD ABCD"},
	"3.4":  {"ABCDABCD", "12344414", 23, "ABCD BACD CBAD CDBA CADB CBAD CBAD CDBA"},
	"3.5":  {"DCBADCBA", "43214132", 20, "ABCD ABCD ACBD CABD CABD CABD CABD CABD"},
	"3.6":  {"ABCDABCD", "12342324", 20, "ABCD ABCD CABD CABD ACBD ACBD CABD CABD"},
	"3.7":  {"ABCDABCDC", "123412344", 24, "ABCD ABCD ABCD ABCD ABCD ABCD ABCD ABCD CABD"},
	"3.8":  {"ADBBCABDCC", "1422321433", 25, "ABCD ABCD ABCD BACD BACD BACD BACD BACD BACD CBAD"},
	"3.9":  {"ABBDCABDC", "122431243", 22, "ABCD ABCD ABCD ABCD ABCD ABCD BACD BACD BACD"},
	"3.10": {"ABCDABCD", "12344234", 23, "ABCD BACD BCAD BCDA ABCD BACD CBAD DCBA"},
	"3.11": {"ABCDABCDABCD", "123444224422", 34, "ABCD BACD CBAD DCBA DCAB DCBA CDBA DCBA DCAB DCBA CDBA DCBA"},
}

// newExampleSection checks a table of chapter 3 against each of the rules.
func newExampleSection(name string, rules ...string) section {
	title := "access, cost and list from ABCD, under " + strings.Join(rules, " and ")
	return section{name, title, func(*experimentCache, string) (checks []check) {
		for _, rule := range rules {
			checks = append(checks, examples[name].checkRule(rule)...)
		}
		return checks
	}}
}

func (e example) checkRule(rule string) (checks []check) {
	list, total := newList(adapt.MustParse(rule), []byte("ABCD")...), 0
	for i, printedList := range strings.Fields(e.lists) {
		key := e.accesses[i]
		cost := list.Access(key)
		total += cost
		checks = append(checks, compareText(fmt.Sprintf("%s row %d", rule, i+1),
			fmt.Sprintf("%c %c %s", key, e.costs[i], printedList),
			fmt.Sprintf("%c %d %s", key, cost, slices.Collect(list.Keys()))))
	}
	return append(checks, compareText(rule+" total", strconv.Itoa(e.total), strconv.Itoa(total)))
}

// countedText is the input of Table 6.1, quoted from it.
const countedText = "Text modeling is the study of how a literary text is generated. " +
	"The field is a relatively old discipline that has taken on new life " +
	"due to recent developments in artificial intelligence."

func checkWordCounts(_ *experimentCache, name string) (checks []check) {
	counts := table.New[string, int](table.WithRule(adapt.MustParse("count")))
	words := strings.Fields(strings.ToLower(countedText))
	for _, word := range words {
		counts.Update(strings.TrimSuffix(word, "."), func(n int, _ bool) int { return n + 1 })
	}
	for _, r := range parsePrintedRows(name) {
		n, _ := counts.Peek(r.subject)
		checks = append(checks, compareExact(r.subject, r.cells["sum"], float64(n)))
	}
	return append(checks,
		compareExact("distinct words", "27", float64(counts.Len())),
		compareExact("all words", "32", float64(len(words))))
}

func checkProbabilityUpdate(_ *experimentCache, name string) (checks []check) {
	rows := parsePrintedRows(name)
	p, counts := make([]float64, len(rows)), make([]int, len(rows))
	var accesses, sum float64
	for i, r := range rows {
		p[i], counts[i] = r.getValue("p"), int(r.getValue("count"))
		accesses += r.getValue("count")
	}
	for i, updated := range must(predict.UpdateExact(p, counts)) {
		r, weighted := rows[i], p[i]*float64(counts[i])/accesses
		sum += weighted
		checks = append(checks,
			compareExact(r.subject+" weighted", r.cells["weighted"], weighted),
			compareExact(r.subject+" updated", r.cells["updated"], updated))
	}
	return append(checks, compareExact("sum weighted", "0.2895", sum))
}
