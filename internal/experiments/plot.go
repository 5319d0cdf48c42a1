package main

import (
	"fmt"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"

	"github.com/protege-qg/protege/internal/eval"
)

const plotFile = "eta.svg"

// A point is how selection did at one η.
type point struct {
	eta    float64
	result eval.Result
}

// draw plots both measures of fidelity against diversity.
func draw(path string, points []point) error {
	p := plot.New()
	p.X.Label.Text, p.Y.Label.Text = dist1.title, "Mean probability"
	p.Legend.Left = true
	p.Add(plotter.NewGrid())
	var curves []any
	for _, c := range []column{faithful, selector} {
		var curve plotter.XYLabels
		for _, at := range points {
			curve.XYs = append(curve.XYs, plotter.XY{X: at.result.Get(dist1.score).Value, Y: at.result.Get(c.score).Value})
			curve.Labels = append(curve.Labels, fmt.Sprint(at.eta))
		}
		curve.Labels[0] = "η = " + curve.Labels[0]
		labels, err := plotter.NewLabels(curve)
		if err != nil {
			return err
		}
		labels.Offset = vg.Point{X: 2, Y: 5}
		p.Add(labels)
		curves = append(curves, c.title, curve.XYs)
	}
	if err := plotutil.AddLinePoints(p, curves...); err != nil {
		return err
	}
	return p.Save(16*vg.Centimeter, 10*vg.Centimeter, path)
}
