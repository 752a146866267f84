package report

import (
	"fmt"
	"html/template"
	"image/color"
	"math"
	"strconv"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

// A chart is one figure. Its text is HTML around the drawing, which holds only
// numbers and the axes' labels, so nothing from the trace ever enters the SVG.
type chart struct {
	Title, Caption string
	Series         []series
	x, y           axis
	mayOverlap     bool // the series are rules, whose values may coincide
}

// A stroke is how a series is drawn. The page's legend has a class for each.
type stroke string

const (
	solid      stroke = "solid"
	dashed     stroke = "dashed"
	dots       stroke = "dots"
	markedLine stroke = "marked" // a line with its points marked
)

type series struct {
	Name   string
	Stroke stroke
	color  color.RGBA
	points plotter.XYs
}

// An axis always covers minValue..maxValue, and more if the series need it.
type axis struct {
	label              string
	minValue, maxValue float64
	isLogarithmic      bool
	isPercent          bool
	ticks              []float64 // if they are not to be round numbers
}

var (
	gray      = color.RGBA{0x6b, 0x72, 0x80, 0xff}
	gridColor = color.RGBA{0xd9, 0xdd, 0xe3, 0xff}
)

// getSeriesColor returns the i-th of Okabe and Ito's colors, which color-blind readers can
// tell apart, and of a few darker ones after them.
func getSeriesColor(i int) color.RGBA {
	palette := [...]uint32{0x0072b2, 0xd55e00, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x332288, 0x882255, 0x999933, 0x000000}
	rgb := palette[i%len(palette)]
	return color.RGBA{uint8(rgb >> 16), uint8(rgb >> 8), uint8(rgb), 0xff}
}

// Color returns the series' color for the legend.
func (s series) Color() string {
	return fmt.Sprintf("#%02x%02x%02x", s.color.R, s.color.G, s.color.B)
}

func (c *chart) addSeries(name string, style stroke, lineColor color.RGBA, points ...plotter.XY) {
	if len(points) > 0 {
		c.Series = append(c.Series, series{name, style, lineColor, points})
	}
}

// SVG draws the chart.
func (c chart) SVG() (template.HTML, error) {
	p := plot.New()
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = gridColor, gridColor
	p.Add(grid)
	for i, s := range c.Series {
		if err := s.addTo(p, c.getLineWidth(i)); err != nil {
			return "", fmt.Errorf("%s: %w", c.Title, err)
		}
	}
	c.x.applyTo(&p.X)
	c.y.applyTo(&p.Y)

	canvas := vgsvg.New(400, 225)
	p.Draw(draw.Crop(draw.New(canvas), 2, -6, 2, -7))
	var document strings.Builder
	if _, err := canvas.WriteTo(&document); err != nil {
		return "", err
	}
	_, element, _ := strings.Cut(document.String(), "<svg") // HTML takes no XML prolog
	return template.HTML("<svg" + element), nil
}

// getLineWidth makes each overlapping line thinner than the last, so that all show
// where their values are equal.
func (c chart) getLineWidth(index int) vg.Length {
	if !c.mayOverlap {
		return 1.6
	}
	return max(1.1, 2.6-0.55*vg.Length(index))
}

func (s series) addTo(p *plot.Plot, width vg.Length) error {
	line, marks, err := plotter.NewLinePoints(s.points)
	if err != nil {
		return err
	}
	line.Color, line.Width = s.color, width
	if s.Stroke == dashed {
		line.Width, line.Dashes = 1, []vg.Length{4, 3}
	}
	marks.Color, marks.Shape, marks.Radius = s.color, draw.CircleGlyph{}, width+0.8
	if s.Stroke != dots {
		p.Add(line)
	}
	if s.Stroke == dots || s.Stroke == markedLine || len(s.points) == 1 {
		p.Add(marks)
	}
	return nil
}

func (a axis) applyTo(target *plot.Axis) {
	sans := font.Font{Typeface: "Liberation", Variant: "Sans"}
	target.Min, target.Max = min(target.Min, a.minValue), max(target.Max, a.maxValue)
	target.Label.Text, target.Label.Padding = a.label, 4
	target.Label.TextStyle.Font, target.Tick.Label.Font = font.From(sans, 10), font.From(sans, 9)
	target.Label.TextStyle.Color, target.Tick.Label.Color, target.Color, target.Tick.Color = gray, gray, gray, gray
	target.Padding, target.Tick.Length, target.Tick.Marker = 0, 4, a
	if a.isLogarithmic {
		target.Scale = plot.LogScale{}
	}
}

// Ticks gives round numbers with short labels, where plot's own say 1e+06.
func (a axis) Ticks(minValue, maxValue float64) (ticks []plot.Tick) {
	values := a.ticks
	switch {
	case len(values) > 0:
	case a.isLogarithmic:
		values = listRoundNumbers(minValue, maxValue, maxValue/minValue < 300)
	default:
		step := listRoundNumbers((maxValue-minValue)/6, maxValue-minValue, true)[0]
		for n := math.Ceil(minValue / step); n <= maxValue/step+1e-9; n++ {
			values = append(values, n*step)
		}
	}
	for _, value := range values {
		ticks = append(ticks, plot.Tick{Value: value, Label: a.formatTick(value)})
	}
	return ticks
}

// listRoundNumbers returns the powers of ten in a range and, if isDense, their doubles
// and halves too.
func listRoundNumbers(minValue, maxValue float64, isDense bool) (numbers []float64) {
	for power := int(math.Floor(math.Log10(minValue))); math.Pow10(power) <= maxValue; power++ {
		for _, digit := range []float64{1, 2, 5} {
			if n := digit * math.Pow10(power); minValue <= n && n <= maxValue && (isDense || digit == 1) {
				numbers = append(numbers, n)
			}
		}
	}
	return numbers
}

func (a axis) formatTick(value float64) string {
	suffix := ""
	switch {
	case a.isPercent:
		value, suffix = 100*value, "%"
	case value >= 1e9:
		value, suffix = value/1e9, "G"
	case value >= 1e6:
		value, suffix = value/1e6, "M"
	case value >= 1e3:
		value, suffix = value/1e3, "k"
	}
	return strconv.FormatFloat(value, 'g', 4, 64) + suffix
}
