//! The thesis's two kinds of figure, as SVG. They hold numbers only, and no text from a corpus.

use std::error::Error;

use plotters::coord::Shift;
use plotters::prelude::*;

use super::{Growth, Statistics};

/// Why a plot could not be drawn.
pub type PlotError = Box<dyn Error + Send + Sync>;

type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// Told apart with any kind of colour blindness.
const COLOURS: [RGBColor; 3] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
];
const TITLE: (&str, u32) = ("sans-serif", 20);
const LABEL: (&str, u32) = ("sans-serif", 15);

/// Categories against tokens read, with a curve for each threshold.
pub fn growth(growth: &Growth) -> Result<String, PlotError> {
    let points: Vec<_> = [(0, [0; 3])]
        .into_iter()
        .chain(growth.sample(200))
        .collect();
    let most = growth.categories_after(growth.tokens())[0];
    draw((800, 500), |canvas| {
        let mut chart = frame(canvas, "Category growth")
            .build_cartesian_2d(0..growth.tokens().max(1), 0..most + most / 10 + 1)?;
        (chart
            .configure_mesh()
            .light_line_style(TRANSPARENT)
            .label_style(LABEL))
        .x_desc("Tokens read")
        .y_desc("Categories")
        .draw()?;
        for (curve, (threshold, colour)) in Growth::THRESHOLDS.iter().zip(COLOURS).enumerate() {
            let line = points
                .iter()
                .map(|(tokens, counts)| (*tokens, counts[curve]));
            let style = colour.stroke_width(2);
            (chart.draw_series(LineSeries::new(line, style))?)
                .label(format!("seen {threshold} or more times"))
                .legend(move |(x, y)| PathElement::new([(x, y), (x + 20, y)], style));
        }
        (chart
            .configure_series_labels()
            .label_font(LABEL)
            .background_style(WHITE))
        .position(SeriesLabelPosition::UpperLeft)
        .draw()?;
        Ok(())
    })
}

/// Two histograms of complexity: over distinct categories, and over tokens.
pub fn complexity(statistics: &Statistics) -> Result<String, PlotError> {
    let bars = &statistics.complexities;
    let by_type: Vec<_> = bars
        .iter()
        .map(|bar| (bar.complexity, bar.categories as f64))
        .collect();
    let by_token: Vec<_> = bars
        .iter()
        .map(|bar| (bar.complexity, bar.tokens as f64))
        .collect();
    draw((800, 700), |canvas| {
        let (upper, lower) = canvas.split_vertically(350);
        histogram(&upper, "Categories", &by_type, COLOURS[0])?;
        histogram(&lower, "Tokens", &by_token, COLOURS[1])
    })
}

fn histogram(
    canvas: &Canvas,
    unit: &str,
    bars: &[(usize, f64)],
    colour: RGBColor,
) -> Result<(), PlotError> {
    let widest = bars.last().map_or(1, |(complexity, _)| *complexity);
    let tallest = bars.iter().map(|(_, height)| *height).fold(10.0, f64::max);
    let mut chart = frame(canvas, &format!("{unit} by complexity"))
        .build_cartesian_2d(0.0..widest.max(9) as f64 + 1.0, 0.0..tallest * 1.05)?;
    (chart
        .configure_mesh()
        .disable_x_mesh()
        .light_line_style(TRANSPARENT)
        .label_style(LABEL))
    .x_label_formatter(&|x| format!("{x:.0}"))
    .y_label_formatter(&|y| format!("{y:.0}"))
    .x_desc("Complexity")
    .y_desc(unit)
    .draw()?;
    // Complexities are odd, so a bar may be nearly two wide.
    chart.draw_series(bars.iter().map(|&(complexity, height)| {
        let middle = complexity as f64;
        Rectangle::new(
            [(middle - 0.8, 0.0), (middle + 0.8, height)],
            colour.filled(),
        )
    }))?;
    Ok(())
}

fn frame<'a, 'b>(canvas: &'a Canvas<'b>, title: &str) -> ChartBuilder<'a, 'static, SVGBackend<'b>> {
    let mut builder = ChartBuilder::on(canvas);
    builder
        .caption(title, TITLE)
        .margin(15)
        .margin_right(35)
        .x_label_area_size(45)
        .y_label_area_size(75);
    builder
}

fn draw(
    size: (u32, u32),
    paint: impl FnOnce(&Canvas) -> Result<(), PlotError>,
) -> Result<String, PlotError> {
    let mut svg = String::new();
    {
        let canvas = SVGBackend::with_string(&mut svg, size).into_drawing_area();
        canvas.fill(&WHITE)?;
        paint(&canvas)?;
        canvas.present()?;
    }
    Ok(svg)
}
