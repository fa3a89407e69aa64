//! Draws speeds as bars on a log scale.

use crate::report::figure;

const ROW: usize = 22;
const LEFT: f64 = 230.0;
/// Pixels for each tenfold, counted from a tenth.
const DECADE: f64 = 120.0;

pub fn svg(groups: &[(String, Vec<(&str, f64)>)]) -> String {
    let mut body = String::new();
    let mut y = 40;
    for (title, bars) in groups {
        body += &format!(r#"<text x="12" y="{}" font-weight="bold">{title}</text>"#, y + 14);
        for &(name, speed) in bars {
            let width = ((speed.log10() + 1.0) * DECADE).max(1.0);
            let color = if name == "Wayline" { "#1a7f5a" } else { "#9aa3af" };
            body += &format!(
                r#"<text x="{}" y="{text}" text-anchor="end">{name}</text><rect x="{LEFT}" y="{y}" width="{width:.0}" height="18" fill="{color}"/><text x="{:.0}" y="{text}">{}×</text>"#,
                LEFT - 8.0,
                LEFT + width + 6.0,
                figure(speed),
                text = y + 14,
            );
            y += ROW;
        }
        y += ROW / 2;
    }
    let frame = r#"<rect width="100%" height="100%" fill="white"/><text x="12" y="24">Search speed, in multiples of the pathfinding crate's A* (log scale)</text>"#;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"760\" height=\"{y}\" font-family=\"sans-serif\" font-size=\"14\">{frame}{body}</svg>\n"
    )
}
