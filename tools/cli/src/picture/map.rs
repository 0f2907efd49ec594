//! The first output, coloured by core, and one core's part of it in tiles.

use tiling_core::Count;
use tiling_core::verify::Region;

use super::canvas::{Area, CHARACTER, Canvas, colour};
use super::{Picture, share};

/// The most rectangles that are drawn, so that the file does not grow with the tensor.
const MAX_RECTS: usize = 512;
/// The most tiles that are drawn along one axis.
const MAX_TILES: i64 = 7;

/// The output as a matrix, cut into the rectangles that cores write.
pub(super) struct Map {
    rows: i64,
    cols: i64,
    /// The row length that tiles refer to: the last dim, or all elements for flat runs.
    natural_cols: i64,
    rects: Vec<(usize, Region)>,
}

impl Picture<'_> {
    /// `None` if nothing is written.
    pub(super) fn map(&self) -> Option<Map> {
        let shape = &self.output?.1.shape;
        let elements: i64 = shape.iter().product();
        let regions = || {
            let cores = self.report.cores.iter().enumerate();
            cores.flat_map(|(index, core)| self.regions(core).map(move |region| (index, region)))
        };
        regions().next()?;
        let pitch = regions().find_map(|(_, region)| region.row_length);
        let natural_cols = pitch.and(shape.last().copied()).unwrap_or(elements);
        let view = |cols: i64| {
            let rects = regions().flat_map(|(core, it)| rects(it, cols).map(move |it| (core, it)));
            let rects = rects.take(MAX_RECTS + 1).collect();
            Map { rows: elements.ceil_div(cols), cols, natural_cols, rects }
        };
        // Cores that take turns on rows make few rectangles only in the kernel's own view.
        let natural = Some(view(natural_cols)).filter(|map| map.rects.len() <= MAX_RECTS);
        natural.or_else(|| pitch.map(view)).or_else(|| Some(view(natural_cols)))
    }

    pub(super) fn draw_map(&self, canvas: &mut Canvas, map: &Map, area: Area) {
        let (width, height) = (area.width / map.cols as f64, area.height / map.rows as f64);
        let place = |Region { rows, cols, .. }: &Region| Area {
            x: area.x + cols.start as f64 * width,
            y: area.y + rows.start as f64 * height,
            width: (cols.end - cols.start) as f64 * width,
            height: (rows.end - rows.start) as f64 * height,
        };
        // Room for the longest number, so that parts of one size all have a label or all lack one.
        let label_width = CHARACTER * self.report.cores.len().to_string().len() as f64 + 2.0;
        for (core, rect) in map.rects.iter().take(MAX_RECTS) {
            canvas.fill(place(rect), &colour(*core, self.report.cores.len()));
            let tile = self.report.cores[*core].tile.filter(|_| map.cols == map.natural_cols);
            if let Some((rows, cols)) = tile {
                canvas.grid(place(rect), (cols as f64 * width, rows as f64 * height));
            }
            if place(rect).width >= label_width {
                canvas.label(place(rect), core);
            }
        }
        let mut caption = match map.rows {
            1 => format!("as one row of {}", map.cols),
            rows => format!("as {rows} rows of {}", map.cols),
        };
        if map.rects.len() > MAX_RECTS {
            caption += &format!("; only the first {MAX_RECTS} parts are drawn");
        }
        canvas.text("faint", (area.x, area.y + area.height + 18.0), caption);
    }

    /// The largest part that one core writes, in tiles.
    pub(super) fn draw_tiles(&self, canvas: &mut Canvas, map: &Map, area: Area) {
        let cores = self.report.cores.iter().enumerate();
        let parts = cores.flat_map(|(index, core)| {
            let first = self.regions(core).flat_map(|it| rects(it, map.natural_cols).take(3));
            first.map(move |rect| (index, core.tile, rect))
        });
        let largest = parts.min_by_key(|(_, _, rect)| std::cmp::Reverse(rect.elements()));
        let Some((core, tile, Region { rows, cols, .. })) = largest else { return };
        let (rows, cols) = (rows.end - rows.start, cols.end - cols.start);
        let (tile_rows, tile_cols) = tile.unwrap_or((rows, cols));
        let (down, across) = (Axis::new(rows, tile_rows), Axis::new(cols, tile_cols));

        canvas.text("heading", (area.x, area.y - 10.0), format_args!("Tiles of core {core}"));
        let fill = colour(core, self.report.cores.len());
        for (top, height, row) in down.cells(area.height) {
            for (left, width, col) in across.cells(area.width) {
                let cell = Area { x: area.x + left, y: area.y + top, width, height };
                if let Some((rows, cols)) = row.zip(col) {
                    canvas.fill(cell, &fill);
                    canvas.label(cell, format_args!("{rows} × {cols}"));
                } else {
                    let dots = if row.is_some() {
                        "⋯"
                    } else if col.is_some() {
                        "⋮"
                    } else {
                        "⋱"
                    };
                    let middle = (cell.x + width / 2.0, cell.y + height / 2.0 + 4.0);
                    canvas.text("faint middle", middle, dots);
                }
            }
        }
        let below = area.y + area.height;
        let tiles = match (tile, down.count * across.count) {
            (None, _) => "its tiles are not described".to_owned(),
            (_, 1) => "in one tile".to_owned(),
            (_, count) => format!("in {count} tiles of {} × {}", down.size, across.size),
        };
        canvas.text(
            "faint",
            (area.x, below + 18.0),
            format_args!("its largest part: {rows} × {cols}"),
        );
        canvas.text("faint", (area.x, below + 34.0), tiles);
    }
}

/// `region` as rectangles of a matrix with rows of `cols`, with neighbouring full rows joined.
fn rects(region: &Region, cols: i64) -> impl Iterator<Item = Region> {
    let mut pieces = region.as_rects(cols).peekable();
    std::iter::from_fn(move || {
        let mut rect = pieces.next()?;
        // A run has three pieces at most, and the bound keeps the work apart from the row count.
        for _ in 0..2 {
            let continues =
                |next: &Region| next.cols == rect.cols && next.rows.start == rect.rows.end;
            rect.rows.end = pieces.next_if(continues).map_or(rect.rows.end, |next| next.rows.end);
        }
        Some(rect)
    })
}

/// One axis of a core's part, cut into tiles.
struct Axis {
    size: i64,
    count: i64,
    tail: i64,
}

impl Axis {
    fn new(length: i64, size: i64) -> Self {
        let size = size.clamp(1, length);
        let count = length.ceil_div(size);
        Self { size, count, tail: length - (count - 1) * size }
    }

    /// The start, extent and length of each tile that is drawn. One with no length stands for those
    /// that are left out.
    fn cells(&self, extent: f64) -> Vec<(f64, f64, Option<i64>)> {
        const GAP: f64 = 2.0;
        let drawn = self.count.min(MAX_TILES);
        let tail = share(self.tail, self.size).max(0.1);
        let step = (extent + GAP) / ((drawn - 1) as f64 + tail);
        let cell = |index: i64| {
            let (part, length) = match drawn - index {
                1 => (tail, Some(self.tail)),
                2 if drawn < self.count => (1.0, None),
                _ => (1.0, Some(self.size)),
            };
            (index as f64 * step, part * step - GAP, length)
        };
        (0..drawn).map(cell).collect()
    }
}
