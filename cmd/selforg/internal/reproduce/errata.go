package reproduce

import "fmt"

const (
	countsAccesses    = "The table reads k as a number of accesses; the prose makes it a position."
	countBelowOptimal = "Count is printed below optimal, which cannot happen."
	wrongPercentage   = "The percentage does not follow from the costs in its row."
)

// errata holds the known mistakes of each section.
var errata = map[string][]erratum{
	"3.2": {{"The last row moves D to the front instead of one position.", []string{"transpose row 8"}}},
	"3.5": {{
		"No jump function gives this table: rows 3 and 4 move C when B and A are accessed.",
		listRowAndTotalLabels("jump:1", 1, 8),
	}},
	"3.6":  {{"The table's own rows add up to 21.", []string{"every:2 total"}}},
	"3.7":  {{"Row 9 charges 4 for position 3, and moves C although no key is accessed twice in a row.", listRowAndTotalLabels("in-a-row:3", 9, 9)}},
	"3.10": {{countsAccesses, listRowAndTotalLabels("pos:4", 5, 8)}},
	"3.11": {{countsAccesses + " As printed, it is bitner:4.", listRowAndTotalLabels("switch:4", 5, 12)}},
	"4.1": {
		{
			"These values have 9.5 as the middle coefficient, where the text derives 8.5.",
			listCellLabels([]string{"0.1 t=3", "0.35 t=3", "0.5 t=3"}, "bound", "mtf"),
		},
		{
			"The printed cost is not the sum over the search tree, and the ratio inherits the error.",
			listCellLabels([]string{"0.1 t=4", "0.1 t=5", "0.35 t=5", "0.5 t=5"}, "mtf", "ratio"),
		},
	},
	"4.2": {
		{"Equation 4.1 tends to 0 as t grows, so it cannot give this column.", listCellLabels(listRowLabels("4.2"), "bound", "ratio")},
		{
			"Equation 4.15 gives thousands as printed, since 4.14 does not add up to 1. Ours is normalised, with b = 0 and N = αt, which Kim leaves open.",
			listCellLabels(listRowLabels("4.2"), "optimal"),
		},
	},
	"5.2": {
		{countBelowOptimal, listCellLabels([]string{"0.1 t=140", "0.1 t=340"}, "count", "count%")},
		{wrongPercentage, []string{"0.1 t=20 transpose%"}},
	},
	"5.3": {{wrongPercentage, []string{"0.18 t=20 count%", "0.18 t=40 mtf%"}}},
	"5.4": {
		{"No cost is below 1; four new keys cost 2.50.", listCellLabels([]string{"0.25 t=4"}, "optimal", "mtf%", "transpose%", "count%")},
		{wrongPercentage, []string{"0.25 t=40 transpose%"}},
	},
	"5.5": {{wrongPercentage, []string{"0.35 t=20 mtf%", "0.35 t=20 transpose%", "0.35 t=100 count%"}}},
	"5.7": {{
		countBelowOptimal + " The row's percentages imply an optimal cost near 81.",
		listCellLabels([]string{"0.5 t=500"}, "count", "mtf%", "transpose%", "count%"),
	}},
	"5.10": {{
		"So few keys cannot have the row's optimal cost, which is at most (D+1)/2.",
		listCellLabels([]string{"case2 t=50", "case2 t=100", "case2 t=200"}, "distinct"),
	}},
	"6.1": {{"The word occurs more than once; the printed total of 32 counts it so.", []string{"is", "the", "a"}}},
	"6.2": {{
		"0.25 × 6/20 is 0.075, so the sum and every updated probability are wrong.",
		append(listCellLabels([]string{"across", "at", "from", "on", "forward", "under"}, "updated"), "at weighted", "sum weighted"),
	}},
	claimsName: listClaimErrata(),
}

// listRowAndTotalLabels returns the labels of some rows of an example, and of its total.
func listRowAndTotalLabels(rule string, first, last int) (labels []string) {
	for i := first; i <= last; i++ {
		labels = append(labels, fmt.Sprintf("%s row %d", rule, i))
	}
	return append(labels, rule+" total")
}

// listCellLabels returns the label of each column in each row.
func listCellLabels(rows []string, columns ...string) (labels []string) {
	for _, r := range rows {
		for _, column := range columns {
			labels = append(labels, r+" "+column)
		}
	}
	return labels
}

func listRowLabels(name string) (labels []string) {
	for _, r := range parsePrintedRows(name) {
		labels = append(labels, r.formatLabel())
	}
	return labels
}
