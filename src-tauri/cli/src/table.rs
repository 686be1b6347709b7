//! Columns lined up with spaces, so that `grep` and `awk` can read them too.

use crate::output::inert;
use unicode_width::UnicodeWidthStr;

const GUTTER: usize = 2;
/// A longer cell pushes its own row along, rather than every row.
const WIDEST_ALIGNED: usize = 64;

pub fn titled<const N: usize>(
    titles: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> Vec<String> {
    aligned([titles.map(String::from)].into_iter().chain(rows))
}

pub fn indented<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    aligned(rows).iter().map(|line| format!("  {line}")).collect()
}

pub fn or_dash(value: Option<impl ToString>) -> String {
    value.map_or_else(|| "-".into(), |value| value.to_string())
}

fn aligned<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Vec<String> {
    let measured = |cell: String| {
        let shown = inert(&cell).into_owned();
        (shown.width(), shown)
    };
    let rows: Vec<_> = rows.into_iter().map(|row| row.map(measured)).collect();
    let widest: [usize; N] = std::array::from_fn(|column| {
        let widths = rows.iter().map(|row| row[column].0);
        widths.filter(|width| *width <= WIDEST_ALIGNED).max().unwrap_or(0)
    });
    let line = |row: &[(usize, String); N]| {
        let mut line = String::new();
        for ((width, cell), widest) in row.iter().zip(widest) {
            line += cell;
            line += &" ".repeat(widest.saturating_sub(*width) + GUTTER);
        }
        line.trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}
