//! The colours and marks of the chart, and the text that explains them.

use super::benchmark::Benchmark;
use super::comparison::Comparison;
use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;

pub type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;

pub const FONT: (&str, u32) = ("sans-serif", 16);
pub const GUIDE: RGBColor = RGBColor(130, 130, 130);
const LINE_HEIGHT: u32 = 22;
/// In characters.
const LINE_WIDTH: usize = 150;
/// Okabe and Ito's palette, which colour-blind readers can tell apart. Their black would vanish on a dark page.
const COLOURS: [RGBColor; 7] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
    RGBColor(150, 120, 90),
];

/// The fastest first.
pub fn coloured(comparison: &Comparison) -> impl Iterator<Item = (&Benchmark, RGBColor)> {
    comparison.ranked().map(|[_, benchmark]| benchmark).zip(COLOURS.into_iter().cycle())
}

/// Lines of text. Some begin with a stroke of a colour.
pub struct Legend(Vec<(Option<RGBColor>, String)>);

impl Legend {
    pub fn new(comparison: &Comparison) -> Self {
        let mut legend = Self(vec![]);
        for (benchmark, colour) in coloured(comparison) {
            let name =
                if comparison.benchmarks.len() > 1 { format!("{}: ", benchmark.name) } else { String::new() };
            legend.add(Some(colour), &(name + &benchmark.description()));
            legend.add(None, &benchmark.results.machine.details().unwrap_or_default());
        }
        let rows = || comparison.benchmarks.iter().flat_map(|benchmark| &benchmark.summary);
        let notes = [
            (true, "Dashed: ideal. Bars: one standard error."),
            (rows().any(|row| row.beyond.is_some()), " Hollow points lie beyond a dotted limit."),
            (rows().any(|row| row.contended), " Crosses: the machine was contended."),
        ];
        legend.add(
            Some(GUIDE),
            &String::from_iter(notes.iter().filter(|(applies, _)| *applies).map(|(_, note)| *note)),
        );
        legend.add(None, &comparison.caveat().unwrap_or_default());
        legend
    }

    fn add(&mut self, mut colour: Option<RGBColor>, text: &str) {
        let lines = textwrap::wrap(text, LINE_WIDTH).into_iter().filter(|line| !line.is_empty());
        self.0.extend(lines.map(|line| (colour.take(), line.into())));
    }

    pub fn height(&self) -> u32 {
        LINE_HEIGHT * (self.0.len() as u32 + 1)
    }

    pub fn draw(&self, area: &Area) -> Result<()> {
        for ((colour, text), y) in self.0.iter().zip((8..).step_by(LINE_HEIGHT as usize)) {
            if let Some(colour) = colour {
                area.draw(&PathElement::new([(36, y + 6), (60, y + 6)], colour.stroke_width(3)))?;
            }
            area.draw(&Text::new(text.as_str(), (68, y), FONT))?;
        }
        Ok(())
    }
}
