//! Speed, speed-up and efficiency as an SVG chart.

use super::comparison::Comparison;
use super::legend::{Area, FONT, GUIDE, Legend, coloured};
use super::machine::Limit;
use super::statistics::Summary;
use anyhow::Result;
use plotters::coord::types::RangedCoordf64;
use plotters::prelude::*;
use std::collections::BTreeMap;

const WIDTH: u32 = 1200;
const PANEL_HEIGHT: u32 = 400;
/// With more threads than this, the axes are logarithmic.
const WIDEST_LINEAR: usize = 16;
const GRID: RGBColor = RGBColor(228, 228, 228);
/// Swaps white, black and the grid's grey for a reader whose page is dark.
const DARK_STYLE: &str = "<style>@media (prefers-color-scheme: dark) { [fill='#FFFFFF'] { fill: #0D1117 } \
    [fill='#000000'] { fill: #E6EDF3 } [stroke='#000000'] { stroke: #E6EDF3 } [stroke='#E4E4E4'] { stroke: #30363D } }</style>\n";

type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<RangedCoordf64, RangedCoordf64>>;

/// How an axis places values and labels them.
#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Whole,
    Linear,
    Doubling,
    Tenfold,
    Percent,
}

impl Scale {
    fn is_logarithmic(self) -> bool {
        matches!(self, Self::Doubling | Self::Tenfold)
    }

    fn place(self, value: f64) -> f64 {
        match self {
            Self::Doubling => value.max(0.01).log2(),
            Self::Tenfold => value.max(0.01).log10(),
            _ => value,
        }
    }

    fn label(self, place: f64) -> String {
        let short = |value: f64| match value {
            1e6.. => format!("{}M", (value / 1e3).round() / 1e3),
            1e3.. => format!("{}k", value.round() / 1e3),
            _ => format!("{}", (1e3 * value).round() / 1e3),
        };
        match self {
            Self::Whole | Self::Doubling | Self::Tenfold if (place - place.round()).abs() > 1e-6 => {
                String::new()
            }
            Self::Doubling => format!("{}", place.round().exp2()),
            Self::Tenfold => short(10f64.powf(place.round())),
            Self::Percent => format!("{:.0}%", 100.0 * place),
            Self::Whole | Self::Linear => short(place),
        }
    }
}

struct Panel {
    title: &'static str,
    across: Scale,
    up: Scale,
    value: fn(&Summary) -> f64,
    /// By the number of threads.
    ideal: Option<fn(f64) -> f64>,
}

/// Whether `chart` drew this.
pub fn is_chart(saved: &str) -> bool {
    saved.starts_with("<svg width=")
        && ["\nSpeed-up\n</text>", "\nEfficiency\n</text>"].iter().all(|title| saved.contains(title))
}

pub fn chart(comparison: &Comparison) -> Result<String> {
    let rows = comparison.benchmarks.iter().flat_map(|benchmark| &benchmark.summary);
    let widest = rows.map(|row| row.threads).max().unwrap_or(0).max(2);
    let [across, speed, speedup] = match widest > WIDEST_LINEAR {
        true => [Scale::Doubling, Scale::Tenfold, Scale::Doubling],
        false => [Scale::Whole, Scale::Linear, Scale::Linear],
    };
    let panels = [
        Panel {
            title: "Speed, million solutions a second",
            across,
            up: speed,
            value: |row| row.speed,
            ideal: None,
        },
        Panel {
            title: "Speed-up",
            across,
            up: speedup,
            value: |row| row.speedup,
            ideal: Some(|threads| threads),
        },
        Panel {
            title: "Efficiency",
            across,
            up: Scale::Percent,
            value: |row| row.efficiency,
            ideal: Some(|_| 1.0),
        },
    ];
    let legend = Legend::new(comparison);
    let mut svg = String::new();
    {
        let root =
            SVGBackend::with_string(&mut svg, (WIDTH, PANEL_HEIGHT + legend.height())).into_drawing_area();
        root.fill(&WHITE)?;
        let (top, bottom) = root.split_vertically(PANEL_HEIGHT);
        for (panel, area) in panels.iter().zip(top.split_evenly((1, panels.len()))) {
            panel.draw(&area, comparison, widest as f64)?;
        }
        legend.draw(&bottom)?;
        root.present()?;
    }
    Ok(svg.replacen('\n', &format!("\n{DARK_STYLE}"), 1))
}

impl Panel {
    /// A row, moved up by so many standard errors.
    fn point(&self, row: &Summary, errors: f64) -> (f64, f64) {
        let error = row.speedup_error.unwrap_or(0.0) / row.speedup;
        (self.across.place(row.threads as f64), self.up.place((self.value)(row) * (1.0 + errors * error)))
    }

    fn draw(&self, area: &Area, comparison: &Comparison, widest: f64) -> Result<()> {
        let [left, right] = [1.0, widest].map(|threads| self.across.place(threads));
        let ideal = self
            .ideal
            .map(|ideal| [(left, self.up.place(ideal(1.0))), (right, self.up.place(ideal(widest)))]);
        let rows = comparison.benchmarks.iter().flat_map(|benchmark| &benchmark.summary);
        let points = rows.flat_map(|row| [-1.0, 1.0].map(|errors| self.point(row, errors)));
        let heights: Vec<f64> = points.chain(ideal.into_iter().flatten()).map(|(_, height)| height).collect();
        let lowest = heights.iter().copied().fold(f64::INFINITY, f64::min);
        let highest = heights.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let [bottom, top] = match self.up {
            Scale::Tenfold => [lowest.floor(), highest.floor() + 1.0],
            _ => [lowest.min(0.0), 1.08 * highest.max(1e-3)],
        };
        let margin = 0.04 * (right - left);

        let mut chart = ChartBuilder::on(area)
            .caption(self.title, ("sans-serif", 20))
            .margin(14)
            .x_label_area_size(44)
            .y_label_area_size(52)
            .build_cartesian_2d(left - margin..right + margin, bottom..top)?;
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(GRID)
            .label_style(FONT)
            .x_desc("threads")
            .x_labels(((right - left) as usize + 1).min(10))
            .y_labels(if self.up.is_logarithmic() { (top - bottom) as usize + 1 } else { 10 })
            .x_label_formatter(&|&place| self.across.label(place))
            .y_label_formatter(&|&place| self.up.label(place))
            .draw()?;
        if let Some(ideal) = ideal {
            chart.draw_series(DashedLineSeries::new(ideal, 6, 5, GUIDE.into()))?;
        }
        self.draw_limits(&mut chart, comparison)?;
        coloured(comparison)
            .try_for_each(|(benchmark, colour)| self.draw_rows(&mut chart, &benchmark.summary, colour))
    }

    /// Those that a ladder crosses, in grey if several machines share one. Only efficiency has room to name them.
    fn draw_limits(&self, chart: &mut Chart, comparison: &Comparison) -> Result<()> {
        let mut limits: BTreeMap<usize, (RGBColor, Vec<&str>)> = BTreeMap::new();
        for (benchmark, colour) in coloured(comparison) {
            for (threads, limit) in benchmark.results.machine.limits() {
                if benchmark.summary.iter().any(|row| row.threads > threads) {
                    let (_, names) = limits
                        .entry(threads)
                        .and_modify(|(colour, _)| *colour = GUIDE)
                        .or_insert((colour, vec![]));
                    let name = match limit {
                        Limit::FastCores => "slower cores",
                        Limit::PhysicalCores => "siblings",
                        Limit::AllowedCpus => "no more CPUs",
                    };
                    names.extend(Some(name).filter(|name| !names.contains(name)));
                }
            }
        }
        let heights = chart.y_range();
        for (threads, (colour, names)) in limits {
            let x = self.across.place(threads as f64);
            chart.draw_series(DashedLineSeries::new(
                [(x, heights.start), (x, heights.end)],
                2,
                3,
                colour.into(),
            ))?;
            if self.up == Scale::Percent {
                let style = ("sans-serif", 15).into_font().transform(FontTransform::Rotate270).color(&colour);
                chart.draw_series([
                    EmptyElement::at((x, heights.start)) + Text::new(names.join(", "), (3, -6), style)
                ])?;
            }
        }
        Ok(())
    }

    fn draw_rows(&self, chart: &mut Chart, rows: &[Summary], colour: RGBColor) -> Result<()> {
        let at = |row: &Summary| self.point(row, 0.0);
        chart.draw_series(LineSeries::new(rows.iter().map(at), colour.stroke_width(2)))?;
        chart.draw_series(rows.iter().filter(|row| row.speedup_error.is_some()).map(|row| {
            let [low, (x, middle), high] = [-1.0, 0.0, 1.0].map(|errors| self.point(row, errors));
            ErrorBar::new_vertical(x, low.1, middle, high.1, colour, 8)
        }))?;
        let fill = |row: &Summary| if row.beyond.is_some() { WHITE.filled() } else { colour.filled() };
        chart.draw_series(rows.iter().map(|row| Circle::new(at(row), 4, fill(row))))?;
        chart.draw_series(rows.iter().map(|row| Circle::new(at(row), 4, colour)))?;
        let contended = rows.iter().filter(|row| row.contended);
        chart.draw_series(contended.map(|row| Cross::new(at(row), 8, colour.stroke_width(2))))?;
        Ok(())
    }
}
