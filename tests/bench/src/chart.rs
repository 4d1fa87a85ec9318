//! Draws the table's ratios as an SVG bar chart.

use std::fmt::Write;

use crate::table::Row;

pub fn draw(rows: &[Row]) -> String {
    const LABELS: f64 = 400.0;
    const PER_DOUBLING: f64 = 60.0;
    const LINE: usize = 22;
    // The scale is logarithmic, and a bar starts at 1x: one that points left is a row that we lose.
    let position = |ratio: f64| LABELS + PER_DOUBLING * (ratio.clamp(0.5, 32.0).log2() + 1.0);
    let height = LINE * (rows.len() + 2);
    let mut svg = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='840' height='{height}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/>\n"
    );
    for ratio in [0.5, 1.0, 2.0, 4.0, 8.0, 16.0, 32.0] {
        let x = position(ratio);
        _ = writeln!(
            svg,
            "<path d='M{x} {LINE}V{height}' stroke='#ddd'/><text x='{x}' y='16' text-anchor='middle'>{ratio}x</text>"
        );
    }
    for (index, row) in rows.iter().enumerate() {
        let (y, start, end) = (LINE * (index + 1) + 14, position(1.0), position(row.ratio));
        let colour = if row.ratio >= 1.0 { "#2f6fb0" } else { "#c0503a" };
        _ = writeln!(
            svg,
            "<text x='{:.0}' y='{}' text-anchor='end'>{}</text><path d='M{start} {y}H{end:.0}' stroke='{colour}' stroke-width='14'/>\
             <text x='{:.0}' y='{1}'>{:.1}x</text>",
            LABELS - 8.0,
            y + 5,
            row.title.replace('`', ""),
            end.max(start) + 5.0,
            row.ratio,
        );
    }
    svg + "</svg>\n"
}
