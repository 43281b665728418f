//! Speed-up and efficiency as an SVG chart.

use super::{Series, Summary};
use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

const WIDTH: u32 = 1000;
const PANEL_HEIGHT: u32 = 420;
const LEGEND_LINE: u32 = 22;
/// With more threads than this, the axes are logarithmic.
const WIDEST_LINEAR: usize = 16;
const IDEAL: RGBColor = RGBColor(130, 130, 130);
/// Okabe and Ito's palette, which colour-blind readers can tell apart.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(0, 0, 0),
];

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// How an axis places values and labels them.
#[derive(Clone, Copy, PartialEq)]
enum Scale {
    Whole,
    Linear,
    Doubling,
    Percent,
}

impl Scale {
    fn place(self, value: f64) -> f64 {
        if self == Self::Doubling { value.max(0.01).log2() } else { value }
    }

    fn label(self, place: f64) -> String {
        match self {
            Self::Whole | Self::Doubling if (place - place.round()).abs() > 1e-6 => String::new(),
            Self::Doubling => format!("{}", place.round().exp2()),
            Self::Percent => format!("{:.0}%", 100.0 * place),
            Self::Whole | Self::Linear => format!("{}", (100.0 * place).round() / 100.0),
        }
    }
}

struct Panel {
    title: &'static str,
    scales: [Scale; 2],
    /// What it shows of a speed-up at a number of threads.
    value: fn(f64, f64) -> f64,
}

/// Whether `chart` drew this.
pub fn is_chart(saved: &str) -> bool {
    saved.starts_with("<svg width=")
        && ["\nSpeed-up\n</text>", "\nEfficiency\n</text>"].iter().all(|title| saved.contains(title))
}

pub fn chart(all: &[Series]) -> Result<String> {
    let widest =
        all.iter().flat_map(|series| &series.summary).map(|row| row.threads).max().unwrap_or(0).max(2);
    let [threads, speedup] =
        if widest > WIDEST_LINEAR { [Scale::Doubling; 2] } else { [Scale::Whole, Scale::Linear] };
    let panels = [
        Panel { title: "Speed-up", scales: [threads, speedup], value: |speedup, _| speedup },
        Panel {
            title: "Efficiency",
            scales: [threads, Scale::Percent],
            value: |speedup, threads| speedup / threads,
        },
    ];
    let mut svg = String::new();
    {
        let height = PANEL_HEIGHT + LEGEND_LINE * (all.len() as u32 + 2);
        let root = SVGBackend::with_string(&mut svg, (WIDTH, height)).into_drawing_area();
        root.fill(&WHITE)?;
        let (top, bottom) = root.split_vertically(PANEL_HEIGHT);
        for (panel, area) in panels.iter().zip(top.split_evenly((1, 2))) {
            panel.draw(&area, all, widest as f64)?;
        }
        legend(&bottom, all)?;
        root.present()?;
    }
    Ok(svg)
}

impl Panel {
    fn draw(&self, area: &Area, all: &[Series], widest: f64) -> Result<()> {
        let [across, up] = self.scales;
        let at =
            |threads: f64, speedup: f64| (across.place(threads), up.place((self.value)(speedup, threads)));
        let point = |row: &Summary, errors: f64| {
            at(row.threads as f64, row.speedup + errors * row.speedup_error.unwrap_or(0.0))
        };
        let ideal = [at(1.0, 1.0), at(widest, widest)];
        let rows = all.iter().flat_map(|series| &series.summary);
        let heights = rows.flat_map(|row| [point(row, -1.0).1, point(row, 1.0).1]);
        let (lowest, highest) =
            heights.fold((0.0f64, ideal[1].1), |(low, high), height| (low.min(height), high.max(height)));
        let margin = 0.04 * (ideal[1].0 - ideal[0].0);

        let mut chart = ChartBuilder::on(area)
            .caption(self.title, ("sans-serif", 22))
            .margin(16)
            .x_label_area_size(44)
            .y_label_area_size(52)
            .build_cartesian_2d(ideal[0].0 - margin..ideal[1].0 + margin, lowest..1.08 * highest)?;
        let ticks = if across == Scale::Whole { widest as usize + 1 } else { ideal[1].0 as usize + 2 };
        chart
            .configure_mesh()
            .max_light_lines(0)
            .bold_line_style(RGBColor(228, 228, 228))
            .label_style(("sans-serif", 16))
            .x_desc("threads")
            .x_labels(ticks)
            .y_labels(if up == Scale::Doubling { (highest - lowest) as usize + 3 } else { 10 })
            .x_label_formatter(&|&place| across.label(place))
            .y_label_formatter(&|&place| up.label(place))
            .draw()?;
        chart.draw_series(DashedLineSeries::new(ideal, 6, 5, IDEAL.into()))?;
        for (series, colour) in all.iter().zip(COLOURS.iter().cycle()) {
            let rows = || series.summary.iter();
            chart.draw_series(LineSeries::new(rows().map(|row| point(row, 0.0)), colour.stroke_width(2)))?;
            chart.draw_series(rows().filter(|row| row.speedup_error.is_some()).map(|row| {
                let [low, (x, middle), high] = [-1.0, 0.0, 1.0].map(|errors| point(row, errors));
                ErrorBar::new_vertical(x, low.1, middle, high.1, colour, 8)
            }))?;
            let fill = |row: &Summary| if row.beyond.is_some() { WHITE.filled() } else { colour.filled() };
            chart.draw_series(rows().map(|row| Circle::new(point(row, 0.0), 4, fill(row))))?;
            chart.draw_series(rows().map(|row| Circle::new(point(row, 0.0), 4, colour)))?;
        }
        Ok(())
    }
}

fn legend(area: &Area, all: &[Series]) -> Result<()> {
    let name = |series: &Series| match all.len() {
        1 => series.description(),
        _ => format!("{}: {}", series.name, series.description()),
    };
    let note = "ideal (dashed). Bars are one standard error. Hollow points lie beyond the physical cores.";
    let lines = all.iter().map(name).zip(COLOURS.into_iter().cycle()).chain([(note.into(), IDEAL)]);
    for ((text, colour), y) in lines.zip((8..).step_by(LEGEND_LINE as usize)) {
        area.draw(&PathElement::new([(36, y + 6), (60, y + 6)], colour.stroke_width(3)))?;
        area.draw(&Text::new(text, (68, y), ("sans-serif", 16)))?;
    }
    Ok(())
}
