//! Figure 3: the five supertags that get the most attention, for each encoder and data set.

use super::outcome::Outcome;
use anyhow::Result;
use plotters::prelude::*;
use std::collections::BTreeMap;

const TOP: usize = 5;
const PANEL: (u32, u32) = (720, 200);
const BAR: RGBColor = RGBColor(0, 114, 178);

pub fn draw(outcomes: &[Outcome]) -> Result<Option<String>> {
    let mut panels = BTreeMap::<String, BTreeMap<&str, Vec<f64>>>::new();
    for Outcome {
        cell, attention, ..
    } in outcomes
    {
        for (category, weight) in attention {
            let panel = panels
                .entry(format!("{}, {}", cell.encoder, cell.set.to_uppercase()))
                .or_default();
            panel.entry(category).or_default().push(*weight);
        }
    }
    if panels.is_empty() {
        return Ok(None);
    }
    let mut svg = String::new();
    let canvas = SVGBackend::with_string(&mut svg, (PANEL.0, PANEL.1 * panels.len() as u32))
        .into_drawing_area();
    canvas.fill(&WHITE)?;
    for (area, (title, weights)) in canvas
        .split_evenly((panels.len(), 1))
        .into_iter()
        .zip(&panels)
    {
        let mut means = Vec::from_iter(
            weights
                .iter()
                .map(|(&category, runs)| (category, super::statistics::mean(runs))),
        );
        means.sort_by(|left, right| left.1.total_cmp(&right.1));
        let top = &means[means.len().saturating_sub(TOP)..];
        let mut chart = ChartBuilder::on(&area)
            .caption(title, ("sans-serif", 18))
            .margin(10)
            .x_label_area_size(36)
            .y_label_area_size(250)
            .build_cartesian_2d(
                0.0..top[top.len() - 1].1 * 1.1,
                (0..top.len() - 1).into_segmented(),
            )?;
        let name = |place: &SegmentValue<usize>| match place {
            SegmentValue::CenterOf(rank) => top[*rank].0.to_owned(),
            _ => String::new(),
        };
        chart
            .configure_mesh()
            .disable_mesh()
            .label_style(("sans-serif", 14))
            .x_labels(6)
            .y_label_formatter(&name)
            .x_desc("Mean attention weight")
            .draw()?;
        // plotters' own histogram draws its bars in a hash table's order.
        chart.draw_series(top.iter().enumerate().map(|(rank, &(_, mean))| {
            let far_side = if rank + 1 < top.len() {
                SegmentValue::Exact(rank + 1)
            } else {
                SegmentValue::Last
            };
            let mut bar = Rectangle::new(
                [(0.0, SegmentValue::Exact(rank)), (mean, far_side)],
                BAR.filled(),
            );
            bar.set_margin(3, 3, 0, 0);
            bar
        }))?;
    }
    canvas.present()?;
    drop(canvas);
    Ok(Some(svg))
}
