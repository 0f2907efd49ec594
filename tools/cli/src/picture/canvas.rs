//! SVG's shapes and text, on a card that brings its own background.

use std::fmt::Display;

pub(super) const WIDTH: f64 = 880.0;
pub(super) const MARGIN: f64 = 24.0;
/// A generous width of one character of plain text.
pub(super) const CHARACTER: f64 = 7.0;

/// The card is opaque, since an image cannot know the colour of its page. Fills are mid-tones that
/// suit both schemes.
const STYLE: &str = "\
text{font:12px system-ui,sans-serif;fill:#1f2328}
.title{font-size:17px;font-weight:600}
.heading{font-weight:600}
.faint{fill:#59636e}
.bad{fill:#cf222e}
.inside{font-size:10px;fill:#101418;text-anchor:middle}
.middle{text-anchor:middle}
.end{text-anchor:end}
.card{fill:#fff;stroke:#d1d9e0}
.free{fill:#e9edf1}
.tiles{fill:none;stroke:#101418;stroke-opacity:.3}
.limit{stroke:#cf222e;stroke-width:2}
@media(prefers-color-scheme:dark){
text{fill:#f0f6fc}.faint{fill:#9198a1}.bad{fill:#ff7b72}
.card{fill:#0d1117;stroke:#3d444d}.free{fill:#262c36}}";

#[derive(Clone, Copy)]
pub(super) struct Area {
    pub(super) x: f64,
    pub(super) y: f64,
    pub(super) width: f64,
    pub(super) height: f64,
}

#[derive(Default)]
pub(super) struct Canvas {
    elements: Vec<String>,
}

impl Canvas {
    /// `y` is the baseline.
    pub(super) fn text(&mut self, class: &str, (x, y): (f64, f64), text: impl Display) {
        let text = escape(text);
        self.elements.push(format!(r#"<text class="{class}" x="{x:.1}" y="{y:.1}">{text}</text>"#));
    }

    /// Text in the middle of `area`, if it fits.
    pub(super) fn label(&mut self, area: Area, text: impl Display) {
        let text = text.to_string();
        if area.height >= 10.0 && area.width >= 6.0 * text.chars().count() as f64 + 3.0 {
            self.text(
                "inside",
                (area.x + area.width / 2.0, area.y + area.height / 2.0 + 3.5),
                text,
            );
        }
    }

    /// The background of what may be filled.
    pub(super) fn free(&mut self, area: Area) {
        self.elements.push(format!(r#"<rect class="free" {}/>"#, attributes(area)));
    }

    pub(super) fn fill(&mut self, area: Area, colour: &str) {
        self.elements.push(format!(r#"<rect fill="{colour}" {}/>"#, attributes(area)));
    }

    /// Lines through `area`, `across` and `down` apart, except where they would be too close to see.
    pub(super) fn grid(&mut self, area: Area, (across, down): (f64, f64)) {
        // The dashes of one wide stroke are any number of thin lines.
        let Area { x, y, width, height } = area;
        for (start, direction, length, breadth, step) in [
            ((x, y + height / 2.0), 'h', width, height, across),
            ((x + width / 2.0, y), 'v', height, width, down),
        ] {
            if step >= 4.0 && step < length - 0.5 {
                let ((x, y), gap, length) = (start, step - 1.0, length - 1.0);
                self.elements.push(format!(
                    r#"<path class="tiles" d="M{x:.1} {y:.1}{direction}{length:.1}" stroke-width="{breadth:.1}" stroke-dasharray="0 {gap:.2} 1 0"/>"#
                ));
            }
        }
    }

    /// An upright line that marks a limit.
    pub(super) fn limit(&mut self, (x, y): (f64, f64), height: f64) {
        self.elements.push(format!(r#"<path class="limit" d="M{x:.1} {y:.1}v{height:.1}"/>"#));
    }

    pub(super) fn finish(self, title: impl Display, height: f64) -> String {
        let (title, elements) = (escape(title), self.elements.join("\n"));
        let card = Area { x: 0.5, y: 0.5, width: WIDTH - 1.0, height: height - 1.0 };
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" role="img">
<title>{title}</title>
<style>
{STYLE}
</style>
<rect class="card" rx="8" {}/>
{elements}
</svg>
"#,
            attributes(card)
        )
    }
}

/// Colour `index` of `count`: the hue tells the order, and the lightness tells neighbours apart.
pub(super) fn colour(index: usize, count: usize) -> String {
    let hue = (205 + 300 * index / count.max(6)) % 360;
    format!("hsl({hue},65%,{}%)", [66, 77][index % 2])
}

fn attributes(Area { x, y, width, height }: Area) -> String {
    format!(r#"x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}""#)
}

/// XML has no way to write most control characters.
fn escape(text: impl Display) -> String {
    let unwritable = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    let text = text.to_string().replace(unwritable, "\u{fffd}");
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
