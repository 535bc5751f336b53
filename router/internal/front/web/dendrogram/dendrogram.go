// Package dendrogram lays out a tree of things by their distances, which are shares from 0 to 1.
// It clusters them by average linkage, and puts each join on a logarithmic axis.
package dendrogram

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mattn/go-runewidth"
)

// The sizes, in the units of the drawing.
const (
	rowHeight   = 26
	axisHeight  = 28
	treeWidth   = 560
	letterWidth = 8
	margin      = 12
	// maxLabel is how many columns of a name are shown.
	maxLabel = 36
	// decades is how many powers of ten the axis spans. It ends at 100%.
	decades = 4
)

// A Drawing has the names on the left, and the tree to their right.
type Drawing struct {
	Width, Height int
	Leaves        []Leaf
	Joins         []Join
	Ticks         []Tick
}

// A Leaf is a name, whose label ends at X.
type Leaf struct {
	Name, Label string
	X, Y        int
}

// A Join is where two clusters meet. Path is an SVG path from one to the other.
type Join struct {
	Path, Label string
	X, Y        int
}

// A Tick is a mark of the axis.
type Tick struct {
	Label string
	X     int
}

type cluster struct {
	// members are indices of names. A leaf has one, and no parts.
	members  []int
	parts    []*cluster
	distance float64
}

// Draw lays out one name or more. Row i of distances has those to the names before i.
func Draw(names []string, distances [][]float64) *Drawing {
	labels := make([]string, len(names))
	left := 0
	for i, name := range names {
		labels[i] = runewidth.Truncate(name, maxLabel, "…")
		left = max(left, runewidth.StringWidth(labels[i])*letterWidth+2*margin)
	}
	d := &Drawing{Width: left + treeWidth + 5*margin, Height: axisHeight + len(names)*rowHeight}
	xOf := func(share float64) int {
		along := 1 + math.Log10(share)/decades
		return left + margin + int(treeWidth*max(along, 0))
	}
	for power := -decades; power <= 0; power++ {
		d.Ticks = append(d.Ticks, Tick{percent(math.Pow10(power)), xOf(math.Pow10(power))})
	}

	var place func(c *cluster) (x, y int)
	place = func(c *cluster) (x, y int) {
		if c.parts == nil {
			y = axisHeight + len(d.Leaves)*rowHeight + rowHeight/2
			d.Leaves = append(d.Leaves, Leaf{names[c.members[0]], labels[c.members[0]], left - margin/2, y})
			return left, y
		}
		x1, y1 := place(c.parts[0])
		x2, y2 := place(c.parts[1])
		x = xOf(c.distance)
		y = (y1 + y2) / 2
		path := fmt.Sprintf("M%d %dH%dV%dH%d", x1, y1, x, y2, x2)
		d.Joins = append(d.Joins, Join{path, percent(c.distance), x, y})
		return x, y
	}
	place(link(distances))
	return d
}

// link joins the two nearest clusters until one is left. That takes cubic time, so it is for a few dozen names.
func link(distances [][]float64) *cluster {
	clusters := make([]*cluster, len(distances))
	for i := range clusters {
		clusters[i] = &cluster{members: []int{i}}
	}
	for len(clusters) > 1 {
		var first, second int
		nearest := math.Inf(1)
		for i := range clusters {
			for j := i + 1; j < len(clusters); j++ {
				if distance := average(distances, clusters[i], clusters[j]); distance < nearest {
					nearest = distance
					first, second = i, j
				}
			}
		}
		parts := []*cluster{clusters[first], clusters[second]}
		clusters[first] = &cluster{slices.Concat(parts[0].members, parts[1].members), parts, nearest}
		clusters = slices.Delete(clusters, second, second+1)
	}
	return clusters[0]
}

func average(distances [][]float64, a, b *cluster) float64 {
	sum := 0.0
	for _, i := range a.members {
		for _, j := range b.members {
			sum += distances[max(i, j)][min(i, j)]
		}
	}
	return sum / float64(len(a.members)*len(b.members))
}

// percent keeps two significant digits.
func percent(share float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(100*share, 'g', 2, 64), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + "%"
}
