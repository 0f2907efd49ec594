//! The picture as an SVG file.

use tiling_core::verify::{FindingKind, Stage};

use super::canvas::{Area, CHARACTER, Canvas, MARGIN, WIDTH, colour};
use super::{Picture, share};
use crate::show;

const INNER_WIDTH: f64 = WIDTH - 2.0 * MARGIN;
const LINE: f64 = 18.0;
/// The characters of one line of text.
const LINE_LENGTH: usize = (INNER_WIDTH / CHARACTER) as usize;
/// With more cores, neighbours share a bar.
const MAX_BARS: usize = 128;

/// Each section takes the height at which it starts, and returns that at which it ends.
impl Picture<'_> {
    pub(crate) fn svg(&self) -> String {
        let mut canvas = Canvas::default();
        let title = format!("{} on {}", self.call.operator.name(), self.call.setup.platform.soc);
        canvas.text("title", (MARGIN, 38.0), &title);
        let (strategy, launch) = (self.plan.strategy, &self.plan.launch);
        let key = show::key(strategy, launch.tiling_key);
        let summary = format!("block dim {}, tiling key {key}", launch.block_dim);
        let mut y = paragraph(&mut canvas, "faint", 40.0, &summary);
        if !self.report.cores.is_empty() {
            y = self.draw_output(&mut canvas, y);
            y = self.draw_loads(&mut canvas, y);
            y = self.draw_ub(&mut canvas, y);
        }
        for finding in &self.report.findings {
            let class = if finding.kind == FindingKind::Warning { "faint" } else { "bad" };
            y = paragraph(&mut canvas, class, y + 6.0, &finding.to_string());
        }
        canvas.finish(title, y + MARGIN)
    }

    fn draw_output(&self, canvas: &mut Canvas, y: f64) -> f64 {
        let Some((name, tensor)) = self.output else { return y };
        canvas.text("heading", (MARGIN, y + 30.0), format_args!("{name}: {tensor}, by core"));
        let Some(map) = self.map() else {
            return paragraph(canvas, "faint", y + 30.0, "no element is written");
        };
        let whole = Area { x: MARGIN, y: y + 40.0, width: 540.0, height: 260.0 };
        canvas.free(whole);
        self.draw_map(canvas, &map, whole);
        let x = whole.x + whole.width + MARGIN;
        self.draw_tiles(canvas, &map, Area { x, width: WIDTH - MARGIN - x, ..whole });
        whole.y + whole.height + 2.0 * LINE
    }

    /// A bar for each core, which is also the key to the colours.
    fn draw_loads(&self, canvas: &mut Canvas, y: f64) -> f64 {
        let (loads, cores) = (self.loads(), self.available_cores());
        let [least, most] = [loads.iter().min(), loads.iter().max()].map(|it| *it.unwrap_or(&0));
        let (name, launched) = (self.output_name(), loads.len());
        let range = if least == most { most.to_string() } else { format!("{least} to {most}") };
        let note = format!("{launched} of {cores} cores; elements of {name} on each: {range}");
        heading(canvas, y + 24.0, "Load", &note);

        let per_bar = cores.div_ceil(MAX_BARS);
        let step = INNER_WIDTH / cores.div_ceil(per_bar) as f64;
        let digits = cores.to_string().len() as f64;
        let labelled = (((digits + 0.7) * CHARACTER / step).ceil() as usize).next_power_of_two();
        for (bar, core) in (0..cores).step_by(per_bar).enumerate() {
            let x = MARGIN + bar as f64 * step;
            let slot = Area { x, y: y + 34.0, width: step - 2.0, height: 36.0 };
            canvas.free(slot);
            if let Some(&load) = loads.iter().skip(core).take(per_bar).max().filter(|it| **it > 0) {
                let height = (share(load, most) * slot.height).max(1.0);
                let filled = Area { y: slot.y + slot.height - height, height, ..slot };
                canvas.fill(filled, &colour(core, launched));
            }
            if bar % labelled == 0 {
                canvas.text("faint middle", (x + slot.width / 2.0, y + 85.0), core);
            }
        }
        y + 85.0
    }

    fn draw_ub(&self, canvas: &mut Canvas, y: f64) -> f64 {
        let (stages, size) = (self.stages(), self.ub_size());
        if stages.is_empty() {
            return heading(canvas, y + 30.0, "UB", &format!("no buffers in its {size} bytes"));
        }
        let scale = stages.iter().map(|stage| stage.bytes()).fold(size, i64::max);
        stages.into_iter().fold(y, |y, stage| self.draw_stage(canvas, y, stage, scale))
    }

    /// The bar's full width is `scale` bytes, which is more than UB if a stage overflows.
    fn draw_stage(&self, canvas: &mut Canvas, y: f64, stage: &Stage, scale: i64) -> f64 {
        let title =
            if stage.name.is_empty() { "UB".into() } else { format!("UB for {}", stage.name) };
        let size = self.ub_size();
        let y = heading(canvas, y + 30.0, &title, &format!("{} of {size}", self.ub_use(stage)));
        let width_of = |bytes| share(bytes, scale) * INNER_WIDTH;
        let bar = Area { x: MARGIN, y: y + 10.0, width: width_of(size), height: 26.0 };
        canvas.free(bar);

        let (mut x, mut legend) = (bar.x, (MARGIN, bar.y + bar.height + LINE));
        for (index, buffer) in stage.buffers.iter().enumerate() {
            let fill = colour(index, stage.buffers.len());
            let area = Area { x, width: width_of(buffer.footprint()), ..bar };
            let copy = area.width / buffer.copies.max(1) as f64;
            canvas.fill(area, &fill);
            canvas.grid(area, (copy, 0.0));
            canvas.label(Area { width: copy, ..area }, buffer.name);
            x += area.width;

            let text = buffer.to_string();
            let width = 28.0 + CHARACTER * text.chars().count() as f64;
            if legend.0 + width > WIDTH - MARGIN {
                legend = (MARGIN, legend.1 + LINE);
            }
            canvas.fill(Area { x: legend.0, y: legend.1 - 9.0, width: 10.0, height: 10.0 }, &fill);
            canvas.text("faint", (legend.0 + 14.0, legend.1), text);
            legend.0 += width;
        }
        if scale > size {
            canvas.limit((bar.x + bar.width, bar.y - 4.0), bar.height + 8.0);
        }
        legend.1
    }
}

/// A heading at the left, and a note at the right.
fn heading(canvas: &mut Canvas, y: f64, title: &str, note: &str) -> f64 {
    canvas.text("heading", (MARGIN, y), title);
    canvas.text("faint end", (WIDTH - MARGIN, y), note);
    y
}

/// Text that is broken at spaces, since SVG does not wrap.
fn paragraph(canvas: &mut Canvas, class: &str, y: f64, text: &str) -> f64 {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split_whitespace() {
        match lines.last_mut() {
            Some(line) if line.len() + word.len() < LINE_LENGTH => *line += &format!(" {word}"),
            _ => lines.push(word.to_owned()),
        }
    }
    lines.iter().fold(y, |y, line| {
        canvas.text(class, (MARGIN, y + LINE), line);
        y + LINE
    })
}
